"""The MKL problem, and the certificate that every solver's answer carries.

    min over d ≥ 0 with ‖d‖_p ≤ 1,  max over 0 ≤ α ≤ C with yᵀα = 0:   Σα − ½ Σ_m d_m q_m

where q_m = vᵀ K_m v and v = yα. Its dual is Σα − ½‖q‖_r, with r = p / (p − 1).
"""

from dataclasses import dataclass

import numpy as np

from mklrepro.kernels.bank import Bank


@dataclass
class Problem:
    """`y` holds ±1, and `C` one positive bound per row."""

    bank: Bank
    y: np.ndarray
    C: np.ndarray
    p: float


@dataclass
class Solution:
    """The model f = K(d) yα + b, its primal objective and its relative duality gap."""

    alpha: np.ndarray
    weights: np.ndarray
    intercept: float
    objective: float
    gap: float
    q: np.ndarray
    n_iter: int = 0


def norm(values: np.ndarray, p: float) -> float:
    """‖values‖_p of non-negative values, with no overflow at large p."""
    top = float(values.max())
    return top if top == 0 or p == np.inf else top * float(((values / top) ** p).sum()) ** (1 / p)


def conjugate(p: float) -> float:
    return np.inf if p == 1 else 1.0 if p == np.inf else p / (p - 1)


def balanced(problem: Problem, alpha: np.ndarray) -> np.ndarray:
    """Clip α to its box, and shrink the heavier class until yᵀα = 0."""
    alpha = alpha.clip(0, problem.C)
    positive = problem.y > 0
    plus, minus = alpha[positive].sum(), alpha[~positive].sum()
    if plus != minus:
        alpha[positive if plus > minus else ~positive] *= min(plus, minus) / max(plus, minus)
    return alpha


def certify(
    problem: Problem, alpha: np.ndarray, weights: np.ndarray, products: np.ndarray | None = None
) -> Solution:
    """Prove the gap of a feasible α from the model itself, in double precision.

    The primal value is ½ Σ d_m q_m plus the hinge loss at the best intercept.
    `products` is `bank.products(y * alpha)`, if the caller has it.
    """
    v, weights = problem.y * alpha, weights / norm(weights, problem.p)
    if products is None:
        q, f = problem.bank.forms(v, weights)
    else:
        q, f = products @ v, weights @ products
    q, kinks = np.maximum(q, 0), problem.y - f
    intercept = _best_intercept(problem, kinks)
    primal = 0.5 * weights @ q + problem.C @ np.maximum(problem.y * (kinks - intercept), 0)
    dual = alpha.sum() - 0.5 * norm(q, conjugate(problem.p))
    gap = float(abs(primal - dual) / primal)
    return Solution(alpha, weights, intercept, float(primal), gap, q)


def _best_intercept(problem: Problem, kinks: np.ndarray) -> float:
    """The hinge loss falls in b at the rate ΣC over positive rows, less C_i past each kink."""
    order = np.argsort(kinks)
    passed = np.cumsum(problem.C[order])
    target = problem.C[problem.y > 0].sum()
    slack = 1e-9 * problem.C.min()
    ends = np.searchsorted(passed, [target - slack, target + slack]).clip(max=len(order) - 1)
    return float(kinks[order[ends]].mean())
