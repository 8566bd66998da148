"""The whole config: the protocol's keys, and those that the catalogue adds."""

from collections.abc import Mapping
from functools import reduce
from pathlib import Path
from typing import Annotated, Any, Literal

import yaml
from pydantic import Field, ValidationError, create_model
from pydantic.json_schema import GenerateJsonSchema

from mklrepro.errors import InputError
from mklrepro.protocol.config import Config
from mklrepro.protocol.settings import Count, Different, Section, explain, merged, require_known
from mklrepro.replication.catalogue import EXPERIMENTS, QUESTIONS, YIELDING
from mklrepro.workflow_files import workflow_file

DEFAULTS = workflow_file("config/config.yaml")
# A study is a target and a table, so it cannot be named like one of those.
RESERVED = {
    *("main", "all", "everything", "download", "dataset", "fit", "scores", "study_scores"),
    *("experiment", "tables", "figures", "provenance", "report"),
}

_BY_DEFAULT = [
    name for name, question in EXPERIMENTS.items() if not (question.study or question.for_risk)
]
_FIELDS: dict[str, Any] = {
    name: (q.settings, q.settings()) for name, q in EXPERIMENTS.items() if q.settings
}
ExperimentSettings = create_model(
    "ExperimentSettings", __base__=Section, __module__=__name__, **_FIELDS
)


class Rivals(Section):
    """Whom the paper's claims are about, and how many fresh cohorts confirm them."""

    proposed: str
    baselines: Different[str]
    cohorts: Annotated[int, Field(ge=0)]
    timed_cohorts: Count


class ReplicationConfig(Config):
    report: Literal["claims", "risk"] = "claims"
    claims: Rivals
    experiments: Different[str] = Field(default=_BY_DEFAULT)
    experiment_settings: ExperimentSettings = ExperimentSettings()  # type: ignore[valid-type]

    def settings_of(self, experiment: str) -> Any:
        return getattr(self.experiment_settings, experiment)

    def for_study(self, name: str) -> "ReplicationConfig":
        """The config with that study at its top level."""
        study = self.studies[name]
        top = {"datasets": study.datasets, "methods": study.methods, "protocol": study.protocol}
        return self.model_copy(update=top)

    def at_point(self, study: str, value: Any) -> "ReplicationConfig":
        """The same, with the key that the study sweeps set to `value`."""
        (key,) = self.studies[study].sweep
        change = reduce(lambda inner, part: {part: inner}, reversed(key.split(".")), value)
        try:
            return self._changed(study, change)
        except InputError as error:
            raise InputError(
                f"Config key studies.{study}.sweep, at {value!r}: {error}"
                " A swept key is dotted, as in dataset_settings.lymph_nodes.n_samples."
            ) from None

    def in_variant(self, study: str, name: str) -> "ReplicationConfig":
        try:
            return self._changed(study, self.studies[study].variants[name])
        except InputError as error:
            raise InputError(f"Config key studies.{study}.variants, in {name!r}: {error}") from None

    def _changed(self, study: str, change: Mapping[str, Any]) -> "ReplicationConfig":
        return _validated(merged(self.for_study(study).model_dump(), change))


def resolve(overrides: Mapping[str, Any], defaults: Path = DEFAULTS) -> ReplicationConfig:
    """The whole config, or an `InputError` that names the key at fault."""
    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    values = yaml.load(defaults.read_text("utf-8"), loader)
    config = _validated(merged(values, overrides))
    # A quick trial stays quick: the cohorts follow the repeats that it sets, unless it sets both.
    follow = {"cohorts": config.protocol.repeats, "timed_cohorts": config.probes.repeats}
    for (key, repeats), section in zip(follow.items(), ("protocol", "probes"), strict=True):
        if repeats != values[section]["repeats"] and key not in overrides.get("claims", {}):
            config = config.model_copy(
                update={"claims": config.claims.model_copy(update={key: repeats})}
            )
    return config


def _validated(values: dict[str, Any]) -> ReplicationConfig:
    try:
        config = ReplicationConfig.model_validate(values)
    except ValidationError as error:
        raise explain(error) from None
    require_known("experiments", config.experiments, _BY_DEFAULT)
    require_known("claims.proposed", [config.claims.proposed], config.method_settings)
    require_known("claims.baselines", config.claims.baselines, config.method_settings)
    require_known("methods", config.methods, config.method_settings)
    require_known("datasets", config.datasets, config.dataset_settings)
    for name, study in config.studies.items():
        is_taken = name in QUESTIONS and QUESTIONS[name].study != name and name not in YIELDING
        if name in RESERVED or is_taken:
            raise InputError(f"Config key studies.{name}: a rule or a table has that name already.")
        require_known(f"studies.{name}.methods", study.methods, config.method_settings)
        require_known(f"studies.{name}.datasets", study.datasets, config.dataset_settings)
    return config


class _ForOverrides(GenerateJsonSchema):
    """A user's file overrides the defaults, so it needs no key."""

    def field_is_required(self, field: Any, total: bool) -> bool:
        return False

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


def schema() -> str:
    """workflow/schemas/config.schema.yaml, for editors."""
    content = ReplicationConfig.model_json_schema(schema_generator=_ForOverrides)
    header = f"# Generated: python -m {__spec__.name} > workflow/schemas/config.schema.yaml\n"
    return header + yaml.safe_dump(content, default_flow_style=None, width=100, allow_unicode=True)


if __name__ == "__main__":
    print(schema(), end="")
