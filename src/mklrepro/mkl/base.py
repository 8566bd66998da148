"""What the four MKL estimators share: from input to problem, and from solution to model."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import Tags, compute_sample_weight
from sklearn.utils._param_validation import Interval, StrOptions
from sklearn.utils.validation import check_is_fitted

from mklrepro.data.encoding import Column, encode, learn_columns
from mklrepro.data.inputs import as_table, weighted_labels
from mklrepro.data.labels import choose_classes, one_against_rest
from mklrepro.kernels.bank import Bank
from mklrepro.kernels.precomputed import as_stack, has_kernels_last, precomputed_bank
from mklrepro.kernels.table_kernels import TableKernels
from mklrepro.kernels.views import Group, view_groups
from mklrepro.mkl.problem import Problem, Solution
from mklrepro.mkl.solvers import solve_with
from mklrepro.mkl.solvers.auto import Climb
from mklrepro.threads import one_thread

POSITIVE = Interval(Real, 0, np.inf, closed="neither")


class ConstantModelWarning(UserWarning):
    """With a rare outcome, the hinge loss is often least for a model that ignores its input."""


@dataclass
class Training:
    """The kernels and labels of the rows with weight, which stand at `rows` in the input.

    `row_weights` are the `sample_weights` times the class weights.
    """

    bank: Bank
    labels: np.ndarray
    sample_weights: np.ndarray
    row_weights: np.ndarray
    rows: np.ndarray
    n_input_rows: int
    table: TableKernels | None


class BaseMKL(ClassifierMixin, BaseEstimator):
    """More than two classes are fitted one against the rest, each with its own weights."""

    _published_solver: ClassVar[str]
    _kernels_last = _predicts_one_class = False  # For objects that were pickled without them.
    _parameter_constraints: ClassVar[dict[str, list[Any]]] = {
        "C": [POSITIVE],
        "tol": [POSITIVE],
        "solver": [StrOptions({"auto", "published", "cvxpy"})],
        "kernel_scale": [StrOptions({"variance", "trace", "none"})],
        "class_weight": [None, dict, StrOptions({"balanced"})],
    }

    def __init__(
        self,
        C: float = 1.0,
        *,
        tol: float = 1e-3,
        solver: str = "auto",
        kernels: Any = None,
        kernel_scale: str = "variance",
        class_weight: Any = None,
    ) -> None:
        self.C = C
        self.tol = tol
        self.solver = solver
        self.kernels = kernels
        self.kernel_scale = kernel_scale
        self.class_weight = class_weight

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit on a table, or on M × n × n or n × n × M kernels with `kernels="precomputed"`."""
        training = self._prepare(X, y, sample_weight)
        return self._fit(training)

    def decision_function(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        if self._precomputed:
            weights = np.atleast_2d(self.kernel_weights_)
            stack = as_stack(X, (weights.shape[1], self._n_training_rows), self._kernels_last)
            scores = np.tile(self.intercept_, (stack.shape[1], 1))
            for m in np.flatnonzero(weights.any(axis=0)):
                scores += stack[m][:, self.support_] @ self.dual_coef_.T * weights[:, m]
        else:
            table = as_table(self, X, reset=False)
            scores = self._expansion(table.set_axis(range(table.shape[1]), axis=1))
        return scores[:, 0] if len(self.classes_) == 2 else scores

    def predict(self, X: Any) -> np.ndarray:
        numbers = choose_classes(self.decision_function(X))
        return self.classes_[numbers]

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "kernel_weights_")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = not self._precomputed
        tags.input_tags.string = not self._precomputed
        tags.input_tags.pairwise = self._precomputed
        return tags

    @property
    def _norm(self) -> float:
        return 1.0

    @property
    def _precomputed(self) -> bool:
        kernels = getattr(self, "kernels", None)
        return isinstance(kernels, str) and kernels == "precomputed"

    @property
    def _solver_name(self) -> str:
        return {"auto": "auto", "published": self._published_solver, "cvxpy": "conic"}[self.solver]

    def _class_weights(self, labels: np.ndarray) -> np.ndarray:
        return compute_sample_weight(self.class_weight, self.classes_[labels])

    def _groups(self, columns: list[Column]) -> list[Group]:
        return view_groups(self.kernels, columns)

    @one_thread()
    def _prepare(self, X: Any, y: Any, sample_weight: Any) -> Training:
        self._validate_params()
        if self._precomputed:
            self._kernels_last = has_kernels_last(X)
            X = as_stack(X, kernels_last=self._kernels_last)
        else:
            X = as_table(self, X, reset=True)
        cases = X[0] if self._precomputed else X
        self.classes_, labels, given, weights, rows = weighted_labels(self, cases, y, sample_weight)
        dense, table = self.solver != "auto", None
        if self._precomputed:
            bank = precomputed_bank(X, dense)
            bank = bank.take_rows(rows) if len(rows) < len(cases) else bank
        else:
            X = X.iloc[rows] if len(rows) < len(cases) else X
            columns = learn_columns(X)
            groups, merge = self._groups(columns), self._norm == 1
            table = TableKernels(
                columns, encode(columns, X), groups, self.kernel_scale, dense, merge
            )
            bank = table.bank
        return Training(bank, labels, given, weights, rows, len(cases), table)

    def _fit(self, training: Training) -> Self:
        solutions = self._solve(training, self.C, self.tol)
        only = _only_class(training, solutions, self.C)
        self._predicts_one_class = only is not None
        if only is not None:
            warnings.warn(
                f"{type(self).__name__} gives every training row the class"
                f" {self.classes_.tolist()[only]!r} at C={self.C:g}, so it is as good as constant."
                " Raise C, set class_weight='balanced', or use BayesianMKL.",
                ConstantModelWarning,
                stacklevel=3,
            )
        return self._adopt(training, solutions)

    def _solve(
        self, training: Training, C: float, tol: float, climbs: Sequence[Climb] = ()
    ) -> list[Solution]:
        """One solution per output. A fold of a search brings one of `climbs` for each."""
        solutions = []
        for k, y in enumerate(one_against_rest(training.labels, len(self.classes_))):
            problem = Problem(training.bank, y, C * training.row_weights, self._norm)
            if climbs:
                solution = climbs[k].solve(problem, tol)
            else:
                solution = solve_with(self._solver_name, problem, tol)
            if not solution.gap <= tol:
                warnings.warn(
                    f"{type(self).__name__} stopped at a duality gap of {solution.gap:.2g}, above "
                    f"tol={tol:g}, at C={C:g}. Lower C or raise tol.",
                    ConvergenceWarning,
                    stacklevel=3,
                )
            solutions.append(solution)
        return solutions

    def _adopt(self, training: Training, solutions: list[Solution]) -> Self:
        signs = one_against_rest(training.labels, len(self.classes_))
        v = signs * np.array([solution.alpha for solution in solutions])
        weights = np.array([solution.weights for solution in solutions])
        support = np.flatnonzero(v.any(axis=0))
        support = support[np.argsort(training.labels[support], kind="stable")]
        self.support_, self.dual_coef_ = training.rows[support], v[:, support]
        self.intercept_ = np.array([solution.intercept for solution in solutions])
        self.objective_ = sum(solution.objective for solution in solutions)
        self.duality_gap_ = max(solution.gap for solution in solutions)
        self.n_iter_ = max(1, *(solution.n_iter for solution in solutions))
        self._n_training_rows = training.n_input_rows
        if table := training.table:
            held, weights = weights, np.zeros((len(solutions), table.n_kernels))
            weights[:, table.numbers] = held
            self._expansion = table.expansion(v, weights, self.intercept_)
            self._describe(table, weights.mean(axis=0))
        else:
            self.feature_importances_ = weights.sum(axis=0) / weights.sum()
        self.kernel_weights_ = weights[0] if len(solutions) == 1 else weights
        return self

    def _describe(self, table: TableKernels, weights: np.ndarray) -> None:
        self.kernel_names_ = [f"{g.name}: {kernel}" for g in table.groups for kernel in g.kernels]
        self.feature_importances_ = np.zeros(len(table.columns))
        self.view_weights_: dict[str, float] = {}
        starts = np.cumsum([0, *(len(group.kernels) for group in table.groups[:-1])])
        shares = np.add.reduceat(weights, starts) / weights.sum()
        for group, share in zip(table.groups, shares, strict=True):
            self.feature_importances_[group.positions] += share / len(group.positions)
            self.view_weights_[group.name] = self.view_weights_.get(group.name, 0) + float(share)


def _only_class(training: Training, solutions: list[Solution], C: float) -> int | None:
    """The class that every training row gets, if there is one."""
    signs = one_against_rest(training.labels, training.labels.max() + 1)
    # A row well inside its bound lies on its own side, which spares most fits the product below.
    is_inside = np.all([s.alpha < C * training.row_weights / 2 for s in solutions], axis=0)
    if len(np.unique(training.labels[is_inside])) > 1:
        return None
    pairs = zip(signs, solutions, strict=True)
    decisions = [training.bank.forms(y * s.alpha, s.weights)[1] + s.intercept for y, s in pairs]
    predicted = np.unique(choose_classes(np.column_stack(decisions)))
    return int(predicted[0]) if len(predicted) == 1 else None
