"""Three features in a box, with a plane through it, projected onto the page."""

import math
from itertools import combinations, product

from minineuron.plot.axis import axis_over
from minineuron.plot.geometry import crossings
from minineuron.plot.shapes import Caption, Chart, Line, Point
from minineuron.plot.view import Marked, View, group
from minineuron.support import text
from minineuron.vectors import Vector, distance, dot, mean, norm, transpose

TILT = math.radians(20)


def solid_view(view: View, weights: Vector, bias: float, marked: Marked) -> Chart:
    columns = transpose(view.rows)
    sides = [axis_over(name, column) for name, column in zip(view.names, columns)]
    right, up = _camera([weight * (side.end - side.start) for weight, side in zip(weights, sides)])

    def project(place: Vector) -> Point:
        """From the unit cube to the page."""
        centred = [value - 0.5 for value in place]
        return dot(right, centred), dot(up, centred)

    def flatten(row: Vector) -> Point:
        return project([side.place(value) for side, value in zip(sides, row)])

    corners = list(product([0.0, 1.0], repeat=3))
    edges = [(a, b) for a, b in combinations(corners, 2) if distance(a, b) == 1]
    lines = [Line("", [project(a), project(b)], "faint") for a, b in edges]
    if cut := list(map(flatten, crossings(weights, bias, [(s.start, s.end) for s in sides]))):
        x, y = map(mean, transpose(cut))
        cut.sort(key=lambda point: math.atan2(point[1] - y, point[0] - x))
        lines.append(Line("the plane", cut, "sheet"))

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
