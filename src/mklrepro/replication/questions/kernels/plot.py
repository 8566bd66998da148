from matplotlib.figure import Figure

from mklrepro.replication.questions.kernels.table import table
from mklrepro.replication.results import Results
from mklrepro.replication.showing.figures import dot_grid


def plot(results: Results) -> Figure:
    """Kernels and indicators selected."""
    return dot_grid(results.labels, table(results).data, "train_ratio", "Number of {} selected")
