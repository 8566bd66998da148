"""The kernel perceptron's compiled epoch, with its cache and its budget."""

from typing import NamedTuple

import numpy as np

from mklrepro.compiled import compiled, tight_loop
from mklrepro.perceptron.base import TIE
from mklrepro.perceptron.rows import add
from mklrepro.perceptron.similarity import Similarity, between
from mklrepro.perceptron.stored import Store

_PAGE = 64


class Cache(NamedTuple):
    """Kernel values between each training row and the first `filled[row]` slots.

    A row's values lie in a chain of pages: `links[row]` is its first page, and
    `links[n_rows + page]` the next. A full cache admits nothing more, since under repeated
    sweeps evicting the oldest value would lose every one just before its reuse.
    `counts` holds the pages used, the hits and the look-ups.
    """

    pages: np.ndarray
    links: np.ndarray
    filled: np.ndarray
    counts: np.ndarray


def new_cache(n_rows: int, megabytes: float) -> Cache:
    n_pages = int(min(megabytes * 1e6 / (8 * _PAGE + 8), n_rows * (n_rows // _PAGE + 1)))
    links = np.zeros(n_rows + n_pages, np.int64)
    return Cache(
        np.empty((n_pages, _PAGE)), links, np.zeros(n_rows, np.int64), np.zeros(3, np.int64)
    )


@tight_loop
def similarities(
    kernel: Similarity, store: Store, i: int, first: int, x: np.ndarray, out: np.ndarray
) -> None:
    """Fill out[first:size] with k(row i, slot). `x` is scratch space, and holds zeros."""
    rows, norms, row_of = store.rows, store.norms, store.row_of
    if len(store.gram):
        known = store.gram[i]
        for slot in range(first, store.size[0]):
            out[slot] = known[np.uint64(row_of[slot])]
        return
    add(rows, i, 1.0, x)
    for slot in range(first, store.size[0]):
        out[slot] = between(kernel, rows, norms, i, x, row_of[slot])
    add(rows, i, -1.0, x)


@tight_loop
def score(coefficients: np.ndarray, output: int, k: np.ndarray, size: int) -> float:
    total = 0.0
    for slot in range(size):
        total += coefficients[slot, output] * k[slot]
    return total


@compiled
def kernel_epoch(
    kernel: Similarity,
    store: Store,
    cache: Cache,
    signs: np.ndarray,
    order: np.ndarray,
    steps: int,
    budget: int,
    seed: int,
) -> np.ndarray:
    """Return one row per mistake: its slot, output, sign and the number of earlier steps."""
    x, k = np.zeros(store.rows.width), np.empty(len(store.row_of))
    mistakes = np.empty((signs.size, 4), np.int64)
    count = 0
    for t, position in enumerate(order):
        i, size, first_mistake = store.first_new + position, store.size[0], count
        known = _read(cache, i, k)
        similarities(kernel, store, i, known, x, k)
        _write(cache, i, k, size)
        for output, y in enumerate(signs[position]):
            if y * score(store.coefficients, output, k, size) <= TIE * store.own[i]:
                mistakes[count] = (0, output, int(y), steps + t)
                count += 1
        if count > first_mistake and store.slot_of[i] < 0:
            _admit(store, i, size if size < budget else _draw(seed, steps + t, budget), steps + t)
        for mistake in mistakes[first_mistake:count]:
            mistake[0] = slot = store.slot_of[i]
            store.coefficients[slot, mistake[1]] += mistake[2]
            store.lags[slot, mistake[1]] += mistake[2] * (steps + t)
    return mistakes[:count].copy()


@compiled
def _admit(store: Store, i: int, slot: int, step: int) -> None:
    if slot == store.size[0]:
        store.size[0] += 1
    else:
        store.slot_of[store.row_of[slot]] = -1
        store.coefficients[slot] = 0
        store.since[0] = step
        for kept in range(store.size[0]):
            for output in range(store.lags.shape[1]):
                store.lags[kept, output] = step * store.coefficients[kept, output]
    store.row_of[slot], store.slot_of[i] = i, slot


@compiled
def _draw(seed: int, step: int, count: int) -> int:
    """A random number below `count` from the step alone, however the rows come in batches."""
    z = np.uint64(seed) + np.uint64(step) * np.uint64(0x9E3779B97F4A7C15)
    for _ in range(3):
        z = (z ^ (z >> np.uint64(29))) * np.uint64(0xBF58476D1CE4E5B9)
    return np.int64(z >> np.uint64(32)) % count  # type: ignore[return-value]


@tight_loop
def _read(cache: Cache, i: int, k: np.ndarray) -> int:
    link, known = i, cache.filled[i]
    for start in range(0, known, _PAGE):
        page = cache.links[link]
        for j in range(min(_PAGE, known - start)):
            k[start + j] = cache.pages[page, j]
        link = len(cache.filled) + page
    cache.counts[1] += known
    return known


@tight_loop
def _write(cache: Cache, i: int, k: np.ndarray, size: int) -> None:
    cache.counts[2] += size
    link, known = i, cache.filled[i]
    for start in range(0, size if known < size else 0, _PAGE):
        if start >= known:
            if cache.counts[0] == len(cache.pages):
                return
            cache.links[link] = cache.counts[0]
            cache.counts[0] += 1
        page, end = cache.links[link], min(size, start + _PAGE)
        for slot in range(max(start, known), end):
            cache.pages[page, slot - start] = k[slot]
        cache.filled[i] = max(known, end)
        link = len(cache.filled) + page
