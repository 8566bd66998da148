"""Do the verdicts hold on real data?"""

from mklrepro.replication.question import Question

QUESTION = Question(name="real", section="Does it depend on the data?", study="real")
