"""How often is each indicator selected?"""

from mklrepro.replication.question import Question, every_sparse_mkl

QUESTION = Question(
    name="indicators",
    section="Which indicators matter",
    picks=every_sparse_mkl,
    limit="Of two correlated indicators, L1 MKL may keep either.",
)
