"""Optimizers: three ways to turn a gradient g into a step. Each gives a direction d, and then

    weights <- weights - rate * d

    sgd        d = g
    momentum   d = 0.9 * d_before + g
    adam       d = (running mean of g) / sqrt(running mean of g^2)

>>> descend([1.0], plain([4.0]), rate=0.5)
[-1.0]
"""

from collections.abc import Callable
from math import sqrt
from typing import Literal

from minineuron.vectors import Vector, add_scaled

OptimizerName = Literal["sgd", "momentum", "adam"]
Optimizer = Callable[[Vector], Vector]


def descend(weights: Vector, direction: Vector, rate: float) -> list[float]:
    return add_scaled(weights, -rate, direction)


def plain(gradient: Vector) -> Vector:
    """Straight down the slope."""
    return gradient


class Momentum:
    """A ball rolling downhill: it gathers speed where gradients agree."""

    def __init__(self, size: int) -> None:
        self.velocity = [0.0] * size

    def __call__(self, gradient: Vector) -> Vector:
        self.velocity = add_scaled(gradient, 0.9, self.velocity)
        return self.velocity


class Adam:
    """Momentum, with each weight's step measured against the usual size of its own gradient."""

    def __init__(self, size: int) -> None:
        self.means, self.squares, self.steps = [0.0] * size, [0.0] * size, 0

    def __call__(self, gradient: Vector) -> Vector:
        self.means = [0.9 * m + 0.1 * g for m, g in zip(self.means, gradient)]
        self.squares = [0.999 * s + 0.001 * g * g for s, g in zip(self.squares, gradient)]
        self.steps += 1
        # Both running means start at zero, so early on they fall short by these known factors.
        short_mean, short_square = 1 - 0.9**self.steps, 1 - 0.999**self.steps
        return [
            m / short_mean / (sqrt(s / short_square) + 1e-8)
            for m, s in zip(self.means, self.squares)
        ]


def make_optimizer(name: OptimizerName, size: int) -> Optimizer:
    if name == "sgd":
        return plain
    return Momentum(size) if name == "momentum" else Adam(size)
