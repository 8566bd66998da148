import json
from collections.abc import Iterator

from mklrepro.bayesian.inspection import examination_order, panel_risks
from mklrepro.data.groups import shared_weights
from mklrepro.replication.running.job import ExperimentJob
from mklrepro.replication.running.learners import Repeats
from mklrepro.replication.running.refit import refits
from mklrepro.risk.metrics import auc, losses


def run(job: ExperimentJob[Repeats]) -> Iterator[dict]:
    """Each split chooses its panels on its training rows. `added` is by the panels of all rows."""
    overall: list[str] = []
    for data, split, train, test, estimators in refits(job):
        (model,) = estimators.values()
        if not overall:
            model.fit(data.X, data.y, shared_weights(data.y, data.groups))
            overall = [unit.name for unit in examination_order(model)]
        known, new = data.take(train), data.take(test)
        found = panel_risks(model, known.X, known.y, shared_weights(known.y, known.groups), new.X)
        before = 0
        for size, risks in found.by_size.items():
            added, chosen = overall[before:size], {unit.name for unit in found.order[:size]}
            yield {
                "repeat": split.repeat,
                "size": size,
                "added": json.dumps(added),
                "chosen": len(chosen & set(added)) / len(added) if added else None,
                "auc": auc(new.y, risks),
                "log_loss": losses(new.y, risks).mean(),
            }
            before = size
