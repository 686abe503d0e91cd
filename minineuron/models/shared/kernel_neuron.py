"""What a dual perceptron learns: a tally and, from it, a neuron made of its support rows."""

import math
from array import array
from dataclasses import dataclass
from typing import Literal, NamedTuple

from minineuron import dual, kernels
from minineuron.gates import Neuron
from minineuron.models.shared.epochs import finite
from minineuron.quick_forms import add_scaled
from minineuron.rounding import net_input, on_paper
from minineuron.vectors import Matrix, Vector, transpose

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
