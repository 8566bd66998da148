import pandas as pd

from mklrepro.replication.results import Results
from mklrepro.report.formats import Table, mean_sd

# Published, not ours: Orabona, Keshet and Caputo, JMLR 10, 2009, the caption of Figure 7.
_PUBLISHED = 103


def table(results: Results) -> Table:
    groups = results.experiment("projectron_size").groupby("gamma", sort=False)["stored"]
    data = groups.agg(mean="mean", sd="std", repeats="size").reset_index()
    data["published"] = _PUBLISHED
    shown = {
        "Kernel": data["gamma"].map("exp(-{:g} × squared distance)".format),
        "Published": data["published"].astype(str),
        "Ours": [mean_sd(row.mean, row.sd, 1) for row in data.itertuples()],
    }
    caption = (
        "Samples that the Projectron stores after one pass over synthetic Gaussians, at eta = 0.04."
        " Published: Orabona et al. (JMLR 10, 2009), Figure 7. Ours: mean ± standard deviation over"
        f" {data['repeats'].max()} draws. The paper's kernel parameter, 1, can be read either way."
    )
    return Table(caption, data, pd.DataFrame(shown))
