"""From a function that shades each point to the outlines of its regions: marching squares.

Shade the corners of a coarse grid. An outline crosses each side that has one end inside a region
and one outside; bisection finds where, and each square says which crossings join up.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import product

from minineuron.plot.shapes import Point, Shade

STEP = 8  # pixels between the corners
BISECTIONS = 4
TOLERANCE = 0.4  # how many pixels an outline may be moved, to save points

Corner = tuple[int, int]
Side = tuple[Corner, Corner]  # the end inside a region, then the end outside
Region = tuple[int, int]  # the points of a class that are at this level or above


def outlines(
    shade: Callable[[Sequence[Point]], list[Shade]], width: int, height: int
) -> dict[Region, list[list[Point]]]:
    """Return each region's closed loops, in pixels. `shade` takes places from 0 to 1."""
    columns, rows = math.ceil(width / STEP), math.ceil(height / STEP)
    shades: dict[Point, Shade] = {}

    def look(points: Sequence[Point]) -> None:
        if new := [point for point in dict.fromkeys(points) if point not in shades]:
            shades.update(zip(new, shade([(x / columns, y / rows) for x, y in new])))

    look(list(product(range(columns + 1), range(rows + 1))))
    joins = _joins(shades, columns, rows)
    gaps: dict[tuple[Region, Side], tuple[Point, Point]] = {
        (region, side): side if side[1] in shades else (side[0], side[0])  # the window's edge
        for region, sides in joins.items()
        for side in sides
    }
    for _ in range(BISECTIONS):
        middles = list(map(_middle, gaps.values()))
        look(middles)
        for (crossing, (inner, outer)), middle in zip(gaps.items(), middles):
            inside = _within(shades[middle], crossing[0])
            gaps[crossing] = (middle, outer) if inside else (inner, middle)

    def pixel(region: Region, side: Side) -> Point:
        x, y = _middle(gaps[region, side])
        return x * width / columns, y * height / rows

    return {
        region: [simplified([pixel(region, side) for side in loop]) for loop in _loops(sides)]
        for region, sides in sorted(joins.items())
    }


def _within(shade: Shade, region: Region) -> bool:
    return shade[0] == region[0] and shade[1] >= region[1]


def _middle(ends: tuple[Point, Point]) -> Point:
    (x0, y0), (x1, y1) = ends
    return (x0 + x1) / 2, (y0 + y1) / 2


def _joins(shades: dict[Point, Shade], columns: int, rows: int) -> dict[Region, dict[Side, Side]]:
    """For each region, and each side that its outline crosses, return the side it crosses next."""
    joins: dict[Region, dict[Side, Side]] = {}
    for x, y in product(range(-1, columns + 1), range(-1, rows + 1)):  # a rim closes every loop
        corners = [(x, y), (x + 1, y), (x + 1, y + 1), (x, y + 1)]
        found = [shades.get(corner, (None, 0)) for corner in corners]
        if len(set(found)) == 1:
            continue
        for region in {(c, n) for c, level in found if c is not None for n in range(level + 1)}:
            inside = [_within(each, region) for each in found]
            leaving = [k for k in range(4) if inside[k - 1] and not inside[k]]
            for k in leaving:
                back = next(j % 4 for j in range(k, k + 4) if inside[j % 4])
                sides = joins.setdefault(region, {})
                sides[corners[k - 1], corners[k]] = corners[back], corners[back - 1]
    return joins


def _loops(joins: dict[Side, Side]) -> Iterator[list[Side]]:
    while joins:
        loop = list(joins.popitem())
        while loop[-1] in joins:
            loop.append(joins.pop(loop[-1]))
        yield loop


def simplified(points: Sequence[Point]) -> list[Point]:
    """Drop the points that lie along the way between others (Douglas and Peucker's method).

    >>> simplified([(0, 0), (1, 1), (2, 2), (3, 0)])
    [(0, 0), (2, 2), (3, 0)]
    """
    start, end = complex(*points[0]), complex(*points[-1])
    detour, index = max((_distance(complex(*p), start, end), i) for i, p in enumerate(points))
    if detour <= TOLERANCE:
        return [points[0], points[-1]]
    return simplified(points[: index + 1])[:-1] + simplified(points[index:])


def _distance(point: complex, start: complex, end: complex) -> float:
    """Return how far a point is from a segment."""
    along = ((point - start) / (end - start)).real if end != start else 0.0
    return abs(point - start - min(1.0, max(0.0, along)) * (end - start))
