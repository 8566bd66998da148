"""Which method trains fastest?"""

from mklrepro.replication.question import PAPER, Claim, Question

A2 = Claim(
    "A2",
    PAPER,
    "Trains fastest",
    "{proposed} trains fastest",
    "Each baseline's CPU time over its own, at each ratio, is above 1",
)
QUESTION = Question(
    name="time",
    section="Time and memory",
    claims=[A2],
    limit="Times and memory belong to this machine and this code. The SVM is scikit-learn's.",
)
