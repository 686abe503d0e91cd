"""Hebb's rule and Adaline as models: targets for any two labels, a safe rate, and when to stop."""

import math
import random
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from minineuron.activations import DERIVATIVES, FUNCTIONS
from minineuron.adaline import error_signal
from minineuron.gates import Neuron
from minineuron.losses import squared_error
from minineuron.models.shared import training
from minineuron.models.shared.base import check_results
from minineuron.models.shared.conventions import fires, row_order, updated
from minineuron.models.shared.single_unit import SingleUnit, starting_line
from minineuron.models.shared.training import Detail, Diverged, Event, Start, Stop, Training, Visit
from minineuron.perceptron import Line
from minineuron.quick_forms import sumprod
from minineuron.rounding import net_input
from minineuron.support import checks
from minineuron.support.checks import Rows, Values, with_names
from minineuron.support.labels import Label, check_labels, labels_for
from minineuron.vectors import Matrix, Vector

Smooth = Literal["identity", "sigmoid", "bipolar_sigmoid", "tanh"]
SquaredLoss = Literal["squared_error", "sum_of_squares"]

LEAST_GAIN, PATIENCE = 1e-4, 10  # training ends after 10 epochs that gain under 0.01% between them
SLOW, HARM = 0.01, 0.05  # the bias moves under 1% of its way in an epoch; that costs 5% of the rows
EXACT = 1e-12  # a loss this share of the starting one is as good as 0
OVERSHOT, EXPLODED = 2, 1e12  # a loss that ends this many times higher; one that cannot go on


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

    def events(self, X: Rows, y: Values, detail: Detail = "epochs") -> Iterator[Event]:
        points = self.begin(X, self.standardize)
        self.classes_, signs = self.targets(labels_for(points, y))
        line = starting_line(self.weights, self.bias, self.inputs_.features)
        rate = checks.check_positive("learning_rate", self.learning_rate)
        self.adopt(line)
        yield Start(line)
        for index, (point, sign) in enumerate(zip(points, signs)):
            before, line = line, updated(line, point, sign, rate, self.learn_bias)
            if detail in ("updates", "rows"):
                yield Visit(1, index, before, line)
        scores = check_results([net_input(*line, point) for point in points])
        self.adopt(line)
        wrong = sum(fires(score, "positive") != (sign > 0) for score, sign in zip(scores, signs))
        yield self.end_epoch(Training("max_epochs", "error rate", [wrong / len(signs)], len(signs)))


@dataclass(eq=False)
class Adaline(SingleUnit):
    """Gradient descent on one unit: LMS or, with a smooth `activation`, the delta rule.

    learning_rate  None: a rate that is stable on these rows, whatever their units
    loss           "sum_of_squares" has no half, so every step is twice as long

    It predicts whichever class has the target nearer to its output.

    >>> Adaline().fit([[1], [2], [6], [7]], ["low", "low", "high", "high"]).predict([[5]])
    ['high']
    """

    learning_rate: float | None = None
    max_epochs: int = 1000
    weights: Vector | None = None
    bias: float = 0.0
    activation: Smooth = "identity"
    loss: SquaredLoss = "squared_error"
    learn_bias: bool = True
    order: training.RowOrder = "sweep"
    standardize: bool = False
    seed: int = 0

    cut_: float = field(init=False, repr=False)  # the net input that lies between the two classes
    learning_rate_: float = field(init=False, repr=False)

    def fit(self, X: Rows, y: Values, on_epoch: training.OnEpoch | None = None) -> "Adaline":
        """A rate that is safe for large features barely moves the bias. Warn if that did harm."""
        rows = with_names(checks.check_rows(X), checks.column_names(X))
        labels = labels_for(rows, y)
        super().fit(rows, labels, on_epoch)
        by_default = self.learning_rate is None and self.weights is None and not self.standardize
        slow = by_default and self.learning_rate_ * len(rows) < SLOW
        if slow and (score := self.score(rows, labels)) < 1 - HARM:
            scaled = replace(self, standardize=True).fit(rows, labels).score(rows, labels)
            if scaled > score + HARM:
                message = (
                    f"On these unscaled features Adaline learns too slowly, and gets {score:.0%} "
                    f"of the rows right. With standardize=True it gets {scaled:.0%}."
                )
                warnings.warn(message, training.ConvergenceWarning, stacklevel=2)
        return self.fitted_on(X)

    def events(self, X: Rows, y: Values, detail: Detail = "epochs") -> Iterator[Event]:
        points = self.begin(X, self.standardize)
        self.classes_, targets = self.targets(labels_for(points, y))
        line = starting_line(self.weights, self.bias, self.inputs_.features)
        rate, safe = self._rates(points)
        name, activation, factor = self.activation, FUNCTIONS[self.activation], self.loss_factor()
        first = max(self.mean_loss(line, points, targets), sumprod(targets, targets) / len(points))
        history: list[float] = []
        best, waited, rng = math.inf, 0, random.Random(self.seed)
        self.neuron_, self.cut_, self.learning_rate_ = Neuron(*line), self._cut(), rate
        yield Start(line)
        for epoch in range(1, self.max_epochs + 1):
            for index in row_order(len(points), self.order, rng):
                output = activation(net_input(*line, points[index]))
                error = factor * error_signal(output, targets[index], name)
                before, line = line, updated(line, points[index], error, rate, self.learn_bias)
                if detail in ("updates", "rows"):
                    yield Visit(epoch, index, before, line)
            loss = self.mean_loss(line, points, targets)
            if exploded := not loss <= EXPLODED * first:
                break
            history.append(loss)
            best, waited = (loss, 0) if loss < best * (1 - LEAST_GAIN) else (best, waited + 1)
            self.adopt(line)
            stop: Stop = "plateau" if waited == PATIENCE and epoch < self.max_epochs else "running"
            if loss <= EXACT * first:
                stop = "converged"
            yield self.end_epoch(Training(stop, "loss", history, epoch * len(points)))
            if self.training_.stop != "running":
                break
        if exploded or (rate > safe and loss > OVERSHOT * first):
            message = (
                f"Training diverged in epoch {epoch}: a learning_rate of {rate:g} "
                f"overshoots on these rows. Use {_rounded_down(safe):g} or less"
                + ("." if self.standardize else ", or set standardize=True.")
            )
            yield Diverged(message, exploded)

    def copy_for(self, y: Values) -> "Adaline":
        """An exercise may have numbers as its targets, in place of two classes."""
        labels = check_labels(y)
        if len(set(labels)) == 2 or isinstance(labels[0], str):
            return replace(self)
        return AdalineRegressor().set_params(**self.get_params())

    def targets(self, labels: Sequence[Label]) -> tuple[list[Label], list[float]]:
        """Return the two classes, and the output that each row should give."""
        classes, signs = super().targets(labels)
        low, high = self._ends(classes)
        return classes, [high if sign > 0 else low for sign in signs]

    def mean_loss(self, line: Line, points: Matrix, targets: Vector) -> float:
        """Return the loss of any weights and bias, in the units trained on."""
        activation = FUNCTIONS[self.activation]
        outputs = [activation(net_input(*line, point)) for point in points]
        return self.loss_factor() * squared_error(outputs, targets) / len(points)

    def loss_factor(self) -> float:
        return 2.0 if self.loss == "sum_of_squares" else 1.0

    def deciding_line(self) -> Neuron:
        return Neuron(self.neuron_.weights, self.neuron_.bias - self.cut_)

    def _ends(self, classes: Sequence[Label]) -> tuple[float, float]:
        """Return the classes' targets: their own numbers, if the unit can well reach those."""
        ends = (0.0 if self.activation == "sigmoid" else -1.0), 1.0
        if not classes or isinstance(classes[0], (str, bool)):
            return ends
        low, high = map(float, classes)
        if self.activation == "identity":  # codes such as 2019 and 2020 are names, not targets
            return (low, high) if max(-low, high) <= 10 * (high - low) else ends
        return (low, high) if ends[0] <= low and high <= ends[1] else ends

    def _cut(self) -> float:
        middle = sum(self._ends(self.classes_)) / 2
        if self.activation == "identity":
            return middle
        # Both sigmoids are a tanh of half the net input.
        bipolar = 2 * middle - 1 if self.activation == "sigmoid" else middle
        return math.atanh(bipolar) * (1 if self.activation == "tanh" else 2)

    def _rates(self, points: Matrix) -> tuple[float, float]:
        """Return the rate to use, and one at which no update can overshoot its own row."""
        steepest = DERIVATIVES[self.activation](FUNCTIONS[self.activation](0.0))
        sizes = check_results([sumprod(point, point) + 1 for point in points])
        safe = 1 / (self.loss_factor() * steepest**2 * max(sizes))
        if self.learning_rate is not None:
            return checks.check_positive("learning_rate", self.learning_rate), safe
        # In file order the rows may be sorted by class, so a whole epoch must not overshoot either.
        share = max(sizes) / sum(sizes)
        return _rounded_down(safe * (max(share, 0.1) if self.order == "shuffle" else share)), safe


class AdalineRegressor(Adaline):
    """The same rule on targets that are numbers, for `steps`, the tables and the pictures."""

    role = "regressor"

    def targets(self, labels: Sequence[Label]) -> tuple[list[Label], list[float]]:
        return [], [float(label) for label in labels]

    def predict(self, X: Rows) -> list[Label]:
        """Return the outputs. With no classes to separate, `cut_` is 0."""
        return list(map(FUNCTIONS[self.activation], self.decision_function(X)))


def _rounded_down(rate: float) -> float:
    """Keep one digit, so that the rate is easy to work with by hand."""
    digit, power = f"{rate:e}".split("e")
    return float(f"{digit[0]}e{power}")
