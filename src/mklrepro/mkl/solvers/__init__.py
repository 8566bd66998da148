"""One solver per file. Each has `solve(problem, tol)`, which returns a certified `Solution`."""

from collections import Counter
from importlib import import_module

from mklrepro.mkl.problem import Problem, Solution

# For the probes: the SVM solves inside the published algorithms, and those that fell back.
SVM_TALLY: Counter[str] = Counter()


def solve_with(name: str, problem: Problem, tol: float) -> Solution:
    """Run the solver of that module. It loads only now, as cvxpy and numba are slow to import."""
    return import_module(f"{__name__}.{name}").solve(problem, tol)
