"""A chart as text. Rows are letters, or their own class, and regions are punctuation."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress, pairwise

from minineuron.plot.shapes import Chart, Point, Polyline, Shade
from minineuron.support import text

LETTERS = "oxvszcwuaebdfghkmnpqrtyijl"
SHADES = ".:'~,^-_`!;\"=/\\<>|+[]{}&%$"
HEIGHTS = " .:-~=%#"
CURVES = "*+=@%&$~^!123456789<>()[]{"
MIXED = "?"

Canvas = list[list[str]]


def draw(chart: Chart, width: int, height: int) -> list[str]:
    if chart.border != "axes":
        columns = max(2, width - 2)
        # The rows would cover a thumbnail's shading, so they are left out.
        canvas, _ = _paint(replace(chart, dots=()), columns, max(5, min(8, columns // 3)))
        edge = f"+{'-' * columns}+"
        return [edge, *(f"|{''.join(cells)}|" for cells in canvas), edge]

    above = text.wrap(text.printable(chart.y.name).split(), width)
    keys = _legend(chart)
    # Leave room for keys that may not be needed, so that the frames of an animation match.
    maybe = ["( ) wrong", f"{MIXED} several classes"] if len(chart.dots) > 1 else []
    rows = max(5, height - len(above + text.wrap(keys + maybe, width, "   ")) - 3)

    y_ticks = {
        cell(1 - chart.y.place(value), rows): text.printable(label)
        for value, label in chart.y.ticks(max(3, rows // 3 + 1)).items()
    }
    margin = max(map(text.width, y_ticks.values()), default=0) + 1
    columns = max(2, width - margin - 1)
    canvas, crowded = _paint(chart, columns, rows)
    body = []
    for row, cells in enumerate(canvas):
        label = y_ticks.get(row, "")
        edge = " " * (margin - 1 - text.width(label)) + label + (" +" if row in y_ticks else " |")
        body.append(edge + "".join(cells))
    name = text.printable(chart.x.name)
    name = " " * margin + name.center(columns) if text.width(name) <= columns else name
    needed = compress(maybe, [any(dots.wrong for dots in chart.dots), crowded])
    legend = text.wrap([*keys, *needed], width, "   ")
    return [*above, *body, *_x_axis(chart, margin, columns), name, *legend]


def cell(place: float, cells: int) -> int:
    return min(cells - 1, max(0, round(place * (cells - 1))))


def _paint(chart: Chart, columns: int, rows: int) -> tuple[Canvas, bool]:
    """Return the picture itself, and whether any cell holds more than one class."""
    canvas = [[" "] * columns for _ in range(rows)]
    for y in range(rows) if chart.shading else []:
        shades = chart.shades([(x / (columns - 1), y / (rows - 1)) for x in range(columns)])
        canvas[y] = [_shade(chart, shade, (x + y) % 2 == 0) for x, shade in enumerate(shades)]
    for line, mark in zip(chart.lines, _line_marks(chart.lines)):
        for stroke in chart.strokes(line):
            corners = [(cell(x, columns), cell(y, rows)) for x, y in stroke]
            for (x0, y0), (x1, y1) in pairwise([corners[0], *corners]):
                steps = max(abs(x1 - x0), abs(y1 - y0), 1)
                for step in range(steps + 1):
                    share = step / steps
                    canvas[round(y0 + share * (y1 - y0))][round(x0 + share * (x1 - x0))] = mark

    def cells(points: Sequence[Point]) -> set[tuple[int, int]]:
        return {(cell(x, columns), cell(y, rows)) for x, y in map(chart.place, points)}

    taken: dict[tuple[int, int], str] = {}
    for dots, letter in zip(chart.dots, _class_marks(chart)):
        taken |= {spot: MIXED if spot in taken else letter for spot in cells(dots.points)}
    for point, words in chart.captions:
        [(x, y)] = cells([point])
        start = max(0, min(columns - len(words), x - len(words) // 2))
        span = range(start, start + len(words))
        y -= y > 0 and any((x, y) in taken for x in span)  # step off the rows
        taken = {(x, y): letter for x, letter in zip(span, words)} | taken
    wrong = cells([point for dots in chart.dots for point in dots.wrong])
    marked = {
        at: c for dots, c in zip(chart.dots, _class_marks(chart)) for at in cells(dots.marked)
    }
    for spots, signs in (wrong, "()"), (set(marked), "[]"):
        for x, y in sorted(spots):
            ring = {(x - 1, y): signs[0], (x + 1, y): signs[1]}
            taken |= {spot: mark for spot, mark in ring.items() if spot not in wrong}
    taken |= marked
    for (x, y), mark in taken.items():
        if 0 <= x < columns:
            canvas[y][x] = mark
    return canvas, MIXED in taken.values()


def _class_marks(chart: Chart) -> Sequence[str]:
    """Classes of one character stand for themselves, unless something else here looks the same."""
    labels = [text.printable(dots.label) for dots in chart.dots]
    taken = f" {MIXED}#()[]{SHADES[: len(labels)]}{''.join(words for _, words in chart.captions)}"
    plain = all(len(label) == text.width(label) == 1 and label not in taken for label in labels)
    return labels if plain else LETTERS


def _shade(chart: Chart, shade: Shade, even: bool) -> str:
    index, level = shade
    if index is None or not chart.shading:
        return " "
    if chart.shading.heights:
        grey = HEIGHTS[cell(level / len(chart.shading.edges), len(HEIGHTS))]
        return " ."[level % 2] if chart.shading.name else grey  # named contours alternate
    sure = level >= len(chart.shading.edges) - 1
    return SHADES[index] if sure or even else " "


def _line_marks(lines: Sequence[Polyline]) -> list[str]:
    curves = iter(CURVES)
    marks = {"faint": ".", "bold": "#"}
    return [marks.get(line.kind) or next(curves) for line in lines]


def _x_axis(chart: Chart, margin: int, columns: int) -> list[str]:
    longest = max(map(len, chart.x.ticks(8).values()), default=1)
    rule, labels = ["-"] * columns, ""
    for value, label in chart.x.ticks(max(2, columns // max(7, longest + 3))).items():
        column = cell(chart.x.place(value), columns)
        start = min(margin + 1 + column - len(label) // 2, margin + 1 + columns - len(label))
        if start > len(labels):
            rule[column], labels = "+", labels.ljust(start) + label
    return [" " * margin + "+" + "".join(rule), labels]


def _legend(chart: Chart) -> list[str]:
    shading = chart.shading
    keys = [
        (mark if mark == dots.label else f"{mark} {dots.label}")
        + (f" ({shade * 3})" if shading and not shading.heights else "")
        for dots, mark, shade in zip(chart.dots, _class_marks(chart), SHADES)
        if dots.label
    ]
    marks = {line.label: mark for line, mark in zip(chart.lines, _line_marks(chart.lines))}
    keys += [f"{mark} {label}" for label, mark in marks.items() if label]
    if chart.marked:
        keys.append(f"[ ] {chart.marked}")
    if shading and shading.name:
        edges = [text.number(edge, 3) for edge in shading.edges]
        if shading.heights:
            keys.append(f"bands of {shading.name}, divided at {', '.join(edges)}")
        else:
            keys.append(f"sparse: {shading.name} under {edges[-2]}")
    return [text.printable(key) for key in keys]
