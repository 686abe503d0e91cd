"""A linear model's line as it learns: after each epoch or, on a short run, each update."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations

from minineuron.gates import Neuron
from minineuron.models.multiclass import MulticlassPerceptron
from minineuron.models.one_vs_rest import OneVsRest
from minineuron.models.shared.single_unit import SingleUnit
from minineuron.perceptron import Line
from minineuron.plot.axis import Axis
from minineuron.plot.classes import best_view
from minineuron.plot.figure import Figure
from minineuron.plot.projection import on_plane, segment, why_unseen
from minineuron.plot.replay import evenly, every_epoch, first_updates
from minineuron.plot.shapes import FULL_SIZE, Board, Caption, Chart, Point, Polyline
from minineuron.plot.view import View, view_of
from minineuron.quick_forms import towards
from minineuron.rounding import dot_on_paper
from minineuron.support import text
from minineuron.support.checks import Rows, Values
from minineuron.support.labels import Label, check_signs
from minineuron.vectors import norm, subtract

MOST_UPDATES, MOST_EPOCHS = 20, 30  # that each get a line
MOST_CLASSES = 4
SMALL = 330, 240  # the size of one of several charts
FURTHEST = 6  # the window reaches out for a line that is within this many of its own widths
ARROW, BESIDE = 36, 26  # pixels: an arrow's length, and from a row to its numbers


def boundaries(
    model: SingleUnit | OneVsRest | MulticlassPerceptron,
    X: Rows,
    y: Values,
    names: Sequence[str] | None = None,
    title: str | None = None,
) -> Figure:
    """Train a copy of the model, and draw where its line went. The last one is bold."""
    match model:
        case SingleUnit() if model.is_linear():
            chart = _one_unit(model, view_of(X, y, names))
            return Figure(chart if title is None else replace(chart, title=title))
        case OneVsRest(model=SingleUnit() as unit) if unit.is_linear():
            charts = _each_class(unit, view := view_of(X, y, names))
        case MulticlassPerceptron():
            charts = _each_pair(model, view := view_of(X, y, names))
        case _:
            raise ValueError(
                "Only a linear model, with no nonlinear kernel, has lines. Use plot.animation."
            )
    if len(view.classes) > MOST_CLASSES:
        raise ValueError(
            f"{len(view.classes)} classes have too many lines to follow. Use plot.animation."
        )
    small = [replace(chart, size=SMALL) for chart in charts]
    rows = [small[start : start + 2] for start in range(0, len(small), 2)]
    return Figure(Board("The lines after each epoch" if title is None else title, rows))


def _one_unit(model: SingleUnit, view: View, most_updates: int = MOST_UPDATES) -> Chart:
    if len(view.classes) > 2:
        check_signs(view.labels, f"Use OneVsRest({type(model).__name__}()).")
    run = every_epoch(model, view.rows, view.labels)
    history = [then.boundary() for then in run.epochs().values()]
    view = best_view([Neuron(*history[-1])], view)
    if 0 < run.training.updates <= most_updates and not run.failure:
        updates = first_updates(model, view.rows, view.labels, most_updates)
        stages = [run.copies[0], *(run.model.at(update.after) for update in updates)]
        return _each_update([then.boundary() for then in stages], [u.index for u in updates], view)
    chart = _each_epoch(history, view)
    return replace(chart, notes=[*chart.notes, run.failure]) if run.failure else chart


def _each_class(unit: SingleUnit, view: View) -> Iterator[Chart]:
    for chosen in view.classes:
        sides: list[Label] = [label == chosen for label in view.labels]
        chart = _one_unit(unit, replace(view, labels=sides, classes=[False, True]), most_updates=0)
        dots = [
            some._replace(label=name) for some, name in zip(chart.dots, ["the rest", str(chosen)])
        ]
        yield replace(chart, title=f"{chosen} against the rest", dots=dots)


def _each_pair(model: MulticlassPerceptron, view: View) -> Iterator[Chart]:
    """Two classes meet where their scores are equal."""
    run = every_epoch(model, view.rows, view.labels)
    epochs = [(then.weights_, then.bias_) for then in run.epochs().values()]
    for (a, first), (b, second) in combinations(enumerate(run.model.classes_), 2):
        kept = [row for row, label in enumerate(view.labels) if label in (first, second)]
        if kept:
            pair = replace(
                view, rows=[view.rows[i] for i in kept], labels=[view.labels[i] for i in kept]
            )
            history = [(subtract(W[b], W[a]), biases[b] - biases[a]) for W, biases in epochs]
            chart = _each_epoch(history, best_view([Neuron(*history[-1])], pair))
            yield replace(chart, title=f"{first} against {second}")


def _each_epoch(history: Sequence[Line], view: View) -> Chart:
    x, y = view.axes()
    if not segment(history[-1], view.plane, x, y):
        x, y = _window(history[-1:], view)
    count = len(history)
    picked = [history[epoch] for epoch in evenly(count, MOST_EPOCHS)]
    *earlier, final = (segment(line, view.plane, x, y) for line in picked)
    lines, notes = (
        [Polyline("earlier epochs", ends, "faint") for ends in earlier if ends],
        view.notes(),
    )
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
    return Chart("The line after each epoch", x, y, view.dots(), lines, notes)


def _each_update(history: Sequence[Line], indexes: Sequence[int], view: View) -> Chart:
    """Line n comes from update n, which the row numbered n caused. Line 0 is the start."""
    chart = Chart("The line after each update", *_window(history, view), view.dots())
    rows, causes = view.points(), dict[Point, list[int]]()
    for number, index in enumerate(indexes, 1):
        causes.setdefault(rows[index], []).append(number)
    captions = [
        Caption(_moved(chart, row, (0, -BESIDE)), _listing(ns)) for row, ns in causes.items()
    ]

    same: dict[tuple[float, ...], list[int]] = {}  # a line may come round again
    for number, line in enumerate(history):
        if ends := segment(line, view.plane, chart.x, chart.y):
            sides = (math.copysign(1, w) if w else 0 for w in on_plane(line, view.plane)[0])
            places = (round(share, 6) for end in ends for share in chart.place(end))
            same.setdefault((*places, *sides), []).append(number)
    lines, arrows = [], []
    taken = [*rows, *(caption.point for caption in captions)]
    for numbers in sorted(same.values(), key=max):
        line, last = history[numbers[0]], numbers[-1] == len(indexes)
        ends = segment(line, view.plane, chart.x, chart.y)
        lines.append(Polyline("last line", ends, "bold") if last else Polyline("", ends, "faint"))
        (w1, w2), _ = on_plane(line, view.plane)
        # At right angles to the line on the page, whatever the scales of the two axes.
        facing = w1 * _per_pixel(chart.x, 0), -w2 * _per_pixel(chart.y, 1)
        foot, tip = _clearest(chart, ends, facing, taken)
        arrows.append(Polyline("direction of w", [foot, tip], "arrow"))
        captions.append(Caption(foot, _listing(numbers), of_arrow=True))
        taken += [foot, tip]

    notes = ["Each number marks a line, and the row whose update made it.", *view.notes()]
    drawn = {number for numbers in same.values() for number in numbers}
    for number, (weights, _) in enumerate(history):
        if number and number not in drawn:
            why = "is outside the window" if any(weights) else "does not exist: w is 0"
            notes.append(f"Line {number} {why}.")
    return replace(chart, lines=lines + arrows, captions=captions, notes=notes)


def _listing(numbers: Sequence[int]) -> str:
    return ",".join(map(str, numbers))


def _per_pixel(axis: Axis, which: int) -> float:
    return (axis.end - axis.start) / FULL_SIZE[which]


def _window(history: Sequence[Line], view: View) -> tuple[Axis, Axis]:
    """Hold the rows, and the nearest point of each line. Alike axes get the same scale."""
    x, y = view.axes()
    middle, spans = (x.value(0.5), y.value(0.5)), (x.end - x.start, y.end - y.start)
    nearest = []
    for weights, bias in (on_plane(line, view.plane) for line in history):
        slopes = [weight * span for weight, span in zip(weights, spans)]
        away = (dot_on_paper(weights, middle) + bias) / norm(slopes) if any(slopes) else math.inf
        if abs(away) <= FURTHEST:
            u, v = (0.5 - away * slope / norm(slopes) for slope in slopes)
            nearest.append((x.value(u), y.value(v)))
    x, y = view.axes(nearest)
    ratio = _per_pixel(y, 1) / _per_pixel(x, 0)
    if len(view.names) == 1 or not 1 / 3 < ratio < 3:
        return x, y
    return x.widened(max(1, ratio)), y.widened(max(1, 1 / ratio))


def _moved(chart: Chart, point: Point, pixels: Point) -> Point:
    across, down = chart.place(point)
    return chart.point((across + pixels[0] / FULL_SIZE[0], down + pixels[1] / FULL_SIZE[1]))


def _clearest(
    chart: Chart, ends: Sequence[Point], facing: Point, taken: Sequence[Point]
) -> list[Point]:
    """Return the foot and tip of a line's arrow, where there is most room."""

    def at(share: float) -> list[Point]:
        x, y = towards(ends[0], ends[-1], share)
        right, down = (part / (norm(facing) or 1) for part in facing)
        return [_moved(chart, (x, y), (far * right, far * down)) for far in (0, ARROW)]

    others = [chart.place(point) for point in taken[-200:]]

    def room(points: Sequence[Point]) -> float:
        places = list(map(chart.place, points))
        to_edge = min(min(share, 1 - share) for place in places for share in place)
        return round(min(2 * to_edge, *(math.dist(a, b) for a in places for b in others)), 6)

    return max((at(step / 24) for step in range(1, 24)), key=room)
