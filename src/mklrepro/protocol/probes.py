"""CPU time and peak memory of one piece of work, measured in a fresh child process."""

import ctypes
import multiprocessing
import resource
import signal
import sys
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from sklearn.base import clone
from sklearn.utils import _safe_indexing

from mklrepro.mkl.base import BaseMKL
from mklrepro.mkl.inspection import dense_megabytes
from mklrepro.mkl.solvers import SVM_TALLY

# The `solver` behind each of the two variants in which MKL is measured.
SOLVERS = {"published": "published", "engineered": "auto"}
_WARM: set[tuple[type, bool]] = set()


class Cost(NamedTuple):
    """For work that was `stopped` at a limit, both are lower bounds, and there is no `result`."""

    seconds: float
    megabytes: float
    stopped: bool = False
    result: Any = None


def probe(
    work: Callable[[], Any], warm_up: Callable[[], Any] = lambda: None, max_seconds: float = 0
) -> Cost:
    """`warm_up` runs first and is not counted: it takes imports and compilation."""
    receiver, sender = multiprocessing.Pipe(duplex=False)
    child = multiprocessing.get_context("fork").Process(
        target=_measure, args=(work, warm_up, max_seconds, sender)
    )
    child.start()
    sender.close()
    child.join()
    if child.exitcode == -signal.SIGPROF:
        return Cost(max_seconds, 0.0, stopped=True)
    if child.exitcode:
        raise RuntimeError(f"The measured process ended with status {child.exitcode}.")
    return receiver.recv()


def probe_fit(
    estimator: Any, X: Any, y: np.ndarray, max_seconds: float, max_megabytes: float
) -> Cost:
    is_dense = isinstance(estimator, BaseMKL) and estimator.solver == "published"
    least = dense_megabytes(estimator, X) if is_dense else 0.0
    if least > max_megabytes:
        return Cost(0.0, least, stopped=True)
    # Once here too, or every child would have to load the same modules and loops.
    if (kind := (type(estimator), is_dense)) not in _WARM:
        _warm_up(estimator, X, y)
        _WARM.add(kind)
    cost = probe(
        lambda: _counted_fit(estimator, X, y), lambda: _warm_up(estimator, X, y), max_seconds
    )
    return cost._replace(megabytes=max(cost.megabytes, least)) if cost.stopped else cost


def _counted_fit(estimator: Any, X: Any, y: np.ndarray) -> Counter[str]:
    SVM_TALLY.clear()
    clone(estimator).fit(X, y)
    return SVM_TALLY


def _warm_up(estimator: Any, X: Any, y: np.ndarray) -> None:
    """Fit on six rows of each class, or on all rows if the estimator needs more."""
    few = np.concatenate([np.flatnonzero(y == label)[:6] for label in np.unique(y)])
    model = clone(estimator)
    if isinstance(model, BaseMKL):
        model.set_params(tol=0.5)
    try:
        model.fit(_safe_indexing(X, few), y[few])
    except Exception:  # Classifiers share no error for too few rows.
        model.fit(X, y)


def peak_megabytes() -> float:
    with suppress(OSError):
        return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) * 1024e-6
    unit = 1e-6 if sys.platform == "darwin" else 1024e-6
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit


def reset_peak() -> None:
    """Hand freed memory back, or the work would reuse it unseen. Linux only."""
    with suppress(OSError, AttributeError):
        ctypes.CDLL(None).malloc_trim(0)
        Path("/proc/self/clear_refs").write_text("5")


def _measure(
    work: Callable[[], Any], warm_up: Callable[[], Any], max_seconds: float, sender: Connection
) -> None:
    warm_up()
    reset_peak()
    idle, start = peak_megabytes(), time.thread_time()
    signal.setitimer(signal.ITIMER_PROF, max_seconds)
    try:
        result = work()
        cost = Cost(time.thread_time() - start, peak_megabytes() - idle, result=result)
    except MemoryError:
        cost = Cost(time.thread_time() - start, peak_megabytes() - idle, stopped=True)
    signal.setitimer(signal.ITIMER_PROF, 0)
    sender.send(cost)
