"""One step of backpropagation, laid out as tables."""

from collections.abc import Iterator

from minineuron.backprop import Layer
from minineuron.explain.layout import Block, Cells, Heading, Rounding, table_of
from minineuron.explain.network_rows import Example
from minineuron.explain.network_steps import Layers, Method, Step
from minineuron.models.network import Network
from minineuron.models.shared.flat import unflatten
from minineuron.support import text
from minineuron.theory.gradient_check import finite_differences

MOST_CHECKED = 500  # each check of a weight runs the whole network twice


def _network(method: Method, layers: Layers) -> Network:
    return Network(
        [
            Layer(
                [[weight.value for weight in unit.weights] for unit in units],
                [unit.sign * unit.bias.value for unit in units],
                activation,
            )
            for units, activation in zip(layers, method.activations)
        ],
        method.loss,
    )


def sections(
    method: Method, step: Step, example: Example, show: Rounding, first: bool, brief: bool
) -> Iterator[Block]:
    """Only the `first` step is explained in words. A `brief` one has no headings of its own."""
    target = f", and the target is {show.terms(example.targets)}" * bool(example.targets)
    parts: dict[str, list[Block]] = {"Scaling": example.about_scaling(show)}
    parts["Forward"] = [
        f"The inputs are x = {show.terms(example.x)}{target}.",
        table_of(list(_forward(method, step, show))),
        *example.answer(step.forward.outputs[-1], show),
    ]
    name = method.loss.replace("cross_", "cross-").replace("_", " ")
    parts["Loss"] = [f"{name} = {show.worked(loss)}" for loss in step.loss]
    if step.moves:
        chain: list[Cells] = [
            {"unit": unit, "chain rule": q.arithmetic(show.term), "delta": show.result(q.value)}
            for units, deltas in reversed(list(zip(method.names[1:], step.deltas)))
            for unit, q in zip(units, deltas)
        ]
        X, Y = ([[q.value for q in row]] for row in (example.x, example.targets))
        losses = step.loss[0].value, _network(method, step.after).loss(X, Y)
        moves = list(_moves(method, step, X, Y, show))
        parts["Backward"] = [*[_about_deltas(method)] * first, table_of(chain)]
        parts["Update"] = [
            *[_about_moves(method, step, "check" in moves[0])] * first,
            table_of(moves),
        ]
        parts["Result"] = ["The loss goes from {} to {}.".format(*map(show.result, losses))]
    for number, (title, blocks) in enumerate((part for part in parts.items() if part[1]), start=1):
        yield from [Heading(f"{number}. {title}")] * (not brief)
        yield from blocks


def _forward(method: Method, step: Step, show: Rounding) -> Iterator[Cells]:
    found, unit = step.forward, step.before[0][0]
    heading = f"net input = w.x {'-' if unit.threshold else '+'} {unit.symbol}"
    for n, activation in enumerate(method.activations):
        for name, net, said in zip(method.names[n + 1], found.net_inputs[n], found.outputs[n + 1]):
            output = f"{said.value:g}" if activation == "step" else show.result(said.value)
            yield {
                "unit": name,
                heading: show.worked(net),
                "activation": activation,
                "output": output,
            }


def _moves(
    method: Method, step: Step, X: list[list[float]], Y: list[list[float]], show: Rounding
) -> Iterator[Cells]:
    estimates: list[float] = []
    if step.moves[0].change is None and len(step.moves) <= MOST_CHECKED:
        network = _network(method, step.before)
        checked = unflatten(finite_differences(network, X, Y), network.layers)
        for layer, units in reversed(list(zip(checked, step.before))):
            for weights, bias, unit in zip(layer.weights, layer.biases, units):
                estimates += [*weights, *[unit.sign * bias] * unit.learn_bias]
    for index, move in enumerate(step.moves):
        middle, new = move.steps
        line: Cells = {"weight": move.name, middle.role: show.worked(middle)}
        if estimates:
            line["check"] = show.result(estimates[index])
        yield line | {"old": show.term(move.old), "new": show.result(new.value)}


def _about_deltas(method: Method) -> str:
    error, moves = ("output - target", "grows") if method.sign > 0 else ("target - output", "falls")
    twice = "2 times " * (method.loss == "sum_of_squares")
    output = f"{twice}({error}) times the slope of its activation function"
    if method.loss == "cross_entropy":
        output = f"just {error}, because cross-entropy cancels the slope"
    hidden = (
        " For a hidden unit it is the sum of weight*delta over the units that it feeds, with "
        "the weights as they were before the step, times its own slope."
    )
    return (
        f"A unit's delta is how fast the loss {moves} as its net input rises. "
        f"For an output it is {output}.{hidden * (len(method.activations) > 1)}"
    )


def _about_moves(method: Method, step: Step, checked: bool) -> str:
    unit, rate = step.before[0][0], text.number(method.rate.value)
    kind = "threshold" if unit.threshold else "bias"
    bias = (
        f"A {kind} has an input of {unit.sign:g}." if unit.learn_bias else f"No {kind} is learned."
    )
    if step.moves[0].change is None:
        check = " The check nudges the weight and watches the loss." * checked
        return (
            f"A weight's gradient is its unit's delta times the input on it. {bias}{check} "
            f"Each new weight is old - {rate}*gradient."
        )
    momentum = f", plus {text.number(method.momentum.value)} times its last change"
    return (
        f"A weight's change is {'-' * (method.sign > 0)}{rate} times its unit's delta times the "
        f"input on it{momentum * bool(method.momentum.value)}. {bias}"
    )
