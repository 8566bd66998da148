from matplotlib.figure import Figure

from mklrepro.replication.judging.differences import differences
from mklrepro.replication.results import Results
from mklrepro.replication.showing.figures import difference_grid


def plot(results: Results) -> Figure:
    """The baselines' accuracy less the proposed method's, on the same splits. Bars are 95%
    intervals that allow for the splits' overlap, and the band is the margin."""
    run = results.plan.main
    rows = differences(run, results.scores)
    return difference_grid(results, run, rows[rows["method"].isin(run.baselines or run.methods)])
