"""The point of a convex hull that is nearest the origin, by Wolfe's method.

The hull is every weighted mean of the points. Keep a few of them, the corral, and repeat:

    1. Add the point that leans furthest towards the origin. If none does, stop.
    2. Find the corral's best weights by least squares. If one is negative, go only as far as
       where it reaches 0, drop that point, and try again.

The corral can grow to the number of points or of dimensions, whichever is less, and each step looks
at every point. So the time grows as points * dimensions * the smaller of the two.

>>> found = nearest_point([[1.0, 1.0], [1.0, -1.0], [3.0, 0.0]])
>>> {index: round(weight, 6) for index, weight in found.weights.items()}
{0: 0.5, 1: 0.5}
"""

from dataclasses import dataclass

from minineuron.quick_forms import dot_rows, sumprod, towards
from minineuron.rounding import argmax
from minineuron.vectors import Matrix, Vector, add, norm, scale, subtract, unit_vector

ROUNDING = 1e-14


def nearest_point(points: Matrix) -> "Nearest":
    # With a 1 added to each point, "the weights sum to 1" becomes part of a least-squares fit to
    # the goal (0, ..., 0, 1). This is Lawson and Hanson's form of the method.
    size = max(map(norm, points))
    lifted = [[*scale(1 / size, point), 1.0] for point in points]
    goal = [0.0] * len(points[0]) + [1.0]
    span, corral, weights, gap = Span(), list[int](), list[float](), goal
    for _ in range(100 * len(goal) + 1000):  # rounding can make it circle; callers check the result
        leans = [sumprod(point, gap) for point in lifted]
        best, left = argmax(leans), norm(gap)
        if left < ROUNDING or leans[best] <= ROUNDING * left or not span.add(lifted[best]):
            break
        corral, weights = [*corral, best], [*weights, 0.0]
        while min(ideal := span.solve()) <= 0:
            pairs = enumerate(zip(weights, ideal))
            share, out = min((old and old / (old - new), i) for i, (old, new) in pairs if new <= 0)
            weights = towards(weights, ideal, share)
            del corral[out], weights[out]
            span.remove(out)
        weights, (_, gap) = ideal, span.split(goal)

    touches = norm(gap) < 100 * ROUNDING
    spans_all = touches and (
        len(corral) == len(goal) or all(norm(span.split(p)[1]) < 100 * ROUNDING for p in lifted)
    )
    shares = dict(zip(corral, scale(1 / sum(weights), weights)))
    return Nearest(shares, scale(-1.0, gap[:-1]), spans_all and min(shares.values()) > 1e-9)


@dataclass(frozen=True)
class Nearest:
    weights: dict[int, float]  # by the points' indexes: positive, and summing to 1
    direction: list[float]  # from the origin towards the nearest point
    surrounds: bool  # the origin is inside the hull, with room to spare on every side


class Span:
    """Least squares on a changing set of vectors, kept as directions at right angles (QR)."""

    def __init__(self) -> None:
        self.directions: list[list[float]] = []
        self.amounts: list[list[float]] = []  # how much of each direction (row) is in each vector

    def split(self, vector: Vector) -> tuple[list[float], list[float]]:
        """Return how much of each direction is in a vector, and what is left over."""
        amounts, rest = [0.0] * len(self.directions), list(vector)
        for _ in range(2 if self.directions else 0):
            before, [found] = norm(rest), dot_rows([rest], self.directions)
            [inside] = dot_rows([found], list(zip(*self.directions)))
            amounts, rest = add(amounts, found), subtract(rest, inside)
            if norm(rest) > before / 2:
                break  # a second pass removes rounding error, which matters only if little is left
        return amounts, rest

    def add(self, vector: Vector) -> bool:
        """Add a vector, unless the others already account for it."""
        amounts, rest = self.split(vector)
        if norm(rest) < ROUNDING:
            return False
        for row, amount in zip(self.amounts, amounts):
            row.append(amount)
        self.amounts.append([0.0] * len(amounts) + [norm(rest)])
        self.directions.append(unit_vector(rest))
        return True

    def remove(self, index: int) -> None:
        """Drop a vector, and turn pairs of directions (Givens) until the last one is spare."""
        for row in self.amounts:
            del row[index]
        for i in range(index, len(self.amounts) - 1):
            cos, sin = unit_vector([self.amounts[i][i], self.amounts[i + 1][i]])
            for rows in self.amounts, self.directions:
                upper, lower = rows[i : i + 2]
                rows[i] = [cos * a + sin * b for a, b in zip(upper, lower)]
                rows[i + 1] = [cos * b - sin * a for a, b in zip(upper, lower)]
        del self.amounts[-1], self.directions[-1]

    def solve(self) -> list[float]:
        """Return the weights that bring a sum of the vectors closest to (0, ..., 0, 1)."""
        weights = [0.0] * len(self.directions)
        for i, row in reversed(list(enumerate(self.amounts))):
            weights[i] = (self.directions[i][-1] - sumprod(row, weights)) / row[i]
        return weights
