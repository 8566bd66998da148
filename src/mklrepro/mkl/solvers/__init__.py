"""The solvers of the MKL problem, one to a file, and the building blocks that they use.

A solver has `solve(problem, tol)`, which returns a `Solution` with a proved gap. That gap may miss
`tol`, so the caller checks it. Any further argument is optional.

    auto               `solver="auto"`: tries second_order where it suits, and then screening
    interior_point     any problem, to any gap
    screening          the interior point, on the rows near the margin if there are many
    second_order       full-rank kernels; it can start warm
    ascent             low-rank kernels at a loose gap; it can start warm
    smoothed           the same, at a large C or on many rows
    reduced_gradient   `solver="published"` for SimpleMKL; dense kernels and p = 1
    alternating        `solver="published"` for the other estimators
    conic              `solver="cvxpy"`, the independent check

A building block does one step of a solver, and has no `solve`.

    svm                the SVM on one fixed kernel
    last_digits        the rounding between iterations of reduced_gradient
    newton             the interior point's linear system
    ascent_loop        the compiled passes of ascent
    line_search        the length of a step of smoothed
    feature_products   the compiled products of ascent and smoothed
"""

from collections import Counter
from importlib import import_module

from mklrepro.mkl.problem import Problem, Solution

# For the probes: the SVM solves inside the published algorithms, and those that fell back.
SVM_TALLY: Counter[str] = Counter()


def solve_with(name: str, problem: Problem, tol: float) -> Solution:
    """Return the solution of the solver of that name.

    Its module loads only now, as cvxpy and numba are slow to import.
    """
    return import_module(f"{__name__}.{name}").solve(problem, tol)
