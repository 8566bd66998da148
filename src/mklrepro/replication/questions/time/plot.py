from matplotlib.figure import Figure

from mklrepro.replication.questions.time.table import table
from mklrepro.replication.results import Results
from mklrepro.replication.showing.figures import dot_grid


def plot(results: Results) -> Figure:
    """CPU time of one fit, on a logarithmic axis."""
    return dot_grid(
        results.labels, table(results).data, "train_ratio", "CPU time (s), {}", log=True
    )
