"""Learning vector quantization: a few labelled prototypes stand in for all the rows.

A point takes the class of its nearest prototype. In training (LVQ1), that prototype p moves:

    p <- p + rate * (x - p)     towards x, if their classes agree
    p <- p - rate * (x - p)     away from x, if they do not

>>> prototypes = [[0.0], [10.0]]
>>> update(prototypes, ["a", "b"], point=[4.0], label="a", rate=0.25)
([[1.0], [10.0]], True)
"""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass, field

from minineuron.models.inputs import Inputs, inputs_of, learn_inputs, match
from minineuron.models.scores import accuracy
from minineuron.models.training import OnEpoch, Training
from minineuron.support.checks import Rows, Values, check_fraction, check_seed, check_whole
from minineuron.support.labels import Label, check_classes, labels_for, rows_by_class
from minineuron.vectors import Matrix, Vector, nearest, towards


def update(
    prototypes: Matrix, labels: Sequence[Label], point: Vector, label: Label, rate: float
) -> tuple[Matrix, bool]:
    """Return the prototypes after meeting one point, and whether they had its class right."""
    winner, _ = nearest(point, prototypes)
    right = labels[winner] == label
    moved = list(prototypes)
    moved[winner] = towards(prototypes[winner], point, rate if right else -rate)
    return moved, right


@dataclass(eq=False)
class LVQ:
    """Prototypes start on random rows of their class. The rate falls evenly to zero.

    >>> LVQ().fit([[0], [1], [10], [11]], ["low", "low", "high", "high"]).predict([[2], [9]])
    ['low', 'high']
    """

    prototypes_per_class: int = 3
    learning_rate: float = 0.1
    max_epochs: int = 30
    standardize: bool = True
    seed: int = 0

    inputs_: Inputs = field(init=False, repr=False)
    points_: Matrix = field(init=False, repr=False)  # the prototypes, in the units trained on
    prototype_labels_: list[Label] = field(init=False, repr=False)
    training_: Training = field(init=False, repr=False)

    def fit(self, X: Rows, y: Values, on_epoch: OnEpoch | None = None) -> "LVQ":
        inputs, points = learn_inputs(X, self.standardize)
        labels = labels_for(points, y)
        first_rate = check_fraction("learning_rate", self.learning_rate)
        epochs = check_whole("max_epochs", self.max_epochs)
        shuffler = random.Random(check_seed(self.seed))
        starts = self._starting_rows(labels, shuffler)
        prototypes: Matrix = [points[index] for index in starts]
        owners = [labels[index] for index in starts]

        order, history, steps = list(range(len(points))), [], epochs * len(points)
        for epoch in range(epochs):
            shuffler.shuffle(order)
            wrong = 0
            for step, index in enumerate(order, start=epoch * len(points)):
                rate = first_rate * (1 - step / steps)
                prototypes, right = update(prototypes, owners, points[index], labels[index], rate)
                wrong += not right
            history.append(wrong / len(points))
            if not all(map(math.isfinite, map(sum, prototypes))):
                raise ValueError(
                    f"The prototypes were pushed out of range in epoch {epoch + 1}. "
                    "Try a lower learning_rate, with standardize=True."
                )
            if on_epoch:
                on_epoch(epoch + 1, history[-1])

        self.inputs_, self.points_, self.prototype_labels_ = inputs, prototypes, owners
        self.training_ = Training("max_epochs", "error rate", history, steps)
        return self

    def predict(self, X: Rows) -> list[Label]:
        winners, _ = match(inputs_of(self).points(X), self.points_)
        return [self.prototype_labels_[winner] for winner in winners]

    def score(self, X: Rows, y: Values) -> float:
        """Return the share of rows predicted right."""
        return accuracy(y, self.predict(X), self.classes_)

    @property
    def prototypes_(self) -> list[list[float]]:
        """The prototypes in the units of X. Their classes are in `prototype_labels_`."""
        return inputs_of(self).restore(self.points_)

    @property
    def classes_(self) -> list[Label]:
        inputs_of(self)
        return sorted(set(self.prototype_labels_))

    def _starting_rows(self, labels: Sequence[Label], shuffler: random.Random) -> list[int]:
        wanted = check_whole("prototypes_per_class", self.prototypes_per_class)
        members, starts = rows_by_class(labels, range(len(labels))), []
        for chosen in check_classes(labels)[0]:
            starts += shuffler.sample(members[chosen], min(wanted, len(members[chosen])))
        return starts
