"""Backpropagation with every number written out: forward, back and update."""

from collections.abc import Iterator
from functools import partial
from itertools import chain
from typing import Literal

from minineuron.backprop import Layer
from minineuron.explain import layout
from minineuron.explain.layout import Block, Cells, Ends, Heading, Rounding, Table, Working
from minineuron.explain.network_steps import BackpropStep, Layers, Model, Pass, Recipe, examples_for
from minineuron.explain.quantities import Quantity, earlier, given
from minineuron.explain.unit_steps import Unit
from minineuron.models.mlp import MLPClassifier, MLPRegressor
from minineuron.models.network import Network, finite_differences
from minineuron.support import checks, text
from minineuron.support.checks import Numbers, Rows, Values

Delta = Literal["output-target", "target-output"]
Sections = dict[str, list[Block]]  # by their titles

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
    batch: bool = False,
) -> Working:
    """Work through a step of gradient descent on the row `x` or, given several rows, on each.

    With `batch`, each epoch is one step, which follows the sum of the rows' gradients.
    A fitted MLP takes its row and target in your own units. With no target, or with "step" units,
    only the forward pass is shown. Numbers have four decimals, unless `digits` says otherwise.
    """
    layout.check_model(network, Network, MLPClassifier, MLPRegressor)
    net = network if isinstance(network, Network) else network.network_
    examples, regressor = examples_for(network, net, x, target)
    checks.check_choice("delta", delta, Delta)
    for name, flag in ("threshold", threshold), ("learn_bias", learn_bias), ("batch", batch):
        checks.check_flag(name, flag)
    if checks.check_number("momentum", momentum, least=0) >= 1:
        raise ValueError(f"momentum is {momentum!r}, but it must be under 1.")
    activations = [layer.activation for layer in net.layers]
    rate = given(checks.check_positive("learning_rate", learning_rate))
    sign = 1.0 if delta == "output-target" else -1.0
    recipe = Recipe(_names(net), activations, net.loss_name, rate, given(momentum), sign, batch)
    learns = target is not None and "step" not in activations
    if not learns and (learning_rate, epochs, momentum, sign, batch) != (0.5, 1, 0, 1, False):
        advice = "Leave out the learning rate, epochs, momentum, delta and batch."
        raise ValueError(f"With step units or no target, a network only runs forward. {advice}")
    unit_of = partial(Unit.of, threshold=threshold, learn_bias=learn_bias, typed=net is network)
    layers = [list(map(unit_of, layer.weights, layer.biases)) for layer in net.layers]
    groups = [examples] if batch else [[example] for example in examples]
    count = checks.check_whole("epochs", epochs) * len(groups)
    size = epochs * len(examples) * sum(len(unit.learned()) for layer in layers for unit in layer)
    layout.check_size(size)

    def run(linked: bool) -> Iterator[BackpropStep]:
        """Unless the steps are `linked`, each forgets the one before, to keep a long run small."""
        now, changes = layers, dict[str, Quantity]()
        for number, group in enumerate(groups * epochs, start=1):
            step = BackpropStep(recipe, f"step {number} " if count > 1 else "", now, group)
            if learns:
                step.learn(changes)
            layout.check_finite(number, step.quantities())
            yield step
            now, changes = step.after, {label: u[1] for label, u in step.updates.items()}
            if learns and not linked:
                now = [[unit.detached() for unit in layer] for layer in now]
                changes = {label: earlier(change.value) for label, change in changes.items()}

    def shown(number: int, step: BackpropStep) -> Iterator[Block]:
        first, (epoch, index) = number == 1, divmod(number - 1, len(examples))
        if batch:
            yield from Ends(step.passes, limit).blocks(partial(shown_row, number), "rows")
            yield Heading(f"Step {number}: the sums")
        elif count > 1:
            where = f"epoch {epoch + 1}, row {index + 1}" if epochs > 1 else f"row {index + 1}"
            yield Heading(f"Step {number}: {where}" if learns else f"Row {index + 1}")
        sections = {} if batch else _sections(step.passes[0], show, regressor, first)
        sections |= _result(step, show, first) if learns else {}
        for n, (title, blocks) in enumerate(sections.items(), start=1):
            yield from blocks if count > 1 or batch else [Heading(f"{n}. {title}"), *blocks]

    def shown_row(number: int, n: int, row: Pass) -> Iterator[Block]:
        yield Heading(f"Step {number}: row {n}")
        yield from chain(*_sections(row, show, regressor, number == n == 1).values())

    def quantities() -> list[Quantity]:
        layout.within_reason(size if batch else 2 * size)
        found = (quantity for step in run(linked=True) for quantity in step.quantities())
        return list(dict.fromkeys(found))  # a row is scaled only once

    def question() -> list[Block]:
        unit, task = layers[0][0], "Run the network forward."
        rows, targets = ([[q.value for q in row] for row in side if row] for side in zip(*examples))
        if target is not None:
            task += f" The loss is {LOSSES[recipe.loss]}."
        if learns:
            on = "all the rows as one batch" if batch else "each row"
            steps = f" on {on}, for {text.count(epochs, 'epoch')}" if count > 1 or batch else ""
            task += f" Then take a step of backpropagation{steps}. An output's delta has the sign "
            task += f"of {delta.replace('-', ' - ')}. {_about_updates(recipe, unit, checked=False)}"
        task = f"A unit's net input is w.x{unit.plus(unit.noun)}. {task} Keep four decimals."
        data = layout.numbered("row", {"x": rows, "target": targets})
        return [Table(_start(recipe, layers)), data, task]

    show = Rounding(4 if digits is None else digits)
    blocks = Ends(run(linked=False), limit).blocks(shown, "steps")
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


def _sections(step: Pass, show: Rounding, regressor: MLPRegressor | None, first: bool) -> Sections:
    """Lay out one row's pass. Only the `first` explains itself in words."""
    sections: Sections = {}
    if step.scaled:
        heading = "(value - mean)/spread"
        table = Table([{"number": q.name, heading: show.worked(q)} for q in step.scaled])
        words = "The model standardises each number, as it did the rows that it was fitted on."
        sections["Scaling"] = [words, table]

    target = f", and the target is {show.terms(step.targets)}" if step.targets else ""
    blocks: list[Block] = [f"The inputs are x = {show.terms(step.outputs[0])}{target}."]
    blocks.append(Table(_forward(step, show)))
    if regressor:
        [line] = regressor.trend([[x.value for x in step.outputs[0]]])
        if regressor.line_:
            words = f"The model's straight line gives {show.vector(line)} for this row."
            blocks.append(f"{words} That is subtracted from the target, and added to the output.")
        total = [part + output.value for part, output in zip(line, step.outputs[-1])]
        [answer] = regressor.target_.unscale([total])
        blocks.append(f"In your own units, the output is {show.vector(answer)}.")
    sections["Forward"] = blocks

    if step.loss:
        name = step.recipe.loss.replace("cross_", "cross-").replace("_", " ")
        sections["Loss"] = [f"{name} = {show.worked(step.loss)}"]
    if step.deltas:
        deltas = Table(
            {"unit": unit, "chain rule": q.arithmetic(show.term), "delta": show.result(q.value)}
            for units, deltas in reversed(list(zip(step.recipe.names[1:], step.deltas)))
            for unit, q in zip(units, deltas)
        )
        sections["Backward"] = [_about_deltas(step.recipe), deltas] if first else [deltas]
    if step.recipe.batch:
        terms = Table({"weight": label, q.role: show.worked(q)} for label, q in step.terms.items())
        sections["Terms"] = [terms]
    return sections


def _result(step: BackpropStep, show: Rounding, first: bool) -> Sections:
    """Lay out what follows the passes. A Network's loss is a mean, and a batch's is a sum."""
    X = [[x.value for x in row.outputs[0]] for row in step.passes]
    Y = [[target.value for target in row.targets] for row in step.passes]
    before, after = (_network(step.recipe, layers) for layers in (step.before, step.after))
    checked = step.recipe.by_gradient and len(step.updates) * len(X) <= MOST_CHECKED
    estimates = [len(X) * mean for mean in finite_differences(before, X, Y)] if checked else []
    updates = Table(_updates(step, estimates, show))
    words = _about_updates(step.recipe, step.before[0][0], checked)
    old, new = (show.result(len(X) * network.loss(X, Y)) for network in (before, after))
    loss = "The sum of the rows' losses" if step.recipe.batch else "The loss"
    result = f"{loss} goes from {old} to {new}."
    return {"Update": [words, updates] if first else [updates], "Result": [result]}


def _network(recipe: Recipe, layers: Layers) -> Network:
    weights = ([[weight.value for weight in unit.weights] for unit in units] for units in layers)
    biases = ([unit.sign * unit.bias.value for unit in units] for units in layers)
    return Network(list(map(Layer, weights, biases, recipe.activations)), recipe.loss)


def _forward(step: Pass, show: Rounding) -> Iterator[Cells]:
    heading = f"net input = w.x {'- threshold' if step.layers[0][0].threshold else '+ b'}"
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
        gradient = "(the sum of its gradients over the rows)" if recipe.batch else "gradient"
        check = " The check nudges the weight and watches the loss." if checked else ""
        new = f"Each new weight is old - {text.number(recipe.rate.value)}*{gradient}."
        return f"A weight's gradient is {signal}. {bias}{check} {new}"
    change = f"{text.number(-recipe.sign * recipe.rate.value)} times {signal}"
    if recipe.batch:
        change += ", summed over the rows"
    if recipe.momentum.value:
        change += f", plus {text.number(recipe.momentum.value)} times its last change"
    return f"A weight's change is {change}. {bias}"
