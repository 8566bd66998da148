"""Write the tables, figures and page that a job's outputs name."""

from collections.abc import Iterable
from functools import cache, partial
from pathlib import Path

from mklrepro.files import atomic, write_text
from mklrepro.replication.jobs import ShowJob
from mklrepro.replication.results import Results
from mklrepro.replication.showing import exhibits
from mklrepro.replication.showing.contents import page
from mklrepro.report.formats import Table

_TABLES = {".csv": Table.csv, ".md": Table.md, ".tex": Table.tex}
# Without a date inside, the same results give the same bytes.
_FIGURES = {".png": {}, ".pdf": {"CreationDate": None}}


def write_outputs(job: ShowJob, paths: Iterable[str]) -> None:
    results = Results(job.config, job.folder, job.studies)
    tables = cache(partial(exhibits.table, results))
    figures = cache(partial(exhibits.figure, results))
    for path in map(Path, paths):
        if path.suffix in _TABLES:
            write_text(path, _TABLES[path.suffix](tables(path.stem)))
        elif path.suffix in _FIGURES:
            figure = figures(path.stem)
            with atomic(path) as scratch:
                figure.savefig(scratch, format=path.suffix[1:], metadata=_FIGURES[path.suffix])
            figure.set_layout_engine("none")  # The layout is slow, and done.
        else:
            write_text(path, page(results, job.studies).html())
