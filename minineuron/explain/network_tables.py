"""One step of backpropagation, laid out as tables."""

from collections.abc import Iterator

from minineuron.backprop import Layer
from minineuron.explain.layout import Block, Cells, Rounding, table_of
from minineuron.explain.network_steps import BackpropStep, Layers, Recipe
from minineuron.models.mlp import MLPRegressor
from minineuron.models.network import Network, finite_differences
from minineuron.support import text

MOST_CHECKED = 500  # each check of a weight runs the whole network twice


def sections(
    step: BackpropStep, show: Rounding, regressor: MLPRegressor | None, in_words: bool
) -> Iterator[tuple[str, list[Block]]]:
    """Yield the title and the blocks of each part of a step."""
    X, Y = ([[q.value for q in row]] for row in (step.outputs[0], step.targets))
    if scaled := [quantity for quantity in (*step.outputs[0], *step.targets) if quantity.inputs]:
        heading = "(value - mean)/spread"
        table = table_of([{"number": q.name, heading: show.worked(q)} for q in scaled])
        words = "The model standardises each number, as it did the rows that it was fitted on."
        yield "Scaling", [words, table]

    target = f", and the target is {show.terms(step.targets)}" if step.targets else ""
    blocks: list[Block] = [f"The inputs are x = {show.terms(step.outputs[0])}{target}."]
    blocks.append(table_of(list(_forward(step, show))))
    if regressor:
        [line] = regressor.trend(X)
        if regressor.line_:
            blocks.append(
                "The model fits a straight line first, and its network learns what is left. For "
                f"this row the line gives {show.vector(line)}. That is subtracted from the target, "
                "and added to the network's output."
            )
        [answer] = regressor.target_.unscale(
            [[a + q.value for a, q in zip(line, step.outputs[-1])]]
        )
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
    deltas, updates = table_of(chain), table_of(list(_updates(step, estimates, show)))
    yield "Backward", [_about_deltas(step.recipe), deltas] if in_words else [deltas]
    yield "Update", [_about_updates(step, checked), updates] if in_words else [updates]
    losses = step.loss.value, _network(step.recipe, step.after).loss(X, Y)
    yield "Result", ["The loss goes from {} to {}.".format(*map(show.result, losses))]


def _network(recipe: Recipe, layers: Layers) -> Network:
    weights = ([[weight.value for weight in unit.weights] for unit in units] for units in layers)
    biases = ([unit.sign * unit.bias.value for unit in units] for units in layers)
    return Network(list(map(Layer, weights, biases, recipe.activations)), recipe.loss)


def _forward(step: BackpropStep, show: Rounding) -> Iterator[Cells]:
    heading = (
        "net input = w.x - threshold" if step.before[0][0].threshold else "net input = w.x + b"
    )
    for n, activation in enumerate(step.recipe.activations):
        for name, net, a in zip(step.recipe.names[n + 1], step.net_inputs[n], step.outputs[n + 1]):
            value = f"{a.value:g}" if activation == "step" else show.result(a.value)
            yield {
                "unit": name,
                heading: show.worked(net),
                "activation": activation,
                "output": value,
            }


def _updates(step: BackpropStep, estimates: list[float], show: Rounding) -> Iterator[Cells]:
    """`estimates` has the gradients of all the weights and then of all the biases, or is empty."""
    units = [unit for layer in step.before for unit in layer]
    signs = {weight: 1.0 for unit in units for weight in unit.weights}
    signs |= {unit.bias: unit.sign for unit in units}
    checks = {old: signs[old] * estimate for old, estimate in zip(signs, estimates)}
    for label, (old, middle, new) in step.updates.items():
        line: Cells = {"weight": label, middle.role: show.worked(middle)}
        if checks:
            line["check"] = show.result(checks[old])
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


def _about_updates(step: BackpropStep, checked: bool) -> str:
    recipe, unit = step.recipe, step.before[0][0]
    kind, signal = (
        "threshold" if unit.threshold else "bias",
        "its unit's delta times the input on it",
    )
    bias = (
        f"A {kind} has an input of {unit.sign:g}." if unit.learn_bias else f"No {kind} is learned."
    )
    if recipe.by_gradient:
        check = " The check nudges the weight and watches the loss." if checked else ""
        new = f"Each new weight is old - {text.number(recipe.rate.value)}*gradient."
        return f"A weight's gradient is {signal}. {bias}{check} {new}"
    change = f"{text.number(-recipe.sign * recipe.rate.value)} times {signal}"
    if recipe.momentum.value:
        change += f", plus {text.number(recipe.momentum.value)} times its last change"
    return f"A weight's change is {change}. {bias}"
