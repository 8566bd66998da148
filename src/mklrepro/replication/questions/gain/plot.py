from matplotlib.figure import Figure

from mklrepro.replication.results import Results
from mklrepro.replication.showing.figures import AXES, dot_panels, in_percent


def plot(results: Results) -> Figure:
    """The averaged perceptron with and without a kernel of degree 2. Bars span the repeats."""
    return dot_panels(results.labels, in_percent(results, "gain"), "accuracy", AXES["accuracy"])
