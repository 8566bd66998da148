"""Which method selects the fewest kernels and indicators?"""

from mklrepro.replication.question import PAPER, Claim, Question, every_mkl

A4 = Claim(
    "A4",
    PAPER,
    "Fewer indicators",
    "{proposed} selects fewer kernels, and so fewer indicators",
    "Each baseline selects more kernels and more indicators, at each ratio",
)
QUESTION = Question(name="kernels", section="Which indicators matter", claims=[A4], picks=every_mkl)
