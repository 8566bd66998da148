from matplotlib.figure import Figure

from mklrepro.replication.judging.differences import differences
from mklrepro.replication.results import Results
from mklrepro.replication.showing.figures import difference_grid


def plot(results: Results) -> Figure:
    """Paired differences in accuracy on fresh cohorts. Bars are 95% intervals, and the band is the
    margin."""
    run = results.plan.confirming
    return difference_grid(results, run, differences(run, results.confirming_scores))
