"""A short run of one unit: a numbered line for each update, with its row and its arrow."""

import math
from collections.abc import Sequence
from dataclasses import replace

from minineuron import perceptron
from minineuron.plot.axis import Axis
from minineuron.plot.geometry import on_plane, segment
from minineuron.plot.replay import Trace
from minineuron.plot.shapes import FULL_SIZE, Caption, Chart, Line, Point
from minineuron.plot.view import View
from minineuron.quick_forms import towards
from minineuron.rounding import dot_on_paper
from minineuron.vectors import norm

FURTHEST = 6  # the window reaches out for a line that is within this many of its own widths
ARROW, BESIDE = 36, 26  # pixels: an arrow's length, and from a row to its numbers


def each_update(run: Trace, view: View) -> Chart:
    """Line n comes from update n, which the row numbered n caused. Line 0 is the start."""
    history = [run.boundary(line) for line in (run.start, *(step.line for step in run.updates))]
    chart = Chart("The line after each update", *window(history, view), view.dots())
    rows, causes = view.points(), dict[Point, list[int]]()
    for number, update in enumerate(run.updates, 1):
        causes.setdefault(rows[update.row], []).append(number)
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
        line, last = history[numbers[0]], numbers[-1] == len(run.updates)
        ends = segment(line, view.plane, chart.x, chart.y)
        lines.append(Line("last line", ends, "bold") if last else Line("", ends, "faint"))
        (w1, w2), _ = on_plane(line, view.plane)
        # At right angles to the line on the page, whatever the scales of the two axes.
        facing = w1 * _per_pixel(chart.x, 0), -w2 * _per_pixel(chart.y, 1)
        foot, tip = _clearest(chart, ends, facing, taken)
        arrows.append(Line("direction of w", [foot, tip], "arrow"))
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


def window(history: Sequence[perceptron.Line], view: View) -> tuple[Axis, Axis]:
    """Hold the rows, and the nearest point of each line. Alike axes get the same scale."""
    x, y = view.axes()
    middle, spans = (x.value(0.5), y.value(0.5)), (x.end - x.start, y.end - y.start)
    nearest = []
    for weights, bias in (on_plane(line, view.plane) for line in history):
        slopes = [weight * span for weight, span in zip(weights, spans)]
        if (
            any(slopes)
            and abs(away := (dot_on_paper(weights, middle) + bias) / norm(slopes)) <= FURTHEST
        ):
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
