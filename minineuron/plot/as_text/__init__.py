"""Drawing with ASCII characters, in colour if it is asked for."""

import math
from collections.abc import Iterable, Sequence

from minineuron.plot.as_text import chart, grids
from minineuron.plot.shapes import Board, Chart, Heatmap, Panel
from minineuron.support import text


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
        widest = max((sum(each.size[0] for each in row) for row in panel.rows), default=0)
        for row in panel.rows:
            shares = [(width + len(grids.GAP)) * each.size[0] // widest for each in row]
            widths = [max(1, share - len(grids.GAP)) for share in shares]
            body += [*_side_by_side(row, widths, height, colour), ""]
        body = body[:-1]
        if isinstance(last, Heatmap):
            body += grids.scale(last, width, colour)
    elif isinstance(panel, Heatmap):
        body = grids.heatmap(panel, width, colour)
    else:
        body = grids.diagram(panel, width)
    return [text.clip(line.rstrip(), width) for line in [*title, *body, *notes]]


def _prose(sentences: Iterable[str], width: int) -> list[str]:
    return [line for words in sentences for line in text.wrap(text.printable(words).split(), width)]


def _side_by_side(row: Sequence[Panel], widths: list[int], height: int, colour: bool) -> list[str]:
    """A chart with a shorter legend than its neighbour is given fewer lines, so the axes meet."""
    needs = [chart.legend_lines(p, w) if isinstance(p, Chart) else 0 for p, w in zip(row, widths)]
    heights = [min(height, 2 * widths[0] // 3) - max(needs) + lines for lines in needs]
    return grids.beside([draw(*each, colour) for each in zip(row, widths, heights)])
