"""Three or more classes from two-class units: train one for each class against the rest.

    predicted class = the one whose unit gives the highest score

>>> from minineuron import Perceptron
>>> X = [[0, 0], [5, 0], [0, 5]]
>>> OneVsRest(Perceptron()).fit(X, ["a", "b", "c"]).predict([[6, 0]])
['b']
"""

import warnings
from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass, field, replace
from itertools import zip_longest

from minineuron.models.shared.base import Model
from minineuron.models.shared.inputs import learn_inputs
from minineuron.models.shared.scores import accuracy
from minineuron.models.shared.single_unit import SingleUnit
from minineuron.models.shared.training import ConvergenceWarning, OnEpoch, Stop, Training
from minineuron.rounding import argmax
from minineuron.support.checks import Rows, Values
from minineuron.support.labels import Label, check_classes, labels_for
from minineuron.support.text import some
from minineuron.vectors import transpose


@dataclass(eq=False)
class OneVsRest(Model):
    """Fits a copy of `model` for each class. The copies are in `models_`."""

    model: SingleUnit

    classes_: list[Label] = field(init=False, repr=False)
    models_: list[SingleUnit] = field(init=False, repr=False)

    def fit(self, X: Rows, y: Values, on_epoch: OnEpoch | None = None) -> "OneVsRest":
        if not isinstance(self.model, SingleUnit):
            raise ValueError(
                f"OneVsRest takes Perceptron(), DualPerceptron(), Adaline() or Hebb(), not "
                f"{self.model!r:.60}. The others handle any number of classes by themselves."
            )
        self._fit(self._fit_by_epoch(X, y, live=on_epoch is not None), on_epoch)
        stuck = {label: m.advice() for label, m in zip(self.classes_, self.models_) if m.advice()}
        if stuck:
            message = f"The units for these classes did not converge: {some(map(repr, stuck))}."
            advice = next(iter(stuck.values())).replace("It keeps its", "They keep their")
            warnings.warn(f"{message} {advice}", ConvergenceWarning, stacklevel=2)
        return self

    def _fit_by_epoch(self, X: Rows, y: Values, live: bool) -> Iterator[Training]:
        inputs, rows = learn_inputs(X, standardize=False)
        classes, indices = check_classes(labels_for(rows, y))
        members = [replace(self.model) for _ in classes]
        self.inputs_, self.classes_, self.models_ = inputs, classes, members
        runs = [
            member.fit_by_epoch(rows, [index == chosen for index in indices])
            for chosen, member in enumerate(members)
        ]
        if live:  # in step, so that the whole model can be used after each epoch
            yield from (self.training_ for _ in zip_longest(*runs))
        else:  # one after another, so that only one holds its copy of the rows
            for run in runs:
                yield from run

    def __copy__(self) -> "OneVsRest":
        """Copy the units too, so that a copy taken inside `on_epoch` stays as it is."""
        twin = replace(self)
        vars(twin).update(vars(self))
        if "models_" in vars(self):
            twin.models_ = list(map(copy, self.models_))
        return twin

    def decision_function(self, X: Rows) -> list[list[float]]:
        """Return each row's score for each class."""
        rows = self.inputs_.points(X)
        return transpose([model.decision_function(rows) for model in self.models_])

    def predict(self, X: Rows) -> list[Label]:
        return [self.classes_[argmax(scores)] for scores in self.decision_function(X)]

    def score(self, X: Rows, y: Values) -> float:
        """Return the share of rows predicted right."""
        return accuracy(y, self.predict(X), self.classes_)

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
