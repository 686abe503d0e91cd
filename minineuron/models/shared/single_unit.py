"""What the models of one unit share: two classes, a line, and a record of each update."""

from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from minineuron.gates import Neuron
from minineuron.models.shared.base import Classifier, arrays_out, check_results
from minineuron.models.shared.conventions import Tie, fires
from minineuron.models.shared.training import Training
from minineuron.perceptron import Line
from minineuron.rounding import net_input
from minineuron.support.checks import Rows, Values, check_number, check_vector
from minineuron.support.labels import Label, check_classes, check_labels, check_two
from minineuron.support.text import some
from minineuron.vectors import Vector

Self = TypeVar("Self", bound="SingleUnit")
Number = TypeVar("Number", float, list[float])  # one, or one for each class


@dataclass(frozen=True, slots=True)
class Step(Generic[Number]):
    """One update: row `index` had this `score`, and these are the new weights and bias."""

    epoch: int
    index: int
    score: Number
    weights: list[Number]
    bias: Number

    @property
    def alphas(self) -> list[Number]:
        """The dual's name for its weights. It has one for each row, not for each feature."""
        return self.weights


@dataclass(eq=False)
class SingleUnit(Classifier):
    """A unit whose state in training is its line, unless it has its own `adopt` and `line`."""

    binary = True

    training_: Training = field(init=False, repr=False)
    neuron_: Neuron = field(init=False, repr=False)  # in the units trained on

    def adopt(self, state: Any) -> None:
        """Take one of the states of this model's run as what it has learned."""
        self.neuron_ = Neuron(*state)

    def at(self: Self, state: object) -> Self:
        """Return a copy of the model as it was in one of those states."""
        then = copy(self)
        then.adopt(state)
        return then

    def line(self) -> Neuron:
        """Return the fitted weights and bias, in the units trained on."""
        return self.neuron_

    def targets(self, labels: Sequence[Label]) -> tuple[list[Label], list[float]]:
        """Return the classes, and each row's sign. With a start, one class is enough."""
        has_start = getattr(self, "weights", None) is not None
        named = getattr(self, "classes", None)
        seen = set(labels)
        classes: list[Label]
        if named is not None:
            classes = named_classes(named, labels)
        elif seen == {"-", "+"} or (has_start and seen < {"-", "+"}):
            classes = ["-", "+"]  # sorting would make "-" the positive one
        elif has_start and len(seen) == 1 and labels[0] in (-1, 0, 1):
            classes = [-1 if labels[0] == -1 else 0, 1]
        else:
            classes = check_classes(labels)
        advice = f"Use OneVsRest({type(self).__name__}()), or keep two of the classes."
        regress = "" if isinstance(classes[0], str) else " To predict a number, use MLPRegressor."
        check_two(classes, advice + regress)
        return classes, [1.0 if label == classes[1] else -1.0 for label in labels]

    def is_linear(self) -> bool:
        return getattr(self, "kernel", "linear") == "linear"

    @arrays_out
    def decision_function(self, X: Rows) -> list[float]:
        """Return each row's score. Above zero means the second class."""
        line, points = self.deciding_line(), self.inputs_.points(X)
        return check_results([net_input(line.weights, line.bias, point) for point in points])

    @arrays_out
    def predict(self, X: Rows) -> list[Label]:
        tie: Tie = getattr(self, "tie", "positive")
        scores, labels = self.decision_function(X), self.labels
        return [labels[fires(score, tie)] for score in scores]

    @property
    def weights_(self) -> list[float]:
        """The fitted weights, in the units of X."""
        return self.inputs_.restore_line(self.line())[0]

    @property
    def bias_(self) -> float:
        return self.inputs_.restore_line(self.line())[1]

    def boundary(self) -> Line:
        """Return the line on which the prediction changes, in the units of X."""
        return self.inputs_.restore_line(self.deciding_line())

    def deciding_line(self) -> Neuron:
        """Return the neuron whose net input is `decision_function`, in the units trained on."""
        return self.line()

    def steps(self, X: Rows, y: Values) -> Iterator[Step[float]]:
        """Yield each update that `fit` would make. The model itself is left as it is."""
        for visit, point in self.each_update(X, y):
            weights, bias = visit.before
            yield Step(visit.epoch, visit.index, net_input(weights, bias, point), *visit.after)


def starting_line(weights: Vector | None, bias: float, features: int) -> Line:
    start = [0] * features if weights is None else weights
    return check_vector(start, "weights", features, each="feature"), check_number("bias", bias)


def named_classes(named: Values, labels: Sequence[Label]) -> list[Label]:
    """Check a `classes` setting against the labels of the rows."""
    classes = check_labels(named, "classes")
    if not 1 < len(set(classes)) == len(classes) or set(labels) - set(classes):
        raise ValueError(f"classes is {some(map(repr, classes))}. List every class in y, once.")
    return classes
