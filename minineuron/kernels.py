"""Kernels: dot products taken in a larger space, without ever going there.

No line splits XOR. Give each row the extra feature x1*x2, and one does. A nonlinear kernel K(u, v)
is the dot product that two rows would have after features like that were added, and it costs
hardly more than the plain one. That is the kernel trick, and the next chapter puts it to work.

    linear       K(u, v) = u . v
    polynomial   K(u, v) = (gamma * u . v + 1) ^ degree      adds products of the features
    rbf          K(u, v) = exp(-gamma * |u - v|^2)           1 for equal rows, near 0 for far ones

>>> polynomial([1.0, 2.0], [3.0, 4.0])     # (11 + 1)^2
144.0
"""

from collections.abc import Callable
from math import dist, exp

from minineuron.rounding import dot_on_paper
from minineuron.vectors import Matrix, Vector

Kernel = Callable[[Vector, Vector], float]


def linear(u: Vector, v: Vector) -> float:
    return dot_on_paper(u, v)  # u . v, which is exactly 0 where it is 0 by hand


def polynomial(u: Vector, v: Vector, degree: int = 2, gamma: float = 1.0) -> float:
    return (gamma * linear(u, v) + 1.0) ** degree


def rbf(u: Vector, v: Vector, gamma: float = 1.0) -> float:
    """The radial basis function, or Gaussian, kernel."""
    gap = dist(u, v)
    return exp(-gamma * gap * gap)


def gram_matrix(X: Matrix, kernel: Kernel = linear) -> list[list[float]]:
    """Return the kernel's value for every pair of rows.

    >>> gram_matrix([[3.0, 3.0], [1.0, 1.0]])
    [[18.0, 6.0], [6.0, 2.0]]
    """
    gram = []
    for row in X:
        gram.append([kernel(row, other) for other in X])
    return gram
