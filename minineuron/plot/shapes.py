"""What a picture is made of, with no word on how it is drawn. Points are in the data's units."""

import math
from bisect import bisect
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal, NamedTuple

from minineuron.plot.axis import Axis
from minineuron.vectors import Matrix, Vector

Point = tuple[float, float]
Shade = tuple[int | None, int]  # a class, as an index into a chart's `dots`, and a level

FEW_DOTS = 12  # these get large marks, which need room at the edges
FULL_SIZE = 480, 340  # of a chart's plotting area, in pixels


class Dots(NamedTuple):
    """The rows of one class. The `wrong` are ringed; `marked` are support rows or prototypes."""

    label: str
    points: Sequence[Point]
    marked: Sequence[Point] = ()
    wrong: Sequence[Point] = ()


class Polyline(NamedTuple):
    """Joins its points, with a gap at any that cannot be shown.

    A "path" has a dot at each point and a ring at its end. A "sheet" is a filled outline.
    """

    label: str
    points: Sequence[Point]
    kind: Literal["curve", "path", "faint", "bold", "arrow", "net", "sheet"] = "curve"


class Caption(NamedTuple):
    """Words placed in the picture."""

    point: Point
    words: str
    of_arrow: bool = False


class Shading(NamedTuple):
    """A background. It is a function, so that it suits any resolution.

    `at` gives each point's class and value, and the `edges` cut the values into levels.
    A map of `heights` has one class, and only its levels matter.
    """

    at: Callable[[list[Point]], Sequence[tuple[int | None, float]]]
    edges: Sequence[float] = ()
    name: str = ""  # of the value, if the legend is to show its scale
    heights: bool = False


@dataclass(frozen=True)
class Chart:
    title: str
    x: Axis
    y: Axis
    dots: Sequence[Dots] = ()
    lines: Sequence[Polyline] = ()
    notes: Sequence[str] = ()
    marked: str = ""  # what the marked dots are
    shading: Shading | None = None
    captions: Sequence[Caption] = ()
    size: tuple[int, int] = FULL_SIZE
    border: Literal["axes", "box", "none"] = "axes"  # a "box" is a thumbnail, with no legend

    def place(self, point: Point) -> Point:
        """Return how far across and how far down a point is, each from 0 to 1."""
        return self.x.place(point[0]), 1 - self.y.place(point[1])

    def point(self, place: Point) -> Point:
        """Undo `place`."""
        return self.x.value(place[0]), self.y.value(1 - place[1])

    def moved(self, point: Point, right: float, down: float) -> Point:
        """Return the point that is so many pixels away."""
        x, y = self.place(point)
        return self.point((x + right / self.size[0], y + down / self.size[1]))

    def strokes(self, line: Polyline) -> Iterator[list[Point]]:
        """Yield the unbroken stretches of a line that lie in the window, placed."""
        places, stroke = list(map(self.place, line.points)), list[Point]()
        for start, end in pairwise([*places, (math.nan, math.nan)]):
            piece = _clipped(start, end if math.isfinite(sum(end)) else start)
            if stroke and (not piece or piece[0] != stroke[-1]):
                yield stroke
                stroke = []
            stroke += [place for place in dict.fromkeys(piece) if [place] != stroke[-1:]]
        if stroke:
            yield stroke

    def shades(self, places: Sequence[Point]) -> list[Shade]:
        if not self.shading:
            return [(None, 0)] * len(places)
        found = self.shading.at(list(map(self.point, places)))
        return [(index, bisect(self.shading.edges, value)) for index, value in found]


def _clipped(start: Point, end: Point) -> list[Point]:
    """Return the ends of the part of a segment in the unit square (Liang and Barsky's method)."""
    enter, leave, slack = 0.0, 1.0, 1e-9
    for a, b in zip(start, end):
        if not math.isfinite(b - a) or max(a, b) < -slack or min(a, b) > 1 + slack:
            return []
        if a != b:
            first, last = sorted([(-slack - a) / (b - a), (1 + slack - a) / (b - a)])
            enter, leave = max(enter, first), min(leave, last)
    (x0, y0), (x1, y1) = start, end
    shares = (enter, leave) if enter <= leave else ()
    return [((1 - s) * x0 + s * x1, (1 - s) * y0 + s * y1) for s in shares]


@dataclass(frozen=True)
class Heatmap:
    """A grid of numbers, with row 0 at the top. NaN is a blank cell."""

    title: str
    values: Matrix
    notes: Sequence[str] = ()
    numbers: bool = False  # write each value in its cell, if there is room
    diverging: bool = False  # the scale has 0 in its middle
    row_names: Sequence[str] = ()
    column_names: Sequence[str] = ()

    def levels(self) -> list[float]:
        """Return the different values, in order."""
        return sorted({value for row in self.values for value in row if math.isfinite(value)})

    def ends(self) -> tuple[float, float]:
        """Return the values at the two ends of the scale."""
        low, *_, high = 2 * (self.levels() or [0.0])
        reach = max(-low, high) or 1.0
        return (-reach, reach) if self.diverging else (low, high)

    def shares(self) -> list[list[float]]:
        """Return each cell as a share of the way along the scale."""
        low, high = (end / 2 for end in self.ends())  # halves cannot overflow
        return [[(value / 2 - low) / (high - low or 1) for value in row] for row in self.values]

    def averaged(self, down: int, across: int) -> "Heatmap":
        """Shrink the grid, to the mean of each block of so many rows and columns, less blanks."""
        if down == across == 1:
            return self
        rows, columns = len(self.values), len(self.values[0])

        def average(top: int, left: int) -> float:
            block = (v for row in self.values[top : top + down] for v in row[left : left + across])
            known = list(filter(math.isfinite, block))
            return sum(value / len(known) for value in known) if known else math.nan

        means = [[average(y, x) for x in range(0, columns, across)] for y in range(0, rows, down)]
        note = f"A grid of {rows:,} x {columns:,}, shown as means of {down} x {across}."
        return Heatmap(self.title, means, [*self.notes, note], diverging=self.diverging)


class Units(NamedTuple):
    """One column of a network. The inputs have no weights, biases or net inputs."""

    title: str
    names: Sequence[str]
    weights: Matrix = ()
    biases: Vector = ()
    net_inputs: Vector = ()  # these two are there if a row is flowing through
    outputs: Vector = ()


class Diagram(NamedTuple):
    title: str
    columns: Sequence[Units]
    notes: Sequence[str] = ()

    def largest(self) -> float:
        """Return the size of the largest weight, which the others are drawn against."""
        return max(abs(w) for units in self.columns for row in units.weights for w in row) or 1.0


class Board(NamedTuple):
    """Several charts under one title, in rows. Thumbnails at its end share one legend."""

    title: str
    rows: Sequence[Sequence[Chart]]
    notes: Sequence[str] = ()


Panel = Chart | Heatmap | Diagram | Board
