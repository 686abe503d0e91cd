"""A linear model's boundary: its line as it learns, and its plane, seen edge-on."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations

from minineuron.gates import Neuron
from minineuron.models.multiclass import MulticlassPerceptron, OneVsRest
from minineuron.models.shared.single_unit import SingleUnit
from minineuron.perceptron import Line
from minineuron.plot.classes import asking, best_view, line_of, regions_chart
from minineuron.plot.figure import Figure
from minineuron.plot.projection import centred, segment, why_unseen, widest_direction
from minineuron.plot.replay import evenly, every_epoch, first_updates
from minineuron.plot.shapes import Board, Chart, Point, Polyline, in_rows
from minineuron.plot.view import View, view_of
from minineuron.quick_forms import add_scaled
from minineuron.rounding import dot_on_paper
from minineuron.support.checks import Rows, Values, check_limit
from minineuron.support.labels import Label, check_two
from minineuron.vectors import Matrix, Vector, mean, norm, subtract, unit_vector

MOST_UPDATES, MOST_EPOCHS = 20, 30  # that each get a panel; that each get a line
MOST_CLASSES = 4
OF_A_CLASS, OF_AN_UPDATE = (330, 240), (260, 190)  # the size of one of several charts
AXES = "along the plane", "distance from the plane"


def boundaries(
    model: SingleUnit | OneVsRest | MulticlassPerceptron,
    X: Rows,
    y: Values,
    names: Sequence[str] | None = None,
    title: str = "",
) -> Figure:
    """Train a copy of the model, and draw where its line went, by update or else by epoch."""
    view = view_of(X, y, names)
    match model:
        case SingleUnit() if model.is_linear():
            return Figure(_one_unit(model, view, title))
        case OneVsRest(model=SingleUnit() as unit) if unit.is_linear():
            charts = _each_class(unit, view)
        case MulticlassPerceptron():
            charts = _each_pair(model, view)
        case _:
            raise ValueError(
                "Only a linear model, with no nonlinear kernel, has lines. Use plot.animation."
            )
    check_limit(len(view.classes), MOST_CLASSES, "classes to follow", "Use plot.animation.")
    rows = in_rows([replace(chart, size=OF_A_CLASS) for chart in charts], 2)
    return Figure(Board(title or "The lines after each epoch", rows))


def _one_unit(model: SingleUnit, view: View, title: str) -> Chart | Board:
    check_two(view.classes, f"Use OneVsRest({type(model).__name__}()).")
    run = every_epoch(model, view.rows, view.labels)
    if run.failure or not run.model.labels or not 0 < run.training.updates <= MOST_UPDATES:
        history = [then.boundary() for then in run.epochs().values()]
        return _each_epoch(title or "The line after each epoch", history, view, run.failure)
    updates = first_updates(model, view.rows, view.labels, MOST_UPDATES)
    units = [run.model.at(update.after) for update in updates]
    view, charts = best_view(units, view.including(run.model.labels)), []
    for number, (update, unit) in enumerate(zip(updates, units), 1):
        name, row = f"row {update.index + 1}", (view.rows[update.index], view.labels[update.index])
        chart = regions_chart(unit, view, f"Update {number}, for {name}", ([row], name))
        charts.append(replace(chart, size=OF_AN_UPDATE))
    return Board(title or "The line after each update", in_rows(charts, 2))


def _each_class(unit: SingleUnit, view: View) -> Iterator[Chart]:
    for chosen in view.classes:
        sides = [label == chosen for label in view.labels]
        run = every_epoch(unit, view.rows, sides)
        history = [then.boundary() for then in run.epochs().values()]
        classes: list[Label] = [f"not {chosen}", str(chosen)]
        two = replace(view, labels=[classes[side] for side in sides], classes=classes)
        yield _each_epoch(f"{chosen} against the rest", history, two, run.failure)


def _each_pair(model: MulticlassPerceptron, view: View) -> Iterator[Chart]:
    """Two classes meet where their scores are equal."""
    run = every_epoch(model, view.rows, view.labels)
    epochs = [(then.weights_, then.bias_) for then in run.epochs().values()]
    for (a, first), (b, second) in combinations(enumerate(run.model.classes_), 2):
        if kept := [row for row, label in enumerate(view.labels) if label in (first, second)]:
            history = [(subtract(W[b], W[a]), biases[b] - biases[a]) for W, biases in epochs]
            yield _each_epoch(f"{first} against {second}", history, view.only(kept))


def _each_epoch(title: str, history: Sequence[Line], view: View, failure: str = "") -> Chart:
    view, count = best_view([Neuron(*history[-1])], view), len(history)
    x, y = view.axes()
    picked = [history[epoch] for epoch in evenly(count, MOST_EPOCHS)]
    *earlier, final = (segment(line, view.plane, x, y) for line in picked)
    lines = [Polyline("earlier epochs", ends, "faint") for ends in earlier if ends]
    notes = list(view.plane.notes)
    if len(picked) < count:
        notes.append(f"Showing {len(picked)} of {count:,} epochs, evenly spaced.")
    if final:
        lines.append(Polyline(f"epoch {count}", final, "bold"))
    else:
        notes.append(f"Epoch {count}: {why_unseen(picked[-1])}")
    return Chart(title, x, y, view.dots(), lines, [*notes, failure])


def plane(
    model: SingleUnit | Neuron,
    X: Rows,
    y: Values,
    names: Sequence[str] | None = None,
    title: str = "The separating plane, edge-on",
) -> Figure:
    """Draw the rows from a spot on the model's plane."""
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

    edge_on = replace(view, plane=view.plane._replace(names=AXES, flatten=flatten))
    across, up = edge_on.axes([(0.0, 0.0)])
    dots = edge_on.dots((), asking(model, view)(view.rows).labels)
    edge = Polyline("the plane", [(across.start, 0.0), (across.end, 0.0)], "bold")
    return Figure(Chart(title, across, up, dots, [edge]))


def _along(rows: Matrix, normal: Vector) -> Vector:
    """Return the direction within the plane in which the rows vary most."""
    offsets = centred(rows)
    flat = [add_scaled(offset, -dot_on_paper(offset, normal), normal) for offset in offsets]
    if max(map(norm, flat)) <= 1e-9 * max(map(norm, offsets)):  # all on one line through the plane
        return [0.0] * len(normal)
    return widest_direction(flat)
