"""Do the claims hold across real tables?"""

from mklrepro.replication.question import Question
from mklrepro.replication.questions.accuracy import A1
from mklrepro.replication.questions.gain import B3
from mklrepro.replication.questions.kernels import A4
from mklrepro.replication.questions.memory import A3
from mklrepro.replication.questions.time import A2

QUESTION = Question(
    name="real_claims",
    section="Does it depend on the data?",
    claims=[A1, A2, A3, A4, B3],
    study="real",
)
