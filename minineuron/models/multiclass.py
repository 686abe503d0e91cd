"""More than two classes: each has a unit, and the highest score wins. The first wins a tie.

MulticlassPerceptron trains its lines together. OneVsRest trains each unit against the rest.
"""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from itertools import chain, zip_longest
from typing import Any

from minineuron.gates import Neuron
from minineuron.models.shared.base import Classifier, arrays_out, check_results, finite
from minineuron.models.shared.conventions import AnyPerceptron, Keep, Order, updated
from minineuron.models.shared.single_unit import SingleUnit, Step, named_classes, starting_line
from minineuron.models.shared.training import Detail, Diverged, EpochEnd, Event, Start, Training
from minineuron.perceptron import Line, multiclass_errors
from minineuron.rounding import argmax, net_input
from minineuron.support.checks import Rows, Values, check_positive, check_rows, check_vector
from minineuron.support.labels import Label, check_classes, labels_for
from minineuron.support.text import some
from minineuron.vectors import Matrix, Vector, transpose


class HighestWins(Classifier):
    @abstractmethod
    def scores(self, points: Matrix) -> Matrix:
        """Return each class's scores for these points."""

    @arrays_out
    def decision_function(self, X: Rows) -> list[Any]:
        """Return each row's score for each class. For two, return the second minus the first."""
        rows = transpose(self.scores(self.inputs_.points(X)))
        return [net_input([-1, 1], 0.0, row) if len(row) == 2 else row for row in rows]

    @arrays_out
    def predict(self, X: Rows) -> list[Label]:
        rows, labels = transpose(self.scores(self.inputs_.points(X))), self.labels
        return [labels[argmax(row)] for row in rows]


@dataclass(eq=False)
class MulticlassPerceptron(HighestWins, AnyPerceptron):
    """At a mistake, the row is added to the true class's line and taken from the winner's.

    weights   a row for each class to start from, in the order of `classes_`
    bias      where every class's bias starts, or one for each
    classes   the classes in that order, where the rows do not show them all

    The other settings are the Perceptron's.

    >>> MulticlassPerceptron().fit([[0, 0], [5, 0], [0, 5]], ["a", "b", "c"]).predict([[6, 0]])
    ['b']
    """

    learning_rate: float = 1.0
    max_epochs: int = 1000
    weights: Matrix | None = None
    bias: float | Vector = 0.0
    order: Order = "sweep"
    keep: Keep = "best"
    standardize: bool = False
    seed: int = 0
    learn_bias: bool = True
    classes: Sequence[Label] | None = None

    neurons_: list[Neuron] = field(init=False, repr=False)  # in the units trained on
    training_: Training = field(init=False, repr=False)

    def events(self, X: Rows, y: Values, detail: Detail = "epochs") -> Iterator[Event]:
        points = self.begin(X, self.standardize)
        labels = labels_for(points, y)
        self.classes_ = self._classes(labels)
        targets = list(map(self.classes_.index, labels))
        start = self._start(len(self.classes_), self.inputs_.features)
        rate = check_positive("learning_rate", self.learning_rate)

        def next_update(lines: list[Line], indexes: Iterable[int]) -> tuple[int, list[Line]] | None:
            for index in indexes:
                x = points[index]
                errors = multiclass_errors(_scores(lines, x), targets[index])
                if any(errors):
                    return index, [
                        updated(line, x, error, rate, self.learn_bias) if error else line
                        for line, error in zip(lines, errors)
                    ]
            return None

        def numbers(lines: list[Line]) -> list[float]:
            return [number for weights, bias in lines for number in (*weights, bias)]

        def wrong(lines: list[Line]) -> int:
            return sum(argmax(_scores(lines, x)) != target for x, target in zip(points, targets))

        yield from self.until_converged(next_update, start, len(points), numbers, wrong, detail)

    def adopt(self, state: list[Line]) -> None:
        self.neurons_ = [Neuron(*line) for line in state]

    def steps(self, X: Rows, y: Values) -> Iterator[Step[list[float]]]:
        """Yield each update that `fit` would make. The model itself is left as it is."""
        for visit, point in self.each_update(X, y):
            weights, biases = map(list, zip(*visit.after))
            yield Step(visit.epoch, visit.index, _scores(visit.before, point), weights, biases)

    def scores(self, points: Matrix) -> Matrix:
        scores = ([net_input(n.weights, n.bias, x) for x in points] for n in self.neurons_)
        return list(map(check_results, scores))

    @property
    def weights_(self) -> list[list[float]]:
        """A row of weights for each class, in the units of X."""
        return [self.inputs_.restore_line(neuron)[0] for neuron in self.neurons_]

    @property
    def bias_(self) -> list[float]:
        return [self.inputs_.restore_line(neuron)[1] for neuron in self.neurons_]

    def _classes(self, labels: list[Label]) -> list[Label]:
        """An exercise may show only some of its classes. Numbered ones can be filled in."""
        if self.classes is not None:
            return named_classes(self.classes, labels)
        units = 0 if self.weights is None else len(check_rows(self.weights, "weights"))
        for first in (0, 1) if len(set(labels)) < units else ():
            if set(labels) <= set(range(first, first + units)):
                return list(range(first, first + units))
        return sorted(set(labels)) if units > 1 else check_classes(labels)

    def _start(self, units: int, features: int) -> list[Line]:
        given = [[0.0] * features] * units if self.weights is None else self.weights
        rows = check_rows(given, "weights")
        if len(rows) != units:
            raise ValueError("Give a row of weights for each class, or set classes (--classes).")
        biases = self.bias if isinstance(self.bias, Iterable) else [self.bias] * units
        pairs = zip(rows, check_vector(biases, "bias", units, each="class"))
        return [starting_line(weights, bias, features) for weights, bias in pairs]


def _scores(lines: list[Line], point: Vector) -> list[float]:
    found = [net_input(weights, bias, point) for weights, bias in lines]
    finite(sum(found))
    return found


@dataclass(eq=False)
class OneVsRest(HighestWins):
    """Fits a copy of `model` for each class. The copies are in `models_`.

    >>> from minineuron import Perceptron
    >>> OneVsRest(Perceptron()).fit([[0, 0], [5, 0], [0, 5]], ["a", "b", "c"]).predict([[6, 0]])
    ['b']
    """

    model: SingleUnit

    models_: list[SingleUnit] = field(init=False, repr=False)

    def events(self, X: Rows, y: Values, detail: Detail = "epochs") -> Iterator[Event]:
        """The units have the visits, so there are none here."""
        if not isinstance(self.model, SingleUnit):
            raise ValueError("OneVsRest takes Perceptron(), DualPerceptron(), Adaline() or Hebb().")
        rows = self.begin(X, standardize=False)
        labels = labels_for(rows, y)
        self.classes_ = check_classes(labels)
        units = [replace(self.model) for _ in self.classes_]
        detail = "epochs" if detail in ("updates", "rows") else detail
        sides = ([label == chosen for label in labels] for chosen in self.classes_)
        runs = [unit.events(rows, side, detail) for unit, side in zip(units, sides)]
        # Side by side, the whole model can be used after each epoch. One after another, only one
        # unit at a time holds its copy of the rows.
        stages = [chain(*runs)] if detail == "result" else zip_longest(*runs)
        for epoch, events in enumerate(stages):
            if failure := next((event for event in events if isinstance(event, Diverged)), None):
                yield failure
                return
            self.models_ = list(map(copy, units))  # so that a copy of this model stays as it is
            if epoch == 0 and detail != "result":
                yield Start(self.models_)
            else:
                yield EpochEnd(self.training_.epochs, self.training_)

    def warning(self) -> str:
        stuck = {label: m.warning() for label, m in zip(self.classes_, self.models_) if m.warning()}
        if not stuck:
            return ""
        names, first = some(map(repr, stuck)), next(iter(stuck.values()))
        return f"The units for these classes did not converge: {names}. The first says: {first}"

    def scores(self, points: Matrix) -> Matrix:
        return [model.decision_function(points) for model in self.models_]

    @property
    def training_(self) -> Training:
        """The runs added together. It has converged only if every one of them has."""
        runs = [model.training_ for model in self.models_]
        stops = [run.stop for run in runs if run.stop != "converged"]
        epochs = max(run.epochs for run in runs)
        # A unit that has stopped makes no more mistakes, but its loss stays as it was.
        rests = [0 if run.measure == "mistakes" else run.history[-1] for run in runs]
        histories = [run.history + [rest] * (epochs - run.epochs) for run, rest in zip(runs, rests)]
        return Training(
            stop="running" if "running" in stops else stops[0] if stops else "converged",
            measure=runs[0].measure,
            history=list(map(sum, zip(*histories))),
            updates=sum(run.updates for run in runs),
            checks=sum(run.checks or 0 for run in runs) or None,
        )
