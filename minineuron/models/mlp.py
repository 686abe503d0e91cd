"""Multilayer perceptrons: a Network with the right output for the job, trained by backprop.

    to predict            output layer      loss            target for a row
    one of two classes    one sigmoid       cross-entropy   0 or 1
    one of many classes   softmax           cross-entropy   a 1 among 0s
    an amount             one identity      squared error   the amount

A hidden layer lets it learn what no line can:

>>> X = [[0, 0], [0, 1], [1, 0], [1, 1]]
>>> MLPClassifier().fit(X, [0, 1, 1, 0]).predict(X)
[0, 1, 1, 0]
"""

import math
from collections import Counter
from dataclasses import dataclass, field

from minineuron.data.scaling import Standardizer
from minineuron.losses import squared_error
from minineuron.models.inputs import check_results, inputs_of, learn_inputs
from minineuron.models.mlp_base import MLPBase
from minineuron.models.scores import accuracy, r_squared
from minineuron.models.training import OnEpoch
from minineuron.support.checks import Rows, Values, check_lengths, check_vector
from minineuron.support.labels import Label, check_classes, labels_for
from minineuron.vectors import argmax, mean


@dataclass(eq=False)
class MLPClassifier(MLPBase):
    """Predicts one of two or more classes. The settings are described in MLPBase."""

    classes_: list[Label] = field(init=False, repr=False)

    def fit(self, X: Rows, y: Values, on_epoch: OnEpoch | None = None) -> "MLPClassifier":
        inputs, points = learn_inputs(X, self.standardize)
        classes, places = check_classes(labels_for(points, y))
        shares = [size / len(places) for size in Counter(places).values()]
        guess_loss = -sum(share * math.log(share) for share in shares)
        if len(classes) == 2:
            self._train(points, [[float(p)] for p in places], "sigmoid", guess_loss, on_epoch)
        else:
            one_hot = [[float(label == other) for other in classes] for label in classes]
            self._train(points, [one_hot[p] for p in places], "softmax", guess_loss, on_epoch)
        self.inputs_, self.classes_ = inputs, classes
        return self

    def predict_proba(self, X: Rows) -> list[list[float]]:
        """Return each row's probability for each of `classes_`."""
        points = inputs_of(self).points(X)
        return [
            row if len(row) > 1 else [1 - row[0], *row] for row in self.network_.outputs(points)
        ]

    def predict(self, X: Rows) -> list[Label]:
        return [self.classes_[argmax(row)] for row in self.predict_proba(X)]

    def score(self, X: Rows, y: Values) -> float:
        """Return the share of rows predicted right."""
        return accuracy(y, self.predict(X), self.classes_)


@dataclass(eq=False)
class MLPRegressor(MLPBase):
    """Predicts an amount. The settings are described in MLPBase; `standardize` covers y too.

    >>> model = MLPRegressor().fit([[x] for x in range(10)], [2 * x for x in range(10)])
    >>> round(model.predict([[4.5]])[0])
    9
    """

    target_: Standardizer = field(init=False, repr=False)

    def fit(self, X: Rows, y: Values, on_epoch: OnEpoch | None = None) -> "MLPRegressor":
        inputs, points = learn_inputs(X, self.standardize)
        amounts = [[amount] for amount in check_vector(y, "y")]
        check_lengths(points, amounts)
        target = Standardizer.of(amounts) if self.standardize else Standardizer([0.0], [1.0])
        Y = target.scale(amounts)
        guess = [mean([row[0] for row in Y])]
        guess_loss = mean([squared_error(guess, row) for row in Y])
        self._train(points, Y, "identity", guess_loss or 1e-6, on_epoch)
        self.inputs_, self.target_ = inputs, target
        return self

    def predict(self, X: Rows) -> list[float]:
        points = inputs_of(self).points(X)
        return check_results(
            [row[0] for row in self.target_.unscale(self.network_.outputs(points))]
        )

    def score(self, X: Rows, y: Values) -> float:
        """Return R squared: 1 is perfect, and 0 is no better than guessing the mean."""
        return r_squared(y, self.predict(X))
