"""Heatmaps as text, and networks: a sketch of the units, then a grid of weights for each layer."""

import math
from collections.abc import Sequence
from itertools import pairwise, zip_longest

from minineuron.plot.as_text.chart import cell
from minineuron.plot.shapes import Diagram, Heatmap, Units, block_means
from minineuron.support import text

RISING = ".:-=+*%#"
DIVERGING = "@=-.+*#"  # 0 is the dot


def heatmap(panel: Heatmap, width: int) -> list[str]:
    ramp = DIVERGING if panel.diverging else RISING
    shares, notes = panel.shares(), []
    # Two characters make a cell about square. A grid that is too wide is averaged in blocks.
    repeats = 2 if 2 * len(shares[0]) <= width else 1
    if (block := math.ceil(len(shares[0]) / width)) > 1:
        shares = block_means(shares, block, block)
        notes = text.wrap(f"Each mark is the mean of {block} x {block} cells.".split(), width)
    marks = [[_mark(share, ramp) * repeats for share in row] for row in shares]
    body = ["".join(row) for row in marks]
    if block == 1 and (panel.numbers or panel.row_names or panel.column_names):
        table = _table(panel, marks)
        beside = ["", *body] if panel.column_names else body
        if panel.numbers and len(body[0]) + 3 + max(map(text.width, table)) <= width:
            body = [f"{shades:{len(body[0])}}   {row}" for shades, row in zip(beside, table)]
        elif max(map(text.width, table)) <= width:
            body = body + table if panel.numbers else table

    levels, (low, high) = panel.levels(), (text.number(end, 3) for end in panel.ends())
    keys = [f"{mark} {text.number(level, 3)}" for mark, level in zip(ramp[0] + ramp[-1], levels)]
    if len(levels) > 2 or panel.diverging:
        keys = [f"{low} {ramp} {high}", ". 0"] if panel.diverging else [f"{low} {ramp} {high}"]
    return [*body, *text.wrap(keys, width, "   "), *notes]


def _table(panel: Heatmap, marks: list[list[str]]) -> list[str]:
    """Line up the values, or else the marks, under and beside any names."""
    rows = marks
    if panel.numbers:
        rows = [[text.number(v, 3) if math.isfinite(v) else "" for v in r] for r in panel.values]
    header = list(panel.column_names)
    if panel.row_names:
        rows, header = [[name, *row] for name, row in zip(panel.row_names, rows)], ["", *header]
    if panel.column_names:
        rows = [header, *rows]
    return text.table(rows, align="<" if panel.row_names else "").split("\n")


def _mark(share: float, ramp: str) -> str:
    return ramp[cell(share, len(ramp))] if math.isfinite(share) else " "


def diagram(panel: Diagram, width: int) -> list[str]:
    lines = _sketch(panel.columns)
    if max(map(text.width, lines)) > width:
        lines = [
            line
            for units in panel.columns
            for line in [
                units.title,
                *(f"  {row}" for row in text.wrap(_labels(units), max(1, width - 2), "  ")),
            ]
        ]
    for before, units in pairwise(panel.columns):
        lines += ["", *_weights(before, units, panel.largest(), width)]
    return lines


def _labels(units: Units) -> list[str]:
    values = [f" [{text.number(output, 3)}]" for output in units.outputs] or [""] * len(units.names)
    return [text.printable(name) + value for name, value in zip(units.names, values)]


def _sketch(columns: Sequence[Units]) -> list[str]:
    """Draw each column of units, with a bus that joins all of them to all of the next."""
    height = max(len(units.names) for units in columns)
    padded = [
        ([""] * ((height - len(labels)) // 2) + labels + [""] * height)[:height]
        for labels in map(_labels, columns)
    ]
    lines = [""] * (1 + height)
    for units, labels, following in zip(columns, padded, [*padded[1:], []]):
        widest = max(map(text.width, [units.title, *labels]))
        parts = [units.title.ljust(widest + 7)]
        for label, target in zip_longest(labels, following, fillvalue=""):
            if following and (label or target):
                wire = "-" * (widest + 1 - text.width(label))
                label = (f"{label} {wire}" if label else " " * (widest + 2)) + "+"
                label += "--> " if target else ""
            parts.append(label + " " * (widest + 7 - text.width(label)))
        lines = [line + part for line, part in zip(lines, parts)]
    return [line.rstrip() for line in lines]


def _weights(before: Units, units: Units, largest: float, width: int) -> list[str]:
    """Return a row for each unit: its weights as numbers or, if those do not fit, as marks."""
    more = [["bias", *(f"{bias + 0.0:+.3g}" for bias in units.biases)]]
    if units.net_inputs:
        more.append(["net input", *(text.number(z, 3) for z in units.net_inputs)])
    names = ["weights from", *(f"to {text.clip(name, 18)}" for name in units.names)]
    numbers = [[f"{weight + 0.0:+.3g}" for weight in column] for column in zip(*units.weights)]
    for longest in 24, 9, 6:
        named = [[text.clip(n, longest), *column] for n, column in zip(before.names, numbers)]
        table = text.table(list(zip(names, *named, *more)), align="<").split("\n")
        if max(map(text.width, table)) <= width:
            return table
    marks = ["".join(_mark(0.5 + w / largest / 2, DIVERGING) for w in r) for r in units.weights]
    rows = list(zip(names, ["each unit before", *marks], *more))
    table = text.table(rows, align="<<").split("\n")
    return [*table, f"{-largest:.3g} {DIVERGING} {largest:.3g}   . 0"]
