"""Did the fits and their searches go well?"""

from mklrepro.replication.question import Question

QUESTION = Question(name="fits", section="Checks")
