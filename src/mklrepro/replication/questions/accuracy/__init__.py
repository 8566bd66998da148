"""Which method is the most accurate?"""

from mklrepro.replication.question import PAPER, Claim, Question

A1 = Claim(
    "A1",
    PAPER,
    "Most accurate",
    "{proposed} is the most accurate at every ratio",
    "Its accuracy less each baseline's, at each ratio, is above 0",
)
QUESTION = Question(name="accuracy", section="Accuracy", claims=[A1])
