"""The self-organising map (SOM): a grid of units that spreads itself over the data, unsupervised.

Each unit holds a prototype p, which is a made-up row. The unit whose prototype is nearest to a row
x is its winner. The winner moves towards the row, and its neighbours *on the grid* come along, so
nearby units end up standing for similar rows. The neighbourhood function h says how far they come:

    h        exp(-(grid distance to the winner)^2 / (2 * radius^2))
    online   p <- p + rate * h * (x - p)                 for one row at a time
    batch    p <- (sum of h * x) / (sum of h)            over all the rows at once

>>> train([[0.0], [10.0]], [[2.0]], neighbourhood(1, 2, radius=0), learning_rate=0.5, epochs=1)
[[1.0], [10.0]]
"""

from collections.abc import Callable, Sequence
from itertools import product
from math import exp

from minineuron.quick_forms import matmul, sumprod, towards
from minineuron.rounding import nearest
from minineuron.vectors import Matrix, Vector, scale, transpose


def train(
    prototypes: Matrix, X: Matrix, h: Matrix, learning_rate: float = 0.5, epochs: int = 10
) -> Matrix:
    """Go through the rows, with a rate that falls so that the map can settle."""
    for epoch in range(epochs):
        rate = learning_rate * (1 - epoch / epochs)
        for x in X:
            winner, _ = nearest(x, prototypes)
            prototypes = online_step(prototypes, x, h[winner], rate)
    return prototypes


def online_step(prototypes: Matrix, x: Vector, h: Vector, rate: float) -> Matrix:
    """Kohonen's rule, given each unit's h for this row's winner."""
    moved = list(prototypes)
    for unit, closeness in enumerate(h):
        if closeness > 1e-4:  # a move too faint to matter is not worth the time
            moved[unit] = towards(prototypes[unit], x, rate * closeness)
    return moved


def gaussian(gap: int, radius: float) -> float:
    return exp(-gap * gap / (2 * radius * radius)) if radius > 1e-9 else box(gap, radius)


def box(gap: int, radius: float) -> float:
    """The simpler choice of older books: all within the radius learn fully, and no others."""
    return 1.0 if gap <= radius else 0.0


def neighbourhood(
    rows: int, columns: int, radius: float, fade: Callable[[int, float], float] = gaussian
) -> Matrix:
    """Return h[winner][unit], with the units numbered row by row. At radius 0, only winners learn.

    >>> [round(h, 2) for h in neighbourhood(1, 3, radius=1)[0]]     # e^0, e^-1/2, e^-2
    [1.0, 0.61, 0.14]
    """
    shares = [fade(gap, radius) for gap in range(max(rows, columns))]
    # By Pythagoras, a Gaussian of the distance is one of the gap down times one of the gap across.
    h = []
    for row, column in product(range(rows), range(columns)):
        across = [shares[abs(column - other)] for other in range(columns)]
        around_winner = []
        for other in range(rows):
            around_winner += scale(shares[abs(row - other)], across)
        h.append(around_winner)
    return h


def batch_step(prototypes: Matrix, X: Matrix, winners: Sequence[int], h: Matrix) -> Matrix:
    """Move every prototype to the mean of the rows, each weighted by h for that row's winner."""
    # Rows that share a winner share h, so they can be added up first, which is much quicker.
    rows_won: dict[int, list[Vector]] = {}
    for winner, x in zip(winners, X):
        rows_won.setdefault(winner, []).append(x)
    counts = [len(rows) for rows in rows_won.values()]
    totals = [list(map(sum, transpose(rows))) for rows in rows_won.values()]

    h_of_unit = transpose([h[winner] for winner in rows_won])  # a row for each unit
    moved = []
    for prototype, own_h, sum_of_hx in zip(prototypes, h_of_unit, matmul(h_of_unit, totals)):
        sum_of_h = sumprod(own_h, counts)
        moved.append(scale(1 / sum_of_h, sum_of_hx) if sum_of_h > 1e-200 else prototype)
    return moved
