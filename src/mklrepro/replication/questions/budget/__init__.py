"""What does storing fewer samples gain, and what does it cost?"""

from pydantic import Field

from mklrepro.protocol.settings import OneOrMore, Share
from mklrepro.replication.question import NEGLIGIBLE, POST, Claim, Question
from mklrepro.replication.running.learners import KEYS, LIMIT, SECTION, TIMINGS, RepeatsAndRows


class Settings(RepeatsAndRows):
    shares: OneOrMore[Share] = Field(default=[0.5, 0.25, 0.1, 0.03])
    etas: OneOrMore[Share] = Field(default=[0.2, 0.4, 0.6, 0.8])


B8 = Claim(
    "B8",
    POST,
    "Budgets have a price",
    "Storing fewer samples gains only in proportion, and a drastic cut costs accuracy",
    f"At the deepest cut, prediction gains, by under {NEGLIGIBLE} times the cut; accuracy falls",
)
QUESTION = Question(
    name="budget",
    section=SECTION,
    claims=[B8],
    limit=LIMIT,
    learners=["kernel_perceptron", "budget_perceptron", "projectron"],
    settings=Settings,
    keys=[*KEYS, "setting"],
    timings=TIMINGS,
)
