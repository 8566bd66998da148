"""Kernel functions. Each maps two sets of rows to their matrix, and knows its diagonal."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.polynomial import chebyshev
from scipy.spatial.distance import cdist
from sklearn.metrics.pairwise import euclidean_distances

# On more columns, distances come much faster from a matrix product.
_FEW_COLUMNS = 16


@dataclass
class RBF:
    """k(x, z) = exp(−‖x − z‖² / 2σ²)."""

    sigma: float

    def __call__(self, A: np.ndarray, B: np.ndarray) -> np.ndarray:
        exponent = cdist(A, B, "sqeuclidean")
        exponent *= -0.5 / self.sigma**2
        # Subnormal results would slow every later product a hundredfold.
        return np.exp(np.maximum(exponent, -100, out=exponent), out=exponent)

    def diagonal(self, A: np.ndarray) -> np.ndarray:
        return np.ones(len(A))

    def __str__(self) -> str:
        return f"rbf({self.sigma:g})"


@dataclass
class Polynomial:
    """k(x, z) = x·z for degree 1, else (x·z + 1)^degree, as in the SimpleMKL paper."""

    degree: int

    def __call__(self, A: np.ndarray, B: np.ndarray) -> np.ndarray:
        return self._lift(A @ B.T)

    def diagonal(self, A: np.ndarray) -> np.ndarray:
        return self._lift((A * A).sum(axis=1))

    def _lift(self, products: np.ndarray) -> np.ndarray:
        return products if self.degree == 1 else (products + 1) ** self.degree

    def __str__(self) -> str:
        return f"poly({self.degree})"


@dataclass
class RandomNodes:
    """k(x, z) = h(x)·h(z) / L, for L untrained nodes h_l(x) = exp(−b_l ‖x − a_l‖²).

    `centres` holds the a_l and `impacts` the b_l. Sun and Feng, J. Xidian Univ. 43(1), 2016.
    """

    centres: np.ndarray
    impacts: np.ndarray

    def __call__(self, A: np.ndarray, B: np.ndarray) -> np.ndarray:
        if not (self._can_interpolate(A) and self._can_interpolate(B)):
            return self._hidden(A) @ self._hidden(B).T
        return self._polynomials(A) @ (self._chebyshev_gram @ self._polynomials(B).T)

    def diagonal(self, A: np.ndarray) -> np.ndarray:
        return np.einsum("il,il->i", *self.sides(A))

    def sides(self, A: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """L and R with k(A, A) = L Rᵀ."""
        if not self._can_interpolate(A):
            hidden = self._hidden(A)
            return hidden, hidden
        basis = self._polynomials(A)
        return basis @ self._chebyshev_gram, basis

    def _hidden(self, A: np.ndarray) -> np.ndarray:
        if A.shape[1] <= _FEW_COLUMNS:
            distances = cdist(A, self.centres, "sqeuclidean")
        else:
            distances = euclidean_distances(A, self.centres, squared=True)
        return np.exp(np.maximum(distances * -self.impacts, -100)) / np.sqrt(len(self.impacts))

    # On [-1, 1] a node of one variable equals a short Chebyshev series to rounding error, so
    # the cost per row does not grow with the number of nodes.
    @cached_property
    def _degree(self) -> int:
        return int(14 + 12 * np.sqrt(self.impacts.max()))

    def _can_interpolate(self, A: np.ndarray) -> bool:
        return A.shape[1] == 1 and bool(np.abs(A).max(initial=0) <= 1 + 1e-9)

    def _polynomials(self, A: np.ndarray) -> np.ndarray:
        return chebyshev.chebvander(A[:, 0], self._degree)

    @cached_property
    def _chebyshev_gram(self) -> np.ndarray:
        points = chebyshev.chebpts1(self._degree + 1)[:, None]
        series = np.linalg.inv(self._polynomials(points)) @ self._hidden(points)
        return series @ series.T

    def __str__(self) -> str:
        return f"random({len(self.impacts)})"


Kernel = RBF | Polynomial | RandomNodes
