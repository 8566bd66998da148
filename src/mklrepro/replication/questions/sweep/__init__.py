"""What does the constant a do in the kernel (x·z + a)^N?"""

from typing import Annotated

from pydantic import Field

from mklrepro.protocol.settings import Count, OneOrMore, TwoOrMore
from mklrepro.replication.question import POST, Claim, Question
from mklrepro.replication.running.learners import KERNEL, KEYS, LIMIT, SECTION, RepeatsAndRows


class Settings(RepeatsAndRows):
    coef0s: TwoOrMore[Annotated[float, Field(ge=0)]] = Field(default=[0, 1, 10, 100, 1000])
    degrees: OneOrMore[Count] = Field(default=[2, 3])


B9 = Claim(
    "B9",
    POST,
    "Large a is linear, 0 overfits",
    "A larger a brings the polynomial kernel nearer to the linear one; a = 0 may overfit",
    "Centred alignment with the linear kernel rises with a; on some data, a = 0 overfits",
)
QUESTION = Question(
    name="sweep",
    section=SECTION,
    claims=[B9],
    limit=LIMIT,
    learners=[KERNEL],
    settings=Settings,
    keys=[*KEYS, "coef0", "degree"],
)
