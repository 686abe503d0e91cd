"""The Hopfield network as a model: patterns of 0/1 or -1/+1, and units in any order."""

import random
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from minineuron import hopfield
from minineuron.models.shared.base import Inputs, Model
from minineuron.models.shared.training import ConvergenceWarning, Event, Start, Visit, visits
from minineuron.rounding import net_input
from minineuron.support.checks import Numbers, Rows, check_limit, check_rows, check_vector, like
from minineuron.support.text import some
from minineuron.vectors import Matrix, Vector

States = Literal["bipolar", "binary"]
StorageRule = Literal["hebb", "projection"]
MOST_UNITS = 2500  # a 50 x 50 picture; the weights are then 6 million numbers


@dataclass(frozen=True)
class Flip:
    """One unit changed: this is the new state, and its energy."""

    sweep: int
    unit: int
    state: Vector
    energy: float


@dataclass(eq=False)
class Hopfield(Model):
    """Stores patterns of 0/1 or of -1/+1: with Hebb's rule, about 0.14 random ones for each unit.

    order    the units in the order of each sweep, from 0. None: shuffled, by the seed
    states   whether a net input sums "bipolar" states, -1/+1, or "binary" ones, 0/1
    rule     "hebb", or "projection" for patterns that are alike

    >>> Hopfield().fit([[1, 1, 1, 0, 0, 0]]).recall([0, 1, 1, 0, 0, 0])
    [1, 1, 1, 0, 0, 0]
    """

    role = None

    seed: int = 0
    order: Sequence[int] | None = None
    states: States = "bipolar"
    rule: StorageRule = "hebb"

    weights_: list[list[float]] = field(init=False, repr=False)
    off_: int = field(init=False, repr=False)  # how the patterns wrote "off": 0 or -1

    def fit(self, patterns: Rows, y: object = None) -> "Hopfield":
        """Store the patterns, and warn of any that is not stable. A `y` is ignored."""
        rows = check_rows(patterns, "patterns")
        units = len(rows[0])
        check_limit(units, MOST_UNITS, "units in the network", "Use smaller patterns.")
        self.check_settings()
        next(self._sweeps(units))  # a bad order is better found now than at the first recall
        off = _off_value(rows, "the patterns", usual=-1)
        store = hopfield.hebb if self.rule == "hebb" else hopfield.projection
        self.weights_ = store([_states(row, -1) for row in rows])
        self.inputs_, self.off_ = Inputs(units, None, None), off
        if unstable := [index for index, row in enumerate(rows) if any(self._flips(row))]:
            advice = 'They are too many or too alike for Hebb\'s rule: try rule="projection".'
            if self.rule == "projection":
                advice = 'The projection rule needs states="bipolar".'
            verb = "is" if len(unstable) == 1 else "are"
            message = (
                f"{len(unstable)} of the {len(rows)} patterns {verb} not stable, so recall cannot "
                f"return them (counting from 0: {some(unstable)}). {advice}"
            )
            warnings.warn(message, ConvergenceWarning, stacklevel=2)
        return self

    def recall_events(self, cue: Numbers, every_unit: bool = True) -> Iterator[Event]:
        """Recall until a sweep is quiet. A Visit's `epoch` is the sweep, and its `index` a unit."""
        (state, _), off = self.read(cue), self.off_state()
        yield Start(state)
        for sweep, units in enumerate(self._sweeps(len(state)), start=1):
            start = state
            for unit in units:
                total = net_input(self.weights_[unit], 0.0, state)
                new = hopfield.next_state(total, state[unit], off)
                if new != state[unit]:
                    before, state = state, [*state[:unit], float(new), *state[unit + 1 :]]
                    yield Visit(sweep, unit, before, state)
                elif every_unit:
                    yield Visit(sweep, unit, state, state)
            if state is start:
                return

    def steps(self, cue: Numbers) -> Iterator[Flip]:
        """Yield each flip of a recall. States are written as the cue is, in 0/1 or -1/+1."""
        start, off = self.read(cue)
        for flip in self._flips(start):
            energy = hopfield.energy(self.weights_, flip.after)
            yield Flip(flip.epoch, flip.index, [*map(int, _states(flip.after, off))], energy)

    def recall(self, cue: Numbers) -> list[int]:
        """Return the state that the cue settles into."""
        state, off = self.read(cue)
        for flip in self._flips(state):
            state = flip.after
        recalled: list[int] = like(cue, list(map(int, _states(state, off))))
        return recalled

    def energy(self, state: Numbers) -> float:
        return hopfield.energy(self.weights_, self.read(state)[0])

    def off_state(self) -> int:
        """Return what a unit that is off counts as in a net input."""
        return 0 if self.states == "binary" else -1

    def read(self, cue: Numbers) -> tuple[Vector, int]:
        """Return a cue as the network's own states, and how the cue wrote "off"."""
        self.check_settings()
        values = check_vector(cue, "The cue", self.inputs_.features, each="unit")
        return _states(values, self.off_state()), _off_value([values], "the cue", self.off_)

    def _flips(self, cue: Numbers) -> Iterator[Visit[Vector]]:
        return visits(self.recall_events(cue, every_unit=False))

    def _sweeps(self, units: int) -> Iterator[list[int]]:
        rng, order = random.Random(self.seed), list(range(units))
        if self.order is not None:
            given = check_vector(self.order, "order")
            if sorted(given) != order:
                raise ValueError(f"The order must name each of the units 0 to {units - 1}, once.")
            order = list(map(int, given))
        while True:
            if self.order is None:
                rng.shuffle(order)
            yield order


def _states(values: Vector, off: int) -> list[float]:
    return [1.0 if value > 0 else float(off) for value in values]


def _off_value(rows: Matrix, name: str, usual: int) -> int:
    """Return 0 or -1, whichever these rows use beside 1."""
    off = next((value for row in rows for value in row if value in (0, -1)), usual)
    for index, row in enumerate(rows):
        for unit in (unit for unit, value in enumerate(row) if value not in (off, 1)):
            where = f"Row {index}, column {unit} of {name} (counting from 0)"
            raise ValueError(f"{where} is {row[unit]:g}. Use only 0 and 1, or only -1 and +1.")
    return int(off)
