"""Ridge regression: the straight line with the least   squared error + penalty * w . w

Its weights solve (X'X + penalty * I) w = X'y. The penalty is chosen by the evidence, which is how
likely y is if the weights and the noise are random: noisy targets get a high one, and exact targets
get almost none. X and Y must be centred, so that the line needs no bias.

>>> [[weight]] = ridge([[-1.0], [0.0], [1.0]], [[-2.0], [0.0], [2.0]])
>>> round(weight, 4)
2.0
"""

import math

from minineuron.quick_forms import add_scaled, dot_rows, sumprod
from minineuron.vectors import Matrix, Vector, transpose

PENALTIES = [4.0**power for power in range(-10, 4)]  # for each row: from exact to a flat line

Triangle = list[tuple[Vector, float]]  # each row's entries left of the diagonal, and the one on it


def ridge(X: Matrix, Y: Matrix, penalties: Vector = PENALTIES) -> Matrix:
    """Return a row of weights for each column of Y."""
    columns, targets, wide = transpose(X), transpose(Y), len(X[0]) > len(X)
    # With more features than rows, the dual has fewer equations: w = X' (XX' + penalty * I)^-1 y.
    vectors, totals = (X, targets) if wide else (columns, dot_rows(targets, columns))
    gram = [dot_rows([vector], vectors[: i + 1])[0] for i, vector in enumerate(vectors)]
    tried = []
    for penalty in (len(X) * share for share in penalties):
        L = _cholesky(gram, penalty)
        weights = [_solve(L, total) for total in totals]
        if wide:
            weights = dot_rows(weights, columns)
        # -2 log(evidence) is a cost for the line's freedom plus a cost for what it leaves.
        freedom = sum(math.log(pivot * pivot / penalty) for _, pivot in L)
        left = [sumprod(y, y) - sumprod(y, fit) for y, fit in zip(targets, dot_rows(weights, X))]
        costs = [freedom + (len(X) - 1) * math.log(max(each, 1e-300)) for each in left]
        tried.append(list(zip(costs, weights)))
    # Two rows make every penalty equally likely. The first, which fits them, is then taken.
    return [min(lines, key=lambda line: round(line[0], 6))[1] for lines in zip(*tried)]


def _cholesky(gram: Matrix, penalty: float) -> Triangle:
    """Return the lower triangle L for which L L' = gram + penalty * I."""
    L: Triangle = []
    for products in gram:
        row = _substitute(L, products)
        L.append((row, math.sqrt(products[-1] + penalty - sumprod(row, row))))
    return L


def _substitute(L: Triangle, totals: Vector) -> list[float]:
    """Solve L z = totals, from the top row down."""
    z: list[float] = []
    for (row, pivot), total in zip(L, totals):
        z.append((total - sumprod(row, z)) / pivot)
    return z


def _solve(L: Triangle, totals: Vector) -> list[float]:
    """Solve L L' w = totals: first L z = totals, and then L' w = z from the bottom row up."""
    z, w = _substitute(L, totals), []
    for row, pivot in reversed(L):
        w.append(z.pop() / pivot)
        z = add_scaled(z, -w[-1], row)
    return w[::-1]
