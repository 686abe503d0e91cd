"""Where a neuron's boundary, w . x + b = 0, crosses a window or a box.

>>> crossings([1.0, 1.0], -150.0, [(0.0, 100.0), (0.0, 100.0)])
[(50.0, 100.0), (100.0, 50.0)]
"""

from collections.abc import Sequence
from itertools import product

from minineuron import perceptron
from minineuron.gates import Neuron
from minineuron.plot.axis import Axis
from minineuron.plot.planes import Plane
from minineuron.plot.shapes import Point
from minineuron.plot.view import Marked, View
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


def on_plane(line: perceptron.Line, plane: Plane) -> perceptron.Line:
    """Return the two weights and the bias that give the same net input in the picture."""
    weights, bias = line
    return [dot_on_paper(weights, plane.across), dot_on_paper(weights, plane.up)], dot_on_paper(
        weights, plane.origin
    ) + bias


def segment(line: perceptron.Line, plane: Plane, x: Axis, y: Axis) -> list[Point]:
    """Return the two ends of the boundary in a window, or nothing if it does not show there."""
    ends = crossings(*on_plane(line, plane), [(x.start, x.end), (y.start, y.end)])
    return [(end[0], end[1]) for end in ends[:1] + ends[-1:]]


def why_unseen(line: perceptron.Line) -> str:
    if any(line[0]):
        return "The boundary lies outside the window."
    return "There is no boundary: every weight is 0."


# These two ask by name, so that drawing one model does not import all the others.


def line_of(model: object) -> perceptron.Line | None:
    """Return a model's boundary in the units of X, if it is a straight one."""
    if isinstance(model, Neuron):
        return list(model.weights), model.bias
    if hasattr(model, "boundary") and hasattr(model, "weights_"):
        line: perceptron.Line = model.boundary()
        return line
    return None


def marked_rows(model: object, view: View) -> tuple[Marked, str]:
    """Return the rows that a model is made of, and what they are called."""
    if hasattr(model, "prototypes_") and hasattr(model, "prototype_labels_"):
        return list(zip(model.prototypes_, model.prototype_labels_)), "prototypes"
    if hasattr(model, "alphas_") and hasattr(model, "neuron_") and hasattr(model, "inputs_"):
        support, points = set(map(tuple, model.neuron_.support)), model.inputs_.points(view.rows)
        pairs = zip(view.rows, view.labels)
        if found := [pair for pair, point in zip(pairs, points) if tuple(point) in support]:
            return found, "support rows"
    return [], ""
