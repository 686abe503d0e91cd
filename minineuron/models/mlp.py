"""Multilayer perceptrons: a Network with the right output for the job, trained by backprop.

    to predict            output layer          loss            target for a row
    one of two classes    one sigmoid           cross-entropy   0 or 1
    one of many classes   softmax               cross-entropy   one-hot: a 1 among 0s
    several yes or no     a sigmoid for each    cross-entropy   0s and 1s
    one or more numbers   an identity for each  squared error   the numbers

With loss="squared_error", many classes have a sigmoid each in place of softmax, as in older books.
A hidden layer lets it learn what no line can:

>>> X = [[0, 0], [0, 1], [1, 0], [1, 1]]
>>> MLPClassifier().fit(X, [0, 1, 1, 0]).predict(X)
[0, 1, 1, 0]
>>> MLPClassifier().fit(X, [[0, 0], [0, 1], [0, 1], [1, 0]]).predict(X)     # a half adder
[[0, 0], [0, 1], [0, 1], [1, 0]]
"""

import random
from dataclasses import dataclass, field
from typing import Literal

from minineuron.activations import Activation
from minineuron.data.scaling import Standardizer
from minineuron.data.splitting import find_copies
from minineuron.models.shared import outputs
from minineuron.models.shared.base import arrays_out, check_results
from minineuron.models.shared.mlp_base import MLPBase
from minineuron.models.shared.outputs import Answers, Batch, Targets
from minineuron.models.shared.ridge import ridge
from minineuron.models.shared.scores import accuracy, count_right, r_squared
from minineuron.quick_forms import differences, dot_rows
from minineuron.rounding import argmax
from minineuron.support.checks import Rows, as_lists
from minineuron.support.labels import Label, check_classes, rows_by_class
from minineuron.support.text import some
from minineuron.vectors import Matrix, add, mean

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

    def _learn_targets(self, points: Matrix, y: Targets) -> tuple[Batch, Activation, Matrix]:
        answers = outputs.check_answers(points, y)
        self.multilabel_ = isinstance(answers[0], list)
        self.classes_ = list(range(len(answers[0]))) if self.multilabel_ else check_classes(answers)
        points, answers = self._weighted(points, answers)
        sigmoids = self.multilabel_ or len(self.classes_) == 2 or self.loss == "squared_error"
        Y = self.targets(answers)
        return (points, Y), "sigmoid" if sigmoids else "softmax", Y

    def _weighted(self, X: Matrix, y: Answers) -> tuple[Matrix, Answers]:
        """Oversampling: repeat the rows of each class until it is as large as the largest."""
        if self.class_weight is None:
            return X, y
        if self.multilabel_:
            raise ValueError("class_weight needs one label for each row. Leave it out.")
        classes = [members for _, members in sorted(rows_by_class(y).items())]
        largest, rng, chosen = max(map(len, classes)), random.Random(self.seed), []
        for members in classes:
            copies, extra = divmod(largest, len(members))
            chosen += members * copies + rng.sample(members, extra)
        return [X[i] for i in chosen], [y[i] for i in chosen]

    def targets(self, labels: Answers) -> Matrix:
        """Return the outputs that these labels call for."""
        if isinstance(labels[0], list):
            return [list(map(float, row)) for row in labels]
        classes = self.labels
        units = classes[1:] if len(classes) == 2 else classes
        one_hot = {label: [float(label == unit) for unit in units] for label in classes}
        return [one_hot[label] for label in labels]

    def _answers(self, points: Matrix, y: Targets) -> Answers:
        return outputs.check_answers(points, y, len(self.classes_) if self.multilabel_ else 1)

    def batch(self, X: Rows, y: Targets) -> Batch:
        points = self.inputs_.points(X)
        labels, classes = self._answers(points, y), self.labels
        # A class that training never sees has no output, and so no loss: leave its rows out.
        known = [i for i, label in enumerate(labels) if self.multilabel_ or label in classes]
        if len(known) <= len(labels) / 2:
            raise ValueError(
                f"The validation labels are {some(map(repr, sorted(set(labels))))}, but y has "
                f"{some(map(repr, classes))}. Use the same labels for both."
            )
        return [points[i] for i in known], self.targets([labels[i] for i in known])

    @arrays_out
    def predict_proba(self, X: Rows) -> list[list[float]]:
        """Return each row's probability for each of `classes_`."""
        rows = self.network_.outputs(self.inputs_.points(X))
        if len(rows[0]) > 1 and not self.multilabel_ and self.network_.last != "softmax":
            rows = [[a / sum(row) if any(row) else 1 / len(row) for a in row] for row in rows]
        return [row if len(row) > 1 else [1 - row[0], *row] for row in rows]

    @arrays_out
    def predict(self, X: Rows) -> Answers:
        rows, labels = self.predict_proba(X), self.labels
        if self.multilabel_:
            return [[int(chance > 0.5) for chance in row] for row in rows]
        return [labels[argmax(row)] for row in rows]

    def score(self, X: Rows, y: Targets) -> float:
        """Return the share of rows predicted right. With several outputs, all must be right."""
        predicted = self.predict(as_lists(X))
        answers = self._answers(predicted, y)
        if self.multilabel_:
            return count_right(answers, predicted) / len(answers)
        return accuracy(answers, predicted, self.labels)


@dataclass(eq=False)
class MLPRegressor(MLPBase):
    """Predicts a number, or several. The settings are in MLPBase; `standardize` covers y too.

    A network goes flat beyond its training rows, so a straight line is fitted first. The network
    learns what `line_` leaves, and the answer is their sum. standardize=False has no line.

    >>> model = MLPRegressor().fit([[x] for x in range(10)], [2 * x for x in range(10)])
    >>> round(model.predict([[100]])[0])
    200
    """

    role = "regressor"

    target_: Standardizer = field(init=False, repr=False)
    line_: Matrix | None = field(init=False, repr=False)  # a row of weights for each output

    def _learn_targets(self, points: Matrix, y: Targets) -> tuple[Batch, Activation, Matrix]:
        if self.loss == "cross_entropy":
            raise ValueError("Cross-entropy is a loss for classes. For numbers, leave out loss.")
        Y = outputs.check_numbers(points, y)
        unchanged = Standardizer([0.0] * len(Y[0]), [1.0] * len(Y[0]))
        self.target_ = Standardizer.of(Y) if self.standardize else unchanged
        Y = self.target_.scale(Y)
        if self.standardize and self.weight_decay is None and not self.epochs:
            # A row that was pasted twice would make its noise look like a pattern.
            groups = find_copies([(*x, *target) for x, target in zip(points, Y)], [0] * len(Y))
            points, Y = [points[group[0]] for group in groups], [Y[group[0]] for group in groups]
        self.line_ = ridge(points, Y) if self.standardize else None
        return (points, differences(Y, self.trend(points))), "identity", Y

    @property
    def curved_(self) -> bool:
        """False if the network was found to fit only noise, so that the line answers alone."""
        return any(map(any, self.network_.layers[-1].weights))

    def trend(self, points: Matrix) -> Matrix:
        """Return what the line adds to the network's outputs, in the units trained on."""
        if self.line_ is None:
            return [[0.0] * len(self.target_.means) for _ in points]
        return dot_rows(points, self.line_)

    def batch(self, X: Rows, y: Targets) -> Batch:
        points = self.inputs_.points(X)
        Y = self.target_.scale(outputs.check_numbers(points, y, len(self.target_.means)))
        return points, differences(Y, self.trend(points))

    @arrays_out
    def predict(self, X: Rows) -> Answers:
        points = self.inputs_.points(X)
        sums = list(map(add, self.trend(points), self.network_.outputs(points)))
        rows = self.target_.unscale(sums)
        check_results([max(map(abs, row)) for row in rows])
        return outputs.as_given(rows)

    def score(self, X: Rows, y: Targets) -> float:
        """Return R squared, averaged over the outputs: 1 is perfect, and 0 is the mean's score."""
        predicted = self.predict(as_lists(X))
        Y = outputs.check_numbers(predicted, y, len(self.target_.means))
        return mean(list(map(r_squared, zip(*Y), zip(*outputs.as_rows(predicted)))))


MLP = MLPClassifier | MLPRegressor
