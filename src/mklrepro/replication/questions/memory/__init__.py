"""Which method needs the least memory?"""

from mklrepro.replication.question import PAPER, Claim, Question

A3 = Claim(
    "A3",
    PAPER,
    "Least memory",
    "{proposed} needs the least memory",
    "Each baseline's peak memory over its own, at each ratio, is above 1",
)
QUESTION = Question(name="memory", section="Time and memory", claims=[A3])
