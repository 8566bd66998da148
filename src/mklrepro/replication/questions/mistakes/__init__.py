"""What do mistakes cost the kernel perceptron?"""

from typing import Annotated

from pydantic import Field

from mklrepro.protocol.settings import Count, Rows, Section, TwoOrMore
from mklrepro.replication.question import POST, Claim, Question
from mklrepro.replication.running.learners import KERNEL, KEYS, LIMIT, SECTION, TIMINGS


class Settings(Section):
    repeats: Count = 5
    rows: Rows = 4000
    noises: TwoOrMore[Annotated[float, Field(ge=0, lt=1)]] = Field(
        default=[0, 0.02, 0.05, 0.1, 0.2, 0.3]
    )


B4 = Claim(
    "B4",
    POST,
    "Mistakes cost",
    "More mistakes make training and prediction slower, and need more memory",
    "All three costs grow with the mistakes, at a fixed number of rows",
)
QUESTION = Question(
    name="mistakes",
    section=SECTION,
    claims=[B4],
    limit=LIMIT,
    learners=[KERNEL],
    settings=Settings,
    keys=[*KEYS, "noise"],
    timings=TIMINGS,
)
