"""Drawing with ASCII characters."""

import math
from collections.abc import Iterable, Sequence
from itertools import zip_longest

from minineuron.plot.as_text import chart, grids
from minineuron.plot.shapes import Board, Chart, Heatmap, Panel
from minineuron.support import text

GAP = "  "  # between charts that stand side by side
THUMBNAIL_PIXELS, THUMBNAIL_LINES = 200, 10  # a chart less tall than that gets this many lines
NARROWEST = {"axes": 22, "box": 12, "none": 12}  # a chart that would be any narrower goes below


def draw(panel: Panel, width: int, height: int) -> list[str]:
    """Return lines no wider than `width`. A row of charts fits `height`, if that leaves room."""
    if isinstance(panel, Heatmap):
        block = math.ceil(len(panel.values[0]) / width)
        panel = panel.averaged(block, block)
    title, notes = _prose([panel.title], width), _prose(panel.notes, width)
    height -= len(title + notes)
    if isinstance(panel, Chart):
        body = chart.draw(panel, width, height)
    elif isinstance(panel, Board):
        most = max(map(len, panel.rows))
        body = [line for row in panel.rows for line in _side_by_side(row, width, height, most)]
        if (last := panel.rows[-1][-1]).border == "box":
            body += text.wrap(chart.legend_of(chart.uncluttered(last)), width, "   ")
    elif isinstance(panel, Heatmap):
        body = grids.heatmap(panel, width)
    else:
        body = grids.diagram(panel, width)
    return [text.clip(line, width).rstrip() for line in [*title, *body, *notes]]


def _prose(sentences: Iterable[str], width: int) -> list[str]:
    return [line for words in sentences for line in text.wrap(text.printable(words).split(), width)]


def _side_by_side(charts: Sequence[Chart], width: int, height: int, most: int) -> list[str]:
    """Share out the width as the SVG does. Thumbnails are all one size: `most` fill a row."""
    sizes = [each.size[0] for each in charts]
    places, total = len(sizes), sum(sizes)
    if charts[0].size[1] < THUMBNAIL_PIXELS:
        places, height = max(2, most), THUMBNAIL_LINES
        total = places * sizes[0]
    widths = [(width - len(GAP) * (places - 1)) * size // total for size in sizes]
    if widths[-1] < NARROWEST[charts[-1].border]:
        return [line for each in charts for line in draw(each, width, height // len(charts))]
    blocks = [draw(each, columns, height) for each, columns in zip(charts, widths)]
    return [
        GAP.join(part + " " * (columns - text.width(part)) for part, columns in zip(parts, widths))
        for parts in zip_longest(*blocks, fillvalue="")
    ]
