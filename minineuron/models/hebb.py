"""Hebb's rule as a model."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from minineuron.gates import Neuron
from minineuron.models.shared.conventions import is_wrong
from minineuron.models.shared.inputs import check_results, learn_inputs
from minineuron.models.shared.single_unit import (
    SingleUnit,
    Step,
    starting_line,
    steps_of,
    two_classes,
)
from minineuron.models.shared.training import Detail, EpochEnd, Event, Start, Training, Visit
from minineuron.perceptron import Line, update
from minineuron.rounding import net_input
from minineuron.support import checks
from minineuron.support.checks import Rows, Values
from minineuron.support.labels import labels_for
from minineuron.vectors import Vector


@dataclass(eq=False)
class Hebb(SingleUnit):
    """One pass through the rows, adding rate * y * x for each. It suits inputs of -1 and +1.

    >>> Hebb().fit([[1, 1], [1, -1], [-1, 1], [-1, -1]], [1, -1, -1, -1]).weights_
    [2.0, 2.0]
    """

    learning_rate: float = 1.0
    weights: Vector | None = None
    bias: float = 0.0
    learn_bias: bool = True
    standardize: bool = False

    neuron_: Neuron = field(init=False, repr=False)  # in the units trained on

    def events(self, X: Rows, y: Values, detail: Detail = "epochs") -> Iterator[Event]:
        self.inputs_, points = learn_inputs(X, self.standardize)
        self.classes_, signs = two_classes(labels_for(points, y), self, self.weights is not None)
        start = starting_line(self.weights, self.bias, self.inputs_.features)
        rate = checks.check_positive("learning_rate", self.learning_rate)
        learn_bias = checks.check_flag("learn_bias", self.learn_bias)
        self.adopt(start)
        yield Start(start)
        line = start
        for index, (point, sign) in enumerate(zip(points, signs)):
            weights, bias = update(*line, point, sign, rate)
            before, line = line, (weights, bias if learn_bias else line[1])
            if detail in ("updates", "rows"):
                yield Visit(1, index, before, line)
        scores = check_results([net_input(*line, point) for point in points])
        wrong = sum(is_wrong(score, sign, "positive") for score, sign in zip(scores, signs))
        self.adopt(line)
        self.training_ = Training("max_epochs", "error rate", [wrong / len(points)], len(points))
        yield EpochEnd(1, self.training_)

    def adopt(self, state: Line) -> None:
        self.neuron_ = Neuron(*state)

    def steps(self, X: Rows, y: Values) -> Iterator[Step]:
        """Yield each update that `fit` would make. The model itself is left as it is."""
        return steps_of(self, X, y)

    def line(self) -> Neuron:
        return self.neuron_
