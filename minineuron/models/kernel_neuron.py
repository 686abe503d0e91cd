"""What a dual perceptron learns: a neuron that compares each new row with its support rows."""

import math
from dataclasses import dataclass
from typing import Literal

from minineuron import kernels
from minineuron.gates import Neuron
from minineuron.vectors import Matrix, Vector, dot, net_input, transpose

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
        if self.kernel.name == "linear":
            line = self.primal()
            return [net_input(line.weights, line.bias, point) for point in points]
        rows = (self.kernel.values(point, self.support) for point in points)
        return [net_input(self.weights, self.bias, row) for row in rows]

    def primal(self) -> Neuron:
        """Return the plain neuron that equals this one under the linear kernel."""
        return Neuron([dot(self.weights, column) for column in transpose(self.support)], self.bias)
