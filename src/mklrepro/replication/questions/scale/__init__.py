"""How many rows can each method fit within a limit on time and memory?"""

from mklrepro.protocol.settings import Count, Positive, Rows, Section
from mklrepro.replication.question import PAPER, Claim, Question, every_mkl


class Settings(Section):
    repeats: Count = 3
    rows: Rows = 250
    max_rows: Rows = 1_024_000
    C: Positive = 1
    max_seconds: Positive = 6
    max_megabytes: Positive = 2000


A6 = Claim(
    "A6",
    PAPER,
    "Larger problems",
    "{proposed} handles larger problems",
    "The most rows it fits within the time and memory limits, over each baseline's, is above 1",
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
