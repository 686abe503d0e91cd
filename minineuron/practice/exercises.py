"""An exercise: a question, its worked solution, and the marking of anyone's answers.

>>> task = exercise("perceptron", seed=1)
>>> marks = task.mark(task.answers | {"epoch 1 row 1 new b": 7})
>>> marks.right, marks.total, marks.first_wrong
(39, 40, 'epoch 1 row 1 new b')
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from minineuron import explain
from minineuron.explain.layout import MOST_QUANTITIES, Heading, Working, within_reason
from minineuron.explain.quantities import Quantities
from minineuron.practice import marking
from minineuron.practice.seeded import KINDS, Arguments, Dice, suits
from minineuron.support import text
from minineuron.support.checks import check_number, check_seed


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
    def _whole(self) -> Working:
        within_reason(len(self.chain))  # first, since a run that is too long might never end
        return self._work(self.arguments, limit=None)

    @property
    def solution(self) -> Working:
        blocks = self._whole.blocks
        body = blocks if self.function == "backprop" else blocks[1:]  # without its own heading
        return Working([Heading(f"Solution: {self.title}"), *body], lambda: self.chain)

    @property
    def question(self) -> Working:
        """The numbers and the conventions, with none of the answers."""
        return Working([Heading(self.title), *self._whole.question()])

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
            raise ValueError(f"This exercise has no {name!r:.60}. Use the names in its .answers.")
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
