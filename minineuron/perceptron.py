"""The perceptron: a neuron that learns from its mistakes.

Each row x has a target y, +1 or -1, and gets a score: its net input w . x + b. If the score does
not have the sign of y, the row is a mistake, and the weights move to suit it better:

    if y * (w . x + b) <= 0:    w <- w + rate * y * x
                                b <- b + rate * y

One pass through the rows is an epoch. If a line can split the two classes, some epoch makes no
mistake at all. Here is AND:

>>> train([[0, 0], [0, 1], [1, 0], [1, 1]], [-1, -1, -1, +1])
([3.0, 2.0], -4.0)

To classify a new row, take the sign of its score. For [1, 1], 3*1 + 2*1 - 4 is positive: class +1.
"""

from collections.abc import Sequence

from minineuron.rounding import argmax, net_input, plus
from minineuron.vectors import Matrix, Vector, check_examples

Line = tuple[list[float], float]  # weights and a bias, which draw the line w . x + b = 0


def train(X: Matrix, y: Vector, learning_rate: float = 1.0, max_epochs: int = 100) -> Line:
    """Start from zero, and go through the rows until a whole epoch makes no mistake.

    If no line can split the rows, as with XOR, the epochs run out and the weights returned are
    simply the last ones.
    """
    check_targets(X, y)
    weights, bias = [0.0] * len(X[0]), 0.0
    for _ in range(max_epochs):
        mistakes = 0
        for x, target in zip(X, y):
            if is_mistake(net_input(weights, bias, x), target):
                weights, bias = update(weights, bias, x, target, learning_rate)
                mistakes += 1
        if mistakes == 0:
            break
    return weights, bias


def is_mistake(score: float, target: float) -> bool:
    """A score of 0 counts as a mistake too, or weights of zero would never start to move.

    >>> is_mistake(2.0, +1), is_mistake(2.0, -1), is_mistake(0.0, +1)
    (False, True, True)
    """
    return target * score <= 0


def update(weights: Vector, bias: float, x: Vector, error: float, learning_rate: float) -> Line:
    """Move this row's score up if the error signal is positive, and down if it is negative.

    The perceptron's error signal is just the target. Other rules hand over other signals.

    >>> update([3.0, 3.0], 1.0, x=[1.0, 1.0], error=-1, learning_rate=1.0)
    ([2.0, 2.0], 0.0)
    """
    # plus(a, b) is a + b, but where the sum is 0 by hand, it is exactly 0 here too.
    new_weights = [plus(w, learning_rate * error * xi) for w, xi in zip(weights, x)]
    new_bias = plus(bias, learning_rate * error)  # a bias is a weight on an input of 1
    return new_weights, new_bias


def check_targets(X: Matrix, y: Vector) -> None:
    """The rule multiplies by the target, so a row with a target of 0 could teach it nothing."""
    check_examples(X, y)
    for row, target in enumerate(y):
        if target not in (-1, +1):
            raise ValueError(
                f"y[{row}] is {target!r}, but this rule needs targets of -1 and +1. "
                "Write one class as -1 and the other as +1."
            )


def multiclass_errors(scores: Vector, target: int) -> Sequence[float]:
    """With more than two classes, each has a line of its own, and the highest score wins.

    In a tie, the first class wins. If the wrong class wins, the row is added to the true class's
    weights and taken from the winner's. That is `update` on each line, with these error signals.

    >>> multiclass_errors([11.0, 13.0, 8.0], target=2)
    [0.0, -1.0, 1.0]
    """
    errors = [0.0] * len(scores)
    errors[target] += 1.0
    errors[argmax(scores)] -= 1.0  # if the true class won, this cancels the line above
    return errors
