"""One unit's plane, seen edge-on, so that its two sides show however many features there are."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations, product

from minineuron.gates import Neuron
from minineuron.models.shared.single_unit import SingleUnit
from minineuron.plot.answers import asking, line_of, marked_rows
from minineuron.plot.figure import Figure
from minineuron.plot.projection import centred, crossings, why_unseen, widest_direction
from minineuron.plot.shapes import Axis, Caption, Chart, Point, Polyline, axis_over
from minineuron.plot.view import Marked, View, view_of
from minineuron.quick_forms import add_scaled
from minineuron.rounding import dot_on_paper
from minineuron.support.checks import Rows, Values
from minineuron.vectors import Matrix, Vector, distance, dot, mean, norm, transpose, unit_vector

AXES = "along the plane", "distance from the plane"
RIGHT, UP = (0.82, 0.57, 0.0), (-0.2, 0.28, 0.94)  # of the page, as directions in the box
NAMED_AT = (0.5, -0.25, -0.05), (1.25, 0.5, -0.05), (-0.15, -0.1, 0.5)  # beside each feature's edge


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

    marked, meaning = marked_rows(model, view)
    edge_on = replace(view, plane=view.plane._replace(names=AXES, flatten=flatten))
    across, up = edge_on.axes([(0.0, 0.0)])
    dots = edge_on.dots(marked, asking(model, view)(view.rows).labels)
    edge = Polyline("the plane", [(across.start, 0.0), (across.end, 0.0)], "bold")
    box = _in_a_box(view, weights, bias, marked, meaning) if len(weights) == 3 else None
    return Figure(Chart(title, across, up, dots, [edge], marked=meaning), box)


def _along(rows: Matrix, normal: Vector) -> Vector:
    """Return the direction within the plane in which the rows vary most."""
    offsets = centred(rows)
    flat = [add_scaled(offset, -dot_on_paper(offset, normal), normal) for offset in offsets]
    if max(map(norm, flat)) <= 1e-9 * max(map(norm, offsets)):  # all on one line through the plane
        return [0.0] * len(normal)
    return widest_direction(flat)


def _in_a_box(view: View, weights: Vector, bias: float, marked: Marked, meaning: str) -> Chart:
    """Draw three features in a box, with the plane through it, projected onto the page."""
    sides = list(map(axis_over, view.names, transpose(view.rows)))
    box = [(side.start, side.end) for side in sides]
    if weights[0] * weights[1] < 0:  # the plane would face the reader, so turn one side around
        sides[0] = Axis(sides[0].name, sides[0].end, sides[0].start)

    def project(place: Vector) -> Point:
        """From the unit cube to the page."""
        offset = [value - 0.5 for value in place]
        return dot(RIGHT, offset), dot(UP, offset)

    def flatten(row: Vector) -> Point:
        return project([side.place(value) for side, value in zip(sides, row)])

    corners = list(product([0.0, 1.0], repeat=3))
    edges = [(a, b) for a, b in combinations(corners, 2) if distance(a, b) == 1]
    lines = [Polyline("", [project(a), project(b)], "faint") for a, b in edges]
    if cut := list(map(flatten, crossings(weights, bias, box))):
        x, y = map(mean, transpose(cut))
        cut.sort(key=lambda point: math.atan2(point[1] - y, point[0] - x))
        lines.append(Polyline("the plane", cut, "sheet"))

    captions = [Caption(project(place), name) for place, name in zip(NAMED_AT, view.names)]
    dots = replace(view, plane=view.plane._replace(flatten=flatten)).dots(marked)
    page = axis_over("", [-0.8, 0.8]), axis_over("", [-0.72, 0.68])
    notes = [f"The box holds {', '.join(map(str, sides))}."]
    title = "The same plane in 3-D"
    return Chart(title, *page, dots, lines, notes, meaning, captions=captions, border="none")
