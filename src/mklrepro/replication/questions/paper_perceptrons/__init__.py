"""What would the same table say of the perceptrons and the SVM?"""

from mklrepro.protocol.jobs import Method
from mklrepro.replication.question import TABLES, Question


def _all_but_mkl(methods: list[Method]) -> list[Method]:
    return [method for method in methods if not method.is_mkl]


QUESTION = Question(name="paper_perceptrons", section=TABLES, picks=_all_but_mkl)
