"""Drawing as SVG: panels laid out on a page, and frames shown one after another.

An animation is plain SMIL. It has no script, style sheet or id, so it plays as an <img>, and
cannot disturb a page that it is pasted into.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import groupby

from minineuron.plot.as_svg import chart, grids
from minineuron.plot.as_svg.primitives import INK, MARGIN, Drawing, escaped, legend, prose, stacked
from minineuron.plot.shapes import Board, Chart, Heatmap, Panel

MOST_BYTES = 480_000  # of an animation's frames
FRAME_SECONDS, LAST_FRAME_SECONDS = 0.2, 2.5
SHORTEST_SECONDS = 4.0  # a few frames are shown for longer each


def draw(frames: Sequence[Panel]) -> str:
    """Return one SVG document. A viewer that cannot animate shows the last frame."""
    pages = [_panel(frame) for frame in frames]
    body = "\n".join(_in_turn(pages))
    while len(pages) > 1 and len(body.encode()) > MOST_BYTES:
        pages = [page for index, page in enumerate(pages[:-2]) if index % 4 != 1] + pages[-1:]
        body = "\n".join(_in_turn(pages))
    width = math.ceil(max(page.width for page in pages)) + 2 * MARGIN
    height = math.ceil(max(page.height for page in pages)) + 2 * MARGIN
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" role="img" '
        f'viewBox="0 0 {width} {height}" font-family="Helvetica, Arial, sans-serif" '
        f'font-size="14" fill="{INK}" stroke-linejoin="round">\n'
        f"<title>{escaped(frames[-1].title or 'figure')}</title>\n"
        f'<rect width="{width}" height="{height}" fill="white"/>\n'
        f'<g transform="translate({MARGIN} {MARGIN})">\n{body}\n</g>\n</svg>\n'
    )


def _panel(panel: Panel, size: int = 18) -> Drawing:
    """Draw any panel, between its title and its notes."""
    if isinstance(panel, Board):
        body = stacked(
            [stacked([_panel(p, 14) for p in row], 12, across=True) for row in panel.rows]
        )
        last = panel.rows[-1][-1] if panel.rows else None
        if isinstance(last, Heatmap):
            body = stacked([body, grids.scale(last)], gap=6)
        elif last and last.border == "box":
            body = stacked([body, legend(chart.keys(last), body.width)], gap=6)
    elif isinstance(panel, Chart):
        body = chart.draw(panel)
    else:
        body = grids.heatmap(panel) if isinstance(panel, Heatmap) else grids.diagram(panel)
    width = body.width if size < 18 else max(body.width, 420)
    title = prose([panel.title], width, size, 'font-weight="bold"')
    return stacked([title, body, prose(panel.notes, width, 13, 'fill="#555"')], gap=4)


def _in_turn(pages: Sequence[Drawing]) -> Iterator[str]:
    """Yield each layer once for as long as it stays the same, with the times to show it."""
    pause = min(1.0, max(FRAME_SECONDS, SHORTEST_SECONDS / len(pages)))
    seconds = pause * (len(pages) - 1) + LAST_FRAME_SECONDS
    times = [f"{pause * index / seconds:.4f}" for index in range(len(pages))]
    for versions in zip(*(page.layers for page in pages), strict=True):
        end = 0
        for layer, run in groupby(versions):
            start, end = end, end + len(list(run))
            changes = {times[0]: "none", times[start]: "inline"}
            changes |= dict.fromkeys(times[end : end + 1], "none")
            if layer and len(changes) == 1:
                yield layer
            elif layer:
                yield (
                    f'<g display="{[*changes.values()][-1]}"><animate attributeName="display" '
                    f'values="{";".join(changes.values())}" keyTimes="{";".join(changes)}" '
                    f'dur="{seconds:.2f}s" calcMode="discrete" repeatCount="indefinite"/>'
                    f"{layer}</g>"
                )
