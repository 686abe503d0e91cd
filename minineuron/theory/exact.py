"""Solving linear equations without rounding, for the cases that floats cannot settle.

>>> solve([[Fraction(1), Fraction(1), Fraction(1)], [Fraction(1), Fraction(-2), Fraction(0)]])
[Fraction(2, 3), Fraction(1, 3)]
"""

import math
from collections.abc import Sequence
from fractions import Fraction


def solve(equations: Sequence[Sequence[Fraction]]) -> list[Fraction] | None:
    """Return a solution, or None if there is none. Each row is coefficients, then their total.

    Bareiss's elimination works in whole numbers, and its divisions always come out even.
    """
    rows = []
    for equation in equations:
        common = math.lcm(*(value.denominator for value in equation))
        rows.append([int(value * common) for value in equation])
    unknowns = len(rows[0]) - 1
    spare, pivots, previous = list(range(len(rows))), dict[int, int](), 1
    for column in range(unknowns):
        chosen = next((index for index in spare if rows[index][column]), None)
        if chosen is None:
            continue
        spare.remove(chosen)
        pivots[column], pivot = chosen, rows[chosen]
        for index, row in enumerate(rows):
            if index != chosen:
                rows[index] = [
                    (pivot[column] * a - row[column] * b) // previous for a, b in zip(row, pivot)
                ]
        previous = pivot[column]
    if any(rows[index][-1] for index in spare):
        return None
    return [
        Fraction(rows[pivots[column]][-1], previous) if column in pivots else Fraction(0)
        for column in range(unknowns)
    ]
