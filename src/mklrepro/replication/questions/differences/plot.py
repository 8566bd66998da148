from matplotlib.figure import Figure

from mklrepro.replication.questions.differences.table import table
from mklrepro.replication.results import Results
from mklrepro.replication.showing.figures import difference_grid


def plot(results: Results) -> Figure:
    """Paired differences in test accuracy. Bars are 95% intervals that allow for the splits'
    overlap, and the band is the margin."""
    return difference_grid(results, results.plan.main, table(results).data)
