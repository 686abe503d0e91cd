"""Reading a run's events, to keep copies of the model as it was on the way."""

from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, Generic, TypeVar

from minineuron.models.shared.base import Model
from minineuron.models.shared.training import Diverged, EpochEnd, Event, Start, Training, Visit
from minineuron.support.checks import Rows

M = TypeVar("M", bound=Model)

GROWTH = 1.08  # every early epoch is kept, and then ever fewer, as learning slows


@dataclass
class Replay(Generic[M]):
    """The copies are by epoch, from 0 for the start. Each is `growth` times later than the last."""

    model: M
    growth: float = GROWTH
    copies: dict[int, M] = field(default_factory=dict)
    failure: str = ""  # what `fit` would raise, if the run diverged
    training: Training = field(init=False)

    def noting(self, events: Iterator[Event]) -> Iterator[Event]:
        """Pass the model's events on, and keep what the pictures need."""
        epoch = 0
        for event in events:
            if isinstance(event, Start):
                self.copies[0] = copy(self.model)
            elif isinstance(event, EpochEnd):
                epoch, self.training = event.epoch, event.training
                if epoch >= self.growth * next(reversed(self.copies)):
                    self.copies[epoch] = copy(self.model)
            elif isinstance(event, Diverged):
                self.failure = event.message
            yield event
        self.copies[epoch] = copy(self.model)

    def epochs(self) -> dict[int, M]:
        """Return the copies without the start. A run that failed in its first epoch is an error."""
        if len(self.copies) == 1:
            raise ValueError(self.failure)
        return {epoch: then for epoch, then in self.copies.items() if epoch}

    def read(self, events: Iterator[Event]) -> "Replay[M]":
        for _ in self.noting(events):
            pass
        return self


def every_epoch(model: M, X: Rows, y: list[Any]) -> Replay[M]:
    """Train a copy of a linear model. It ends where its last epoch does, not on its best one."""
    trial = model.copy_for(y)
    if "keep" in trial.get_params():
        trial.set_params(keep="last")
    return Replay(trial, growth=1).read(trial.events(X, y))


def first_updates(model: Model, X: Rows, y: list[Any], most: int) -> list[Visit[Any]]:
    """Train a copy only as far as this many updates."""
    events = model.copy_for(y).events(X, y, "updates")
    return list(islice((event for event in events if isinstance(event, Visit)), most))


def evenly(count: int, most: int) -> list[int]:
    """Return no more than `most` indexes out of `count`, with the first and the last.

    >>> evenly(9, most=3), evenly(2, most=3)
    ([0, 4, 8], [0, 1])
    """
    return sorted({round((count - 1) * n / (most - 1)) for n in range(most)})
