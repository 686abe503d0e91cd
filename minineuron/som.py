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

from minineuron.quick_forms import sumprod, towards
from minineuron.rounding import nearest
from minineuron.vectors import Matrix, Vector, transpose


def train(
    prototypes: Matrix, X: Matrix, h: Matrix, learning_rate: float = 0.5, epochs: int = 10
) -> Matrix:
    """Go through the rows, with a rate that falls so that the map can settle.

    Start with one prototype for each unit, such as some of the rows. `h` is a `neighbourhood`. To
    shrink the radius, call this again with a narrower one.
    """
    if len(prototypes) != len(h):
        raise ValueError(f"The grid has {len(h)} units, so give {len(h)} prototypes.")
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


def gaussian(down: int, across: int, radius: float) -> float:
    """Return h for a unit that is this many rows and columns from the winner."""
    if radius < 1e-9:  # only the winner learns
        return box(down, across, 0)
    return exp(-(down**2 + across**2) / (2 * radius * radius))


def box(down: int, across: int, radius: float) -> float:
    """The simpler choice of older books: all in a square round the winner learn fully."""
    return 1.0 if down <= radius and across <= radius else 0.0


def neighbourhood(
    rows: int, columns: int, radius: float, fade: Callable[[int, int, float], float] = gaussian
) -> Matrix:
    """Return h[winner][unit], with the units numbered row by row. At radius 0, only winners learn.

    >>> [round(h, 2) for h in neighbourhood(1, 3, radius=1)[0]]     # e^0, e^-1/2, e^-2
    [1.0, 0.61, 0.14]
    """
    h_at = []  # h_at[down][across], since h depends only on how far apart two units are
    for down in range(rows):
        h_at.append([fade(down, across, radius) for across in range(columns)])
    places = list(product(range(rows), range(columns)))  # each unit's (row, column)
    h = []
    for row, column in places:
        h.append([h_at[abs(r - row)][abs(c - column)] for r, c in places])
    return h


def batch_step(prototypes: Matrix, X: Matrix, winners: Sequence[int], h: Matrix) -> Matrix:
    """p <- (sum of h * x) / (sum of h): the mean of the rows, each weighted by its winner's h.

    Unit 0 wins the row [2] and unit 1 the row [8], so unit 0 moves to (1*2 + 0.5*8) / (1 + 0.5).

    >>> batch_step([[0], [10]], X=[[2], [8]], winners=[0, 1], h=[[1, 0.5], [0.5, 1]])
    [[4.0], [6.0]]
    """
    groups, counts, totals = add_up_by_winner(X, winners)
    moved = list(prototypes)
    for unit in range(len(prototypes)):
        unit_h = [h[winner][unit] for winner in groups]
        sum_of_h = sumprod(unit_h, counts)
        sum_of_hx = [sumprod(unit_h, feature) for feature in totals]
        if sum_of_h > 1e-200:  # a unit that no row reaches stays where it is
            moved[unit] = [total / sum_of_h for total in sum_of_hx]
    return moved


def add_up_by_winner(X: Matrix, winners: Sequence[int]) -> tuple[list[int], Vector, Matrix]:
    """Rows that share a winner share h too, so it saves time to add them up first.

    Return the units that won, how many rows each won, and totals[feature][one of those units].
    """
    rows_won: dict[int, list[Vector]] = {}
    for winner, x in zip(winners, X):
        rows_won.setdefault(winner, []).append(x)
    counts, totals = [], []
    for rows in rows_won.values():
        counts.append(float(len(rows)))
        totals.append([sum(column) for column in transpose(rows)])
    return list(rows_won), counts, transpose(totals)
