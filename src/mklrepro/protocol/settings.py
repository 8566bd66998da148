"""What any part of a config is made of, and how a fault in it is put into words."""

from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from typing import Annotated, Any, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    model_validator,
)

from mklrepro.errors import InputError, nearest

T = TypeVar("T")


def _typed(value: Any) -> Any:
    """YAML reads 1e-2 as text, and Snakemake's --config does so with every nested value."""
    if isinstance(value, dict):
        return {key: _typed(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_typed(item) for item in value]
    if not isinstance(value, str):
        return value
    for number in (int, float):
        with suppress(ValueError):
            return number(value)
    return {"true": True, "false": False, "null": None}.get(value, value)


def _different(values: list[T]) -> list[T]:
    if repeated := [value for k, value in enumerate(values) if value in values[:k]]:
        raise ValueError(f"{repeated[0]!r} is listed twice.")
    return values


# For values whose type the config cannot know, such as an estimator's arguments.
FromText = BeforeValidator(_typed)
Count = Annotated[int, Field(ge=1)]
Positive = Annotated[float, Field(gt=0)]
Share = Annotated[float, Field(gt=0, lt=1)]
Rows = Annotated[int, Field(ge=50)]
Name = Annotated[str, Field(pattern=r"^[A-Za-z0-9_]+$")]
Different = Annotated[list[T], AfterValidator(_different)]
OneOrMore = Annotated[list[T], Field(min_length=1), AfterValidator(_different)]
TwoOrMore = Annotated[list[T], Field(min_length=2), AfterValidator(_different)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, use_attribute_docstrings=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, values: Any) -> Any:
        if isinstance(values, dict):
            for key in values:
                if key not in cls.model_fields:
                    raise _UnknownKey(key, cls.model_fields)
        return values


class _UnknownKey(ValueError):
    def __init__(self, key: object, allowed: Collection[str]) -> None:
        super().__init__(f"{key} is unknown. {_options(key, allowed)}")


def merged(*layers: Mapping[str, Any]) -> dict[str, Any]:
    """As Snakemake merges config files: mappings key by key, and anything else replaced."""
    from snakemake.utils import update_config

    result: dict[str, Any] = {}
    for layer in layers:
        update_config(result, layer)
    return result


def require_known(key: str, names: Iterable[str], allowed: Collection[str]) -> None:
    for name in names:
        if name not in allowed:
            raise InputError(f"Config key {key}: {name!r} is unknown. {_options(name, allowed)}")


def explain(error: ValidationError) -> InputError:
    """The first fault, as one sentence that names its key."""
    fault = error.errors()[0]
    path = [part for part in fault["loc"] if isinstance(part, str) and part != "[key]"]
    cause = fault.get("ctx", {}).get("error")
    if isinstance(cause, _UnknownKey):
        return InputError(f"Config key {'.'.join([*path, str(cause)])}")
    key = f"Config key {'.'.join(path)}"
    if fault["type"] == "missing":
        return InputError(f"{key} is required.")
    if fault["type"] == "model_type":
        return InputError(f"{key} must be a mapping of keys to values, not {fault['input']!r}.")
    if cause:
        return InputError(f"{key}: {cause}")
    needs = fault["msg"].partition(" should ")[2].split(", ", 1)[0].replace(" after validation", "")
    if fault["type"] == "literal_error":
        needs = f"be {fault['ctx']['expected']}"
    return InputError(f"{key} must {needs or 'be changed'}, not {fault['input']!r}.")


def _options(name: object, allowed: Collection[str]) -> str:
    hint = nearest(name, allowed)
    return f"{hint} Allowed: {', '.join(allowed)}." if hint.startswith("Did") else hint
