"""What the primal and the dual perceptron share: the settings, the pocket, and prediction."""

import math
import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Generic, Literal

from minineuron.activations import step
from minineuron.models.inputs import Inputs, check_results, inputs_of, learn_inputs
from minineuron.models.scores import accuracy
from minineuron.models.training import ConvergenceWarning, OnEpoch, Training
from minineuron.models.walk import Order, StepT, Walk
from minineuron.support.checks import (
    Rows,
    Values,
    check_choice,
    check_positive,
    check_seed,
    check_whole,
)
from minineuron.support.labels import Label, check_signs, labels_for
from minineuron.vectors import Matrix, Vector

Tie = Literal["mistake", "positive"]
Keep = Literal["best", "last"]


def excused(score: float, sign: float, tie: Tie) -> bool:
    """Say whether this is a point exactly on the line that counts as right all the same."""
    return tie == "positive" and score == 0 and sign > 0


@dataclass(frozen=True)
class Task:
    """Checked training data: points in the units trained on, and their signs, -1 or +1."""

    inputs: Inputs
    points: list[list[float]]
    classes: list[Label]
    signs: list[float]
    rate: float


@dataclass(frozen=True)
class Run(Generic[StepT]):
    """Training, ready to go. It advances as `steps` is read, and `walk` keeps the record."""

    task: Task
    walk: Walk[StepT]
    steps: Iterator[StepT]

    def finish(self) -> "Run[StepT]":
        for _ in self.steps:
            pass
        return self


@dataclass(kw_only=True, eq=False)
class PerceptronBase(ABC):
    """The settings of both perceptrons.

    order        "sweep", "restart" or "shuffle": see walk.py
    tie          a training score of exactly 0 is a "mistake", or counts as "positive"
    keep         after a run that does not converge, the "best" epoch's weights or the "last"
    standardize  train on features scaled to mean 0 and spread 1
    """

    learning_rate: float = 1.0
    max_epochs: int = 1000
    order: Order = "sweep"
    tie: Tie = "mistake"
    keep: Keep = "best"
    standardize: bool = False
    seed: int = 0

    inputs_: Inputs = field(init=False, repr=False)
    classes_: list[Label] = field(init=False, repr=False)
    training_: Training = field(init=False, repr=False)

    def decision_function(self, X: Rows) -> list[float]:
        """Return each row's score. Zero or more means the second class."""
        return check_results(self._scores(inputs_of(self).points(X)))

    def predict(self, X: Rows) -> list[Label]:
        return [self.classes_[step(score)] for score in self.decision_function(X)]

    def score(self, X: Rows, y: Values) -> float:
        """Return the share of rows predicted right."""
        return accuracy(y, self.predict(X), self.classes_)

    @abstractmethod
    def _scores(self, points: Matrix) -> list[float]: ...

    def _task(self, X: Rows, y: Values) -> Task:
        check_choice("order", self.order, Order)
        check_choice("tie", self.tie, Tie)
        check_choice("keep", self.keep, Keep)
        inputs, points = learn_inputs(X, self.standardize)
        advice = f"Use OneVsRest({type(self).__name__}()), or keep two of the classes."
        classes, signs = check_signs(labels_for(points, y), advice)
        rate = check_positive("learning_rate", self.learning_rate)
        return Task(inputs, points, classes, list(map(float, signs)), rate)

    def _walk(self, task: Task, on_epoch: OnEpoch | None) -> Walk[StepT]:
        epochs = check_whole("max_epochs", self.max_epochs)
        return Walk(len(task.points), self.order, epochs, check_seed(self.seed), on_epoch)

    def _finish(self, run: Run[StepT], scores_after: Callable[[StepT], Vector]) -> StepT:
        """Train to the end, and return the step to keep."""
        kept = run.finish().walk.latest
        if run.walk.stop != "converged" and self.keep == "best":
            # The pocket: of the epochs' ends, the earliest that gets the fewest rows wrong.
            wanted = [step(sign) for sign in run.task.signs]
            kept = min(
                run.walk.epoch_ends,
                key=lambda end: sum(step(s) != w for s, w in zip(scores_after(end), wanted)),
            )
        if not all(map(math.isfinite, scores_after(kept))):
            raise run.walk.overflow()
        self.inputs_, self.classes_ = run.task.inputs, run.task.classes
        self.training_ = run.walk.training()
        return kept

    def _warn(self) -> None:
        if self.training_.stop != "converged":
            message = f"{self.training_} It keeps its {self.keep} weights. {self.advice()}"
            warnings.warn(message, ConvergenceWarning, stacklevel=3)

    def advice(self) -> str:
        """Say what to try after a run that did not converge."""
        if self.training_.stop == "cycled":
            return "More epochs cannot help: try a curved kernel, or an MLPClassifier."
        tips = ['order="shuffle"'] if self.order != "shuffle" else []
        tips += [] if self.standardize else ["standardize=True"]
        return (
            f"Try {' and '.join(tips) or 'a higher max_epochs'}; "
            "separability(X, y) tells whether a line can split these rows."
        )
