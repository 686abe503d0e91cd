"""Pictures of a perceptron: its line as it moves, and its plane seen edge-on."""

from collections.abc import Sequence
from dataclasses import replace

from minineuron.gates import Neuron
from minineuron.models.dual import DualPerceptron
from minineuron.models.perceptron import Perceptron
from minineuron.models.single_unit import SingleUnit
from minineuron.plot.axis import axis_over
from minineuron.plot.figure import Figure
from minineuron.plot.geometry import segment, why_unseen
from minineuron.plot.shapes import Chart, Line, Point
from minineuron.plot.solid import solid_view
from minineuron.plot.view import View, group, view_of
from minineuron.support import text
from minineuron.support.checks import Rows, Values
from minineuron.support.labels import Label
from minineuron.vectors import (
    Vector,
    add_scaled,
    dot,
    matmul,
    norm,
    subtract,
    transpose,
    unit_vector,
)

MOST_LINES = 30

Boundary = tuple[Vector, float]  # weights and a bias, in the units of X


def boundaries(
    model: Perceptron | DualPerceptron,
    X: Rows,
    y: Values,
    names: Sequence[str] | None = None,
    title: str = "The line after each epoch",
) -> Figure:
    """Replay training, and draw the line as each epoch left it. The last one is bold."""
    view = view_of(X, y, names)
    dots = view.dots()
    x_axis, y_axis = view.axes(dots)
    history = _replay(model, view)
    last = len(history) - 1
    picked = sorted({round(last * n / (MOST_LINES - 1)) for n in range(MOST_LINES)})
    *earlier, final = (segment(*history[epoch], view, x_axis, y_axis) for epoch in picked)

    lines = [Line("earlier epochs", ends, "faint") for ends in earlier if ends]
    notes = view.notes(holding=True)
    if len(picked) < len(history):
        notes.append(f"Showing {len(picked)} of {len(history):,} epochs, evenly spaced.")
    if unseen := len(earlier) - len(lines):
        notes.append(f"Not in the window: {text.count(unseen, 'earlier line')}.")
    if final:
        lines.append(Line(f"epoch {len(history)}", final, "bold"))
    else:
        notes.append(f"Epoch {len(history)}: {why_unseen(history[-1][0])}")
    return Figure(Chart(title, x_axis, y_axis, dots, lines, notes))


def _replay(model: Perceptron | DualPerceptron, view: View) -> list[Boundary]:
    if not isinstance(model, SingleUnit) or getattr(model, "kernel", "linear") != "linear":
        raise ValueError("Only a perceptron with no curved kernel has a line. Use plot.regions.")
    trial = replace(model)
    if hasattr(trial, "keep"):
        trial.set_params(keep="last")
    return [trial.boundary() for _ in trial.fit_by_epoch(view.rows, view.labels)]


def plane(
    model: Perceptron | DualPerceptron | Neuron,
    X: Rows,
    y: Values,
    names: Sequence[str] | None = None,
    title: str = "The separating plane, edge-on",
) -> Figure:
    """Draw the rows from a spot on the model's plane, so that its two sides show.

    With three features, the SVG adds a view of the whole box.
    """
    view = view_of(X, y, names, model)
    if isinstance(model, (Perceptron, DualPerceptron)):
        model.predict(view.rows[:1])  # fails clearly if it is not fitted
    if not (line := line_of(model, view)):
        raise ValueError("Only a perceptron with no curved kernel has a plane. Use plot.regions.")
    weights, bias = line
    size = norm(weights)
    if size == 0:
        raise ValueError(f"{why_unseen(weights)} Use plot.scatter to see the rows.")
    normal = unit_vector(weights)
    along = _widest_direction(view, normal)

    def flatten(row: Vector) -> Point:
        return dot(along, subtract(row, view.held)), dot(normal, row) + bias / size

    points, support = list(map(flatten, view.rows)), support_rows(model, view)
    dots = group(points, view.labels, view.classes, [(flatten(r), label) for r, label in support])
    x_axis = axis_over("along the plane", [across for across, _ in points])
    y_axis = axis_over("distance from the plane", [0.0, *(up for _, up in points)])
    edge = Line("the plane", [(x_axis.start, 0.0), (x_axis.end, 0.0)], "bold")
    chart = Chart(title, x_axis, y_axis, dots, [edge], marked="support rows" if support else "")
    if len(weights) != 3:
        return Figure(chart)
    return Figure(chart, replace(solid_view(view, weights, bias, support), marked=chart.marked))


def _widest_direction(view: View, normal: Vector) -> Vector:
    """Return the direction within the plane along which the rows spread most (power iteration)."""
    offsets = [subtract(row, view.held) for row in view.rows[:: 1 + len(view.rows) // 1000]]
    flat = [add_scaled(offset, -dot(offset, normal), normal) for offset in offsets]
    direction = max(flat, key=norm)
    size = norm(direction)
    if size <= 1e-9 * max(map(norm, offsets)):  # the rows lie on one line through the plane
        return [0.0] * len(normal)
    flat = [[value / size for value in row] for row in flat]
    columns = transpose(flat)
    for _ in range(10):
        direction = matmul(matmul([unit_vector(direction)], columns), flat)[0]
    return unit_vector(direction)


def line_of(model: object, view: View) -> Boundary | None:
    """Return a model's boundary, if it is a straight one."""
    if isinstance(model, Neuron):
        model(view.rows[0])  # fails clearly if the rows do not suit it
        return model.weights, model.bias
    if isinstance(model, (Perceptron, DualPerceptron)) and hasattr(model, "weights_"):
        return model.weights_, model.bias_
    return None


def support_rows(model: object, view: View) -> list[tuple[Vector, Label]]:
    """Return those of the rows in view that a dual perceptron gives weight to."""
    if not isinstance(model, DualPerceptron):
        return []
    points = model.inputs_.points(view.rows)
    support = set(map(tuple, model.neuron_.support))
    return [
        pair for pair, point in zip(zip(view.rows, view.labels), points) if tuple(point) in support
    ]
