"""Heatmaps and networks as SVG. A weight's sign is its line's colour, and its size the width."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product, starmap

from minineuron.plot.as_svg import primitives as svg
from minineuron.plot.as_svg.primitives import CENTRED, INK, Drawing, path, write, xy
from minineuron.plot.shapes import SMALL_IMAGE, Diagram, Heatmap, Point, Units
from minineuron.support import text

GRID_WIDTH, GRID_HEIGHT, LARGEST_CELL = 560, 400, 96
IMAGE_WIDTH = 116  # of a small one
RISING = ["#eaf2fa", "#5b9bd0", "#08306b"]  # one hue reads the same with any colour vision
DIVERGING = ["#8c3200", "#ee9a5c", "#f7f7f7", "#6aaad4", "#08306b"]
SMALLEST_FONT = 9
TOP = 34  # room for the columns' titles
HEIGHT, ROOMY, TIGHT = 480, 130, 34  # the usual height, and the most and least between two units
GAP = 280  # between columns
MOST_NUMBERS = 16  # of weights, between two columns
PALE_BLUE, PALE_RED = "#6aaad4", "#ee9a5c"  # of a unit whose output is above 0, or below


def heatmap(panel: Heatmap) -> Drawing:
    shares = panel.shares()
    rows, columns = len(shares), len(shares[0])
    wide, high = min(LARGEST_CELL, GRID_WIDTH / columns), min(LARGEST_CELL, GRID_HEIGHT / rows)
    if panel.shared:
        wide = high = min(high, IMAGE_WIDTH * (1 if columns <= SMALL_IMAGE else 2) / columns)
    written = [[text.number(v, 3) for v in row] for row in panel.values if panel.numbers]
    longest = max((svg.room(words, 1) for row in written for words in row), default=math.inf)
    size = int(min(20, 0.7 * high, 0.92 * wide / longest))
    squares, numbers = defaultdict[str, str](str), ""  # the squares are kept by their colour
    for row, column in product(range(rows), range(columns)):
        if math.isfinite(share := shares[row][column]):
            squares[_fill(panel, share)] += f"M{column} {row}h1v1h-1z"
        if math.isfinite(share) and size >= SMALLEST_FONT:
            dark = (abs(2 * share - 1) if panel.diverging else share) > 0.62
            style = f'{CENTRED} font-size="{size}" fill="{"white" if dark else INK}"'
            at = (column + 0.5) * wide, (row + 0.5) * high + 0.36 * size
            numbers += write(at, written[row][column], style)
    fills = "".join(path(steps, fill) for fill, steps in squares.items())
    grid = f'<g transform="scale({wide:.3f} {high:.3f})" shape-rendering="crispEdges">{fills}</g>'
    body = _named(panel, grid + numbers, wide, high)
    return body if panel.shared else svg.stacked([body, scale(panel)], gap=8)


def _named(panel: Heatmap, grid: str, wide: float, high: float) -> Drawing:
    """Put names to the left of the rows and over the columns, upright if they need to be."""
    rows, columns = (list(map(svg.shortened, n)) for n in (panel.row_names, panel.column_names))
    left, longest = (max((svg.room(n) + 8 for n in names), default=0) for names in (rows, columns))
    names = [write((-8, (i + 0.5) * high + 5), name, svg.RIGHT) for i, name in enumerate(rows)]
    for index, name in enumerate(columns):
        x = (index + 0.5) * wide
        if longest <= wide:
            names.append(write((x, -8), name, CENTRED))
        else:
            names.append(write((8, x + 5), name, 'transform="rotate(-90)"'))
    top = min(longest, 24) if longest <= wide else longest
    whole = svg.shifted(grid + "".join(names), left, top)
    return Drawing([whole], left + wide * len(panel.values[0]), top + high * len(panel.values))


def _fill(panel: Heatmap, share: float) -> str:
    return f'fill="{svg.blend(DIVERGING if panel.diverging else RISING, share)}"'


def scale(panel: Heatmap) -> Drawing:
    fills, (low, high) = [_fill(panel, step / 39) for step in range(40)], panel.ends
    labels = {share: text.number((1 - share) * low + share * high, 3) for share in (0, 0.5, 1)}
    return svg.legend([svg.scale_bar("", fills, labels, 240)], 300)


def diagram(panel: Diagram) -> Drawing:
    columns = panel.columns
    tallest = max(len(units.names) for units in columns)
    height = tallest * max(TIGHT, min(ROOMY, HEIGHT // tallest))
    spacings = [min(ROOMY, height / len(units.names)) for units in columns]
    ys = [
        [TOP + height / 2 + spacing * (i - (len(u.names) - 1) / 2) for i in range(len(u.names))]
        for u, spacing in zip(columns, spacings)
    ]
    first, last = (max(svg.room(svg.shortened(n)) for n in columns[i].names) for i in (0, -1))
    xs = [max(60, first + 38) + GAP * depth for depth in range(len(columns))]

    largest = max(abs(w) for units in columns for row in units.weights for w in row) or 1.0
    wires, numbers, units = [], list[str](), []
    for depth, column in enumerate(columns):
        side = -1 if depth == 0 else 1 if depth == len(columns) - 1 else 0
        units.append(write((xs[depth], 20), column.title, f'{CENTRED} fill="#555"'))
        units += _units(column, xs[depth], ys[depth], spacings[depth], side)
        fans = zip(ys[depth], column.weights)
        strands = [(y0, y, weight) for y, row in fans for y0, weight in zip(ys[depth - 1], row)]
        wires += [(w / largest, (xs[depth - 1], y0), (xs[depth], y)) for y0, y, w in strands]
        if len(strands) <= MOST_NUMBERS:
            numbers += _weights(strands, xs[depth - 1])
    layers = ["".join(starmap(_wire, wires)), "".join(numbers), "".join(units)]
    body = Drawing(layers, xs[-1] + max(70, last + 38), TOP + height)
    samples = {"positive weight": 0.5, "negative weight": -0.5, f"size {largest:.3g}": 1}
    keys = [svg.key(_wire(share, (-11, 0), (11, 0)), label) for label, share in samples.items()]
    return svg.stacked([body, svg.legend(keys, body.width)], gap=4)


def _wire(share: float, start: Point, end: Point) -> str:
    stroke = f'stroke="{svg.RED}" stroke-dasharray="9 4"' if share < 0 else f'stroke="{svg.BLUE}"'
    weight = f'stroke-width="{0.5 + 5 * abs(share):.1f}" opacity="{0.35 + 0.6 * abs(share):.2f}"'
    return path(svg.polyline([start, end]), f"{stroke} {weight}")


def _weights(strands: Sequence[tuple[float, float, float]], left: float) -> Iterator[str]:
    """Write each weight on its wire, where it is furthest from the numbers already written."""
    taken: list[Point] = []
    for start, end, weight in strands:
        spots = [(left + GAP * s, start + (end - start) * s) for s in (0.7, 0.3, 0.6, 0.4, 0.5)]
        taken.append(max(spots, key=lambda at: min([48, *(math.dist(at, o) for o in taken)])))
        yield svg.tag(taken[-1], text.number(weight, 3), edge=svg.RED if weight < 0 else svg.BLUE)


def _units(
    column: Units, x: float, ys: Sequence[float], spacing: float, side: int
) -> Iterator[str]:
    """Names go inside hidden units, and to the `side` of the others. A value takes their place."""
    radius, size, digits = (25, 14, 3) if spacing >= 56 else (15, 11, 2)
    strongest = max([1.0, *map(abs, column.outputs)])
    for unit, (name, y) in enumerate(zip(column.names, ys)):
        fill, inside, above = "#ffffff", "" if side else name, []
        if column.outputs:
            output = column.outputs[unit]
            fill = svg.blend([fill, PALE_RED if output < 0 else PALE_BLUE], abs(output) / strongest)
            inside, above = text.number(round(output, digits), digits), [] if side else [name]
        above += [f"z = {text.number(z, 3)}" for z in column.net_inputs[unit : unit + 1]]
        below = [f"b = {text.number(b, 3)}" for b in column.biases[unit : unit + 1]]
        outline = f'fill="{fill}" stroke="{INK}" stroke-width="1.5"'
        yield path(f"M{xy((x, y))}{svg.circle(radius)}", outline)
        yield write((x, y + 0.36 * size), inside, f'{CENTRED} font-size="{size}"')
        if side:
            at = x + side * (radius + 8), y + 5
            yield write(at, svg.shortened(name), svg.RIGHT if side < 0 else "")
        for words, up in (above, -1), (below, 1):
            if words and spacing >= (92 if column.outputs else 76):
                yield svg.tag((x, y + up * (radius + 11)), ": ".join(words))
