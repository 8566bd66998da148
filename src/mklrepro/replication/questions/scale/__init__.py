"""How many rows can each method fit within a limit on memory?

The limit on time only guards the run: a size that it ends counts as a bound, so that a slower
machine cannot turn the verdict around.
"""

from mklrepro.protocol.settings import Count, Positive, Rows, Section
from mklrepro.replication.question import PAPER, Claim, Question, every_mkl

MEMORY_STOPS = ("dense kernels do not fit", "past the limit on memory")


class Settings(Section):
    repeats: Count = 3
    rows: Rows = 125
    max_rows: Rows = 1_024_000
    C: Positive = 1
    max_seconds: Positive = 120
    max_megabytes: Positive = 100


A6 = Claim(
    "A6",
    PAPER,
    "Larger problems",
    "{proposed} handles larger problems",
    "The most rows it fits within the limit on memory, over each baseline's, is above 1",
)
QUESTION = Question(
    name="scale",
    section="Time and memory",
    claims=[A6],
    picks=every_mkl,
    settings=Settings,
    keys=["method", "variant", "repeat", "rows"],
    timings=["seconds", "megabytes", "stopped"],
)
