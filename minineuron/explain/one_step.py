"""One step of backpropagation on one sample, with every number written out."""

from collections.abc import Iterator, Sequence

from minineuron.activations import DERIVATIVES
from minineuron.explain.working import Heading, Table, Working, factor, products
from minineuron.models import backprop as rule
from minineuron.models.network import Network
from minineuron.support import text
from minineuron.support.checks import Values, check_vector
from minineuron.theory.gradient_check import finite_differences
from minineuron.vectors import Vector

SLOPES = {"sigmoid": "{a}*(1 - {a})", "tanh": "(1 - {a}*{a})"}


def backprop(
    network: Network, x: Values, target: Values | float, learning_rate: float = 0.5
) -> Working:
    """Work through `network.step([x], [target], learning_rate)`: forward, back, and update."""
    if not isinstance(network, Network):
        raise ValueError(f"{network!r:.60} is not a Network. For a fitted MLP, give its network_.")
    inputs = check_vector(x, "x")
    targets = check_vector([target] if isinstance(target, (int, float)) else target, "target")
    after = network.step([inputs], [targets], learning_rate)
    found = rule.backprop(network.layers, [inputs], [targets], network.loss_name)
    names = _unit_names(network)
    return Working(
        [
            Heading("1. Forward"),
            f"The inputs are x = {text.vector(inputs)}, and the target is {text.vector(targets)}.",
            Table(list(_forward(network, found, names)), "<><>"),
            Heading("2. Loss"),
            f"{_loss(network, found.signals[-1][0], targets)} = {_result(found.loss)}",
            Heading("3. Backward"),
            _about_deltas(network),
            Table(list(_deltas(network, found, targets, names)), "<<>>"),
            Heading("4. Update"),
            "A gradient is its unit's delta times the signal on that weight, which is 1 for a "
            "bias. The check nudges the weight and watches the loss. "
            f"Each new weight is old - {text.number(learning_rate)}*gradient.",
            Table(list(_updates(network, after, found, targets, names)), "<>>>>>"),
            Heading("5. Result"),
            f"The loss goes from {_result(found.loss)} to "
            f"{_result(after.loss([inputs], [targets]))}.",
        ]
    )


def _result(value: float) -> str:
    return f"{round(value, 9) + 0.0:.9f}" if abs(value) < 1e9 else f"{value:.9g}"


def _unit_names(network: Network) -> list[list[str]]:
    """Name the inputs x1, x2; hidden units h1, or h2.1 in a second layer; and outputs o1."""
    hidden = len(network.layers) - 1
    stems = ["x", *(["h"] if hidden == 1 else [f"h{n + 1}." for n in range(hidden)]), "o"]
    return [
        [f"{stem}{unit + 1}" for unit in range(size)] for stem, size in zip(stems, network.sizes)
    ]


def _forward(network: Network, found: rule.Pass, names: list[list[str]]) -> Iterator[list[str]]:
    yield ["unit", "net input = w.x + b", "activation", "output"]
    for depth, layer in enumerate(network.layers):
        for unit, name in enumerate(names[depth + 1]):
            terms = list(zip(layer.weights[unit], found.signals[depth][0]))
            working = products(terms, plus=layer.biases[unit])
            net_input, output = found.net_inputs[depth][0][unit], found.signals[depth + 1][0][unit]
            yield [name, f"{working} = {_result(net_input)}", layer.activation, _result(output)]


def _loss(network: Network, outputs: Vector, targets: Vector) -> str:
    pairs = [(factor(a), factor(t)) for a, t in zip(outputs, targets)]
    if network.loss_name == "squared_error":
        return "squared error = " + " + ".join(f"({a} - {t})^2/2" for a, t in pairs)
    both = network.layers[-1].activation == "sigmoid"
    terms = [f"{t}*ln({a})" + f" + (1 - {t})*ln(1 - {a})" * both for a, t in pairs]
    return f"cross-entropy = -({' + '.join(terms)})"


def _about_deltas(network: Network) -> str:
    output = "(output - target) times the slope of its activation"
    if network.loss_name == "cross_entropy":
        output = "just output - target, because cross-entropy cancels the slope"
    hidden = (
        " For a hidden unit it is the sum of weight*delta over the units that it feeds, with "
        "the weights as they were before the step, times its own slope."
    )
    return (
        "A unit's delta is how fast the loss grows with its net input. "
        f"For an output it is {output}.{hidden * (len(network.layers) > 1)}"
    )


def _deltas(
    network: Network, found: rule.Pass, targets: Vector, names: list[list[str]]
) -> Iterator[list[str]]:
    yield ["unit", "chain rule", "slope", "delta"]
    layers = network.layers
    for depth in reversed(range(len(layers))):
        last, activation = depth == len(layers) - 1, layers[depth].activation
        for unit, name in enumerate(names[depth + 1]):
            output = found.signals[depth + 1][0][unit]
            if last:
                working = f"({factor(output)} - {factor(targets[unit])})"
            else:
                onward = [row[unit] for row in layers[depth + 1].weights]
                working = f"({products(list(zip(onward, found.deltas[depth + 1][0])))})"
            slope = "cancels"
            if not (last and network.loss_name == "cross_entropy"):
                slope = text.number(DERIVATIVES[activation](output))
                working += " * " + SLOPES.get(activation, slope).format(a=factor(output))
            yield [name, working, slope, _result(found.deltas[depth][0][unit])]


def _updates(
    network: Network, after: Network, found: rule.Pass, targets: Vector, names: list[list[str]]
) -> Iterator[list[str]]:
    yield ["weight", "delta*signal", "gradient", "check", "old", "new"]
    estimates = finite_differences(network, found.signals[0], [targets])
    checks = rule.unflatten(estimates, network.layers)
    for depth in reversed(range(len(network.layers))):
        versions: Sequence[rule.Layer | rule.Gradient]
        versions = found.gradients[depth], checks[depth], network.layers[depth], after.layers[depth]
        for unit, name in enumerate(names[depth + 1]):
            labels = [*(f"{source} to {name}" for source in names[depth]), f"bias of {name}"]
            columns = [[*version.weights[unit], version.biases[unit]] for version in versions]
            for label, signal, *values in zip(labels, [*found.signals[depth][0], 1.0], *columns):
                working = products([(found.deltas[depth][0][unit], signal)])
                yield [label, working, *map(_result, values)]
