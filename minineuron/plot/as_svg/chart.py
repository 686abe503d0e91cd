"""A chart as SVG. Classes differ in shape as well as colour."""

import cmath
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import cycle, pairwise
from math import radians

from minineuron.plot.as_svg import primitives as svg
from minineuron.plot.as_svg.outlines import outlines
from minineuron.plot.as_svg.primitives import CENTRED, COLOURS, INK, Drawing, Key, path, write, xy
from minineuron.plot.shapes import FEW_DOTS, FULL_SIZE, Chart, Point, Shading
from minineuron.support import text

# A circle, and then polygons: how many corners each has, and the angle of its first in degrees.
SHAPES = [(0, 0), (4, 45), (3, -90), (4, 0), (3, 90)]
LARGEST, SMALLEST = 10.0, 2.4  # the radius of a mark, among few rows and among many
DASHES = ["none", "8 4", "2 3", "10 3 2 3"]
GREYS = {"faint": "#666", "bold": INK}
THICKNESS = {"faint": 1.2, "path": 1.8, "curve": 2.5, "bold": 3}
HEIGHTS = ["#ffffff", "#d3cde8", "#9384c2"]  # low to high, in a hue that no class has
PALEST, DEEPER = 0.1, 0.085  # the opacity of a region, and what each level of probability adds
SURE = 0.22  # the opacity of a region that has no probability


def draw(chart: Chart) -> Drawing:
    width, height = chart.size
    rows = sum(len(dots.points) for dots in chart.dots)
    radius = min(LARGEST, max(SMALLEST, LARGEST * (FEW_DOTS / (rows or 1)) ** 0.28))
    radius = round(radius * min(1.0, width / FULL_SIZE[0]) ** 0.6, 1)
    y_ticks = chart.y.ticks(height // 42)
    margin = round(32 + max(map(svg.room, y_ticks.values()), default=0))
    captions = "".join(svg.tag(chart.pixel(at), words, 15) for at, words in chart.captions)
    layers = [
        "".join(_regions(chart, chart.shading)) if chart.shading else "",
        "".join(_border(chart, y_ticks, margin)),
        f'<svg width="{width}" height="{height}">{"".join(_lines(chart))}</svg>',  # this clips them
        *_dots(chart, radius),
        svg.shifted(captions, 0, -24),
    ]
    area = Drawing(layers, width, height)
    if chart.border == "box":
        return area
    area = Drawing(area.moved(margin, 8), margin + width + 18, height + 54)
    return svg.stacked([area, svg.legend(keys(chart), area.width - 24)], gap=4)


def _height(shading: Shading, level: int) -> str:
    return f'fill="{svg.blend(HEIGHTS, level / (len(shading.edges) or 1))}"'


def _regions(chart: Chart, shading: Shading) -> Iterator[str]:
    """Each level lies on top of the one below it."""
    for index, level, loops in outlines(chart.shades, *chart.size):
        opacity = SURE if not shading.edges else DEEPER if level else PALEST
        style = f'fill="{COLOURS[index]}" opacity="{opacity}"'
        if shading.heights:
            contour = f' stroke="{HEIGHTS[-1]}" stroke-width="0.7"' if shading.name else ""
            style = _height(shading, level) + contour
        yield path("".join(svg.polyline(loop) + "z" for loop in loops), style)


def _border(chart: Chart, y_ticks: dict[float, str], margin: int) -> Iterator[str]:
    width, height = chart.size
    rules = [f"M0 0h{width}v{height}h-{width}z"]
    if chart.border == "axes":
        longest = max(map(svg.room, chart.x.ticks(9).values()), default=0)
        for value, label in chart.x.ticks(min(9, int(width / (longest + 24)))).items():
            x = chart.x.place(value) * width
            rules.append(f"M{xy((x, height))}v5")
            yield write((x, height + 20), label, CENTRED)
        for value, label in y_ticks.items():
            y = (1 - chart.y.place(value)) * height
            rules.append(f"M{xy((0, y))}h-5")
            yield write((-8, y + 5), label, svg.RIGHT)
        yield write((width / 2, height + 41), svg.shortened(chart.x.name, width // 7), CENTRED)
        upright, left = f'{CENTRED} transform="rotate(-90)"', 13 - margin
        yield write((-height / 2, left), svg.shortened(chart.y.name, height // 7), upright)
    yield path("".join(rules), f'fill="none" stroke="{INK}"')


def _line_styles(chart: Chart) -> Iterator[str]:
    curves = zip(cycle(COLOURS[len(chart.dots) == 1 :]), cycle(DASHES))  # dots keep their colour
    for line in chart.lines:
        colour, dashes = next(curves) if line.kind in ("curve", "path") else (GREYS[line.kind], "")
        dashed = f' stroke-dasharray="{dashes}"' if line.kind == "curve" else ""
        yield f'fill="none" stroke="{colour}"{dashed} stroke-width="{THICKNESS[line.kind]}"'


def _lines(chart: Chart) -> Iterator[str]:
    for line, style in zip(chart.lines, _line_styles(chart)):
        steps = []
        for pixels in chart.strokes(line, *chart.size):
            steps.append(svg.polyline(pixels) + (svg.circle(2) if len(pixels) == 1 else ""))
            if line.kind == "path":
                steps.append(svg.circle(7))
                steps += [f"M{at}{svg.circle(1.2)}" for at in _apart(pixels, 5)]
        yield path("".join(steps), style)


def _apart(pixels: Iterable[Point], gap: float) -> list[str]:
    """Leave out the pixels that others hide. This bounds the size of the file."""
    return list(map(xy, {(x // gap, y // gap): (x, y) for x, y in pixels}.values()))


def _marks(pixels: Sequence[str], index: int, radius: float, edge: str = "white") -> str:
    count, first = SHAPES[index % len(SHAPES)]
    corners = [cmath.rect(1.25 * radius, radians(first + 360 * k / count)) for k in range(count)]
    moves = [((b - a).real, (b - a).imag) for a, b in pairwise([0, *corners])]
    shape = f"m{' '.join(map(xy, moves))}z" if corners else svg.circle(radius)
    outline = f'stroke="{edge}" stroke-width="{1.4 if edge == "white" else 5}" paint-order="stroke"'
    return path("".join(f"M{at}{shape}" for at in pixels), f'fill="{COLOURS[index]}" {outline}')


def _rings(pixels: Sequence[str], radius: float) -> str:
    rings = "".join(f"M{at}{svg.circle(round(1.35 * radius + 3, 1))}" for at in pixels)
    return path(rings, f'fill="none" stroke="{INK}" stroke-width="{0.7 + radius / 6:.1f}"')


def _dots(chart: Chart, radius: float) -> list[str]:
    """Return three layers: the rows, the marked ones, and the rings."""
    plain = marked = ""
    sharing, drawn = Counter(at for dots in chart.dots for at in set(dots.points)), Counter[Point]()
    for index, dots in enumerate(chart.dots):
        # Classes that have rows at the very same point stand side by side, so that all show.
        drawn.update(points := list(dict.fromkeys(dots.points)))
        shifts = [1.1 * radius * (drawn[at] - (sharing[at] + 1) / 2) for at in points]
        pixels = [(x + shift, y) for (x, y), shift in zip(map(chart.pixel, points), shifts)]
        plain += _marks(_apart(pixels, radius), index, radius)
        bold = max(radius + 2, LARGEST / (len(dots.marked) or 1) ** 0.25)  # a few must stand out
        marked += _marks(_apart(map(chart.pixel, dots.marked), radius), index, round(bold, 1), INK)
    wrong = (chart.pixel(point) for dots in chart.dots for point in dots.wrong)
    return [plain, marked, _rings(_apart(wrong, radius), radius)]


def keys(chart: Chart) -> Iterator[Key]:
    for index, dots in enumerate(chart.dots):
        if dots.label:
            yield svg.key(_marks(["0 0"], index, 6), dots.label)
    for line, style in zip(chart.lines, _line_styles(chart)):
        if line.label:
            yield svg.key(path("M-11 0h22", style), line.label)
    if chart.marked:
        yield svg.key(_marks(["0 0"], 0, 6, edge=INK).replace(COLOURS[0], "#bbb"), chart.marked)
    if any(dots.wrong for dots in chart.dots):
        yield svg.key(_rings(["0 0"], 4.5), "wrong")
    if (shading := chart.shading) and shading.name:
        levels = range(len(shading.edges) + 1)
        fills = [f'opacity="{PALEST + DEEPER * level:.2f}"' for level in levels]
        if shading.heights:
            fills = [_height(shading, level) for level in levels]
        labels = {n / len(fills): text.number(edge, 3) for n, edge in enumerate(shading.edges, 1)}
        widest = max(svg.room(label, 12) for label in labels.values())
        yield svg.scale_bar(shading.name, fills, labels, (widest + 6) * len(fills))
