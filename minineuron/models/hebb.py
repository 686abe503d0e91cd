"""Hebb's rule as a model."""

from collections.abc import Iterable, Iterator
from dataclasses import KW_ONLY, dataclass, field

from minineuron.gates import Neuron
from minineuron.models.shared.epochs import Watch, epochs
from minineuron.models.shared.inputs import check_results, learn_inputs
from minineuron.models.shared.single_unit import (
    SingleUnit,
    Step,
    starting_line,
    steps_of,
    two_classes,
)
from minineuron.models.shared.training import Training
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
    _: KW_ONLY
    learn_bias: bool = True
    standardize: bool = False

    neuron_: Neuron = field(init=False, repr=False)  # in the units trained on

    def fit_by_epoch(
        self, X: Rows, y: Values, watch: Watch[Line] | None = None
    ) -> Iterator[Training]:
        inputs, points = learn_inputs(X, self.standardize)
        classes, signs = two_classes(labels_for(points, y), self, self.weights is not None)
        start = starting_line(self.weights, self.bias, inputs.features)
        rate = checks.check_positive("learning_rate", self.learning_rate)
        learn_bias = checks.check_flag("learn_bias", self.learn_bias)

        def next_update(line: Line, indexes: Iterable[int]) -> tuple[int, Line] | None:
            for index in indexes:
                weights, bias = update(*line, points[index], signs[index], rate)
                return index, (weights, bias if learn_bias else line[1])
            return None

        line, updates, *_ = next(epochs(next_update, start, len(points), "sweep", 0, watch))
        scores = check_results([net_input(*line, point) for point in points])
        wrong = sum((score >= 0) != (sign > 0) for score, sign in zip(scores, signs))
        self.inputs_, self.classes_, self.neuron_ = inputs, classes, Neuron(*line)
        self.training_ = Training("max_epochs", "error rate", [wrong / len(points)], updates)
        yield self.training_

    def steps(self, X: Rows, y: Values) -> Iterator[Step]:
        """Yield each update that `fit` would make. The model itself is left as it is."""
        return steps_of(self, X, y)

    def line(self) -> Neuron:
        return self.neuron_
