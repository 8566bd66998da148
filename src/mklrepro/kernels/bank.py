"""The training kernels K_1 … K_M, and the few products that solvers need of them.

A bank is a list of parts, and each part stores some of the kernels in the form that suits them.
Every part gives, for its own kernels:

- `products(v)`: K_m v, one row per kernel;
- `forms(v, d)`: vᵀK_m v for each kernel, and Σ d_m K_m v, which at low rank cost less;
- `diagonals()`: K_m(x_i, x_i), one row per kernel;
- `take_rows(rows, means)`: the same kernels on fewer rows. Low-rank parts append one row for
  each row of `means`: the mean, with those shares, of all rows in feature space.

Low-rank parts also give `root(d, mass, tolerance)`: a Z with ZᵀZ ≈ Σ d_m K_m, as short as an
error of about `tolerance` in trace(K diag(mass)) allows. Their `coarse_factors()` are one F_m
per kernel, with F_mᵀF_m ≈ K_m in single precision.
"""

from copy import copy
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from mklrepro.kernels.factor import factor_matrix
from mklrepro.kernels.features import Features

Forms = tuple[np.ndarray, np.ndarray]


@dataclass
class Root:
    """The matrix table[:, index]. With no index, the table itself."""

    table: np.ndarray
    index: np.ndarray | None = None

    def copy_to(self, out: np.ndarray) -> None:
        if self.index is None:
            out[:] = self.table
        else:
            self.table.take(self.index, axis=1, out=out, mode="clip")


@dataclass
class Factored:
    """K_m = F_mᵀ F_m. `factors` stacks the F_m, and F_m spans rows starts[m] to starts[m+1]."""

    factors: np.ndarray
    starts: np.ndarray

    def products(self, v: np.ndarray) -> np.ndarray:
        return self._sum_by_kernel(self.factors @ v) @ self.factors

    def forms(self, v: np.ndarray, d: np.ndarray) -> Forms:
        u, kernels = self.factors @ v, self._kernels
        return np.bincount(kernels, u * u, len(d)), (d[kernels] * u) @ self.factors

    def diagonals(self) -> np.ndarray:
        return self._sum_by_kernel(np.ones(len(self.factors))) @ self.factors**2

    def take_rows(self, rows: np.ndarray, means: np.ndarray | None) -> "Factored":
        taken = self.factors.take(rows, axis=1)
        if means is not None:
            taken = np.hstack([taken, self.factors @ means.T])
        return Factored(taken, self.starts)

    def root(self, d: np.ndarray, mass: np.ndarray, tolerance: float) -> Root:
        weights = np.repeat(d, np.diff(self.starts))
        energy = weights * np.einsum("ri,ri,i->r", self.factors, self.factors, mass)
        order = np.argsort(energy)
        kept = order[np.cumsum(energy[order]) > tolerance]
        table = self.factors[kept]
        table *= np.sqrt(weights[kept])[:, None]
        return Root(table)

    def coarse_factors(self) -> list[np.ndarray]:
        return np.split(self.factors.astype(np.float32), self.starts[1:-1])

    def _sum_by_kernel(self, multipliers: np.ndarray) -> sparse.csr_array:
        pattern = copy(self._pattern)  # Building one is slow, and threads must not share it.
        pattern.data = multipliers
        return pattern

    @cached_property
    def _kernels(self) -> np.ndarray:
        return np.repeat(np.arange(len(self.starts) - 1), np.diff(self.starts))

    @cached_property
    def _pattern(self) -> sparse.csr_array:
        rank = len(self.factors)
        shape = (len(self.starts) - 1, rank)
        return sparse.csr_array((np.ones(rank), np.arange(rank), self.starts), shape=shape)


@dataclass
class Shared:
    """Kernels on the same columns: K_m = Bᵀ S_m B, with one basis B and small `cores` S_m.

    B is basis[:, index]: `index` maps each row to its distinct value.
    """

    cores: np.ndarray
    basis: np.ndarray
    index: np.ndarray

    def products(self, v: np.ndarray) -> np.ndarray:
        coordinates = self.basis @ self._sum_by_value(v)
        return (self.cores @ coordinates @ self.basis).take(self.index, axis=1)

    def forms(self, v: np.ndarray, d: np.ndarray) -> Forms:
        coordinates = self.basis @ self._sum_by_value(v)
        images = self.cores @ coordinates
        return images @ coordinates, (d @ images @ self.basis).take(self.index)

    def diagonals(self) -> np.ndarray:
        tables = [((core @ self.basis) * self.basis).sum(axis=0) for core in self.cores]
        return np.array(tables).take(self.index, axis=1)

    def take_rows(self, rows: np.ndarray, means: np.ndarray | None) -> "Shared":
        used, index = np.unique(self.index[rows], return_inverse=True)
        basis = self.basis[:, used]
        if means is not None:
            index = np.append(index, len(used) + np.arange(len(means)))
            basis = np.column_stack([basis, *(self.basis @ self._sum_by_value(m) for m in means)])
        return Shared(self.cores, basis, index)

    def root(self, d: np.ndarray, mass: np.ndarray, tolerance: float) -> Root:
        size = len(self.basis)
        scale = np.sqrt(self._squared_basis @ self._sum_by_value(mass)) + 1e-100
        core = (d @ self.cores.reshape(len(d), -1)).reshape(size, size)
        factor, _ = factor_matrix(core * scale * scale[:, None], tolerance / 4)
        return Root(factor / scale @ self.basis, self.index)

    def coarse_factors(self) -> list[np.ndarray]:
        scale = np.sqrt(self._squared_basis @ self._sum_by_value(np.ones(len(self.index)))) + 1e-100
        factors = []
        for core in self.cores * scale * scale[:, None]:
            factor, _ = factor_matrix(core, 1e-8 * core.trace())
            table = (factor / scale @ self.basis).astype(np.float32)
            factors.append(table.take(self.index, axis=1))
        return factors

    @cached_property
    def _squared_basis(self) -> np.ndarray:
        return self.basis**2

    def _sum_by_value(self, v: np.ndarray) -> np.ndarray:
        return np.bincount(self.index, v, self.basis.shape[1])


@dataclass
class Dense:
    """Whole matrices, count × n × n."""

    matrices: np.ndarray

    def products(self, v: np.ndarray) -> np.ndarray:
        return (self.matrices.reshape(-1, len(v)) @ v).reshape(-1, len(v))

    def forms(self, v: np.ndarray, d: np.ndarray) -> Forms:
        products = self.products(v)
        return products @ v, d @ products

    def diagonals(self) -> np.ndarray:
        return np.einsum("mii->mi", self.matrices)

    def take_rows(self, rows: np.ndarray, means: None) -> "Dense":
        return Dense(self.matrices[np.ix_(np.arange(len(self.matrices)), rows, rows)])

    def combination(self, d: np.ndarray) -> np.ndarray:
        used = np.flatnonzero(d)
        if 3 * len(used) > len(d):
            return np.tensordot(d, self.matrices, axes=1)
        return sum((d[m] * self.matrices[m] for m in used), np.zeros(self.matrices.shape[1:]))


Part = Factored | Shared | Dense


@dataclass
class Bank:
    """Each entry of `parts` pairs a part with the numbers of its kernels."""

    n_rows: int
    parts: list[tuple[Part, np.ndarray]]

    @classmethod
    def of_matrices(cls, matrices: np.ndarray) -> "Bank":
        return cls(matrices.shape[1], [(Dense(matrices), np.arange(len(matrices)))])

    @cached_property
    def n_kernels(self) -> int:
        return sum(len(numbers) for _, numbers in self.parts)

    @property
    def rank(self) -> int:
        """An upper bound on the rank of the low-rank parts together."""
        factored = sum(len(part.factors) for part, _ in self.parts if isinstance(part, Factored))
        return factored + sum(len(part.basis) for part, _ in self.parts if isinstance(part, Shared))

    @property
    def has_dense(self) -> bool:
        return any(isinstance(part, Dense) for part, _ in self.parts)

    @cached_property
    def features(self) -> Features:
        """Of a bank with no dense part."""
        factors: dict[int, np.ndarray] = {}
        for part, numbers in self.parts:
            if not isinstance(part, Dense):
                factors.update(zip(numbers, part.coarse_factors(), strict=True))
        return Features.stack([factors[m] for m in range(self.n_kernels)])

    def products(self, v: np.ndarray) -> np.ndarray:
        result = np.empty((self.n_kernels, self.n_rows))
        for part, numbers in self.parts:
            result[numbers] = part.products(v)
        return result

    def forms(self, v: np.ndarray, d: np.ndarray) -> Forms:
        q, total = np.empty(self.n_kernels), np.zeros(self.n_rows)
        for part, numbers in self.parts:
            q[numbers], share = part.forms(v, d[numbers])
            total += share
        return q, total

    def diagonals(self) -> np.ndarray:
        result = np.empty((self.n_kernels, self.n_rows))
        for part, numbers in self.parts:
            result[numbers] = part.diagonals()
        return result

    def take_rows(self, rows: np.ndarray, means: Any = None) -> "Bank":
        parts = [(part.take_rows(rows, means), numbers) for part, numbers in self.parts]
        return Bank(len(rows) + (0 if means is None else len(means)), parts)

    def copied(self) -> "Bank":
        return self

    def roots(self, d: np.ndarray, mass: np.ndarray, tolerance: float) -> list[Root]:
        """The low-rank parts' share of K(d)."""
        low_rank = [
            (part, d[numbers]) for part, numbers in self.parts if not isinstance(part, Dense)
        ]
        return [part.root(weights, mass, tolerance) for part, weights in low_rank]

    def dense_share(self, d: np.ndarray) -> np.ndarray | None:
        """The dense part's share of K(d), if there is such a part. There is at most one."""
        for part, numbers in self.parts:
            if isinstance(part, Dense):
                return part.combination(d[numbers])
        return None

    def combination(self, d: np.ndarray) -> np.ndarray:
        """The n × n matrix K(d) = Σ d_m K_m."""
        total = self.dense_share(d)
        total = np.zeros((self.n_rows, self.n_rows)) if total is None else total
        for root in self.roots(d, np.ones(self.n_rows), 0):
            Z = root.table if root.index is None else root.table[:, root.index]
            total += Z.T @ Z
        return total


class Subset(Bank):
    """Some rows of a bank. Its products and combinations need no copy of the kernels."""

    def __init__(self, whole: Bank, rows: np.ndarray) -> None:
        self.whole, self.rows, self.n_rows, self.n_kernels = whole, rows, len(rows), whole.n_kernels

    @property
    def has_dense(self) -> bool:
        return self.whole.has_dense

    def products(self, v: np.ndarray) -> np.ndarray:
        spread = np.bincount(self.rows, v, self.whole.n_rows)
        return self.whole.products(spread).take(self.rows, axis=1)

    def forms(self, v: np.ndarray, d: np.ndarray) -> Forms:
        q, total = self.whole.forms(np.bincount(self.rows, v, self.whole.n_rows), d)
        return q, total[self.rows]

    def combination(self, d: np.ndarray) -> np.ndarray:
        return self.whole.combination(d).take(self.rows, axis=0).take(self.rows, axis=1)

    def copied(self) -> Bank:
        """An ordinary bank, for the solvers that need its parts."""
        return self.whole.take_rows(self.rows)
