"""Activation functions: what a neuron does with its net input.

A neuron multiplies each of its inputs x by a weight w, adds them up, and adds one more number, its
bias b. That total is its net input, z = w . x + b. The next two chapters need only `step`: come
back for the rest, and for the derivatives, with Adaline.

    name              output a             derivative da/dz, the slope
    step              1 if z >= 0 else 0   0, so gradient descent cannot train it
    sigmoid           1 / (1 + e^-z)       a * (1 - a)
    bipolar_sigmoid   2 * sigmoid(z) - 1   (1 - a^2) / 2
    tanh              tanh(z)              1 - a^2
    relu              max(0, z)            1 if a > 0 else 0
    identity          z                    1
    softmax           e^zi / sum of e^zj   ai * (1 - ai) on the diagonal, -ai * aj off it

All but the identity are nonlinear. Without that bend, many layers could do no more than one.
Each derivative takes the *output* a, which backprop has already worked out.

>>> sigmoid(0.0), sigmoid_derivative(0.5)
(0.5, 0.25)
"""

from collections.abc import Callable
from math import exp
from math import tanh as tanh
from typing import Literal

from minineuron.quick_forms import apply
from minineuron.vectors import Matrix, Vector, scale

Activation = Literal["step", "sigmoid", "bipolar_sigmoid", "tanh", "relu", "identity", "softmax"]


def step(net_input: float) -> int:
    """Fire, or don't. Exactly zero fires.

    >>> step(-0.1), step(0.0)
    (0, 1)
    """
    return 1 if net_input >= 0 else 0


def sigmoid(net_input: float) -> float:
    """A smooth step from 0 to 1.

    >>> sigmoid(-1000.0), sigmoid(1000.0)
    (0.0, 1.0)
    """
    if net_input >= 0.0:
        return 1.0 / (1.0 + exp(-net_input))
    odds = exp(net_input)  # the same fraction, arranged so that exp cannot overflow
    return odds / (1.0 + odds)


def bipolar_sigmoid(net_input: float) -> float:
    """A smooth step from -1 to +1."""
    return 2.0 * sigmoid(net_input) - 1.0


def relu(net_input: float) -> float:
    """The rectified linear unit: pass what is positive, and block the rest."""
    return 0.0 if net_input <= 0.0 else net_input


def identity(net_input: float) -> float:
    """Pass everything: the output of a network that predicts a number."""
    return net_input


def softmax(net_inputs: Vector) -> list[float]:
    """Turn a whole layer's net inputs into probabilities that sum to 1.

    >>> softmax([0.0, 0.0]), softmax([1000.0, 0.0])
    ([0.5, 0.5], [1.0, 0.0])
    """
    largest = max(net_inputs)  # cancels in the fraction, and keeps exp from overflowing
    powers = [exp(net_input - largest) for net_input in net_inputs]
    total = sum(powers)
    return [power / total for power in powers]


def step_derivative(output: float) -> float:
    return 0.0


def sigmoid_derivative(output: float) -> float:
    return output * (1.0 - output)


def bipolar_sigmoid_derivative(output: float) -> float:
    return (1.0 - output * output) / 2.0


def tanh_derivative(output: float) -> float:
    return 1.0 - output * output


def relu_derivative(output: float) -> float:
    return 1.0 if output > 0.0 else 0.0


def identity_derivative(output: float) -> float:
    return 1.0


def softmax_derivative(outputs: Vector) -> list[list[float]]:
    """Return how each output (row) moves with each net input (column).

    Backprop never needs this matrix: with cross-entropy it cancels to output - target.

    >>> softmax_derivative([0.5, 0.5])
    [[0.25, -0.25], [-0.25, 0.25]]
    """
    matrix = []
    for i, output in enumerate(outputs):
        row = scale(-output, outputs)
        row[i] += output
        matrix.append(row)
    return matrix


FUNCTIONS: dict[Activation, Callable[[float], float]] = {
    "step": step,
    "sigmoid": sigmoid,
    "bipolar_sigmoid": bipolar_sigmoid,
    "tanh": tanh,
    "relu": relu,
    "identity": identity,
}
DERIVATIVES: dict[Activation, Callable[[float], float]] = {
    "step": step_derivative,
    "sigmoid": sigmoid_derivative,
    "bipolar_sigmoid": bipolar_sigmoid_derivative,
    "tanh": tanh_derivative,
    "relu": relu_derivative,
    "identity": identity_derivative,
}


def activate(name: Activation, net_inputs: Matrix) -> list[list[float]]:
    """Return f(z) for each row of net inputs."""
    if name == "softmax":
        return [softmax(row) for row in net_inputs]
    return apply(FUNCTIONS[name], net_inputs)


def slopes(name: Activation, outputs: Matrix) -> list[list[float]]:
    """Return f'(z) for each row of outputs."""
    return apply(DERIVATIVES[name], outputs)


def check_trainable(name: str) -> None:
    """Raise an error unless this names a function of one unit that has a slope to follow."""
    choices = [choice for choice in DERIVATIVES if choice != "step"]
    if name not in choices:
        raise ValueError(f"The activation is {name!r}, but it must be one of {choices}.")
