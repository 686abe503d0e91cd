"""Vectors and matrices, as lists of floats and lists of rows.

Nearly all that a neural network does is the dot product,

    a . b = a1*b1 + a2*b2 + ...

>>> dot([1.0, 2.0], [3.0, 4.0])     # 1*3 + 2*4
11.0

No function changes its arguments, and unequal lengths are an error.
"""

import math
import operator
import sys
from collections.abc import Sequence
from itertools import repeat

Vector = Sequence[float]
Matrix = Sequence[Vector]

# `sumprod` is `dot` for inner loops, whose lengths have been checked already.
if sys.version_info >= (3, 12):
    sumprod = math.sumprod  # the formula below, in C
else:

    def sumprod(a: Vector, b: Vector, /) -> float:
        total: float = sum(map(operator.mul, a, b))
        return total


def dot(a: Vector, b: Vector) -> float:
    """Return the sum of the products of matching entries.

    >>> dot([1.0, 0.0], [0.0, 1.0])     # at right angles
    0.0
    """
    _match(a, b)
    return sumprod(a, b)


def add(a: Vector, b: Vector) -> list[float]:
    """Return a + b.

    >>> add([1.0, 2.0], [10.0, 20.0])
    [11.0, 22.0]
    """
    _match(a, b)
    return list(map(operator.add, a, b))


def subtract(a: Vector, b: Vector) -> list[float]:
    """Return a - b.

    >>> subtract([10.0, 20.0], [1.0, 2.0])
    [9.0, 18.0]
    """
    _match(a, b)
    return list(map(operator.sub, a, b))


def scale(factor: float, a: Vector) -> list[float]:
    """Return factor * a.

    >>> scale(3.0, [1.0, 2.0])
    [3.0, 6.0]
    """
    return [factor * entry for entry in a]


def add_scaled(a: Vector, factor: float, b: Vector) -> list[float]:
    """Return a + factor * b, the shape of most learning rules: `add` and `scale` in one pass.

    >>> add_scaled([1.0, 2.0], 0.5, [10.0, 20.0])
    [6.0, 12.0]
    """
    _match(a, b)
    return [start + factor * change for start, change in zip(a, b)]


def towards(a: Vector, b: Vector, share: float) -> list[float]:
    """Return a + share * (b - a), the point that share of the way from a to b.

    >>> towards([0.0, 10.0], [4.0, 20.0], 0.25)
    [1.0, 12.5]
    """
    _match(a, b)
    return [start + share * (end - start) for start, end in zip(a, b)]


def norm(a: Vector) -> float:
    """Return the length of a, the square root of a . a.

    >>> norm([3.0, 4.0])
    5.0
    """
    return math.hypot(*a)


def unit_vector(a: Vector) -> list[float]:
    """Return the vector of length 1 that points the same way as a.

    >>> unit_vector([3.0, 4.0])
    [0.6, 0.8]
    """
    length = norm(a)
    return [entry / length for entry in a]


def distance(a: Vector, b: Vector) -> float:
    """Return the length of a - b.

    >>> distance([1.0, 1.0], [4.0, 5.0])
    5.0
    """
    _match(a, b)
    return math.dist(a, b)


def distances(point: Vector, others: Matrix) -> list[float]:
    """Return the `distance` from the point to each of the others, looping in C.

    >>> distances([0.0, 0.0], [[3.0, 4.0], [0.0, 1.0]])
    [5.0, 1.0]
    """
    return list(map(math.dist, repeat(tuple(point)), others))


def nearest(point: Vector, others: Matrix) -> tuple[int, float]:
    """Return the index of the closest of the others (the first, in a tie), and its distance.

    >>> nearest([0.0, 0.0], [[3.0, 4.0], [0.0, 2.0]])
    (1, 2.0)
    """
    gaps = distances(point, others)
    least = min(gaps)
    return gaps.index(least), least


def argmax(a: Vector) -> int:
    """Return the index of the largest entry: the first, in a tie.

    >>> argmax([0.2, 0.7, 0.1])
    1
    """
    return a.index(max(a))


def mean(a: Vector) -> float:
    """Return the average entry.

    >>> mean([1.0, 2.0, 6.0])
    3.0
    """
    return sum(a) / len(a)


def transpose(A: Matrix) -> list[list[float]]:
    """Return the columns of A as rows.

    >>> transpose([[1, 2, 3], [4, 5, 6]])
    [[1, 4], [2, 5], [3, 6]]
    """
    try:
        return list(map(list, zip(*A, strict=True)))
    except ValueError:
        raise ValueError(
            f"The rows have lengths {sorted(set(map(len, A)))}. Give every row the same length."
        ) from None


def matmul(A: Matrix, B: Matrix) -> list[list[float]]:
    """Return the matrix product: each row of A dotted with each column of B.

    >>> matmul([[1, 2], [3, 4]], [[5, 6], [7, 8]])
    [[19, 22], [43, 50]]
    """
    if misfits := set(map(len, A)) - {len(B)}:
        raise ValueError(
            f"A row of A has {min(misfits)} entries but B has {len(B)} rows. Make the two the same."
        )
    columns = transpose(B)
    return [[sumprod(row, column) for column in columns] for row in A]


def _match(a: Vector, b: Vector) -> None:
    if len(a) != len(b):
        raise ValueError(
            f"The vectors have lengths {len(a)} and {len(b)}. Give both the same length."
        )
