"""For the Snakefile: each rule's inputs and `params`, from the plan.

A job is told all that can change its result and nothing else, so a change to the config or the
code reruns exactly what it touches.
"""

import hashlib
import re
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from mklrepro.data.public_files import FILES
from mklrepro.errors import PREFIX, InputError
from mklrepro.protocol.config import DatasetSettings
from mklrepro.protocol.jobs import DatasetJob, FitJob
from mklrepro.protocol.scores import VARIANTS, Batch
from mklrepro.replication.catalogue import QUESTIONS
from mklrepro.replication.config import DEFAULTS, ReplicationConfig, resolve
from mklrepro.replication.fingerprint import MEASURING, READING, SHOWING, fingerprint
from mklrepro.replication.plan import SECOND_DRAW, Plan, Run
from mklrepro.replication.running.job import ExperimentJob, Splits


class ShowJob(NamedTuple):
    """`studies` are those on the page."""

    config: ReplicationConfig
    folder: str
    studies: list[str]
    code: str


def load_plan(overrides: Mapping[str, Any], defaults: str | Path = DEFAULTS) -> Plan:
    """A bad config ends the run with one line."""
    try:
        plan = Plan(resolve(overrides, Path(defaults)))
        plan.check()
    except InputError as error:
        print(f"{PREFIX}{error}", file=sys.stderr)
        raise SystemExit(1) from None
    return plan


class Jobs:
    """Paths start with the config's `output`, as a rule needs them.

    `folder` is where that really lies, once a module's prefix stands before it.
    """

    def __init__(self, plan: Plan, folder: str | None = None) -> None:
        self.plan, self.out = plan, Path(plan.config.output).as_posix()
        self.folder = folder or self.out

    def data(self, run: str, dataset: str) -> str:
        """A point of a sweep has a file of its own if it changes the rows."""
        ours, main = self.plan.run(run).config, self.plan.config
        rows = [(c.seed, c.dataset_settings[dataset].contents) for c in (ours, main)]
        name = dataset if rows[0] == rows[1] else f"{dataset}.{run}"
        return f"{self.out}/data/{name}.json"

    def all_data(self, studies: Sequence[str]) -> list[str]:
        runs = [run for study in ["main", *studies] for run in self.plan.runs(study)]
        return sorted({self.data(run.name, name) for run in runs for name in run.config.datasets})

    def downloaded(self, data: str) -> list[str]:
        source = self.dataset(data).settings.source
        return [f"{self.out}/downloads/{source}.dat"] if source in FILES else []

    def user_file(self, data: str) -> list[str]:
        name, _, run = data.partition(".")
        settings = self.plan.run(run or "main").config.dataset_settings[name]
        return [settings.path] if settings.source == "table" and settings.path else []

    def dataset(self, data: str) -> DatasetJob:
        name, _, run = data.partition(".")
        config = self.plan.run(run or "main").config
        settings = config.dataset_settings[name].contents.model_copy(update={"path": None})
        is_read = settings.source == "table" or settings.source in FILES
        code = fingerprint((*MEASURING, *READING) if is_read else MEASURING)
        job = DatasetJob(name, config.seed, settings, code)
        for path in filter(Path.is_file, map(Path, self.user_file(data))):
            # A file can be replaced by an older one, which its date would not show.
            with path.open("rb") as file:
                checksum = hashlib.file_digest(file, "sha256").hexdigest()
            folds, ratio = config.protocol.folds, min(config.protocol.train_ratios)
            job = job._replace(checksum=checksum, folds=folds, least_ratio=ratio)
        return job

    def fit(self, run_name: str, dataset: str, method_name: str, repeats: range) -> FitJob:
        run = self.plan.run(run_name)
        config, method = run.config, run.methods[method_name]
        counts = self._probed(run, method_name)
        probed = {variant: [r for r in repeats if r < count] for variant, count in counts.items()}
        return FitJob(
            dataset=dataset,
            seed=config.seed,
            method=method,
            procedure=config.protocol.procedure,
            repeats=repeats,
            probed=probed,
            limits=config.probes.limits if any(probed.values()) else None,
            code=fingerprint(MEASURING, (method.estimator,)),
            cohort=_cohort(run, dataset),
        )

    def shared_search(self, run_name: str, dataset: str, method: str, repeats: range) -> list[str]:
        run = self.plan.run(run_name)
        return self._batches(run, dataset, twin, repeats) if (twin := run.twin(method)) else []

    def fits(self, study: str) -> dict[str, Batch]:
        """Every file of fits that the study needs."""
        return {
            path: Batch(run.config.repeats(dataset), run.swept)
            for run in self.plan.runs(study)
            for dataset in run.config.datasets
            for method in run.methods
            for path in self._batches(run, dataset, method, range(run.config.repeats(dataset)))
        }

    def experiment(self, name: str) -> ExperimentJob[Any]:
        question, config = QUESTIONS[name], self.plan.config
        settings, methods = config.settings_of(name), self.plan.methods(question)
        own = (f"{question.folder}/__init__.py", f"{question.folder}/run.py", *question.code)
        paths = (*MEASURING, "replication/running", *own)
        code = fingerprint(paths, tuple(method.estimator for method in methods))
        job = ExperimentJob(name, config.seed, settings, {m.name: m for m in methods}, code)
        if question.refits:
            run, dataset = self.plan.refitted(question), config.datasets[0]
            repeats = min(settings.repeats, run.config.repeats(dataset))
            splits = Splits(dataset, repeats, config.protocol.procedure, _cohort(run, dataset))
            return job._replace(splits=splits)
        return job._replace(tol=config.probes.tol) if question.picks else job

    def experiment_inputs(self, name: str) -> dict[str, Any]:
        job = self.experiment(name)
        if job.splits is None:
            return {file: f"{self.out}/downloads/{file}.dat" for file in QUESTIONS[name].downloads}
        dataset, repeats = job.splits.dataset, range(job.splits.repeats)
        run = self.plan.refitted(QUESTIONS[name])
        searched = [method.name for method in job.methods.values() if method.is_mkl]
        fits = [path for m in searched for path in self._batches(run, dataset, m, repeats)]
        return {"data": self.data("main", dataset), "fits": fits}

    def show(self, studies: Sequence[str] = ()) -> ShowJob:
        return ShowJob(self.plan.config, self.folder, list(studies), fingerprint(SHOWING))

    def _probed(self, run: Run, method: str) -> dict[str, int]:
        """How many repeats measure each variant. The published solvers are slow."""
        config = self.plan.config
        if run is self.plan.main:
            return dict.fromkeys(VARIANTS, config.probes.repeats)
        if run is not self.plan.cohorts:
            count = config.studies[run.name.partition("@")[0]].probed_repeats
            return dict.fromkeys(VARIANTS, count) if count else {}
        if method == SECOND_DRAW:
            return {}
        engineered = 0 if run.twin(method) in run.baselines else config.claims.cohorts
        return {"published": config.claims.timed_cohorts, "engineered": engineered}

    def _batches(self, run: Run, dataset: str, method: str, wanted: range) -> list[str]:
        """The files that hold these repeats. Those on disk stay, so more repeats add new files."""
        inside = f"fits/{run.name}/{dataset}/{method}"
        on_disk = Path(self.folder, inside).glob("*.csv")
        names = [re.fullmatch(r"(\d+)-(\d+)\.csv", path.name) for path in on_disk]
        done = dict(sorted((int(name[1]), int(name[2])) for name in names if name))
        size, total = run.config.protocol.repeats_per_job, run.config.repeats(dataset)
        paths, first = [], 0
        while first < min(total, wanted.stop):
            end = min(
                total, (first // size + 1) * size, *(start for start in done if start > first)
            )
            last = done.get(first, end - 1)
            if last >= wanted.start:
                paths.append(f"{self.out}/{inside}/{first}-{last}.csv")
            first = last + 1
        return paths


def _cohort(run: Run, dataset: str) -> DatasetSettings | None:
    return run.config.dataset_settings[dataset].contents if run.is_fresh(dataset) else None
