"""Hebb's rule as a model."""

from collections.abc import Iterator
from dataclasses import dataclass

from minineuron.models.shared.conventions import is_wrong, updated
from minineuron.models.shared.inputs import check_results
from minineuron.models.shared.single_unit import PlainUnit, starting_line, two_classes
from minineuron.models.shared.training import Detail, Event, Start, Training, Visit
from minineuron.rounding import net_input
from minineuron.support.checks import Rows, Values, check_positive
from minineuron.support.labels import labels_for
from minineuron.vectors import Vector


@dataclass(eq=False)
class Hebb(PlainUnit):
    """One pass through the rows, adding rate * y * x for each. It suits inputs of -1 and +1.

    >>> Hebb().fit([[1, 1], [1, -1], [-1, 1], [-1, -1]], [1, -1, -1, -1]).weights_
    [2.0, 2.0]
    """

    learning_rate: float = 1.0
    weights: Vector | None = None
    bias: float = 0.0
    learn_bias: bool = True
    standardize: bool = False

    def events(self, X: Rows, y: Values, detail: Detail = "epochs") -> Iterator[Event]:
        points = self.begin(X, self.standardize)
        self.classes_, signs = two_classes(labels_for(points, y), self)
        line = starting_line(self.weights, self.bias, self.inputs_.features)
        rate = check_positive("learning_rate", self.learning_rate)
        self.adopt(line)
        yield Start(line)
        for index, (point, sign) in enumerate(zip(points, signs)):
            before, line = line, updated(line, point, sign, rate, self.learn_bias)
            if detail in ("updates", "rows"):
                yield Visit(1, index, before, line)
        scores = check_results([net_input(*line, point) for point in points])
        self.adopt(line)
        wrong = sum(is_wrong(score, sign, "positive") for score, sign in zip(scores, signs))
        yield self.end_epoch(Training("max_epochs", "error rate", [wrong / len(signs)], len(signs)))
