"""Three or more classes from two-class perceptrons: train one for each class against the rest.

    predicted class = the one whose perceptron gives the highest score

>>> X = [[0, 0], [5, 0], [0, 5]]
>>> OneVsRest(Perceptron()).fit(X, ["a", "b", "c"]).predict([[6, 0]])
['b']
"""

import warnings
from dataclasses import dataclass, field, replace
from itertools import zip_longest

from minineuron.models.dual import DualPerceptron
from minineuron.models.inputs import Inputs, inputs_of
from minineuron.models.perceptron import Perceptron
from minineuron.models.scores import accuracy
from minineuron.models.training import ConvergenceWarning, OnEpoch, Training
from minineuron.support.checks import Rows, Values, check_rows, column_names
from minineuron.support.labels import Label, check_classes, labels_for
from minineuron.support.text import some
from minineuron.vectors import argmax, transpose


@dataclass(eq=False)
class OneVsRest:
    """Fits a copy of `model` for each class. The copies are in `models_`."""

    model: Perceptron | DualPerceptron

    inputs_: Inputs = field(init=False, repr=False)
    classes_: list[Label] = field(init=False, repr=False)
    models_: list[Perceptron | DualPerceptron] = field(init=False, repr=False)

    def fit(self, X: Rows, y: Values, on_epoch: OnEpoch | None = None) -> "OneVsRest":
        if not isinstance(self.model, (Perceptron, DualPerceptron)):
            raise ValueError(
                f"OneVsRest takes Perceptron() or DualPerceptron(), not {self.model!r:.60}. "
                "The other classifiers handle any number of classes by themselves."
            )
        rows = check_rows(X)
        classes, places = check_classes(labels_for(rows, y))
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)  # one warning, below, covers all
            self.models_ = [
                replace(self.model).fit(rows, [place == chosen for place in places], on_epoch)
                for chosen in range(len(classes))
            ]
        self.inputs_, self.classes_ = Inputs(len(rows[0]), column_names(X), None), classes
        self._warn()
        return self

    def decision_function(self, X: Rows) -> list[list[float]]:
        """Return each row's score for each class."""
        rows = inputs_of(self).points(X)
        return transpose([model.decision_function(rows) for model in self.models_])

    def predict(self, X: Rows) -> list[Label]:
        return [self.classes_[argmax(scores)] for scores in self.decision_function(X)]

    def score(self, X: Rows, y: Values) -> float:
        """Return the share of rows predicted right."""
        return accuracy(y, self.predict(X), self.classes_)

    @property
    def training_(self) -> Training:
        """The runs added together. It has converged only if every one of them has."""
        inputs_of(self)
        runs = [model.training_ for model in self.models_]
        return Training(
            stop=next((run.stop for run in runs if run.stop != "converged"), "converged"),
            measure="mistakes",
            history=list(map(sum, zip_longest(*(run.history for run in runs), fillvalue=0))),
            updates=sum(run.updates for run in runs),
            checks=sum(run.checks or 0 for run in runs),
        )

    def _warn(self) -> None:
        pairs = zip(self.classes_, self.models_)
        stuck = {label: model for label, model in pairs if model.training_.stop != "converged"}
        if stuck:
            message = (
                f"The perceptrons for these classes did not converge: {some(map(repr, stuck))}. "
                f"They keep their {self.model.keep} weights. {next(iter(stuck.values())).advice()}"
            )
            warnings.warn(message, ConvergenceWarning, stacklevel=3)
