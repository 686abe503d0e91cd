"""LVQ as a model: where the prototypes start, and how the rate falls."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from minineuron.lvq import update
from minineuron.models.shared.base import Classifier, arrays_out, finite
from minineuron.models.shared.prototypes import PrototypeVisit, match, schedule, starting_prototypes
from minineuron.models.shared.training import Detail, Event, RowOrder, Start, Training
from minineuron.support.checks import Rows, Values, check_lengths
from minineuron.support.labels import Label, check_classes, check_labels, labels_for, rows_by_class
from minineuron.vectors import Matrix


@dataclass(eq=False)
class LVQ(Classifier):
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
    prototypes: Matrix | None = None
    prototype_labels: Sequence[Label] | None = None
    order: RowOrder = "shuffle"
    decay: float | None = None

    points_: Matrix = field(init=False, repr=False)  # the prototypes, in the units trained on
    prototype_labels_: list[Label] = field(init=False, repr=False)
    training_: Training = field(init=False, repr=False)

    def events(self, X: Rows, y: Values, detail: Detail = "epochs") -> Iterator[Event]:
        points = self.begin(X, self.standardize)
        labels = labels_for(points, y)
        rng = random.Random(self.seed)
        prototypes, owners = self._start(points, labels, rng)
        self.points_, self.prototype_labels_ = prototypes, owners
        self.classes_ = sorted(set(owners))
        yield Start(prototypes)

        history: list[float] = []
        indexes = list(range(len(points)))
        plan = schedule(indexes, self.max_epochs, self.learning_rate, self.decay, self.order, rng)
        for epoch, turns in enumerate(plan, start=1):
            wrong = 0
            for index, rate in turns:
                before = prototypes
                prototypes, right = update(before, owners, points[index], labels[index], rate)
                if detail in ("updates", "rows"):
                    yield PrototypeVisit(epoch, index, before, prototypes, rate)
                wrong += not right
            finite(sum(map(sum, prototypes)))  # a prototype can be pushed away without end
            history.append(wrong / len(points))
            self.points_ = prototypes
            yield self.end_epoch(Training("running", "error rate", history, epoch * len(points)))

    @arrays_out
    def predict(self, X: Rows) -> list[Label]:
        winners, _ = match(self.inputs_.points(X), self.points_)
        return [self.prototype_labels_[winner] for winner in winners]

    @property
    def prototypes_(self) -> list[list[float]]:
        """The prototypes in the units of X. Their classes are in `prototype_labels_`."""
        return self.inputs_.restore(self.points_)

    def _start(
        self, points: Matrix, labels: list[Label], rng: random.Random
    ) -> tuple[Matrix, list[Label]]:
        if self.prototypes is None and self.prototype_labels is None:
            members, starts = rows_by_class(labels), []
            for chosen in check_classes(labels):
                wanted = min(self.prototypes_per_class, len(members[chosen]))
                starts += rng.sample(members[chosen], wanted)
            return [points[index] for index in starts], [labels[index] for index in starts]
        if self.prototypes is None or self.prototype_labels is None:
            raise ValueError(
                "Give the prototypes (--weights) and their prototype_labels (--prototype-labels) "
                "together, or neither."
            )
        prototypes = starting_prototypes(self.prototypes, self.inputs_)
        owners = check_labels(self.prototype_labels, "prototype_labels")
        check_lengths(prototypes, owners, ("prototypes", "prototype_labels"))
        if orphans := set(labels) - set(owners):
            raise ValueError(f"The class {min(orphans)!r} has no prototype. Give every class one.")
        return prototypes, owners
