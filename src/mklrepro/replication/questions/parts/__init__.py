"""Which parts of each claim hold?"""

from mklrepro.replication.question import Question

QUESTION = Question(name="parts", section=None)
