"""The numbers of each kind of exercise. They are drawn again until they suit a learner."""

import random
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from minineuron import dual
from minineuron.backprop import Layer
from minineuron.explain.quantities import Quantities
from minineuron.models.adaline import Adaline
from minineuron.models.dual import DualPerceptron
from minineuron.models.hopfield import Hopfield
from minineuron.models.lvq import LVQ
from minineuron.models.network import Network
from minineuron.models.perceptron import Perceptron
from minineuron.models.shared.training import visits
from minineuron.models.som import SOM
from minineuron.practice.variations import many, one
from minineuron.vectors import dot

T = TypeVar("T")
Arguments = dict[str, Any]  # those of one of the functions in `explain`

WHOLE = [-3, -2, -1, 1, 2, 3]
TENTHS = [tenths / 10 for tenths in range(-9, 10) if tenths]
CLEAR_WIN = 0.499  # between squared distances; no sum of tenths and halves lands on it


class Dice:
    """Of all that `random` offers, only `random()` is promised to stay the same in every Python."""

    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed).random

    def pick(self, choices: Sequence[T]) -> T:
        return choices[int(self.random() * len(choices))]

    def row(self, choices: Sequence[T], length: int) -> list[T]:
        return [self.pick(choices) for _ in range(length)]

    def shuffled(self, items: Sequence[T]) -> list[T]:
        return sorted(items, key=lambda _: self.random())

    def flipped(self, states: list[int], count: int) -> list[int]:
        signs = self.shuffled([-1] * count + [1] * (len(states) - count))
        return [state * sign for state, sign in zip(states, signs)]

    def points(self, choices: Sequence[int], count: int) -> list[list[int]]:
        points: dict[tuple[int, ...], None] = {}
        while len(points) < count:
            points[tuple(self.row(choices, 2))] = None
        return list(map(list, points))


def _two_epochs(model: Perceptron | DualPerceptron, rows: int, dice: Dice) -> Arguments:
    """Return rows that the perceptron gets right after two epochs, and three to five updates.

    The first two are of one class, so that a slip at a score of 0 does not look like a convention.
    """
    while True:
        X, sign = dice.points(WHOLE, rows), dice.pick([-1, 1])
        y = [sign, sign, *dice.row([-1, 1], rows - 3), -sign]
        tally = dual.train(X, y, max_epochs=2)
        if 3 <= sum(tally[0]) <= 5 and tally == dual.train(X, y, max_epochs=3):
            return {"model": replace(model), "X": X, "y": y}


def _adaline(dice: Dice) -> Arguments:
    *weights, bias = dice.row(TENTHS[4:-4], 3)
    X, y = dice.points([-2, -1, 1, 2], 3), dice.shuffled([-1, 1, dice.pick([-1, 1])])
    return {"model": Adaline(0.1, 1, weights, bias), "X": X, "y": y}


def _backprop(dice: Dice) -> Arguments:
    hidden = Layer([dice.row(TENTHS, 2), dice.row(TENTHS, 2)], dice.row(TENTHS, 2))
    output = Layer([dice.shuffled([-2, -1.5, -0.8, 0.8, 1.5, 2])[:2]], dice.row(TENTHS, 1))
    return {
        "network": Network([hidden, output]),
        "x": dice.shuffled([-2, -1, 1, 2])[:2],
        "target": [dice.pick([0, 1])],
        "learning_rate": dice.pick([0.4, 0.5, 0.8]),
    }


def _hopfield(dice: Dice) -> Arguments:
    """The cue is a stored pattern with two units flipped, and two flips bring it back."""
    while True:
        stored = dice.row([-1, 1], 5)
        patterns, cue = [stored, dice.flipped(stored, dice.pick([2, 3]))], dice.flipped(stored, 2)
        model = Hopfield(order=dice.shuffled(range(5)))
        memory = Hopfield(order=model.order).fit(patterns)
        *early, last = visits(memory.recall_events(cue))
        no_ties = all(dot(memory.weights_[visit.index], visit.before) for visit in early)
        if last.epoch == 2 and last.after == stored and no_ties:
            return {"model": model, "cue": cue, "patterns": dice.shuffled(patterns)}


def _prototypes(dice: Dice, count: int) -> tuple[Arguments, list[list[int]]]:
    points = dice.points(range(7), count + 3)
    plain = {"max_epochs": 1, "standardize": False, "order": "sweep", "decay": 1.0}
    return plain | {"learning_rate": 0.5, "prototypes": points[:count]}, points[count:]


def _som(dice: Dice) -> Arguments:
    settings, X = _prototypes(dice, 3)
    return {"model": SOM(1, 3, "online", radius=1, neighbourhood="box", **settings), "X": X}


def _lvq(dice: Dice) -> Arguments:
    settings, X = _prototypes(dice, 2)
    y = dice.shuffled(["A", "B", dice.pick("AB")])
    return {"model": LVQ(prototype_labels=["A", "B"], **settings), "X": X, "y": y}


# For each kind: the function in `explain` that works it out, and what draws its numbers.
KINDS: dict[str, tuple[str, Callable[[Dice], Arguments]]] = {
    "perceptron": ("perceptron", partial(_two_epochs, Perceptron(0.5, 2, keep="last"), 4)),
    "dual": ("perceptron", partial(_two_epochs, DualPerceptron(max_epochs=2, keep="last"), 3)),
    "adaline": ("adaline", _adaline),
    "backprop": ("backprop", _backprop),
    "hopfield": ("hopfield", _hopfield),
    "som": ("som", _som),
    "lvq": ("lvq", _lvq),
}


def suits(kind: str, chain: Quantities) -> bool:
    """Say whether an exercise has a few real updates, and nothing for rounding to settle."""

    def values(*roles: str) -> list[float]:
        return [quantity.value for quantity in chain if quantity.role in roles]

    if kind in ("perceptron", "dual"):  # the first score is 0, as it always is from a zero start
        return all(values("score")[1:])
    if kind == "adaline":
        return all(abs(error) > 0.2001 for error in values("error"))
    if kind == "backprop":
        return all(abs(value) > 0.02001 for value in values("gradient", "net input"))
    if kind == "hopfield":
        return True
    squares = [sorted(s.value for s in many(q, "squares")) for q in chain if q.role == "winner"]
    moves = [q for q in chain if q.role == "prototype"]
    ways = [(q.value - one(q, "old").value) * (one(q, "x").value - q.value) for q in moves]
    both_ways = kind == "som" or min(ways) < 0 < max(ways)
    clear = all(second - least > CLEAR_WIN for least, second, *_ in squares)
    return clear and both_ways and len(set(values("winner"))) > 1
