"""The point of a convex hull that is nearest the origin, by Wolfe's method.

The hull is every weighted mean of the points. Keep a few of them, the corral, and repeat:

    1. Add the point that leans furthest towards the origin. If none does, stop.
    2. Find the corral's best weights by least squares. If one is negative, go only as far as
       where it reaches 0, drop that point, and try again.

>>> found = nearest_point([[1.0, 1.0], [1.0, -1.0], [3.0, 0.0]])
>>> {index: round(weight, 6) for index, weight in found.weights.items()}
{0: 0.5, 1: 0.5}
"""

from dataclasses import dataclass

from minineuron.vectors import (
    Matrix,
    Vector,
    add,
    argmax,
    matmul,
    norm,
    scale,
    subtract,
    sumprod,
    towards,
)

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
        best = argmax(leans)
        if (
            norm(gap) < ROUNDING
            or leans[best] <= ROUNDING * norm(gap)
            or not span.add(lifted[best])
        ):
            break
        corral, weights = [*corral, best], [*weights, 0.0]
        while min(ideal := span.solve(goal)) <= 0:
            pairs = enumerate(zip(weights, ideal))
            share, out = min((old and old / (old - new), i) for i, (old, new) in pairs if new <= 0)
            weights = towards(weights, ideal, share)
            del corral[out], weights[out]
            span.remove(out)
        weights, gap = ideal, span.split(goal)[1]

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
        self.vectors: list[Vector] = []
        self.directions: list[list[float]] = []
        self.recipes: list[list[float]] = []  # each vector, as amounts of the directions so far

    def split(self, vector: Vector) -> tuple[list[float], list[float]]:
        """Return how much of each direction is in a vector, and what is left over."""
        amounts, rest = [0.0] * len(self.directions), list(vector)
        for _ in range(2 if self.directions else 0):  # the second pass removes rounding error
            found = [sumprod(direction, rest) for direction in self.directions]
            amounts, rest = add(amounts, found), subtract(rest, matmul([found], self.directions)[0])
        return amounts, rest

    def add(self, vector: Vector) -> bool:
        """Add a vector, unless the others already account for it."""
        amounts, rest = self.split(vector)
        if norm(rest) < ROUNDING:
            return False
        self._append(vector, amounts, rest)
        return True

    def remove(self, index: int) -> None:
        later = self.vectors[index + 1 :]
        del self.vectors[index:], self.directions[index:], self.recipes[index:]
        for vector in later:
            self._append(vector, *self.split(vector))

    def solve(self, goal: Vector) -> list[float]:
        """Return the weights that bring a sum of the vectors closest to the goal."""
        weights = [sumprod(direction, goal) for direction in self.directions]
        for index, recipe in reversed(list(enumerate(self.recipes))):
            weights[index] /= recipe[index]
            weights[:index] = subtract(weights[:index], scale(weights[index], recipe[:index]))
        return weights

    def _append(self, vector: Vector, amounts: list[float], rest: list[float]) -> None:
        self.vectors.append(vector)
        self.directions.append(scale(1 / norm(rest), rest))
        self.recipes.append([*amounts, norm(rest)])
