"""What does averaging cost?"""

from mklrepro.protocol.settings import Count, Rows
from mklrepro.replication.question import NEGLIGIBLE, POST, Claim, Question
from mklrepro.replication.running.learners import KEYS, LIMIT, PAIRS, SECTION, TIMINGS, Repeats


class Settings(Repeats):
    repeats: Count = 20
    rows: Rows = 3000


B2 = Claim(
    "B2",
    POST,
    "Averaging is free",
    "Averaging costs no time to speak of",
    f"Training time with averaging over that without is below {NEGLIGIBLE}",
)
QUESTION = Question(
    name="averaging",
    section=SECTION,
    claims=[B2],
    limit=LIMIT,
    learners=[*PAIRS["linear"], *PAIRS["kernel"]],
    settings=Settings,
    keys=KEYS,
    timings=TIMINGS,
)
