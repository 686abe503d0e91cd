"""LVQ as a model: where the prototypes start, and how the rate falls."""

import math
import random
from collections.abc import Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, field

from minineuron.lvq import update
from minineuron.models.shared.base import Classes, Model
from minineuron.models.shared.inputs import Inputs, learn_inputs
from minineuron.models.shared.prototypes import Move, OnMove, match, schedule, starting_prototypes
from minineuron.models.shared.scores import accuracy
from minineuron.models.shared.training import OnEpoch, RowOrder, Stop, Training
from minineuron.support.checks import Rows, Values, check_lengths, check_seed, check_whole
from minineuron.support.labels import Label, check_classes, check_labels, labels_for, rows_by_class
from minineuron.support.text import some
from minineuron.vectors import Matrix


@dataclass(eq=False)
class LVQ(Model):
    """Prototypes start on random rows of their class, or at `prototypes`, in the units of X.

    order   "shuffle", or "sweep" for the order of the rows
    decay   multiplies the rate after each epoch. Without it, the rate falls evenly to zero

    >>> LVQ().fit([[0], [1], [10], [11]], ["low", "low", "high", "high"]).predict([[2], [9]])
    ['low', 'high']
    """

    prototypes_per_class: int = 3
    learning_rate: float = 0.1
    max_epochs: int = 30
    standardize: bool = True
    seed: int = 0
    _: KW_ONLY
    prototypes: Matrix | None = None
    prototype_labels: Sequence[Label] | None = None
    order: RowOrder = "shuffle"
    decay: float | None = None

    points_: Matrix = field(init=False, repr=False)  # the prototypes, in the units trained on
    prototype_labels_: list[Label] = field(init=False, repr=False)
    training_: Training = field(init=False, repr=False)

    def fit(self, X: Rows, y: Values, on_epoch: OnEpoch | None = None) -> "LVQ":
        self._fit(self.fit_by_epoch(X, y), on_epoch)
        return self

    def fit_by_epoch(self, X: Rows, y: Values, on_move: OnMove | None = None) -> Iterator[Training]:
        """Fit, pausing after each epoch. `fit` and the worked table both follow this."""
        inputs, points = learn_inputs(X, self.standardize)
        labels = labels_for(points, y)
        epochs = check_whole("max_epochs", self.max_epochs)
        rng = random.Random(check_seed(self.seed))
        prototypes, owners = self._start(inputs, points, labels, rng)

        history: list[float] = []
        indexes = list(range(len(points)))
        plan = schedule(indexes, epochs, self.learning_rate, self.decay, self.order, rng)
        for epoch, turns in enumerate(plan, start=1):
            wrong = 0
            for index, rate in turns:
                if on_move:
                    on_move(Move(epoch, index, prototypes, rate))
                prototypes, right = update(prototypes, owners, points[index], labels[index], rate)
                wrong += not right
            if not all(map(math.isfinite, map(sum, prototypes))):
                raise ValueError(
                    f"The prototypes were pushed out of range in epoch {epoch}. "
                    "Try a lower learning_rate, with standardize=True."
                )
            history.append(wrong / len(points))
            stop: Stop = "max_epochs" if epoch == epochs else "running"
            self.inputs_, self.points_, self.prototype_labels_ = inputs, prototypes, owners
            self.training_ = Training(stop, "error rate", history, epoch * len(points))
            yield self.training_

    def predict(self, X: Rows) -> list[Label]:
        winners, _ = match(self.inputs_.points(X), self.points_)
        return [self.prototype_labels_[winner] for winner in winners]

    def score(self, X: Rows, y: Values) -> float:
        """Return the share of rows predicted right."""
        return accuracy(y, self.predict(X), self.classes_)

    @property
    def prototypes_(self) -> list[list[float]]:
        """The prototypes in the units of X. Their classes are in `prototype_labels_`."""
        return self.inputs_.restore(self.points_)

    @property
    def classes_(self) -> list[Label]:
        return Classes(sorted(set(self.prototype_labels_)))

    def _start(
        self, inputs: Inputs, points: Matrix, labels: list[Label], rng: random.Random
    ) -> tuple[Matrix, list[Label]]:
        if self.prototypes is None and self.prototype_labels is None:
            wanted = check_whole("prototypes_per_class", self.prototypes_per_class)
            members, starts = rows_by_class(labels, range(len(labels))), []
            for chosen in check_classes(labels)[0]:
                starts += rng.sample(members[chosen], min(wanted, len(members[chosen])))
            return [points[index] for index in starts], [labels[index] for index in starts]
        if self.prototypes is None or self.prototype_labels is None:
            raise ValueError(
                "Give the prototypes (--weights) and their prototype_labels (--prototype-labels) "
                "together, or neither."
            )
        prototypes = starting_prototypes(self.prototypes, inputs)
        owners = check_labels(self.prototype_labels, "prototype_labels")
        check_lengths(prototypes, owners, ("prototypes", "prototype_labels"))
        if orphans := set(labels) - set(owners):
            raise ValueError(
                f"No prototype has the class {some(map(repr, sorted(orphans)))}: their labels are "
                f"{some(map(repr, owners))}. Give every class in y a prototype."
            )
        return prototypes, owners
