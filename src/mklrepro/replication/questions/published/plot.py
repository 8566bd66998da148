from matplotlib.figure import Figure

from mklrepro.replication.questions.published.table import table
from mklrepro.replication.results import Results
from mklrepro.replication.showing.figures import dot_grid


def plot(results: Results) -> Figure:
    """Our results beside the published ones. Bars are ± one standard deviation over the splits."""
    rows = table(results).data
    low, high = (rows["mean"] - rows["sd"]).clip(0), rows["mean"] + rows["sd"]
    high = high.mask(rows["measure"].str.endswith("%") & (high > 100), 100)
    return dot_grid(results.labels, rows.assign(low=low, high=high), "measure", "{}")
