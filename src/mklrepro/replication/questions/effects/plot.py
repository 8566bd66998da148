from matplotlib.figure import Figure

from mklrepro.replication.questions.effects import QUESTION
from mklrepro.replication.results import Results
from mklrepro.replication.showing.effect_grid import effect_grid


def plot(results: Results) -> Figure:
    """Each kept indicator's learned effect, by falling weight, with the decision values scaled to
    log-odds. On synthetic data the true effect lies behind it in grey."""
    (method,) = results.plan.methods(QUESTION)
    return effect_grid(results, "effects", method.name)
