"""One unit's plane, seen edge-on, so that its two sides show however many features there are."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations, product

from minineuron.gates import Neuron
from minineuron.models.shared.single_unit import SingleUnit
from minineuron.plot.answers import asking, line_of, marked_rows
from minineuron.plot.axis import axis_over
from minineuron.plot.figure import Figure
from minineuron.plot.projection import centred, crossings, why_unseen, widest_direction
from minineuron.plot.shapes import Caption, Chart, Point, Polyline
from minineuron.plot.view import Marked, View, group, view_of
from minineuron.quick_forms import add_scaled
from minineuron.rounding import dot_on_paper
from minineuron.support import text
from minineuron.support.checks import Rows, Values
from minineuron.vectors import Matrix, Vector, distance, dot, mean, norm, transpose, unit_vector

TILT = math.radians(20)


def plane(
    model: SingleUnit | Neuron,
    X: Rows,
    y: Values,
    names: Sequence[str] | None = None,
    title: str = "The separating plane, edge-on",
) -> Figure:
    """Draw the rows from a spot on the model's plane. With three features, the SVG adds the box."""
    view = view_of(X, y, names, model)
    if not (line := line_of(model)):
        raise ValueError("Only one unit with no nonlinear kernel has a plane. Use plot.regions.")
    weights, bias = line
    if not any(weights):
        raise ValueError(f"{why_unseen(line)} Use plot.scatter to see the rows.")
    normal = unit_vector(weights)
    along = _along(view.sample(1000).rows, normal)
    middle = mean([dot_on_paper(along, row) for row in view.rows])

    def flatten(row: Vector) -> Point:
        return dot_on_paper(along, row) - middle, dot_on_paper(normal, row) + bias / norm(weights)

    points, (support, meaning) = list(map(flatten, view.rows)), marked_rows(model, view)
    marked = [(flatten(row), label) for row, label in support]
    dots = group(points, view.labels, view.classes, marked, asking(model, view)(view.rows).labels)
    x_axis = axis_over("along the plane", [across for across, _ in points])
    y_axis = axis_over("distance from the plane", [0.0, *(up for _, up in points)])
    edge = Polyline("the plane", [(x_axis.start, 0.0), (x_axis.end, 0.0)], "bold")
    chart = Chart(title, x_axis, y_axis, dots, [edge], marked=meaning)
    if len(weights) != 3:
        return Figure(chart)
    return Figure(chart, replace(_in_a_box(view, weights, bias, support), marked=meaning))


def _along(rows: Matrix, normal: Vector) -> Vector:
    """Return the direction within the plane in which the rows vary most."""
    offsets = centred(rows)
    flat = [add_scaled(offset, -dot_on_paper(offset, normal), normal) for offset in offsets]
    if max(map(norm, flat)) <= 1e-9 * max(map(norm, offsets)):  # all on one line through the plane
        return [0.0] * len(normal)
    return widest_direction(flat)


def _in_a_box(view: View, weights: Vector, bias: float, marked: Marked) -> Chart:
    """Draw three features in a box, with the plane through it, projected onto the page."""
    columns = transpose(view.rows)
    sides = [axis_over(name, column) for name, column in zip(view.names, columns)]
    right, up = _camera([weight * (side.end - side.start) for weight, side in zip(weights, sides)])

    def project(place: Vector) -> Point:
        """From the unit cube to the page."""
        offset = [value - 0.5 for value in place]
        return dot(right, offset), dot(up, offset)

    def flatten(row: Vector) -> Point:
        return project([side.place(value) for side, value in zip(sides, row)])

    corners = list(product([0.0, 1.0], repeat=3))
    edges = [(a, b) for a, b in combinations(corners, 2) if distance(a, b) == 1]
    lines = [Polyline("", [project(a), project(b)], "faint") for a, b in edges]
    if cut := list(map(flatten, crossings(weights, bias, [(s.start, s.end) for s in sides]))):
        x, y = map(mean, transpose(cut))
        cut.sort(key=lambda point: math.atan2(point[1] - y, point[0] - x))
        lines.append(Polyline("the plane", cut, "sheet"))

    captions = []
    for feature, side in enumerate(sides):
        middles = [
            project([(p + q) / 2 for p, q in zip(a, b)])
            for a, b in edges
            if a[feature] != b[feature]
        ]
        # The upright feature is named on its leftmost edge, and the others on their lowest.
        x, y = min(middles, key=lambda point: point[0 if feature == 2 else 1])
        spot = (x - 0.15, y) if feature == 2 else (1.25 * x, y - 0.12)
        captions.append(Caption(spot, side.name))
    ranges = (
        f"{name} from {text.number(min(column), 3)} to {text.number(max(column), 3)}"
        for name, column in zip(view.names, columns)
    )
    special = [(flatten(row), label) for row, label in marked]
    dots = group(list(map(flatten, view.rows)), view.labels, view.classes, special)
    page = axis_over("", [-0.8, 0.8]), axis_over("", [-0.72, 0.68])
    notes = [f"The box holds {', '.join(ranges)}."]
    return Chart(
        "The same plane in 3-D", *page, dots, lines, notes, captions=captions, border="none"
    )


def _camera(normal: Vector) -> tuple[Vector, Vector]:
    """Return the page's right and up, from a spot where the plane is almost edge-on."""

    def facing(turn: float) -> float:
        eye = [math.sin(turn) * math.cos(TILT), -math.cos(turn) * math.cos(TILT), math.sin(TILT)]
        return abs(dot(eye, normal)) / norm(normal)

    turns = [math.radians(d) for d in range(0, 360, 5) if 20 <= d % 90 <= 70]  # never face on
    turn = min(turns, key=lambda turn: abs(facing(turn) - 0.08))
    right = [math.cos(turn), math.sin(turn), 0.0]
    return right, [-right[1] * math.sin(TILT), right[0] * math.sin(TILT), math.cos(TILT)]
