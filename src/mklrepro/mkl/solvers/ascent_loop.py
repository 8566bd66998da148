"""The compiled passes of coordinate ascent, on the features of a few kernels."""

from typing import NamedTuple

import numpy as np

from mklrepro.compiled import tight_loop

_MOMENTUM = 0.85
_CHECK_EVERY = 10
_LEAST_WEIGHT = 1e-4


class Work(NamedTuple):
    """Kernel m owns the columns starts[m] to starts[m+1] of F, and `diagonals` is n × M.

    The passes change `alpha` and `d`, and the rest is scratch space: u = Fᵀ yα, `spread` is d
    with one entry per feature, and `active` lists the rows that are not settled at a bound.
    """

    F: np.ndarray
    starts: np.ndarray
    diagonals: np.ndarray
    y: np.ndarray
    C: np.ndarray
    alpha: np.ndarray
    d: np.ndarray
    q: np.ndarray
    u: np.ndarray
    spread: np.ndarray
    previous: np.ndarray
    margins: np.ndarray
    active: np.ndarray


@tight_loop
def copy_block(matrix: np.ndarray, rows: np.ndarray, columns: np.ndarray, out: np.ndarray) -> None:
    for k, i in enumerate(rows):
        source, target = matrix[i], out[k]
        for j in range(len(columns)):
            target[j] = source[columns[j]]


@tight_loop
def ascend(work: Work, p: float, b: float, pace: float, tol: float, passes: int) -> float:
    """Stop at the gap `tol`, as far as these features tell. Return the intercept."""
    alpha, y, active = work.alpha, work.y, work.active
    _spread_weights(work)
    rho, imbalance, count, seed = 0.0, 0.0, len(y), 1
    work.u[:] = 0
    for i in range(len(y)):
        rho += 0.1 * _diagonal(work, i) / len(y)
        imbalance += y[i] * alpha[i]
        _add_row(work, i, y[i] * alpha[i])
        active[i] = i
    for done in range(passes):
        coasting = done >= 2 and done % _CHECK_EVERY != 0
        for k in range(count):
            seed = (seed * 1103515245 + 12345) % 2**31
            other = k + (seed * (count - k) >> 31)
            i = active[other]
            active[other], active[k] = active[k], i
            step = _MOMENTUM * (alpha[i] - work.previous[i]) if coasting else 0.0
            work.previous[i] = alpha[i]
            imbalance += _move(work, i, step)
        for i in active[:count]:
            slope = 1 - y[i] * (_decision(work, i) + b + rho * imbalance)
            if (slope > 0 and alpha[i] < work.C[i]) or (slope < 0 and alpha[i] > 0):
                imbalance += _move(work, i, slope / (_diagonal(work, i) + rho))
        b += rho * imbalance
        if (done + 1) % _CHECK_EVERY == 0:
            imbalance = _rebalance(work, imbalance)
            if not _gap(work, p, b) > tol:
                break
            count = _shrink(work)
        elif p < np.inf:
            _reweigh(work, p, pace)
    return b


@tight_loop
def _decision(work: Work, i: int) -> float:
    total, row = np.float32(0), work.F[i]
    for r in range(len(row)):
        total += row[r] * work.u[r] * work.spread[r]
    return float(total)


@tight_loop
def _diagonal(work: Work, i: int) -> float:
    total, row = 0.0, work.diagonals[i]
    for m in range(len(row)):
        total += row[m] * work.d[m]
    return total


@tight_loop
def _add_row(work: Work, i: int, amount: float) -> None:
    if amount:
        single, row = np.float32(amount), work.F[i]
        for r in range(len(row)):
            work.u[r] += single * row[r]


@tight_loop
def _move(work: Work, i: int, step: float) -> float:
    """Move α_i within its box. Return the change in yᵀα."""
    moved = min(max(work.alpha[i] + step, 0.0), work.C[i])
    change = work.y[i] * (moved - work.alpha[i])
    work.alpha[i] = moved
    _add_row(work, i, change)
    return change


@tight_loop
def _spread_weights(work: Work) -> None:
    for m in range(len(work.d)):
        work.spread[work.starts[m] : work.starts[m + 1]] = work.d[m]


@tight_loop
def _square(work: Work) -> float:
    """Fill q, and return Σ d q."""
    level = 0.0
    for m in range(len(work.d)):
        total = 1e-300
        for value in work.u[work.starts[m] : work.starts[m + 1]]:
            total += float(value) ** 2
        work.q[m] = total
        level += work.d[m] * total
    return level


@tight_loop
def _reweigh(work: Work, p: float, pace: float) -> None:
    d, level, top, total = work.d, _square(work), 0.0, 0.0
    for m in range(len(d)):
        excess = np.log(work.q[m] / level) - (p - 1) * np.log(d[m])
        d[m] *= np.exp(min(max(pace * excess / (p + 1), -0.5), 0.5))
        top = max(top, d[m])
    for m in range(len(d)):
        d[m] = max(d[m] / top, _LEAST_WEIGHT)
        total += d[m] ** p
    scale = total ** (-1 / p)
    for m in range(len(d)):
        d[m] *= scale
    _spread_weights(work)


@tight_loop
def _rebalance(work: Work, imbalance: float) -> float:
    """Share yᵀα among the rows between their bounds, and return what is left of it."""
    free = 0
    for i in range(len(work.y)):
        free += 0 < work.alpha[i] < work.C[i]
    for i in range(len(work.y)):
        if 0 < work.alpha[i] < work.C[i]:
            imbalance += _move(work, i, -work.y[i] * imbalance / free)
            free -= 1
    return imbalance


@tight_loop
def _gap(work: Work, p: float, b: float) -> float:
    """Fill `margins` too."""
    primal, dual, top, total = 0.5 * _square(work), 0.0, 0.0, 0.0
    for i in range(len(work.y)):
        work.margins[i] = work.y[i] * (_decision(work, i) + b)
        primal += work.C[i] * max(1 - work.margins[i], 0.0)
        dual += work.alpha[i]
    for q in work.q:
        top = max(top, q)
    if p > 1:
        r = 1 / (1 - 1 / p)
        for q in work.q:
            total += (q / top) ** r
        top *= total ** (1 / r)
    return abs(primal - dual + 0.5 * top) / primal


@tight_loop
def _shrink(work: Work) -> int:
    """List the rows that may still move, by how far the free ones are from their margin."""
    free, error, count = 1, 0.0, 0
    for i in range(len(work.y)):
        if 0 < work.alpha[i] < work.C[i]:
            free, error = free + 1, error + abs(work.margins[i] - 1)
    band = 3 * error / free + 0.01
    for i in range(len(work.y)):
        beyond = work.alpha[i] == 0 and work.margins[i] > 1 + band
        inside = work.alpha[i] == work.C[i] and work.margins[i] < 1 - band
        if not (beyond or inside):
            work.active[count] = i
            count += 1
    return count
