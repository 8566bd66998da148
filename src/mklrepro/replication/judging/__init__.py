"""What the questions' rules share, and the verdicts that they add up to."""
