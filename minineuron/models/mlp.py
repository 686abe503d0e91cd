"""Multilayer perceptrons: a Network with the right output for the job, trained by backprop.

    to predict            output layer      loss            target for a row
    one of two classes    one sigmoid       cross-entropy   0 or 1
    one of many classes   softmax           cross-entropy   one-hot: a 1 among 0s
    a number              one identity      squared error   the number

A hidden layer lets it learn what no line can:

>>> X = [[0, 0], [0, 1], [1, 0], [1, 1]]
>>> MLPClassifier().fit(X, [0, 1, 1, 0]).predict(X)
[0, 1, 1, 0]
"""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from minineuron.data.scaling import Standardizer
from minineuron.losses import squared_error
from minineuron.models.inputs import check_results, learn_inputs
from minineuron.models.mlp_base import Batch, MLPBase
from minineuron.models.scores import accuracy, r_squared
from minineuron.models.training import OnEpoch, Training
from minineuron.support.checks import Rows, Values, check_lengths, check_vector
from minineuron.support.labels import Label, check_classes, labels_for
from minineuron.support.text import some
from minineuron.vectors import Matrix, argmax, mean

Validation = tuple[Rows, Values]


@dataclass(eq=False)
class MLPClassifier(MLPBase):
    """Predicts one of two or more classes. The settings are described in MLPBase."""

    classes_: list[Label] = field(init=False, repr=False)

    def fit(
        self,
        X: Rows,
        y: Values,
        on_epoch: OnEpoch | None = None,
        validation: Validation | None = None,
    ) -> "MLPClassifier":
        """The loss on the `validation` rows is recorded after each epoch, and steers nothing."""
        self._fit(self._fit_by_epoch(X, y, validation), on_epoch)
        return self

    def _fit_by_epoch(
        self, X: Rows, y: Values, validation: Validation | None
    ) -> Iterator[Training]:
        self.inputs_, points = learn_inputs(X, self.standardize)
        labels = labels_for(points, y)
        self.classes_, _ = check_classes(labels)
        shares = [size / len(labels) for size in Counter(labels).values()]
        baseline_loss = -sum(share * math.log(share) for share in shares)
        held_back = None if validation is None else self._validation(*_pair(validation))
        two = len(self.classes_) == 2
        rows = points, self.targets(labels)
        yield from self._train(rows, held_back, "sigmoid" if two else "softmax", baseline_loss)

    def targets(self, labels: Sequence[Label]) -> Matrix:
        """Return the outputs that these labels call for."""
        units = self.classes_[1:] if len(self.classes_) == 2 else self.classes_
        one_hot = {label: [float(label == unit) for unit in units] for label in self.classes_}
        return [one_hot[label] for label in labels]

    def _validation(self, X: Rows, y: Values) -> Batch:
        """A class that training never sees has no output, and so no loss: leave its rows out."""
        points = self.inputs_.points(X)
        labels = labels_for(points, y)
        known = [index for index, label in enumerate(labels) if label in self.classes_]
        if len(known) <= len(labels) / 2:
            raise ValueError(
                f"The validation labels are {some(map(repr, sorted(set(labels))))}, but y has "
                f"{some(map(repr, self.classes_))}. Use the same labels for both."
            )
        return [points[i] for i in known], self.targets([labels[i] for i in known])

    def predict_proba(self, X: Rows) -> list[list[float]]:
        """Return each row's probability for each of `classes_`."""
        outputs = self.network_.outputs(self.inputs_.points(X))
        return [row if len(row) > 1 else [1 - row[0], *row] for row in outputs]

    def predict(self, X: Rows) -> list[Label]:
        return [self.classes_[argmax(row)] for row in self.predict_proba(X)]

    def score(self, X: Rows, y: Values) -> float:
        """Return the share of rows predicted right."""
        return accuracy(y, self.predict(X), self.classes_)


@dataclass(eq=False)
class MLPRegressor(MLPBase):
    """Predicts a number. The settings are described in MLPBase; `standardize` covers y too.

    >>> model = MLPRegressor().fit([[x] for x in range(10)], [2 * x for x in range(10)])
    >>> round(model.predict([[4.5]])[0])
    9
    """

    role = "regressor"

    target_: Standardizer = field(init=False, repr=False)

    def fit(
        self,
        X: Rows,
        y: Values,
        on_epoch: OnEpoch | None = None,
        validation: Validation | None = None,
    ) -> "MLPRegressor":
        """The loss on the `validation` rows is recorded after each epoch, and steers nothing."""
        self._fit(self._fit_by_epoch(X, y, validation), on_epoch)
        return self

    def _fit_by_epoch(
        self, X: Rows, y: Values, validation: Validation | None
    ) -> Iterator[Training]:
        self.inputs_, points = learn_inputs(X, self.standardize)
        targets = _column(points, y)
        self.target_ = Standardizer.of(targets) if self.standardize else Standardizer([0.0], [1.0])
        Y = self.target_.scale(targets)
        average = [mean([row[0] for row in Y])]
        baseline_loss = mean([squared_error(average, row) for row in Y])
        held_back = None if validation is None else self._validation(*_pair(validation))
        yield from self._train((points, Y), held_back, "identity", baseline_loss or 1e-6)

    def _validation(self, X: Rows, y: Values) -> Batch:
        points = self.inputs_.points(X)
        return points, self.target_.scale(_column(points, y))

    def predict(self, X: Rows) -> list[float]:
        outputs = self.network_.outputs(self.inputs_.points(X))
        return check_results([row[0] for row in self.target_.unscale(outputs)])

    def score(self, X: Rows, y: Values) -> float:
        """Return R squared: 1 is perfect, and 0 is no better than guessing the mean."""
        return r_squared(y, self.predict(X))


def _column(points: Matrix, y: Values) -> Matrix:
    targets = [[target] for target in check_vector(y, "y")]
    check_lengths(points, targets)
    return targets


def _pair(validation: Validation) -> Validation:
    if not isinstance(validation, (tuple, list)) or len(validation) != 2:
        raise ValueError(f"validation is {validation!r:.60}. Give a pair: (X_val, y_val).")
    return validation
