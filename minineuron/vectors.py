"""Vectors and matrices, as lists of floats and lists of rows.

Nearly all that a neural network does is the dot product,

    a . b = a1*b1 + a2*b2 + ...

>>> dot([1.0, 2.0], [3.0, 4.0])     # 1*3 + 2*4
11.0

No function changes its arguments: each returns a new number or a new list.
"""

import math
from collections.abc import Sequence, Sized

Vector = Sequence[float]
Matrix = Sequence[Vector]


def dot(a: Vector, b: Vector) -> float:
    """Return the sum of the products of matching entries."""
    check_same_length(a, b)
    return sum(p * q for p, q in zip(a, b))


def add(a: Vector, b: Vector) -> list[float]:
    """Return a + b, entry by entry."""
    check_same_length(a, b)
    return [p + q for p, q in zip(a, b)]


def subtract(a: Vector, b: Vector) -> list[float]:
    """Return a - b, entry by entry."""
    check_same_length(a, b)
    return [p - q for p, q in zip(a, b)]


def scale(factor: float, a: Vector) -> list[float]:
    """Return a, with every entry multiplied by the factor."""
    return [factor * entry for entry in a]


def mean(a: Vector) -> float:
    """Return the average entry."""
    return sum(a) / len(a)


def norm(a: Vector) -> float:
    """Return the length of a: the square root of a . a."""
    return math.hypot(*a)


def unit_vector(a: Vector) -> list[float]:
    """Return the vector of length 1 that points the same way as a."""
    length = norm(a)
    return [entry / length for entry in a]


def distance(a: Vector, b: Vector) -> float:
    """Return the length of a - b."""
    check_same_length(a, b)
    return math.dist(a, b)


def transpose(A: Matrix) -> list[list[float]]:
    """Return the columns of A as rows."""
    lengths = {len(row) for row in A}
    if len(lengths) > 1:
        raise ValueError(f"The rows have lengths {sorted(lengths)}. Give all the same length.")
    return [list(column) for column in zip(*A)]


def matmul(A: Matrix, B: Matrix) -> list[list[float]]:
    """Return the matrix product: each row of A dotted with each column of B.

    >>> matmul([[1, 2], [3, 4]], [[5, 6], [7, 8]])     # 1*5 + 2*7 = 19
    [[19, 22], [43, 50]]
    """
    columns = transpose(B)
    product = []
    for row in A:
        if len(row) != len(B):
            raise ValueError(
                f"A row of A has {len(row)} entries but B has {len(B)} rows. Make the two the same."
            )
        product.append([dot(row, column) for column in columns])
    return product


def check_same_length(a: Vector, b: Vector) -> None:
    """Raise an error unless every entry of a has a partner in b."""
    if len(a) != len(b):
        raise ValueError(f"The vectors have lengths {len(a)} and {len(b)}. Make them the same.")


def check_examples(X: Matrix, y: Sized) -> None:
    """Raise an error unless X is a table of rows, and y has a target for each row."""
    if len(X) != len(y):
        raise ValueError(f"X has {len(X)} rows but there are {len(y)} targets. Give one for each.")
    transpose(X)  # this refuses rows of different lengths
