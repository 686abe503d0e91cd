"""An exercise: a question, its worked solution, and the marking of anyone's answers.

>>> task = exercise("perceptron", seed=1)
>>> marks = task.mark(task.answers | {"epoch 1 row 1 new b": 7})
>>> marks.right, marks.total, marks.first_wrong
(39, 40, 'epoch 1 row 1 new b')
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from minineuron import explain
from minineuron.explain.layout import Block, Heading, Table
from minineuron.explain.networks import unit_names
from minineuron.explain.quantities import MOST_QUANTITIES, Quantities, within_reason
from minineuron.explain.working import Working
from minineuron.models.hopfield import Hopfield
from minineuron.models.network import Network
from minineuron.practice import marking
from minineuron.practice.seeded import KINDS, Arguments, Dice, suits
from minineuron.support import text
from minineuron.support.checks import check_number, check_seed
from minineuron.vectors import Matrix, Vector

LOSSES = {
    "squared_error": "half the sum of (output - target)^2",
    "sum_of_squares": "the sum of (output - target)^2, with no half",
    "cross_entropy": "the cross-entropy",
}


@dataclass(frozen=True, eq=False, repr=False)
class Exercise:
    """`function` names the one in `explain` that works it out from the `arguments`."""

    title: str
    function: str
    arguments: Arguments

    @cached_property
    def chain(self) -> Quantities:
        return self._work(_cut_short(self.arguments), limit=1).quantities()

    @cached_property
    def solution(self) -> Working:
        chain, blocks = self.chain, self._work(self.arguments, limit=None).blocks
        body = blocks if self.function == "backprop" else blocks[1:]  # without its own heading
        return Working([Heading(f"Solution: {self.title}"), *body], lambda: list(chain))

    @property
    def question(self) -> Working:
        """The numbers and the conventions, with none of the answers."""
        if self.function == "backprop":
            blocks = _backprop(**self.arguments)
        elif self.function == "hopfield":
            blocks = _hopfield(**self.arguments)
        else:
            blocks = _row_by_row(self)
        return Working([Heading(self.title), *blocks])

    @property
    def answers(self) -> dict[str, float]:
        """Each number to work out, by name, in the order of working."""
        return {quantity.name: quantity.value + 0.0 for quantity in self.chain}

    def mark(self, answers: Mapping[str, float | None]) -> marking.Marks:
        """Mark answers, given by name. One that is left out, or is None, is a blank."""
        if not isinstance(answers, Mapping):
            raise ValueError(f"The answers are {answers!r:.60}. Give a dict of names and numbers.")
        names = self.answers
        for name in answers.keys() - names.keys():
            raise ValueError(
                f"This exercise has no {name!r:.60}. It asks for {text.some(names, 5)}."
            )
        given = {name: check_number(name, n) for name, n in answers.items() if n is not None}
        return marking.mark(self.chain, {q: given[q.name] for q in self.chain if q.name in given})

    def _work(self, arguments: Arguments, limit: int | None) -> Working:
        work: Callable[..., Working] = getattr(explain, self.function)
        return work(**arguments, limit=limit, every_row=True)

    def __repr__(self) -> str:
        return f"<Exercise {self.title!r}: print its .question>"


def _cut_short(arguments: Arguments) -> Arguments:
    """Leave out the epochs that no sheet has room for, so that a long run is refused at once."""
    rows, model = len(arguments.get("X") or arguments.get("x") or [0]), arguments.get("model")
    within_reason(rows * arguments.get("epochs", 1))  # each row has at least one number to find
    too_many = MOST_QUANTITIES // rows + 1
    if model is None or (getattr(model, "max_epochs", None) or 1) <= too_many:
        return arguments
    return arguments | {"model": replace(model, max_epochs=too_many)}


def exercise(kind: str, seed: int = 0) -> Exercise:
    """Set a question that takes about ten minutes on paper. A seed always gives the same one."""
    if kind not in list(KINDS):
        raise ValueError(f"There is no exercise {kind!r:.60}. Choose from {text.some(KINDS)}.")
    (function, draw), dice = KINDS[kind], Dice(check_seed(seed))
    while True:
        task = Exercise(f"{kind}, seed {seed}", function, draw(dice))
        if suits(kind, task.chain):
            return task


def _row_by_row(task: Exercise) -> list[Block]:
    """Such a solution opens with its conventions, and then with any prototypes or kernel."""
    _, *opening = task.solution.blocks[: 3 if task.function in ("som", "lvq") else 2]
    X, roles = task.arguments["X"], [quantity.role for quantity in task.chain]
    epochs = max(1, roles.count("winner") // len(X), *(quantity.epoch for quantity in task.chain))
    words = f"Work through {text.count(epochs, 'epoch')}, a row at a time."
    words += " On a sheet, repeat what does not change."
    if "kernel" in roles:
        words = (
            f"{str(task.solution.blocks[2]).removesuffix(':')}, comes first: K(1 2) is for rows 1 "
            f"and 2. A score is the sum of alpha*y*K over the rows, plus any bias. {words}"
        )
    columns: dict[str, Iterable[object]] = {"x": map(_numbers, X)}
    if task.function != "som":
        columns["target" if task.function == "adaline" else "class"] = task.arguments["y"]
    return [*opening, _numbered("row", columns), words]


def _backprop(
    network: Network, x: Sequence[Any], target: Any = None, **options: Any
) -> list[Block]:
    threshold, names = options.get("threshold"), unit_names(network)
    bias, sign = ("threshold", -1) if threshold else ("bias", 1)
    units: list[list[object]] = [["unit", "inputs", "weights", bias, "activation"]]
    for layer, sources, own in zip(network.layers, names, names[1:]):
        for name, weights, b in zip(own, layer.weights, layer.biases):
            shown = text.number(sign * b, 10)
            units.append([name, text.some(sources), _numbers(weights), shown, layer.activation])
    several = isinstance(x[0], Iterable)
    rows = {"x": x, "target": target} if target is not None else {"x": x}
    columns = {name: map(_numbers, row if several else [row]) for name, row in rows.items()}
    task = f"A unit's net input is w.x {'-' if threshold else '+'} {bias}. Run the network forward."
    if target is not None:
        task += f" The loss is {LOSSES[network.loss_name]}."
    if target is not None and all(layer.activation != "step" for layer in network.layers):
        delta, epochs = options.get("delta", "output-target"), options.get("epochs", 1)
        rule = "The gradient for a weight is delta*input, and its new value is old - rate*gradient"
        if delta == "target-output":
            rule = "A weight's change is rate*delta*input"
        if momentum := options.get("momentum"):
            rule = f"A weight's change is {'-' if delta == 'output-target' else ''}rate*delta*input"
            rule += f" + {text.number(momentum)}*(its last change)"
        learns = f"a weight on an input of {sign}" if options.get("learn_bias", True) else "fixed"
        steps = f" on each row, for {text.count(epochs, 'epoch')}," if several or epochs > 1 else ""
        task += (
            f" Then take a step of backpropagation{steps} at a rate of "
            f"{text.number(options.get('learning_rate', 0.5))}. An output's delta has the sign of "
            f"{delta.replace('-', ' - ')}. {rule}. A {bias} is {learns}."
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
