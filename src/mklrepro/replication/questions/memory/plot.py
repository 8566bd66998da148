from matplotlib.figure import Figure

from mklrepro.replication.results import Results
from mklrepro.replication.showing.figures import cost_grid


def plot(results: Results) -> Figure:
    """Peak memory of one fit at the largest ratio, on a logarithmic axis. Bars span the repeats.
    Peaks under 0.01 MB are drawn there."""
    return cost_grid(results, "megabytes", "Peak MB, {}", 0.01)
