"""`evaluate`: a saved model on a labelled table, such as another hospital's."""

import warnings
from pathlib import Path
from typing import Any

import numpy as np

from mklrepro.cli.evaluate.page import KIND, Evaluation, page
from mklrepro.cli.outputs import check_folder
from mklrepro.data.encoding import UnseenCategoryWarning
from mklrepro.errors import InputError, first_few, nearest
from mklrepro.files import write_text
from mklrepro.reading.labelled import counted, groups_of, labels_of
from mklrepro.reading.new_rows import model_inputs
from mklrepro.reading.spelling import match
from mklrepro.reading.table import RawTable
from mklrepro.report.formats import spreadsheet_csv, with_interval
from mklrepro.report.page import mark
from mklrepro.risk.metrics import with_intervals
from mklrepro.risk.saved import load_model

_FEW_GROUPS, _FEW_CASES = 30, 10


def evaluate(
    model: str,
    table: str,
    out: str,
    target: str,
    positive: str | None,
    group: str | None,
    threshold: float,
    seed: int,
    **reading: Any,
) -> None:
    marks = {"metrics.csv": b"metric,value,low,high\nauc,", "report.html": mark(KIND)}
    check_folder(out, marks, model, table)
    saved, raw = load_model(model), RawTable(table, **reading)
    target, classes = raw.find(target), list(map(str, saved.classes))
    X, remarks = model_inputs(raw, saved.function.columns, saved.units)
    warnings.simplefilter("ignore", UnseenCategoryWarning)  # They have just been listed.
    (y, merges), cautions = _class_numbers(raw, target, classes, positive), []
    remarks = [*merges, *remarks]
    groups = groups_of(raw, group and raw.find(group), rows := y >= 0, ignored=target)
    y, risks = y[rows], saved.function.probabilities(X[rows])
    if len(set(y)) < 2:
        raise InputError(f"{table}: {target!r} has one class. Scores need two or more.")
    metrics = with_intervals(y, risks, groups, threshold, seed)
    if groups is not None and (count := groups.max() + 1) < _FEW_GROUPS:
        by_rows = with_intervals(y, risks, None, threshold, seed)
        metrics["low"] = np.fmin(metrics["low"], by_rows["low"])
        metrics["high"] = np.fmax(metrics["high"], by_rows["high"])
        cautions.append(
            f"The groups ({count}) are too few to speak of other groups. Each interval also covers"
            " that from resampling the rows."
        )
    if (fewest := np.unique(y, return_counts=True)[1].min()) < _FEW_CASES:
        cautions.append(
            f"The rarest class has too few rows ({fewest}) for intervals to be trusted."
        )
    remarks = [*cautions, *remarks]
    names = Path(model).name, Path(table).name, target
    found = Evaluation(*names, classes, y, risks, groups is not None, threshold, metrics, remarks)
    html = page(found).html()
    write_text(Path(out, "metrics.csv"), spreadsheet_csv(metrics))
    write_text(Path(out, "report.html"), html)
    for row in metrics.itertuples():
        print(f"  {row.metric:<22} {with_interval((row.value, row.low, row.high), 3)}")
    for caution in cautions:
        print(f"Warning: {caution}")
    print(f"Those are 95% intervals. The report is {Path(out, 'report.html')}.")


def _class_numbers(
    raw: RawTable, target: str, classes: list[str], positive: str | None
) -> tuple[np.ndarray, list[str]]:
    """Each row's place among the model's classes, or −1 if it has no label; and what was merged."""
    labels = labels_of(raw, target)
    names = list(labels.categories)
    if positive is not None and len(classes) > 2:
        raise InputError(f"--positive needs a model of two classes, and this has {len(classes)}.")
    if positive is None and classes[0] == f"not {classes[-1]}":
        positive = classes[-1]
    if positive is None:
        if unknown := [name for name in names if match(name, classes) is None]:
            way_out = " Declare it with --missing if it is no outcome."
            way_out += " --positive renames the positive class." if len(classes) == 2 else ""
            raise InputError(
                f"{raw.path}: {target!r} has the label {unknown[0]!r}, but the model's classes are"
                f" {first_few(classes, 10)}.{way_out}"
            )
        places = [classes.index(match(name, classes) or "") for name in names]
    elif (chosen := match(positive, names)) is None:
        raise InputError(f"{target!r} has no class {positive!r}. {nearest(positive, names)}")
    elif match(chosen, classes) == classes[0]:
        raise InputError(f"The model's positive class is {classes[1]!r}, and not {chosen!r}.")
    else:
        places = [int(name == chosen) for name in names]
    merges = []
    for k, name in enumerate(classes):
        own = [j for j, place in enumerate(places) if place == k]
        listed = counted(names, labels.codes, own) or "absent"
        print(sentence := f"The model's class {name!r} is {listed}.")
        merges += [sentence] if len(own) > 1 else []
    return np.append(places, -1)[labels.codes], merges
