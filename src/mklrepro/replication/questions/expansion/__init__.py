"""Can feature combinations, written out, replace the kernel?"""

from pydantic import Field

from mklrepro.protocol.settings import Count, OneOrMore, Positive, Rows, Section
from mklrepro.replication.question import POST, Claim, Question
from mklrepro.replication.running.learners import KERNEL, KEYS, LIMIT, SECTION, TIMINGS


class Settings(Section):
    repeats: Count = 5
    rows: Rows = 5000
    vocabularies: OneOrMore[Rows] = Field(default=[100, 300, 1000, 3000])
    max_megabytes: Positive = 500


B7 = Claim(
    "B7",
    POST,
    "Expansion works",
    "Explicit expansion is a practical replacement",
    "At degree 2 its training and prediction together beat the kernel's time, for each vocabulary",
)
QUESTION = Question(
    name="expansion",
    section=SECTION,
    claims=[B7],
    limit=LIMIT,
    learners=[KERNEL, "expanded_perceptron"],
    settings=Settings,
    keys=[*KEYS, "words", "degree"],
    timings=TIMINGS,
)
