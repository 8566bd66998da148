from matplotlib.figure import Figure

from mklrepro.replication.judging.verdicts import verdicts_on
from mklrepro.replication.questions.real_claims import QUESTION
from mklrepro.replication.results import Results
from mklrepro.replication.showing.verdict_figure import verdict_figure


def plot(results: Results) -> Figure:
    """The comparisons across the real tables. Bars are Wilcoxon's 95% intervals. One holds if its
    bar lies wholly past the black line. The band ends at the margin. An arrow marks a bound, from
    fits that were stopped."""
    return verdict_figure(list(verdicts_on(QUESTION, results)))
