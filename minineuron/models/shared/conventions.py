"""The training that the perceptrons share, with the ways in which books vary it.

    order       after an update, go on ("sweep") or back to the first row ("restart": an epoch is
                then as many checks as there are rows). "shuffle" sweeps in a new order each epoch
    tie         a score of exactly 0 is a "mistake", or counts as "positive" or as "negative"
    margin      a dead zone: y * score <= margin is a mistake
    rule        at a mistake the signal is y ("sign"), or target - output ("error")
    learn_bias  if False, the bias stays where it started

>>> mistake_signal(0.0, +1), mistake_signal(0.0, +1, "positive"), mistake_signal(3.0, -1, gap=2)
(1.0, 0.0, -2)
"""

import math
import random
from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import count, islice, tee
from typing import Any, Literal, TypeVar

from minineuron.activations import step
from minineuron.models.shared.base import Classifier
from minineuron.models.shared.training import Detail, Event, Start, State, Stop, Training, Visit
from minineuron.perceptron import Line, is_mistake, update
from minineuron.rounding import SURELY_REAL, on_paper
from minineuron.support.labels import Label
from minineuron.vectors import Vector

Order = Literal["sweep", "restart", "shuffle"]
Keep = Literal["best", "last"]
Tie = Literal["mistake", "positive", "negative"]
Rule = Literal["sign", "error"]
Row = TypeVar("Row")

# Checks rows until one calls for an update, and returns its index and the new state.
NextUpdate = Callable[[State, Iterator[int]], tuple[int, State] | None]


def mistake_signal(
    score: float, sign: float, tie: Tie = "mistake", margin: float = 0.0, gap: float = 1.0
) -> float:
    """Return 0 for a row that is right. `gap` is the size of the signal at a mistake."""
    if margin:
        score = on_paper(score - sign * margin, size=margin)
    elif score == 0 and tie != "mistake":
        score = 1.0 if tie == "positive" else -1.0
    return gap * sign if is_mistake(score, sign) else 0.0


def updated(line: Line, x: Vector, error: float, rate: float, learn_bias: bool) -> Line:
    weights, bias = update(line[0], line[1], x, error, rate)
    return weights, bias if learn_bias else line[1]


def doubtful(
    waiting: Iterable[int],
    weigh: Callable[[Vector, Row], float],
    weights: Vector,
    bias: float,
    rows: Sequence[Row],
    signs: Vector,
    margin: float = 0.0,
) -> Iterator[int]:
    """Yield the rows that may be mistakes. Passing over the rest trebles the speed."""
    clear, infinity = margin + SURELY_REAL, math.inf
    for index in waiting:
        if not clear < signs[index] * (weigh(weights, rows[index]) + bias) < infinity:
            yield index


def is_wrong(score: float, sign: float, tie: Tie) -> bool:
    """Say whether a score predicts the wrong class. Unlike training, prediction has no margin."""
    return fires(score, tie) != (sign > 0)


def fires(score: float, tie: Tie) -> int:
    """Return 1 if a score predicts the second class, and 0 if the first."""
    return 1 - step(-score) if tie == "negative" else step(score)


def gap_for(rule: Rule, classes: Sequence[Label]) -> float:
    """At a mistake, target - output is 2 or -2 for labels of -1/+1, and 1 or -1 for 0/1."""
    return 2.0 if rule == "error" and list(classes) == [-1, 1] else 1.0


def epochs(
    next_update: NextUpdate[State], state: State, rows: int, order: Order, seed: int, detail: Detail
) -> Iterator[Visit[State] | tuple[State, int, int, bool]]:
    """Yield the visits that `detail` asks for.

    After each epoch, yield its state, its updates and checks, and whether a whole pass was clean.
    """
    rng, position = random.Random(seed), 0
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


class AnyPerceptron(Classifier):
    """A model with these settings. Each kind declares them itself, in its own order."""

    order: Order
    keep: Keep
    max_epochs: int
    standardize: bool
    seed: int
    training_: Training

    @abstractmethod
    def adopt(self, state: Any) -> None: ...

    def until_converged(
        self,
        next_update: NextUpdate[State],
        start: State,
        rows: int,
        numbers: Callable[[State], Vector],
        wrong: Callable[[State], Iterable[bool]],
        detail: Detail,
    ) -> Iterator[Event]:
        """Train until it converges. At a cycle or at max_epochs, end on the pocket's state.

        `numbers` lists what in a state decides every later step, and `wrong` says, row by row,
        whether it predicts wrongly.
        """
        history: list[float] = []
        ends: list[State] = []
        seen: dict[str, list[Vector]] = {}
        _seen_before(numbers(start), seen)
        all_updates = all_checks = 0
        stop: Stop = "running"
        self.adopt(start)
        yield Start(start)
        for event in epochs(next_update, start, rows, self.order, self.seed, detail):
            if isinstance(event, Visit):
                yield event
                continue
            state, updates, checks, clean = event
            ends.append(state)
            if clean:
                stop = "converged"
            elif self.order != "shuffle" and _seen_before(numbers(state), seen):
                stop = "cycled"
            elif len(ends) == self.max_epochs:
                stop = "max_epochs"
            if stop in ("cycled", "max_epochs"):
                state = _pocket(ends if self.keep == "best" else [state], wrong, rows)
            history.append(updates)
            all_updates, all_checks = all_updates + updates, all_checks + checks
            if detail != "result" or stop != "running":
                self.adopt(state)
                yield self.end_epoch(Training(stop, "mistakes", history, all_updates, all_checks))
            if stop != "running":
                return

    def warning(self) -> str:
        if self.training_.stop == "converged":
            return ""
        kept = f"{self.training_} It keeps its {self.keep} weights."
        linear = getattr(self, "kernel", "linear") == "linear"
        if self.training_.stop == "cycled":
            other = "a nonlinear kernel" if linear else "another gamma or kernel"
            return f"{kept} More epochs cannot help: try {other}, or an MLPClassifier."
        tips = [] if self.order == "shuffle" else ['order="shuffle"']
        tips += [] if self.standardize else ["standardize=True"]
        tip = f"{kept} Try {' and '.join(tips) or 'a higher max_epochs'}"
        if linear and len(self.classes_) == 2:
            return f"{tip}; separability(X, y) tells whether a line can split these rows."
        return f"{tip}, or an MLPClassifier."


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
        raise ValueError(
            "The scores overflowed: the numbers are too large. "
            "Set standardize=True, or lower the learning rate."
        )
    return value
