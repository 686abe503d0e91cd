"""The ways in which books vary the perceptron. Most only change the error signal for `update`.

    tie         a score of exactly 0 is a "mistake", or counts as "positive" or as "negative"
    margin      a dead zone: y * score <= margin is a mistake
    rule        at a mistake the signal is y ("sign"), or target - output ("error")
    learn_bias  if False, the bias stays where it started

>>> mistake_signal(0.0, +1), mistake_signal(0.0, +1, "positive"), mistake_signal(3.0, -1, gap=2)
(1.0, 0.0, -2)
"""

import math
import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import count, islice, tee
from typing import Any, Literal, Protocol, TypeVar

from minineuron.activations import step
from minineuron.models.shared.training import (
    Detail,
    EpochEnd,
    Event,
    Start,
    State,
    Stop,
    Training,
    Visit,
)
from minineuron.perceptron import is_mistake
from minineuron.rounding import SURELY_REAL, on_paper
from minineuron.support.checks import check_choice, check_number, check_seed, check_whole
from minineuron.support.labels import Label
from minineuron.vectors import Vector

Tie = Literal["mistake", "positive", "negative"]
Rule = Literal["sign", "error"]
Row = TypeVar("Row")


def mistake_signal(
    score: float, sign: float, tie: Tie = "mistake", margin: float = 0.0, gap: float = 1.0
) -> float:
    """Return 0 for a row that is right. `gap` is the size of the signal at a mistake."""
    if margin:
        score = on_paper(score - sign * margin, size=margin)
    elif score == 0 and tie != "mistake":
        score = 1.0 if tie == "positive" else -1.0
    return gap * sign if is_mistake(score, sign) else 0.0


def next_doubtful(
    waiting: Iterator[int],
    weigh: Callable[[Vector, Row], float],
    weights: Vector,
    bias: float,
    rows: Sequence[Row],
    signs: Vector,
    margin: float = 0.0,
) -> int | None:
    """Return the next row that may be a mistake. Passing over the rest trebles the speed."""
    clear, infinity = margin + SURELY_REAL, math.inf
    for index in waiting:
        if not clear < signs[index] * (weigh(weights, rows[index]) + bias) < infinity:
            return index
    return None


def is_wrong(score: float, sign: float, tie: Tie) -> bool:
    """Say whether a score predicts the wrong class. Unlike training, prediction has no margin."""
    return fires(score, tie) != (sign > 0)


def fires(score: float, tie: Tie) -> int:
    """Return 1 if a score predicts the second class, and 0 if the first."""
    return 1 - step(-score) if tie == "negative" else step(score)


def gap_for(rule: Rule, classes: Sequence[Label]) -> float:
    """At a mistake, target - output is 2 or -2 for labels of -1/+1, and 1 or -1 for 0/1."""
    check_choice("rule", rule, Rule)
    return 2.0 if rule == "error" and list(classes) == [-1, 1] else 1.0


def check_margin(margin: float, tie: Tie) -> float:
    check_choice("tie", tie, Tie)
    return check_number("margin", margin, least=0)


Order = Literal["sweep", "restart", "shuffle"]
Keep = Literal["best", "last"]

# Checks rows until one calls for an update, and returns its index and the new state.
NextUpdate = Callable[[State, Iterator[int]], tuple[int, State] | None]


def epochs(
    next_update: NextUpdate[State], state: State, rows: int, order: Order, seed: int, detail: Detail
) -> Iterator[Visit[State] | tuple[State, int, int, bool]]:
    """Yield the visits that `detail` asks for.

    After each epoch, yield its state, its updates and checks, and whether a whole pass was clean.
    """
    check_choice("order", order, Order)
    rng, position = random.Random(check_seed(seed)), 0
    restart, every_row = order == "restart", detail == "rows"
    watched = every_row or detail == "updates"
    for epoch in count(1):
        indexes = list(range(rows))
        if order == "shuffle":
            rng.shuffle(indexes)
        waiting, updates, checks, end = iter(indexes), 0, 0, rows
        while checks < rows:
            if restart:
                end = rows if position >= checks else rows + position - checks
                waiting = iter(range(position, end))
            if every_row:
                waiting, again = tee(waiting)
            found = next_update(state, waiting)
            if every_row:
                for index in again:
                    if found and index == found[0]:
                        break
                    yield Visit(epoch, index, state, state)
            if not found:
                checks += end - position
                position = end if restart else 0
                break
            if watched:
                yield Visit(epoch, found[0], state, found[1])
            state, updates = found[1], updates + 1
            if restart:
                checks, position = checks + found[0] + 1 - position, 0
        yield state, updates, checks, position == rows if restart else updates == 0


class AnyPerceptron(Protocol):
    """What `until_converged` asks of a model."""

    max_epochs: int
    order: Order
    keep: Keep
    seed: int
    training_: Training

    def adopt(self, state: Any) -> None: ...


def until_converged(
    model: AnyPerceptron,
    next_update: NextUpdate[State],
    start: State,
    rows: int,
    numbers: Callable[[State], Vector],
    wrong: Callable[[State], Iterable[bool]],
    detail: Detail,
) -> Iterator[Event]:
    """Train a perceptron until it converges, cycles or reaches max_epochs.

    `numbers` lists what in a state decides every later step, and `wrong` says, row by row, whether
    it predicts wrongly. If the run does not converge, the model ends on the pocket's state.
    """
    check_choice("keep", model.keep, Keep)
    max_epochs = check_whole("max_epochs", model.max_epochs)
    history: list[float] = []
    ends: list[State] = []
    seen: dict[str, list[Vector]] = {}
    _seen_before(numbers(start), seen)
    all_updates = all_checks = 0
    stop: Stop = "running"
    model.adopt(start)
    yield Start(start)
    try:
        for event in epochs(next_update, start, rows, model.order, model.seed, detail):
            if isinstance(event, Visit):
                yield event
                continue
            state, updates, checks, clean = event
            ends.append(state)
            if clean:
                stop = "converged"
            elif model.order != "shuffle" and _seen_before(numbers(state), seen):
                stop = "cycled"
            elif len(ends) == max_epochs:
                stop = "max_epochs"
            if stop in ("cycled", "max_epochs"):
                state = _pocket(ends if model.keep == "best" else [state], wrong, rows)
            history.append(updates)
            all_updates, all_checks = all_updates + updates, all_checks + checks
            if detail != "result" or stop != "running":
                model.adopt(state)
                model.training_ = Training(stop, "mistakes", history, all_updates, all_checks)
                yield EpochEnd(len(history), model.training_)
            if stop != "running":
                return
    except OverflowError:
        raise ValueError(
            f"The scores overflowed in epoch {len(history) + 1}: the numbers are too large. "
            "Set standardize=True, or lower the learning rate."
        ) from None


def _pocket(states: list[State], wrong: Callable[[State], Iterable[bool]], rows: int) -> State:
    """Return the earliest state with the fewest rows wrong. Counting stops once one cannot win."""
    best, fewest = states[0], rows
    for state in states:
        if (found := sum(islice(filter(None, wrong(state)), fewest))) < fewest:
            best, fewest = state, found
    return best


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
