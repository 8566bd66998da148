import pandas as pd

from mklrepro.mkl.estimators import SimpleMKL
from mklrepro.protocol.scores import SWEPT
from mklrepro.replication.results import Results
from mklrepro.replication.showing.study_table import ACCURACY, KERNELS, compared, study_summary
from mklrepro.report.formats import Table

# Published, not ours: Rakotomamonjy, Bach, Canu and Grandvalet, SimpleMKL, JMLR 9, 2008, Table 1.
# The mean and standard deviation of the accuracy in %, and of the kernels selected.
_TABLE_1 = {
    "liver": ((65.9, 2.3), (11.2, 1.2)),
    "pima": ((76.5, 2.6), (14.7, 1.4)),
    "ionosphere": ((91.5, 2.5), (23.6, 2.6)),
    "sonar": ((80.6, 5.1), (36.7, 5.1)),
}
_PUBLISHED = "Published (Rakotomamonjy et al.)"


def table(results: Results) -> Table:
    ours = study_summary(results.study("published"))
    simple = results.plan.runs("published")[0].of_class(SimpleMKL)
    parts, near = [], []
    for _, rows in ours.groupby([key for key in ("dataset", SWEPT) if key in ours], sort=False):
        source = results.config.dataset_settings[rows["dataset"].iloc[0]].source
        if figures := _TABLE_1.get(source):
            for measure, (mean, sd) in zip([ACCURACY, KERNELS], figures, strict=True):
                published = {"measure": measure, "mean": mean, "sd": sd, "repeats": 20}
                parts.append(rows[:1].assign(method=_PUBLISHED, **published))
            means = rows["mean"][rows["method"].isin(simple) & (rows["measure"] == ACCURACY)]
            near += list(abs(means - figures[0][0]) <= figures[0][1])
        parts.append(rows)
    caption = (
        "Table 1 of the SimpleMKL paper (JMLR 9, 2008), regenerated under its protocol for four"
        " of its five data sets. Our"
        f" SimpleMKL's accuracy is within one published standard deviation in {sum(near)} of"
        f" {len(near)} rows. Random-kernel MKL has its own kernels and a cross-validated C."
    )
    return compared(results, "published", pd.concat(parts, ignore_index=True), caption)
