"""What every perceptron shares: labels, epochs, shuffling and online use."""

from numbers import Integral
from typing import Any, ClassVar, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, check_consistent_length, check_random_state, column_or_1d
from sklearn.utils._param_validation import Interval
from sklearn.utils.validation import check_is_fitted, validate_data

from mklrepro.data.labels import choose_classes, class_numbers, one_against_rest
from mklrepro.errors import InputError

COUNT = Interval(Integral, 1, None, closed="left")
# On binary data a score is often exactly zero, which is a mistake. Square roots and projections
# turn that into rounding error of either sign, so below this share of k(x, x) it counts as zero.
TIE = 1e-10


def settle_ties(scores: np.ndarray, own_similarity: np.ndarray) -> np.ndarray:
    return np.where(np.abs(scores) <= TIE * own_similarity[:, None], 0, scores)


class BasePerceptron(ClassifierMixin, BaseEstimator):
    """More than two classes are learned one against the rest, in the same pass.

    A subclass keeps the state: `_reset` clears it, `_load` takes in a batch of rows, `_epoch`
    visits them in the given order and counts its updates, and `_publish` ends the batch.
    """

    max_iter: int
    shuffle: bool
    random_state: Any
    _parameter_constraints: ClassVar[dict[str, list[Any]]] = {
        "average": ["boolean"],
        "max_iter": [COUNT],
        "shuffle": ["boolean"],
        "fit_intercept": ["boolean"],
        "random_state": ["random_state"],
    }

    def fit(self, X: Any, y: Any) -> Self:
        """Run `max_iter` epochs from scratch."""
        self._validate_params()
        X = self._check(X, reset=True)
        self.classes_, numbers = class_numbers(y, self)
        self._begin()
        return self._train(X, numbers, self.max_iter, self.shuffle)

    def partial_fit(self, X: Any, y: Any, classes: Any = None) -> Self:
        """Go on with one pass over these rows, in their order.

        The first call needs `classes`, unless its rows hold every class.
        """
        first = not hasattr(self, "classes_")
        X = self._check(X, reset=first)
        if first:
            self._validate_params()
            self.classes_, _ = class_numbers(y if classes is None else classes, self)
            self._begin()
        elif classes is not None and not np.array_equal(np.unique(classes), self.classes_):
            raise InputError(f"classes={classes!r} differs from the first call's {self.classes_}.")
        y = column_or_1d(y, warn=True)
        if not (known := np.isin(y, self.classes_)).all():
            raise InputError(
                f"The label {y[~known].tolist()[0]!r} is not among {self.classes_.tolist()}. "
                "Pass every class as `classes` to the first partial_fit."
            )
        return self._train(X, np.searchsorted(self.classes_, y), 1, shuffle=False)

    def decision_function(self, X: Any) -> np.ndarray:
        check_is_fitted(self, "n_iter_")
        scores = self._scores(self._check(X, reset=False))
        return scores[:, 0] if len(self.classes_) == 2 else scores

    def predict(self, X: Any) -> np.ndarray:
        numbers = choose_classes(self.decision_function(X))
        return self.classes_[numbers]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def _check(self, X: Any, reset: bool) -> Any:
        X = validate_data(self, X, reset=reset, accept_sparse="csr", dtype=float, order="C")
        if sparse.issparse(X) and not X.has_canonical_format:
            X = X.copy()
            X.sum_duplicates()
        return X

    def _begin(self) -> None:
        self._rng = check_random_state(self.random_state)
        self._steps = self.n_mistakes_ = 0
        self._reset(n_outputs=len(self.classes_) if len(self.classes_) > 2 else 1)

    def _train(self, X: Any, numbers: np.ndarray, epochs: int, shuffle: bool) -> Self:
        check_consistent_length(X, numbers)
        self._run(self._load(X), self._signs(numbers), np.arange(len(numbers)), epochs, shuffle)
        return self

    def _signs(self, numbers: np.ndarray) -> np.ndarray:
        return np.ascontiguousarray(one_against_rest(numbers, len(self.classes_)).T)

    def _run(
        self, batch: Any, signs: np.ndarray, rows: np.ndarray, epochs: int, shuffle: bool
    ) -> None:
        """Go on for that many epochs, over these rows of the batch."""
        end = self._steps + epochs * len(rows)
        for epoch in range(epochs):
            updates = self._epoch(batch, signs, self._rng.permutation(rows) if shuffle else rows)
            self._steps += len(rows)
            self.n_iter_ = epoch + 1
            if not updates:
                break
        # The epochs after a clean one would change nothing, but they count in the average.
        self._steps = end
        self._publish(batch)

    def _reset(self, n_outputs: int) -> None:
        raise NotImplementedError

    def _load(self, X: Any) -> Any:
        raise NotImplementedError

    def _epoch(self, batch: Any, signs: np.ndarray, order: np.ndarray) -> int:
        raise NotImplementedError

    def _publish(self, batch: Any) -> None:
        raise NotImplementedError

    def _scores(self, X: Any) -> np.ndarray:
        raise NotImplementedError
