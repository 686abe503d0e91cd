"""Hebb's rule and Adaline: the bridge from the perceptron to backpropagation.

Three rules share one update, w <- w + rate * error * x. They differ in the error signal:

    Hebb         y, on every row              what fires together, wires together
    perceptron   y, at a mistake              learn only when wrong
    Adaline      (y - output) * slope         learn in proportion to how wrong

Adaline's signal is no guess. Measure a row's error by the loss (y - output)^2 / 2. By the chain
rule, that loss grows with a weight at the rate -(y - output) * slope * x, so the update moves each
weight downhill. That is gradient descent. When the output is the net input itself the slope is 1,
and the rule is called least mean squares (LMS). With a smooth activation it is the delta rule.

>>> train([[2.0]], [1.0], learning_rate=0.1, epochs=1)     # the output is 0, so the error is 1
([0.2], 0.1)
"""

from minineuron.activations import DERIVATIVES, FUNCTIONS, Activation, check_trainable
from minineuron.perceptron import Line, check_targets, update
from minineuron.rounding import net_input, plus
from minineuron.vectors import Matrix, Vector, check_examples


def hebb(X: Matrix, y: Vector, learning_rate: float = 1.0) -> Line:
    """Go through the rows once. Nothing checks the answers, so they may well be wrong.

    >>> hebb([[1, 1], [1, -1], [-1, 1], [-1, -1]], [+1, -1, -1, -1])     # AND
    ([2.0, 2.0], -2.0)
    """
    check_targets(X, y)
    weights, bias = [0.0] * len(X[0]), 0.0
    for x, target in zip(X, y):
        weights, bias = update(weights, bias, x, target, learning_rate)
    return weights, bias


def train(
    X: Matrix,
    y: Vector,
    learning_rate: float = 0.01,
    epochs: int = 100,
    activation: Activation = "identity",
) -> Line:
    """Take a small step downhill on every row. A sigmoid needs targets that it can reach: 0 and 1.

    Too high a rate overshoots, further each time, and the larger x is the lower the rate must be.
    If the weights come out as nan ("not a number"), lower the rate.
    """
    check_examples(X, y)
    check_trainable(activation)
    weights, bias = [0.0] * len(X[0]), 0.0
    for _ in range(epochs):
        for x, target in zip(X, y):
            output = FUNCTIONS[activation](net_input(weights, bias, x))
            error = error_signal(output, target, activation)
            weights, bias = update(weights, bias, x, error, learning_rate)
    return weights, bias


def error_signal(output: float, target: float, activation: Activation = "identity") -> float:
    """Return how fast the loss falls as the net input rises.

    >>> error_signal(0.5, 1.0, "sigmoid")     # (1 - 0.5) * 0.5 * (1 - 0.5)
    0.125
    """
    difference = plus(target, -output)  # target - output
    return difference * DERIVATIVES[activation](output)
