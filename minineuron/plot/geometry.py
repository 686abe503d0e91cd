"""Where a neuron's boundary, w . x + b = 0, crosses a window or a box.

>>> crossings([1.0, 1.0], -150.0, [(0.0, 100.0), (0.0, 100.0)])
[(50.0, 100.0), (100.0, 50.0)]
"""

from collections.abc import Sequence
from itertools import product

from minineuron.perceptron import Line
from minineuron.plot.axis import Axis
from minineuron.plot.projection import Plane
from minineuron.plot.shapes import Point
from minineuron.rounding import dot_on_paper
from minineuron.vectors import Vector


def crossings(weights: Vector, bias: float, box: Sequence[Point]) -> list[tuple[float, ...]]:
    """Return the points where the boundary meets the box's edges, given each side's range."""
    found = set()
    size = max(map(abs, weights)) or 1.0  # dividing by it keeps the products from overflowing
    weights, bias = [weight / size for weight in weights], bias / size
    for free, (low, high) in enumerate(box):
        if weights[free] == 0:
            continue
        for corner in product(*box[:free], [0.0], *box[free + 1 :]):
            value = -(dot_on_paper(weights, corner) + bias) / weights[free]
            slack = 1e-12 * (high - low)
            if low - slack <= value <= high + slack:
                found.add((*corner[:free], min(high, max(low, value)), *corner[free + 1 :]))
    return sorted(found)


def on_plane(line: Line, plane: Plane) -> Line:
    """Return the two weights and the bias that give the same net input in the picture."""
    weights, bias = line
    slopes = [dot_on_paper(weights, plane.across), dot_on_paper(weights, plane.up)]
    return slopes, dot_on_paper(weights, plane.origin) + bias


def segment(line: Line, plane: Plane, x: Axis, y: Axis) -> list[Point]:
    """Return the two ends of the boundary in a window, or nothing if it does not show there."""
    ends = crossings(*on_plane(line, plane), [(x.start, x.end), (y.start, y.end)])
    return [(end[0], end[1]) for end in ends[:1] + ends[-1:]]


def why_unseen(line: Line) -> str:
    if any(line[0]):
        return "The boundary lies outside the window."
    return "There is no boundary: every weight is 0."
