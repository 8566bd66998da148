"""What stands behind each verdict?"""

from mklrepro.replication.question import Question

QUESTION = Question(name="comparisons", section="Checks")
