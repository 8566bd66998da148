"""Does averaging make the order of the rows matter less?"""

from typing import Annotated

from pydantic import Field

from mklrepro.protocol.settings import Count
from mklrepro.replication.question import POST, Claim, Question
from mklrepro.replication.running.learners import KEYS, LIMIT, PAIRS, SECTION, RepeatsAndRows


class Settings(RepeatsAndRows):
    repeats: Count = 15
    orders: Annotated[int, Field(ge=2)] = 10


B1 = Claim(
    "B1",
    POST,
    "Averaging steadies",
    "Averaging makes the result depend less on the order of the samples",
    "The standard deviation of accuracy over orders falls, for both kinds and data sets",
)
QUESTION = Question(
    name="order",
    section=SECTION,
    claims=[B1],
    limit=LIMIT,
    learners=[*PAIRS["linear"], *PAIRS["kernel"]],
    settings=Settings,
    keys=[*KEYS, "order"],
)
