"""Check the user's own kernel matrices, and put them in a bank as they are."""

from typing import Any

import numpy as np
from scipy.linalg.lapack import dpotrf, spotrf

from mklrepro.errors import InputError
from mklrepro.kernels.bank import Bank, Dense, Factored, Part
from mklrepro.kernels.factor import factor_matrix
from mklrepro.memory import require_memory

# Loose enough for kernels that were computed in single precision.
_ROUNDING = 1e-5


def has_kernels_last(kernels: Any) -> bool:
    """Whether training kernels come as n × n × M. If M = n, their symmetry tells."""
    if not (isinstance(kernels, np.ndarray) and kernels.ndim == 3 and kernels.size):
        return False
    first, second, third = kernels.shape
    if first == second == third:
        ends = kernels[:, :, 0], kernels[0]
        return bool(np.less(*(np.abs(K - K.T).max() for K in ends)))
    return first == second


def as_stack(
    kernels: Any, shape: tuple[int, int] | None = None, kernels_last: bool = False
) -> np.ndarray:
    """An M × rows × n array: square for training, or of `shape` = (M, n) for new rows."""
    if kernels_last and isinstance(kernels, np.ndarray) and kernels.ndim == 3:
        require_memory(8 * kernels.size, "A copy of the kernels", "Pass them as M × n × n.")
        kernels = np.ascontiguousarray(np.moveaxis(kernels, 2, 0), float)
    if not len(kernels) or np.ndim(kernels[0]) != 2:
        raise InputError("With kernels='precomputed', X must be a list or array of 2-D matrices.")
    if shape and len(kernels) != shape[0]:
        raise InputError(f"The model was fitted on {shape[0]} kernels, but got {len(kernels)}.")
    rows = np.shape(kernels[0])[0]
    expected = (rows, shape[1] if shape else rows)
    for m, kernel in enumerate(kernels):
        found = np.shape(kernel)
        if not shape and len(set(found)) > 1:
            raise InputError(f"Kernel {m} is not square: its shape is {found}.")
        if found != expected:
            raise InputError(f"Kernel {m} has shape {found}, but should have {expected}.")
    if not (isinstance(kernels, np.ndarray) and kernels.dtype == float):
        n_bytes = 8 * len(kernels) * rows * expected[1]
        require_memory(n_bytes, "A copy of the kernels", "Pass them as one float64 array.")
    stack = np.asarray(kernels, dtype=float)
    if not (finite := np.isfinite(stack.sum(axis=(1, 2)))).all():
        raise InputError(f"Kernel {finite.argmin()} holds NaN or infinity.")
    return stack


def precomputed_bank(stack: np.ndarray, dense: bool) -> Bank:
    """Kernels of low rank are factored, unless `dense`."""
    count, n, _ = stack.shape
    factors = {}
    for m, K in enumerate(stack):
        factor = _checked_factor(m, K)
        if factor is not None and not dense:
            factors[m] = factor
    if not factors:
        return Bank.of_matrices(np.ascontiguousarray(stack))
    starts = np.cumsum([0, *map(len, factors.values())])
    low_rank = Factored(np.vstack(list(factors.values())), starts)
    parts: list[tuple[Part, np.ndarray]] = [(low_rank, np.array(list(factors)))]
    if len(rest := np.setdiff1d(np.arange(count), list(factors))):
        require_memory(8 * len(rest) * n * n, "A copy of the full-rank kernels", "Use fewer rows.")
        parts.append((Dense(stack[rest]), rest))
    return Bank(n, parts)


def _checked_factor(m: int, K: np.ndarray) -> np.ndarray | None:
    """Refuse what is not a kernel. Return its factor if that is short and exact."""
    n = len(K)
    size = np.abs(K.diagonal()).max()
    # Any difference between two matrices shows in their products with a generic vector.
    probe = np.cos(np.arange(n) ** 2.0)
    image = K @ probe
    if np.abs(image - probe @ K).max() > _ROUNDING * size * np.sqrt(n):
        i, j = np.unravel_index(np.abs(K - K.T).argmax(), K.shape)
        raise InputError(
            f"Kernel {m} is not symmetric: entry ({i}, {j}) is {K[i, j]:.6g}, "
            f"but entry ({j}, {i}) is {K[j, i]:.6g}."
        )
    corner = K[: n // 3 + 1, : n // 3 + 1]
    if len(factor_matrix(corner)[0]) < len(corner):
        factor, _ = factor_matrix(K)
        if np.abs(image - factor @ probe @ factor).max() <= 1e-12 * size * n:
            return factor if 3 * len(factor) <= n else None
    if not _is_positive(K, size):
        eigenvalues = np.linalg.eigvalsh(K)
        raise InputError(
            f"Kernel {m} is indefinite: its eigenvalues run from {eigenvalues[0]:.3g} to "
            f"{eigenvalues[-1]:.3g}, and a kernel has no negative ones."
        )
    return None


def _is_positive(K: np.ndarray, size: float) -> bool:
    """Single precision passes most kernels in half the time, and double has the last word."""
    for kind, cholesky in [(np.float32, spotrf), (np.float64, dpotrf)]:
        shifted = np.empty(K.shape, kind)
        np.multiply(K, 1 / (size or 1), out=shifted)
        shifted.flat[:: len(K) + 1] += _ROUNDING * np.sqrt(len(K))
        if not cholesky(shifted.T, lower=1, overwrite_a=1, clean=0)[1]:
            return True
    return False
