"""A network's weights as one flat list, which is what an optimizer and a gradient check work on."""

from collections.abc import Sequence

from minineuron.backprop import Gradient, Layer


def flatten(layers: Sequence[Layer | Gradient]) -> list[float]:
    """Return all the weights and then all the biases as one list."""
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
