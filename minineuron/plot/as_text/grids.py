"""Heatmaps as text, and networks: their units, then a grid of weights for each layer."""

import math
from collections.abc import Sequence
from itertools import pairwise, zip_longest

from minineuron.plot.as_text.chart import cell
from minineuron.plot.shapes import Diagram, Heatmap, Units, in_rows
from minineuron.support import text
from minineuron.support.terminal import painted

GAP = "  "  # between blocks that stand side by side
RISING = ".:-=+*%#"
DIVERGING = "@=-.+*#"  # 0 is the dot
GREYS, ORANGE_TO_BLUE = range(255, 232, -2), (130, 208, 223, 231, 153, 75, 25)  # in their place


def heatmap(panel: Heatmap, width: int, colour: bool) -> list[str]:
    ramp = _ramp(panel, colour)
    repeats = 2 if 2 * len(panel.values[0]) <= width else 1  # two characters are about square
    shown = panel.averaged(2, 1) if panel.shared and repeats == 1 else panel
    body = ["".join(_mark(share, ramp) * repeats for share in row) for row in shown.shares()]
    if panel.numbers:  # they go beside the shades if there is room, or else below, or nowhere
        table = _table(panel)
        both = beside([["", *body] if panel.column_names else body, table], "   ")
        body = next((b for b in (both, body + table) if max(map(text.width, b)) <= width), body)
    return body if panel.shared else [*body, *scale(panel, width, colour)]


def _ramp(panel: Heatmap, colour: bool) -> Sequence[str]:
    marks, papers = (DIVERGING, ORANGE_TO_BLUE) if panel.diverging else (RISING, GREYS)
    return [painted(" ", paper=paper) for paper in papers] if colour else marks


def scale(panel: Heatmap, width: int, colour: bool) -> list[str]:
    (low, high), ramp = (text.number(end, 3) for end in panel.ends), _ramp(panel, colour)
    zero = [f"{_mark(0.5, ramp)} 0"] if panel.diverging else []
    return text.wrap([f"{low} {''.join(ramp)} {high}", *zero], width, "   ")


def beside(blocks: Sequence[Sequence[str]], gap: str = GAP) -> list[str]:
    """Put blocks of lines side by side."""
    widths = [max(map(text.width, block)) for block in blocks]
    return [
        gap.join(part + " " * (columns - text.width(part)) for part, columns in zip(parts, widths))
        for parts in zip_longest(*blocks, fillvalue="")
    ]


def _table(panel: Heatmap) -> list[str]:
    """Line up the values, under and beside any names."""
    rows = [[text.number(v, 3) if math.isfinite(v) else "" for v in row] for row in panel.values]
    header = list(panel.column_names)
    if panel.row_names:
        rows, header = [[name, *row] for name, row in zip(panel.row_names, rows)], ["", *header]
    if panel.column_names:
        rows = [header, *rows]
    return text.table(rows, align="<" if panel.row_names else "").split("\n")


def _mark(share: float, ramp: Sequence[str]) -> str:
    return ramp[cell(share, len(ramp))] if math.isfinite(share) else " "


def diagram(panel: Diagram, width: int) -> list[str]:
    columns = [[units.title, *_labels(units)] for units in panel.columns]
    lines = text.table(list(zip_longest(*columns, fillvalue="")), "<" * len(columns)).split("\n")
    if max(map(text.width, lines)) > width:
        lines = [line for words in columns for line in text.wrap(words, width, "  ")]
    for before, units in pairwise(panel.columns):
        lines += ["", *_weights(before, units, width)]
    return lines


def _labels(units: Units) -> list[str]:
    values = [f" [{text.number(output, 3)}]" for output in units.outputs] or [""] * len(units.names)
    return [text.printable(name) + value for name, value in zip(units.names, values)]


def _weights(before: Units, units: Units, width: int) -> list[str]:
    """Return a row for each unit's weights. Columns that do not fit go on in a table below."""
    names = ["weights from", *(f"to {text.clip(name, 18)}" for name in units.names)]
    columns = [
        [text.clip(name, 24), *(f"{weight + 0.0:+.3g}" for weight in weights)]
        for name, weights in zip([*before.names, "bias"], [*zip(*units.weights), units.biases])
    ]
    if units.net_inputs:
        columns.append(["net input", *(text.number(z, 3) for z in units.net_inputs)])
    first, *others = (len(GAP) + max(map(text.width, column)) for column in [names, *columns])
    each = len(columns) if first + sum(others) <= width else max(1, (width - first) // max(others))
    tables = [text.table(list(zip(names, *some)), "<") for some in in_rows(columns, each)]
    return "\n\n".join(tables).split("\n")
