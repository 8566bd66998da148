from matplotlib.figure import Figure

from mklrepro.replication.questions.memory.table import table
from mklrepro.replication.results import Results
from mklrepro.replication.showing.figures import dot_grid


def plot(results: Results) -> Figure:
    """Peak memory of one fit, on a logarithmic axis. Peaks under 0.01 MB are drawn there."""
    summary = table(results).data
    summary = summary.assign(mean=summary["mean"].clip(0.01))
    return dot_grid(results.labels, summary, "train_ratio", "Peak MB, {}", log=True)
