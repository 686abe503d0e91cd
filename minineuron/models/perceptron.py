"""The perceptron: move a line towards each point that it gets wrong.

A point x has a sign y, +1 or -1, and a score w . x + b. If y * score <= 0, it is a mistake:

    w <- w + rate * y * x
    b <- b + rate * y

From zero, the point (3, 3) with sign +1 scores 0, so the first update is to w = (3, 3), b = 1:

>>> next(Perceptron().steps([[3, 3], [4, 3], [1, 1]], [+1, +1, -1]))
Step(epoch=1, index=0, score=0.0, weights=[3.0, 3.0], bias=1.0)
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from minineuron.gates import Neuron
from minineuron.models.inputs import inputs_of
from minineuron.models.perceptron_base import PerceptronBase, Run, Task, Tie, excused
from minineuron.models.training import OnEpoch
from minineuron.models.walk import Walk
from minineuron.support.checks import Rows, Values, check_number, check_vector
from minineuron.vectors import Matrix, Vector, add_scaled, sumprod


def learn(
    weights: list[float], bias: float, task: Task, tie: Tie, walk: Walk[Step]
) -> Iterator[Step]:
    """The perceptron rule. The walk chooses the rows to check, and decides when to stop."""
    points, signs, rate = task.points, task.signs, task.rate
    for stretch in walk.stretches(start=Step(0, 0, 0.0, weights, bias)):
        for index in stretch:
            score = sumprod(weights, points[index]) + bias
            if signs[index] * score > 0.0 or excused(score, signs[index], tie):
                continue
            weights = add_scaled(weights, rate * signs[index], points[index])
            bias += rate * signs[index]
            yield walk.record(Step(walk.epoch, index, score, weights, bias))
            if walk.restarts:
                break


@dataclass(frozen=True, slots=True)
class Step:
    """One update: row `index` had this `score`, and these are the new weights and bias."""

    epoch: int
    index: int
    score: float
    weights: list[float]
    bias: float

    @property
    def state(self) -> tuple[float, ...]:
        return (*self.weights, self.bias)


@dataclass(kw_only=True, eq=False)
class Perceptron(PerceptronBase):
    """A line between two classes, starting from `weights` (zeros, by default) and `bias`.

    The other settings are described in PerceptronBase.

    >>> model = Perceptron().fit([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 0, 0, 1])
    >>> model.weights_, model.bias_, model.predict([[1, 1]])
    ([3.0, 2.0], -4.0, [1])
    """

    weights: Vector | None = None
    bias: float = 0.0

    neuron_: Neuron = field(init=False, repr=False)  # in the units trained on

    def fit(self, X: Rows, y: Values, on_epoch: OnEpoch | None = None) -> Perceptron:
        run = self.start(X, y, on_epoch)
        points = run.task.points
        kept = self._finish(run, lambda step: Neuron(step.weights, step.bias).net_inputs(points))
        self.neuron_ = Neuron(kept.weights, kept.bias)
        self._warn()
        return self

    def steps(self, X: Rows, y: Values) -> Iterator[Step]:
        """Yield each update that `fit` would make. The model itself is left as it is."""
        return self.start(X, y).steps

    def start(self, X: Rows, y: Values, on_epoch: OnEpoch | None = None) -> Run[Step]:
        """Set up the run that `fit`, `steps`, the worked tables and the pictures all follow."""
        task = self._task(X, y)
        features = task.inputs.features
        weights = check_vector([0] * features if self.weights is None else self.weights, "weights")
        if len(weights) != features:
            raise ValueError(
                f"There are {len(weights)} starting weights but X has {features} features. "
                "Give one weight for each feature."
            )
        walk: Walk[Step] = self._walk(task, on_epoch)
        bias = check_number("bias", self.bias)
        return Run(task, walk, learn(weights, bias, task, self.tie, walk))

    @property
    def weights_(self) -> list[float]:
        """The fitted weights, in the units of X."""
        return inputs_of(self).restore_line(self.neuron_.weights, self.neuron_.bias)[0]

    @property
    def bias_(self) -> float:
        return inputs_of(self).restore_line(self.neuron_.weights, self.neuron_.bias)[1]

    def _scores(self, points: Matrix) -> list[float]:
        return self.neuron_.net_inputs(points)
