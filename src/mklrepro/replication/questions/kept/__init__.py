"""How accurate is a model on the few indicators with the most weight?"""

from mklrepro.replication.question import Question, first_sparse_mkl
from mklrepro.replication.running.learners import Repeats

QUESTION = Question(
    name="kept",
    section="Which indicators matter",
    picks=first_sparse_mkl,
    refits="main",
    settings=Repeats,
    keys=["method", "repeat", "kept"],
)
