"""The wording of a question: its numbers and its conventions, with none of its answers."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from minineuron.explain.layout import Block, Table
from minineuron.explain.quantities import Quantities
from minineuron.explain.working import Working
from minineuron.models.hopfield import Hopfield
from minineuron.models.network import Network
from minineuron.practice.seeded import Arguments
from minineuron.support import text
from minineuron.vectors import Matrix, Vector

LOSSES = {
    "squared_error": "half the sum of (output - target)^2",
    "sum_of_squares": "the sum of (output - target)^2, with no half",
    "cross_entropy": "the cross-entropy",
}


def wording(function: str, arguments: Arguments, solution: Working) -> list[Block]:
    """`function` is the one in `explain` that gave the `solution`."""
    if function == "backprop":
        return _backprop(solution.quantities(), **arguments)
    if function == "hopfield":
        return _hopfield(**arguments)
    # The other workings open with their conventions, and then with any prototypes.
    opening = solution.blocks[1 : 3 if function in ("som", "lvq") else 2]
    chain = solution.quantities()
    epochs = text.count(int(chain[-1].name.split()[1]), "epoch")
    task = f"Work through {epochs}, a row at a time. On a sheet, repeat what does not change."
    if chain[0].role == "kernel":
        task = (
            f"{str(solution.blocks[2]).removesuffix(':')}, comes first: K(1 2) is for rows 1 and "
            f"2. A score is the sum of alpha*y*K over the rows, plus any bias. {task}"
        )
    columns: dict[str, Iterable[object]] = {"x": map(_numbers, arguments["X"])}
    if function != "som":
        columns["target" if function == "adaline" else "class"] = arguments["y"]
    return [*opening, _numbered("row", columns), task]


def _backprop(
    chain: Quantities,
    network: Network,
    x: Sequence[Any],
    target: Sequence[Any] | None = None,
    learning_rate: float = 0.5,
    epochs: int = 1,
    momentum: float = 0.0,
    learn_bias: bool = True,
    threshold: bool = False,
    delta: str = "output-target",
) -> list[Block]:
    names = (quantity.name.split()[-3] for quantity in chain if quantity.role == "net input")
    sources = [f"x{n + 1}" for n in range(network.sizes[0])]
    bias = "threshold" if threshold else "bias"
    units: list[list[object]] = [["unit", "inputs", "weights", bias, "activation"]]
    for layer in network.layers:
        own = [next(names) for _ in layer.biases]
        for name, weights, b in zip(own, layer.weights, layer.biases):
            shown = text.number(-b if threshold else b, 10)
            units.append([name, text.some(sources), _numbers(weights), shown, layer.activation])
        sources = own
    several = isinstance(x[0], Iterable)
    rows = {"x": x, "target": target} if target is not None else {"x": x}
    columns = {name: map(_numbers, row if several else [row]) for name, row in rows.items()}
    task = f"A unit's net input is w.x {'-' if threshold else '+'} {bias}. Run the network forward."
    if target is not None:
        task += f" The loss is {LOSSES[network.loss_name]}."
    if target is not None and all(layer.activation != "step" for layer in network.layers):
        change = (
            "The gradient for a weight is delta*input, and its new value is old - rate*gradient"
        )
        if momentum or delta != "output-target":
            last = f" + {text.number(momentum)}*(its last change)" * bool(momentum)
            change = (
                f"A weight's change is {'-' * (delta == 'output-target')}rate*delta*input{last}"
            )
        learns = f"is a weight on an input of {1 - 2 * threshold}" if learn_bias else "is fixed"
        steps = f" on each row, for {text.count(epochs, 'epoch')}," * (several or epochs > 1)
        task += (
            f" Then take a step of backpropagation{steps} at a rate of "
            f"{text.number(learning_rate)}. An output's delta has the sign of "
            f"{delta.replace('-', ' - ')}. {change}. A {bias} {learns}."
        )
    return [Table(units, "<<<><"), _numbered("row", columns), f"{task} Keep four decimals."]


def _hopfield(model: Hopfield, cue: Vector, patterns: Matrix) -> list[Block]:
    weights = "The weights come from the projection rule."
    if model.rule == "hebb":
        weights = (
            "The weight w(1 2) between units 1 and 2 is the sum, over the patterns, of their "
            "product as -1/+1, and so for each pair. No unit has a weight to itself."
        )
    order = "the order of the sheet"
    if model.order is not None:
        order = f"the order {text.some((int(unit) + 1 for unit in model.order), len(cue))}"
    return [
        f"Store these patterns in a Hopfield network of {len(cue)} units. {weights}",
        _numbered("pattern", {"states": map(_numbers, patterns)}),
        f"Recall from the cue s = {_numbers(cue)}. Visit one unit at a time, in {order}, until a "
        "whole sweep changes nothing. A unit becomes 1 if its net input is above 0, becomes "
        f"{model.off_state()} if it is below, and stays as it is at 0. Give the energy, "
        "-1/2 * sum of w*s*s over the whole matrix of weights, first and last.",
    ]


def _numbers(values: Vector | float) -> str:
    return text.vector(values if isinstance(values, Iterable) else [values], 10)


def _numbered(noun: str, columns: Mapping[str, Iterable[object]]) -> Table:
    rows = [[number, *cells] for number, cells in enumerate(zip(*columns.values()), start=1)]
    return Table([[noun, *columns], *rows], ">" + "<" * len(columns))
