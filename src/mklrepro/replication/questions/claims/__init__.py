"""Which claims hold? The page opens with these verdicts, so the table has no section."""

from mklrepro.replication.question import Question

QUESTION = Question(name="claims", section=None)
