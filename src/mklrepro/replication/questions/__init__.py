"""One folder per question. `replication/question.py` says what a folder holds."""
