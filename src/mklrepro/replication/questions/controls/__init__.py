"""Can the rules confirm a lead that is known, and find none where there is none?"""

from mklrepro.replication.question import CONTROLS, Claim, Question

C1 = Claim(
    "C1",
    CONTROLS,
    "The true rule wins",
    "The rule that knows the true probabilities beats the baselines",
    "A1's test, with that rule in the place of the proposed method",
)
C2 = Claim(
    "C2",
    CONTROLS,
    "Two draws agree",
    "Two draws of the random kernels are equally accurate",
    "Their difference in accuracy lies within 1 point either way, at each ratio",
)
QUESTION = Question(name="controls", section="Checks", claims=[C1, C2], needs_cohorts=True)
