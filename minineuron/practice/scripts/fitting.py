"""Are these changes gradient descent? Find the rate, momentum and decay that would give them.

    change = -rate * gradient + momentum * (the last change) - decay * weight

The same three numbers name three mistakes: a rate or a decay below 0 has its sign flipped, a
momentum of 1 is a sum that is never reset, and a decay of 1 is `=` in place of `+=`.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, repeat

from minineuron import backprop
from minineuron.practice.scripts.networks import Rows, Step
from minineuron.quick_forms import add_scaled, differences, sumprod

# How far a change may be out: a share of the largest change, and a share of the weights.
EXACT, FLOAT32 = (1e-6, 1e-15), (1e-4, 3e-7)
WIDEST = 16  # of a unit with more weights than this, only some are followed
SPARE = 3  # fewer numbers than this fit anything
# The simplest come first. Nesterov's momentum, among others, has an echo of the last gradient.
TERMS = ["", "decay", "momentum", "echo", "momentum decay", "momentum echo", "momentum echo decay"]


@dataclass(frozen=True)
class Working:
    """One layer's backward pass, with a row for each example. The inputs end in the bias's 1."""

    errors: Rows
    deltas: Rows
    inputs: Rows
    biases: Rows  # the deltas that move them
    weights: Rows | None = None  # what moves those, if it is not the deltas

    def gradient(self, places: list[tuple[int, int]], of_bias: bool) -> list[float]:
        """Return the gradient for each unit and column, summed over the examples."""
        columns = sorted({column for _, column in places})
        inputs = [[row[column] for column in columns] for row in self.inputs]
        deltas = self.biases if of_bias else self.weights or self.deltas
        mean = backprop.gradient(deltas, inputs).weights
        return [len(inputs) * mean[unit][columns.index(column)] for unit, column in places]


@dataclass(frozen=True)
class Fit:
    rate: float
    spare: int  # how many more numbers it explains than it has to choose
    momentum: float = 0.0
    decay: float = 0.0
    extras: tuple[str, ...] = ()  # in words

    @property
    def mistake(self) -> str | None:
        if abs(self.decay - 1) < 1e-4:
            return "old_value_dropped"
        if abs(self.momentum - 1) < 1e-4:
            return "sum_not_reset"
        grows = self.decay < 0 and "weight decay" in self.extras
        return "sign_flipped" if self.rate < 0 or grows else None


@dataclass(frozen=True)
class Part:
    """A layer's weights, or its biases. `values` has a row for each step, of those that change."""

    is_bias: bool
    moving: list[tuple[int, int]]  # a unit and a column
    still: list[tuple[int, int]]
    values: Rows
    tolerance: tuple[float, float]

    @cached_property
    def changes(self) -> Rows:
        return differences(self.values[1:], self.values)

    def gradients(self, work: list[Working]) -> Rows:
        return [working.gradient(self.moving, self.is_bias) for working in work]

    def fit(self, gradients: Rows, terms: list[str], scales: Sequence[float] = ()) -> Fit | None:
        """Fit as many steps as there are gradients for. `scales` vary the rate and the decay."""
        changes, zeros = self.changes[: len(gradients)], [[0.0] * len(self.moving)]
        share, rounding = self.tolerance
        slack = [
            share * max(map(abs, change)) + rounding * (max(map(abs, weights)) + 0.1)
            for change, weights in zip(changes, self.values)
        ]

        def column(rows: Rows, factors: Sequence[float] = ()) -> list[float]:
            steps = zip(rows, slack, chain(factors, repeat(1.0)))
            return [value * factor / allowed for row, allowed, factor in steps for value in row]

        wanted = column(changes)
        named = {"rate": column(gradients, scales), "decay": column(self.values, scales)}
        named |= {"momentum": column(zeros + changes), "echo": column(zeros + gradients)}
        for names in (["rate", *more.split()] for more in terms):
            found = dict(zip(names, _solve([named[name] for name in names], wanted)))
            if found and abs(found["rate"]) * max(map(abs, named["rate"])) > 10:
                spare = sum(abs(value) > 30 for value in wanted) - len(names)
                words = {"momentum": "momentum", "echo": "momentum", "decay": "weight decay"}
                is_plain = _solve([named["rate"]], [value / 100 for value in wanted])  # or nearly
                extras = () if is_plain else tuple(words[name] for name in names[1:])
                momentum, decay = found.get("momentum", 0), -found.get("decay", 0)
                fit = Fit(-found["rate"], spare, momentum, decay, extras)
                usual = 0 <= momentum < 1 and (0 if names[2:] else -0.5) <= decay < 0.5
                if usual or fit.mistake not in (None, "sign_flipped"):
                    return fit
        return None


@dataclass(frozen=True)
class Account:
    """What one layer does in each step. `fits` is for the parts that move, and None if unknown."""

    layer: int
    parts: list[Part]
    right: list[Working]
    theirs: list[Working]
    fits: list[Fit] | None = None
    faults: tuple[str, ...] = ()  # by their names in the catalogue
    detail: str = ""

    @property
    def moving(self) -> list[Part]:
        return [part for part in self.parts if part.moving]

    @property
    def mistakes(self) -> list[str]:
        return [*self.faults, *dict.fromkeys(fit.mistake for fit in self.fits or [] if fit.mistake)]


def parts_of(steps: list[Step], layer: int, float32: bool = False) -> list[Part]:
    """A bias may be added on, or be the weight of a first or last input that is always 1 or -1."""
    weights = [step.layers[layer].weights for step in steps]
    rows, width = [row for step in steps for row in step.inputs(layer)], len(weights[0][0]) - 1
    ends = sorted({0, width - 1}) if any(row != rows[0] for row in rows) else []
    biases = [c for c in ends if abs(rows[0][c]) == 1 and all(r[c] == rows[0][c] for r in rows)]
    plain = [column for column in range(width) if column not in biases]
    if any(step.layers[layer].bias for step in steps):
        biases.append(width)
    parts: list[Part] = []
    for columns in [plain[:: len(plain) // WIDEST + 1][:-1] + plain[-1:], *([c] for c in biases)]:
        places = [(unit, column) for unit in range(len(weights[0])) for column in columns]
        histories = {(u, c): [w[u][c] for w in weights] for u, c in places}
        still = [place for place, seen in histories.items() if max(seen) - min(seen) < 1e-12]
        moving = sorted(set(places) - set(still))
        values = [[w[unit][column] for unit, column in moving] for w in weights]
        parts.append(Part(bool(parts), moving, still, values, FLOAT32 if float32 else EXACT))
    return parts


def fit_all(
    parts: list[Part], work: list[Working], scales: Sequence[float] = (), spare: int = SPARE
) -> list[Fit] | None:
    """Fit each part to the sum of its rows' gradients, or else to their mean."""
    means = tuple(len(work[0].inputs) / len(working.inputs) for working in work)
    terms, fits, is_loose = TERMS if len(parts[0].changes) > 3 else TERMS[:1], [], False
    for part in (part for part in parts if any(map(any, part.changes[: len(work)]))):
        gradients = part.gradients(work)
        for shares in dict.fromkeys([(1.0,) * len(means), means]):
            shared = [[share * g for g in row] for share, row in zip(shares, gradients)]
            if fit := part.fit(shared, terms, scales):
                fits.append(fit)
                is_chosen = fit.extras and fit.mistake in (None, "sign_flipped")
                is_loose |= bool(is_chosen) and len(part.moving) == 1
                break
        else:
            return None
    # Nearly any rule fits a lone weight or bias, given a momentum or a decay of its own. So another
    # part must have the same rate and the same momentum.
    momenta = {round(fit.momentum, 3) for fit in fits if fit.momentum and not fit.mistake}
    is_chance = is_loose and not (fits[1:] and agree(fits, len(work[0].inputs)))
    is_chance |= sum(fit.spare for fit in fits) < spare
    if fits and (is_chance or momenta - {round(fits[0].momentum, 3)}):
        return None if len(work) == len(parts[0].changes) else fits
    return fits


def agree(fits: list[Fit], rows: int) -> bool:
    """A mistake must give every part at one rate, though one may take a mean for a sum."""
    ratios = (abs(fit.rate / fits[0].rate) for fit in fits)
    return all(any(math.isclose(r, a, rel_tol=1e-3) for a in (1, rows, 1 / rows)) for r in ratios)


def _solve(columns: Rows, wanted: list[float]) -> list[float]:
    """Least squares, by Gram-Schmidt. Return nothing unless every number is met to within 1."""
    count = len(wanted)
    # Each vector carries along how much of each column it is made of.
    vectors = [[*c, *(float(c is other) for other in columns)] for c in [*columns, wanted]]
    for n, column in enumerate(columns):
        axis = vectors[n][:count]
        if not (length := sumprod(axis, axis)) > 1e-22 * sumprod(column, column):
            return []
        for later in range(n + 1, len(vectors)):
            share = sumprod(vectors[later][:count], axis) / length
            vectors[later] = add_scaled(vectors[later], -share, vectors[n])
    met = all(abs(rest) <= 1 for rest in vectors[-1][:count])
    return [-share for share in vectors[-1][count:]] if met else []
