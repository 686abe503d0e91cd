"""Drawing with ASCII characters. Rows are letters, and regions are punctuation."""

import math
from collections.abc import Iterable, Sequence
from itertools import pairwise

from minineuron.plot.shapes import Chart, Heatmap, Line, Panel, Point
from minineuron.support import text

LETTERS = "oxvszcwuaebdfghkmnpqrtyijl"  # a marked dot is the capital
SHADES = ".:'~,^-_`!;\"=/\\<>()[]{}&%$"
CURVES = "*+=@%&$~^!123456789<>()[]{"
RAMP = ".:-=+*%#"
MIXED = "?"

Canvas = list[list[str]]


def draw(panel: Panel, width: int, height: int) -> list[str]:
    """Return lines no wider than `width`. They fit `height` too, if that leaves room to draw."""
    lines = _chart(panel, width, height) if isinstance(panel, Chart) else _heatmap(panel, width)
    return [text.clip(line, width).rstrip() for line in lines]


def _prose(sentences: Iterable[str], width: int) -> list[str]:
    return [line for words in sentences for line in text.wrap(text.printable(words).split(), width)]


def _chart(chart: Chart, width: int, height: int) -> list[str]:
    above = _prose([chart.title, chart.y.name], width)
    notes = _prose(chart.notes, width)
    keys = _legend(chart)
    mixed = [f"{MIXED} several classes"] if len(chart.dots) > 1 else []
    rows = max(5, height - len(above + notes + text.wrap(keys + mixed, width, "   ")) - 3)

    y_ticks = {
        _cell(1 - chart.y.place(value), rows): label
        for value, label in chart.y.ticks(max(3, rows // 3 + 1)).items()
    }
    margin = max(map(len, y_ticks.values()), default=0) + 1
    columns = max(2, width - margin - 1)
    canvas, crowded = _paint(chart, columns, rows)
    body = [
        f"{y_ticks.get(row, '')} ".rjust(margin) + "|+"[row in y_ticks] + "".join(cells)
        for row, cells in enumerate(canvas)
    ]
    name = " " * margin + text.printable(chart.x.name).center(columns).rstrip()
    if text.width(name) > width:
        name = name.strip()
    legend = text.wrap(keys + mixed * crowded, width, "   ")
    return [*above, *body, *_x_axis(chart, margin, columns), name, *legend, *notes]


def _cell(place: float, cells: int) -> int:
    return min(cells - 1, max(0, round(place * (cells - 1))))


def _paint(chart: Chart, columns: int, rows: int) -> tuple[Canvas, bool]:
    """Return the picture itself, and whether any cell holds more than one class."""
    across, down = ([index / (size - 1) for index in range(size)] for size in (columns, rows))
    canvas = [
        [" " if region is None else SHADES[region] for region in row]
        for row in chart.regions(across, down)
    ]
    for line, mark in zip(chart.lines, _line_marks(chart.lines)):
        for stroke in chart.strokes(line):
            corners = [(_cell(x, columns), _cell(y, rows)) for x, y in stroke]
            for (x0, y0), (x1, y1) in pairwise([corners[0], *corners]):
                steps = max(abs(x1 - x0), abs(y1 - y0), 1)
                for step in range(steps + 1):
                    share = step / steps
                    canvas[round(y0 + share * (y1 - y0))][round(x0 + share * (x1 - x0))] = mark

    def cells(points: Sequence[Point]) -> set[tuple[int, int]]:
        return {(_cell(x, columns), _cell(y, rows)) for x, y in map(chart.place, points)}

    taken: dict[tuple[int, int], str] = {}
    for dots, letter in zip(chart.dots, LETTERS):
        taken |= {cell: MIXED if cell in taken else letter for cell in cells(dots.points)}
    for dots, letter in zip(chart.dots, LETTERS):
        taken |= dict.fromkeys(cells(dots.marked), letter.upper())
    for (column, row), mark in taken.items():
        canvas[row][column] = mark
    return canvas, MIXED in taken.values()


def _line_marks(lines: Sequence[Line]) -> list[str]:
    curves = iter(CURVES)
    return [next(curves) if line.kind == "curve" else ".#"[line.kind == "bold"] for line in lines]


def _x_axis(chart: Chart, margin: int, columns: int) -> list[str]:
    longest = max(map(len, chart.x.ticks(8).values()), default=1)
    rule, labels = ["-"] * columns, ""
    for value, label in chart.x.ticks(max(2, columns // max(7, longest + 3))).items():
        column = _cell(chart.x.place(value), columns)
        start = min(margin + 1 + column - len(label) // 2, margin + 1 + columns - len(label))
        if start > len(labels):
            rule[column], labels = "+", labels.ljust(start) + label
    return [" " * margin + "+" + "".join(rule), labels]


def _legend(chart: Chart) -> list[str]:
    keys = [
        f"{letter} {dots.label}" + (f" ({shade * 3})" if chart.classify else "")
        for dots, letter, shade in zip(chart.dots, LETTERS, SHADES)
        if dots.label
    ]
    lines = zip(chart.lines, _line_marks(chart.lines))
    keys += dict.fromkeys(f"{mark} {line.label}" for line, mark in lines if line.label)
    if chart.marked:
        keys.append(f"CAPITALS {chart.marked}")
    return [text.printable(key) for key in keys]


def _heatmap(heatmap: Heatmap, width: int) -> list[str]:
    shares, notes = heatmap.shares(), list(heatmap.notes)
    # Two characters make a cell about square. A grid that is too wide is averaged in blocks.
    repeats = 2 if 2 * len(shares[0]) <= width else 1
    block = math.ceil(len(shares[0]) / width)
    if block > 1:
        notes.append(f"Each mark is the mean of {block} x {block} cells.")
    body = [
        "".join(
            _shade(
                [share for row in shares[top : top + block] for share in row[left : left + block]]
            )
            * repeats
            for left in range(0, len(shares[0]), block)
        )
        for top in range(0, len(shares), block)
    ]
    levels = [text.number(level, 3) for level in heatmap.levels()]
    keys = [f"{mark} {level}" for mark, level in zip(RAMP[0] + RAMP[-1], levels)]
    if len(levels) > 2:
        keys = [f"{levels[0]} {RAMP} {levels[-1]}"]
    legend = text.wrap(keys, width, "   ")
    return [*_prose([heatmap.title], width), *body, *legend, *_prose(notes, width)]


def _shade(shares: Sequence[float]) -> str:
    shown = [share for share in shares if math.isfinite(share)]
    return RAMP[_cell(sum(shown) / len(shown), len(RAMP))] if shown else " "
