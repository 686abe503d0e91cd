"""The ways in which books vary the perceptron. Most only change the error signal for `update`.

    tie         a score of exactly 0 is a "mistake", or counts as "positive" or as "negative"
    margin      a dead zone: y * score <= margin is a mistake
    rule        at a mistake the signal is y ("sign"), or target - output ("error")
    learn_bias  if False, the bias stays where it started

>>> mistake_signal(0.0, +1), mistake_signal(0.0, +1, "positive"), mistake_signal(3.0, -1, gap=2)
(1.0, 0.0, -2)
"""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Literal, TypeVar

from minineuron.activations import step
from minineuron.perceptron import is_mistake
from minineuron.rounding import SURELY_REAL, on_paper
from minineuron.support.checks import check_choice, check_number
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
