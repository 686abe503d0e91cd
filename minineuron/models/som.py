"""The self-organising map: a grid of prototypes that spreads itself over the data.

Each point has a winner, the unit whose prototype is nearest. The winner's neighbours *on the grid*
learn with it, so that nearby units come to stand for similar points:

    pull     h = exp(-(grid distance to the winner)^2 / (2 * radius^2))
    online   p <- p + rate * h * (x - p)                 for one point at a time
    batch    p <- (sum of h * x) / (sum of h)            over all the points at once

>>> online_step([[0.0], [10.0]], [2.0], pulls(rows=1, columns=2, radius=0), rate=0.5)
[[1.0], [10.0]]
"""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, TypeVar

from minineuron.models.inputs import Inputs, check_results, inputs_of, learn_inputs, match
from minineuron.models.training import OnEpoch, Training
from minineuron.support import checks
from minineuron.support.checks import Rows
from minineuron.vectors import Matrix, Vector, distances, matmul, mean, nearest, towards


def online_step(prototypes: Matrix, point: Vector, pull: Matrix, rate: float) -> Matrix:
    """Kohonen's rule. Pulls too faint to matter are skipped."""
    winner, _ = nearest(point, prototypes)
    pulled = zip(prototypes, pull[winner])
    return [towards(p, point, rate * h) if h > 1e-4 else p for p, h in pulled]


def batch_step(prototypes: Matrix, points: Matrix, winners: Sequence[int], pull: Matrix) -> Matrix:
    """Move every prototype to the mean of the points, each weighted by its winner's pull."""
    won: dict[int, list[Vector]] = {}
    for winner, point in zip(winners, points):
        won.setdefault(winner, []).append(point)
    # Points that share a winner share a pull, so they are added up first, with their count last.
    totals = [[*map(sum, zip(*group)), float(len(group))] for group in won.values()]
    weighted = matmul(list(zip(*(pull[winner] for winner in won))), totals)
    return [
        [total / weight for total in sums] if weight > 1e-200 else p
        for p, (*sums, weight) in zip(prototypes, weighted)
    ]


def pulls(rows: int, columns: int, radius: float) -> Matrix:
    """Return h for each pair of units, numbered row by row. At radius 0, only winners learn."""
    fade = [1.0] + [
        math.exp(-gap * gap / (2 * radius * radius)) if radius > 1e-9 else 0.0
        for gap in range(1, max(rows, columns))
    ]
    # A Gaussian of the distance is a Gaussian of the gap in rows times one of the gap in columns.
    down = [[fade[abs(a - b)] for b in range(rows)] for a in range(rows)]
    across = [[fade[abs(a - b)] for b in range(columns)] for a in range(columns)]
    return [[v * h for v in vertical for h in level] for vertical in down for level in across]


T = TypeVar("T")
Method = Literal["batch", "online"]
MOST_UNITS = 2500  # `pulls` holds units * units numbers
LAST_RADIUS = 0.8


@dataclass(eq=False)
class SOM:
    """A map of `rows` by `columns` units.

    radius         where the radius starts: by default, half the grid's longer side. It shrinks
    learning_rate  where the "online" rate starts. It falls evenly to zero

    >>> som = SOM(rows=1, columns=2).fit([[0], [1], [10], [11]])
    >>> som.predict([[0]]) == som.predict([[1]]) != som.predict([[10]])
    True
    """

    rows: int = 10
    columns: int = 10
    method: Method = "batch"
    max_epochs: int = 20
    radius: float | None = None
    learning_rate: float = 0.5
    standardize: bool = True
    seed: int = 0

    inputs_: Inputs = field(init=False, repr=False)
    shape_: tuple[int, ...] = field(init=False, repr=False)  # rows and columns, as fitted
    points_: Matrix = field(init=False, repr=False)  # the prototypes, in the units trained on
    training_: Training = field(init=False, repr=False)

    def fit(self, X: Rows, on_epoch: OnEpoch | None = None) -> "SOM":
        inputs, points = learn_inputs(X, self.standardize)
        rows, columns = self._shape()
        checks.check_choice("method", self.method, Method)
        first_rate = checks.check_fraction("learning_rate", self.learning_rate)
        radii = self._radii(max(rows, columns))
        shuffler = random.Random(checks.check_seed(self.seed))
        deck = shuffler.sample(points, len(points))
        prototypes: Matrix = [deck[unit % len(deck)] for unit in range(rows * columns)]

        history: list[float] = []
        winners, _ = match(points, prototypes)
        for epoch, radius in enumerate(radii):
            pull = pulls(rows, columns, radius)
            if self.method == "batch":
                prototypes = batch_step(prototypes, points, winners, pull)
            else:
                shuffler.shuffle(deck)
                for step, point in enumerate(deck, start=epoch * len(deck)):
                    rate = first_rate * (1 - step / (len(radii) * len(deck)))
                    prototypes = online_step(prototypes, point, pull, rate)
            winners, gaps = match(points, prototypes)
            history.append(mean(gaps))
            if on_epoch:
                on_epoch(epoch + 1, history[-1])

        updates = len(radii) * (1 if self.method == "batch" else len(points))
        self.inputs_, self.shape_, self.points_ = inputs, (rows, columns), prototypes
        self.training_ = Training("max_epochs", "quantization error", history, updates)
        return self

    def predict(self, X: Rows) -> list[tuple[int, int]]:
        """Return the (row, column) of each point's winner."""
        winners, _ = match(inputs_of(self).points(X), self.points_)
        return [divmod(winner, self.shape_[1]) for winner in winners]

    def quantization_error(self, X: Rows) -> float:
        """Return the mean distance from a point to its winner: how closely the map fits."""
        return mean(match(inputs_of(self).points(X), self.points_)[1])

    def topographic_error(self, X: Rows) -> float:
        """Return the share of points whose two nearest units do not touch, even at a corner."""
        apart, closest = 0, []
        for point in inputs_of(self).points(X):
            gaps = distances(point, self.points_)
            closest.append(min(gaps))
            winner = gaps.index(closest[-1])
            gaps[winner] = math.inf
            second = gaps.index(min(gaps))
            apart += second != winner and second not in self._around(winner)
        return apart / len(check_results(closest))

    def u_matrix(self) -> list[list[float]]:
        """Return each unit's mean distance to its neighbours. Ridges run between clusters."""
        inputs_of(self)
        heights = [
            mean(distances(point, [self.points_[other] for other in self._around(unit)]) or [0.0])
            for unit, point in enumerate(self.points_)
        ]
        return self._grid(heights)

    @property
    def prototypes_(self) -> list[list[list[float]]]:
        """The prototypes in the units of X, as `prototypes_[row][column]`."""
        return self._grid(inputs_of(self).restore(self.points_))

    def _grid(self, values: list[T]) -> list[list[T]]:
        columns = self.shape_[1]
        return [values[start : start + columns] for start in range(0, len(values), columns)]

    def _around(self, unit: int) -> list[int]:
        """Return the eight units around this one, or fewer at an edge."""
        (rows, columns), (row, column) = self.shape_, divmod(unit, self.shape_[1])
        return [
            r * columns + c
            for r in range(max(0, row - 1), min(rows, row + 2))
            for c in range(max(0, column - 1), min(columns, column + 2))
            if (r, c) != (row, column)
        ]

    def _shape(self) -> tuple[int, int]:
        rows, columns = (
            checks.check_whole("rows", self.rows),
            checks.check_whole("columns", self.columns),
        )
        if rows * columns > MOST_UNITS:
            raise ValueError(
                f"A map has at most {MOST_UNITS:,} units, not {rows} x {columns}. Use fewer."
            )
        return rows, columns

    def _radii(self, side: int) -> list[float]:
        """Return each epoch's radius: wide to put the map in order, then narrow to fit it."""
        epochs = checks.check_whole("max_epochs", self.max_epochs)
        first = (
            side / 2 if self.radius is None else checks.check_number("radius", self.radius, least=0)
        )
        last = min(first, LAST_RADIUS, side / 8)
        if epochs == 1 or first == 0:
            return [last] * epochs
        return [first * (last / first) ** (epoch / (epochs - 1)) for epoch in range(epochs)]
