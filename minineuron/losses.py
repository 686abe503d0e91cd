"""Losses: one number for how wrong a network is on one row.

    squared error   1/2 * sum of (output - target)^2
    sum of squares  the same without the half, as some books have it
    cross-entropy   -log of the probability given to the right answer

>>> squared_error([0.5, 1.0], [1.0, 0.0])     # (0.25 + 1) / 2
0.625

Cross-entropy is worked out from the *net inputs*. A sigmoid rounds to exactly 1 by z = 40, and
log(1 - 1) would be infinite where the true loss is 40.
"""

from math import exp, log, log1p
from typing import Literal, get_args

from minineuron.activations import Activation
from minineuron.quick_forms import sumprod
from minineuron.vectors import Vector, check_same_length, subtract

Loss = Literal["squared_error", "sum_of_squares", "cross_entropy"]
LOSSES = get_args(Loss)  # the same three names, as a tuple


def squared_error(outputs: Vector, targets: Vector) -> float:
    """Return half the sum of squares. The half cancels in the derivative, output - target."""
    return sum_of_squares(outputs, targets) / 2


def sum_of_squares(outputs: Vector, targets: Vector) -> float:
    """Return the sum of the squared errors. Its derivative is 2 * (output - target)."""
    errors = subtract(outputs, targets)
    return sumprod(errors, errors)


def sigmoid_cross_entropy(net_inputs: Vector, targets: Vector) -> float:
    """Return the sum of -t log(a) - (1 - t) log(1 - a), where a = sigmoid(z) and t is the target.

    That simplifies to log(1 + e^z) - t z.

    >>> sigmoid_cross_entropy([40.0], [0.0])
    40.0
    """
    check_same_length(net_inputs, targets)
    loss = 0.0
    for z, t in zip(net_inputs, targets):
        # log1p(x) is log(1 + x). A large e^z would overflow, so for a positive z, log(1 + e^z)
        # is written as z + log(1 + e^-z), which is the same number.
        loss += (z + log1p(exp(-z)) if z > 0.0 else log1p(exp(z))) - t * z
    return loss


def softmax_cross_entropy(net_inputs: Vector, targets: Vector) -> float:
    """Return the sum of -t log(a), where a = softmax(z) and t is the target.

    The targets are usually one-hot: 1 for the right class and 0 for the others, so only the right
    class counts. As long as they sum to 1, the loss simplifies to log(sum of e^z) - t . z.

    >>> round(softmax_cross_entropy([0.0, 0.0], [1.0, 0.0]), 4)     # -log(1/2)
    0.6931
    """
    check_same_length(net_inputs, targets)
    largest = max(net_inputs)
    total = sum([exp(z - largest) for z in net_inputs])  # minus the largest, as in softmax
    return largest - sumprod(targets, net_inputs) + log(total)


def check_loss(loss: Loss, output: Activation) -> None:
    """Raise an error unless the loss suits the activation of the output layer."""
    if loss not in LOSSES:
        raise ValueError(f"The loss is {loss!r}, but it must be one of {LOSSES}.")
    if output == "softmax" and loss != "cross_entropy":
        raise ValueError('A softmax output needs loss="cross_entropy".')
    if loss == "cross_entropy" and output not in ("sigmoid", "softmax"):
        raise ValueError(f"Cross-entropy needs a sigmoid or softmax output, not {output}.")
