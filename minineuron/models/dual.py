"""The dual perceptron as a model. It works out only as much of the Gram matrix as it needs."""

import math
from array import array
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from operator import getitem
from typing import Literal, NamedTuple

from minineuron import dual, kernels
from minineuron.gates import Neuron
from minineuron.models.shared import conventions
from minineuron.models.shared.base import NotFittedError, arrays_out, check_results, finite
from minineuron.models.shared.conventions import AnyPerceptron, Keep, Order, Tie
from minineuron.models.shared.single_unit import SingleUnit, Step
from minineuron.models.shared.training import Detail, Event
from minineuron.quick_forms import add_scaled
from minineuron.rounding import net_input, on_paper
from minineuron.support.checks import Rows, Values, check_limit, check_number, check_positive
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


@dataclass(frozen=True, kw_only=True)
class KernelNeuron(Neuron):
    """It weighs the kernel's value for each support row, by that row's alpha * y."""

    kernel: NamedKernel
    support: Matrix

    def net_input(self, inputs: Vector) -> float:
        return net_input(self.weights, self.bias, self.kernel.values(inputs, self.support))

    def __post_init__(self) -> None:
        """Skip a Neuron's checks: a run makes many of these, from numbers that it can trust."""


class RunningTally(NamedTuple):
    """The alphas and the bias, with running sums that save adding up every score afresh."""

    alphas: list[float]
    bias: float
    sums: list[float]  # each row's score, without the bias
    size: float  # the most that the terms of any score can add up to
    problem: tuple[NamedKernel, Matrix, Vector]  # the kernel, the rows and their signs

    def score(self, row: int) -> float:
        """A running sum gathers rounding error, so one that may be a tie is added up afresh."""
        running = finite(self.sums[row] + self.bias)
        if on_paper(running, self.size) or not self.size:
            return running
        _, points, _ = self.problem
        return self.neuron().net_input(points[row])

    def neuron(self) -> KernelNeuron:
        kernel, points, signs = self.problem
        support = [point for point, alpha in zip(points, self.alphas) if alpha]
        weights = [weight for weight in dual.coefficients(self.alphas, signs) if weight]
        return KernelNeuron(weights, self.bias, kernel=kernel, support=support)


@dataclass(eq=False)
class DualPerceptron(SingleUnit, AnyPerceptron):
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
        points = self.begin(X, self.standardize)
        self.classes_, signs = self.targets(labels_for(points, y))
        rate = check_positive("learning_rate", self.learning_rate)
        tie, margin = self.tie, check_number("margin", self.margin, least=0)
        kernel, rows = self.kernel_for(points), list(range(len(points)))

        @cache
        def gram_row(i: int) -> tuple[Vector, float]:
            values = kernel.values(points[i], points)
            return array("d", values), max(map(abs, values))  # an array needs less memory

        def next_update(old: RunningTally, left: Iterator[int]) -> tuple[int, RunningTally] | None:
            # The sums are already added up, so a row's is only looked up.
            for i in conventions.doubtful(left, getitem, old.sums, old.bias, rows, signs, margin):
                if conventions.mistake_signal(old.score(i), signs[i], tie, margin):
                    values, largest = gram_row(i)
                    alphas, bias = dual.update(old.alphas, old.bias, i, signs[i], rate)
                    bias = bias if self.learn_bias else old.bias
                    sums = add_scaled(old.sums, rate * signs[i], values)
                    size = finite(old.size + rate * (largest + 1))
                    return i, RunningTally(alphas, bias, sums, size, old.problem)
            return None

        def scores(tally: RunningTally) -> list[float]:
            return list(map(tally.score, rows))

        def wrong(tally: RunningTally) -> int:
            doubtful = conventions.doubtful(rows, getitem, tally.sums, tally.bias, rows, signs)
            return sum(conventions.fires(tally.score(i), tie) != (signs[i] > 0) for i in doubtful)

        # The alphas only ever grow, so it is the scores that come round in a cycle.
        zeros = [0.0] * len(rows)
        start = RunningTally(zeros, 0.0, zeros, 0.0, (kernel, points, signs))
        yield from self.until_converged(next_update, start, len(rows), scores, wrong, detail)

    def adopt(self, state: RunningTally) -> None:
        self.alphas_, self.neuron_ = state.alphas, state.neuron()

    def steps(self, X: Rows, y: Values) -> Iterator[Step[float]]:
        """Yield each update that `fit` would make. The model itself is left as it is."""
        for visit, _ in self.each_update(X, y):
            score = visit.before.score(visit.index)
            yield Step(visit.epoch, visit.index, score, visit.after.alphas, visit.after.bias)

    @arrays_out
    def gram_matrix(self, X: Rows) -> list[list[float]]:
        """Return the kernel's value for every pair of rows."""
        points = replace(self).begin(X, self.standardize)
        kernel = self.kernel_for(points)
        return [kernel.values(point, points) for point in points]

    def kernel_for(self, points: Matrix) -> NamedKernel:
        """Return the kernel that these settings give on these points."""
        advice = "Use a sample of them, a Perceptron or an MLPClassifier."
        check_limit(len(points), MOST_ROWS, "rows for the dual perceptron", advice)
        usual = 1 / len(points[0]) if self.kernel == "rbf" else 1.0
        gamma = usual if self.gamma is None else check_positive("gamma", self.gamma)
        return NamedKernel(self.kernel, self.degree, gamma)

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
        neuron = self.neuron_
        columns = transpose(neuron.support) or [[]] * self.inputs_.features
        return Neuron([net_input(neuron.weights, 0.0, column) for column in columns], neuron.bias)

    @arrays_out
    def decision_function(self, X: Rows) -> list[float]:
        if self.neuron_.kernel.name == "linear":
            return super().decision_function(X)
        return check_results(list(map(self.neuron_.net_input, self.inputs_.points(X))))
