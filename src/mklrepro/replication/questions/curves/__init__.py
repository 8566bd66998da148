"""What does each indicator do to the risk?"""

from mklrepro.protocol.settings import Count, Section
from mklrepro.replication.question import Question


class Settings(Section):
    repeats: Count = 1


QUESTION = Question(
    name="curves",
    section="What does each indicator do?",
    for_risk=True,
    limit="A curve describes the model, not a cause. The model has no interactions.",
    learners=["bayesian_mkl"],
    refits="main",
    settings=Settings,
    keys=["indicator", "output", "value", "level"],
)
