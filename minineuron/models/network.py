"""A Network: layers and a loss, checked once and never changed. A step gives a new Network.

>>> net = Network([Layer([[2.0]], [0.0], "identity")])
>>> net.forward([3.0]), net.loss([[3.0]], [[1.0]])                  # (6 - 1)^2 / 2
([6.0], 12.5)
>>> net.step([[3.0]], [[1.0]], learning_rate=0.1).layers[0].weights   # 2 - 0.1 * 15
[[0.5]]
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain

from minineuron import backprop, descent
from minineuron.activations import Activation
from minineuron.backprop import Affine, Gradient, Layer
from minineuron.losses import Loss, check_loss
from minineuron.models.shared.base import check_results, finite
from minineuron.rounding import affine_on_paper
from minineuron.support import checks
from minineuron.support.checks import Numbers, Rows
from minineuron.vectors import Matrix

NUDGE = 1e-5


@dataclass(frozen=True, init=False, repr=False)
class Network:
    _layers: tuple[Layer, ...]
    loss_name: Loss

    def __init__(self, layers: Sequence[Layer], loss: Loss = "squared_error") -> None:
        object.__setattr__(self, "_layers", _check_layers(layers, loss))
        object.__setattr__(self, "loss_name", loss)

    def __repr__(self) -> str:
        return f"Network({list(self._layers)}, loss={self.loss_name!r})"

    @property
    def layers(self) -> tuple[Layer, ...]:
        """A copy of the layers. To change a weight, change the copy and make a new Network."""
        return tuple(unflatten(flatten(self._layers), self._layers))

    @property
    def sizes(self) -> list[int]:
        """The number of inputs, and then of the units in each layer."""
        return [len(self._layers[0].weights[0]), *(len(layer.biases) for layer in self._layers)]

    @property
    def last(self) -> Activation:
        """The activation of the outputs."""
        return self._layers[-1].activation

    def forward(self, x: Numbers) -> list[float]:
        """Return the outputs for one row of inputs."""
        return self.activations(x)[-1]

    def activations(self, x: Numbers) -> list[list[float]]:
        """Return every layer's outputs for one row of inputs."""
        points = self.check_inputs([checks.check_vector(x, "x")])
        _, activations = backprop.forward(self._layers, points)
        check_results([sum(activations[-1][0])])
        return [list(rows[0]) for rows in activations[1:]]

    def outputs(self, points: Matrix) -> list[list[float]]:
        """Return the outputs for many checked rows."""
        outputs: list[list[float]] = []
        for start in range(0, len(points), 256):  # in pieces, to keep the hidden activations small
            _, activations = backprop.forward(self._layers, points[start : start + 256])
            outputs += map(list, activations[-1])
        check_results(list(map(sum, outputs)))
        return outputs

    def loss(self, X: Rows, Y: Rows) -> float:
        """Return the loss, averaged over the rows. Y has a row of targets for each row of X."""
        points, targets = self.check_batch(X, Y)
        return finite(loss_of(self._layers, points, targets, self.loss_name, affine_on_paper))

    def gradients(self, X: Rows, Y: Rows) -> list[Gradient]:
        """Return the gradient of `loss` for each layer, shaped like its weights and biases."""
        if any(layer.activation == "step" for layer in self._layers):
            raise ValueError(
                'A "step" has no slope, so backprop cannot train it: it only runs forward. '
                'To learn, use "sigmoid" units.'
            )
        points, targets = self.check_batch(X, Y)
        activations = backprop.forward(self._layers, points)[1]
        gradients = backprop.backward(self._layers, activations, targets, self.loss_name)
        finite(sum(flatten(gradients)))
        return gradients

    def step(self, X: Rows, Y: Rows, learning_rate: float = 0.5) -> "Network":
        """Return the network that one step of gradient descent leads to."""
        rate = checks.check_positive("learning_rate", learning_rate)
        moved = descent.step(self._layers, self.gradients(X, Y), rate)
        finite(sum(flatten(moved)))
        return Network(moved, self.loss_name)

    def check_batch(self, X: Rows, Y: Rows) -> tuple[Matrix, Matrix]:
        """Check that rows and targets fit this network."""
        points, targets = self.check_inputs(checks.check_rows(X)), checks.check_rows(Y, "Y")
        # Only cross-entropy limits the targets. The other losses take any, for any unit.
        last = self.last if self.loss_name == "cross_entropy" else "identity"
        descent.check_fit([replace(self._layers[-1], activation=last)], points, targets)
        for index, row in enumerate(targets):
            if last == "softmax" and not math.isclose(sum(row), 1, abs_tol=1e-6):
                raise ValueError(f"Y[{index}] is {row}, but softmax needs targets that sum to 1.")
        return points, targets

    def check_inputs(self, points: Matrix) -> Matrix:
        checks.check_count("A row", points[0], self.sizes[0], "of a unit's weights", "input")
        return points


def flatten(layers: Sequence[Layer | Gradient]) -> list[float]:
    """Return all the weights and then all the biases as one list, for an optimizer to work on."""
    values: list[float] = []
    for row in chain(*(layer.weights for layer in layers), (layer.biases for layer in layers)):
        values += row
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


def finite_differences(network: Network, X: Matrix, Y: Matrix) -> list[float]:
    """Find the gradient the slow way, in the order of `flatten`: nudge each weight in turn.

    dLoss/dw  is about  (loss(w + h) - loss(w - h)) / (2 * h)
    """
    layers = network.layers
    values = flatten(layers)

    def loss_with(index: int, change: float) -> float:
        nudged = values.copy()
        nudged[index] += change
        return loss_of(unflatten(nudged, layers), X, Y, network.loss_name, affine_on_paper)

    return [(loss_with(i, NUDGE) - loss_with(i, -NUDGE)) / (2 * NUDGE) for i in range(len(values))]


def check_gradients(network: Network, X: Rows, Y: Rows) -> float:
    """Return the largest relative error between backprop and finite differences.

    Under 1e-5 is a pass. A relu unit whose net input is within a nudge of 0 can show more,
    because the loss has a kink there.

    >>> check_gradients(Network([Layer([[2.0]], [0.0], "tanh")]), [[0.3]], [[1.0]]) < 1e-8
    True
    """
    points, targets = network.check_batch(X, Y)
    exact = flatten(network.gradients(points, targets))
    estimates = finite_differences(network, points, targets)
    # An estimate is lost in the rounding of the loss once the gradient is tiny beside it.
    floor = 1e-4 * max(1.0, network.loss(points, targets))
    return max(abs(a - b) / max(abs(a), abs(b), floor) for a, b in zip(exact, estimates))


def loss_of(layers: Sequence[Layer], X: Matrix, Y: Matrix, loss: Loss, affine: Affine) -> float:
    net_inputs, activations = backprop.forward(layers, X, affine)
    return backprop.mean_loss(net_inputs, activations[-1], Y, layers[-1].activation, loss)


def _check_layers(given: Sequence[Layer], loss: Loss) -> tuple[Layer, ...]:
    """Return copies of the layers, if each fits the one before and the last fits the loss."""
    layers: list[Layer] = []
    for depth, layer in enumerate(checks.listed(given, "layers")):
        name = f"layers[{depth}]"
        if not isinstance(layer, Layer):
            raise ValueError(f"{name} is {layer!r:.60}, but it must be a Layer.")
        checks.check_choice(f"{name}.activation", layer.activation, Activation)
        weights = checks.check_rows(layer.weights, f"{name}.weights")
        biases = checks.check_vector(layer.biases, f"{name}.biases")
        checks.check_lengths(weights, biases, (f"{name}.weights", f"{name}.biases"))
        inputs = len(layers[-1].biases if layers else weights[0])
        checks.check_count(f"A unit of {name}", weights[0], inputs, "of its inputs", "weight")
        if layers and layers[-1].activation == "softmax":
            raise ValueError(f"layers[{depth - 1}] is softmax, which only the last layer can be.")
        layers.append(Layer(weights, biases, layer.activation))
    if not layers:
        raise ValueError("A Network has no layers. Give at least one.")
    check_loss(loss, layers[-1].activation)
    return tuple(layers)
