"""Which part of the method matters, and what do plain methods reach?"""

from mklrepro.replication.question import Question

QUESTION = Question(name="ablations", section="Ablations", study="ablations")
