"""Checking backprop the slow way: nudge each weight, and see how the loss moves.

    dLoss/dw  is about  (loss(w + h) - loss(w - h)) / (2 * h)

>>> from minineuron import Layer
>>> check_gradients(Network([Layer([[2.0]], [0.0], "tanh")]), [[0.3]], [[1.0]]) < 1e-8
True
"""

from minineuron.models.network import Network, flatten, unflatten
from minineuron.models.shared.minibatch import loss_of
from minineuron.support.checks import Rows
from minineuron.vectors import Matrix

NUDGE = 1e-5


def finite_differences(network: Network, X: Matrix, Y: Matrix) -> list[float]:
    """Estimate the gradient from the loss alone, in the order that `flatten` uses."""
    layers = network.layers
    values = flatten(layers)

    def loss_with(index: int, change: float) -> float:
        nudged = values.copy()
        nudged[index] += change
        return loss_of(unflatten(nudged, layers), X, Y, network.loss_name)

    return [(loss_with(i, NUDGE) - loss_with(i, -NUDGE)) / (2 * NUDGE) for i in range(len(values))]


def check_gradients(network: Network, X: Rows, Y: Rows) -> float:
    """Return the largest relative error between backprop and finite differences.

    Under 1e-5 is a pass. A relu unit whose net input is within a nudge of 0 can show more,
    because the loss has a kink there.
    """
    points, targets = network.check_batch(X, Y)
    exact = flatten(network.gradients(points, targets))
    estimates = finite_differences(network, points, targets)
    # An estimate is lost in the rounding of the loss once the gradient is tiny beside it.
    floor = 1e-4 * max(1.0, network.loss(points, targets))
    return max(abs(a - b) / max(abs(a), abs(b), floor) for a, b in zip(exact, estimates))
