"""Backpropagation with every number written out: forward, back and update, a step for each row."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Literal

from minineuron.explain import network_steps as steps
from minineuron.explain.layout import Block, Ends, Heading, Rounding
from minineuron.explain.network_rows import Example, examples_for
from minineuron.explain.network_steps import Layers, Method, Move, Step
from minineuron.explain.network_tables import sections
from minineuron.explain.quantities import Quantity, earlier, given, within_reason
from minineuron.explain.unit_steps import Unit
from minineuron.explain.working import Working
from minineuron.models.mlp import MLPClassifier, MLPRegressor
from minineuron.models.network import Network
from minineuron.support import checks, text
from minineuron.support.checks import Numbers, Rows, Values

Delta = Literal["output-target", "target-output"]

MOST_MOVES = 200_000  # weights times steps: a few seconds of work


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
    net, examples = examples_for(network, x, target)
    checks.check_choice("delta", delta, Delta)
    checks.check_flag("threshold", threshold)
    checks.check_flag("learn_bias", learn_bias)
    if checks.check_number("momentum", momentum, least=0) >= 1:
        raise ValueError(f"momentum is {momentum!r}, but it must be under 1.")
    method = Method(
        _unit_names(net),
        [layer.activation for layer in net.layers],
        net.loss_name,
        given(checks.check_positive("learning_rate", learning_rate)),
        given(momentum),
        sign=1.0 if delta == "output-target" else -1.0,
    )
    learns = bool(examples[0].targets) and "step" not in method.activations
    if not learns and (learning_rate, epochs, momentum, method.sign) != (0.5, 1, 0, 1):
        raise ValueError(
            "With step units or no target, a network only runs forward. "
            "Leave out the learning rate, epochs, momentum and delta."
        )
    typed = isinstance(network, Network)
    start = [
        [Unit.of(w, b, threshold, learn_bias, typed) for w, b in zip(layer.weights, layer.biases)]
        for layer in net.layers
    ]
    count = checks.check_whole("epochs", epochs) * len(examples)
    size = sum(len(unit.learned()) for layer in start for unit in layer)
    if count * size > MOST_MOVES:
        raise ValueError(
            f"{text.count(count, 'step')} on {size:,} weights is too much to write out. "
            "Use fewer rows or epochs, or a smaller network."
        )

    ends, show = Ends[Step](limit), Rounding(4 if digits is None else digits)
    for step in _run(method, start, examples, epochs, learns, chained=False):
        ends.append(step)

    def shown(kept: Iterable[tuple[int, Step]]) -> Iterator[Block]:
        for number, step in kept:
            if count > 1:
                where = f"epoch {step.epoch}, row {step.row}" if epochs > 1 else f"row {step.row}"
                yield Heading(f"Step {number}: {where}" if learns else f"Row {step.row}")
            yield from sections(method, step, examples[step.row - 1], show, number == 1, count > 1)

    def quantities() -> list[Quantity]:
        within_reason(2 * count * size)
        found: list[Quantity] = []
        for step in _run(method, start, examples, epochs, learns, chained=True):
            found += [
                *examples[step.row - 1].scaling * (step.epoch == 1),
                *step.forward.quantities(),
            ]
            found += [*step.loss, *(delta for layer in step.deltas[::-1] for delta in layer)]
            found += [quantity for move in step.moves for quantity in move.steps]
        return found

    blocks = [*shown(ends.head), *ends.left_out("steps"), *shown(ends.tail)]
    if "step" in method.activations:
        blocks.append("A step has no slope, so backpropagation cannot train this network.")
    return Working(blocks, quantities)


def _unit_names(network: Network) -> list[list[str]]:
    """Name the inputs x1, x2; hidden units h1, or h2.1 in a second layer; and outputs o1."""
    hidden = len(network.sizes) - 2
    stems = ["x", *(["h"] if hidden == 1 else [f"h{n + 1}." for n in range(hidden)]), "o"]
    return [[f"{stem}{n + 1}" for n in range(size)] for stem, size in zip(stems, network.sizes)]


def _run(
    method: Method,
    layers: Layers,
    examples: list[Example],
    epochs: int,
    learns: bool,
    chained: bool,
) -> Iterator[Step]:
    """Unless `chained`, each step forgets how its start came about, so a long run stays small."""
    moves: list[Move] = []
    for number in range(epochs * len(examples)):
        epoch, row = divmod(number, len(examples))
        tag, example = f"step {number + 1} " * (epochs * len(examples) > 1), examples[row]
        found = steps.forward(tag, method, layers, example.x)
        loss = [steps.loss(tag, method, found, example.targets)] if example.targets else []
        deltas, after = [], layers
        if learns:
            deltas = steps.deltas(tag, method, layers, found, example.targets)
            after, moves = steps.update(tag, method, layers, found, deltas, moves)
        worked = [*(q for nets in found.net_inputs for q in nets), *loss]
        if not all(abs(q.value) < 1e150 for q in [*worked, *(move.steps[-1] for move in moves)]):
            raise ValueError(
                f"The network's sums overflow in step {number + 1}. "
                "Scale the inputs, or lower the rate."
            )
        yield Step(epoch + 1, row + 1, layers, found, loss, deltas, moves, after)
        layers = after
        if learns and not chained:
            layers = [[_detached(unit) for unit in layer] for layer in after]
            moves = [replace(m, change=m.change and earlier(m.change.value)) for m in moves]


def _detached(unit: Unit) -> Unit:
    bias = earlier(unit.bias.value) if unit.learn_bias else unit.bias
    return replace(unit, weights=[earlier(weight.value) for weight in unit.weights], bias=bias)
