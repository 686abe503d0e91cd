"""Drawing with ASCII characters, in colour if it is asked for."""

import math
from collections.abc import Iterable, Sequence

from minineuron.plot.as_text import chart, grids
from minineuron.plot.shapes import Board, Chart, Heatmap, Panel
from minineuron.support import text

GAP = "  "  # between charts that stand side by side
THUMBNAIL_PIXELS, THUMBNAIL_LINES = 200, 17  # a chart less tall than that gets this many lines
NARROWEST = 12  # a chart that would be any narrower goes below


def draw(panel: Panel, width: int, height: int, colour: bool) -> list[str]:
    """Return lines no wider than `width`. A row of charts fits `height`, if that leaves room."""
    if isinstance(panel, Heatmap):
        block = math.ceil(len(panel.values[0]) / width)
        panel = panel.averaged(block, block)
    title, notes = _prose([panel.title], width), _prose(panel.notes, width)
    height -= len(title + notes)
    if isinstance(panel, Chart):
        body = chart.draw(panel, width, height, colour)
    elif isinstance(panel, Board):
        body, last = [], panel.rows[-1][-1] if panel.rows else None
        for row in panel.rows:
            body += _side_by_side(row, width, height, max(map(len, panel.rows)), colour)
        if isinstance(last, Heatmap):
            body = body[:-1] + grids.scale(last, width, colour)
    elif isinstance(panel, Heatmap):
        body = grids.heatmap(panel, width, colour)
    else:
        body = grids.diagram(panel, width)
    return [text.clip(line.rstrip(), width) for line in [*title, *body, *notes]]


def _prose(sentences: Iterable[str], width: int) -> list[str]:
    return [line for words in sentences for line in text.wrap(text.printable(words).split(), width)]


def _side_by_side(
    row: Sequence[Panel], width: int, height: int, most: int, colour: bool
) -> list[str]:
    """Share out the width as the SVG does. Thumbnails are all one size: `most` fill a row."""
    if not (charts := [each for each in row if isinstance(each, Chart)]):
        columns = max(1, (width + len(GAP)) // most - len(GAP))
        images = [draw(each, columns, height, colour) for each in row]
        widest = max(text.width(line) for image in images for line in image)
        return [*grids.beside(images, [widest + len(GAP)] * most), ""]
    sizes = [each.size[0] for each in charts]
    places, total = len(sizes), sum(sizes)
    if charts[0].size[1] < THUMBNAIL_PIXELS:
        places, height = max(2, most), THUMBNAIL_LINES
        total = places * sizes[0]
    widths = [(width - len(GAP) * (places - 1)) * size // total for size in sizes]
    if widths[-1] < NARROWEST:
        return [line for c in charts for line in draw(c, width, height // len(charts), colour)]
    needs = [chart.legend_lines(each, columns) for each, columns in zip(charts, widths)]
    heights = [height - max(needs) + lines for lines in needs]  # so that the axes line up
    blocks = [draw(*each, colour) for each in zip(charts, widths, heights)]
    return grids.beside(blocks, [columns + len(GAP) for columns in widths])
