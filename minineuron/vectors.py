"""Vectors and matrices, as lists of floats and lists of rows.

Nearly all that a neural network does is the dot product,

    a . b = a1*b1 + a2*b2 + ...

>>> dot([1.0, 2.0], [3.0, 4.0])     # 1*3 + 2*4
11.0

No function changes its arguments. Read as far as `matmul`, and come back for the rest when a later
chapter uses it: those are the same sums, made quick or guarded against rounding.
"""

import math
import operator
import sys
from collections.abc import Callable, Sequence
from itertools import chain, repeat

Vector = Sequence[float]
Matrix = Sequence[Vector]


def dot(a: Vector, b: Vector) -> float:
    """Return the sum of the products of matching entries."""
    check_same_length(a, b)
    products = [p * q for p, q in zip(a, b)]
    return on_paper(sum(products), size=sum(map(abs, products)))  # the sum, less rounding error


def add(a: Vector, b: Vector) -> list[float]:
    """Return a + b, entry by entry."""
    check_same_length(a, b)
    return list(map(operator.add, a, b))


def subtract(a: Vector, b: Vector) -> list[float]:
    """Return a - b, entry by entry."""
    check_same_length(a, b)
    return list(map(operator.sub, a, b))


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
    if len(lengths := set(map(len, A))) > 1:
        raise ValueError(f"The rows have lengths {sorted(lengths)}. Give all the same length.")
    return list(map(list, zip(*A)))


def matmul(A: Matrix, B: Matrix) -> list[list[float]]:
    """Return the matrix product: each row of A dotted with each column of B.

    >>> matmul([[1, 2], [3, 4]], [[5, 6], [7, 8]])     # 1*5 + 2*7 = 19
    [[19, 22], [43, 50]]
    """
    if misfits := set(map(len, A)) - {len(B)}:
        raise ValueError(
            f"A row of A has {min(misfits)} entries but B has {len(B)} rows. Make the two the same."
        )
    columns = transpose(B)
    return affine(A, columns, [0] * len(columns)) if columns else [[] for _ in A]


def check_same_length(a: Vector, b: Vector) -> None:
    """Raise an error unless every entry of a has a partner in b."""
    if len(a) != len(b):
        raise ValueError(f"The vectors have lengths {len(a)} and {len(b)}. Make them the same.")


# The quick forms. They trust their lengths, and leave what looping they can to Python's C code.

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


def affine(X: Matrix, W: Matrix, b: Vector) -> list[list[float]]:
    """Return W x + b for each row x of X."""
    units = list(zip(W, b))
    match len(W[0]):  # a short sum is quicker to write out than to call for
        case 1:
            return [[u * x + bias for [u], bias in units] for [x] in X]
        case 2:
            return [[u * x + v * y + bias for [u, v], bias in units] for [x, y] in X]
        case 3:
            return [[u * x + v * y + w * z + bias for [u, v, w], bias in units] for [x, y, z] in X]
        case _:
            return [[sumprod(w, x) + bias for w, bias in units] for x in X]


def mean_products(A: Matrix, B: Matrix) -> list[list[float]]:
    """Return the mean over the rows of a[i] * b[j], in row i and column j."""
    rows, columns = float(len(A)), list(zip(*B))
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


# The guarded forms. Floats are binary and cannot hold 0.1 exactly, so Python makes 0.7 + 0.1 - 0.8
# into -0.0000000000000001. That is harmless until we ask which side of 0 it lies, as a neuron does.

ROUNDING = 1e-12  # a float keeps 16 digits, which leaves 4 for errors to pile up in
SURELY_REAL = 0.5  # rounding leaves less than this, so whole numbers stay exact however large


def on_paper(total: float, size: float) -> float:
    """Return a sum, or 0 if beside the `size` of its terms it can only be rounding error.

    >>> on_paper(0.7 + 0.1 - 0.8, size=0.7 + 0.1 + 0.8)
    0.0
    """
    return 0.0 if abs(total) < SURELY_REAL and abs(total) <= ROUNDING * abs(size) else total


def net_input(weights: Vector, bias: float, x: Vector) -> float:
    """Return w . x + b, which is 0 here if it is 0 on paper."""
    total = sumprod(weights, x) + bias
    if abs(total) >= SURELY_REAL:  # the usual case, which is spared a second sum
        return total
    return on_paper(total, size=sum(map(abs, map(operator.mul, weights, x))) + abs(bias))


def nudge(weights: Vector, factor: float, x: Vector) -> list[float]:
    """Return weights + factor * x. A weight that comes back to 0 on paper is 0."""
    return list(map(on_paper, add_scaled(weights, factor, x), weights))


def tidy(value: float) -> float:
    """Return the short decimal that a value is on paper, or the value itself if there is none.

    >>> tidy(0.1 + 0.2), tidy(1 / 3)
    (0.3, 0.3333333333333333)
    """
    short = float(f"{value:.9g}")
    return short if on_paper(value - short, size=value) == 0 else value


def argmax(a: Vector) -> int:
    """Return the index of the largest entry: the first, if several are equal on paper.

    >>> argmax([0.2, 0.3, 0.1 + 0.2])
    1
    """
    largest = max(a)
    index = a.index(largest)
    while index and on_paper(largest - max(a[:index]), largest) == 0:  # an earlier one is as large
        index = a.index(max(a[:index]))
    return index


def nearest(point: Vector, others: Matrix) -> tuple[int, float]:
    """Return the index of the closest of the others (the first, in a tie), and its distance.

    >>> nearest([0.0, 0.0], [[3.0, 4.0], [0.0, 2.0]])
    (1, 2.0)
    """
    gaps = distances(point, others)
    least = min(gaps)
    index, size = gaps.index(least), math.hypot(*point) + least
    while index and on_paper(min(gaps[:index]) - least, size) == 0:  # an earlier one is as near
        index = gaps.index(min(gaps[:index]))
    return index, least
