"""One unit's plane, seen edge-on, so that its two sides show however many features there are."""

from collections.abc import Sequence
from dataclasses import replace

from minineuron.gates import Neuron
from minineuron.models.shared.single_unit import SingleUnit
from minineuron.plot.answers import asking
from minineuron.plot.axis import axis_over
from minineuron.plot.figure import Figure
from minineuron.plot.geometry import line_of, marked_rows, why_unseen
from minineuron.plot.planes import centred, widest_direction
from minineuron.plot.shapes import Chart, Line, Point
from minineuron.plot.solid import solid_view
from minineuron.plot.view import group, view_of
from minineuron.quick_forms import add_scaled
from minineuron.rounding import dot_on_paper
from minineuron.support.checks import Rows, Values
from minineuron.vectors import Matrix, Vector, mean, norm, unit_vector


def plane(
    model: SingleUnit | Neuron,
    X: Rows,
    y: Values,
    names: Sequence[str] | None = None,
    title: str = "The separating plane, edge-on",
) -> Figure:
    """Draw the rows from a spot on the model's plane. With three features, the SVG adds the box."""
    view = view_of(X, y, names, model)
    answers = (
        asking(model, view)(view.rows).labels if isinstance(model, (SingleUnit, Neuron)) else ()
    )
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
    dots = group(points, view.labels, view.classes, marked, answers)
    x_axis = axis_over("along the plane", [across for across, _ in points])
    y_axis = axis_over("distance from the plane", [0.0, *(up for _, up in points)])
    edge = Line("the plane", [(x_axis.start, 0.0), (x_axis.end, 0.0)], "bold")
    chart = Chart(title, x_axis, y_axis, dots, [edge], marked=meaning)
    if len(weights) != 3:
        return Figure(chart)
    return Figure(chart, replace(solid_view(view, weights, bias, support), marked=meaning))


def _along(rows: Matrix, normal: Vector) -> Vector:
    """Return the direction within the plane in which the rows vary most."""
    offsets = centred(rows)
    flat = [add_scaled(offset, -dot_on_paper(offset, normal), normal) for offset in offsets]
    if max(map(norm, flat)) <= 1e-9 * max(map(norm, offsets)):  # all on one line through the plane
        return [0.0] * len(normal)
    return widest_direction(flat)
