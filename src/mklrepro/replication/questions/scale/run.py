from collections.abc import Iterator
from itertools import product

from mklrepro.data.lymph_nodes import make_lymph_nodes
from mklrepro.mkl.inspection import dense_megabytes
from mklrepro.protocol.methods import build
from mklrepro.protocol.probes import SOLVERS, probe_fit
from mklrepro.protocol.splits import Split
from mklrepro.replication.questions.scale import Settings
from mklrepro.replication.running.job import ExperimentJob


def run(job: ExperimentJob[Settings]) -> Iterator[dict]:
    """Double the rows. The row that ends a series has no time, and `stopped` gives the reason."""
    limits = job.settings
    for repeat, method, variant in product(range(limits.repeats), job.methods.values(), SOLVERS):
        split, rows = Split(job.seed, "scale", 1.0, repeat), limits.rows
        model = build(method, split.model_seed)
        model.set_params(C=limits.C, tol=job.tol, solver=SOLVERS[variant])
        while rows <= limits.max_rows:
            X, y = make_lymph_nodes(rows, split.seed_for(rows))
            cost = probe_fit(model, X, y, limits.max_seconds, limits.max_megabytes)
            row = {"method": method.name, "variant": variant, "repeat": repeat, "rows": rows}
            dense, stopped = dense_megabytes(model, X), None
            if not cost.seconds >= 0:
                too_large = variant == "published" and dense > limits.max_megabytes
                stopped = "dense kernels do not fit" if too_large else "past a limit"
            yield row | cost._asdict() | {"dense_megabytes": dense, "stopped": stopped}
            if stopped:
                break
            rows *= 2
