"""Write the tables, figures and page that a job's outputs name."""

from collections.abc import Iterable
from functools import cache, partial
from pathlib import Path

from mklrepro.files import write_bytes, write_text
from mklrepro.replication.jobs import ShowJob
from mklrepro.replication.results import Results
from mklrepro.replication.showing import exhibits
from mklrepro.replication.showing.claims_page import claims_page
from mklrepro.replication.showing.risk_page import risk_page

_PAGES = {"claims": claims_page, "risk": risk_page}


def write_outputs(job: ShowJob, paths: Iterable[str]) -> None:
    results = Results(job.config, job.folder, job.studies)
    tables = cache(partial(exhibits.table, results))
    figures = cache(partial(exhibits.figure, results))
    for path in map(Path, paths):
        if path.suffix in (".png", ".pdf"):
            from mklrepro.report.style import pdf, png

            write_bytes(path, (png if path.suffix == ".png" else pdf)(figures(path.stem)))
        elif path.suffix == ".html":
            write_text(path, _PAGES[job.config.report](results).html())
        elif path.suffix == ".tex":
            write_text(path, tables(path.stem).tex(path.stem))
        else:
            table = tables(path.stem)
            write_text(path, table.md() if path.suffix == ".md" else table.csv())
