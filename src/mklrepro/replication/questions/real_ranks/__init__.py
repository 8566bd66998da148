"""How does each method stand across the real tables?"""

from mklrepro.replication.question import Question

QUESTION = Question(name="real_ranks", section="Does it depend on the data?", study="real")
