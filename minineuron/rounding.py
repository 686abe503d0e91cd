"""Appendix B: sums that come out as they do on paper. You can read the chapters without it.

Floats are binary and cannot hold 0.1 exactly, so Python's answers can be a tiny bit off:

>>> 0.7 + 0.1 - 0.8
-1.1102230246251565e-16

That is harmless until we ask which side of 0 a sum lies, as a neuron does, or which of two equal
numbers is the larger. The functions here give the answer that you would get by hand.
"""

import math
import operator

from minineuron.quick_forms import check_widths, distances, sumprod
from minineuron.vectors import Matrix, Vector, norm

ROUNDING = 1e-12  # a float keeps 16 digits, which leaves 4 for errors to pile up in
SURELY_REAL = 0.5  # rounding leaves less than this, so whole numbers stay exact however large


def on_paper(total: float, size: float) -> float:
    """Return a sum, or 0 if beside the `size` of its terms it can only be rounding error.

    >>> on_paper(0.7 + 0.1 - 0.8, size=0.7 + 0.1 + 0.8)
    0.0
    """
    return 0.0 if abs(total) < SURELY_REAL and abs(total) <= ROUNDING * abs(size) else total


def plus(a: float, b: float) -> float:
    """Return a + b, which is 0 here if it is 0 on paper.

    >>> plus(0.1 + 0.2, -0.3)
    0.0
    """
    return on_paper(a + b, a)


def net_input(weights: Vector, bias: float, x: Vector) -> float:
    """Return w . x + b, which is 0 here if it is 0 on paper."""
    total = sumprod(weights, x) + bias
    if abs(total) >= SURELY_REAL:  # the usual case, which is spared a second sum
        return total
    return on_paper(total, size=sum(map(abs, map(operator.mul, weights, x))) + abs(bias))


def affine_on_paper(X: Matrix, W: Matrix, b: Vector) -> list[list[float]]:
    """Return W x + b for each row x of X: the `net_input` of each unit of a layer."""
    check_widths(X, W)
    units, longest, largest = list(zip(W, b)), max(map(norm, W)), max(map(abs, b))
    rows = []
    for x in X:
        totals = [sumprod(w, x) + bias for w, bias in units]
        # No unit's terms add up to more than this size, so one test clears nearly every row.
        if on_paper(min(map(abs, totals)), size=longest * norm(x) + largest) == 0:
            totals = [net_input(w, bias, x) for w, bias in units]
        rows.append(totals)
    return rows


def dot_on_paper(a: Vector, b: Vector) -> float:
    """Return a . b, which is 0 here if it is 0 on paper."""
    return net_input(a, 0.0, b)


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
