"""Does our Projectron store as many samples as in its own paper?"""

from mklrepro.protocol.settings import Rows
from mklrepro.replication.question import Question
from mklrepro.replication.running.learners import Repeats


class Settings(Repeats):
    rows: Rows = 10_000


QUESTION = Question(
    name="projectron_size",
    section="Published results, regenerated",
    study="published",
    settings=Settings,
    keys=["gamma", "repeat"],
    code=["perceptron"],
)
