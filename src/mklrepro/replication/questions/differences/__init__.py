"""How far is each method from the proposed one?"""

from mklrepro.protocol.jobs import Method
from mklrepro.replication.question import Question


def _if_several(methods: list[Method]) -> list[Method]:
    return methods if len(methods) > 1 else []


QUESTION = Question(name="differences", section="Accuracy", picks=_if_several)
