"""Kernels: dot products taken in a larger space, without ever going there.

    linear       K(a, b) = a . b
    polynomial   K(a, b) = (gamma * a . b + 1) ^ degree
    rbf          K(a, b) = exp(-gamma * |a - b|^2)

>>> Kernel("polynomial", degree=2)([1.0, 2.0], [3.0, 4.0])     # (11 + 1)^2
144.0
"""

import math
from array import array
from dataclasses import dataclass
from typing import Literal

from minineuron.vectors import Matrix, Vector, sumprod

KernelName = Literal["linear", "polynomial", "rbf"]


@dataclass(frozen=True)
class Kernel:
    name: KernelName = "linear"
    degree: int = 2
    gamma: float = 1.0

    def __call__(self, a: Vector, b: Vector) -> float:
        if self.name == "linear":
            return sumprod(a, b)
        if self.name == "rbf":
            gap = math.dist(a, b)
            return math.exp(-self.gamma * gap * gap)
        try:
            return (self.gamma * sumprod(a, b) + 1.0) ** self.degree
        except OverflowError:
            return math.inf  # as a product that overflows is; the caller reports both


class Gram:
    """The matrix of K(point i, point j). A row is worked out when it is first asked for.

    >>> list(Gram(Kernel(), [[3.0, 3.0], [4.0, 3.0], [1.0, 1.0]]).row(0))
    [18.0, 21.0, 6.0]
    """

    def __init__(self, kernel: Kernel, points: Matrix) -> None:
        self.kernel, self.points = kernel, points
        self.rows: dict[int, Vector] = {}

    def row(self, i: int) -> Vector:
        known, kernel, point = self.rows, self.kernel, self.points[i]
        if i not in known:
            # The matrix is symmetric, so the rows known already hold part of this one.
            values = [
                known[j][i] if j in known else kernel(point, other)
                for j, other in enumerate(self.points)
            ]
            known[i] = array("d", values)  # a quarter of a list's memory
        return known[i]
