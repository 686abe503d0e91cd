"""A linear model's boundary: its line as it learns, and its plane, seen edge-on."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations

from minineuron.gates import Neuron
from minineuron.models.multiclass import MulticlassPerceptron, OneVsRest
from minineuron.models.shared.single_unit import SingleUnit
from minineuron.perceptron import Line
from minineuron.plot.classes import asking, best_view, line_of, marked_rows
from minineuron.plot.figure import Figure
from minineuron.plot.projection import (
    centred,
    on_plane,
    segment,
    why_unseen,
    widest_direction,
)
from minineuron.plot.replay import evenly, every_epoch, first_updates
from minineuron.plot.shapes import (
    FULL_SIZE,
    Axis,
    Board,
    Caption,
    Chart,
    Point,
    Polyline,
    in_rows,
)
from minineuron.plot.view import View, view_of
from minineuron.quick_forms import add_scaled, towards
from minineuron.rounding import dot_on_paper
from minineuron.support import text
from minineuron.support.checks import Rows, Values, check_limit
from minineuron.support.labels import Label, check_two
from minineuron.vectors import (
    Matrix,
    Vector,
    mean,
    norm,
    subtract,
    unit_vector,
)

MOST_UPDATES, MOST_EPOCHS = 20, 30  # that each get a line
MOST_CLASSES = 4
WIDTH, HEIGHT = FULL_SIZE
SMALL = 330, 240  # the size of one of several charts
FURTHEST = 6  # the window reaches out for a line that is within this many of its own widths
ARROW, BESIDE = 36, 26  # pixels: an arrow's length, and from a row to its numbers
AXES = "along the plane", "distance from the plane"


def boundaries(
    model: SingleUnit | OneVsRest | MulticlassPerceptron,
    X: Rows,
    y: Values,
    names: Sequence[str] | None = None,
    title: str | None = None,
) -> Figure:
    """Train a copy of the model, and draw where its line went. The last one is bold."""
    view = view_of(X, y, names)
    match model:
        case SingleUnit() if model.is_linear():
            chart = _one_unit(model, view)
            return Figure(chart if title is None else replace(chart, title=title))
        case OneVsRest(model=SingleUnit() as unit) if unit.is_linear():
            charts = _each_class(unit, view)
        case MulticlassPerceptron():
            charts = _each_pair(model, view)
        case _:
            raise ValueError(
                "Only a linear model, with no nonlinear kernel, has lines. Use plot.animation."
            )
    check_limit(len(view.classes), MOST_CLASSES, "classes to follow", "Use plot.animation.")
    rows = in_rows([replace(chart, size=SMALL) for chart in charts], 2)
    return Figure(Board("The lines after each epoch" if title is None else title, rows))


def _one_unit(model: SingleUnit, view: View) -> Chart:
    check_two(view.classes, f"Use OneVsRest({type(model).__name__}()).")
    run = every_epoch(model, view.rows, view.labels)
    if run.failure or not 0 < run.training.updates <= MOST_UPDATES:
        history = [then.boundary() for then in run.epochs().values()]
        return _each_epoch("The line after each epoch", history, view, run.failure)
    updates = first_updates(model, view.rows, view.labels, MOST_UPDATES)
    stages = [run.copies[0], *(run.model.at(update.after) for update in updates)]
    return _each_update([then.boundary() for then in stages], [u.index for u in updates], view)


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
    x, y = view.axes(_nearest(history[-1:], view))
    picked = [history[epoch] for epoch in evenly(count, MOST_EPOCHS)]
    *earlier, final = (segment(line, view.plane, x, y) for line in picked)
    lines = [Polyline("earlier epochs", ends, "faint") for ends in earlier if ends]
    notes = view.notes()
    if len(picked) < count:
        notes.append(f"Showing {len(picked)} of {count:,} epochs, evenly spaced.")
    if unseen := len(earlier) - len(lines):
        notes.append(f"Not in the window: {text.count(unseen, 'earlier line')}.")
    if final:
        lines.append(Polyline(f"epoch {count}", final, "bold"))
    else:
        notes.append(f"Epoch {count}: {why_unseen(picked[-1])}")
        if any(picked[-1][0]):
            notes.append("Try standardize=True.")
    return Chart(title, x, y, view.dots(), lines, [*notes, failure] if failure else notes)


def _each_update(history: Sequence[Line], indexes: Sequence[int], view: View) -> Chart:
    """Line n comes from update n, which the row numbered n caused. Line 0 is the start."""
    view = best_view([Neuron(*history[-1])], view)
    x, y = _alike(*view.axes(_nearest(history, view)))
    chart = Chart("The line after each update", x, y, view.dots())
    rows, causes = view.points(), dict[Point, list[int]]()
    for number, index in enumerate(indexes, 1):
        causes.setdefault(rows[index], []).append(number)
    captions = [Caption(chart.moved(row, 0, -BESIDE), _listing(ns)) for row, ns in causes.items()]

    notes = ["Each number marks a line, and the row whose update made it.", *view.notes()]
    same: dict[tuple[float, ...], list[int]] = {}  # a line may come round again
    for number, line in enumerate(history):
        if segment(line, view.plane, x, y):
            same.setdefault(_on_page(on_plane(line, view.plane), x, y), []).append(number)
        elif number:
            why = "is outside the window" if any(line[0]) else "does not exist: w is 0"
            notes.append(f"Line {number} {why}.")
    lines, arrows, taken = [], [], [*rows[:200], *(caption.point for caption in captions)]
    for (right, down, _), numbers in sorted(same.items(), key=lambda item: item[1][-1]):
        ends, last = segment(history[numbers[0]], view.plane, x, y), numbers[-1] == len(indexes)
        lines.append(Polyline("last line", ends, "bold") if last else Polyline("", ends, "faint"))
        foot = _clearest(chart, ends, taken)
        tip = chart.moved(foot, ARROW * right, ARROW * down)
        arrows.append(Polyline("direction of w", [foot, tip], "arrow"))
        captions.append(Caption(foot, _listing(numbers), of_arrow=True))
        taken += [foot, tip]
    return replace(chart, lines=lines + arrows, captions=captions, notes=notes)


def _listing(numbers: Sequence[int]) -> str:
    return ",".join(map(str, numbers))


def _on_page(line: Line, x: Axis, y: Axis) -> tuple[float, ...]:
    """Return a line in pixels: one step right and down at right angles to it, and its offset."""
    (w1, w2), bias = line
    right, down = w1 * (x.end - x.start) / WIDTH, -w2 * (y.end - y.start) / HEIGHT
    offset = dot_on_paper([w1, w2], [x.value(0.5), y.value(0.5)]) + bias  # at the middle
    return tuple(round(value / norm([right, down]), 9) for value in (right, down, offset))


def _nearest(history: Sequence[Line], view: View) -> list[Point]:
    """Return each line's nearest point to the rows' middle, if the window should reach for it."""
    window, lines = Chart("", *view.axes()), (on_plane(line, view.plane) for line in history)
    drawn = [_on_page(line, window.x, window.y) for line in lines if any(line[0])]
    middle, reach = window.point((0.5, 0.5)), FURTHEST * WIDTH
    return [window.moved(middle, -far * a, -far * b) for a, b, far in drawn if abs(far) <= reach]


def _alike(x: Axis, y: Axis) -> tuple[Axis, Axis]:
    """Give two axes the same scale, if they nearly have it."""
    ratio = (y.end - y.start) / (x.end - x.start) * WIDTH / HEIGHT
    if y.names or not 1 / 3 < ratio < 3:
        return x, y
    return x.widened(max(1, ratio)), y.widened(max(1, 1 / ratio))


def _clearest(chart: Chart, ends: Sequence[Point], taken: Sequence[Point]) -> Point:
    """Return the spot on a line, away from its ends, that is furthest from the points taken."""
    spots = [(x, y) for x, y in (towards(ends[0], ends[-1], n / 24) for n in range(4, 21))]
    others = list(map(chart.place, taken))
    return max(spots, key=lambda at: round(min(math.dist(chart.place(at), o) for o in others), 6))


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

    marked, meaning = marked_rows(model, view)
    edge_on = replace(view, plane=view.plane._replace(names=AXES, flatten=flatten))
    across, up = edge_on.axes([(0.0, 0.0)])
    dots = edge_on.dots(marked, asking(model, view)(view.rows).labels)
    edge = Polyline("the plane", [(across.start, 0.0), (across.end, 0.0)], "bold")
    return Figure(Chart(title, across, up, dots, [edge], marked=meaning))


def _along(rows: Matrix, normal: Vector) -> Vector:
    """Return the direction within the plane in which the rows vary most."""
    offsets = centred(rows)
    flat = [add_scaled(offset, -dot_on_paper(offset, normal), normal) for offset in offsets]
    if max(map(norm, flat)) <= 1e-9 * max(map(norm, offsets)):  # all on one line through the plane
        return [0.0] * len(normal)
    return widest_direction(flat)
