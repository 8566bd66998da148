"""How good is the risk from the best few indicators?"""

from mklrepro.replication.question import Question
from mklrepro.replication.running.learners import Repeats

QUESTION = Question(
    name="panels",
    section="Which indicators are needed?",
    for_risk=True,
    limit="Of two correlated indicators, a panel may hold either.",
    learners=["bayesian_mkl"],
    refits="main",
    settings=Repeats,
    keys=["repeat", "size"],
)
