from matplotlib.figure import Figure

from mklrepro.replication.results import Results
from mklrepro.replication.showing.effect_grid import effect_grid


def plot(results: Results) -> Figure:
    """What each indicator adds to the log-odds, in the order of the panels. Zero is the average
    row. Bands and bars are 95% credible intervals, at the learned kernel weights."""
    return effect_grid(results, "curves", "bayesian_mkl")
