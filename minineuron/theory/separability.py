"""Will a perceptron ever converge? Only if a line can split the classes. This finds out.

Write each row as z = y * (x, 1), with y = +1 or -1. A neuron v = (w, b) gets the row right when
v . z > 0. Now find the point of the convex hull of all the z that is nearest the origin:

    not the origin   that point is the best v, and its length is the margin. From zero weights,
                     a perceptron makes at most (longest z / margin)^2 mistakes (Novikoff)
    the origin       a weighted mean of one class equals one of the other, and no line can put
                     a single point on both of its sides

>>> answer = separability([[3, 3], [4, 3], [1, 1]], [+1, +1, -1])
>>> answer.separable, round(answer.margin, 4), round(answer.mistake_bound)
(True, 0.4714, 117)
>>> separability([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]).separable
False
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from minineuron.gates import Neuron
from minineuron.models.shared.base import learn_inputs
from minineuron.quick_forms import sumprod
from minineuron.support import text
from minineuron.support.checks import Rows, Values, check_rows
from minineuron.support.labels import check_classes, check_two, labels_for
from minineuron.theory.hull import Nearest, nearest_point
from minineuron.vectors import Matrix, Vector, norm, scale, transpose, unit_vector


def separability(X: Rows, y: Values) -> "Separability":
    """Say whether a line can split two classes, with evidence that can be checked."""
    rows = check_rows(X)
    labels = labels_for(rows, y)
    check_two(classes := check_classes(labels), "Ask about one class against the rest.")
    signs = [1 if label == classes[1] else -1 for label in labels]
    raw = _signed(rows, signs)

    # Scaling changes the margin but never the answer, and it keeps rounding small.
    inputs, points = learn_inputs(rows, standardize=True)
    found = nearest_point(_signed(points, signs))
    weights, bias = inputs.restore_line(Neuron(found.direction[:-1], found.direction[-1]))
    neuron = [*weights, bias]
    margin = _margin(neuron, raw)
    if not margin:
        witness = _witness(found, raw, signs)
        return Separability(False, witness=witness) if witness else Separability(None)

    # The best margin in the units of X needs a search in those units, which rounding can spoil.
    rival = nearest_point(raw).direction
    if (wider := _margin(rival, raw)) >= margin:
        neuron, margin = rival, wider
    ratio = max(map(norm, raw)) / margin
    *weights, bias = scale(1 / norm(neuron), neuron)
    # The bound is nudged up, so that rounding cannot take it under the true one.
    return Separability(True, weights, bias, margin, mistake_bound=ratio * ratio * (1 + 1e-12))


@dataclass(frozen=True)
class Separability:
    """The answer, and its evidence. `separable` is None if rounding prevents a proof either way.

    weights, bias   a neuron of length 1 that gets every row right; the second class is positive
    margin          its smallest y * score, in the units of X
    witness         a weight for each row, summing to 1 in each class, with equal weighted means
    """

    separable: bool | None
    weights: list[float] | None = None
    bias: float | None = None
    margin: float | None = None
    mistake_bound: float | None = None
    witness: list[float] | None = None

    _repr_pretty_ = text.as_printed

    def __str__(self) -> str:
        if self.witness:
            rows = text.count(sum(weight > 0 for weight in self.witness), "row")
            return (
                "Not separable: a weighted mean of one class is the same point as a weighted mean "
                f"of the other (it takes {rows}), so no perceptron can converge."
            )
        if self.margin and self.mistake_bound:
            within = "a vast number of mistakes"
            if self.mistake_bound < 1e15:
                within = text.count(int(self.mistake_bound), "mistake")
            return (
                f"Separable, with a margin of {text.number(self.margin, 3)}: from zero weights, a "
                f"perceptron converges within {within}."
            )
        return "Undecided: the classes are so nearly touching that rounding hides the answer."


def _signed(rows: Matrix, signs: Sequence[int]) -> Matrix:
    return [scale(sign, [*row, 1.0]) for row, sign in zip(rows, signs)]


def _margin(neuron: Vector, signed: Matrix) -> float:
    """Return a neuron's margin, or 0 unless every row is right by more than rounding."""
    if not 0 < norm(neuron) < math.inf:
        return 0.0
    unit = unit_vector(neuron)
    sizes = [max(map(abs, column)) for column in transpose(signed)]
    rounding = (len(unit) + 2) * math.ulp(1.0) * sumprod(list(map(abs, unit)), sizes)
    least = min(sumprod(unit, row) for row in signed)
    return least if least > rounding else 0.0


def _witness(found: Nearest, signed: Matrix, signs: Sequence[int]) -> list[float] | None:
    """Return the weights that prove an overlap. If the classes only touch, demand exactness."""
    weights = found.weights if found.surrounds else _exact(list(found.weights), signed)
    if not weights:
        return None
    totals = {s: sum(w for row, w in weights.items() if signs[row] == s) for s in (-1, +1)}
    return [weights.get(row, 0.0) / totals[sign] for row, sign in enumerate(signs)]


def _exact(corral: list[int], signed: Matrix) -> dict[int, float] | None:
    """Weigh these rows so that they sum to exactly 0: as stored, or as written in decimals."""
    columns = transpose([signed[row] for row in corral])
    for written in float, repr:
        equations = [[Fraction(written(value)) for value in [*column, 0.0]] for column in columns]
        weights = _solve([*equations, [Fraction(1)] * (len(corral) + 1)])
        if weights and min(weights) >= 0:
            return dict(zip(corral, map(float, weights)))
    return None


def _solve(equations: Sequence[Sequence[Fraction]]) -> list[Fraction] | None:
    """Return a solution, or None if there is none. Each row is coefficients, then their total.

    >>> _solve([[Fraction(1), Fraction(1), Fraction(1)], [Fraction(1), Fraction(-2), Fraction(0)]])
    [Fraction(2, 3), Fraction(1, 3)]
    """
    rows, unknowns = list(equations), range(len(equations[0]) - 1)
    spare, pivots = list(range(len(rows))), dict[int, int]()
    for column in unknowns:
        chosen = next((index for index in spare if rows[index][column]), None)
        if chosen is not None:
            spare.remove(chosen)
            pivot = [value / rows[chosen][column] for value in rows[chosen]]
            rows = [[a - row[column] * b if b else a for a, b in zip(row, pivot)] for row in rows]
            rows[chosen], pivots[column] = pivot, chosen
    if any(rows[index][-1] for index in spare):
        return None
    return [rows[pivots[c]][-1] if c in pivots else Fraction(0) for c in unknowns]
