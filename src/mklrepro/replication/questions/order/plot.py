from matplotlib.figure import Figure

from mklrepro.replication.results import Results
from mklrepro.replication.showing.figures import dot_panels, in_percent


def plot(results: Results) -> Figure:
    """How much test accuracy varies with the order of the same training rows. Bars span the
    repeats."""
    groups = in_percent(results, "order").groupby(["dataset", "method", "repeat"], sort=False)
    sd = groups["accuracy"].std().reset_index()
    return dot_panels(results.labels, sd, "accuracy", "Sd over orders (points)")
