"""Flat pictures of rows with many features: which plane to draw them on, and where a line falls.

Each row is drawn at two coordinates. Going back, a point of the picture stands for the row that
is typical there: every feature is given its least-squares estimate from the two coordinates.
"""

import math
from collections.abc import Callable, Sequence
from heapq import nlargest
from operator import truediv
from typing import NamedTuple

from minineuron.data.scaling import Standardizer
from minineuron.models.shared.ridge import ridge
from minineuron.perceptron import Line
from minineuron.plot.shapes import Axis, Chart, Point
from minineuron.quick_forms import add_scaled, affine, column_means, dot_rows, sumprod
from minineuron.rounding import dot_on_paper
from minineuron.support.labels import Label, rows_by_class
from minineuron.vectors import Matrix, Vector, mean, norm, scale, subtract, transpose, unit_vector

ENOUGH_VALUES = 6  # different ones, for a feature to make a good axis


class Plane(NamedTuple):
    names: Sequence[str]  # of the axes: one, if there is only one feature
    flatten: Callable[[Vector], Point]
    slopes: Matrix  # how each feature changes for a step to the right, and for a step up
    origin: Vector  # the row at (0, 0)
    notes: Sequence[str] = ()  # how the axes were chosen

    def lift(self, points: Sequence[Point]) -> list[list[float]]:
        """Return the whole rows that points of the picture stand for."""
        return affine(points, self.slopes, self.origin)


def of_features(rows: Matrix, labels: Sequence[Label], names: Sequence[str]) -> Plane:
    """Return the plane of two of the features, or of all there are."""
    if len(names) == 1:
        return Plane(names, lambda row: (row[0], 0.0), [[1.0, 0.0]], [0.0])
    if len(names) == 2:
        return Plane(names, lambda row: (row[0], row[1]), [[1.0, 0.0], [0.0, 1.0]], [0.0, 0.0])
    first, second = most_telling(rows, labels)
    best = " that best separate the classes" if len(set(labels)) > 1 else ""
    about = f"Showing the 2 of {len(names)} features{best}."
    return _fitted(rows, [names[first], names[second]], lambda r: (r[first], r[second]), about)


def most_telling(rows: Matrix, labels: Sequence[Label]) -> list[int]:
    """Return the two features whose class means lie the most standard deviations apart."""
    columns = transpose(Standardizer.of(rows).scale(rows))
    groups = rows_by_class(labels).values()

    def merit(feature: int) -> tuple[int, float]:
        """A one-hot column piles the rows onto two lines, so any with more values comes first."""
        column = columns[feature]
        apart = sum(len(group) * mean([column[i] for i in group]) ** 2 for group in groups)
        return min(ENOUGH_VALUES, len(set(column))), round(apart, 9)

    return sorted(nlargest(2, range(len(columns)), key=merit))


def of_scores(rows: Matrix, scores: Matrix, names: Sequence[str]) -> Plane:
    """Return the plane of the two weighted sums of features that best follow a model's scores."""
    scaler = Standardizer.of(rows)
    points = scaler.scale(rows)
    scores = centred([[score - mean(row) for score in row] for row in scores])
    followed = []
    for _ in range(2 if len(scores[0]) > 2 else 1):
        followed += dot_rows([widest_direction(scores)], scores)
        scores = _without(scores, followed[-1])
    mixes = list(ridge(points, transpose(followed), penalties=[1e-6]))  # nearly least squares
    if len(mixes) == 1:  # one score decides between two classes; the other axis sets the rows apart
        rest = _without(points, [sumprod(mixes[0], point) for point in points])
        mixes.append(widest_direction(rest))
    # Give each direction length 1, and its largest entry a plus sign.
    mixes = [scale(math.copysign(1 / (norm(mix) or 1), max(mix, key=abs)), mix) for mix in mixes]

    def flatten(row: Vector) -> Point:
        [point] = scaler.scale([row])
        return sumprod(mixes[0], point), sumprod(mixes[1], point)

    def name(mix: Vector) -> str:
        (a, first), (b, second), *_ = sorted(zip(mix, names), key=lambda term: -abs(term[0]))
        return f"{a:.2f} {first} {'-' if b < 0 else '+'} {abs(b):.2f} {second} + ..."

    about = f"The axes are weighted sums of all {len(names)} features, standardised."
    return _fitted(rows, list(map(name, mixes)), flatten, about)


def _fitted(
    rows: Matrix, names: Sequence[str], flatten: Callable[[Vector], Point], about: str
) -> Plane:
    """Regress every feature on the two coordinates."""
    points = list(map(flatten, rows))
    scaler = Standardizer.of(points)
    lines = ridge(scaler.scale(points), centred(rows), penalties=[1e-12])
    slopes = [list(map(truediv, weights, scaler.spreads)) for weights in lines]
    origin = subtract(column_means(rows), dot_rows([scaler.means], slopes)[0])
    return Plane(names, flatten, slopes, origin, [about])


def _without(rows: Matrix, explained: Vector) -> Matrix:
    """Take from each column what a straight line in `explained` accounts for."""
    along = unit_vector(explained) if any(explained) else explained
    return transpose([add_scaled(c, -sumprod(c, along), along) for c in transpose(rows)])


def centred(rows: Matrix) -> Matrix:
    middle = column_means(rows)
    return [subtract(row, middle) for row in rows]


def widest_direction(offsets: Matrix) -> Vector:
    """Return the direction in which centred rows vary most, by power iteration."""
    direction = max(offsets, key=norm)
    if not (size := norm(direction)):
        return direction
    offsets = [[value / size for value in row] for row in offsets]
    columns = transpose(offsets)
    for _ in range(10):
        [direction] = dot_rows(dot_rows([unit_vector(direction)], offsets), columns)
    return unit_vector(direction)


def segment(line: tuple[Vector, float], plane: Plane, x: Axis, y: Axis) -> list[Point]:
    """Return the two ends of the boundary in a window, or nothing if it does not show there."""
    # These two weights and this bias give the same net input in the picture.
    weights = [dot_on_paper(line[0], step) for step in transpose(plane.slopes)]
    bias, window = dot_on_paper(line[0], plane.origin) + line[1], Chart("", x, y)
    size = max(map(abs, weights)) or 1.0  # dividing by it keeps the products from overflowing
    w1, w2, bias = (value / size for value in (*weights, bias))
    crossings = [(a, -(w1 * a + bias) / w2) for a in (x.start, x.end) if w2]
    crossings += [(-(w2 * b + bias) / w1, b) for b in (y.start, y.end) if w1]
    ends = [end for end in crossings if all(-1e-12 <= s <= 1 + 1e-12 for s in window.place(end))]
    return [min(ends), max(ends)] if ends else []


def why_unseen(line: Line) -> str:
    if any(line[0]):
        return "The boundary lies outside the window."
    return "There is no boundary: every weight is 0."
