"""An exercise: a question, its worked solution, and the marking of anyone's answers.

>>> task = exercise("perceptron", seed=1)
>>> marks = task.mark(task.answers | {"epoch 1 row 1 new b": 7})
>>> marks.right, marks.total, marks.first_wrong
(39, 40, 'epoch 1 row 1 new b')
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from minineuron import explain
from minineuron.explain.layout import Heading
from minineuron.explain.quantities import Quantities
from minineuron.explain.working import Working
from minineuron.practice import marking
from minineuron.practice.questions import wording
from minineuron.practice.seeded import KINDS, Arguments, Dice, suits
from minineuron.support.checks import check_number, check_seed
from minineuron.support.text import some


@dataclass(frozen=True, eq=False, repr=False)
class Exercise:
    """`function` names the one in `explain` that works it out from the `arguments`."""

    title: str
    function: str
    arguments: Arguments

    @cached_property
    def _working(self) -> Working:
        digits = 4 if self.function == "backprop" else None
        work = getattr(explain, self.function)
        working: Working = work(**self.arguments, limit=None, every_row=True, digits=digits)
        return working

    @cached_property
    def chain(self) -> Quantities:
        return self._working.quantities()

    @property
    def question(self) -> Working:
        return Working(
            [Heading(self.title), *wording(self.function, self.arguments, self._working)]
        )

    @property
    def solution(self) -> Working:
        blocks = self._working.blocks[self.function != "backprop" :]  # less its own title
        return Working([Heading(f"Solution: {self.title}"), *blocks], self._working.quantities)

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
            raise ValueError(f"This exercise has no {name!r:.60}. It asks for {some(names, 5)}.")
        given = {name: check_number(name, n) for name, n in answers.items() if n is not None}
        return marking.mark(self.chain, {q: given[q.name] for q in self.chain if q.name in given})

    def __repr__(self) -> str:
        return f"<Exercise {self.title!r}: print its .question>"


def exercise(kind: str, seed: int = 0) -> Exercise:
    """Set a question that takes about ten minutes on paper. A seed always gives the same one."""
    if kind not in list(KINDS):
        raise ValueError(f"There is no exercise {kind!r:.60}. Choose from {some(KINDS)}.")
    (function, draw), dice = KINDS[kind], Dice(check_seed(seed))
    while True:
        task = Exercise(f"{kind}, seed {seed}", function, draw(dice))
        if suits(kind, task.chain):
            return task
