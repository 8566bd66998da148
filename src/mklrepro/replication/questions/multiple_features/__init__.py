"""Do group-Lasso MKL and Lp-norm MKL give the numbers that others have published for them?"""

from mklrepro.data.public_files import VIEWS
from mklrepro.protocol.settings import Count, Rows, Section
from mklrepro.replication.question import Question


class Settings(Section):
    repeats: Count = 3
    rows: Rows = 2000


QUESTION = Question(
    name="multiple_features",
    section="Published results, regenerated",
    study="published",
    settings=Settings,
    keys=["problem", "method", "repeat", "fold"],
    downloads=list(VIEWS),
    code=["mkl", "kernels", "reading"],
)
