"""From a function that shades each point to the outlines of its regions.

Shade the corners of a coarse grid. An outline crosses each side that has one end inside a region
and one outside: walk round those sides, and bisect each to find where. A point is x + y * 1j.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import product

from minineuron.plot.shapes import Point, Shade

STEP = 8  # pixels between the corners
BISECTIONS = 4

Side = tuple[complex, complex]  # the end inside a region, then the step to the end outside


def outlines(
    shade: Callable[[Sequence[Point]], list[Shade]], width: int, height: int
) -> Iterator[tuple[int, int, list[list[Point]]]]:
    """Yield a class, a level, and the loops round its points of that level or above, in pixels."""
    columns, rows = math.ceil(width / STEP), math.ceil(height / STEP)

    def look(points: Sequence[complex]) -> list[Shade]:
        return shade([(point.real / columns, point.imag / rows) for point in points])

    corners = [complex(x, y) for x, y in product(range(columns + 1), range(rows + 1))]
    shades = dict(zip(corners, look(corners)))
    regions = {(c, n) for c, top in shades.values() if c is not None for n in range(top + 1)}
    for index, level in sorted(regions):
        loops = []
        for sides in _loops([at for at, (c, n) in shades.items() if c == index and n >= level]):
            # At the window's edge there is nothing to bisect.
            spots = [(at + s / 2, s / 4) if at + s in shades else (at, 0j) for at, s in sides]
            for _ in range(BISECTIONS):
                inside = [c == index and n >= level for c, n in look([at for at, _ in spots])]
                spots = [(at + (s if on else -s), s / 2) for (at, s), on in zip(spots, inside)]
            path = [at for at, _ in spots]
            threes = zip(path[-1:] + path, path, path[1:] + path)
            kept = [at for before, at, after in threes if at - before != after - at]  # the bends
            loops.append([(at.real * width / columns, at.imag * height / rows) for at in kept])
        yield index, level, loops


def _loops(corners: Sequence[complex]) -> Iterator[list[Side]]:
    """Walk round a region, keeping it on one hand, until every side that leaves it is crossed."""
    inside = set(corners)
    sides = product(corners, (1, 1j, -1, -1j))
    waiting = dict.fromkeys((at, out) for at, out in sides if at + out not in inside)
    while waiting:
        loop: list[Side] = [next(iter(waiting))]
        while loop[-1] in waiting:
            at, out = loop[-1]
            del waiting[at, out]
            ahead = out * 1j
            if at + ahead + out in inside:
                loop.append((at + ahead + out, -ahead))
            else:
                loop.append((at + ahead, out) if at + ahead in inside else (at, ahead))
        yield loop
