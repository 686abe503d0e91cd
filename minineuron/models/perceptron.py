"""The perceptron as a model: any two labels, any book's conventions, and a reason for stopping."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count

from minineuron.gates import Neuron
from minineuron.models.shared.conventions import (
    Rule,
    Tie,
    check_margin,
    error_signal,
    fires,
    gap_for,
)
from minineuron.models.shared.epochs import Keep, Order, Settings, Watch, finite, until_converged
from minineuron.models.shared.inputs import learn_inputs
from minineuron.models.shared.single_unit import (
    SingleUnit,
    Step,
    starting_line,
    steps_of,
    two_classes,
)
from minineuron.models.shared.training import Training
from minineuron.perceptron import Line, update
from minineuron.quick_forms import sumprod
from minineuron.rounding import SURELY_REAL, net_input, tidy
from minineuron.support.checks import Rows, Values, check_flag, check_positive
from minineuron.support.labels import Label, labels_for
from minineuron.vectors import Vector

TIDY_EVERY = 50  # updates, so that rounding error cannot pile up in the weights of a long run


@dataclass(kw_only=True, eq=False)
class Perceptron(SingleUnit):
    """A line between two classes, starting from `weights` (zeros, by default) and `bias`.

    order        "sweep", "restart" or "shuffle": see epochs.py
    keep         after a run that does not converge, the "best" epoch's weights or the "last"
    standardize  train on features scaled to mean 0 and standard deviation 1
    classes      the negative class and then the positive, where the rows do not show both
    tie, margin, rule, learn_bias     see conventions.py

    >>> model = Perceptron().fit([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 0, 0, 1])
    >>> model.weights_, model.bias_, model.predict([[1, 1]])
    ([3.0, 2.0], -4.0, [1])
    """

    learning_rate: float = 1.0
    max_epochs: int = 1000
    order: Order = "sweep"
    tie: Tie = "mistake"
    keep: Keep = "best"
    standardize: bool = False
    seed: int = 0
    weights: Vector | None = None
    bias: float = 0.0
    rule: Rule = "sign"
    margin: float = 0.0
    learn_bias: bool = True
    classes: Sequence[Label] | None = None

    neuron_: Neuron = field(init=False, repr=False)  # in the units trained on

    def fit_by_epoch(
        self, X: Rows, y: Values, watch: Watch[Line] | None = None
    ) -> Iterator[Training]:
        inputs, points = learn_inputs(X, self.standardize)
        labels = labels_for(points, y)
        classes, signs = two_classes(labels, self, self.weights is not None, self.classes)
        start = starting_line(self.weights, self.bias, inputs.features)
        rate = check_positive("learning_rate", self.learning_rate)
        tie, margin = self.tie, check_margin(self.margin, self.tie)
        gap = gap_for(self.rule, classes)
        learn_bias = check_flag("learn_bias", self.learn_bias)
        clear, infinity = margin + SURELY_REAL, float("inf")
        calls = count(1)

        def next_update(line: Line, indexes: Iterable[int]) -> tuple[int, Line] | None:
            weights, bias = _tidied(line) if next(calls) % TIDY_EVERY == 0 else line
            for index in indexes:
                # Most rows are right by a wide margin, and passing over them trebles the speed.
                if clear < signs[index] * (sumprod(weights, points[index]) + bias) < infinity:
                    continue
                score = finite(net_input(weights, bias, points[index]))
                if error := error_signal(score, signs[index], tie, margin, gap):
                    new_weights, new_bias = update(weights, bias, points[index], error, rate)
                    return index, (new_weights, new_bias if learn_bias else bias)
            return None

        def count_wrong(line: Line) -> int:
            weights, bias = line
            return sum(
                fires(finite(net_input(weights, bias, point)), tie) != (sign > 0)
                for point, sign in zip(points, signs)
                if not clear < sign * (sumprod(weights, point) + bias) < infinity
            )

        for line, training in until_converged(
            self, next_update, start, len(points), lambda s: [*s[0], s[1]], count_wrong, watch
        ):
            self.inputs_, self.classes_, self.training_ = inputs, classes, training
            self.neuron_ = Neuron(*_tidied(line))
            yield training

    def steps(self, X: Rows, y: Values) -> Iterator[Step]:
        """Yield each update that `fit` would make. The model itself is left as it is."""
        return steps_of(self, X, y)

    def line(self) -> Neuron:
        return self.neuron_

    def advice(self) -> str:
        return advice_for(self, self.training_, self.standardize)


def _tidied(line: Line) -> Line:
    return list(map(tidy, line[0])), tidy(line[1])


def advice_for(model: Settings, training: Training, standardized: bool, linear: bool = True) -> str:
    """Say what any of the perceptrons should try after a run that did not converge."""
    if training.stop == "converged":
        return ""
    kept = f"It keeps its {model.keep} weights."
    if training.stop == "cycled":
        other = "a nonlinear kernel" if linear else "another gamma or kernel"
        return f"{kept} More epochs cannot help: try {other}, or an MLPClassifier."
    tips = [] if model.order == "shuffle" else ['order="shuffle"']
    tips += [] if standardized else ["standardize=True"]
    check = "; separability(X, y) tells whether a line can split these rows" if linear else ""
    return f"{kept} Try {' and '.join(tips) or 'a higher max_epochs'}{check}."
