from matplotlib.figure import Figure

from mklrepro.replication.results import Results
from mklrepro.replication.showing.figures import cost_grid


def plot(results: Results) -> Figure:
    """CPU time of one fit at the largest ratio, on a logarithmic axis. Bars span the repeats."""
    return cost_grid(results, "seconds", "CPU time (s), {}", 1e-4)
