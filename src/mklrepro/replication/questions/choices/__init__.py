"""Do the choices that the paper left open decide anything?"""

from mklrepro.replication.question import Question

QUESTION = Question(name="choices", section="Does it depend on our choices?", study="choices")
