"""Does our SimpleMKL give the numbers in its own paper?"""

from mklrepro.replication.question import Question

QUESTION = Question(name="published", section="A published table, regenerated", is_study=True)
