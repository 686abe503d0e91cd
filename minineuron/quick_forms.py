"""Appendix A: the arithmetic of `vectors`, made quick. You can read the chapters without it.

Each function is a plain formula, which its first line states. It is written to leave the looping to
Python's built-in functions, which run several times as fast as a `for` loop. Most trust that their
arguments have the right lengths.

>>> affine([[1, 2]], [[3, 4], [5, 6]], [10, 20])     # 3*1 + 4*2 + 10, and 5*1 + 6*2 + 20
[[21, 37]]
"""

import math
import operator
import sys
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, compress, repeat

from minineuron.vectors import Matrix, Vector

if sys.version_info >= (3, 12):
    sumprod = math.sumprod
else:

    def sumprod(a: Vector, b: Vector, /) -> float:
        """Return a . b. Newer Pythons have this built in."""
        total: float = sum(map(operator.mul, a, b))
        return total


def dot_rows(A: Matrix, B: Matrix) -> list[list[float]]:
    """Dot each row of A with each row of B. Books write this as A times B transposed."""
    return [list(map(sumprod, repeat(row), B)) for row in A]


def is_sparse(A: Matrix, units: int) -> bool:
    """Say, from three of its rows, whether skipping A's zeros would save these units any time."""
    large = len(A) >= 4 and len(A[0]) >= 24 and units >= 8  # finding the zeros takes time too
    return large and [*A[0], *A[len(A) // 2], *A[-1]].count(0.0) > 0.7 * 3 * len(A[0])


def sparse_matmul(A: Iterable[Vector], B: Matrix) -> Iterator[Iterable[float]]:
    """Yield the rows of A times B, skipping the zeros in A: most pixels, or one-hot features.

    >>> [list(row) for row in sparse_matmul([[0, 2, 0, 3]], [[9], [4], [9], [5]])]    # 2*4 + 3*5
    [[23]]
    """
    zeros = [0.0] * len(B[0])
    for row in A:
        nonzero = list(filter(None, row))
        yield map(sumprod, repeat(nonzero), zip(*compress(B, row))) if nonzero else zeros


def affine(X: Matrix, W: Matrix, b: Vector) -> list[list[float]]:
    """Return W x + b for each row x of X."""
    check_widths(X, W)
    units = list(zip(W, b))
    match len(W[0]):  # a short sum is quicker to write out than to call for
        case 1:
            return [[u * x + bias for [u], bias in units] for [x] in X]
        case 2:
            return [[u * x + v * y + bias for [u, v], bias in units] for [x, y] in X]
        case 3:
            return [[u * x + v * y + w * z + bias for [u, v, w], bias in units] for [x, y, z] in X]
        case _ if is_sparse(X, len(W)):
            return [[*map(operator.add, row, b)] for row in sparse_matmul(X, list(zip(*W)))]
        case _:
            return [[sumprod(w, x) + bias for w, bias in units] for x in X]


def check_widths(X: Matrix, W: Matrix) -> None:
    """Raise an error unless each row of X has one input for each of a unit's weights."""
    widths = {*map(len, X), *map(len, W)}
    if len(widths) > 1:
        raise ValueError(
            f"The rows of inputs and of weights have lengths {sorted(widths)}. "
            "Give every unit one weight for each input."
        )


def matmul(A: Matrix, B: Matrix) -> list[list[float]]:
    """Return the matrix product, just as `vectors.matmul` does."""
    columns = list(zip(*B))
    return affine(A, columns, [0] * len(columns)) if columns else [[] for _ in A]


def mean_products(A: Matrix, B: Matrix) -> list[list[float]]:
    """Return the mean over the rows of a[i] * b[j], in row i and column j."""
    rows, columns = float(len(A)), list(zip(*B))
    if is_sparse(B, len(A[0])):
        shares = [[entry / rows for entry in a] for a in A]
        return list(map(list, zip(*sparse_matmul(columns, shares))))
    return [[sumprod(a, b) / rows for b in columns] for a in zip(*A)]


def column_means(A: Matrix) -> list[float]:
    """Return the mean of each column."""
    return [sum(column) / len(A) for column in zip(*A)]


def entries(A: Matrix) -> list[float]:
    """Return the rows of A, end to end."""
    return list(chain.from_iterable(A))


def differences(A: Matrix, B: Matrix) -> list[list[float]]:
    """Return A - B, entry by entry."""
    return [[*map(operator.sub, a, b)] for a, b in zip(A, B)]


def multiply(A: Matrix, B: Matrix) -> list[list[float]]:
    """Multiply two matrices entry by entry: the Hadamard product."""
    return [[*map(operator.mul, a, b)] for a, b in zip(A, B)]


def apply(function: Callable[[float], float], A: Matrix) -> list[list[float]]:
    """Return the function of each entry of A."""
    return [[function(entry) for entry in row] for row in A]


def add_scaled(a: Vector, factor: float, b: Vector) -> list[float]:
    """Return a + factor * b."""
    return [start + factor * change for start, change in zip(a, b)]


def towards(a: Vector, b: Vector, share: float) -> list[float]:
    """Return a + share * (b - a), the point that share of the way from a to b."""
    return [start + share * (end - start) for start, end in zip(a, b)]


def distances(point: Vector, others: Matrix) -> list[float]:
    """Return the distance from the point to each of the others."""
    return list(map(math.dist, repeat(tuple(point)), others))
