"""Choose C by cross-validation, on kernels that are built once."""

from copy import copy
from dataclasses import dataclass, field, replace
from numbers import Integral
from typing import Any, ClassVar, Self

import numpy as np
from joblib import Parallel, delayed
from sklearn.base import BaseEstimator, ClassifierMixin, MetaEstimatorMixin, clone
from sklearn.metrics import get_scorer_names
from sklearn.model_selection import check_cv
from sklearn.utils import Tags, _safe_indexing, get_tags
from sklearn.utils._param_validation import Interval, StrOptions
from sklearn.utils.validation import check_is_fitted

from mklrepro.data.labels import one_against_rest
from mklrepro.errors import InputError
from mklrepro.kernels.bank import Subset
from mklrepro.mkl.base import POSITIVE, BaseMKL, Training
from mklrepro.mkl.problem import Solution
from mklrepro.mkl.scoring import named_score, require_no_probabilities, weighted_score
from mklrepro.mkl.solvers.auto import Climb
from mklrepro.threads import one_thread

DECADES = (1e-2, 1e-1, 1.0, 1e1, 1e2, 1e3, 1e4)


@dataclass
class _Fold:
    """`part` has the rows at the positions `train` alone. `solutions` are its latest."""

    train: np.ndarray
    test: np.ndarray
    part: Training
    climbs: list[Climb]
    solutions: list[Solution] = field(default_factory=list)


class MKLCV(ClassifierMixin, MetaEstimatorMixin, BaseEstimator):
    """An MKL estimator with C chosen by cross-validation, and then refitted on all rows.

    The kernels are built once, without labels, from all the rows given to `fit`.

    Parameters
    ----------
    estimator : SimpleMKL, GroupLassoMKL, LpNormMKL or RandomKernelMKL
        Its own C is ignored.
    Cs : list of float
        By default the decades from 0.01 to 10,000.
    cv : int, splitter or list of splits, default=10
        As in `GridSearchCV`. `fit` takes `groups`.
    scoring : str or callable, optional
        Any scorer that needs no probabilities. By default accuracy, with the class weights.
    search_tol : float, default=0.01
        The duality gap to which the folds are solved.
    patience : int, optional
        Stop after this many values of C in a row have scored below the best.
    ties : {"smallest", "largest"}, default="smallest"
        Which of equally good values of C is chosen.
    n_jobs : int, optional
        Threads that fit the folds, with the same result as one.

    Attributes
    ----------
    C_, best_score_
        The chosen C, and its mean score.
    Cs_, cv_scores_
        The sorted grid, and its scores (C × fold; NaN where skipped).
    best_estimator_
        The refitted model. Its fitted attributes can be read from this object too.

    Examples
    --------
    >>> from mklrepro import MKLCV, SimpleMKL, make_lymph_nodes
    >>> X, y = make_lymph_nodes(200, random_state=0)  # synthetic
    >>> MKLCV(SimpleMKL(), Cs=[0.1, 1], cv=3).fit(X, y).cv_scores_.shape
    (2, 3)
    """

    _parameter_constraints: ClassVar[dict[str, list[Any]]] = {
        "estimator": [BaseMKL],
        "Cs": ["array-like"],
        "cv": ["cv_object"],
        "scoring": [None, StrOptions(set(get_scorer_names())), callable],
        "search_tol": [POSITIVE],
        "patience": [None, Interval(Integral, 1, None, closed="left")],
        "ties": [StrOptions({"smallest", "largest"})],
        "n_jobs": [None, Integral],
    }
    n_jobs: int | None = None  # For objects that were pickled without it.

    def __init__(
        self,
        estimator: BaseMKL,
        Cs: Any = DECADES,
        cv: Any = 10,
        *,
        scoring: Any = None,
        search_tol: float = 1e-2,
        patience: int | None = None,
        ties: str = "smallest",
        n_jobs: int | None = None,
    ) -> None:
        self.estimator = estimator
        self.Cs = Cs
        self.cv = cv
        self.scoring = scoring
        self.search_tol = search_tol
        self.patience = patience
        self.ties = ties
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None) -> Self:
        self._validate_params()
        self.Cs_ = np.unique(np.asarray(self.Cs, float))
        if not (len(self.Cs_) and self.Cs_[0] > 0 and np.isfinite(self.Cs_).all()):
            raise InputError(f"Cs must list positive numbers, not {self.Cs!r}.")
        if isinstance(self.scoring, str):
            require_no_probabilities(self.scoring)
        model = clone(self.estimator)
        training = model._prepare(X, y, sample_weight)
        folds = self._folds(model, training, y, groups)
        self.cv_scores_ = np.full((len(self.Cs_), len(folds)), np.nan)
        best, worse_in_a_row = -np.inf, 0
        for C, scores in zip(self.Cs_, self.cv_scores_, strict=True):
            held_out = np.full(
                one_against_rest(training.labels, len(model.classes_)).T.shape, np.nan
            )
            fits = (delayed(self._fit_fold)(model, training, fold, C) for fold in folds)
            with one_thread():
                decisions = Parallel(self.n_jobs, require="sharedmem")(fits)
            for k, fold in enumerate(folds):
                held_out[fold.test] = decisions[k] - [s.intercept for s in fold.solutions]
                scores[k] = self._score(model, training, fold, decisions[k], X)
            if np.isnan(mean := round(scores.mean(), 12)):
                raise InputError(f"The scorer gave NaN at C={C:g}. Does each fold hold each class?")
            worse_in_a_row = worse_in_a_row + 1 if mean < best else 0
            if mean > best or (mean == best and self.ties == "largest"):
                best, self.C_, self._held_out = mean, float(C), held_out
            if worse_in_a_row == self.patience:
                break
        self.best_score_ = float(best)
        self._labels, self._weights = training.labels, training.sample_weights
        self.best_estimator_ = model.set_params(C=self.C_)._fit(training)
        return self

    def decision_function(self, X: Any) -> np.ndarray:
        check_is_fitted(self, "best_estimator_")
        return self.best_estimator_.decision_function(X)

    def predict(self, X: Any) -> np.ndarray:
        check_is_fitted(self, "best_estimator_")
        return self.best_estimator_.predict(X)

    def __getattr__(self, name: str) -> Any:
        if name.endswith("_") and not name.startswith("_") and "best_estimator_" in vars(self):
            return getattr(self.best_estimator_, name)
        raise AttributeError(f"'MKLCV' object has no attribute {name!r}")

    def __sklearn_tags__(self) -> Tags:
        return replace(super().__sklearn_tags__(), input_tags=get_tags(self.estimator).input_tags)

    def _folds(self, model: BaseMKL, training: Training, y: Any, groups: Any) -> list[_Fold]:
        y = np.asarray(y).ravel()
        position = np.full(len(y), -1)
        position[training.rows] = np.arange(len(training.rows))
        folds = []
        for split in check_cv(self.cv, y, classifier=True).split(np.zeros((len(y), 1)), y, groups):
            train, test = (part[part >= 0] for part in (position[rows] for rows in split))
            if len(absent := np.setdiff1d(training.labels, training.labels[train])):
                name = model.classes_.tolist()[absent[0]]
                raise InputError(f"Class {name!r} is too small: a fold has none of it to train on.")
            if len(test):
                folds.append(_fold(model, training, train, test))
        return folds

    def _fit_fold(self, model: BaseMKL, training: Training, fold: _Fold, C: float) -> np.ndarray:
        """The decision values of the rows held out (rows × outputs)."""
        if model.solver == "auto":
            fold.solutions = model._solve(fold.part, C, self.search_tol, fold.climbs)
        else:
            part = replace(fold.part, bank=fold.part.bank.copied())
            fold.solutions = model._solve(part, C, self.search_tol)
        signs, columns = one_against_rest(fold.part.labels, len(model.classes_)), []
        for y, solution in zip(signs, fold.solutions, strict=True):
            v = np.bincount(fold.train, y * solution.alpha, len(training.labels))
            _, f = training.bank.forms(v, solution.weights)
            columns.append(f[fold.test] + solution.intercept)
        return np.column_stack(columns)

    def _score(
        self, model: BaseMKL, training: Training, fold: _Fold, decisions: np.ndarray, X: Any
    ) -> float:
        labels, rows = training.labels[fold.test], training.rows[fold.test]
        weights = training.row_weights if self.scoring is None else training.sample_weights
        if not callable(self.scoring):
            name = self.scoring or "accuracy"
            return named_score(name, model.classes_, decisions, labels, weights[fold.test])
        n = len(training.labels)
        whole = [replace(s, alpha=np.bincount(fold.train, s.alpha, n)) for s in fold.solutions]
        fitted = copy(model)._adopt(training, whole)
        is_stack = model._precomputed and not model._kernels_last
        held_out = [np.asarray(K)[rows] for K in X] if is_stack else _safe_indexing(X, rows)
        y = model.classes_[labels]
        return weighted_score(self.scoring, fitted, held_out, y, weights[fold.test])


def _fold(model: BaseMKL, training: Training, train: np.ndarray, test: np.ndarray) -> _Fold:
    """Class weights are counted anew, so that no label held out has a say in the fold's model."""
    labels, weights = training.labels[train], training.sample_weights[train]
    part = replace(
        training,
        bank=Subset(training.bank, train),
        labels=labels,
        sample_weights=weights,
        row_weights=weights * model._class_weights(labels),
        rows=training.rows[train],
    )
    climbs = [Climb() for _ in one_against_rest(labels, len(model.classes_))]
    return _Fold(train, test, part, climbs)
