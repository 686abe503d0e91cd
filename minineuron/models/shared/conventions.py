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
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import tee
from typing import Any, Literal, TypeVar

from minineuron.activations import step
from minineuron.models.shared.base import Classifier, finite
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


def fires(score: float, tie: Tie) -> int:
    """Return 1 if a score predicts the second class, else 0. Only training has a margin."""
    return 1 - step(-score) if tie == "negative" else step(score)


def gap_for(rule: Rule, classes: Sequence[Label]) -> float:
    """At a mistake, target - output is 2 or -2 for labels of -1/+1, and 1 or -1 for 0/1."""
    return 2.0 if rule == "error" and list(classes) == [-1, 1] else 1.0


def row_order(rows: int, order: Order, rng: random.Random) -> list[int]:
    indexes = list(range(rows))
    if order == "shuffle":
        rng.shuffle(indexes)
    return indexes


class AnyPerceptron(Classifier):
    """A model with these settings. Each kind declares them itself, in its own order."""

    order: Order
    keep: Keep
    max_epochs: int
    standardize: bool
    seed: int
    training_: Training
    adopt: Callable[[Any], None]  # takes a state of the run as what the model has learned

    def until_converged(
        self,
        next_update: Callable[[State, Iterator[int]], tuple[int, State] | None],
        state: State,
        rows: int,
        numbers: Callable[[State], Vector],
        count_wrong: Callable[[State], int],
        detail: Detail,
    ) -> Iterator[Event]:
        """Train until it converges. At a cycle or at max_epochs, end on the pocket's state.

        next_update  checks rows until one is a mistake, and returns its index and the new state
        numbers      lists what in a state decides every later step
        count_wrong  says how many rows a state predicts wrongly
        """
        rng, restart = random.Random(self.seed), self.order == "restart"
        history: list[float] = []
        ends: list[State] = []
        seen: dict[str, list[Vector]] = {}
        _seen_before(numbers(state), seen)
        position = all_updates = checks = 0  # a restart carries its position into the next epoch
        stop: Stop = "running"
        self.adopt(state)
        yield Start(state)
        while stop == "running":
            epoch, updates = len(history) + 1, 0
            waiting, end = iter(row_order(rows, self.order, rng)), rows
            while checks < epoch * rows:
                if restart:
                    end = min(rows, position + epoch * rows - checks)
                    waiting = iter(range(position, end))
                if detail == "rows":
                    waiting, again = tee(waiting)
                index, after = next_update(state, waiting) or (None, state)
                if detail == "rows":  # the rows that were right, up to the mistake
                    yield from (Visit(epoch, i, state, state) for i in iter(again.__next__, index))
                if index is None:
                    checks, position = checks + end - position, end if restart else 0
                    break
                if detail in ("updates", "rows"):
                    yield Visit(epoch, index, state, after)
                state, updates = after, updates + 1
                if restart:
                    checks, position = checks + index + 1 - position, 0

            ends.append(state)
            history.append(updates)
            all_updates += updates
            if position == rows if restart else updates == 0:
                stop = "converged"
            elif self.order != "shuffle" and _seen_before(numbers(state), seen):
                stop = "cycled"
            elif epoch == self.max_epochs:
                stop = "max_epochs"
            if stop in ("cycled", "max_epochs"):  # in a tie, min gives the earliest
                state = min(ends if self.keep == "best" else [state], key=count_wrong)
            if detail != "result" or stop != "running":
                self.adopt(state)
                yield self.end_epoch(Training(stop, "mistakes", history, all_updates, checks))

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


def _seen_before(numbers: Vector, seen: dict[str, list[Vector]]) -> bool:
    """Record a state, and say whether an earlier one was the same on paper."""
    size = finite(sum(map(abs, numbers)))
    alike = seen.setdefault(f"{size:.9g}", [])
    alike.append(numbers)
    return any(not any(on_paper(a - b, size) for a, b in zip(numbers, old)) for old in alike[:-1])
