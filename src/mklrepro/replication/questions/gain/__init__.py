"""What does a kernel gain over the linear perceptron?"""

from mklrepro.protocol.settings import Count
from mklrepro.replication.question import POST, Claim, Question
from mklrepro.replication.running.learners import KERNEL, KEYS, LIMIT, SECTION, RepeatsAndRows


class Settings(RepeatsAndRows):
    repeats: Count = 30


B3 = Claim(
    "B3",
    POST,
    "A kernel helps",
    "A kernel raises accuracy a little",
    "The averaged kernel perceptron beats the linear one, on each kind of data",
)
QUESTION = Question(
    name="gain",
    section=SECTION,
    claims=[B3],
    limit=LIMIT,
    learners=["averaged_perceptron", KERNEL],
    settings=Settings,
    keys=KEYS,
)
