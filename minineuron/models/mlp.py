"""Multilayer perceptrons: a Network with the right output for the job, trained by backprop.

    to predict            output layer          loss            target for a row
    one of two classes    one sigmoid           cross-entropy   0 or 1
    one of many classes   softmax               cross-entropy   one-hot: a 1 among 0s
    several yes or no     a sigmoid for each    cross-entropy   0s and 1s
    one or more numbers   an identity for each  squared error   the numbers

A hidden layer lets it learn what no line can:

>>> X = [[0, 0], [0, 1], [1, 0], [1, 1]]
>>> MLPClassifier().fit(X, [0, 1, 1, 0]).predict(X)
[0, 1, 1, 0]
>>> MLPClassifier().fit(X, [[0, 0], [0, 1], [0, 1], [1, 0]]).predict(X)     # a half adder
[[0, 0], [0, 1], [0, 1], [1, 0]]
"""

import random
from collections.abc import Sized
from dataclasses import dataclass, field
from typing import Literal

from minineuron.activations import Activation
from minineuron.data.scaling import Standardizer
from minineuron.models.shared.inputs import check_results
from minineuron.models.shared.mlp_base import Batch, MLPBase
from minineuron.models.shared.mlp_defaults import BATCH_SIZE
from minineuron.models.shared.outputs import (
    Answers,
    Targets,
    as_given,
    as_rows,
    check_answers,
    check_numbers,
)
from minineuron.models.shared.scores import accuracy, count_right, r_squared
from minineuron.rounding import argmax
from minineuron.support.checks import Rows, check_choice
from minineuron.support.labels import Label, check_classes
from minineuron.support.text import some
from minineuron.vectors import Matrix, mean

ClassWeight = Literal["balanced"]


@dataclass(eq=False)
class MLPClassifier(MLPBase):
    """Predicts one of two or more classes. The other settings are described in MLPBase.

    class_weight   "balanced" makes a rare class count as much as a common one

    Fitted on rows of 0s and 1s, it is `multilabel_`: it says yes or no to each of `classes_`,
    which are then the numbers of the columns.
    """

    class_weight: ClassWeight | None = None

    classes_: list[Label] = field(init=False, repr=False)
    multilabel_: bool = field(init=False, repr=False)

    def _learn_targets(self, points: Matrix, y: Targets) -> tuple[Matrix, Activation]:
        answers = check_answers(points, y)
        self.multilabel_ = isinstance(answers[0], list)
        if self.multilabel_:
            self.classes_ = list(range(len(answers[0])))
            return self.targets(answers), "sigmoid"
        self.classes_, _ = check_classes(answers)
        return self.targets(answers), "sigmoid" if len(self.classes_) == 2 else "softmax"

    def _weighted(self, X: Matrix, Y: Matrix, rng: random.Random) -> Batch:
        """Oversampling: repeat the rows of each class until it is as large as the largest."""
        if self.class_weight is None:
            return X, Y
        check_choice("class_weight", self.class_weight, ClassWeight)
        if self.multilabel_:
            raise ValueError("class_weight needs one label for each row. Leave it out.")
        classes: dict[tuple[float, ...], list[int]] = {}
        for index, target in enumerate(Y):
            classes.setdefault(tuple(target), []).append(index)
        largest, chosen = max(map(len, classes.values())), []
        for members in classes.values():
            copies, extra = divmod(largest, len(members))
            chosen += members * copies + rng.sample(members, extra)
        return [X[i] for i in chosen], [Y[i] for i in chosen]

    def targets(self, labels: Answers) -> Matrix:
        """Return the outputs that these labels call for."""
        if isinstance(labels[0], list):
            return [list(map(float, row)) for row in labels]
        units = self.classes_[1:] if len(self.classes_) == 2 else self.classes_
        one_hot = {label: [float(label == unit) for unit in units] for label in self.classes_}
        return [one_hot[label] for label in labels]

    def _answers(self, points: Sized, y: Targets) -> Answers:
        return check_answers(points, y, len(self.classes_) if self.multilabel_ else 1)

    def _validation(self, points: Matrix, y: Targets) -> Batch:
        labels = self._answers(points, y)
        # A class that training never sees has no output, and so no loss: leave its rows out.
        known = [i for i, label in enumerate(labels) if self.multilabel_ or label in self.classes_]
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

    def predict(self, X: Rows) -> Answers:
        if self.multilabel_:
            return [[int(chance > 0.5) for chance in row] for row in self.predict_proba(X)]
        return [self.classes_[argmax(row)] for row in self.predict_proba(X)]

    def score(self, X: Rows, y: Targets) -> float:
        """Return the share of rows predicted right. With several outputs, all must be right."""
        return self.score_of(self.predict(X), y)

    def score_of(self, predicted: Answers, y: Targets) -> float:
        answers = self._answers(predicted, y)
        if self.multilabel_:
            return count_right(answers, predicted) / len(answers)
        return accuracy(answers, predicted, self.classes_)


@dataclass(eq=False)
class MLPRegressor(MLPBase):
    """Predicts a number, or several. The settings are in MLPBase; `standardize` covers y too.

    >>> model = MLPRegressor().fit([[x] for x in range(10)], [2 * x for x in range(10)])
    >>> round(model.predict([[4.5]])[0])
    9
    """

    role = "regressor"

    batch_size: int = BATCH_SIZE["regressor"]

    target_: Standardizer = field(init=False, repr=False)

    def _learn_targets(self, points: Matrix, y: Targets) -> tuple[Matrix, Activation]:
        Y = check_numbers(points, y)
        unchanged = Standardizer([0.0] * len(Y[0]), [1.0] * len(Y[0]))
        self.target_ = Standardizer.of(Y) if self.standardize else unchanged
        return self.target_.scale(Y), "identity"

    def _validation(self, points: Matrix, y: Targets) -> Batch:
        return points, self.target_.scale(check_numbers(points, y, len(self.target_.means)))

    def predict(self, X: Rows) -> Answers:
        rows = self.target_.unscale(self.network_.outputs(self.inputs_.points(X)))
        check_results([max(map(abs, row)) for row in rows])
        return as_given(rows)

    def score(self, X: Rows, y: Targets) -> float:
        """Return R squared, averaged over the outputs: 1 is perfect, and 0 is the mean's score."""
        return self.score_of(self.predict(X), y)

    def score_of(self, predicted: Answers, y: Targets) -> float:
        Y = check_numbers(predicted, y, len(self.target_.means))
        return mean(list(map(r_squared, zip(*Y), zip(*as_rows(predicted)))))


MLP = MLPClassifier | MLPRegressor
