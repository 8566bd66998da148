"""Loose solves from a warm start: dual coordinate ascent, with the weights moved after each pass.

    α_i ← clip(α_i + (1 − y_i (f(x_i) + ρ yᵀα)) / (K(d)_ii + ρ), 0, C_i),    b ← b + ρ yᵀα
    d_m ← d_m (q_m / (d_m^(p−1) Σ d q))^(pace / (p+1))

The terms in ρ are an augmented Lagrangian for yᵀα = 0. At pace 1 the weights' step is that of
the published alternation. The passes see only the kernels in use and their larger features, in
single precision; the gap is proved on the whole bank.

Hsieh, Chang, Lin, Keerthi and Sundararajan, A dual coordinate descent method for large-scale
linear SVM, ICML 2008.
"""

from dataclasses import replace

import numpy as np

from mklrepro.kernels.features import Features
from mklrepro.mkl.problem import Problem, Solution, balanced, certify, norm
from mklrepro.mkl.solvers.ascent_loop import Work, ascend, copy_block

_ROUNDS = 12
_PASSES = 100
# A feature moves the margins by about C times its energy, so below this it is left out.
_FAINT = 2e-3
_IDLE = 1e-3


def solve(
    problem: Problem, tol: float, start: Solution | None, features: Features, rows: np.ndarray
) -> Solution:
    """The problem is on `rows` of the features. The answer may miss `tol`."""
    y, p = problem.y, problem.p
    if start is None:
        alpha, d, b = balanced(problem, np.ones(len(y))), np.ones(problem.bank.n_kernels), 0.0
    else:
        alpha, d, b = (
            start.alpha.clip(0, problem.C),
            start.weights / start.weights.max(),
            start.intercept,
        )
    used = np.ones(len(d), bool)
    if p == 1 and start is not None:
        used = (d > _IDLE) | (start.q > 0.7 * start.q.max())
    d = np.maximum(d, 0.02)
    pace, inner_tol, faint, last_gap = 1.0, 0.9 * tol, _FAINT / problem.C.mean(), np.inf
    for turn in range(_ROUNDS):
        work = _gather(problem, features, rows, used, faint, alpha, d)
        b = ascend(work, p, b, pace, inner_tol, 20 if p == 1 and not turn else _PASSES)
        d = np.zeros(len(d))
        d[used] = work.d
        solution = replace(certify(problem, balanced(problem, alpha), d), n_iter=turn + 1)
        if not solution.gap > tol:
            break
        q = solution.q
        wanted = ~used & (q > d @ q)
        if p == 1 and turn < 3:
            used &= (d > _IDLE * d.max()) | (q > 0.9 * (d @ q))
        used |= wanted
        d[wanted] = _IDLE * d.max()
        if turn and not wanted.any():
            inner_tol, faint = inner_tol / 2, faint / 2
        if solution.gap > 0.8 * last_gap:
            pace *= 0.4
        last_gap = solution.gap
    return solution


def _gather(
    problem: Problem,
    features: Features,
    rows: np.ndarray,
    used: np.ndarray,
    faint: float,
    alpha: np.ndarray,
    d: np.ndarray,
) -> Work:
    visible = features.energies > min(faint, 1e-3 * features.energies.max())
    kept = np.flatnonzero(used[features.kernels] & visible)
    F = np.empty((len(rows), len(kept)), np.float32)
    copy_block(features.values, rows, kept.astype(np.uint32), F)
    starts = np.append(features.kernels[kept].searchsorted(np.flatnonzero(used)), len(kept))
    diagonals = features.diagonals[used].T.take(rows, axis=0)
    n, d = len(rows), d[used] / norm(d[used], problem.p)
    u, spread = np.empty((2, len(kept)), np.float32)
    scratch = (np.empty(len(d)), u, spread, np.empty(n), np.empty(n), np.empty(n, np.int64))
    return Work(F, starts, diagonals, problem.y, problem.C, alpha, d, *scratch)
