"""What the replication's page says, as a short paper. Its findings come from the results."""

from collections.abc import Iterator

import pandas as pd

from mklrepro.mkl.estimators import GroupLassoMKL, LpNormMKL, RandomKernelMKL, SimpleMKL
from mklrepro.replication.catalogue import QUESTIONS
from mklrepro.replication.judging.verdicts import Judged, how_judged, verdicts
from mklrepro.replication.question import CONTROLS, PAPER, POST, TABLES
from mklrepro.replication.results import Results
from mklrepro.replication.showing import exhibits
from mklrepro.replication.showing.exhibits import exhibit
from mklrepro.replication.showing.footer import footer
from mklrepro.report.formats import Table
from mklrepro.report.page import Board, Exhibit, Items, JudgedClaim, Page, Section, Verdict
from mklrepro.report.rules import FAILS, HOLDS, IN_PART, INCONCLUSIVE
from mklrepro.report.sentences import part_sentence

_CLAIMED = {
    PAPER: "Sun and Feng (2016) predict lymph-node metastasis from 18 clinical indicators, with one"
    " random-feature kernel for each. They claim that this is more accurate than SimpleMKL,"
    " group-Lasso MKL and Lp-norm MKL, which get ten RBF kernels per indicator, and that it needs"
    " less time, less memory and fewer indicators (the A claims).",
    POST: "A blog post on the kernel averaged perceptron claims that averaging steadies a"
    " perceptron at no cost, that a kernel helps a little but makes it slow, and that an SVM is"
    " then the better choice. It weighs three remedies for the slowness (the B claims).",
}
_TALLIES = {
    HOLDS: "hold",
    IN_PART: "hold in part",
    FAILS: "do not hold",
    INCONCLUSIVE: "stay open",
}


def claims_page(results: Results) -> Page:
    claims = _claims(results)
    sources = list(dict.fromkeys(claim.source for claim in claims))
    shown, findings = _sections(results, claims), Items(list(_findings(results)), "In brief")
    board = Board([claim for claim in claims if claim.source != CONTROLS])
    sections = [
        Section(
            "What was claimed", [text for source, text in _CLAIMED.items() if source in sources]
        ),
        Section("What we found", [board, findings]),
        Section(TABLES, shown.pop(TABLES, [])),
        Section("How claims are judged", [how_judged(results), _choices(results)]),
        *(
            Section(source, [claim for claim in claims if claim.source == source])
            for source in sources
        ),
        *(Section(heading, blocks) for heading, blocks in shown.items()),
        Section("Limits", [Items(list(dict.fromkeys(_limits(results))))]),
    ]
    lead = (
        f"A replication of two studies of kernel classifiers. {_tally(board)}The main data are"
        f" {results.labels.dataset(results.primary)}; an experiment with other data names them."
        " Nothing here is clinical advice."
    )
    filled = [section for section in sections if section.blocks]
    return Page("report", "Which claims hold?", lead, filled, footer(results))


def _tally(board: Board) -> str:
    """A claim whose variants disagree counts as holding in part."""
    found = [{row.verdict for row in claim.verdicts} for claim in board.claims if claim.verdicts]
    each = [verdicts.pop() if len(verdicts) == 1 else IN_PART for verdicts in found]
    counts = [f"{words}: {each.count(key)}" for key, words in _TALLIES.items() if key in each]
    return f"Claims that {'; that '.join(counts)}. " if counts else ""


def _sections(results: Results, claims: list[JudgedClaim]) -> dict[str, list[Exhibit]]:
    """All that does not stand under a claim."""
    placed = {claim.data.name for claim in claims if claim.data}
    headings = {name: question.section for name, question in QUESTIONS.items()}
    headings |= {
        name: "Further studies" for name in results.studies if not results.plan.question(name)
    }
    sections: dict[str, list[Exhibit]] = {}
    for name, heading in headings.items():
        if (
            heading
            and name not in placed
            and ((found := exhibit(results, name)).table or found.figure)
        ):
            sections.setdefault(heading, []).append(found)
    return sections


def _claims(results: Results) -> list[JudgedClaim]:
    claims: dict[str, JudgedClaim] = {}
    for judged in verdicts(results, results.studies):
        claim = claims.setdefault(judged.claim.id, JudgedClaim(**judged.claim._asdict()))
        if QUESTIONS[judged.question].study:
            claim.on_real_data.append(_verdict(judged))
            continue
        claim.verdicts.append(_verdict(judged))
        claim.figure = claim.figure or exhibit(results, judged.claim.figure)
        if claim.source != CONTROLS and not claim.data:
            title = "The measurements"
            if results.plan.cohorts and not QUESTIONS[judged.question].settings:
                title = "The source's protocol: splits of one cohort, and not the verdict's rows"
            data = exhibit(results, judged.question, title)
            claim.data = data if data.table or data.figure else None
    return list(claims.values())


def _verdict(judged: Judged) -> Verdict:
    parts = [Verdict(f.part.name, f.outcome, part_sentence(f)) for f in judged.findings]
    variant = f" ({judged.variant})" if judged.variant else ""
    by_means = f"{judged.as_source}; {judged.source_counts}"
    notes = [f"By means alone, as the source judged{variant}: {by_means}."]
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


def _choices(results: Results) -> Exhibit:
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
    rows = pd.DataFrame(choices.items(), columns=["Choice", "In this run"])
    return Exhibit(
        "open-choices", Table("What the sources left open, and what we chose.", rows, rows)
    )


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
