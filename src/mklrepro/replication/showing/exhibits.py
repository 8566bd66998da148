"""Find the table or the figure of a question, a claim or a study, by the name of its files."""

from typing import Any

from mklrepro.replication.catalogue import QUESTIONS
from mklrepro.replication.judging.verdicts import Judged, verdicts_on
from mklrepro.replication.question import Question
from mklrepro.replication.results import Results
from mklrepro.replication.showing.study_table import study_table
from mklrepro.report.formats import Table
from mklrepro.report.page import Exhibit


def table(results: Results, name: str) -> Table:
    if question := results.plan.question(name):
        return question.load("table")(results)
    return study_table(results, name, f"The study {name}.")


def figure(results: Results, name: str) -> Any:
    """Matplotlib loads only here, so the job that writes tables starts sooner."""
    from mklrepro.replication.showing.study_figure import study_figure
    from mklrepro.replication.showing.verdict_figure import verdict_figure
    from mklrepro.report.style import use_style

    use_style()
    if _has_own_plot(results, name):
        return QUESTIONS[name].load("plot")(results)
    if question := results.plan.claim_figures.get(name):
        return verdict_figure(_verdicts(results, name), f"Data: {_data_of(results, question)}")
    return study_figure(results, name)


def exhibit(results: Results, name: str, folded: str = "") -> Exhibit:
    """Whichever of the table and the figure of that name have been built."""
    plan, found = results.plan, Exhibit(name, folded=folded)
    if name in plan.tables or any(name in plan.tables_of(study) for study in results.studies):
        found.table = table(results, name)
    if name in plan.figures or any(name in plan.figures_of(study) for study in results.studies):
        found.figure = (results.folder / "figures" / f"{name}.png").read_bytes()
        found.caption = " ".join(_caption(results, name).split())
    return found


def _caption(results: Results, name: str) -> str:
    from mklrepro.replication.showing.study_figure import study_caption
    from mklrepro.replication.showing.verdict_figure import verdict_caption

    if _has_own_plot(results, name):
        return QUESTIONS[name].load("plot").__doc__ or ""
    if name not in results.plan.claim_figures:
        return study_caption(results, name)
    return verdict_caption(_verdicts(results, name))


def _verdicts(results: Results, figure: str) -> list[Judged]:
    found = verdicts_on(results.plan.claim_figures[figure], results)
    return [judged for judged in found if judged.claim.figure == figure]


def _has_own_plot(results: Results, name: str) -> bool:
    return bool(results.plan.question(name)) and QUESTIONS[name].has("plot")


def _data_of(results: Results, question: Question) -> str:
    if question.refits or not question.settings:
        return results.labels.dataset(results.primary)
    rows = results.experiment(question.name)
    names = rows["dataset"].unique() if "dataset" in rows else ["lymph_nodes"]
    return "; ".join(map(results.labels.dataset, names))
