"""The dual perceptron as a model. It works out only as much of the Gram matrix as it needs."""

import math
from array import array
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from operator import getitem
from typing import Literal, NamedTuple

from minineuron import dual, kernels
from minineuron.gates import Neuron
from minineuron.models.perceptron import advice_for
from minineuron.models.shared.base import NotFittedError
from minineuron.models.shared.conventions import (
    Keep,
    Order,
    Tie,
    check_margin,
    finite,
    is_wrong,
    mistake_signal,
    next_doubtful,
    until_converged,
)
from minineuron.models.shared.inputs import learn_inputs
from minineuron.models.shared.single_unit import SingleUnit, two_classes
from minineuron.models.shared.training import Detail, Event, visits
from minineuron.quick_forms import add_scaled
from minineuron.rounding import net_input, on_paper
from minineuron.support import checks
from minineuron.support.checks import Rows, Values
from minineuron.support.labels import labels_for
from minineuron.vectors import Matrix, Vector, transpose

MOST_ROWS = 5000  # the Gram matrix can grow to rows * rows numbers: 200 MB at this size
KernelName = Literal["linear", "polynomial", "rbf"]


@dataclass(frozen=True)
class NamedKernel:
    """One of the kernels, with its settings."""

    name: KernelName = "linear"
    degree: int = 2
    gamma: float = 1.0

    def values(self, a: Vector, others: Matrix) -> list[float]:
        """Return K(a, b) for each b of the others."""
        if self.name == "linear":
            return [kernels.linear(a, b) for b in others]
        if self.name == "rbf":
            return [kernels.rbf(a, b, self.gamma) for b in others]
        try:
            return [kernels.polynomial(a, b, self.degree, self.gamma) for b in others]
        except OverflowError:
            return [math.inf] * len(others)  # as a product that overflows is; callers report both


@dataclass(frozen=True)
class KernelNeuron:
    """Each support row's weight is its alpha * y."""

    kernel: NamedKernel
    support: Matrix
    weights: Vector
    bias: float

    def net_inputs(self, points: Matrix) -> list[float]:
        if self.kernel.name == "linear" and self.support:
            line = self.primal()
            return [net_input(line.weights, line.bias, point) for point in points]
        rows = (self.kernel.values(point, self.support) for point in points)
        return [net_input(self.weights, self.bias, row) for row in rows]

    def primal(self) -> Neuron:
        """Return the plain neuron that equals this one under the linear kernel."""
        columns = transpose(self.support)
        return Neuron([net_input(self.weights, 0.0, column) for column in columns], self.bias)


class GramRows(dict[int, tuple[Vector, float]]):
    """Each row of the Gram matrix and its largest entry, worked out when it is first needed."""

    def __init__(self, kernel: NamedKernel, points: Matrix, signs: Vector) -> None:
        self.kernel, self.points, self.signs = kernel, points, signs

    def __missing__(self, index: int) -> tuple[Vector, float]:
        values = self.kernel.values(self.points[index], self.points)
        self[index] = array("d", values), max(map(abs, values))  # a quarter of the memory
        return self[index]


class RunningTally(NamedTuple):
    """The alphas and the bias, with running sums that save adding up every score afresh."""

    alphas: list[float]
    bias: float
    sums: list[float]  # each row's score, without the bias
    size: float  # the most that the terms of any score can add up to
    gram: GramRows

    def updated(self, row: int, rate: float, learn_bias: bool) -> "RunningTally":
        """Return the tally after one more mistake on this row."""
        (values, largest), sign = self.gram[row], self.gram.signs[row]
        alphas, bias = dual.update(self.alphas, self.bias, row, sign, rate)
        size = finite(self.size + rate * (largest + 1))
        sums = add_scaled(self.sums, rate * sign, values)
        return RunningTally(alphas, bias if learn_bias else self.bias, sums, size, self.gram)

    def score(self, row: int) -> float:
        """A running sum gathers rounding error, so one that may be a tie is added up afresh."""
        running = finite(self.sums[row] + self.bias)
        if on_paper(running, self.size) or not self.size:
            return running
        neuron = self.neuron()
        values = neuron.kernel.values(self.gram.points[row], neuron.support)
        return net_input(neuron.weights, neuron.bias, values)

    def neuron(self) -> KernelNeuron:
        support = [point for point, alpha in zip(self.gram.points, self.alphas) if alpha]
        weights = [weight for weight in dual.coefficients(self.alphas, self.gram.signs) if weight]
        return KernelNeuron(self.gram.kernel, support, weights, self.bias)


@dataclass(frozen=True, slots=True)
class DualStep:
    """One update: row `index` had this `score`, and these are the new alphas and bias."""

    epoch: int
    index: int
    score: float
    alphas: list[float]
    bias: float


@dataclass(eq=False)
class DualPerceptron(SingleUnit):
    """A perceptron with a kernel: "linear", "polynomial" or "rbf".

    `gamma` is 1 by default, or 1 / features for "rbf", which suits standardised features.
    The other settings are the Perceptron's.

    >>> X = [[0, 0], [0, 1], [1, 0], [1, 1]]
    >>> DualPerceptron(kernel="rbf").fit(X, [0, 1, 1, 0]).predict(X)
    [0, 1, 1, 0]
    """

    kernel: KernelName = "linear"
    degree: int = 2
    gamma: float | None = None
    learning_rate: float = 1.0
    max_epochs: int = 1000
    order: Order = "sweep"
    tie: Tie = "mistake"
    keep: Keep = "best"
    standardize: bool = False
    seed: int = 0
    margin: float = 0.0
    learn_bias: bool = True

    alphas_: list[float] = field(init=False, repr=False)
    neuron_: KernelNeuron = field(init=False, repr=False)  # in the units trained on

    def events(self, X: Rows, y: Values, detail: Detail = "epochs") -> Iterator[Event]:
        self.inputs_, points = learn_inputs(X, self.standardize)
        self.classes_, signs = two_classes(labels_for(points, y), self, has_start=False)
        rate = checks.check_positive("learning_rate", self.learning_rate)
        tie, margin = self.tie, check_margin(self.margin, self.tie)
        learn_bias = checks.check_flag("learn_bias", self.learn_bias)
        gram, rows = GramRows(self.kernel_for(points), points, signs), list(range(len(points)))

        def next_update(
            tally: RunningTally, waiting: Iterator[int]
        ) -> tuple[int, RunningTally] | None:
            while True:  # the sums are already added up, so a row's is only looked up
                i = next_doubtful(waiting, getitem, tally.sums, tally.bias, rows, signs, margin)
                if i is None:
                    return None
                if mistake_signal(tally.score(i), signs[i], tie, margin):
                    return i, tally.updated(i, rate, learn_bias)

        def scores(tally: RunningTally) -> list[float]:
            return list(map(tally.score, rows))

        def wrong(tally: RunningTally) -> Iterator[bool]:
            find = partial(next_doubtful, iter(rows), getitem, tally.sums, tally.bias, rows, signs)
            return (is_wrong(tally.score(i), signs[i], tie) for i in iter(find, None))

        # The alphas only ever grow, so it is the scores that come round in a cycle.
        start = RunningTally([0.0] * len(rows), 0.0, [0.0] * len(rows), 0.0, gram)
        yield from until_converged(self, next_update, start, len(rows), scores, wrong, detail)

    def adopt(self, state: RunningTally) -> None:
        self.alphas_, self.neuron_ = state.alphas, state.neuron()

    def steps(self, X: Rows, y: Values) -> Iterator[DualStep]:
        """Yield each update that `fit` would make. The model itself is left as it is."""
        for visit in visits(replace(self).events(X, y, "updates")):
            score = visit.before.score(visit.index)
            yield DualStep(visit.epoch, visit.index, score, visit.after.alphas, visit.after.bias)

    def gram_matrix(self, X: Rows) -> list[list[float]]:
        """Return the kernel's value for every pair of rows."""
        _, points = learn_inputs(X, self.standardize)
        kernel = self.kernel_for(points)
        return [kernel.values(point, points) for point in points]

    def kernel_for(self, points: Matrix) -> NamedKernel:
        """Return the kernel that these settings give on these points."""
        if len(points) > MOST_ROWS:
            raise ValueError(
                f"The dual perceptron takes at most {MOST_ROWS:,} rows, and X has "
                f"{len(points):,}. Use a sample of them, a Perceptron or an MLPClassifier."
            )
        checks.check_choice("kernel", self.kernel, KernelName)
        usual = 1 / len(points[0]) if self.kernel == "rbf" else 1.0
        gamma = usual if self.gamma is None else checks.check_positive("gamma", self.gamma)
        return NamedKernel(self.kernel, checks.check_whole("degree", self.degree), gamma)

    @property
    def support_(self) -> list[int]:
        """The indexes of the rows that carry weight: those that were ever a mistake."""
        return [index for index, alpha in enumerate(self.alphas_) if alpha]

    @property
    def bias_(self) -> float:
        return super().bias_ if self.neuron_.kernel.name == "linear" else self.neuron_.bias

    def line(self) -> Neuron:
        if self.neuron_.kernel.name != "linear":
            raise NotFittedError("Only the linear kernel has weights_. See alphas_ and support_.")
        return self.neuron_.primal() if self.support_ else Neuron([0.0] * self.inputs_.features)

    def is_linear(self) -> bool:
        return self.kernel == "linear"

    def advice(self, keeps: str = "It keeps its") -> str:
        return advice_for(self, keeps, self.standardize, self.is_linear())

    def _scores(self, points: Matrix) -> list[float]:
        return self.neuron_.net_inputs(points)
