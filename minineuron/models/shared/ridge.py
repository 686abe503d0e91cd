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

from minineuron.quick_forms import add_scaled, dot_rows, mean_products, sumprod
from minineuron.vectors import Matrix, Vector, mean, scale, subtract, transpose

PENALTIES = [4.0**power for power in range(-10, 4)]  # for each row: from exact to a flat line

Triangle = list[tuple[Vector, float]]  # each row's entries left of the diagonal, and the one on it


def ridge(X: Matrix, Y: Matrix, penalties: Vector = PENALTIES) -> Matrix:
    """Return a row of weights for each column of Y."""
    means, rows, wide = list(map(mean, zip(*X))), len(X), len(X[0]) > len(X)
    centred = [subtract(x, means) for x in X]
    if wide:  # the dual then has fewer equations: w = X' (XX' + penalty * I)^-1 y
        gram = dot_rows(centred, centred)
    else:  # centring one side is enough, and lets the other keep its zeros
        gram = [scale(rows, products) for products in mean_products(centred, X)]
    factor, columns = cache(lambda n: _cholesky(gram, rows * penalties[n])), transpose(centred)

    def line(y: Vector) -> Vector:
        totals = y if wide else dot_rows([y], columns)[0]

        def cost(n: int) -> float:
            """Return -2 log(evidence): a cost for the line's freedom, plus one for its errors."""
            penalty, z = rows * penalties[n], _substitute(factor(n), totals)
            freedom = sum(math.log(pivot * pivot / penalty) for _, pivot in factor(n))
            left = penalty * sumprod(z, z) if wide else sumprod(y, y) - sumprod(z, z)
            # Two rows make every penalty equally likely. Once rounded, the first then wins.
            return round(freedom + (rows - 1) * math.log(max(left, 1e-300)), 6)

        best, last = 0, len(penalties) - 1
        for step, reach in (4, last), (2, 2), (1, 1):  # each try is slow: look widely, then nearby
            best = min(range(max(0, best - reach), min(last, best + reach) + 1, step), key=cost)
        weights = _solve(factor(best), totals)
        return dot_rows([weights], columns)[0] if wide else weights

    return [line(y) for y in transpose(Y)]


def _cholesky(gram: Matrix, penalty: float) -> Triangle:
    """Return the lower triangle L for which L L' = gram + penalty * I."""
    L: Triangle = []
    for products in gram:
        row = _substitute(L, products)
        L.append((row, math.sqrt(products[len(L)] + penalty - sumprod(row, row))))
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
