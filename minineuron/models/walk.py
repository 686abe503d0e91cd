"""A perceptron's walk through the rows: which to check next, and when to stop.

    sweep     after a mistake, go on to the next row
    restart   after a mistake, go back to the first; an epoch is as many checks as there are rows
    shuffle   sweep, in a new order each epoch

The walk ends when a whole pass makes no mistake ("converged"), when a fixed order brings it
back to where an earlier epoch ended ("cycled"), or at "max_epochs". So it always ends.
"""

import math
import random
from collections.abc import Iterator, Sequence
from typing import Generic, Literal, Protocol, TypeVar

from minineuron.models.training import OnEpoch, Stop, Training

Order = Literal["sweep", "restart", "shuffle"]


class Update(Protocol):
    """What the steps of the primal and the dual rule have in common."""

    @property
    def epoch(self) -> int: ...

    @property
    def index(self) -> int: ...

    @property
    def bias(self) -> float: ...

    @property
    def score(self) -> float: ...

    @property
    def state(self) -> tuple[float, ...]:
        """The numbers that decide every later step."""


StepT = TypeVar("StepT", bound=Update)


class Walk(Generic[StepT]):
    """Hands a rule stretches of row indexes to check. The rule `record`s each update."""

    def __init__(
        self, rows: int, order: Order, max_epochs: int, seed: int, on_epoch: OnEpoch | None
    ) -> None:
        self.rows, self.order, self.max_epochs, self.on_epoch = rows, order, max_epochs, on_epoch
        self.restarts = order == "restart"
        self.random = random.Random(seed)
        self.epoch = self.checks = self.updates = self.position = 0
        self.stop: Stop = "max_epochs"
        self.history: list[float] = []
        self.epoch_ends: list[StepT] = []  # the latest step, as each epoch ended

    def stretches(self, start: StepT) -> Iterator[Sequence[int]]:
        self.start = self.latest = start
        seen = {start.state}
        while self.epoch < self.max_epochs:
            self.epoch += 1
            before = self.updates
            yield from self._restart() if self.restarts else self._sweep()
            state = self.latest.state
            if not all(map(math.isfinite, state)):
                raise self.overflow()
            self.history.append(self.updates - before)
            self.epoch_ends.append(self.latest)
            if self.on_epoch:
                self.on_epoch(self.epoch, self.history[-1])
            if self.updates == before or self.position == self.rows:
                self.stop = "converged"
                return
            if self.order != "shuffle":
                if state in seen:
                    self.stop = "cycled"
                    return
                seen.add(state)

    def _sweep(self) -> Iterator[Sequence[int]]:
        indexes = list(range(self.rows))
        if self.order == "shuffle":
            self.random.shuffle(indexes)
        yield indexes
        self.checks += self.rows

    def _restart(self) -> Iterator[Sequence[int]]:
        last_check = self.epoch * self.rows
        while self.checks < last_check and self.position < self.rows:
            start, before = self.position, self.updates
            end = start + last_check - self.checks
            if end > self.rows:
                end = self.rows
            yield range(start, end)
            if self.updates > before:  # the rule broke off at its mistake
                self.checks += self.latest.index + 1 - start
                self.position = 0
            else:
                self.checks += end - start
                self.position = end

    def record(self, step: StepT) -> StepT:
        if not math.isfinite(step.score):
            raise self.overflow()
        self.latest = step
        self.updates += 1
        return step

    def overflow(self) -> ValueError:
        return ValueError(
            f"The scores overflowed in epoch {self.epoch}: the numbers are too large. "
            "Set standardize=True, or lower the learning rate."
        )

    def training(self) -> Training:
        return Training(self.stop, "mistakes", self.history, self.updates, self.checks)
