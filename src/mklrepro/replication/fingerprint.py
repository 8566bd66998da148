"""Hash the code behind a job. Snakemake does not see imported modules, but it sees `params`."""

import hashlib
import inspect
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from mklrepro.protocol.methods import estimator_class

_PACKAGE = Path(__file__).parents[1]

# What each kind of job runs. The modules at the top of the package count for all.
MEASURING = ("data", "protocol", "risk/metrics.py", "mkl/scoring.py", "mkl/solvers/svm.py")
READING = ("reading",)
SHOWING = (*MEASURING, "report", "replication")
_ESTIMATORS = {"mkl": ("mkl", "kernels"), "perceptron": ("perceptron",)}
# No fit runs these, so they count only for a job that names them.
_ONLY_BY_NAME = ("mkl/bound.py",)


@cache
def fingerprint(paths: tuple[str, ...], estimators: tuple[str, ...] = ()) -> str:
    """One hash of these files and folders of the package, and of the estimators' code."""
    files = {*_PACKAGE.glob("*.py"), *_files(paths)}
    for estimator in estimators:
        files.update(_estimator_files(estimator))
    digests = sorted(hashlib.sha256(path.read_bytes()).digest() for path in files)
    return hashlib.sha256(b"".join(digests)).hexdigest()[:16]


def _files(paths: Iterable[str]) -> set[Path]:
    files = set()
    for path in (_PACKAGE / name for name in paths):
        inside = {*path.rglob("[!.]*.py"), *path.rglob("[!.]*.html")}
        files |= inside - {_PACKAGE / n for n in _ONLY_BY_NAME} if path.is_dir() else {path}
    return files


def _estimator_files(estimator: str) -> set[Path]:
    """For the class and each parent: our folders, or else the file that defines it."""
    files = set()
    for kind in estimator_class(estimator).__mro__:
        package, _, inner = kind.__module__.partition(".")
        if package == "mklrepro":
            folder = inner.partition(".")[0]
            files |= _files(_ESTIMATORS.get(folder, [folder]))
        elif path := getattr(inspect.getmodule(kind), "__file__", None):
            files.add(Path(path))
    return files
