"""A heatmap as SVG."""

import math
from collections import defaultdict
from collections.abc import Iterator
from itertools import product

from minineuron.plot.as_svg import primitives as svg
from minineuron.plot.as_svg.primitives import Drawing, Key, path
from minineuron.plot.shapes import Heatmap
from minineuron.support import text

WIDTH, HEIGHT, LARGEST_CELL = 560, 400, 96
RISING = ["#eaf2fa", "#5b9bd0", "#08306b"]  # one hue reads the same with any colour vision
DIVERGING = ["#8c3200", "#ee9a5c", "#f7f7f7", "#6aaad4", "#08306b"]
SMALLEST_FONT = 9


def draw(heatmap: Heatmap) -> Drawing:
    colours = DIVERGING if heatmap.diverging else RISING
    shares = heatmap.shares()
    rows, columns = len(shares), len(shares[0])
    # Cells are square, unless that would leave a long, thin grid too narrow to see.
    side = min(LARGEST_CELL, WIDTH / columns, HEIGHT / rows)
    wide, high = max(side, min(LARGEST_CELL, 200 / columns)), max(side, min(20, 60 / rows))
    squares = defaultdict[str, str](str)  # by their colour
    for row, column in product(range(rows), range(columns)):
        if math.isfinite(share := shares[row][column]):
            squares[svg.blend(colours, share)] += f"M{column} {row}h1v1h-1z"
    fills = "".join(path(steps, f'fill="{fill}"') for fill, steps in squares.items())
    grid = f'<g transform="scale({wide:.3f} {high:.3f})" shape-rendering="crispEdges">{fills}</g>'
    numbers = "".join(_numbers(heatmap, wide, high)) if heatmap.numbers else ""
    body = _named(heatmap, Drawing([grid, numbers], wide * columns, high * rows), wide, high)
    return svg.stacked([body, svg.legend(_scale(heatmap, colours), max(body.width, 300))], gap=8)


def _named(heatmap: Heatmap, grid: Drawing, wide: float, high: float) -> Drawing:
    """Put names to the left of the rows and over the columns, upright if they need to be."""
    rows, columns = (list(map(svg.shortened, n)) for n in (heatmap.row_names, heatmap.column_names))
    left, longest = (max((svg.room(n) + 8 for n in names), default=0) for names in (rows, columns))
    names = [svg.write((-8, (i + 0.5) * high + 5), name, svg.RIGHT) for i, name in enumerate(rows)]
    for index, name in enumerate(columns):
        x = (index + 0.5) * wide
        if longest <= wide:
            names.append(svg.write((x, -8), name, svg.CENTRED))
        else:
            names.append(svg.write((8, x + 5), name, 'transform="rotate(-90)"'))
    top = min(longest, 24) if longest <= wide else longest
    whole = grid._replace(layers=[*grid.layers, "".join(names)])
    return Drawing(whole.moved(left, top), left + grid.width, top + grid.height)


def _numbers(heatmap: Heatmap, wide: float, high: float) -> Iterator[str]:
    cells = [
        ((column + 0.5) * wide, (row + 0.5) * high, text.number(value, 3), share)
        for row, pair in enumerate(zip(heatmap.values, heatmap.shares()))
        for column, (value, share) in enumerate(zip(*pair))
        if math.isfinite(value)
    ]
    longest = max((svg.room(words, 1) for _, _, words, _ in cells), default=1)
    size = int(min(20, 0.7 * high, 0.92 * wide / longest))
    for x, y, words, share in cells if size >= SMALLEST_FONT else []:
        dark = (abs(2 * share - 1) if heatmap.diverging else share) > 0.62
        style = f'{svg.CENTRED} font-size="{size}"' + (' fill="white"' if dark else "")
        yield svg.write((x, y + 0.36 * size), words, style)


def _scale(heatmap: Heatmap, colours: list[str]) -> Iterator[Key]:
    levels, (low, high) = heatmap.levels(), heatmap.ends()
    if len(levels) > 2 or heatmap.diverging:
        fills = [f'fill="{svg.blend(colours, step / 39)}"' for step in range(40)]
        labels = {share: text.number((1 - share) * low + share * high, 3) for share in (0, 0.5, 1)}
        yield svg.scale_bar("", fills, labels, 240)
    else:
        for level, colour in zip(levels, colours[::2]):
            yield svg.key(path("M-8 -8h16v16h-16z", f'fill="{colour}"'), text.number(level, 3))
