"""Pictures typed as text, with # for ink and . for paper; and telling images from tables."""

import math
from collections import Counter
from itertools import product

from minineuron.support.checks import check_whole
from minineuron.support.text import some
from minineuron.vectors import Matrix, distance, mean

# A typical handwritten digit: the height and width of its pen's path, and its ink, as shares of
# its square. It is rounder than a typed one, so narrower at the ends, and its middle is lower.
HEIGHT, WIDTH, INK, TAPER, SAG = 0.85, 0.47, 0.25, 0.25, 0.07
NARROW = 0.68  # a drawing with less width than this for its height, such as a 1, stays narrow
FEWEST_DOTS = 32  # along a side. A pixel's shade is the share of its dots that have ink
ALIKE = 0.8  # neighbouring pixels differ by less than this share of what distant ones do


def patterns(text: str) -> list[list[int]]:
    r"""Return a row of 1s and 0s for each picture. They stand side by side, with spaces between.

    >>> patterns("#.  ##\n.#  ..")
    [[1, 0, 0, 1], [1, 1, 0, 0]]
    """
    pieces = [line.split() for line in _lines(text) if line.strip()]
    if len(set(map(len, pieces))) > 1 or len({len(part) for line in pieces for part in line}) > 1:
        raise ValueError("Make every picture a rectangle of the same size, with . for its paper.")
    return [[int(mark != ".") for mark in "".join(picture)] for picture in zip(*pieces)]


def drawing(text: str, size: int = 8) -> list[float]:
    """Return a typed digit as a row of size * size pixels, cropped, scaled and centred.

    At size 8 it is like a row of `digits()`, from 0 to 16. Any other size goes from 0 to 1, and at
    28 it has the margin that MNIST's digits have.
    """
    fine = math.ceil(FEWEST_DOTS / check_whole("size", size, least=4, most=64))
    side = fine * (20 if size == 28 else size)  # of the digit's own square, in dots
    path = {(round(y * side * 2) / 2, round(x * side * 2) / 2) for y, x in _path(text)}
    # Ink the dots nearest to the path, until there is as much ink as a pen would leave.
    dots, middle = product(range(side), repeat=2), (side - 1) / 2
    away = {(y, x): min(math.dist((y - middle, x - middle), at) for at in path) for y, x in dots}
    pen = sorted(away.values())[int(INK * side * side)]
    inked = [dot for dot, gap in away.items() if gap <= pen]
    # Put the ink's centre in the middle. With no margin, it can only move sideways.
    down, right = (round((fine * size - 1) / 2 - mean(places)) for places in zip(*inked))
    down = down if side < fine * size else 0
    counts = Counter(((y + down) // fine, (x + right) // fine) for y, x in inked)
    darkest = 16 if size == 8 else 1
    return [darkest * counts[divmod(pixel, size)] / fine**2 for pixel in range(size**2)]


def _path(text: str) -> Matrix:
    """Return points along the strokes, down and across from the middle of a square of side 1."""
    lines = _lines(text)
    if "." in "".join(lines):  # the paper is marked, so any spaces only spread the marks out
        lines = [line.replace(" ", "") for line in lines if line.strip()]
    ink = {
        (y, x) for y, line in enumerate(lines) for x, mark in enumerate(line) if mark not in ". "
    }
    ys, xs = zip(*ink)
    top, left, height, width = min(ys), min(xs), max(ys) - min(ys), max(xs) - min(xs)
    if height < 2:
        raise ValueError("The drawing is too short. Draw a digit with #, over at least 3 lines.")
    path = []
    for (y, x), down, across in product(sorted(ink), (-1, 0, 1), (-1, 0, 1)):
        if (y + down, x + across) in ink:  # the point halfway to a neighbour joins the two up
            v = (y + down / 2 - top) / height * 2 - 1
            u = (x + across / 2 - left - width / 2) / max(width, NARROW * height) * 2
            path.append(((v + SAG * (1 - v * v)) * HEIGHT / 2, u * (1 - TAPER * v * v) * WIDTH / 2))
    return path


def _lines(text: str) -> list[str]:
    """Return the lines of a drawing, if it has ink, and there is no doubt which mark that is."""
    if not isinstance(text, str):
        raise ValueError(f"The drawing is {text!r:.60}. Give its text, typed with # and . marks.")
    # Some editors turn three dots into one character, or use spaces that do not break.
    text = text.lstrip("\ufeff").replace("…", "...").replace("\xa0", " ").expandtabs()
    marks = sorted(set("".join(text.split())) - {"."})
    if len(marks) != 1:
        fault = f"has several kinds of mark ({some(map(repr, marks), 5)})" if marks else "is empty"
        raise ValueError(f"The drawing {fault}. Use # for ink and . for paper, in plain text.")
    return text.splitlines()


def image_side(rows: Matrix, extremes: Matrix = ()) -> int | None:
    """Return the width of rows that are square images, 8 x 8 or more. For a table, return None.

    In an image, a pixel is much more like its neighbours than like one that is half a line away.
    And most pixels are at times bare paper, which is the least value of all or the greatest.
    """
    side = math.isqrt(len(rows[0]))
    if side < 8 or side**2 != len(rows[0]):
        return None
    ends = ([pick(values) for values in zip(*rows[:200], *extremes)] for pick in (min, max))
    has_paper = any(2 * end.count(pick(end)) > len(end) for end, pick in zip(ends, (min, max)))
    beside, below, far = (
        sum(distance(row[step:], row[:-step]) for row in rows[:200])
        for step in (1, side, side // 2)
    )
    return side if has_paper and max(beside, below) < ALIKE * far else None
