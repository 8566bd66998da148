"""The layouts of the tables of verdicts and of their comparisons."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from mklrepro.replication.judging.verdicts import Judged
from mklrepro.report.formats import Table, effect
from mklrepro.report.rules import Test
from mklrepro.report.sentences import deciding


def verdict_table(verdicts: Iterable[Judged], caption: str) -> Table:
    """One row per verdict, with its least favourable comparison."""
    rows = [
        {
            "id": judged.claim.id,
            "variant": judged.variant,
            "claim": judged.claim.text,
            "test": judged.claim.test,
            **test_columns(deciding(judged.findings)),
            "verdict": judged.verdict,
            "sentence": judged.sentence,
            "note": judged.note,
            "as_source": judged.as_source,
            "source_counts": judged.source_counts,
        }
        for judged in verdicts
    ]
    columns = {"id": "Id", "claim": "Claim", "verdict": "Verdict", "sentence": "What was found"}
    return tests_table(rows, columns | {"as_source": "By the source's means"}, caption)


def test_columns(test: Test) -> dict[str, Any]:
    found, comparison = test.estimate, test.estimate.comparison
    return {
        "comparison": comparison.name,
        "effect": found.effect,
        # A bound leaves its side of the interval open.
        "low": -np.inf if comparison.at_most else found.low,
        "high": np.inf if comparison.at_least else found.high,
        "unit": comparison.unit,
        "needs": f"{'<' if comparison.below else '>'} {comparison.needs:g}",
        "repeats": found.repeats,
        "p_holm": test.p,
    }


def tests_table(records: list[dict[str, Any]], columns: dict[str, str], caption: str) -> Table:
    if not records:
        caption = "Nothing can be judged with the methods and experiments of this config."
        return Table(caption, pd.DataFrame(columns=["id"]), pd.DataFrame(columns=["Id"]))
    rows = pd.DataFrame(records)
    text = rows.assign(id=(rows["id"] + " " + rows["variant"]).str.strip())
    if "note" in rows:
        text["sentence"] = (rows["sentence"] + " " + rows["note"]).str.strip()
    if "effect" in rows:
        text["interval"] = rows.apply(effect, axis=1)
        text["p_holm"] = rows["p_holm"].map("{:.2g}".format).replace("nan", "–")
    return Table(caption, rows, text[list(columns)].astype(str).rename(columns=columns))
