"""What a picture is made of, with no word on how it is drawn. Points are in the data's units."""

import math
from bisect import bisect
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, groupby
from typing import Literal, NamedTuple, TypeVar

from minineuron.support.text import clip, number, visible
from minineuron.vectors import Matrix, Vector

Scale = Literal["linear", "whole", "log"]  # "whole" has ticks on whole numbers only
Item = TypeVar("Item")
Point = tuple[float, float]
Shade = tuple[int | None, int]  # a class, as an index into a chart's `dots`, and a level

MOST_MARKS = 26  # classes or curves that a picture can tell apart: one for each letter
FEW_DOTS = 12  # these get large marks, which need room at the edges
SMALL_IMAGE = 8  # images up to this many pixels wide stand four in a row, and wider ones two
REACH = 100  # how many windows away a line is followed
FULL_SIZE = 480, 340  # of a chart's plotting area, in pixels


@dataclass(frozen=True)
class Axis:
    """Where a value falls between `start` and `end`. On a log axis, those are powers of ten.

    >>> Axis("x", -0.0045, 0.0045).ticks(most=5)
    {-0.004: '-0.004', -0.002: '-0.002', 0.0: '0', 0.002: '0.002', 0.004: '0.004'}
    """

    name: str
    start: float
    end: float
    scale: Scale = "linear"
    names: Sequence[str] = ()  # in place of numbers: of what stands at 1, 2, 3 and so on

    def place(self, value: float) -> float:
        """Return 0 at the start and 1 at the end, or NaN for a value that cannot be shown."""
        if self.scale == "log":
            value = math.log10(value) if value > 0 else math.nan
        return (value - self.start) / (self.end - self.start) if math.isfinite(value) else math.nan

    def value(self, place: float) -> float:
        return self.start + place * (self.end - self.start)

    def ticks(self, most: int) -> dict[float, str]:
        """Return round values with their labels: no more than `most`, unless that leaves one."""
        if self.names:
            named = list(enumerate(self.names, 1))[:: math.ceil(len(self.names) / most)]
            return {value: clip(visible(name), 12) for value, name in named}
        low, high = sorted((self.start, self.end))
        if self.scale == "log" and high - low < 1:
            return Axis(self.name, 10**low, 10**high).ticks(most)
        if self.scale == "log" and (high - low < 2 or 3 * (high - low) <= most):
            powers = range(math.floor(low), math.ceil(high))
            rounds = [float(f"{digit}e{power}") for power in powers for digit in (1, 2, 5)]
            return {value: number(value, 14) for value in rounds if 0 <= self.place(value) <= 1}
        power = math.floor(math.log10(high - low))
        steps = [(digit, p) for p in range(power + 1, power - 3, -1) for digit in (5, 2, 1)]
        values: list[float] = []
        for digit, p in steps:
            if p < 0 and self.scale != "linear":
                break
            step = digit * 10.0**p
            multiples = range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
            if len(multiples) > most and len(values) > 1:
                break
            values = [float(f"{multiple * digit}e{p}") for multiple in multiples]
        if self.scale == "log":
            values = [10.0**value for value in values]
        return {value: number(value, 14) for value in values}


def axis_over(
    name: str, values: Iterable[float], scale: Scale = "linear", pad: float = 0.04
) -> Axis:
    """Return an axis that holds all the values it can show, with a little room at each end."""
    shown = [value for value in values if math.isfinite(value)]
    if scale == "log":
        shown = [math.log10(value) for value in shown if value > 0]
    low, high = min(shown, default=0.0), max(shown, default=0.0)
    if max(-low, high) > (280 if scale == "log" else 1e300):
        raise ValueError(f"The values of {name} are too extreme to draw. Use other units.")
    room = pad * (high - low)
    if high - low <= 1e-12 * max(-low, high, 1e-280):  # flat, so centre it
        room = abs(low) / 10 if abs(low) > (1e-280 if scale == "linear" else 1e9) else 1.0
    return Axis(name, low - room, high + room, scale)


class Dots(NamedTuple):
    """The rows of one class. The `wrong` are ringed; `marked` are support rows or prototypes."""

    label: str
    points: Sequence[Point]
    marked: Sequence[Point] = ()
    wrong: Sequence[Point] = ()


class Polyline(NamedTuple):
    """Joins its points, with a gap at any that cannot be shown.

    A "path" has a dot at each point and a ring at its end.
    """

    label: str
    points: Sequence[Point]
    kind: Literal["curve", "path", "faint", "bold"] = "curve"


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
    captions: Sequence[tuple[Point, str]] = ()  # words to write just above a point
    size: tuple[int, int] = FULL_SIZE
    border: Literal["axes", "box"] = "axes"  # a "box" is a thumbnail, with no legend

    def place(self, point: Point) -> Point:
        """Return how far across and how far down a point is, each from 0 to 1."""
        return self.x.place(point[0]), 1 - self.y.place(point[1])

    def point(self, place: Point) -> Point:
        """Undo `place`."""
        return self.x.value(place[0]), self.y.value(1 - place[1])

    def pixel(self, point: Point) -> Point:
        x, y = self.place(point)
        return x * self.size[0], y * self.size[1]

    def strokes(self, line: Polyline, width: int, height: int) -> Iterator[list[Point]]:
        """Yield a line's unbroken stretches, in a window of this size. They may run out of it."""
        for shown, run in groupby(map(self.place, line.points), lambda at: math.isfinite(sum(at))):
            if shown:
                yield [(x * width, y * height) for x, y in map(_within_reach, run)]

    def shades(self, places: Sequence[Point]) -> list[Shade]:
        assert self.shading
        found = self.shading.at(list(map(self.point, places)))
        return [(index, bisect(self.shading.edges, value)) for index, value in found]


def _within_reach(place: Point) -> Point:
    """Bring a distant place nearer. From the window, it lies in nearly the same direction."""
    excess = max(1, math.hypot(*place) / REACH)
    return place[0] / excess, place[1] / excess


@dataclass(frozen=True)
class Heatmap:
    """A grid of numbers, with row 0 at the top. NaN is a blank cell."""

    title: str
    values: Matrix
    notes: Sequence[str] = ()
    numbers: bool = False  # write each value in its cell, if there is room
    row_names: Sequence[str] = ()
    column_names: Sequence[str] = ()
    shared: Vector = ()  # if it is one of several images: the least and greatest of them all
    size = 1, 1  # beside others, it gets an equal share of the width

    @cached_property
    def ends(self) -> tuple[float, float]:
        """The values at the two ends of the scale. With both signs, 0 is in its middle."""
        known = self.shared or [v for row in self.values for v in row if math.isfinite(v)]
        low, high = min(known, default=0.0), max(known, default=0.0)
        return (min(low, -high), max(-low, high)) if low < 0 < high else (low, high)

    @property
    def diverging(self) -> bool:
        return self.ends[0] < 0 < self.ends[1]

    def shares(self) -> list[list[float]]:
        """Return each cell as a share of the way along the scale."""
        low, high = (end / 2 for end in self.ends)  # halves cannot overflow
        return [[(value / 2 - low) / (high - low or 1) for value in row] for row in self.values]

    def averaged(self, down: int, across: int) -> "Heatmap":
        """Shrink the grid, to the mean of each block of so many rows and columns, less blanks."""
        if down == across == 1:
            return self
        means = []
        for band in in_rows(self.values, down):
            blocks = in_rows(list(zip(*band)), across)
            known = (list(filter(math.isfinite, chain(*block))) for block in blocks)
            means.append([sum(v / len(vs) for v in vs) if vs else math.nan for vs in known])
        size = f"{len(self.values):,} x {len(self.values[0]):,}"
        notes = [*self.notes, f"A grid of {size}, shown as means of {down} x {across}."]
        return Heatmap(self.title, means, notes, shared=self.shared)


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


class Board(NamedTuple):
    """Several charts or images under one title, in rows. Thumbnails at its end share one legend."""

    title: str
    rows: Sequence[Sequence[Chart | Heatmap]]
    notes: Sequence[str] = ()


def in_rows(items: Sequence[Item], each: int) -> list[Sequence[Item]]:
    return [items[start : start + each] for start in range(0, len(items), each)]


Panel = Chart | Heatmap | Diagram | Board
