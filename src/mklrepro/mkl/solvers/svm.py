"""The warm-started SVM inside the published algorithms, in double precision.

Sequential minimal optimisation of Σα − ½ αᵀYKYα, with the second-order choice of pairs from
Fan, Chen and Lin, Working set selection using second order information, JMLR 6, 2005.
"""

from dataclasses import replace

import numpy as np

from mklrepro.compiled import compiled
from mklrepro.kernels.bank import Bank
from mklrepro.mkl.problem import Problem, Solution, balanced, certify
from mklrepro.mkl.solvers import SVM_TALLY, interior_point


def solve_svm(problem: Problem, K: np.ndarray, start: np.ndarray, tol: float) -> Solution:
    """The SVM on the one matrix K, to the relative gap `tol`."""
    single = replace(problem, bank=Bank.of_matrices(K[None]), p=1)
    y, C = problem.y, problem.C
    v = y * start
    errors = y - K @ v
    low, high = np.minimum(y * C, 0), np.maximum(y * C, 0)
    violation = tol
    SVM_TALLY["solves"] += 1
    while violation > 1e-13 and smo(K, v, errors, low, high, violation, 200 * len(y)):
        solution = certify(single, balanced(single, y * v), np.ones(1), (y - errors)[None])
        if solution.gap <= tol:
            return solution
        violation /= 10
    SVM_TALLY["fallbacks"] += 1
    # Pairwise steps crawl on a low-rank kernel at large C; a baseline must not lose for that.
    return interior_point.solve(single, tol)


@compiled
def smo(
    K: np.ndarray,
    v: np.ndarray,
    errors: np.ndarray,
    low: np.ndarray,
    high: np.ndarray,
    violation: float,
    max_steps: int,
) -> bool:
    """Update v = yα and errors = y − Kv in place. True once no pair violates by `violation`."""
    n = len(v)
    diagonal = np.diag(K).copy()
    for _ in range(max_steps):
        i, top = -1, -np.inf
        for k in range(n):
            if v[k] < high[k] and errors[k] > top:
                i, top = k, errors[k]
        j, best_gain, widest, step = -1, 0.0, 0.0, 0.0
        for k in range(n):
            slope = top - errors[k]
            if v[k] > low[k] and slope > 0:
                widest = max(widest, slope)
                curvature = max(diagonal[i] + diagonal[k] - 2 * K[i, k], 1e-12)
                if slope * slope > best_gain * curvature:
                    j, best_gain, step = k, slope * slope / curvature, slope / curvature
        if widest <= violation:
            return True
        step = min(step, high[i] - v[i], v[j] - low[j])
        v[i] = min(v[i] + step, high[i])
        v[j] = max(v[j] - step, low[j])
        for k in range(n):
            errors[k] -= step * (K[i, k] - K[j, k])
    return False
