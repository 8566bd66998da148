"""`solver="auto"`: which algorithm takes which problem. The interior point takes what is left.

The others are imported late, as they bring in numba.
"""

from dataclasses import dataclass, replace

from mklrepro.kernels.bank import Bank, Subset
from mklrepro.mkl.problem import Problem, Solution, conjugate, norm
from mklrepro.mkl.solvers import screening
from mklrepro.threads import one_thread

# Below this gap, or on more rows or features, coordinate ascent loses to the interior point.
_TIGHTEST_ASCENT = 1e-3
_MOST_ROWS = 5000
_MOST_ENTRIES = 2e7


@one_thread()
def solve(problem: Problem, tol: float) -> Solution:
    if _suits_second_order(problem):
        from mklrepro.mkl.solvers import second_order

        if (solution := second_order.solve(problem, tol)).gap <= tol:
            return solution
    return screening.solve(problem, tol)


@dataclass
class Climb:
    """One fold's problem at rising values of C. It starts from its own last solution, since
    another fold's has seen the labels that this one holds out."""

    last: Solution | None = None
    stalled: bool = False
    hard_margin: bool = False

    def solve(self, problem: Problem, tol: float) -> Solution:
        if self.last is not None and self.hard_margin:
            return self.last
        solution = None if self.stalled else _from_warm_start(problem, tol, self.last)
        if solution is None or not solution.gap <= tol:
            self.stalled = True  # A larger C is only harder.
            copied = replace(problem, bank=problem.bank.copied())
            solution = screening.solve(copied, tol, exact_zeros=False)
        # Once no α comes near its bound, a larger C has the same optimum.
        self.last, self.hard_margin = solution, bool((solution.alpha < problem.C / 2).all())
        return solution


def _from_warm_start(problem: Problem, tol: float, start: Solution | None) -> Solution | None:
    from mklrepro.mkl.solvers import ascent, second_order

    bank = problem.bank
    if _suits_second_order(problem):
        return second_order.solve(problem, tol, start)
    if isinstance(bank, Subset) and tol >= _TIGHTEST_ASCENT and _suits_ascent(problem, bank.whole):
        return ascent.solve(problem, tol, start, bank.whole.features, bank.rows)
    return None


def _suits_ascent(problem: Problem, bank: Bank) -> bool:
    """Its passes grow with C k(x, x), and the interior point's steps grow dearer with the rank."""
    if bank.has_dense or bank.n_rows >= _MOST_ROWS or bank.n_rows * bank.rank > _MOST_ENTRIES:
        return False
    largest_diagonal = norm(bank.features.diagonals.mean(axis=1), conjugate(problem.p))
    return 0 < problem.C.mean() * largest_diagonal <= bank.rank


def _suits_second_order(problem: Problem) -> bool:
    n, p = len(problem.y), problem.p
    few_kernels = 4 * problem.bank.n_kernels <= n
    return problem.bank.has_dense and n >= 400 and (p >= 1.5 or (p == 1 and few_kernels))
