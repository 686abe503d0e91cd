"""Backpropagation with every number written out: forward, back and update, a step for each row."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Literal

from minineuron.backprop import Layer
from minineuron.explain import layout
from minineuron.explain.layout import Block, Cells, Ends, Heading, Rounding, Table, Working
from minineuron.explain.network_steps import BackpropStep, Layers, Model, Recipe, examples_for
from minineuron.explain.quantities import Quantity, earlier, given
from minineuron.explain.unit_steps import Unit
from minineuron.models.mlp import MLPClassifier, MLPRegressor
from minineuron.models.network import Network, finite_differences
from minineuron.support import checks, text
from minineuron.support.checks import Numbers, Rows, Values

Delta = Literal["output-target", "target-output"]

MOST_UPDATES = 200_000  # weights times steps: a few seconds of work
MOST_CHECKED = 500  # each check of a weight runs the whole network twice
LOSSES = {
    "squared_error": "half the sum of (output - target)^2",
    "sum_of_squares": "the sum of (output - target)^2, with no half",
    "cross_entropy": "the cross-entropy",
}


def backprop(
    network: Model,
    x: Numbers | Rows,
    target: Values | Rows | float | str | None = None,
    learning_rate: float = 0.5,
    *,
    epochs: int = 1,
    momentum: float = 0.0,
    learn_bias: bool = True,
    limit: int | None = 30,
    every_row: bool = True,
    digits: int | None = None,
    threshold: bool = False,
    delta: Delta = "output-target",
) -> Working:
    """Work through a step of gradient descent on the row `x` or, given several rows, on each.

    A fitted MLP takes its row and target in your own units. With no target, or with "step" units,
    only the forward pass is shown. Numbers have four decimals, unless `digits` says otherwise.
    """
    layout.check_model(network, Network, MLPClassifier, MLPRegressor)
    net = network if isinstance(network, Network) else network.network_
    examples, regressor = examples_for(network, net, x, target)
    checks.check_choice("delta", delta, Delta)
    checks.check_flag("threshold", threshold)
    checks.check_flag("learn_bias", learn_bias)
    if checks.check_number("momentum", momentum, least=0) >= 1:
        raise ValueError(f"momentum is {momentum!r}, but it must be under 1.")
    activations = [layer.activation for layer in net.layers]
    rate = given(checks.check_positive("learning_rate", learning_rate))
    sign = 1.0 if delta == "output-target" else -1.0
    recipe = Recipe(_names(net), activations, net.loss_name, rate, given(momentum), sign)
    learns = target is not None and "step" not in activations
    if not learns and (learning_rate, epochs, momentum, sign) != (0.5, 1, 0, 1):
        advice = "Leave out the learning rate, epochs, momentum and delta."
        raise ValueError(f"With step units or no target, a network only runs forward. {advice}")
    unit_of = partial(Unit.of, threshold=threshold, learn_bias=learn_bias, typed=net is network)
    layers = [list(map(unit_of, layer.weights, layer.biases)) for layer in net.layers]
    count = checks.check_whole("epochs", epochs) * len(examples)
    size = sum(len(unit.learned()) for layer in layers for unit in layer)
    advice = "Use fewer rows or epochs, or a smaller network."
    checks.check_limit(count * size, MOST_UPDATES, "weight updates to write out", advice)

    def run(linked: bool) -> Iterator[BackpropStep]:
        """Unless the steps are `linked`, each forgets the one before, to keep a long run small."""
        now, changes = layers, dict[str, Quantity]()
        for number, example in enumerate(examples * epochs, start=1):
            step = BackpropStep(recipe, f"step {number} " if count > 1 else "", now, *example)
            if learns:
                step.learn(changes)
            if not all(abs(quantity.value) < 1e150 for quantity in step.quantities):
                raise ValueError(f"Step {number} overflows. Scale the inputs, or lower the rate.")
            yield step
            now, changes = step.after, {label: u[1] for label, u in step.updates.items()}
            if learns and not linked:
                now = [[unit.detached() for unit in layer] for layer in now]
                changes = {label: earlier(change.value) for label, change in changes.items()}

    def shown(kept: Iterable[tuple[int, BackpropStep]]) -> Iterator[Block]:
        for number, step in kept:
            epoch, row = divmod(number - 1, len(examples))
            where = f"epoch {epoch + 1}, row {row + 1}" if epochs > 1 else f"row {row + 1}"
            if count > 1:
                yield Heading(f"Step {number}: {where}" if learns else f"Row {row + 1}")
            for n, (title, blocks) in enumerate(_sections(step, show, regressor, number == 1)):
                yield from blocks if count > 1 else [Heading(f"{n + 1}. {title}"), *blocks]

    def quantities() -> list[Quantity]:
        layout.within_reason(2 * count * size)
        found = (quantity for step in run(linked=True) for quantity in step.quantities)
        return list(dict.fromkeys(found))  # a row is scaled only once

    def question() -> list[Block]:
        unit, task = layers[0][0], "Run the network forward."
        rows, targets = ([[q.value for q in row] for row in side if row] for side in zip(*examples))
        if target is not None:
            task += f" The loss is {LOSSES[recipe.loss]}."
        if learns:
            steps = f" on each row, for {text.count(epochs, 'epoch')}" if count > 1 else ""
            task += f" Then take a step of backpropagation{steps}. An output's delta has the sign "
            task += f"of {delta.replace('-', ' - ')}. {_about_updates(recipe, unit, checked=False)}"
        task = f"A unit's net input is w.x{unit.plus(unit.noun)}. {task} Keep four decimals."
        data = layout.numbered("row", {"x": rows, "target": targets})
        return [Table(_start(recipe, layers)), data, task]

    show, ends = Rounding(4 if digits is None else digits), Ends(run(linked=False), limit)
    blocks = [*shown(ends.head), *ends.left_out("steps"), *shown(ends.tail)]
    if "step" in activations:
        blocks.append("A step has no slope, so backpropagation cannot train this network.")
    return Working(blocks, quantities, question)


def _names(network: Network) -> list[list[str]]:
    """Name the inputs x1, x2; hidden units h1, or h2.1 in a second layer; and outputs o1."""
    hidden = len(network.sizes) - 2
    stems = ["x", *(["h"] if hidden == 1 else [f"h{n + 1}." for n in range(hidden)]), "o"]
    return [[f"{stem}{n + 1}" for n in range(size)] for stem, size in zip(stems, network.sizes)]


def _start(recipe: Recipe, layers: Layers) -> Iterator[Cells]:
    for n, activation in enumerate(recipe.activations):
        for name, unit in zip(recipe.names[n + 1], layers[n]):
            weights = text.vector((weight.value for weight in unit.weights), 10)
            line: Cells = {"unit": name, "inputs": text.some(recipe.names[n]), "weights": weights}
            yield line | {unit.noun: text.number(unit.bias.value, 10), "activation": activation}


def _sections(
    step: BackpropStep, show: Rounding, regressor: MLPRegressor | None, in_words: bool
) -> Iterator[tuple[str, list[Block]]]:
    """Yield the title and the blocks of each part of a step."""
    X, Y = ([[q.value for q in row]] for row in (step.outputs[0], step.targets))
    if step.scaled:
        heading = "(value - mean)/spread"
        table = Table([{"number": q.name, heading: show.worked(q)} for q in step.scaled])
        words = "The model standardises each number, as it did the rows that it was fitted on."
        yield "Scaling", [words, table]

    target = f", and the target is {show.terms(step.targets)}" if step.targets else ""
    blocks: list[Block] = [f"The inputs are x = {show.terms(step.outputs[0])}{target}."]
    blocks.append(Table(_forward(step, show)))
    if regressor:
        [line] = regressor.trend(X)
        if regressor.line_:
            words = f"The model's straight line gives {show.vector(line)} for this row."
            blocks.append(f"{words} That is subtracted from the target, and added to the output.")
        total = [part + output.value for part, output in zip(line, step.outputs[-1])]
        [answer] = regressor.target_.unscale([total])
        blocks.append(f"In your own units, the output is {show.vector(answer)}.")
    yield "Forward", blocks

    if step.loss:
        name = step.recipe.loss.replace("cross_", "cross-").replace("_", " ")
        yield "Loss", [f"{name} = {show.worked(step.loss)}"]
    if not step.loss or not step.updates:
        return

    chain: list[Cells] = [
        {"unit": unit, "chain rule": q.arithmetic(show.term), "delta": show.result(q.value)}
        for units, deltas in reversed(list(zip(step.recipe.names[1:], step.deltas)))
        for unit, q in zip(units, deltas)
    ]
    checked = step.recipe.by_gradient and len(step.updates) <= MOST_CHECKED
    estimates = finite_differences(_network(step.recipe, step.before), X, Y) if checked else []
    deltas, updates = Table(chain), Table(_updates(step, estimates, show))
    yield "Backward", [_about_deltas(step.recipe), deltas] if in_words else [deltas]
    words = _about_updates(step.recipe, step.before[0][0], checked)
    yield "Update", [words, updates] if in_words else [updates]
    losses = step.loss.value, _network(step.recipe, step.after).loss(X, Y)
    yield "Result", ["The loss goes from {} to {}.".format(*map(show.result, losses))]


def _network(recipe: Recipe, layers: Layers) -> Network:
    weights = ([[weight.value for weight in unit.weights] for unit in units] for units in layers)
    biases = ([unit.sign * unit.bias.value for unit in units] for units in layers)
    return Network(list(map(Layer, weights, biases, recipe.activations)), recipe.loss)


def _forward(step: BackpropStep, show: Rounding) -> Iterator[Cells]:
    heading = f"net input = w.x {'- threshold' if step.before[0][0].threshold else '+ b'}"
    for n, activation in enumerate(step.recipe.activations):
        for name, net, a in zip(step.recipe.names[n + 1], step.net_inputs[n], step.outputs[n + 1]):
            value = f"{a.value:g}" if activation == "step" else show.result(a.value)
            line: Cells = {"unit": name, heading: show.worked(net)}
            yield line | {"activation": activation, "output": value}


def _updates(step: BackpropStep, estimates: list[float], show: Rounding) -> Iterator[Cells]:
    """`estimates` has the gradients of all the weights and then of all the biases, or is empty."""
    units = [unit for layer in step.before for unit in layer]
    signs = {weight: 1.0 for unit in units for weight in unit.weights}
    signs |= {unit.bias: unit.sign for unit in units}
    nudged = {old: signs[old] * estimate for old, estimate in zip(signs, estimates)}
    for label, (old, middle, new) in step.updates.items():
        line: Cells = {"weight": label, middle.role: show.worked(middle)}
        if nudged:
            line["check"] = show.result(nudged[old])
        yield line | {"old": show.term(old), "new": show.result(new.value)}


def _about_deltas(recipe: Recipe) -> str:
    error, moves = ("output - target", "grows") if recipe.sign > 0 else ("target - output", "falls")
    output = {
        "squared_error": f"({error}) times the slope of its activation function",
        "sum_of_squares": f"2 times ({error}) times the slope of its activation function",
        "cross_entropy": f"just {error}, because cross-entropy cancels the slope",
    }[recipe.loss]
    words = f"A unit's delta is how fast the loss {moves} as its net input rises."
    words += f" For an output it is {output}."
    if len(recipe.activations) > 1:
        words += (
            " For a hidden unit it is the sum of weight*delta over the units that it feeds, with "
            "the weights as they were before the step, times its own slope."
        )
    return words


def _about_updates(recipe: Recipe, unit: Unit, checked: bool) -> str:
    signal, bias = "its unit's delta times the input on it", f"No {unit.noun} is learned."
    if unit.learn_bias:
        bias = f"A {unit.noun} has an input of {unit.sign:g}."
    if recipe.by_gradient:
        check = " The check nudges the weight and watches the loss." if checked else ""
        new = f"Each new weight is old - {text.number(recipe.rate.value)}*gradient."
        return f"A weight's gradient is {signal}. {bias}{check} {new}"
    change = f"{text.number(-recipe.sign * recipe.rate.value)} times {signal}"
    if recipe.momentum.value:
        change += f", plus {text.number(recipe.momentum.value)} times its last change"
    return f"A weight's change is {change}. {bias}"
