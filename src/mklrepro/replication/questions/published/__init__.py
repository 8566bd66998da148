"""Does our SimpleMKL give the numbers in its own paper?"""

from mklrepro.replication.question import Question

QUESTION = Question(name="published", section="Published results, regenerated", study="published")
