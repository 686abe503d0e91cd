"""A network as SVG. A weight's sign is its line's colour and dash, and its size is the width."""

from collections.abc import Iterator, Sequence

from minineuron.plot.as_svg import primitives as svg
from minineuron.plot.as_svg.primitives import BLUE, CENTRED, INK, RED, Drawing, path, write, xy
from minineuron.plot.shapes import Diagram, Point, Units
from minineuron.support import text

TOP = 34  # room for the columns' titles
HEIGHT, ROOMY, TIGHT = 480, 130, 34  # the usual height, and the most and least between two units
GAP = 280  # between columns
MOST_NUMBERS = 16  # of weights, between two columns
PALE_BLUE, PALE_RED = "#6aaad4", "#ee9a5c"  # of a unit whose output is above 0, or below


def draw(diagram: Diagram) -> Drawing:
    columns = diagram.columns
    tallest = max(len(units.names) for units in columns)
    height = tallest * max(TIGHT, min(ROOMY, HEIGHT // tallest))
    spacings = [min(ROOMY, height / len(units.names)) for units in columns]
    ys = [
        [TOP + height / 2 + spacing * (i - (len(u.names) - 1) / 2) for i in range(len(u.names))]
        for u, spacing in zip(columns, spacings)
    ]
    first, last = (max(svg.room(svg.shortened(n)) for n in columns[i].names) for i in (0, -1))
    xs = [max(60, first + 38) + GAP * depth for depth in range(len(columns))]

    wires, numbers, units = [], list[str](), []
    for depth, column in enumerate(columns):
        side = -1 if depth == 0 else 1 if depth == len(columns) - 1 else 0
        units.append(write((xs[depth], 20), column.title, f'{CENTRED} fill="#555"'))
        units += _units(column, xs[depth], ys[depth], spacings[depth], side)
        fans = zip(ys[depth], column.weights)
        strands = [(y0, y, weight) for y, row in fans for y0, weight in zip(ys[depth - 1], row)]
        for y0, y, weight in strands:
            share = abs(weight) / diagram.largest()
            wires.append((share, _wire(xs[depth - 1], y0, xs[depth], y, weight < 0, share)))
        if len(strands) <= MOST_NUMBERS:
            numbers += _numbers(strands, xs[depth - 1])
    layers = ["".join(wire for _, wire in sorted(wires)), "".join(numbers), "".join(units)]
    body = Drawing(layers, xs[-1] + max(70, last + 38), TOP + height)
    keys = [
        svg.key(_wire(-11, 0, 11, 0, False, 0.5), "positive weight"),
        svg.key(_wire(-11, 0, 11, 0, True, 0.5), "negative weight"),
        svg.key(_wire(-11, 0, 11, 0, False, 1), f"size {text.number(diagram.largest(), 3)}"),
    ]
    return svg.stacked([body, svg.legend(keys, body.width)], gap=4)


def _wire(x0: float, y0: float, x1: float, y1: float, negative: bool, share: float) -> str:
    stroke = f'stroke="{RED}" stroke-dasharray="9 4"' if negative else f'stroke="{BLUE}"'
    weight = f'stroke-width="{0.5 + 5 * share:.1f}" opacity="{0.35 + 0.6 * share:.2f}"'
    return path(svg.polyline([(x0, y0), (x1, y1)]), f"{stroke} {weight}")


def _numbers(strands: Sequence[tuple[float, float, float]], left: float) -> Iterator[str]:
    """Write each weight on its wire, clear of the other numbers and, if it can be, of the wires."""
    taken: list[Point] = []
    for start, end, weight in strands:
        spots = []
        for x in range(76, GAP - 75, 8):
            y = start + (end - start) * x / GAP
            crowd = sum(abs(x - x0) < 56 and abs(y - y0) < 18 for x0, y0 in taken)
            gaps = sorted(abs(a + (b - a) * x / GAP - y) for a, b, _ in strands)
            spots.append((crowd, -min([24.0, *gaps[1:]]), abs(x - 0.56 * GAP), (x, y)))
        x, y = min(spots)[-1]
        taken.append((x, y))
        yield svg.tag((left + x, y), text.number(weight, 3), 13, edge=RED if weight < 0 else BLUE)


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
