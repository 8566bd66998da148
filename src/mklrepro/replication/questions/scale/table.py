from mklrepro.protocol.scores import VARIANTS
from mklrepro.replication.questions.scale.judge import largest_problems
from mklrepro.replication.results import Results
from mklrepro.report.formats import Table
from mklrepro.report.summary import as_cells, spread, summarise


def table(results: Results) -> Table:
    settings = results.config.settings_of("scale")
    largest = largest_problems(results.experiment("scale")).replace({"variant": VARIANTS})
    columns = {"rows": "most rows", "seconds": "seconds", "megabytes": "MB"}
    summary = summarise(largest, ["method", "variant"], columns)
    caption = (
        f"The largest synthetic problem that each method fitted within {settings.max_megabytes:g}"
        " MB, on a grid of four sizes per doubling."
    )
    if bounds := largest["at_least"].sum():
        caption += (
            f" In {bounds} of {len(largest)} series it is a lower bound, as they ended at"
            f" {settings.max_seconds:g} CPU seconds or at {settings.max_rows:,} rows."
        )
    if empty := largest["at_most"].sum():
        caption += f" {empty} fitted not even {settings.rows:,} rows, and have no size."
    return Table(caption, summary, spread(results.labels, as_cells(summary), "measure"))
