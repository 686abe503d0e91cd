"""Gradient descent: the gradient points uphill, so take a small step the other way, and repeat.

    weights <- weights - rate * direction

Stochastic gradient descent (SGD) steps after every row, or every mini-batch of a few rows, without
waiting to see them all. An optimizer is a way to choose the direction from the gradients g:

    plain SGD   g
    momentum    0.9 * (the last direction) + g
    Adam        (running mean of g) / sqrt(running mean of g^2)

One weight of 2, x = 3, target 1: the last chapter found gradients of 15 and 5.

>>> train([Layer([[2.0]], [0.0], "identity")], [[3.0]], [[1.0]], learning_rate=0.1, epochs=1)
[Layer(weights=[[0.5]], biases=[-0.5], activation='identity')]
"""

import random
from collections.abc import Sequence, Sized
from dataclasses import dataclass
from math import sqrt

from minineuron.activations import Activation, check_trainable
from minineuron.backprop import Gradient, Layer, backward, forward
from minineuron.losses import Loss
from minineuron.quick_forms import add_scaled
from minineuron.vectors import Matrix, Vector, check_examples


def train(
    layers: Sequence[Layer],
    X: Matrix,
    Y: Matrix,
    learning_rate: float = 0.5,
    epochs: int = 1000,
    loss: Loss = "squared_error",
) -> list[Layer]:
    """Plain SGD, one row at a time. Y has a row of targets for each row of X.

    A sigmoid's targets are 0 and 1. Softmax needs an output for each class, a row of targets such
    as [0, 1, 0], and loss="cross_entropy". If learning is slow, raise the rate; if the weights come
    out as nan ("not a number"), lower it. Here is XOR, with 2 inputs, 4 hidden units and 1 output:

    >>> X, Y = [[0, 0], [0, 1], [1, 0], [1, 1]], [[0], [1], [1], [0]]
    >>> layers = train(random_layers([2, 4, 1]), X, Y, learning_rate=2)
    >>> _, activations = forward(layers, X)
    >>> [round(output) for [output] in activations[-1]]
    [0, 1, 1, 0]
    """
    check_fit(layers, X, Y)
    for _ in range(epochs):
        for x, target in zip(X, Y):
            _, activations = forward(layers, [x])
            gradients = backward(layers, activations, [target], loss)
            layers = step(layers, gradients, learning_rate)
    return list(layers)


def random_layers(
    sizes: Sequence[int],
    hidden: Activation = "sigmoid",
    output: Activation = "sigmoid",
    seed: int = 0,
) -> list[Layer]:
    """Initialisation. `sizes` is the number of inputs, and then of the units in each layer.

    The weights must differ: hidden units that start alike get the same gradients, and stay alike.
    They must be small too, or the net inputs start far out, where a sigmoid has almost no slope.
    """
    rng = random.Random(seed)  # the same seed gives the same numbers
    layers = []
    for n in range(1, len(sizes)):
        inputs, units = sizes[n - 1], sizes[n]
        reach = sqrt(3 / inputs)  # a net input is then about as large as one of its inputs
        weights = []
        for _ in range(units):
            weights.append([rng.uniform(-reach, reach) for _ in range(inputs)])
        layers.append(Layer(weights, [0.0] * units, output if n == len(sizes) - 1 else hidden))
    return layers


def step(layers: Sequence[Layer], gradients: Sequence[Gradient], rate: float) -> list[Layer]:
    """Return the layers, with every weight and bias moved against its gradient."""
    moved = []
    for layer, gradient in zip(layers, gradients):
        weights = [descend(w, g, rate) for w, g in zip(layer.weights, gradient.weights)]
        biases = descend(layer.biases, gradient.biases, rate)
        moved.append(Layer(weights, biases, layer.activation))
    return moved


def descend(weights: Vector, direction: Vector, rate: float) -> list[float]:
    """Return weights - rate * direction. The direction may come from `momentum` or `adam`."""
    return add_scaled(weights, -rate, direction)


def momentum(velocity: Vector, gradient: Vector, keep: float = 0.9) -> list[float]:
    """Return the new direction of a ball rolling downhill: it speeds up where gradients agree.

    >>> momentum([1.0, 1.0], [1.0, -1.0], keep=0.5)
    [1.5, -0.5]
    """
    return add_scaled(gradient, keep, velocity)


@dataclass(frozen=True)
class Moments:
    """Adam's memory: running means of each gradient and of its square. Both start at zero."""

    means: Vector
    squares: Vector
    steps: int = 0


def adam(moments: Moments, gradient: Vector) -> tuple[Moments, list[float]]:
    """Return the new moments, and a direction in which each weight moves by about one rate.

    >>> _, direction = adam(Moments([0.0, 0.0], [0.0, 0.0]), [400.0, -0.04])
    >>> [round(d, 3) for d in direction]
    [1.0, -1.0]
    """
    means = [0.9 * m + 0.1 * g for m, g in zip(moments.means, gradient)]
    squares = [0.999 * s + 0.001 * g * g for s, g in zip(moments.squares, gradient)]
    steps = moments.steps + 1
    # Means that start at zero fall short at first, by known factors. This puts both right.
    # (That is bias in the statistician's sense, which has nothing to do with a unit's bias.)
    bias_correction = sqrt(1 - 0.999**steps) / (1 - 0.9**steps)
    # The 1e-8 saves dividing by zero.
    direction = [bias_correction * m / (sqrt(s) + 1e-8) for m, s in zip(means, squares)]
    return Moments(means, squares, steps), direction


def check_fit(layers: Sequence[Layer], X: Matrix, Y: Matrix) -> None:
    """Raise an error unless these layers can be trained on these rows and targets."""
    check_examples(X, Y)
    for layer in layers:
        if layer is not layers[-1] or layer.activation != "softmax":
            check_trainable(layer.activation)
    outputs, last = len(layers[-1].biases), layers[-1].activation
    for row, targets in enumerate(Y):
        if not isinstance(targets, Sized) or len(targets) != outputs:
            raise ValueError(
                f"Y[{row}] is {targets}, but it must be a list with a target for each of the "
                f"network's outputs ({outputs}), such as {[1] + [0] * (outputs - 1)}."
            )
        if last in ("sigmoid", "softmax") and (min(targets) < 0 or max(targets) > 1):
            raise ValueError(f"Y[{row}] is {targets}, but these outputs need targets from 0 to 1.")
