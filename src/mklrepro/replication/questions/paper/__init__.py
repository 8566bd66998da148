"""What would the paper's Table 1 say?"""

from mklrepro.replication.question import TABLES, Question, every_mkl

QUESTION = Question(name="paper", section=TABLES, picks=every_mkl)
