"""Drop the last digits of an iterate, which differ between processors.

The reduced gradient magnifies an error in its weights, or in the α that starts the next SVM, often
tenfold in ten iterations. Two processors would so take different paths, and stop at different
models. Rounded after each iteration, both go on from the very same numbers.
"""

import numpy as np

from mklrepro.mkl.problem import Problem, balanced
from mklrepro.mkl.solvers.svm import signed_start

# The weights keep this many decimals, or more where that is needed for this many digits of their
# move. With more digits, two processors would round apart more often.
_LEAST_DECIMALS = 7
_DIGITS_OF_A_MOVE = 3
# A value rounds up from this far between two grid points. Not from ½, as a step that halves a
# rounded weight lands just there, and the last digit would decide again.
_TURNING_POINT = np.pi / 6


def rounded_weights(weights: np.ndarray, move: float) -> np.ndarray:
    """Return the weights, rounded far more finely than their largest `move`, with a sum of 1."""
    decimals = max(_LEAST_DECIMALS, _DIGITS_OF_A_MOVE - int(np.log10(move)))
    rounded = _on_grid(weights, 10.0**-decimals)
    return rounded / rounded.sum()


def rounded_alpha(problem: Problem, alpha: np.ndarray, share: float) -> np.ndarray:
    """Return a feasible α, rounded between the bounds to about `share` of its largest entry."""
    alpha = np.abs(signed_start(problem, alpha))
    # A power of two does not take over the last digits of the largest α.
    _, exponent = np.frexp(share * alpha.max())
    rounded = np.minimum(_on_grid(alpha, np.ldexp(0.5, exponent)), problem.C)
    alpha = np.where(alpha < problem.C, rounded, alpha)
    # One row evens out the classes, since shrinking a whole class would take it off its bounds.
    roomiest = np.minimum(alpha, problem.C - alpha).argmax()
    alpha[roomiest] -= problem.y[roomiest] * (problem.y @ alpha)
    return balanced(problem, alpha)


def _on_grid(values: np.ndarray, spacing: float) -> np.ndarray:
    """Return the values, which are not negative, as multiples of `spacing`."""
    return np.floor(values / spacing + 1 - _TURNING_POINT) * spacing
