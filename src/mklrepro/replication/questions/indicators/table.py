import json
from collections import Counter

import pandas as pd

from mklrepro.data.dataset import Dataset
from mklrepro.replication.results import Results
from mklrepro.report.formats import Table
from mklrepro.report.summary import spread


def table(results: Results) -> Table:
    records = []
    for (dataset, method), rows in results.scores.groupby(["dataset", "method"], sort=False):
        if results.plan.main.methods[method].is_sparse_mkl:
            data = Dataset.load(results.folder / "data" / f"{dataset}.json")
            counts = Counter(name for chosen in rows["selected"] for name in json.loads(chosen))
            for name in data.X:
                informative = name in data.informative if data.informative else None
                records.append((dataset, name, informative, method, counts[name] / len(rows)))
    columns = ["dataset", "indicator", "informative", "method", "share_selected"]
    shares = pd.DataFrame(records, columns=columns)
    cells = shares[columns[:-1]].assign(
        informative=shares["informative"].map({True: "yes", False: "no", None: "unknown"}),
        cell=[f"{100 * share:.0f}" for share in shares["share_selected"]],
    )
    caption = "How often each indicator is selected, in % of all splits."
    return Table(caption, shares, spread(results.labels, cells, "method"))
