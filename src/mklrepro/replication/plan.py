"""What a config asks for: its runs, methods and questions."""

import hashlib
import json
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from mklrepro.errors import InputError
from mklrepro.mkl.estimators import GroupLassoMKL, RandomKernelMKL, SimpleMKL
from mklrepro.protocol.jobs import Method
from mklrepro.protocol.methods import estimator_class, resolve_method
from mklrepro.replication.catalogue import QUESTIONS, YIELDING
from mklrepro.replication.config import ReplicationConfig
from mklrepro.replication.question import Part, Question

COHORTS = "cohorts"
SECOND_DRAW = "second_draw_control"


@dataclass
class Run:
    """Data sets crossed with methods, under one config: a study, or one point of its sweep."""

    name: str
    config: ReplicationConfig
    swept: str | None = None
    methods: dict[str, Method] = field(init=False)

    def __post_init__(self) -> None:
        self.methods = {name: resolve_method(self.config, name) for name in self.config.methods}

    @property
    def proposed(self) -> str | None:
        """The method that the config names, or else the first random-kernel one."""
        if self.config.claims.proposed in self.methods:
            return self.config.claims.proposed
        return next(iter(self.of_class(RandomKernelMKL)), None)

    @property
    def baselines(self) -> list[str]:
        named = self.config.claims.baselines
        return [name for name in self.methods if name in named and name != self.proposed]

    def label(self, method: str | None) -> str:
        return self.config.method_settings[method].label or method if method else ""

    def is_fresh(self, dataset: str) -> bool:
        """Whether each repeat draws a cohort of its own. Real data can only be split."""
        config = self.config
        return config.protocol.fresh_cohorts and config.dataset_settings[dataset].is_synthetic

    def overlap(self, dataset: str, ratio: float) -> float:
        return 0 if self.is_fresh(dataset) else (1 - ratio) / ratio

    def of_class(self, kind: type) -> list[str]:
        methods = self.methods.values()
        return [m.name for m in methods if issubclass(estimator_class(m.estimator), kind)]

    def twin(self, name: str) -> str | None:
        """An earlier method on the very same problem, whose search holds for this one."""
        method = self.methods[name]
        for other in self.methods.values():
            if other is method:
                break
            kinds = {estimator_class(m.estimator) for m in (method, other)}
            same = (method.params, method.search) == (other.params, other.search)
            if same and kinds == {SimpleMKL, GroupLassoMKL}:
                return other.name
        return None


class Plan:
    """The study "main" is the config's top level. The verdicts come from `confirming`: the
    study "cohorts" where the first data set is synthetic, and else the main one."""

    def __init__(self, config: ReplicationConfig) -> None:
        self.config, self.main = config, Run("main", config)
        self.cohorts = _on_fresh_cohorts(self.main)
        self.confirming = self.cohorts or self.main
        self._runs = {run.name: [run] for run in (self.main, self.confirming)}

    def check(self) -> None:
        """Refuse now whatever would stop a job later."""
        for name in self.config.datasets:
            path = self.config.dataset_settings[name].path
            if path is not None and not Path(path).is_file():
                key = f"dataset_settings.{name}.path"
                raise InputError(f"Config key {key}: there is no file {path}.")
        for study in self.config.studies:
            self.runs(study)
        for question in self.questions:
            self.methods(question)

    def runs(self, study: str) -> list[Run]:
        if study not in self._runs:
            varied = self._sweep(study) or self._variants(study)
            self._runs[study] = varied or [Run(study, self.config.for_study(study))]
        return self._runs[study]

    def run(self, name: str) -> Run:
        return next(run for run in self.runs(name.partition("@")[0]) if run.name == name)

    @cached_property
    def questions(self) -> list[Question]:
        """Those of the default target."""
        return [
            question
            for question in QUESTIONS.values()
            if not question.study
            and (self.cohorts or not question.needs_cohorts)
            and self._is_asked(question)
            and (question.picks is None or self.methods(question))
        ]

    @property
    def experiments(self) -> list[str]:
        return [question.name for question in self.questions if question.settings]

    @property
    def tables(self) -> list[str]:
        return [question.name for question in self.questions if question.has("table")]

    @property
    def figures(self) -> list[str]:
        return [*(q.name for q in self.questions if q.has("plot")), *self.claim_figures]

    @property
    def claim_figures(self) -> dict[str, Question]:
        questions = self.questions if self.config.report == "claims" else []
        return {claim.figure: question for question in questions for claim in question.claims}

    def question(self, name: str) -> Question | None:
        """The one behind the table or figure of that name."""
        return None if name in YIELDING and name in self.config.studies else QUESTIONS.get(name)

    def questions_of(self, study: str) -> list[Question]:
        return [question for question in QUESTIONS.values() if question.study == study]

    def experiments_of(self, study: str) -> list[str]:
        return [question.name for question in self.questions_of(study) if question.settings]

    def tables_of(self, study: str) -> list[str]:
        return self._exhibits_of(study, "table")

    def figures_of(self, study: str) -> list[str]:
        return self._exhibits_of(study, "plot")

    def _exhibits_of(self, study: str, part: Part) -> list[str]:
        """Every study has one of its own name."""
        further = [q.name for q in self.questions_of(study) if q.has(part) and q.name != study]
        return [study, *further]

    def methods(self, question: Question) -> list[Method]:
        fitted = self.refitted(question).methods
        methods = [method for name, method in self.main.methods.items() if name in fitted]
        picked = question.picks(methods) if question.picks else []
        return picked + [resolve_method(self.config, name) for name in question.learners]

    def refitted(self, question: Question) -> Run:
        return self.confirming if question.refits == "confirming" else self.main

    def _is_asked(self, question: Question) -> bool:
        if not self.question(question.name):
            return False
        if question.for_risk:
            return self.config.report == "risk"
        return question.settings is None or question.name in self.config.experiments

    def _variants(self, study: str) -> list[Run]:
        return [
            _point(study, "variant", name, self.config.in_variant(study, name))
            for name in self.config.studies[study].variants
        ]

    def _sweep(self, study: str) -> list[Run]:
        runs = []
        for key, values in self.config.studies[study].sweep.items():
            for value in values:
                runs.append(_point(study, key, value, self.config.at_point(study, value)))
            if len(runs) > 1 and all(_fitted(run) == _fitted(runs[0]) for run in runs):
                raise InputError(
                    f"Config key studies.{study}.sweep: {key} changes none of its fits."
                )
        return runs


def _point(study: str, key: str, value: object, config: ReplicationConfig) -> Run:
    """It is named after its value, so another value adds fits and moves none."""
    text = json.dumps(value, ensure_ascii=False)
    tag = hashlib.sha256(f"{key}={text}".encode()).hexdigest()[:8]
    return Run(f"{study}@{tag}", config, text)


def _on_fresh_cohorts(main: Run) -> Run | None:
    """The methods of the claims, and a second draw of a random kernel as a control."""
    config, primary = main.config, main.config.datasets[0]
    can_draw = config.dataset_settings[primary].is_synthetic and config.claims.cohorts
    if not (can_draw and main.proposed and main.baselines):
        return None
    methods = [name for name in main.methods if name in (main.proposed, *main.baselines)]
    settings = dict(config.method_settings)
    if main.proposed in main.of_class(RandomKernelMKL):
        first = settings[main.proposed]
        label = f"{main.label(main.proposed)}, second draw"
        params = {key: value for key, value in first.params.items() if key != "random_state"}
        settings[SECOND_DRAW] = first.model_copy(
            update={"label": label, "params": params, "draw": first.draw + 1}
        )
        methods.append(SECOND_DRAW)
    protocol = {"repeats": config.claims.cohorts, "fresh_cohorts": True}
    changes = {
        "datasets": [primary],
        "methods": methods,
        "method_settings": settings,
        "protocol": config.protocol.model_copy(update=protocol),
    }
    return Run(COHORTS, config.model_copy(update=changes))


def _fitted(run: Run) -> list[object]:
    config = run.config
    data = {n: (config.dataset_settings[n].contents, config.repeats(n)) for n in config.datasets}
    return [
        config.seed,
        config.protocol.procedure,
        config.protocol.fresh_cohorts,
        data,
        run.methods,
    ]
