"""Full-rank kernels: Newton steps on the weights, over a warm-started SVM.

The SVM's optimum J(d) has the gradient −q/2 and the Hessian U P Uᵀ. On the rows with
0 < α < C, U holds the products K_m yα, and P inverts K(d) on the vectors that sum to zero.
For p = 1 each step minimises that quadratic on the simplex. For larger p the constraint is so
curved that the alternation's closed form needs only a few steps.

Chapelle and Rakotomamonjy, Second order optimization of kernel parameters, NIPS workshop on
kernel learning, 2008.
"""

from dataclasses import replace

import numpy as np
from scipy.linalg import cholesky, solve_triangular
from scipy.optimize import nnls

from mklrepro.mkl.problem import Problem, Solution, balanced, certify, norm
from mklrepro.mkl.solvers.svm import smo

_MAX_STEPS = 20
_SWEEPS = 30


def solve(problem: Problem, tol: float, start: Solution | None = None) -> Solution:
    """The answer may miss `tol`: this gives up where the SVM's pairwise steps crawl."""
    bank, y, C, p = problem.bank, problem.y, problem.C, problem.p
    d = np.ones(bank.n_kernels) if start is None else start.weights
    v = np.zeros(len(y)) if start is None else y * balanced(problem, start.alpha)
    d = last_d = d / norm(d, p)
    low, high = np.minimum(y * C, 0), np.maximum(y * C, 0)
    violation, last_value = min(tol, 1e-2), np.inf
    for step in range(1, _MAX_STEPS + 1):
        K = bank.combination(d)
        converged = smo(K, v, y - K @ v, low, high, violation, _SWEEPS * len(y))
        alpha = balanced(problem, y * v)
        products = bank.products(y * alpha)
        solution = replace(certify(problem, alpha, d, products), n_iter=step)
        q = solution.q
        if solution.gap <= tol or not converged or not d @ q > 0:
            break
        value = alpha.sum() - d @ q / 2
        if solution.objective - value > tol * solution.objective / 2:
            violation /= 10
        if value > last_value + violation * abs(last_value) / 10:
            d = (d + last_d) / 2
        else:
            last_d, last_value = d, value
            free = np.flatnonzero((low < v) & (v < high))
            if p == 1 and len(free) > 1:
                d = _newton_step(K.take(free, 0).take(free, 1), products[:, free], q, d)
            else:
                d = (d**2 * q) ** (1 / (p + 1))
        d = d / norm(d, p)
    return solution


def _newton_step(K: np.ndarray, U: np.ndarray, q: np.ndarray, d: np.ndarray) -> np.ndarray:
    K.flat[:: len(K) + 1] += 1e-5 * K.diagonal().max() * np.sqrt(len(K)) + 1e-100
    upper = cholesky(K.T, overwrite_a=True, check_finite=False)
    sides = np.column_stack([U.T, np.ones(len(K))])
    halves = solve_triangular(upper, sides, trans="T", check_finite=False)
    V, ones = halves[:, :-1], halves[:, -1]
    V = V - np.outer(ones, ones @ V / (ones @ ones))
    hessian = V.T @ V / q.max()
    hessian += 1e-6 * (1 + hessian.diagonal().max()) * np.eye(len(d))
    # As non-negative least squares, with one heavy row for Σd = 1.
    root = cholesky(hessian)
    target = root @ d + solve_triangular(root, (q - d @ q) / (2 * q.max()), trans="T")
    heavy = 1e3 * root.max()
    return nnls(np.vstack([root, np.full(len(d), heavy)]), np.append(target, heavy))[0]
