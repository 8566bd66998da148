"""When does a cache of kernel values help?"""

from typing import Annotated

from pydantic import Field

from mklrepro.protocol.settings import Count, OneOrMore, Rows, Section, TwoOrMore
from mklrepro.replication.question import NEGLIGIBLE, POST, Claim, Question
from mklrepro.replication.running.learners import CACHED, KERNEL, KEYS, LIMIT, SECTION, TIMINGS


class Settings(Section):
    repeats: Count = 50
    rows: Rows = 4000
    duplicates: TwoOrMore[Annotated[float, Field(ge=0, lt=1)]] = Field(default=[0, 0.5, 0.9])
    epochs: OneOrMore[Count] = Field(default=[1, 2, 5, 20])


B6 = Claim(
    "B6",
    POST,
    "A cache is no help",
    "A cache does not help when training converges fast on many duplicates",
    f"The speed-up from a cache keyed by row number, at the most duplicates, is below {NEGLIGIBLE}",
)
QUESTION = Question(
    name="cache",
    section=SECTION,
    claims=[B6],
    limit=LIMIT,
    learners=[KERNEL, CACHED],
    settings=Settings,
    keys=[*KEYS, "duplicates", "epochs"],
    timings=TIMINGS,
)
