"""What a job is told: all that can change its result, and nothing else.

Jobs are tuples, since Snakemake notices a change in a tuple, and none in an object of another kind.
"""

from typing import Any, NamedTuple

from mklrepro.protocol.config import DatasetSettings, Limits, Procedure


class Method(NamedTuple):
    """An entry of `method_settings`, with the config's shared choices filled in."""

    name: str
    estimator: str
    params: dict[str, Any]
    search: dict[str, list[Any]]
    draw: int
    is_mkl: bool
    is_sparse_mkl: bool
    scoring: str | None = None


class DatasetJob(NamedTuple):
    """A user's table must have enough rows of each class for `folds` at `least_ratio`."""

    name: str
    seed: int
    settings: DatasetSettings
    code: str
    checksum: str | None = None
    folds: int = 1
    least_ratio: float = 1


class FitJob(NamedTuple):
    """`probed` lists the repeats that also measure each variant's time and memory, within `limits`.

    With `cohort`, each repeat draws its own rows by those settings.
    """

    dataset: str
    seed: int
    method: Method
    procedure: Procedure
    repeats: range
    probed: dict[str, list[int]]
    limits: Limits | None
    code: str
    cohort: DatasetSettings | None = None
