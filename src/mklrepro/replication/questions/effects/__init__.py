"""What has the model learned of each indicator?"""

from mklrepro.replication.question import Question, first_sparse_mkl
from mklrepro.replication.running.learners import Repeats

QUESTION = Question(
    name="effects",
    section="Which indicators matter",
    picks=first_sparse_mkl,
    limit="An effect curve describes the model, not a cause.",
    refits="main",
    settings=Repeats,
    keys=["indicator", "output", "value", "level"],
)
