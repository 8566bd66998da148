"""What a search needs of a perceptron, with far less work than a fit per fold and setting.

The model after 3 epochs lies on the way to 10, and one kernel matrix serves every fold.
"""

from collections.abc import Iterator
from copy import deepcopy
from typing import Any

import numpy as np

from mklrepro.data.labels import class_numbers
from mklrepro.perceptron.base import BasePerceptron
from mklrepro.perceptron.similarity import matrix
from mklrepro.perceptron.stored import StoringPerceptron


def staged_decisions(
    template: BasePerceptron, epochs: list[int], X: Any, y: np.ndarray, folds: list[Any]
) -> Iterator[list[np.ndarray]]:
    """For each fold, its held-out decision values after each of these rising numbers of epochs."""
    template._validate_params()
    X = template._check(X, reset=True)
    template.classes_, labels = class_numbers(y, template)
    signs, shared = template._signs(labels), None
    for train, test in folds:
        model = deepcopy(template)
        model._begin()
        if isinstance(model, StoringPerceptron):
            shared = matrix(model._kernel, X, X) if shared is None else shared
            batch = model._load(X, gram=shared)
        else:
            batch = shared = model._load(X) if shared is None else shared
        stages = []
        for more in np.diff(epochs, prepend=0):
            model._run(batch, signs, train, int(more), model.shuffle)
            if isinstance(model, StoringPerceptron):
                stages.append(model._scores_in_pool(batch[1], test))
            else:
                stages.append(model._scores(X[test]))
        yield stages
