"""Ridge regression: the straight line with the least   squared error + penalty * w . w

Its weights solve (X'X + penalty * I) w = X'y. The penalty is chosen by the evidence, which is how
likely y is if the weights and the noise are random: noisy targets get a high one, and exact targets
get almost none. Y must be centred. X is centred here, so that the line needs no bias.

>>> [[weight]] = ridge([[-1.0], [0.0], [1.0]], [[-2.0], [0.0], [2.0]])
>>> round(weight, 4)
2.0
"""

import math
from functools import cache

from minineuron.quick_forms import (
    add_scaled,
    column_means,
    differences,
    dot_rows,
    is_sparse,
    sparse_matmul,
    sumprod,
)
from minineuron.vectors import Matrix, Vector, transpose

PENALTIES = [4.0**power for power in range(-10, 4)]  # for each row: from exact to a flat line

Triangle = list[tuple[Vector, float]]  # each row's entries left of the diagonal, and the one on it


def ridge(X: Matrix, Y: Matrix, penalties: Vector = PENALTIES) -> Matrix:
    """Return a row of weights for each column of Y."""
    centred, wide = differences(X, [column_means(X)] * len(X)), len(X[0]) > len(X)
    columns = transpose(centred)
    # With more features than rows, the dual has fewer equations: w = X' (XX' + penalty * I)^-1 y.
    vectors = centred if wide else columns
    if is_sparse(X, len(columns)) and not wide:  # centring just one side gives the same products
        gram = [list(row)[: i + 1] for i, row in enumerate(sparse_matmul(zip(*X), centred))]
    else:
        gram = [dot_rows([vector], vectors[: i + 1])[0] for i, vector in enumerate(vectors)]
    factor = cache(lambda penalty: _cholesky(gram, penalty))

    def line(y: Vector) -> Vector:
        totals = y if wide else dot_rows([y], columns)[0]

        def cost(penalty: float) -> float:
            """Return -2 log(evidence): a cost for the line's freedom, plus one for its errors."""
            z = _substitute(factor(penalty), totals)
            freedom = sum(math.log(pivot * pivot / penalty) for _, pivot in factor(penalty))
            left = penalty * sumprod(z, z) if wide else sumprod(y, y) - sumprod(z, z)
            # Two rows make every penalty equally likely. Once rounded, the first then wins.
            return round(freedom + (len(X) - 1) * math.log(max(left, 1e-300)), 6)

        choices = [len(X) * share for share in penalties]
        best = min(choices[::4], key=cost)  # each try is slow, so look widely and then nearby
        for step in 2, 1:
            at = choices.index(best)
            best = min(choices[max(0, at - step) : at + step + 1 : step], key=cost)
        weights = _solve(factor(best), totals)
        return dot_rows([weights], columns)[0] if wide else weights

    return [line(y) for y in transpose(Y)]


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
