"""Training a copy of a model again, to see what it was like on the way."""

import copy
import warnings
from dataclasses import dataclass, field, replace
from typing import Generic, NamedTuple, TypeVar

from minineuron import dual
from minineuron.models.adaline import Adaline
from minineuron.models.hopfield import Hopfield
from minineuron.models.shared.base import Model
from minineuron.models.shared.epochs import Visit, Watch
from minineuron.models.shared.inputs import Inputs, learn_inputs
from minineuron.models.shared.mlp_base import MLPBase
from minineuron.models.shared.single_unit import SingleUnit
from minineuron.models.shared.training import ConvergenceWarning, OnEpoch
from minineuron.perceptron import Line
from minineuron.quick_forms import matmul
from minineuron.support.checks import Rows, Values, check_rows
from minineuron.support.labels import Label, check_labels
from minineuron.vectors import Matrix, Vector

M = TypeVar("M", bound=Model)
MLP = TypeVar("MLP", bound=MLPBase)

RUNAWAY = 10  # Adaline has diverged if its loss ends at this many times the first
GROWTH = 1.08  # from the epoch of one snapshot to that of the next


@dataclass
class Recorder(Generic[M]):
    """An `on_epoch` that keeps snapshots: every early epoch, then ever fewer as learning slows."""

    model: M
    then: OnEpoch | None = None  # another callback, to pass each epoch on to
    snapshots: dict[int, M] = field(default_factory=dict)  # by epoch
    diverged: bool = False

    def __call__(self, epoch: int, value: float) -> None:
        if epoch >= GROWTH * next(reversed(self.snapshots), 0):
            self.snapshots[epoch] = copy.copy(self.model)
        if self.then:
            self.then(epoch, value)


def record(model: M, X: Rows, y: Values | None, **options: object) -> Recorder[M]:
    """Fit a copy. Only the model's settings matter, so it need not have been fitted."""
    if not isinstance(model, Model) or not hasattr(model, "fit") or isinstance(model, Hopfield):
        raise ValueError(
            f"{model!r:.60} does not learn epoch by epoch. Give a model such as MLPClassifier() "
            "first, then X and y."
        )
    recorder = Recorder(trial := replace(model))
    if isinstance(trial, Adaline) and y is not None:  # followed so, it may diverge or fit numbers
        run = trace(trial, check_rows(X), check_labels(y), most_updates=0, on_epoch=recorder)
        recorder.diverged = run.diverged
        if run.epochs:
            return recorder
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # the picture shows how it went
        trial.fit(X, y, on_epoch=recorder, **options)
    return recorder


def untrained(model: MLP, X: Rows, y: Values) -> MLP:
    """Return an MLP at its initialisation, which one epoch at next to no rate leaves as it is."""
    return replace(model, learning_rate=1e-12, max_epochs=1).fit(X, y)


class Update(NamedTuple):
    epoch: int
    row: int
    line: Line


class Trace(NamedTuple):
    """The lines that one unit went through, in the units trained on."""

    start: Line
    updates: list[Update]  # the first of them, up to one more than were asked for
    epochs: list[Line]
    diverged: bool
    inputs: Inputs
    targets: Vector
    cut: float  # the net input at which the prediction changes

    def boundary(self, line: Line) -> Line:
        """Return where a line changes its prediction, in the units of X."""
        return self.inputs.restore_line(line[0], line[1] - self.cut)


def is_linear(model: object) -> bool:
    return isinstance(model, SingleUnit) and getattr(model, "kernel", "linear") == "linear"


def trace(
    trial: SingleUnit,
    rows: Matrix,
    labels: list[Label],
    most_updates: int,
    on_epoch: OnEpoch | None = None,
) -> Trace:
    """Fit a copy that the caller has made, to the end of its run or until its numbers explode."""
    if hasattr(trial, "keep"):
        trial.set_params(keep="last")
    inputs, points = learn_inputs(rows, getattr(trial, "standardize", False))
    visits, epochs, diverged = list[Visit[Line]](), [], False

    def note(visit: Visit[Line]) -> None:
        if len(visits) <= most_updates:
            visits.append(visit)

    try:
        for training in trial.fit_by_epoch(rows, labels, Watch(note)):
            neuron = trial.line()
            epochs.append((list(neuron.weights), neuron.bias))
            if on_epoch:
                on_epoch(training.epochs, training.history[-1])
    except ValueError:
        if not visits or not isinstance(trial, Adaline):  # then a setting or a row is at fault
            raise
        diverged = True
    if isinstance(trial, Adaline):
        targets = trial.targets(labels, continuous=True)[1]
        limit = RUNAWAY * trial.mean_loss(visits[0].before, points, targets)
        diverged = diverged or (trial.activation == "identity" and training.history[-1] > limit > 0)
    else:
        targets = [1.0 if label == trial.classes_[1] else -1.0 for label in labels]

    def primal(state: Line) -> Line:
        """The dual's state is a tally of the rows."""
        if not hasattr(trial, "alphas_"):
            return state
        return matmul([dual.coefficients(state[0], targets)], points)[0], state[1]

    updates = [Update(visit.epoch, visit.index, primal(visit.after)) for visit in visits]
    start = primal(visits[0].before) if visits else epochs[0]
    return Trace(start, updates, epochs, diverged, inputs, targets, getattr(trial, "cut_", 0.0))


def evenly(count: int, most: int) -> list[int]:
    """Return no more than `most` indexes out of `count`, with the first and the last.

    >>> evenly(9, most=3), evenly(2, most=3)
    ([0, 4, 8], [0, 1])
    """
    return sorted({round((count - 1) * n / (most - 1)) for n in range(most)})
