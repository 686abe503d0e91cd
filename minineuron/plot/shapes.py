"""What a picture is made of, with no word on how it is drawn. Points are in the data's units."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

from minineuron.plot.axis import Axis
from minineuron.vectors import Matrix

Point = tuple[float, float]

MOST_MARKS = 26  # one for each letter


@dataclass(frozen=True)
class Dots:
    """The rows of one class. `marked` ones stand out: support rows, or prototypes."""

    label: str
    points: Sequence[Point]
    marked: Sequence[Point] = ()


@dataclass(frozen=True)
class Line:
    """Joins its points, with a gap at any that cannot be shown. A "sheet" is a filled outline."""

    label: str
    points: Sequence[Point]
    kind: Literal["curve", "faint", "bold", "sheet"] = "curve"


@dataclass(frozen=True)
class Chart:
    title: str
    x: Axis
    y: Axis
    dots: Sequence[Dots] = ()
    lines: Sequence[Line] = ()
    notes: Sequence[str] = ()
    marked: str = ""  # what the marked dots are
    # Gives each point's class, as an index into `dots`, so that regions suit any resolution.
    classify: Callable[[list[Point]], Sequence[int | None]] | None = None
    # Words placed in the picture. A chart that has them is a sketch, drawn without axes.
    captions: Sequence[tuple[Point, str]] = ()

    def place(self, point: Point) -> Point:
        """Return how far across and how far down a point is, each from 0 to 1."""
        return self.x.place(point[0]), 1 - self.y.place(point[1])

    def strokes(self, line: Line) -> Iterator[list[Point]]:
        """Yield the unbroken stretches of a line, placed."""
        for broken, places in groupby(map(self.place, line.points), lambda p: math.isnan(sum(p))):
            if not broken:
                yield list(places)

    def regions(self, across: Sequence[float], down: Sequence[float]) -> list[Sequence[int | None]]:
        """Return the class at each of these places, row by row."""
        if not self.classify:
            return [[None] * len(across) for _ in down]
        xs = [self.x.value(place) for place in across]
        return [self.classify([(x, self.y.value(1 - place)) for x in xs]) for place in down]


@dataclass(frozen=True)
class Heatmap:
    """A grid of numbers, with row 0 at the top. NaN is a blank cell."""

    title: str
    values: Matrix
    notes: Sequence[str] = ()

    def levels(self) -> list[float]:
        """Return the different values, in order."""
        return sorted({value for row in self.values for value in row if math.isfinite(value)})

    def shares(self) -> list[list[float]]:
        """Return each cell as a share of the way from the lowest value to the highest."""
        levels = self.levels() or [0.0]
        low, span = levels[0] / 2, levels[-1] / 2 - levels[0] / 2  # halves cannot overflow
        return [[(value / 2 - low) / (span or 1) for value in row] for row in self.values]


Panel = Chart | Heatmap
