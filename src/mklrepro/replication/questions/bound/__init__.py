"""Does the margin bound fall with the number of kernels, and does it say anything?"""

from pydantic import Field

from mklrepro.protocol.settings import Count, OneOrMore, Share
from mklrepro.replication.question import PAPER, Claim, Question, every_mkl
from mklrepro.replication.running.learners import Repeats


class Settings(Repeats):
    repeats: Count = 50
    widths: OneOrMore[Count] = Field(default=[1, 2, 5])
    draws: Count = 200
    delta: Share = 0.05


A5 = Claim(
    "A5",
    PAPER,
    "Lower error bound",
    "{proposed} has a lower error bound at the same training error",
    "Each baseline's bound over its own, at equal training margin loss, is above 1",
)
QUESTION = Question(
    name="bound",
    section="The error bound",
    claims=[A5],
    picks=every_mkl,
    refits="confirming",
    settings=Settings,
    keys=["method", "repeat", "kernels"],
    code=["mkl/bound.py"],
)
