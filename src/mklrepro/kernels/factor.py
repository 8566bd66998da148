"""Pivoted Cholesky: K ≈ FᵀF, with as few rows in F as the precision allows."""

from collections.abc import Callable

import numpy as np
from scipy.linalg.lapack import dpstrf

from mklrepro.kernels.functions import Kernel, RandomNodes
from mklrepro.memory import require_memory

# The error on a new row is up to the square root of this, so it lies near rounding error.
PRECISION = 1e-14
_SMALL = 128


def factor_matrix(K: np.ndarray, floor: float = 0) -> tuple[np.ndarray, np.ndarray]:
    """The factor F (rank × n) of a symmetric matrix, and the rows chosen as pivots.

    It stops once no diagonal entry of K − FᵀF is above `floor`, or above rounding error.
    """
    top = K.diagonal().max(initial=0)
    if top <= floor:
        return np.empty((0, len(K))), np.empty(0, int)
    lower, order, rank, _ = dpstrf(K.T, tol=max(floor, PRECISION * top), lower=True)
    order -= 1
    factor = np.empty((rank, len(K)))
    factor[:, order] = np.triu(lower.T[:rank])
    return factor, order[:rank]


def factor_kernel(kernel: Kernel, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """As `factor_matrix` for kernel(rows, rows), evaluating the pivots' columns alone."""
    n = len(rows)
    if n <= _SMALL:
        return factor_matrix(kernel(rows, rows))
    residual, row_of_matrix = kernel.diagonal(rows), _row_reader(kernel, rows)
    floor = PRECISION * residual.max()
    factor = np.empty((16, n))
    pivots: list[int] = []
    while residual[pivot := int(residual.argmax())] > floor:
        rank = len(pivots)
        if rank == len(factor):
            require_memory(
                16 * rank * n,
                f"The kernel {kernel}, of rank above {rank} on {n:,} distinct rows,",
                "Use fewer rows, wider kernels or one column per kernel.",
            )
            factor = np.vstack([factor, np.empty_like(factor)])
        column = row_of_matrix(pivot) - factor[:rank, pivot] @ factor[:rank]
        factor[rank] = column / np.sqrt(residual[pivot])
        factor[rank, pivot] = np.sqrt(residual[pivot])
        residual -= factor[rank] ** 2
        residual[pivot] = 0
        pivots.append(pivot)
    return factor[: len(pivots)].copy(), np.array(pivots, int)


def _row_reader(kernel: Kernel, rows: np.ndarray) -> Callable[[int], np.ndarray]:
    """Random nodes are evaluated once for all pivots."""
    if isinstance(kernel, RandomNodes):
        left, right = kernel.sides(rows)
        return lambda pivot: right @ left[pivot]
    return lambda pivot: kernel(rows[pivot : pivot + 1], rows)[0]
