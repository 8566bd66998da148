"""Is an SVM smaller and faster than the kernel perceptron?"""

from pydantic import Field

from mklrepro.protocol.settings import Count, OneOrMore, Rows, Section
from mklrepro.replication.question import MUCH, POST, Claim, Question
from mklrepro.replication.running.learners import CACHED, KEYS, LIMIT, SECTION, TIMINGS


class Settings(Section):
    repeats: Count = 5
    sizes: OneOrMore[Rows] = Field(default=[750, 1500, 3000, 6000])


B5 = Claim(
    "B5",
    POST,
    "Use an SVM instead",
    "An SVM stores far fewer samples (hard margin) and is much faster",
    f"At the largest size, the perceptron's samples and time are over {MUCH:g} times the SVM's",
)
QUESTION = Question(
    name="size",
    section=SECTION,
    claims=[B5],
    limit=LIMIT,
    learners=[CACHED, "svm", "hard_svm"],
    settings=Settings,
    keys=[*KEYS, "rows", "noise"],
    timings=TIMINGS,
)
