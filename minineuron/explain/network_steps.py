"""One step of backpropagation on one row, as quantities."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from minineuron import backprop, descent
from minineuron.activations import Activation, softmax
from minineuron.explain.quantities import Quantities, Quantity, derive, given, products
from minineuron.explain.unit_steps import SLOPES, Unit, output
from minineuron.losses import Loss


@dataclass(frozen=True)
class Method:
    """What stays the same from step to step. `names` has the inputs', then each layer's units'."""

    names: list[list[str]]
    activations: list[Activation]
    loss: Loss
    rate: Quantity
    momentum: Quantity
    sign: float  # of a delta: +1 for output - target, and -1 for target - output


@dataclass(frozen=True)
class Move:
    """What happens to one weight. `steps` ends in its new value; `change` is for momentum."""

    name: str
    old: Quantity
    steps: list[Quantity]
    change: Quantity | None


@dataclass(frozen=True)
class Forward:
    """Lists by layer, then by unit. `outputs` starts with the inputs."""

    net_inputs: list[list[Quantity]]
    outputs: list[Quantities]

    def quantities(self) -> Iterator[Quantity]:
        for net_inputs, outputs in zip(self.net_inputs, self.outputs[1:]):
            if outputs[0].role == "softmax":
                yield from (*net_inputs, *outputs)
            else:
                yield from (quantity for pair in zip(net_inputs, outputs) for quantity in pair)


Layers = list[list[Unit]]


@dataclass(frozen=True)
class Step:
    epoch: int
    row: int
    before: Layers
    forward: Forward
    loss: list[Quantity]  # empty if there is no target
    deltas: list[list[Quantity]]  # this and the rest are empty for a forward pass alone
    moves: list[Move]
    after: Layers


def forward(tag: str, method: Method, layers: Layers, x: Quantities) -> Forward:
    net_inputs, outputs = [], [x]
    for n, (units, activation) in enumerate(zip(layers, method.activations), start=1):
        tags = [tag + name for name in method.names[n]]
        scores = [unit.score(f"{t} net input", outputs[-1]) for t, unit in zip(tags, units)]
        nets = [replace(s, role="net input", layer=n, hidden=n < len(layers)) for s in scores]
        if activation == "softmax":
            outputs.append([_softmax(f"{t} output", nets, unit) for unit, t in enumerate(tags)])
        else:
            outputs.append([output(f"{t} output", net, activation) for t, net in zip(tags, nets)])
        net_inputs.append(nets)
    return Forward(net_inputs, outputs)


def _softmax(name: str, net_inputs: Quantities, unit: int) -> Quantity:
    return derive(
        name,
        "softmax",
        lambda nets: softmax(nets)[unit],
        lambda nets: f"exp({nets[unit]})/({' + '.join(map('exp({})'.format, nets))})",
        nets=net_inputs,
    )


def loss(tag: str, method: Method, found: Forward, targets: Quantities) -> Quantity:
    last = method.activations[-1]
    term = {
        "squared_error": "({a} - {t})^2/2",
        "sum_of_squares": "({a} - {t})^2",
        "cross_entropy": "{t}*ln({a})" + " + (1 - {t})*ln(1 - {a})" * (last == "sigmoid"),
    }[method.loss]
    whole = "-({})" if method.loss == "cross_entropy" else "{}"
    total = derive(
        f"{tag}loss",
        "loss",
        lambda nets, outputs, targets: backprop.mean_loss(
            [nets], [outputs], [targets], last, method.loss
        ),
        lambda nets, outputs, targets: whole.format(
            " + ".join(term.format(a=a, t=t) for a, t in zip(outputs, targets))
        ),
        nets=found.net_inputs[-1],
        outputs=found.outputs[-1],
        targets=targets,
    )
    return replace(total, loss=method.loss)


def deltas(
    tag: str, method: Method, layers: Layers, found: Forward, targets: Quantities
) -> list[list[Quantity]]:
    """Return each layer's deltas, worked out from the last layer back."""
    names = [[f"{tag}{name} delta" for name in layer] for layer in method.names[1:]]
    last = zip(names[-1], found.outputs[-1], targets)
    result = [[_output_delta(name, method, said, target) for name, said, target in last]]
    for n in reversed(range(len(layers) - 1)):
        activation, after = method.activations[n], result[0]
        onward = zip(*(unit.weights for unit in layers[n + 1]))
        units = zip(names[n], found.outputs[n + 1], onward)
        result.insert(0, [_hidden_delta(name, activation, a, w, after) for name, a, w in units])
    return result


def _output_delta(name: str, method: Method, said: Quantity, target: Quantity) -> Quantity:
    last, kind = method.activations[-1], method.loss
    error = "({0} - {1})" if method.sign > 0 else "({1} - {0})"
    slope = "" if kind == "cross_entropy" else f" * {SLOPES[last]}"
    formula = "2*" * (kind == "sum_of_squares") + error + slope
    delta = derive(
        name,
        "output delta",
        lambda output, target: (
            method.sign * backprop.output_deltas([[output]], [[target]], last, kind)[0][0]
        ),
        lambda output, target: formula.format(output, target),
        output=said,
        target=target,
    )
    return replace(delta, loss=kind)


def _hidden_delta(
    name: str, activation: Activation, said: Quantity, weights: Quantities, after: Quantities
) -> Quantity:
    return derive(
        name,
        "hidden delta",
        lambda weights, deltas, output: backprop.hidden_deltas(
            [deltas], [[weight] for weight in weights], [[output]], activation
        )[0][0],
        lambda weights, deltas, output: (
            f"({products(weights, deltas)}) * {SLOPES[activation].format(output)}"
        ),
        weights=weights,
        deltas=after,
        output=said,
    )


def update(
    tag: str,
    method: Method,
    layers: Layers,
    found: Forward,
    all_deltas: Sequence[Quantities],
    before: Sequence[Move],
) -> tuple[Layers, list[Move]]:
    """Return the new layers, and each weight's move. `before` has the moves of the last step."""
    changes = {move.name: move.change for move in before}
    new_layers: Layers = []
    moves: list[Move] = []
    for n in reversed(range(len(layers))):
        new_layers.insert(0, [])
        for unit, name, delta in zip(layers[n], method.names[n + 1], all_deltas[n]):
            labels = [f"{source} to {name}" for source in method.names[n]]
            labels.append(f"{'threshold' if unit.threshold else 'bias'} of {name}")
            inputs = [*found.outputs[n], given(unit.sign)]
            own = [
                _move(tag, label, method, old, delta, x, changes.get(label), old is unit.bias)
                for label, old, x in zip(labels, unit.learned(), inputs)
            ]
            new = [move.steps[-1] for move in own]
            bias = new.pop() if unit.learn_bias else unit.bias
            new_layers[0].append(replace(unit, weights=new, bias=bias))
            moves += own
    return new_layers, moves


def _move(
    tag: str,
    name: str,
    method: Method,
    old: Quantity,
    delta: Quantity,
    x: Quantity,
    last_change: Quantity | None,
    is_bias: bool,
) -> Move:
    role, new_name = "bias" if is_bias else "weight", f"{tag}new {name}"

    def gradient_of(delta: float, x: float) -> float:
        return backprop.gradient([[method.sign * delta]], [[x]]).weights[0][0]

    if method.sign > 0 and not method.momentum.value:
        label = f"{tag}gradient for {name}"
        gradient = derive(label, "gradient", gradient_of, "{delta}*{x}".format, delta=delta, x=x)
        gradient = replace(gradient, on_a_weight=not is_bias)
        new = derive(
            new_name,
            role,
            lambda old, rate, gradient: descent.descend([old], [gradient], rate)[0],
            "{old} - {rate}*{gradient}".format,
            old=old,
            rate=method.rate,
            gradient=gradient,
        )
        return Move(name, old, [gradient, new], None)

    def change_of(rate: float, delta: float, x: float, momentum: float, last: float) -> float:
        downhill = descent.descend([0.0], [gradient_of(delta, x)], rate)
        return descent.momentum([last], downhill, momentum)[0]

    formula = "-" * (method.sign > 0) + "{rate}*{delta}*{x}"
    change = derive(
        f"{tag}change in {name}",
        "change",
        change_of,
        (formula + " + {momentum}*{last}" * bool(method.momentum.value)).format,
        rate=method.rate,
        delta=delta,
        x=x,
        momentum=method.momentum,
        last=last_change or given(0.0),
    )
    change = replace(change, on_a_weight=not is_bias)
    add = "{old} + {change}".format
    new = derive(new_name, role, lambda old, change: old + change, add, old=old, change=change)
    return Move(name, old, [change, new], change)
