"""Does any method give better risks than logistic regression?"""

from mklrepro.replication.question import Question

QUESTION = Question(name="risks", section="How well can it be predicted?", for_risk=True)
