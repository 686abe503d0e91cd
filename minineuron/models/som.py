"""The self-organising map as a model: its start, its schedule, and how well it fits."""

import math
import random
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import combinations
from typing import Literal, TypeVar

from minineuron import som
from minineuron.models.shared.base import Model, arrays_out
from minineuron.models.shared.prototypes import PrototypeVisit, match, schedule, starting_prototypes
from minineuron.models.shared.training import Detail, Event, OnEpoch, RowOrder, Start, Training
from minineuron.quick_forms import distances
from minineuron.rounding import nearest
from minineuron.support.checks import Rows, check_limit, check_number, check_rows, listed
from minineuron.vectors import Matrix, Vector, mean

T = TypeVar("T")
MapMethod = Literal["batch", "online"]
Neighbourhood = Literal["gaussian", "box"]
MOST_UNITS = 2500  # the neighbourhood function is a table of units * units numbers
LAST_RADIUS = 0.8  # any narrower, and neighbours stop holding each other in order

# A wide radius blurs a small map's few units together, and some never win a row again. So such a
# map starts spread out and already in order, and its radius is narrow throughout.
SMALL_MAP, SMALL_RADII = 16, (0.6, 0.3)  # the most units; the first radius and the last
TANGLES = 1 / 30  # more units tangle more easily, so the last radius is at least this for each
CLEAR = 0.7  # clusters this narrow beside their gaps get a radius of 0, since any pull joins some


@dataclass(eq=False)
class SOM(Model):
    """A map of `rows` by `columns` units. It starts on some of the rows, or at `prototypes`.

    radius         where the shrinking radius starts. None suits the size of the map
    learning_rate  where the "online" rate starts. It falls evenly to zero
    decay          "online": multiplies the rate after each epoch instead, and the radius stays
    order          "online": "shuffle", or "sweep" for the order of the rows
    neighbourhood  "gaussian" fades with distance; in a "box", all within the radius learn fully

    >>> som = SOM(rows=1, columns=2).fit([[0], [1], [10], [11]])
    >>> som.predict([[0]]) == som.predict([[1]]) != som.predict([[10]])
    True
    """

    role = None

    rows: int = 10
    columns: int = 10
    method: MapMethod = "batch"
    max_epochs: int = 20
    radius: float | None = None
    learning_rate: float = 0.5
    standardize: bool = True
    seed: int = 0
    prototypes: Matrix | list[list[list[float]]] | None = None
    order: RowOrder = "shuffle"
    decay: float | None = None
    neighbourhood: Neighbourhood = "gaussian"

    shape_: tuple[int, int] = field(init=False, repr=False)  # rows and columns, as fitted
    points_: Matrix = field(init=False, repr=False)  # the prototypes, in the units trained on
    training_: Training = field(init=False, repr=False)

    def fit(self, X: Rows, y: object = None, on_epoch: OnEpoch | None = None) -> "SOM":
        """A map needs no labels. It takes a `y`, and ignores it, to fit into a pipeline."""
        if callable(y):
            raise ValueError("Give the callback by name: fit(X, on_epoch=...).")
        self.follow(self.events(X), on_epoch)
        return self

    def events(self, X: Rows, y: object = None, detail: Detail = "epochs") -> Iterator[Event]:
        points = self.begin(X, self.standardize)
        self.shape_ = rows, columns = self.rows, self.columns
        check_limit(rows * columns, MOST_UNITS, "units on the map", "Use a smaller map.")
        if self.method == "batch" and (self.decay is not None or self.order == "sweep"):
            raise ValueError('A batch has no order, and no rate to decay. Give method="online".')
        first, last = max(rows, columns) / 2, min(LAST_RADIUS, max(rows, columns) / 8)
        rng = random.Random(self.seed)
        deck = rng.sample(range(len(points)), len(points))
        prototypes: Matrix = [points[deck[unit % len(deck)]] for unit in range(rows * columns)]
        if self.prototypes is not None:
            prototypes = self._given_start()
        elif rows * columns <= SMALL_MAP:
            chosen, clear = _far_apart(points, points[deck[0]], rows * columns)
            prototypes = _in_order(chosen, columns)
            first, last = 0 if clear else SMALL_RADII[0], max(SMALL_RADII[1], TANGLES * len(chosen))
        self.points_, radii = prototypes, self._radii(first, last)
        yield Start(prototypes)

        history: list[float] = []
        watched = detail in ("updates", "rows")
        winners, _ = match(points, prototypes)
        plan = schedule(deck, len(radii), self.learning_rate, self.decay, self.order, rng)
        for epoch, (radius, turns) in enumerate(zip(radii, plan), start=1):
            h = self.closeness(radius)
            if self.method == "batch":
                if watched:
                    for index in range(len(points)):
                        yield PrototypeVisit(epoch, index, prototypes, prototypes, 0.0, radius)
                prototypes = som.batch_step(prototypes, points, winners, h)
            for index, rate in turns if self.method == "online" else []:
                before, (winner, _) = prototypes, nearest(points[index], prototypes)
                prototypes = som.online_step(before, points[index], h[winner], rate)
                if watched:
                    yield PrototypeVisit(epoch, index, before, prototypes, rate, radius)
            winners, gaps = match(points, prototypes)
            history.append(mean(gaps))
            updates = epoch * (1 if self.method == "batch" else len(points))
            self.points_ = prototypes
            yield self.end_epoch(Training("running", "quantization error", history, updates))

    def closeness(self, radius: float) -> Matrix:
        """Return the neighbourhood function at this radius, as h[winner][unit]."""
        fade = som.gaussian if self.neighbourhood == "gaussian" else som.box
        return som.neighbourhood(self.rows, self.columns, radius, fade)

    @arrays_out
    def predict(self, X: Rows) -> list[tuple[int, int]]:
        """Return the (row, column) of each point's winner."""
        winners, _ = match(self.inputs_.points(X), self.points_)
        return [divmod(winner, self.shape_[1]) for winner in winners]

    def quantization_error(self, X: Rows) -> float:
        """Return the mean distance from a point to its winner: how closely the map fits."""
        return mean(match(self.inputs_.points(X), self.points_)[1])

    def topographic_error(self, X: Rows) -> float:
        """Return the share of points whose two nearest units do not touch, even at a corner."""
        points, apart = self.inputs_.points(X), 0
        for point, winner in zip(points, match(points, self.points_)[0]):
            gaps = distances(point, self.points_)
            gaps[winner] = math.inf
            apart += gaps.index(min(gaps)) not in [winner, *self._around(winner)]
        return apart / len(points)

    def u_matrix(self) -> list[list[float]]:
        """Return each unit's mean distance to its neighbours. Ridges run between clusters."""
        heights = [
            mean(distances(point, [self.points_[other] for other in self._around(unit)]) or [0.0])
            for unit, point in enumerate(self.points_)
        ]
        return self._grid(heights)

    @property
    def prototypes_(self) -> list[list[list[float]]]:
        """The prototypes in the units of X, as `prototypes_[row][column]`."""
        return self._grid(self.inputs_.restore(self.points_))

    def _grid(self, values: list[T]) -> list[list[T]]:
        columns = self.shape_[1]
        return [values[start : start + columns] for start in range(0, len(values), columns)]

    def _around(self, unit: int) -> list[int]:
        """Return the eight units around this one, or fewer at an edge."""
        (rows, columns), (row, column) = self.shape_, divmod(unit, self.shape_[1])
        down = range(max(0, row - 1), min(rows, row + 2))
        across = range(max(0, column - 1), min(columns, column + 2))
        return [r * columns + c for r in down for c in across if (r, c) != (row, column)]

    def _given_start(self) -> Matrix:
        (rows, columns), given = self.shape_, listed(self.prototypes, "prototypes")
        try:  # a grid of them, as in `prototypes_`
            flat = [unit for row in given for unit in check_rows(row)]
        except ValueError:
            flat = check_rows(given, "prototypes")
        if len(flat) != rows * columns:
            raise ValueError(f"There are {len(flat)} prototypes. Make rows * columns equal that.")
        return starting_prototypes(flat, self.inputs_)

    def _radii(self, first: float, last: float) -> list[float]:
        """Return each epoch's radius: wide to put the map in order, then narrow to fit it."""
        if self.radius is not None:
            first = check_number("radius", self.radius, least=0)
        last, epochs = min(first, last) if self.decay is None else first, self.max_epochs
        if epochs == 1 or first == 0:
            return [last] * epochs
        return [first * (last / first) ** (epoch / (epochs - 1)) for epoch in range(epochs)]


def _far_apart(points: Matrix, first: Vector, count: int) -> tuple[Matrix, bool]:
    """Choose each row as far as it can be from those before. Say if each has a clear cluster."""
    chosen, gaps, apart = [first], distances(first, points), 0.0
    while len(chosen) < count:
        apart = max(gaps)
        chosen.append(points[gaps.index(apart)])
        gaps = list(map(min, gaps, distances(chosen[-1], points)))
    return chosen, max(gaps) < CLEAR * apart


def _in_order(prototypes: Matrix, columns: int) -> Matrix:
    """Swap two units, or reverse those between them, for as long as neighbours come closer."""
    order, apart = list(range(len(prototypes))), [distances(p, prototypes) for p in prototypes]
    pairs = list(combinations(order, 2))
    touching = [(a, b) for a, b in pairs if math.dist(divmod(a, columns), divmod(b, columns)) < 2]

    def length(order: list[int]) -> float:
        return sum(apart[order[a]][order[b]] for a, b in touching)

    while True:
        options = [order]
        for a, b in pairs:
            for between in order[a + 1 : b], order[b - 1 : a : -1]:
                options.append([*order[:a], order[b], *between, order[a], *order[b + 1 :]])
        if (best := min(options, key=length)) is order:
            return [prototypes[unit] for unit in order]
        order = best
