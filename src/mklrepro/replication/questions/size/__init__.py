"""Is an SVM smaller and faster than the kernel perceptron?"""

from pydantic import Field

from mklrepro.protocol.settings import Count, Different, OneOrMore, Rows, Section
from mklrepro.replication.question import MUCH, POST, Claim, Question
from mklrepro.replication.running.learners import KEYS, LIMIT, PLAIN, SECTION, TIMINGS


class Settings(Section):
    repeats: Count = 5
    sizes: OneOrMore[Rows] = Field(default=[750, 2000, 6000])
    dimensions: Different[Count] = Field(default=[2, 10])


B5 = Claim(
    "B5",
    POST,
    "Use an SVM instead",
    "An SVM stores far fewer samples (hard margin) and is much faster",
    "At the largest size, the plain kernel perceptron's samples, training time and prediction time"
    f" are over {MUCH:g} times the SVM's, on dense rows and on sparse text",
)
QUESTION = Question(
    name="size",
    section=SECTION,
    claims=[B5],
    limit=LIMIT,
    learners=[PLAIN, "svm", "hard_svm"],
    settings=Settings,
    keys=[*KEYS, "rows", "noise"],
    timings=TIMINGS,
)
