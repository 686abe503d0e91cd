"""The tables of the perceptron and the multiclass perceptron."""

from dataclasses import dataclass

from minineuron.explain import unit_steps as steps
from minineuron.explain.layout import Cells
from minineuron.explain.quantities import Quantity
from minineuron.explain.unit_steps import Unit
from minineuron.explain.unit_table import Presented, UnitTable
from minineuron.models.dual import DualPerceptron
from minineuron.models.multiclass import MulticlassPerceptron
from minineuron.models.perceptron import Perceptron
from minineuron.models.shared.conventions import gap_for
from minineuron.support import text

TIES = {"mistake": "is a mistake", "positive": "fires", "negative": "does not fire"}


@dataclass
class PerceptronTable(UnitTable):
    model: Perceptron | DualPerceptron

    title = "The perceptron"

    @property
    def by_error(self) -> bool:
        return isinstance(self.model, Perceptron) and self.model.rule == "error"

    @property
    def gap(self) -> float:
        return gap_for("error" if self.by_error else "sign", self.classes)

    def conventions(self) -> str:
        margin, rate = text.number(self.model.margin), self.show.term(self.rate)
        tie = f"a score of 0 {TIES[self.model.tie]}"
        if self.model.margin:
            tie = f"a score from -{margin} to {margin} is in the dead zone, and a mistake"
        coded = self.coded("y")
        if self.by_error:
            coded = self.coded("The target", *(("+1", "-1") if self.gap == 2 else ("1", "0")))
        if self.by_error and self.gap == 1 and set(self.labels) == {1}:
            coded += " (If the other class is -1, say so: classes=[-1, 1], or --classes -1,1.)"
        return f"{coded} The rate is {rate}, and {tie}."

    def rule(self, start: list[Unit]) -> str:
        update = f"At each mistake, {self.add('y', start[0])}{self.about_errors()}"
        if self.by_error:
            update = f"The error is target - output. At each row, {self.add('error', start[0])}"
        return f"{self.conventions()} Start from {self.state(start, typed=True)}. {update}"

    def about_errors(self) -> str:
        return " The error is y at a mistake, and 0 otherwise." * self.every_row

    def present(self, tag: str, units: list[Unit], index: int) -> Presented:
        x, [unit] = self.x(index), units
        score = unit.score(f"{tag} score", x)
        error = self.error(tag, score, index)
        after = unit.updated(tag, x, error, self.rate)
        line = self.row(index) | self.scored(unit, score) | self.verdict(score, error, index)
        return Presented([after], [score, error, *after.learned()], [line | self.new(after)])

    def error(self, tag: str, score: Quantity, index: int) -> Quantity:
        tie, margin = self.model.tie, self.model.margin
        return steps.mistake(tag, score, self.sign(index), tie, margin, self.gap)

    def target(self, index: int) -> float:
        return max(self.sign(index), 0.0) if self.by_error and self.gap == 1 else self.sign(index)

    def written(self, output: float) -> str:
        return (
            f"{output:+.0f}" if output and not (self.by_error and self.gap == 1) else f"{output:g}"
        )

    def row(self, index: int) -> Cells:
        name = "target" if self.by_error else "y"
        return {"x": self.show.terms(self.x(index)), name: self.written(self.target(index))}

    def verdict(self, score: Quantity, error: Quantity, index: int) -> Cells:
        sign, margin = self.sign(index), self.model.margin
        if self.by_error:
            output = self.target(index) - error.value
        elif self.every_row:
            wrong = steps.mistake("", score, -sign, self.model.tie, margin, 1.0).value == 0
            output = -sign if wrong else 0.0 if error.value else sign
        else:
            side = f"should be {'>' if sign > 0 else '<'} {text.number(sign * margin)}"
            return {"mistake": "on the line" if score.value == 0 else side}
        return {"output": self.written(output), "error": self.written(error.value)}


@dataclass
class MulticlassTable(UnitTable):
    model: MulticlassPerceptron

    title = "The multiclass perceptron"

    def rule(self, start: list[Unit]) -> str:
        return (
            f"The rate is {self.show.term(self.rate)}. The highest score wins: the first, in a "
            f"tie. Start from {self.state(start, typed=True)}. At a mistake, the error is +1 for "
            f"the true class and -1 for the winner. For each, {self.add('error', start[0])}"
        )

    def state(self, units: list[Unit], typed: bool = False) -> str:
        states = [UnitTable.state(self, [unit], typed) for unit in units]
        return "; ".join(f"class {label!r}: {state}" for label, state in zip(self.classes, states))

    def present(self, tag: str, units: list[Unit], index: int) -> Presented:
        x, tags = self.x(index), [f"{tag} class {label}" for label in self.classes]
        scores = [unit.score(f"{name} score", x) for name, unit in zip(tags, units)]
        errors = steps.multiclass_errors(tags, scores, self.classes.index(self.labels[index]))
        after = [u.updated(name, x, e, self.rate) for name, u, e in zip(tags, units, errors)]
        lines: list[Cells] = [
            {"class": label, **self.scored(unit, score)}
            | {"error": f"{error.value:+.0f}" if error.value else "0", **self.new(unit)}
            for label, unit, score, error in zip(self.classes, after, scores, errors)
        ]
        lines[0] = {"x": self.show.terms(x), "true class": self.labels[index], **lines[0]}
        learned = [quantity for unit in after for quantity in unit.learned()]
        return Presented(after, [*scores, *errors, *learned], lines)
