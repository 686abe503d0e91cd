"""A chart as text. Rows are letters, or their own class. Regions are colours, or punctuation."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count, groupby, pairwise
from typing import NamedTuple

from minineuron.plot.shapes import Chart, Point, Shade
from minineuron.support import text
from minineuron.support.terminal import painted

LETTERS = "oxvszcwuaebdfghkmnpqrtyijl"
SHADES = ".:'~,^-_`!;\"=/\\<>|+[]{}&%$"
HEIGHTS = " .:-~=%#"
CURVES = "*+=@%&$~^!123456789<>()[]{"
MIXED = "?"

# Out of a terminal's 256 colours: blue and orange, which suit every common colour blindness,
# then green, purple, yellow and grey. Further classes use them again, with a pattern.
BRIGHT = 32, 166, 36, 99, 100, 244  # these show on a dark screen and on a light one
DARK = 19, 88, 22, 90, 58, 235  # for marks on a region, which is always pale
SURE, UNSURE = (111, 215, 158, 182, 227, 248), (153, 223, 194, 225, 230, 253)
BLACK, WHITE, RED = 16, 231, 124


class Cell(NamedTuple):
    mark: str = " "
    ink: int = 0
    paper: int = 0


def draw(chart: Chart, width: int, height: int, colour: bool) -> list[str]:
    if chart.border != "axes":
        columns = max(2, width - 2)
        # The rows would cover a thumbnail's shading, so they are left out.
        canvas, _ = _paint(replace(chart, dots=()), columns, max(5, min(8, columns // 3)), colour)
        edge = f"+{'-' * columns}+"
        return [edge, *(f"|{cells}|" for cells in canvas), edge]

    above = text.wrap(text.printable(chart.y.name).split(), width)
    rows = max(5, height - len(above) - legend_lines(chart, width) - 3)

    y_ticks = {
        cell(1 - chart.y.place(value), rows): text.printable(label)
        for value, label in chart.y.ticks(max(3, rows // 3 + 1)).items()
    }
    margin = max(map(text.width, y_ticks.values()), default=0) + 1
    columns = max(2, width - margin - 1)
    canvas, crowded = _paint(chart, columns, rows, colour)
    body = []
    for row, cells in enumerate(canvas):
        label = y_ticks.get(row, "")
        edge = " " * (margin - 1 - text.width(label)) + label + (" +" if row in y_ticks else " |")
        body.append(edge + cells)
    name = text.printable(chart.x.name)
    name = " " * margin + name.center(columns) if text.width(name) <= columns else name
    wrong = any(dots.wrong for dots in chart.dots)
    legend = text.wrap(_keys(chart, colour, wrong, crowded), width, "   ")
    return [*above, *body, *_x_axis(chart, margin, columns), name, *legend]


def legend_lines(chart: Chart, width: int) -> int:
    """Count keys that may not be needed too, so that the frames of an animation match."""
    several = len(chart.dots) > 1
    return len(text.wrap(_keys(chart, False, several, several and not chart.shading), width, "   "))


def cell(place: float, cells: int) -> int:
    return min(cells - 1, max(0, round(place * (cells - 1))))


def _paint(chart: Chart, columns: int, rows: int, colour: bool) -> tuple[list[str], bool]:
    """Return the picture itself, and whether any cell holds more than one class."""
    canvas = [[Cell()] * columns for _ in range(rows)]
    for y in range(rows) if chart.shading else []:
        shades = chart.shades([(x / (columns - 1), y / (rows - 1)) for x in range(columns)])
        canvas[y] = [_shade(chart, each, colour, (x + y) % 2 == 0) for x, each in enumerate(shades)]

    def put(x: int, y: int, mark: str, hue: int | None = None) -> None:
        if 0 <= x < columns and 0 <= y < rows:
            canvas[y][x] = _on(canvas[y][x], mark, hue)

    def cells(points: Sequence[Point]) -> set[tuple[int, int]]:
        return {(cell(x, columns), cell(y, rows)) for x, y in map(chart.place, points)}

    for line, (mark, hue) in zip(chart.lines, _line_marks(chart)):
        for stroke in chart.strokes(line, columns - 1, rows - 1):
            corners = [(round(x), round(y)) for x, y in stroke]
            for (x0, y0), (x1, y1) in pairwise([corners[0], *corners]):
                steps = max(abs(x1 - x0), abs(y1 - y0), 1)
                for share in (step / steps for step in range(steps + 1)):
                    put(round(x0 + share * (x1 - x0)), round(y0 + share * (y1 - y0)), mark, hue)
    for point, words in chart.captions:
        [(x, y)] = cells([point])
        near = {(at, y - 1) for at in range(x - len(words), x + len(words))}
        y -= 2 if any(near & cells(dots.points) for dots in chart.dots) else 1  # clear of the rows
        for at, letter in enumerate(words, max(0, min(columns - len(words), x - len(words) // 2))):
            put(at, max(0, y), letter)
    letters, taken = _class_marks(chart), set[tuple[int, int]]()
    for hue, dots in enumerate(chart.dots):
        for spot in cells(dots.points):
            if spot in taken and not chart.shading:  # on regions, a wrong row goes on top
                put(*spot, MIXED)
            elif canvas[spot[1]][spot[0]].mark != CURVES[0]:  # dense rows would hide their fit
                put(*spot, letters[hue], hue)
            taken.add(spot)
    wrong = {spot: hue for hue, dots in enumerate(chart.dots) for spot in cells(dots.wrong)}
    marked = {spot: hue for hue, dots in enumerate(chart.dots) for spot in cells(dots.marked)}
    for spots, (opening, closing) in ({} if colour else wrong, "()"), (marked, "[]"):
        for x, y in spots:  # neighbours share one pair of brackets
            put(x - 1, y, " " if (x - 2, y) in spots else opening)
            put(x + 1, y, " " if (x + 2, y) in spots else closing)
    for (x, y), hue in (marked | wrong).items():
        put(x, y, letters[hue], hue)
        if (x, y) in wrong:
            canvas[y][x] = Cell(letters[hue], WHITE, RED)
    crowded = any(each.mark == MIXED for row in canvas for each in row)
    return [_written(row, colour) for row in canvas], crowded


def _on(under: Cell, mark: str, hue: int | None) -> Cell:
    """Return a cell with a mark on it, in the colour of that class or curve."""
    inks, neutral = (DARK, BLACK) if under.paper else (BRIGHT, 0)
    return Cell(mark, neutral if hue is None else inks[hue % len(inks)], under.paper)


def _written(cells: Sequence[Cell], colour: bool) -> str:
    runs = [(mark * len(list(run)), ink, paper) for (mark, ink, paper), run in groupby(cells)]
    return "".join(painted(*run) if colour else run[0] for run in runs)


def _class_marks(chart: Chart) -> Sequence[str]:
    """Classes of one character stand for themselves, unless something else here looks the same."""
    labels = [text.printable(dots.label) for dots in chart.dots]
    taken = f" {MIXED}#()[]{SHADES[: len(labels)]}{''.join(words for _, words in chart.captions)}"
    plain = all(len(label) == text.width(label) == 1 and label not in taken for label in labels)
    return labels if plain else LETTERS


def _shade(chart: Chart, shade: Shade, colour: bool, even: bool = True) -> Cell:
    index, level = shade
    if index is None or not chart.shading:
        return Cell()
    if chart.shading.heights:
        grey = HEIGHTS[cell(level / len(chart.shading.edges), len(HEIGHTS))]
        return Cell(" ."[level % 2] if chart.shading.name else grey)  # named contours alternate
    sure = level >= len(chart.shading.edges) - 1
    if not colour:
        return Cell(SHADES[index] if sure or even else " ")
    lap, hue = divmod(index, len(SURE))
    return Cell(f" {SHADES}"[lap], DARK[hue], SURE[hue] if sure else UNSURE[hue])


def _line_marks(chart: Chart) -> list[tuple[str, int | None]]:
    curves = zip(CURVES, count(len(chart.dots) == 1))  # dots keep their colour
    marks = {"faint": (".", None), "bold": ("#", None)}
    return [marks.get(line.kind) or next(curves) for line in chart.lines]


def _x_axis(chart: Chart, margin: int, columns: int) -> list[str]:
    longest = max(map(len, chart.x.ticks(8).values()), default=1)
    rule, labels = ["-"] * columns, ""
    for value, label in chart.x.ticks(max(2, columns // max(7, longest + 3))).items():
        column = cell(chart.x.place(value), columns)
        start = min(margin + 1 + column - len(label) // 2, margin + 1 + columns - len(label))
        if start > len(labels):
            rule[column], labels = "+", labels.ljust(start) + label
    return [" " * margin + "+" + "".join(rule), labels]


def _keys(chart: Chart, colour: bool, wrong: bool, crowded: bool) -> list[str]:
    shading, keys = chart.shading, []

    def key(sample: Sequence[Cell], label: str, needed: bool = True) -> None:
        if label and needed:
            keys.append(f"{_written(sample, colour)} {text.printable(label)}")

    for hue, (dots, mark) in enumerate(zip(chart.dots, _class_marks(chart))):
        under = _shade(chart, (hue, len(shading.edges)), colour) if shading else Cell("")
        label = f"class {mark}" if mark == dots.label else dots.label
        key([under, under, _on(under, mark, hue), under, under], label)
    for line, (mark, line_hue) in zip(chart.lines, _line_marks(chart)):
        key([_on(Cell(), mark, line_hue)], line.label)
    key([Cell("[ ]")], chart.marked)
    key([Cell("   ", paper=RED) if colour else Cell("( )")], "wrong", wrong)
    key([Cell(MIXED)], "several classes", crowded)
    if shading and shading.heights:
        edges = ", ".join(text.number(edge, 3) for edge in shading.edges)
        keys.append(f"bands of {shading.name}, divided at {edges}")
    elif shading:
        keys.append("background: the model's answer")
        keys += [f"{'pale' if colour else 'gaps'}: unsure"] if shading.edges else []
    return list(dict.fromkeys(keys))
