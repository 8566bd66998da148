"""Many rows: give the interior-point method only those near the margin.

A model fitted on a subsample tells which rows are settled. Those far beyond the margin get
α = 0, and those far inside it share one α per class, as a single row at their mean. That only
restricts the dual, so the answer is feasible, and its gap is proved on all rows. Rows that turn
out to be on the wrong side join the next round.

After Park and Klabjan, An aggregate and iterative disaggregate algorithm, Mach. Learn. 105, 2016.
"""

from dataclasses import replace

import numpy as np

from mklrepro.memory import require_memory
from mklrepro.mkl.problem import Problem, Solution, certify
from mklrepro.mkl.solvers import interior_point
from mklrepro.mkl.solvers.newton import factorise
from mklrepro.threads import one_thread

_ROUNDS = 8
_SUBSAMPLE_EVERY = 6


@one_thread()
def solve(problem: Problem, tol: float, exact_zeros: bool = True) -> Solution:
    n, count = len(problem.y), problem.bank.n_kernels
    require_memory(8 * n * (3 * count + 40), f"The solver, for {count} kernels on {n:,} rows,")
    # A subsample's error in the margins falls as √(rank / n), and the band narrows with it.
    band = int(8 * np.sqrt(min(problem.bank.rank, 150) * n))
    if problem.bank.has_dense or n < 5000 or 2.5 * band > n:
        return interior_point.solve(problem, tol, exact_zeros)
    solution = _solve_subsample(problem, max(tol, 1e-3))
    margins = _margins(problem, solution)
    distance, inside = np.abs(margins - 1) / _uncertainty(problem), margins < 1
    near = (distance <= np.partition(distance, band)[band]) | (np.abs(margins - 1) < 0.02)
    for _ in range(_ROUNDS):
        if 2 * near.sum() > n:
            break
        n_iter = solution.n_iter
        solution = _solve_band(problem, near, inside & ~near, tol / 2, exact_zeros)
        solution.n_iter += n_iter
        if solution.gap <= tol:
            return solution
        wrong = np.flatnonzero(~near & (inside != (_margins(problem, solution) < 1)))
        if not len(wrong):
            break
        near[wrong[np.argsort(distance[wrong])[:band]]] = True
    return interior_point.solve(problem, tol, exact_zeros)


def _margins(problem: Problem, solution: Solution) -> np.ndarray:
    products = problem.bank.products(problem.y * solution.alpha)
    return problem.y * (solution.weights @ products + solution.intercept)


def _uncertainty(problem: Problem) -> np.ndarray:
    """The root of each row's leverage, from random probes: rare values have unsure margins."""
    n, count = len(problem.y), problem.bank.n_kernels
    d, D = np.full(count, count ** (-1 / problem.p)), 1 / problem.C
    linear_solve = factorise(problem.bank, d, D, np.ones((1, n)), np.zeros(1))
    probes = np.random.default_rng(0).standard_normal((8, n))
    return np.sqrt(sum((a - D * linear_solve(a, np.zeros(1))[0]) ** 2 for a in probes))


def _solve_subsample(problem: Problem, tol: float) -> Solution:
    """Each sampled row carries the C of the rows it stands for, so this α is not feasible."""
    rng = np.random.default_rng(0)
    classes = [np.flatnonzero(problem.y == sign) for sign in (-1, 1)]
    samples = [rng.permutation(rows)[::_SUBSAMPLE_EVERY] for rows in classes]
    rows = np.sort(np.concatenate(samples))
    sample = Problem(
        problem.bank.take_rows(rows), problem.y[rows], _SUBSAMPLE_EVERY * problem.C[rows], problem.p
    )
    solution = solve(sample, tol, exact_zeros=False)
    return replace(solution, alpha=np.bincount(rows, solution.alpha, len(problem.y)))


def _solve_band(
    problem: Problem, near: np.ndarray, inside: np.ndarray, tol: float, exact_zeros: bool
) -> Solution:
    rows = np.flatnonzero(near)
    # Rows beyond the margin are merged too, so that neither class can vanish from the problem.
    sides = [(sign, side) for sign in (-1.0, 1.0) for side in (inside, ~inside & ~near)]
    merged = [(sign, np.where(side & (problem.y == sign), problem.C, 0)) for sign, side in sides]
    signs = [sign for sign, bounds in merged if bounds.any()]
    bounds = np.array([bounds for _, bounds in merged if bounds.any()])
    shares = bounds / bounds.sum(axis=1, keepdims=True)
    reduced = Problem(
        problem.bank.take_rows(rows, shares),
        np.append(problem.y[rows], signs),
        np.append(problem.C[rows], bounds.sum(axis=1)),
        problem.p,
    )
    solution = interior_point.solve(reduced, tol, exact_zeros)
    alpha = solution.alpha[len(rows) :] @ shares
    alpha[rows] = solution.alpha[: len(rows)]
    return replace(certify(problem, alpha, solution.weights), n_iter=solution.n_iter)
