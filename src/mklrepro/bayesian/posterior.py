"""Logistic regression with a Gaussian prior per kernel, whose variances the evidence sets.

    w_m ~ N(0, d_m I),   P(y = 1) = σ(b + Σ_m Φ_m w_m)

One Newton step on w alternates with d_m ← (‖w_m‖² + ν d̄) / (edf_m + ν), where edf_m is the kernel's
effective degrees of freedom, and d̄ the same ratio pooled over the kernels of its kind. With ν = 0
this is MacKay's update for the Laplace approximation to the evidence (Bayesian interpolation,
Neural Computation 4, 1992; Wood and Fasiolo, Biometrics 73, 2017).
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.linalg import cholesky, lapack
from scipy.special import expit, logit

_POOLING = 4.0
# A weak prior on the total weight of each kind. Without it, a small table's chance can end a kind.
_PRIOR_VARIANCE, _PRIOR_FREEDOM = 0.3, 3.0
_ROUNDS = 40
_SETTLED = 0.01
_LIMITS = (1e-8, 100.0)
_CHUNK_ROWS = 8192


class Design(NamedTuple):
    """The first feature is the constant, which has a wide prior and belongs to no kernel.

    `kernel` has the kernel of each other feature, and `kinds` the kind of each kernel.
    """

    features: np.ndarray
    kernel: np.ndarray
    kinds: np.ndarray

    def scales(self, d: np.ndarray) -> np.ndarray:
        """Each coefficient's prior standard deviation."""
        return np.sqrt(np.append(1e4, d[self.kernel]))


class Covariance:
    """Σ = (I + S G S)⁻¹, of coefficients in units of their prior scales S.

    G = BᵀB is the loss's curvature. With fewer rows than features, B is given and not G, and
    Σ = I − RᵀR comes from a system of rows × rows. Otherwise Σ = RᵀR.
    """

    def __init__(self, curvature: np.ndarray, scales: np.ndarray, is_root: bool) -> None:
        scaled = curvature * scales
        self.by_rows = is_root and len(scaled) < len(scales)
        if is_root:
            system = scaled @ scaled.T if self.by_rows else scaled.T @ scaled
        else:
            system = scales[:, None] * scaled
        system[np.diag_indices_from(system)] += 1
        inverse, _ = lapack.dtrtri(cholesky(system, lower=True, check_finite=False), lower=True)
        self.R = inverse @ scaled if self.by_rows else inverse

    def times(self, v: np.ndarray) -> np.ndarray:
        product = self.R.T @ (self.R @ v)
        return v - product if self.by_rows else product

    def block(self, features: np.ndarray) -> np.ndarray:
        product = self.R[:, features].T @ self.R[:, features]
        return np.eye(len(features)) - product if self.by_rows else product

    def degrees_of_freedom(self) -> np.ndarray:
        squares = np.einsum("ij,ij->j", self.R, self.R)
        return squares if self.by_rows else 1 - squares


@dataclass
class Posterior:
    """The mode `w` at the kernel weights `d`, and the loss's curvature there."""

    w: np.ndarray
    d: np.ndarray
    scales: np.ndarray
    curvature: np.ndarray
    is_root: bool

    def given(self, kept: np.ndarray) -> tuple[np.ndarray, Covariance]:
        """The mean and covariance of the `kept` features, in prior units, if all others are 0."""
        C, scales = self.curvature, self.scales[kept]
        pull = (C.T @ (C @ self.w) if self.is_root else C @ self.w) + self.w / self.scales**2
        part = C[:, kept] if self.is_root else C[np.ix_(kept, kept)]
        covariance = Covariance(part, scales, self.is_root)
        return covariance.times(scales * pull[kept]), covariance


def fit_posterior(design: Design, y: np.ndarray, weights: np.ndarray) -> Posterior:
    """`y` is 0 or 1."""
    w = np.zeros(design.features.shape[1])
    w[0] = logit(np.average(y, weights=weights))
    d = np.full(len(design.kinds), 1 / max(len(design.kinds), 1))
    for _ in range(_ROUNDS if len(d) else 0):
        w, _, covariance = _newton_step(design.features, y, weights, design.scales(d), w)
        before, d = d, _evidence_step(design, w, covariance)
        # A weight near zero can go on falling, and changes nothing.
        if np.abs(d - before).sum() < _SETTLED * (d.sum() + 1 / weights.sum()):
            break
    for _ in range(_ROUNDS):
        previous = w
        w, curvature, _ = _newton_step(design.features, y, weights, design.scales(d), w)
        if np.abs(w - previous).max() < 1e-4:  # The next step would be its square.
            break
    return Posterior(w, d, design.scales(d), curvature, len(y) < len(w))


def _evidence_step(design: Design, w: np.ndarray, covariance: Covariance) -> np.ndarray:
    size = np.bincount(design.kernel, w[1:] ** 2)
    freedom = np.bincount(design.kernel, covariance.degrees_of_freedom()[1:])
    counts = np.bincount(design.kinds).clip(1)
    pooled = np.bincount(design.kinds, size) + _PRIOR_FREEDOM * _PRIOR_VARIANCE / counts
    pooled /= np.bincount(design.kinds, freedom) + _PRIOR_FREEDOM
    return ((size + _POOLING * pooled[design.kinds]) / (freedom + _POOLING)).clip(*_LIMITS)


def _newton_step(
    features: np.ndarray, y: np.ndarray, weights: np.ndarray, scales: np.ndarray, w: np.ndarray
) -> tuple[np.ndarray, np.ndarray, Covariance]:
    """The step is halved until the objective falls."""

    def objective(w: np.ndarray, f: np.ndarray) -> float:
        return weights @ (np.logaddexp(0, f) - y * f) + ((w / scales) ** 2).sum() / 2

    p = expit(f := features @ w)
    curvature = _curvature(features, np.sqrt(weights * p * (1 - p)))
    covariance = Covariance(curvature, scales, len(y) < len(w))
    step = scales * covariance.times(scales * (features.T @ (weights * (y - p))) - w / scales)
    change, start = features @ step, objective(w, f)
    while objective(w + step, f + change) > start * (1 + 1e-12):
        step, change = step / 2, change / 2
    return w + step, curvature, covariance


def _curvature(features: np.ndarray, roots: np.ndarray) -> np.ndarray:
    if len(features) < features.shape[1]:
        return features * roots[:, None]
    gram = np.zeros((features.shape[1],) * 2)
    for start in range(0, len(features), _CHUNK_ROWS):
        rows = slice(start, start + _CHUNK_ROWS)
        part = features[rows] * roots[rows, None]
        gram += part.T @ part
    return gram
