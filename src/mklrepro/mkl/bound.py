"""The Rademacher complexity of MKL, and the margin bound that follows from it.

Cortes, Mohri and Rostamizadeh, Generalization bounds for learning kernels, ICML 2010.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from mklrepro.kernels.bank import Bank
from mklrepro.mkl.base import BaseMKL
from mklrepro.mkl.problem import conjugate, norm

_ETA = 23 / 22


class Capacity(NamedTuple):
    """What the bound needs of a fitted model. `margins` are y f(x) / ‖w‖ on the training rows."""

    kernels: int
    squared_radius: float
    monte_carlo: float
    closed_form: float
    margins: np.ndarray


def fit_and_measure(
    model: BaseMKL, X: Any, y: np.ndarray, draws: int, rng: np.random.Generator
) -> Capacity:
    """Fit `model` on labels 0 and 1, and measure it on the kernels that it was fitted on."""
    training = model._prepare(X, y, None)
    (solution,) = model._solve(training, model.C, model.tol)
    model._adopt(training, [solution])
    bank, signs = training.bank, 2 * y - 1
    v = signs * solution.alpha
    length = np.sqrt(solution.weights @ bank.products(v) @ v)
    n_kernels, squared_radius = len(model.kernel_weights_), bank.diagonals().max()
    return Capacity(
        n_kernels,
        squared_radius,
        sampled_complexity(bank, model._norm, draws, rng),
        complexity_bound(n_kernels, len(y), squared_radius, model._norm),
        signs * model.decision_function(X) / max(length, 1e-12),
    )


def complexity_bound(n_kernels: int, n_rows: int, squared_radius: float, p: float) -> float:
    """√(η₀ e ⌈log M⌉ R² / n) for p = 1, else √(η₀ r M^(1/r) R² / n) with r = p / (p − 1).

    The theorem needs a whole r. Rounding r down enlarges the set of weights, so it still holds.
    """
    if p == 1:
        factor = math.e * max(1, math.ceil(math.log(n_kernels)))
    else:
        r = math.floor(conjugate(p) + 1e-9)
        factor = r * n_kernels ** (1 / r)
    return math.sqrt(_ETA * factor * squared_radius / n_rows)


def sampled_complexity(bank: Bank, p: float, draws: int, rng: np.random.Generator) -> float:
    """Monte-Carlo mean of the supremum over ‖w‖ ≤ 1 and ‖d‖_p ≤ 1, √‖(σᵀK_mσ)_m‖_r / n."""
    signs = rng.choice([-1.0, 1.0], (draws, bank.n_rows))
    suprema = [math.sqrt(norm(np.abs(bank.products(s) @ s), conjugate(p))) for s in signs]
    return float(np.mean(suprema)) / bank.n_rows


def error_bound(
    margin_loss: float, complexity: float, margin: float, n: int, delta: float
) -> float:
    """Holds with probability 1 − δ, for a margin ρ fixed beforehand."""
    return margin_loss + 2 * complexity / margin + 3 * math.sqrt(math.log(2 / delta) / (2 * n))
