"""What do the methods reach on the independent cohorts behind the verdicts?"""

from mklrepro.replication.question import Question

QUESTION = Question(name="cohorts", section="Accuracy", needs_cohorts=True)
