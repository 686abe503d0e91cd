"""The Hopfield network: a memory that restores a whole pattern from a damaged one.

Units are +1 or -1. Storing wires together the units that agree (Hebb's rule), and recalling lets
one unit at a time follow its neighbours. Every flip lowers the energy, so recall must end.

    store    w_ij = sum over the patterns of s_i * s_j,   w_ii = 0
    recall   s_i <- the sign of (sum of w_ij * s_j),      unchanged if that is 0
    energy   -1/2 * sum of w_ij * s_i * s_j

>>> Hopfield().fit([[1, 1, 1, 0, 0, 0]]).recall([0, 1, 1, 0, 0, 0])
[1, 1, 1, 0, 0, 0]
"""

from __future__ import annotations

import random
from collections.abc import Iterator
from dataclasses import dataclass, field

from minineuron.models.inputs import Inputs, inputs_of
from minineuron.support.checks import Rows, Values, check_rows, check_seed, check_vector
from minineuron.vectors import Matrix, Vector, matmul, sumprod, transpose


def hebb(patterns: Matrix) -> list[list[float]]:
    weights = matmul(transpose(patterns), patterns)
    for unit, row in enumerate(weights):
        row[unit] = 0.0
    return weights


def energy(weights: Matrix, state: Vector) -> float:
    return 0.0 - sumprod(state, [sumprod(row, state) for row in weights]) / 2


def settle(weights: Matrix, cue: Vector, shuffler: random.Random) -> Iterator[Flip]:
    """Yield each flip, until a whole sweep through the units makes none."""
    state, units, level = list(cue), list(range(len(cue))), energy(weights, cue)
    sweep, quiet = 0, False
    while not quiet:
        sweep, quiet = sweep + 1, True
        shuffler.shuffle(units)
        for unit in units:
            net_input = sumprod(weights[unit], state)
            if net_input * state[unit] < 0:
                state[unit] = -state[unit]
                level -= 2 * abs(net_input)
                quiet = False
                yield Flip(sweep, unit, state.copy(), level)


@dataclass(frozen=True)
class Flip:
    """One unit changed: this is the new state, and its energy."""

    sweep: int
    unit: int
    state: Vector
    energy: float


MOST_UNITS = 2500  # a 50 x 50 picture; the weights are then 6 million numbers


@dataclass(eq=False)
class Hopfield:
    """Stores patterns of 0/1 or of -1/+1. It holds about 0.14 random patterns for each unit."""

    seed: int = 0

    inputs_: Inputs = field(init=False, repr=False)
    weights_: list[list[float]] = field(init=False, repr=False)
    off_: int = field(init=False, repr=False)  # how the patterns wrote "off": 0 or -1

    def fit(self, patterns: Rows) -> Hopfield:
        check_seed(self.seed)
        rows = check_rows(patterns, "patterns")
        if len(rows[0]) > MOST_UNITS:
            raise ValueError(
                f"A Hopfield network has at most {MOST_UNITS:,} units, and these patterns have "
                f"{len(rows[0]):,}. Use smaller patterns."
            )
        self.off_ = _off_value(rows, "the patterns", usual=-1)
        self.weights_ = hebb([_signs(row) for row in rows])
        self.inputs_ = Inputs(len(rows[0]), None, None)
        return self

    def steps(self, cue: Values) -> Iterator[Flip]:
        """Yield each flip of a recall. States are written as the cue is, in 0/1 or -1/+1."""
        state, off = self._read(cue)
        flips = settle(self.weights_, state, random.Random(check_seed(self.seed)))
        return (Flip(f.sweep, f.unit, _written(f.state, off), f.energy) for f in flips)

    def recall(self, cue: Values) -> list[int]:
        """Return the state that the cue settles into."""
        start, off = self._read(cue)
        state: Vector = start
        for flip in settle(self.weights_, start, random.Random(check_seed(self.seed))):
            state = flip.state
        return _written(state, off)

    def energy(self, state: Values) -> float:
        signs, _ = self._read(state)
        return energy(self.weights_, signs)

    def _read(self, given: Values) -> tuple[list[float], int]:
        units, values = inputs_of(self).features, check_vector(given, "the cue")
        if len(values) != units:
            raise ValueError(
                f"The cue has {len(values)} values, but the network has {units} units. "
                "Give one value for each unit."
            )
        return _signs(values), _off_value([values], "the cue", self.off_)


def _signs(values: Vector) -> list[float]:
    return [1.0 if value > 0 else -1.0 for value in values]


def _written(signs: Vector, off: int) -> list[int]:
    return [1 if sign > 0 else off for sign in signs]


def _off_value(rows: Matrix, name: str, usual: int) -> int:
    """Return 0 or -1, whichever these rows use beside 1."""
    off = next((value for row in rows for value in row if value in (0, -1)), usual)
    for index, row in enumerate(rows):
        for unit, value in enumerate(row):
            if value not in (off, 1):
                raise ValueError(
                    f"Row {index}, column {unit} of {name} is {value:g}. "
                    "Use only 0 and 1, or only -1 and +1."
                )
    return int(off)
