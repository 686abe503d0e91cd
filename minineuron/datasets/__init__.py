"""Data to try things on: Fisher's iris flowers, handwritten digits, and generated shapes.

    iris          three species; one is easy, two overlap
    digits        small pictures of 0 to 9; `drawing` makes another, from one that you type
    xor           the four rows that no line can split
    gate          the truth table of "and", "or", "nand" or "nor", each of which a line can
    planes        two tilted slabs in 3-D, which a plane can split
    noisy_bands   two bands, with strays that no honest model gets right
    moons, circles, spirals        curved classes, in rising order of difficulty

>>> xor().X, xor().y
([[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]], [0, 1, 1, 0])
"""

import csv
import math
import pkgutil
import random
from collections.abc import Callable, Sequence

from minineuron.data.dataset import Coding, Column, Dataset
from minineuron.datasets.drawings import drawing as drawing
from minineuron.datasets.drawings import patterns as patterns
from minineuron.support.checks import check_number, check_positive, check_seed, check_whole
from minineuron.support.labels import Label

GATES = {
    "and": [0, 0, 0, 1],
    "or": [0, 1, 1, 1],
    "nand": [1, 1, 1, 0],
    "nor": [1, 0, 0, 0],
    "xor": [0, 1, 1, 0],
}


def iris() -> Dataset:
    """150 flowers, measured in cm by Edgar Anderson (1935) and published by R. A. Fisher (1936).

    The values are those that scikit-learn ships, which follow Fisher's paper.
    """
    names, *rows = _bundled("iris.csv")
    return _dataset([list(map(float, row[:-1])) for row in rows], [row[-1] for row in rows], names)


def digits() -> Dataset:
    """1,797 handwritten digits. A row is 8 x 8 pixels, line by line, from 0 (paper) to 16 (ink).

    From E. Alpaydin and C. Kaynak (1998), Optical Recognition of Handwritten Digits, UCI Machine
    Learning Repository, under the licence CC BY 4.0. These are the rows that scikit-learn ships.
    """
    _, *rows = _bundled("digits.csv")  # a pixel is one character: 0 to 9, and a to g for 10 to 16
    X = [[float(int(pixel, base=17)) for pixel in pixels] for pixels, _ in rows]
    names = [f"pixel_{row}_{column}" for row in range(8) for column in range(8)]
    return _dataset(X, [int(digit) for _, digit in rows], [*names, "digit"])


def _bundled(name: str) -> list[list[str]]:
    text = (pkgutil.get_data(__name__, name) or b"").decode()
    return list(csv.reader(text.splitlines()))


def xor() -> Dataset:
    return gate("xor")


def gate(name: str) -> Dataset:
    """The truth table of a logic gate with two inputs.

    >>> gate("nand").y
    [1, 1, 1, 0]
    """
    if name not in GATES:
        raise ValueError(f"There is no gate {name!r}. Choose one of: {', '.join(GATES)}.")
    return _dataset([[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]], GATES[name])


def planes(rows: int = 200, seed: int = 0) -> Dataset:
    """Whole-number points in two flat slabs, turned 45 degrees about the first axis."""
    pick = random.Random(check_seed(seed)).randint
    y = [1 - 2 * (index % 2) for index in range(check_whole("rows", rows, least=2))]
    X = [
        [float(pick(0, 99)), *_turn(pick(0, 99), pick(20, 29) if sign > 0 else pick(1, 10))]
        for sign in y
    ]
    return _dataset(X, y)


def noisy_bands(rows: int = 1050, seed: int = 0) -> Dataset:
    """Two bands turned 45 degrees. One row in 21 is a +1 that has strayed into the -1 band."""
    rng = random.Random(check_seed(seed))
    band = check_whole("rows", rows, least=3) * 10 // 21
    plan = [(+1, 5)] * band + [(-1, 20)] * band + [(+1, 20)] * (rows - 2 * band)
    rng.shuffle(plan)
    X = [_turn(rng.randint(0, 99), rng.randint(low, low + 9)) for _, low in plan]
    return _dataset(X, [sign for sign, _ in plan])


def moons(rows: int = 200, noise: float = 0.1, seed: int = 0) -> Dataset:
    """Two half circles, each hooked into the other."""

    def point(label: int, along: float) -> tuple[float, float]:
        x, y = math.cos(math.pi * along), math.sin(math.pi * along)
        return (1 - x, 0.5 - y) if label else (x, y)

    return _two_curves(point, rows, noise, seed)


def circles(rows: int = 200, noise: float = 0.08, seed: int = 0) -> Dataset:
    """A ring, and a ring of half its size inside it."""

    def point(label: int, along: float) -> tuple[float, float]:
        return _polar(0.5 if label else 1.0, math.tau * along)

    return _two_curves(point, rows, noise, seed)


def spirals(rows: int = 200, noise: float = 0.0, seed: int = 0, turns: float = 2.0) -> Dataset:
    """Two arms that wind round each other, one unit apart."""
    sweep = math.tau * check_positive("turns", turns)

    def point(label: int, along: float) -> tuple[float, float]:
        return _polar(0.5 + sweep * along / math.pi, sweep * along + math.pi * label)

    return _two_curves(point, rows, noise, seed)


def _two_curves(
    point: Callable[[int, float], tuple[float, float]], rows: int, noise: float, seed: int
) -> Dataset:
    """Space rows evenly along the curves of class 0 and class 1, in turn, and add noise."""
    gauss, noise = random.Random(check_seed(seed)).gauss, check_number("noise", noise, least=0)
    y = [index % 2 for index in range(check_whole("rows", rows, least=2))]
    points = [point(label, (index - label) / rows) for index, label in enumerate(y)]
    return _dataset([[value + gauss(0, noise) for value in row] for row in points], y)


def _polar(radius: float, angle: float) -> tuple[float, float]:
    return radius * math.cos(angle), radius * math.sin(angle)


def _turn(a: float, b: float) -> list[float]:
    """Turn a point 45 degrees about the origin."""
    return [(a - b) / math.sqrt(2), (a + b) / math.sqrt(2)]


def _dataset(X: list[list[float]], y: Sequence[Label], names: list[str] | None = None) -> Dataset:
    names = names or [*(f"x{index + 1}" for index in range(len(X[0]))), "class"]
    return Dataset(X, list(y), Coding([Column(name) for name in names[:-1]], names[-1], names))
