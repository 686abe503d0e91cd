"""Presenting rows to a rule, epoch after epoch: in which order, when to stop, and what to keep.

    sweep     after an update, go on to the next row
    restart   after an update, go back to the first; an epoch is as many checks as there are rows
    shuffle   sweep, in a new order each epoch

A rule's `state` is whatever it has learned so far: a line, a tally, or a line for each class.
"""

import math
import random
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import count
from typing import Generic, Literal, Protocol, TypeVar

from minineuron.models.shared.training import Stop, Training
from minineuron.rounding import on_paper
from minineuron.support.checks import check_choice, check_seed, check_whole
from minineuron.vectors import Vector

Order = Literal["sweep", "restart", "shuffle"]
Keep = Literal["best", "last"]
State = TypeVar("State")

# Checks rows until one calls for an update, and returns its index and the new state.
NextUpdate = Callable[[State, Iterable[int]], tuple[int, State] | None]


@dataclass(frozen=True, slots=True)
class Visit(Generic[State]):
    """Row `index` was presented. If it caused no update, `after` is `before`."""

    epoch: int
    index: int
    before: State
    after: State


@dataclass(frozen=True)
class Watch(Generic[State]):
    """Who is to be told of each update or, with `every_row`, of each row."""

    tell: Callable[[Visit[State]], object]
    every_row: bool = False


def epochs(
    next_update: NextUpdate[State],
    state: State,
    rows: int,
    order: Order,
    seed: int,
    watch: Watch[State] | None,
) -> Iterator[tuple[State, int, int, bool]]:
    """Yield each epoch's last state, its updates and checks, and whether a whole pass was clean."""
    check_choice("order", order, Order)
    rng, position = random.Random(check_seed(seed)), 0
    for epoch in count(1):
        find = _watched(next_update, watch, epoch) if watch else next_update
        updates = checks = 0
        if order == "restart":
            while checks < rows and position < rows:
                end = rows if position >= checks else rows + position - checks
                if found := find(state, range(position, end)):
                    index, state = found
                    updates, checks, position = updates + 1, checks + index + 1 - position, 0
                else:
                    checks, position = checks + end - position, end
            yield state, updates, checks, position == rows
        else:
            indexes = list(range(rows))
            if order == "shuffle":
                rng.shuffle(indexes)
            waiting = iter(indexes)
            while found := find(state, waiting):
                state, updates = found[1], updates + 1
            yield state, updates, rows, updates == 0


def _watched(next_update: NextUpdate[State], watch: Watch[State], epoch: int) -> NextUpdate[State]:
    def find(state: State, indexes: Iterable[int]) -> tuple[int, State] | None:
        if not watch.every_row:
            if found := next_update(state, indexes):
                watch.tell(Visit(epoch, found[0], state, found[1]))
            return found
        for index in indexes:
            found = next_update(state, [index])
            watch.tell(Visit(epoch, index, state, found[1] if found else state))
            if found:
                return found
        return None

    return find


class Settings(Protocol):
    """What `until_converged` reads from any of the perceptrons."""

    max_epochs: int
    order: Order
    keep: Keep
    seed: int


def until_converged(
    model: Settings,
    next_update: NextUpdate[State],
    start: State,
    rows: int,
    numbers: Callable[[State], Vector],
    count_wrong: Callable[[State], int],
    watch: Watch[State] | None,
) -> Iterator[tuple[State, Training]]:
    """Yield each epoch's state, until a perceptron converges, cycles or reaches max_epochs.

    `numbers` lists what in a state decides every later step. If the run does not converge, the last
    state yielded is the pocket's: the earliest epoch that gets the fewest rows wrong.
    """
    check_choice("keep", model.keep, Keep)
    max_epochs = check_whole("max_epochs", model.max_epochs)
    history: list[float] = []
    ends: list[State] = []
    seen: dict[str, list[Vector]] = {}
    _seen_before(numbers(start), seen)
    all_updates = all_checks = 0
    stop: Stop = "running"
    passes = epochs(next_update, start, rows, model.order, model.seed, watch)
    while stop == "running":
        try:
            state, updates, checks, clean = next(passes)
            ends.append(state)
            if clean:
                stop = "converged"
            elif model.order != "shuffle" and _seen_before(numbers(state), seen):
                stop = "cycled"
            elif len(ends) == max_epochs:
                stop = "max_epochs"
            if stop in ("cycled", "max_epochs"):
                state = min(ends if model.keep == "best" else [state], key=count_wrong)
        except OverflowError:
            raise ValueError(
                f"The scores overflowed in epoch {len(history) + 1}: the numbers are too large. "
                "Set standardize=True, or lower the learning rate."
            ) from None
        history.append(updates)
        all_updates, all_checks = all_updates + updates, all_checks + checks
        yield state, Training(stop, "mistakes", history, all_updates, all_checks)


def _seen_before(numbers: Vector, seen: dict[str, list[Vector]]) -> bool:
    """Record a state, and say whether an earlier one was the same on paper."""
    size = finite(sum(map(abs, numbers)))
    alike = seen.setdefault(f"{size:.9g}", [])
    alike.append(numbers)
    return any(not any(on_paper(a - b, size) for a, b in zip(numbers, old)) for old in alike[:-1])


def finite(value: float) -> float:
    if not math.isfinite(value):
        raise OverflowError
    return value
