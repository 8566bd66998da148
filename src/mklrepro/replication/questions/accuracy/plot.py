from matplotlib.figure import Figure

from mklrepro.replication.questions.accuracy.table import table
from mklrepro.replication.results import Results
from mklrepro.replication.showing.figures import dot_grid


def plot(results: Results) -> Figure:
    """Test accuracy: mean ± standard deviation over the repeats."""
    summary = table(results).data
    summary = summary.assign(mean=100 * summary["mean"], sd=100 * summary["sd"])
    return dot_grid(results.labels, summary, "train_ratio", "Test accuracy (%)")
