"""Drawing as SVG. Classes differ in shape as well as colour, and all text is escaped."""

import math
from collections.abc import Iterator, Sequence
from html import escape
from itertools import cycle, groupby

from minineuron.plot.shapes import Chart, Dots, Heatmap, Line, Panel, Point
from minineuron.support import text
from minineuron.vectors import towards

# Okabe and Ito's colours, which stay distinct under the common kinds of colour blindness.
COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"]
SHAPES = [  # circle, square, triangle, diamond, inverted triangle: paths from the centre
    "m-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0 -7 0",
    "m-3 -3h6v6h-6z",
    "m0 -4.5l4 7.5h-8z",
    "m0 -4.5l4.5 4.5l-4.5 4.5l-4.5 -4.5z",
    "m0 4.5l4 -7.5h-8z",
]
DASHES = ["none", "7 3", "2 3", "9 3 2 3"]
INK = "#222222"

LEFT, TOP, WIDTH, HEIGHT = 84, 44, 480, 340  # the plotting area of a panel
LEGEND = LEFT + WIDTH + 26
LETTER, LINE = 8, 18  # a generous width for one character, and the height of a line


def draw(panels: Sequence[Panel]) -> str:
    """Return one SVG document, with the panels one above another."""
    parts: list[str] = []
    width = height = 0
    for panel in panels:
        if isinstance(panel, Chart):
            body, keys, bottom = list(_chart(panel)), _keys(panel), TOP + HEIGHT + 48
        else:
            cell = min(WIDTH / len(panel.values[0]), HEIGHT / len(panel.values))
            body, keys = list(_cells(panel, cell)), _scale(panel)
            bottom = TOP + round(cell * len(panel.values)) + 6
        for row, (sample, label) in enumerate(keys):
            key = sample + _text((20, 4), label)
            body.append(f'<g transform="translate({LEGEND} {TOP + 10 + LINE * row})">{key}</g>')
        bottom = max(bottom, TOP + LINE * len(keys))
        notes = [line for note in panel.notes for line in text.wrap(text.visible(note).split(), 72)]
        body += [_text((LEFT, bottom + LINE * row), line) for row, line in enumerate(notes, 1)]
        body.append(_text((LEFT, 26), panel.title, 'font-size="15" font-weight="bold"'))
        parts += [f'<g transform="translate(0 {height})">', *body, "</g>"]
        labels = max((text.width(text.visible(label)) for _, label in keys), default=0)
        title = LEFT + 9 * text.width(text.visible(panel.title))
        width = max(width, LEGEND + 44 + LETTER * labels, title)
        height += bottom + LINE * len(notes) + 12
    opening = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" role="img" '
        f'viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="12" fill="{INK}">',
        f"<title>{escape(text.visible(panels[0].title or 'figure'))}</title>",
        f'<rect width="{width}" height="{height}" fill="white"/>',
    ]
    return "\n".join([*opening, *parts, "</svg>\n"])


def _text(at: Point, words: str, style: str = "") -> str:
    return f'<text x="{at[0]:.1f}" y="{at[1]:.1f}" {style}>{escape(text.visible(words))}</text>'


def _pixel(place: Point) -> str:
    return f"{LEFT + place[0] * WIDTH:.1f} {TOP + place[1] * HEIGHT:.1f}"


def _chart(chart: Chart) -> Iterator[str]:
    if chart.classify:
        yield from _regions(chart)
    if not chart.captions:
        yield from _axes(chart)
    for line, style in zip(chart.lines, _line_styles(chart.lines)):
        for stroke in chart.strokes(line):
            pixels = [pixel for pixel, _ in groupby(map(_pixel, stroke))]
            if len(pixels) == 1:  # a lone point is drawn as a small ring
                yield f'<path d="M{pixels[0]}{SHAPES[0]}" {style}/>'
            else:
                yield f'<path d="M{"L".join(pixels)}{"z" * (line.kind == "sheet")}" {style}/>'
    for index, dots in enumerate(chart.dots):
        yield from _dots(chart, dots, index)
    for point, words in chart.captions:
        x, y = chart.place(point)
        yield _text((LEFT + x * WIDTH, TOP + y * HEIGHT), words, 'text-anchor="middle"')


def _regions(chart: Chart, size: int = 4) -> Iterator[str]:
    columns, rows = WIDTH // size, HEIGHT // size
    across, down = ([(index + 0.5) / count for index in range(count)] for count in (columns, rows))
    paths: dict[int, list[str]] = {}
    for row, classes in enumerate(chart.regions(across, down)):
        x = LEFT
        for region, cells in groupby(classes):
            run = size * len(list(cells))
            if region is not None:
                paths.setdefault(region, []).append(f"M{x} {TOP + row * size}h{run}v{size}h-{run}z")
            x += run
    for region, strips in paths.items():
        yield f'<path d="{"".join(strips)}" fill="{_colour(region)}" opacity="0.18"/>'


def _axes(chart: Chart) -> Iterator[str]:
    bottom, rules = TOP + HEIGHT, [f"M{LEFT} {TOP}h{WIDTH}v{HEIGHT}h-{WIDTH}z"]
    longest = max(map(len, chart.x.ticks(9).values()), default=1)
    for value, label in chart.x.ticks(min(9, WIDTH // (LETTER * longest + 20))).items():
        x = LEFT + chart.x.place(value) * WIDTH
        rules.append(f"M{x:.1f} {bottom}v5")
        yield _text((x, bottom + 19), label, 'text-anchor="middle"')
    for value, label in chart.y.ticks(8).items():
        y = bottom - chart.y.place(value) * HEIGHT
        rules.append(f"M{LEFT} {y:.1f}h-5")
        yield _text((LEFT - 8, y + 4), label, 'text-anchor="end"')
    yield f'<path d="{"".join(rules)}" fill="none" stroke="{INK}"/>'
    yield _text((LEFT + WIDTH / 2, bottom + 40), chart.x.name, 'text-anchor="middle"')
    upright = 'text-anchor="middle" transform="rotate(-90)"'
    yield _text((-TOP - HEIGHT / 2, 18), chart.y.name, upright)


def _colour(index: int) -> str:
    return COLOURS[index % len(COLOURS)]


def _marks(pixels: Sequence[str], index: int) -> str:
    path = "".join(f"M{pixel}{SHAPES[index % len(SHAPES)]}" for pixel in pixels)
    return f'<path d="{path}" fill="{_colour(index)}" stroke="white" stroke-width="0.5"/>'


def _rings(pixels: Sequence[str]) -> str:
    path = "".join(f"M{pixel}m-8 0a8 8 0 1 0 16 0a8 8 0 1 0 -16 0" for pixel in pixels)
    return f'<path d="{path}" fill="none" stroke="{INK}" stroke-width="1.5"/>'


def _dots(chart: Chart, dots: Dots, index: int) -> Iterator[str]:
    plain, marked = (
        list(dict.fromkeys(_pixel(chart.place(point)) for point in points))
        for points in (dots.points, dots.marked)
    )
    if plain or marked:
        yield _marks(plain + marked, index)
    if marked:
        yield _rings(marked)


def _line_styles(lines: Sequence[Line]) -> list[str]:
    curves = zip(cycle(COLOURS[1::-1] + COLOURS[2:]), cycle(DASHES))  # dots take the first colour
    styles = {
        "faint": 'fill="none" stroke="#999999"',
        "bold": f'fill="none" stroke="{INK}" stroke-width="3"',
        "sheet": f'fill="#999999" fill-opacity="0.3" stroke="{INK}"',
    }
    curve = 'fill="none" stroke="{}" stroke-dasharray="{}" stroke-width="2" stroke-linejoin="round"'
    return [styles.get(line.kind) or curve.format(*next(curves)) for line in lines]


def _keys(chart: Chart) -> list[tuple[str, str]]:
    """Return the legend: a sample of each thing drawn, and its label."""
    keys = [(_marks(["4 0"], i), dots.label) for i, dots in enumerate(chart.dots) if dots.label]
    for line, style in zip(chart.lines, _line_styles(chart.lines)):
        keys += [(f'<path d="M-6 0h20" {style}/>', line.label)] if line.label else []
    keys += [(_rings(["4 0"]), chart.marked)] if chart.marked else []
    return list(dict.fromkeys(keys))


def _heat(share: float) -> str:
    """One hue from light to dark, which reads the same with any colour vision."""
    return "#" + "".join(f"{round(v):02x}" for v in towards([234, 242, 250], [8, 48, 107], share))


def _cells(heatmap: Heatmap, cell: float) -> Iterator[str]:
    for row, shares in enumerate(heatmap.shares()):
        column = 0
        for fill, cells in groupby(_heat(s) if math.isfinite(s) else "" for s in shares):
            run = len(list(cells))
            if fill:
                yield (
                    f'<rect x="{LEFT + column * cell:.2f}" y="{TOP + row * cell:.2f}" '
                    f'width="{run * cell:.2f}" height="{cell:.2f}" fill="{fill}" '
                    'shape-rendering="crispEdges"/>'
                )
            column += run


def _scale(heatmap: Heatmap) -> list[tuple[str, str]]:
    levels = heatmap.levels()
    shares = [1.0, 0.75, 0.5, 0.25, 0.0] if len(levels) > 2 else [1.0, 0.0][2 - len(levels) :]
    return [
        (
            f'<rect x="-4" y="-8" width="16" height="16" fill="{_heat(share)}"/>',
            text.number((1 - share) * levels[0] + share * levels[-1], 3),
        )
        for share in shares
    ]
