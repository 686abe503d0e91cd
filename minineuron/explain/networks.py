"""Backpropagation with every number written out: forward, back and update, a step for each row."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Literal

from minineuron.data.scaling import Standardizer
from minineuron.explain.layout import Block, Ends, Heading, Rounding
from minineuron.explain.network_steps import BackpropStep, Recipe
from minineuron.explain.network_tables import sections
from minineuron.explain.quantities import (
    MOST_QUANTITIES,
    Quantities,
    Quantity,
    derive,
    earlier,
    given,
    within_reason,
)
from minineuron.explain.unit_steps import Unit
from minineuron.explain.working import Working
from minineuron.models.mlp import MLPClassifier, MLPRegressor
from minineuron.models.network import Network
from minineuron.support import checks, text
from minineuron.support.checks import Numbers, Rows, Values
from minineuron.vectors import Vector

Delta = Literal["output-target", "target-output"]
Example = tuple[Quantities, Quantities]  # a row and its targets

MOST_UPDATES = 200_000  # weights times steps: a few seconds of work


def backprop(
    network: Network | MLPClassifier | MLPRegressor,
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
    if not isinstance(network, (Network, MLPClassifier, MLPRegressor)):
        raise ValueError(f"{network!r:.60} is not a Network or an MLP. Give one of those first.")
    net = network if isinstance(network, Network) else network.network_
    examples, regressor = _examples(network, net, x, target)
    checks.check_choice("delta", delta, Delta)
    checks.check_flag("threshold", threshold)
    checks.check_flag("learn_bias", learn_bias)
    if checks.check_number("momentum", momentum, least=0) >= 1:
        raise ValueError(f"momentum is {momentum!r}, but it must be under 1.")
    activations = [layer.activation for layer in net.layers]
    rate = given(checks.check_positive("learning_rate", learning_rate))
    sign = 1.0 if delta == "output-target" else -1.0
    recipe = Recipe(unit_names(net), activations, net.loss_name, rate, given(momentum), sign)
    learns = target is not None and "step" not in activations
    if not learns and (learning_rate, epochs, momentum, sign) != (0.5, 1, 0, 1):
        raise ValueError(
            "With step units or no target, a network only runs forward. "
            "Leave out the learning rate, epochs, momentum and delta."
        )
    layers = [
        [
            Unit.of(w, b, threshold, learn_bias, net is network)
            for w, b in zip(layer.weights, layer.biases)
        ]
        for layer in net.layers
    ]
    count = checks.check_whole("epochs", epochs) * len(examples)
    size = sum(len(unit.learned()) for layer in layers for unit in layer)
    if count * size > MOST_UPDATES:
        raise ValueError(
            f"{text.count(count, 'step')} on {size:,} weights is too much to write out. "
            "Use fewer rows or epochs, or a smaller network."
        )

    ends, show = Ends[BackpropStep](limit), Rounding(4 if digits is None else digits)
    found: list[Quantity] = []
    changes: dict[str, Quantity] = {}
    for number, (row, targets) in enumerate(examples * epochs, start=1):
        step = BackpropStep(recipe, f"step {number} " if count > 1 else "", layers, row, targets)
        if learns:
            step.learn(changes)
        if not all(abs(quantity.value) < 1e150 for quantity in step.quantities):
            raise ValueError(
                f"The network's sums overflow in step {number}. "
                "Scale the inputs, or lower the rate."
            )
        ends.append(step)
        layers, changes = step.after, {label: u[1] for label, u in step.updates.items()}
        if 2 * count * size <= MOST_QUANTITIES:
            found += [
                quantity for quantity in (*row, *targets) if quantity.inputs
            ] + step.quantities
        elif learns:  # too long for a sheet, so forget how each number came about, to stay small
            layers = [[_detached(unit) for unit in layer] for layer in layers]
            changes = {label: earlier(change.value) for label, change in changes.items()}

    def shown(kept: Iterable[tuple[int, BackpropStep]]) -> Iterator[Block]:
        for number, step in kept:
            epoch, row = divmod(number - 1, len(examples))
            where = f"epoch {epoch + 1}, row {row + 1}" if epochs > 1 else f"row {row + 1}"
            if count > 1:
                yield Heading(f"Step {number}: {where}" if learns else f"Row {row + 1}")
            for n, (title, blocks) in enumerate(sections(step, show, regressor, number == 1)):
                yield from blocks if count > 1 else [Heading(f"{n + 1}. {title}"), *blocks]

    def quantities() -> list[Quantity]:
        within_reason(2 * count * size)
        return list(dict.fromkeys(found))  # a row is scaled only once

    blocks = [*shown(ends.head), *ends.left_out("steps"), *shown(ends.tail)]
    if "step" in activations:
        blocks.append("A step has no slope, so backpropagation cannot train this network.")
    return Working(blocks, quantities)


def unit_names(network: Network) -> list[list[str]]:
    """Name the inputs x1, x2; hidden units h1, or h2.1 in a second layer; and outputs o1."""
    hidden = len(network.sizes) - 2
    stems = ["x", *(["h"] if hidden == 1 else [f"h{n + 1}." for n in range(hidden)]), "o"]
    return [[f"{stem}{n + 1}" for n in range(size)] for stem, size in zip(stems, network.sizes)]


def _detached(unit: Unit) -> Unit:
    bias = earlier(unit.bias.value) if unit.learn_bias else unit.bias
    return replace(unit, weights=[earlier(weight.value) for weight in unit.weights], bias=bias)


def _examples(
    model: Network | MLPClassifier | MLPRegressor, network: Network, x: object, target: object
) -> tuple[list[Example], MLPRegressor | None]:
    """Take a row and its target, or several of each. Also return any regressor that scales them."""
    items = checks.listed(x, "x")
    several = bool(items) and isinstance(items[0], Iterable)
    rows = checks.check_rows(items, "x") if several else [checks.check_vector(items, "x")]
    scaler = None
    if not isinstance(model, Network):
        model.inputs_.check(len(rows[0]), checks.column_names(x))
        scaler = model.inputs_.scaler
    regressor = model if isinstance(model, MLPRegressor) and scaler else None
    wanted: list[Vector] = [[] for _ in network.check_inputs(rows)]
    if target is not None:
        each = _as_list(target) if several else [target]
        checks.check_lengths(rows, each, ("x", "target"))
        wanted = [_targets(model, _as_list(item)) for item in each]
        network.check_batch(rows, wanted)
    tags = [f"row {n + 1} " if several else "" for n in range(len(rows))]
    inputs = [_scaled(f"{tag}x", row, scaler) for tag, row in zip(tags, rows)]
    targets = [_scaled("", row, None) for row in wanted]
    if regressor:
        lines = regressor.trend([[quantity.value for quantity in row] for row in inputs])
        for n, (tag, line) in enumerate(zip(tags, lines)):
            targets[n] = _scaled(f"{tag}target", wanted[n], regressor.target_, line)
    return list(zip(inputs, targets)), regressor


def _as_list(target: object) -> list[object]:
    is_list = isinstance(target, Iterable) and not isinstance(target, str)
    return checks.listed(target, "target") if is_list else [target]


def _targets(model: Network | MLPClassifier | MLPRegressor, items: list[object]) -> Vector:
    """A classifier takes a label, which is turned into the outputs that it calls for."""
    if not isinstance(model, MLPClassifier) or len(items) != 1:
        return checks.check_vector(items, "target")
    matches = [label for label in model.classes_ if label == items[0]]
    if not matches:
        raise ValueError(
            f"The target is {items[0]!r}, but the model's classes are "
            f"{text.some(map(repr, model.classes_))}. Give one of those."
        )
    return model.targets(matches)[0]


def _scaled(
    stem: str, values: Vector, scaler: Standardizer | None, line: Vector = ()
) -> Quantities:
    """Standardise some values, and subtract what a regressor's `line` already gives for them."""
    if not scaler:
        return list(map(given, values))

    def rule(x: float, mean: float, spread: float, line: float) -> float:
        return Standardizer([mean], [spread]).scale([[x]])[0][0] - line

    formula, found = "({x} - {mean})/{spread}", []
    if any(line):
        formula += " - {line}"
    for n, value in enumerate(values):
        inputs = {"mean": earlier(scaler.means[n]), "spread": earlier(scaler.spreads[n])}
        inputs |= {"x": given(value), "line": earlier(line[n] if line else 0.0)}
        found.append(derive(f"{stem}{n + 1}", "scaling", rule, formula.format, **inputs))
    return found
