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
        f"The largest synthetic problem that each method fits within {settings.max_seconds:g}"
        f" CPU seconds and {settings.max_megabytes:g} MB, doubling the rows up to"
        f" {settings.max_rows:,}. A repeat that fails at the first size counts as half of it."
    )
    return Table(caption, summary, spread(results.labels, as_cells(summary), "measure"))
