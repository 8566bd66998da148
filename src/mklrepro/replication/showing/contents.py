"""What the page says. Its sentences come from the results."""

from collections.abc import Iterator

from mklrepro.files import read_json
from mklrepro.mkl.estimators import GroupLassoMKL, LpNormMKL, RandomKernelMKL, SimpleMKL
from mklrepro.replication.catalogue import QUESTIONS
from mklrepro.replication.judging.verdicts import Judged, how_judged, verdicts
from mklrepro.replication.results import Results
from mklrepro.replication.showing import exhibits
from mklrepro.report.page import Exhibit, JudgedClaim, Page, Remark, Verdict
from mklrepro.report.sentences import part_sentence


def page(results: Results, studies: list[str]) -> Page:
    primary = results.labels.dataset(results.primary)
    return Page(
        note=f"Main data: {primary}. An experiment with other data names them below."
        " Nothing here is clinical advice.",
        claims=_claims(results),
        how_judged=how_judged(results),
        findings=list(_findings(results)),
        sections=_sections(results, studies),
        choices=_choices(results),
        limits=list(dict.fromkeys(_limits(results))),
        footer=_footer(results),
    )


def _sections(results: Results, studies: list[str]) -> dict[str, list[Exhibit]]:
    plan = results.plan
    tables = {*plan.tables, *(name for study in studies for name in plan.tables_of(study))}
    figures = {*plan.figures, *(name for study in studies for name in plan.figures_of(study))}
    headings = {name: question.section for name, question in QUESTIONS.items()}
    headings |= {name: "Further studies" for name in studies if name not in QUESTIONS}
    sections: dict[str, list[Exhibit]] = {}
    for name, heading in headings.items():
        if heading and name in tables | figures:
            sections.setdefault(heading, []).append(exhibit := Exhibit(name))
            if name in tables:
                exhibit.table = exhibits.table(results, name)
            if name in figures:
                exhibit.figure = results.folder / "figures" / f"{name}.png"
                exhibit.caption = exhibits.caption(results, name)
    return sections


def _claims(results: Results) -> list[JudgedClaim]:
    claims: dict[str, JudgedClaim] = {}
    for judged in verdicts(results, results.studies):
        shown = JudgedClaim(**judged.claim._asdict(), exhibit=judged.question, verdicts=[])
        shown = claims.setdefault(shown.id, shown)
        is_real = judged.question == "real_claims"
        (shown.on_real_data if is_real else shown.verdicts).append(_verdict(judged))
    return list(claims.values())


def _verdict(judged: Judged) -> Verdict:
    parts = [Remark(f.part.name, f.outcome, part_sentence(f)) for f in judged.findings]
    notes = [f"As the source judged, with no test: {judged.as_source}; {judged.source_counts}."]
    if judged.note:
        notes.append(judged.note)
    return Verdict(
        judged.variant, judged.verdict, judged.sentence, parts if len(parts) > 1 else [], notes
    )


def _findings(results: Results) -> Iterator[str]:
    scores, labels = results.scores, results.labels
    for dataset, rows in scores.groupby("dataset", sort=False):
        rows = rows[rows["train_ratio"] == (ratio := rows["train_ratio"].max())]
        means = 100 * rows.groupby("method", sort=False)["accuracy"].mean()
        yield (
            f"{labels.dataset(dataset)}, with {ratio:.0%} to train: mean accuracy runs from"
            f" {means.min():.1f}% ({labels.method(means.idxmin())}) to {means.max():.1f}%"
            f" ({labels.method(means.idxmax())}). The majority class gives"
            f" {rows['majority_accuracy'].mean():.1%}."
        )
    if "real" in results.studies:
        ranks = exhibits.table(results, "real_ranks").data.query("measure == 'accuracy'")
        listed = [f"{labels.method(row.method)} {row.mean_rank:.1f}" for row in ranks.itertuples()]
        yield f"Mean rank by accuracy on the real tables, where 1 is the best: {'; '.join(listed)}."
    yield (
        f"Of {len(scores):,} fits, {scores['warning'].count()} warned that they or their search had"
        f" not converged, and {scores['at_grid_edge'].sum()} chose a C at an end of its grid."
        " See Checks."
    )
    if results.plan.main.of_class(SimpleMKL) and results.plan.main.of_class(GroupLassoMKL):
        yield (
            "SimpleMKL and group-Lasso MKL solve the same problem. Solved tightly they give the"
            " same model, so they differ only in time, and in where they stop at a loose gap."
        )


def _choices(results: Results) -> dict[str, str]:
    protocol, kernels, main = results.config.protocol, results.config.kernels, results.plan.main
    search = f"by {protocol.scoring} in {protocol.folds}-fold cross-validation"
    search += f"; ties go to the {protocol.ties}"
    if protocol.patience:
        search += f"; the search stops after {protocol.patience} worse values in a row"
    splits = "Stratified" if protocol.stratify else "Not stratified"
    choices = {
        "Splits": f"{splits}, and the same for every method",
        "Grid for C in MKL": f"{_listed(protocol.Cs)}, {search}",
        "RBF parameter": f"{kernels.parameter_is}, on z-scores: {_listed(kernels.parameters)}",
        "Kernel scale": f"{kernels.scale}, from the training rows",
    }
    for choice, kind in {"Random nodes": RandomKernelMKL, "Lp norm": LpNormMKL}.items():
        for name in main.of_class(kind)[:1]:
            params = main.methods[name].params.items()
            choices[choice] = ", ".join(f"{k} = {v}" for k, v in params if "kernel" not in k)
    choices["A selected kernel"] = (
        f"A weight above {protocol.selection_threshold:g}, at a duality gap of {protocol.tol:g}"
    )
    return choices


def _listed(values: list[float]) -> str:
    return ", ".join(f"{value:g}" for value in values)


def _limits(results: Results) -> Iterator[str]:
    config = results.config
    if any(config.dataset_settings[name].is_synthetic for name in config.datasets):
        yield (
            "The patients' data are private, so the lymph-node rows are synthetic. They match some"
            " published marginal figures; their correlations and true effects are assumptions. A"
            " verdict on them is a verdict on this stand-in, not on the patients."
        )
        yield "No number from Sun and Feng's paper is shown. Its claims are tested, not its digits."
    yield from (question.limit for question in results.plan.questions if question.limit)
    yield "An inconclusive verdict does not show that there is no difference."


def _footer(results: Results) -> str:
    record = read_json(results.folder / "provenance.json")
    parts = [record["hardware"], f"Python {record['python']}", f"seed {results.config.seed}"]
    if commit := record["commit"]:
        edits = " with local edits" if commit.endswith("dirty") else ""
        parts.append(f"commit {commit[:10]}{edits}")
    return f"{'; '.join(parts)}. The rest is in provenance.json."
