"""Find the table or the figure of a question or a study, by the name of its files."""

from typing import Any

from mklrepro.replication.catalogue import QUESTIONS
from mklrepro.replication.results import Results
from mklrepro.replication.showing.study_table import study_table
from mklrepro.report.formats import Table


def table(results: Results, name: str) -> Table:
    if name in QUESTIONS:
        return QUESTIONS[name].load("table")(results)
    return study_table(results, name, f"The study {name}.")


def figure(results: Results, name: str) -> Any:
    """Matplotlib loads only here, so the job that writes tables starts sooner."""
    from mklrepro.replication.showing.study_figure import study_figure
    from mklrepro.report.style import use_style

    use_style()
    if _has_own_plot(name):
        return QUESTIONS[name].load("plot")(results)
    return study_figure(results, name, table(results, name).data)


def caption(results: Results, name: str) -> str | None:
    if _has_own_plot(name):
        return QUESTIONS[name].load("plot").__doc__
    return "The table above, drawn. Bars are ± one standard deviation over the repeats."


def _has_own_plot(name: str) -> bool:
    return name in QUESTIONS and QUESTIONS[name].has("plot")
