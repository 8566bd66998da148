"""Do the verdicts depend on the stand-in's true function?"""

from mklrepro.replication.question import Question

QUESTION = Question(name="scenarios", section="Does it depend on the data?", study="scenarios")
