"""What every kind of SVG panel is drawn with: colours, words, legends, and room on the page."""

from collections.abc import Iterable, Sequence
from colorsys import hls_to_rgb
from html import escape
from typing import NamedTuple

from minineuron.plot.shapes import MOST_MARKS, Point
from minineuron.quick_forms import towards
from minineuron.support import text

# The first seven are Okabe and Ito's, which stay distinct under the common kinds of colour
# blindness. Past those, the shapes of the marks have to help.
COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"]
for turn in range(MOST_MARKS - len(COLOURS)):  # steps of the golden angle keep the hues apart
    rgb = hls_to_rgb(0.75 + 0.382 * turn, [0.3, 0.45, 0.65][turn % 3], 0.7)
    COLOURS.append("#" + bytes(round(255 * share) for share in rgb).hex())
BLUE, RED = COLOURS[:2]
INK = "#222"

MARGIN = 16
LETTER = 0.6  # a generous width for one character, as a share of the font's size
LONGEST_LABEL = 40
CENTRED, RIGHT = 'text-anchor="middle"', 'text-anchor="end"'

Key = tuple[str, float]  # an entry of a legend, drawn about y = 0, and its width


class Drawing(NamedTuple):
    """Layers of SVG, back to front. Every frame of an animation has the same number of them."""

    layers: list[str]
    width: float
    height: float

    def moved(self, right: float, down: float) -> list[str]:
        return [shifted(layer, right, down) for layer in self.layers]


def shifted(svg: str, right: float, down: float) -> str:
    if not svg or right == down == 0:
        return svg
    return f'<g transform="translate({xy((right, down))})">{svg}</g>'


def stacked(drawings: Sequence[Drawing], gap: float = 14, across: bool = False) -> Drawing:
    """Put each drawing below the one before or, if `across`, to its right."""
    layers, width, height = [], 0.0, 0.0
    for drawing in drawings:
        left, top = (width and width + gap, 0.0) if across else (0.0, height and height + gap)
        layers += drawing.moved(left, top)
        if drawing.height:
            width, height = max(width, left + drawing.width), max(height, top + drawing.height)
    return Drawing(layers, width, height)


def xy(point: Point) -> str:
    return " ".join(text.number(round(value, 1)) for value in point)


def path(steps: str, style: str) -> str:
    return f'<path d="{steps}" {style}/>' if steps else ""


def polyline(points: Iterable[Point]) -> str:
    return "M" + " ".join(map(xy, points))


def circle(radius: float) -> str:
    """Return the steps that draw a circle about where the pen is."""
    return f"m{-radius:g} 0a{radius:g} {radius:g} 0 1 1 0 .1z"


def escaped(words: str) -> str:
    return escape(text.visible(words))


def room(words: str, size: float = 14) -> float:
    """Return about how wide these words are."""
    narrow = sum(letter in " ,.:()-ijlrtf" for letter in words)
    return LETTER * size * (text.width(text.visible(words)) - 0.45 * narrow)


def shortened(words: str, most: int = LONGEST_LABEL) -> str:
    words = text.visible(words)
    if text.width(words) <= most:
        return words
    end = text.clip(words[::-1], most // 3)[::-1]  # long labels often differ only at the end
    return f"{text.clip(words, most - 3 - most // 3)}...{end}"


def write(at: Point, words: str, style: str = "") -> str:
    """All text goes through here, and is escaped."""
    x, y = xy(at).split()
    return f'<text x="{x}" y="{y}"{style and " "}{style}>{escaped(words)}</text>' if words else ""


def tag(centre: Point, words: str, size: float = 13, edge: str = "none") -> str:
    """Write on a white patch, to be read over lines."""
    (x, y), width = centre, room(words, size) + 6
    patch = f"M{xy((x - width / 2, y - size / 2 - 1))}h{width:.1f}v{size + 2}h{-width:.1f}z"
    style = f'{CENTRED} font-size="{size}"'
    return path(patch, f'fill="white" stroke="{edge}"') + write((x, y + 0.36 * size), words, style)


def prose(sentences: Iterable[str], width: float, size: int, style: str) -> Drawing:
    columns = int(width / (size * (LETTER if "bold" in style else 0.5)))
    pieces = ([shortened(word, columns) for word in words.split()] for words in sentences)
    lines = [line for words in pieces for line in text.wrap(words, columns)]
    style = f'font-size="{size}" {style}'
    written = (write((0, size + (size + 5) * row), line, style) for row, line in enumerate(lines))
    return Drawing(["".join(written)], width, (size + 5) * len(lines))


def key(sample: str, label: str) -> Key:
    """The sample is drawn about the origin."""
    label = shortened(label)
    return shifted(sample, 11, 0) + write((27, 5), label), 27 + room(label)


def scale_bar(name: str, fills: Sequence[str], labels: dict[float, str], width: float) -> Key:
    """A strip of `fills`, with labels at shares of the way along it, and then its name."""
    left, step = room(labels.get(0, ""), 12) / 2, width / len(fills)
    parts = [write((left + width + 6, 3), name)]
    for index, fill in enumerate(fills):
        strip = f"M{xy((left + index * step, -9))}h{step:.1f}v11h{-step:.1f}z"
        parts.append(path(strip, f'{fill} shape-rendering="crispEdges"'))
    for share, label in labels.items():
        parts.append(write((left + share * width, 15), label, f'{CENTRED} font-size="12"'))
    return "".join(parts), left + width + room(name) + room(labels.get(1, ""), 12) / 2


def legend(keys: Iterable[Key], width: float) -> Drawing:
    """Lay out keys like words in a paragraph."""
    parts, left, middle, widest = [], 0.0, 13, width
    for sample, needed in dict.fromkeys(keys):
        if left and left + needed > width:
            left, middle = 0.0, middle + 26
        parts.append(shifted(sample, left, middle))
        left, widest = left + needed + 26, max(widest, needed)
    return Drawing(["".join(parts)], widest, middle + 17 if parts else 0)


def blend(colours: Sequence[str], share: float) -> str:
    """Return the colour that share of the way along a scale of them."""
    along = share * (len(colours) - 1)
    index = min(int(along), len(colours) - 2)
    start, end = (list(bytes.fromhex(colour[1:])) for colour in colours[index : index + 2])
    return "#" + bytes(round(value) for value in towards(start, end, along - index)).hex()
