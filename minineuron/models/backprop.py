"""Backpropagation: the chain rule, applied a layer at a time from the output back.

    forward    z = W a_before + b            a = f(z)
    backward   delta = dLoss/dz              at the output:  (a - target) * f'(z)
                                             further back:   (W_after^T delta_after) * f'(z)
    gradient   dLoss/dW = delta a_before^T   dLoss/db = delta

Everything works on a batch: each matrix has one row for each sample, and gradients are averaged.

One weight of 2, x = 3, target 1: the output is 6, so delta is 5 and the gradient is 5 * 3.

>>> layers = [Layer([[2.0]], [0.0], "identity")]
>>> backprop(layers, [[3.0]], [[1.0]], "squared_error").gradients
[Gradient(weights=[[15.0]], biases=[5.0])]
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from minineuron.activations import DERIVATIVES, Activation, activate
from minineuron.losses import Loss, sigmoid_cross_entropy, softmax_cross_entropy, squared_error
from minineuron.vectors import Matrix, Vector, mean, subtract, sumprod, transpose


def forward(layers: Sequence[Layer], X: Matrix) -> tuple[list[Matrix], list[Matrix]]:
    """Return each layer's net inputs, and the signals: X, and then each layer's outputs."""
    net_inputs: list[Matrix] = []
    signals = [X]
    for layer in layers:
        units = list(zip(layer.weights, layer.biases))
        net_inputs.append([[sumprod(w, row) + b for w, b in units] for row in signals[-1]])
        signals.append(activate(layer.activation, net_inputs[-1]))
    return net_inputs, signals


def backward(layers: Sequence[Layer], signals: list[Matrix], Y: Matrix, loss: Loss) -> list[Matrix]:
    """Return each layer's deltas: how fast the loss grows with each unit's net input."""
    errors = list(map(subtract, signals[-1], Y))
    if loss == "squared_error":  # the derivative of cross-entropy cancels this slope exactly
        slope = DERIVATIVES[layers[-1].activation]
        errors = [[e * slope(a) for e, a in zip(*pair)] for pair in zip(errors, signals[-1])]
    deltas: list[Matrix] = [errors]
    for depth in range(len(layers) - 1, 0, -1):
        slope, onward = DERIVATIVES[layers[depth - 1].activation], transpose(layers[depth].weights)
        earlier = [  # a unit with no slope, as half of all relus are, needs no sum
            [s * sumprod(w, after) if (s := slope(a)) else 0.0 for w, a in zip(onward, outputs)]
            for outputs, after in zip(signals[depth], deltas[0])
        ]
        deltas.insert(0, earlier)
    return deltas


def gradient(deltas: Matrix, inputs: Matrix) -> Gradient:
    """Return one layer's gradient: each unit's delta times each input, averaged over the batch."""
    by_unit, by_input, size = list(zip(*deltas)), list(zip(*inputs)), float(len(inputs))
    weights = [[sumprod(delta, signal) / size for signal in by_input] for delta in by_unit]
    return Gradient(weights, [mean(delta) for delta in by_unit])


def backprop(layers: Sequence[Layer], X: Matrix, Y: Matrix, loss: Loss) -> Pass:
    """Go forward and back once. Nothing is updated here: an optimizer applies the gradients."""
    net_inputs, signals = forward(layers, X)
    deltas = backward(layers, signals, Y, loss)
    value = mean_loss(loss, layers[-1].activation, net_inputs[-1], signals[-1], Y)
    return Pass(net_inputs, signals, value, deltas, list(map(gradient, deltas, signals)))


def loss_of(layers: Sequence[Layer], X: Matrix, Y: Matrix, loss: Loss) -> float:
    net_inputs, signals = forward(layers, X)
    return mean_loss(loss, layers[-1].activation, net_inputs[-1], signals[-1], Y)


def mean_loss(
    loss: Loss, last: Activation, net_inputs: Matrix, outputs: Matrix, Y: Matrix
) -> float:
    if loss == "squared_error":
        return mean(list(map(squared_error, outputs, Y)))
    cross_entropy = softmax_cross_entropy if last == "softmax" else sigmoid_cross_entropy
    return mean(list(map(cross_entropy, net_inputs, Y)))


@dataclass(frozen=True)
class Layer:
    """One row of weights and one bias for each unit."""

    weights: Matrix
    biases: Vector
    activation: Activation = "sigmoid"


@dataclass(frozen=True)
class Gradient:
    """How fast the loss grows with each weight and each bias of one layer."""

    weights: list[list[float]]
    biases: list[float]


@dataclass(frozen=True)
class Pass:
    """Everything that one trip forward and back works out, layer by layer."""

    net_inputs: list[Matrix]
    signals: list[Matrix]
    loss: float
    deltas: list[Matrix]
    gradients: list[Gradient]


def flatten(layers: Sequence[Layer | Gradient]) -> list[float]:
    """Return all the weights and then all the biases as one list, which optimizers work on."""
    values: list[float] = []
    for layer in layers:
        for row in layer.weights:
            values += row
    for layer in layers:
        values += layer.biases
    return values


def unflatten(values: list[float], like: Sequence[Layer]) -> list[Layer]:
    """Undo `flatten`: return layers of the same shape that hold these values."""
    layers = []
    weight_at, bias_at = 0, len(values) - sum(len(layer.biases) for layer in like)
    for layer in like:
        units, width = len(layer.weights), len(layer.weights[0])
        starts = range(weight_at, weight_at + units * width, width)
        weights = [values[start : start + width] for start in starts]
        layers.append(Layer(weights, values[bias_at : bias_at + units], layer.activation))
        weight_at, bias_at = starts.stop, bias_at + units
    return layers
