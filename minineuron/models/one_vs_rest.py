"""Three or more classes from two-class units: train one for each class against the rest.

    predicted class = the one whose unit gives the highest score

>>> from minineuron import Perceptron
>>> X = [[0, 0], [5, 0], [0, 5]]
>>> OneVsRest(Perceptron()).fit(X, ["a", "b", "c"]).predict([[6, 0]])
['b']
"""

from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass, field, replace
from itertools import chain, zip_longest

from minineuron.models.shared.base import Classifier
from minineuron.models.shared.single_unit import SingleUnit
from minineuron.models.shared.training import (
    Detail,
    Diverged,
    EpochEnd,
    Event,
    Start,
    Stop,
    Training,
)
from minineuron.rounding import argmax
from minineuron.support.checks import Rows, Values
from minineuron.support.labels import Label, check_classes, labels_for
from minineuron.support.text import some
from minineuron.vectors import transpose


@dataclass(eq=False)
class OneVsRest(Classifier):
    """Fits a copy of `model` for each class. The copies are in `models_`."""

    model: SingleUnit

    models_: list[SingleUnit] = field(init=False, repr=False)

    def events(self, X: Rows, y: Values, detail: Detail = "epochs") -> Iterator[Event]:
        """The units have the visits, so there are none here."""
        if not isinstance(self.model, SingleUnit):
            raise ValueError(
                f"OneVsRest takes Perceptron(), DualPerceptron(), Adaline() or Hebb(), not "
                f"{self.model!r:.60}. The others handle any number of classes by themselves."
            )
        rows = self.begin(X, standardize=False)
        self.classes_, indices = check_classes(labels_for(rows, y))
        units = [replace(self.model) for _ in self.classes_]
        detail = "epochs" if detail in ("updates", "rows") else detail
        sides = ([index == chosen for index in indices] for chosen in range(len(units)))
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

    def decision_function(self, X: Rows) -> list[list[float]]:
        """Return each row's score for each class."""
        rows = self.inputs_.points(X)
        return transpose([model.decision_function(rows) for model in self.models_])

    def predict(self, X: Rows) -> list[Label]:
        return [self.classes_[argmax(scores)] for scores in self.decision_function(X)]

    @property
    def training_(self) -> Training:
        """The runs added together. It has converged only if every one of them has."""
        runs = [model.training_ for model in self.models_]
        stops: list[Stop] = [run.stop for run in runs if run.stop != "converged"] or ["converged"]
        epochs = max(run.epochs for run in runs)
        # A unit that has stopped makes no more mistakes, but its loss stays as it was.
        rests = [0 if run.measure == "mistakes" else run.history[-1] for run in runs]
        histories = [run.history + [rest] * (epochs - run.epochs) for run, rest in zip(runs, rests)]
        return Training(
            stop="running" if "running" in stops else stops[0],
            measure=runs[0].measure,
            history=list(map(sum, zip(*histories))),
            updates=sum(run.updates for run in runs),
            checks=sum(run.checks or 0 for run in runs) or None,
        )
