"""`evaluate`: a saved model on a labelled table, such as another hospital's."""

import warnings
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from mklrepro.cli.evaluate.labels import class_numbers
from mklrepro.cli.evaluate.page import KIND, Evaluation, page
from mklrepro.cli.outputs import check_folder
from mklrepro.data.encoding import UnseenCategoryWarning
from mklrepro.errors import InputError
from mklrepro.files import write_text
from mklrepro.reading.labelled import groups_of
from mklrepro.reading.new_rows import model_inputs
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
    y, merges = class_numbers(raw, target, classes, positive)
    groups = groups_of(raw, group and raw.find(group), rows := y >= 0, ignored=target)
    y, risks = y[rows], saved.function.probabilities(X[rows])
    if len(set(y)) < 2:
        raise InputError(f"{table}: {target!r} has one class. Scores need two or more.")
    metrics, cautions = _scores(y, risks, groups, threshold, seed)
    remarks = [*cautions, *merges, *remarks]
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


def _scores(
    y: np.ndarray, risks: np.ndarray, groups: np.ndarray | None, threshold: float, seed: int
) -> tuple[pd.DataFrame, list[str]]:
    """The metrics, and what their intervals call for."""
    cautions = []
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
    return metrics, cautions
