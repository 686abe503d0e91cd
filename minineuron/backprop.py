"""Backpropagation: the chain rule, applied a layer at a time from the output back.

The forward pass takes each layer's activations a to the next layer's:   z = W a + b,   a = f(z)

A unit's delta is how fast the loss grows with its net input z. Four equations then give the
gradient, which is how fast the loss grows with each weight and bias:

    1. at the output    delta = (a - target) * f'(z)
    2. further back     delta = (the next layer's deltas, sent back through its W) * f'(z)
    3. for a weight     gradient = its unit's delta * the activation that comes in on it
    4. for a bias       gradient = its unit's delta

The code works on a whole batch at once, which is much quicker: a matrix has a row for each example,
and a column for each unit. Above the code of each step is the same sum for one row, in plain loops.

One weight of 2, x = 3, target 1: the output is 6, so delta is 5 and the gradient is 5 * 3.

>>> layers = [Layer([[2.0]], [0.0], "identity")]
>>> _, activations = forward(layers, [[3.0]])
>>> backward(layers, activations, [[1.0]])
[Gradient(weights=[[15.0]], biases=[5.0])]
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from minineuron import losses
from minineuron.activations import Activation, activate, slopes
from minineuron.losses import Loss
from minineuron.quick_forms import column_means, differences, matmul, mean_products, multiply
from minineuron.rounding import affine_on_paper
from minineuron.vectors import Matrix, Vector, mean, scale


@dataclass(frozen=True)
class Layer:
    """One row of weights, and one bias, for each unit."""

    weights: Matrix
    biases: Vector
    activation: Activation = "sigmoid"


@dataclass(frozen=True)
class Gradient:
    """How fast the loss grows with each weight and each bias of one layer."""

    weights: list[list[float]]
    biases: list[float]


Affine = Callable[[Matrix, Matrix, Vector], Matrix]  # from a, W and b to W a + b


def forward(
    layers: Sequence[Layer], X: Matrix, affine: Affine = affine_on_paper
) -> tuple[Matrix, list[Matrix]]:
    """Return the last layer's net inputs, and all the activations: X, then each layer's outputs.

    Leave `affine` as it is. A long training run swaps in a quicker one that ignores rounding error.

    >>> weights, biases, x = [[1, 2], [3, -4]], [5, 1], [2, 3]
    >>> outputs = []
    >>> for unit in range(2):
    ...     z = biases[unit]
    ...     for i in range(2):
    ...         z += weights[unit][i] * x[i]
    ...     outputs.append(max(0, z))     # f(z), for a relu
    >>> outputs
    [13, 0]
    >>> _, activations = forward([Layer(weights, biases, "relu")], [x])
    >>> activations[-1] == [outputs]
    True
    """
    activations = [X]
    for layer in layers:
        net_inputs = affine(activations[-1], layer.weights, layer.biases)  # W a + b
        activations.append(activate(layer.activation, net_inputs))
    return net_inputs, activations


def backward(
    layers: Sequence[Layer], activations: list[Matrix], Y: Matrix, loss: Loss = "squared_error"
) -> list[Gradient]:
    """Return each layer's gradient. No weight changes here: that is the next chapter's job."""
    deltas = output_deltas(activations[-1], Y, layers[-1].activation, loss)
    gradients: list[Gradient] = []
    for n in reversed(range(len(layers))):
        inputs = activations[n]  # what came into layer n, which is what layer n - 1 put out
        gradients.insert(0, gradient(deltas, inputs))
        if n > 0:
            deltas = hidden_deltas(deltas, layers[n].weights, inputs, layers[n - 1].activation)
    return gradients


def output_deltas(outputs: Matrix, Y: Matrix, activation: Activation, loss: Loss) -> Matrix:
    """Equation 1: (a - target) * f'(z).

    >>> a, target = [0.5, 0.75], [1, 0]
    >>> for unit in range(2):
    ...     slope = a[unit] * (1 - a[unit])     # f'(z), for a sigmoid
    ...     print((a[unit] - target[unit]) * slope)
    -0.125
    0.140625
    >>> output_deltas([a], [target], "sigmoid", "squared_error")
    [[-0.125, 0.140625]]
    """
    losses.check_loss(loss, activation)
    errors = differences(outputs, Y)
    if loss == "cross_entropy":
        return errors  # the derivative of this loss cancels f'(z) exactly
    if loss == "sum_of_squares":
        errors = [scale(2.0, error) for error in errors]  # there is no half to cancel the 2
    return multiply(errors, slopes(activation, outputs))


def hidden_deltas(
    next_deltas: Matrix, next_weights: Matrix, outputs: Matrix, activation: Activation
) -> Matrix:
    """Equation 2: (delta W) * f'(z). A unit is to blame for the errors of the units it feeds.

    >>> a, next_deltas, next_weights = [0.5, 0.75], [1, -2], [[3, 4], [5, 6]]
    >>> for unit in range(2):
    ...     sent_back = 0
    ...     for next_unit in range(2):
    ...         sent_back += next_deltas[next_unit] * next_weights[next_unit][unit]
    ...     print(sent_back * a[unit] * (1 - a[unit]))
    -1.75
    -1.5
    >>> hidden_deltas([next_deltas], next_weights, [a], "sigmoid")
    [[-1.75, -1.5]]
    """
    return multiply(matmul(next_deltas, next_weights), slopes(activation, outputs))


def gradient(deltas: Matrix, inputs: Matrix) -> Gradient:
    """Equations 3 and 4: delta * input, and delta. Both are averaged over the batch.

    >>> deltas, inputs = [1, -2], [3, 4]
    >>> for unit in range(2):
    ...     for i in range(2):
    ...         print(f"weights[{unit}][{i}]:", deltas[unit] * inputs[i])
    weights[0][0]: 3
    weights[0][1]: 4
    weights[1][0]: -6
    weights[1][1]: -8
    >>> gradient([deltas], [inputs])
    Gradient(weights=[[3.0, 4.0], [-6.0, -8.0]], biases=[1.0, -2.0])
    """
    return Gradient(weights=mean_products(deltas, inputs), biases=column_means(deltas))


def mean_loss(
    net_inputs: Matrix, outputs: Matrix, Y: Matrix, last: Activation, loss: Loss
) -> float:
    """Return the loss that these gradients belong to, given what the last layer did."""
    losses.check_loss(loss, last)
    if loss == "cross_entropy":
        of_row = losses.softmax_cross_entropy if last == "softmax" else losses.sigmoid_cross_entropy
        return mean(list(map(of_row, net_inputs, Y)))
    squares = losses.squared_error if loss == "squared_error" else losses.sum_of_squares
    return mean(list(map(squares, outputs, Y)))
