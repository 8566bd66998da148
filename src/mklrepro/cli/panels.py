"""How `fit` prints the panels."""

from tabulate import tabulate

from mklrepro.bayesian.estimator import BayesianMKL
from mklrepro.bayesian.inspection import examination_order
from mklrepro.errors import first_few
from mklrepro.risk.panels import Panels


def print_panels(panels: Panels, model: BayesianMKL, saved: int, folds: int) -> None:
    order, best = examination_order(model), panels.smallest_as_good
    rows, before = [], 0
    for size, score in panels.by_size.items():
        added = first_few([unit.name for unit in order[before:size]], 3)
        marks = ["smallest as good as all"] if size == best and panels.has_signal else []
        if size == saved:
            marks.append("saved")
        row = {"Size": size, "Panel": f"+ {added}" if size else "none"}
        if model.costs:
            row["Cost"] = f"{sum(unit.cost for unit in order[:size]):g}"
        row |= {"AUC": f"{score.auc:.3f}", "Log-loss": f"{score.log_loss:.3f}"}
        rows.append(row | {"": f"<- {'; '.join(marks)}" if marks else ""})
        before = size
    print(f"\nPanels in {folds}-fold cross-validation. Each adds to the one above it.")
    print(tabulate(rows, "keys", disable_numparse=True))
    print("The names are from all rows. Each fold chose its own panels, so the scores are fair.")
    print("'As good' is a log-loss within one standard error of the whole model's.")
    if not panels.has_signal:
        print("No indicator at all does as well as all, so no panel is marked.")
    elif best < saved:
        print(f"To save that panel alone, add --keep {best}.")
    if panels.without:
        whole = panels.by_size[len(order)]
        losses = [
            {
                "Without": view,
                "AUC lost": f"{whole.auc - score.auc:z.3f}",
                "Log-loss added": f"{score.excess:z.3f} ± {score.error:.3f}",
            }
            for view, score in panels.without.items()
        ]
        print("\nWhat is lost without each view, when all others stay (± one standard error).")
        print(tabulate(losses, "keys", disable_numparse=True))
