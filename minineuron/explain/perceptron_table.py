"""The tables of the three perceptrons: plain, multiclass and dual."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

from minineuron.explain import unit_steps as steps
from minineuron.explain.layout import Block, Cells, Table
from minineuron.explain.quantities import Quantity, derive, given, products
from minineuron.explain.unit_steps import Unit
from minineuron.explain.unit_table import Presented, UnitTable
from minineuron.models.dual import DualPerceptron
from minineuron.models.multiclass import MulticlassPerceptron
from minineuron.models.perceptron import Perceptron
from minineuron.models.shared.conventions import gap_for
from minineuron.support import text

TIES = {"mistake": "is a mistake", "positive": "fires", "negative": "does not fire"}
MOST_GRAM_ROWS = 12


@dataclass
class PerceptronTable(UnitTable):
    model: Perceptron | DualPerceptron

    title = "The perceptron"

    def __post_init__(self) -> None:
        self.by_error = isinstance(self.model, Perceptron) and self.model.rule == "error"
        self.gap = gap_for("error" if self.by_error else "sign", self.classes)
        self.zero_one = self.by_error and self.gap == 1  # targets are 0 and 1, and not -1 and +1

    def conventions(self) -> str:
        margin, rate = text.number(self.model.margin), self.show.term(self.rate)
        tie = f"a score of 0 {TIES[self.model.tie]}"
        if self.model.margin:
            tie = f"a score from -{margin} to {margin} is in the dead zone, and a mistake"
        coded = self.coded("y")
        if self.by_error:
            coded = self.coded("The target", *(("+1", "-1") if self.gap == 2 else ("1", "0")))
        if self.zero_one and set(self.labels) == {1}:
            coded += " (If the other class is -1, say so: classes=[-1, 1], or --classes -1,1.)"
        return f"{coded} The rate is {rate}, and {tie}."

    def rule(self, start: list[Unit]) -> str:
        update = f"At each mistake, {self.add('y', start[0])}{self.about_errors()}"
        if self.by_error:
            update = f"The error is target - output. At each row, {self.add('error', start[0])}"
        return f"{self.conventions()} Start from {self.state(start, typed=True)}. {update}"

    def about_errors(self) -> str:
        return " The error is y at a mistake, and 0 otherwise." if self.every_row else ""

    def present(self, tag: str, units: list[Unit], index: int, epoch: int = 0) -> Presented:
        x, [unit] = self.x(index), units
        score = unit.score(f"{tag} score", x, epoch)
        error = self.error(tag, score, index)
        after = unit.updated(tag, x, error, self.rate)
        line = self.row(index) | self.scored(unit, score) | self.verdict(score, error, index)
        return Presented([after], [score, error, *after.learned()], [line | self.new(after)])

    def error(self, tag: str, score: Quantity, index: int) -> Quantity:
        tie, margin = self.model.tie, self.model.margin
        return steps.mistake(tag, score, self.sign(index), tie, margin, self.gap)

    def target(self, index: int) -> float:
        return max(self.sign(index), 0.0) if self.zero_one else self.sign(index)

    def written(self, output: float) -> str:
        return f"{output:+.0f}" if output and not self.zero_one else f"{output:g}"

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

    def present(self, tag: str, units: list[Unit], index: int, epoch: int = 0) -> Presented:
        x, tags = self.x(index), [f"{tag} class {label}" for label in self.classes]
        scores = [unit.score(f"{name} score", x, epoch) for name, unit in zip(tags, units)]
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


@dataclass
class DualTable(PerceptronTable):
    model: DualPerceptron

    title = "The dual perceptron"

    def __post_init__(self) -> None:
        super().__post_init__()
        self.kernel = self.model.kernel_for(self.points)
        self.gram = cache(self._gram)

    def rule(self, start: list[Unit]) -> str:
        [tally] = start
        zero = "Every alpha starts at 0, and there is no bias"
        if tally.learn_bias:
            zero = f"Every alpha, and {'the threshold' if tally.threshold else 'b'}, starts at 0"
        update = self.add("y", tally, "the rate to that row's alpha")
        return f"{self.conventions()} {zero}. At each mistake, {update}{self.about_errors()}"

    def before(self, end: list[Unit]) -> list[Block]:
        few = len(self.points) <= MOST_GRAM_ROWS
        shown: Sequence[int] = range(len(self.points)) if few else _support(end[0])[:MOST_GRAM_ROWS]
        part = "" if few else f", for {len(shown)} of the rows that carry weight"
        rows = [[i + 1, *(self.show.term(self.entry(i, j)) for j in shown)] for i in shown]
        header = ["K", *(i + 1 for i in shown)]
        formula = self._formula("a.b", "|a - b|^2")
        caption = f"The Gram matrix of the {self.kernel.name} kernel, K(a, b) = {formula}{part}:"
        return [caption, Table([header, *rows], ">" * len(header))]

    def first_quantities(self) -> list[Quantity]:
        rows = range(len(self.points))
        return [self.entry(i, j) for i in rows for j in rows[i:]]

    def state(self, units: list[Unit], typed: bool = False) -> str:
        [tally], show = units, self.show.result
        support = _support(tally)
        alphas = text.some((f"row {i + 1}: {show(tally.weights[i].value)}" for i in support), 25)
        bias = f"{tally.symbol} = {show(tally.bias.value)}, and " if tally.learn_bias else ""
        return f"{bias}an alpha above 0 on {len(support):,} of {len(self.points):,} rows ({alphas})"

    def present(self, tag: str, units: list[Unit], index: int, epoch: int = 0) -> Presented:
        [tally] = units
        # On a sheet, an alpha that has been worked out stays in the sum, since it may be wrong.
        used = [i for i, alpha in enumerate(tally.weights) if alpha.value or alpha.inputs]
        score = steps.dual_score(
            tag,
            replace(tally, weights=[tally.weights[i] for i in used]),
            [given(self.sign(i)) for i in used],
            [self.entry(i, index) for i in used],
            epoch,
        )
        error, alphas = self.error(tag, score, index), list(tally.weights)
        name, y = f"{tag} new alpha{index + 1}", given(self.sign(index))
        alphas[index] = steps.new_alpha(name, alphas[index], error, y, self.rate)
        after = replace(tally, weights=alphas, bias=tally.new_bias(tag, error, self.rate))
        line = self.row(index) | self.scored(tally, score, "score = sum of alpha*y*K")
        line |= self.verdict(score, error, index) | self.new(after, "new alphas")
        changed = replace(after, weights=[alphas[index]]).learned()
        return Presented([after], [score, error, *changed], [line])

    def entry(self, i: int, j: int) -> Quantity:
        return self.gram(min(i, j), max(i, j))

    def _gram(self, i: int, j: int) -> Quantity:
        return derive(
            f"K({i + 1} {j + 1})",
            "kernel",
            lambda a, b: self.kernel.values(a, [b])[0],
            lambda a, b: self._formula(
                products(a, b), f"({' + '.join(map('({} - {})^2'.format, a, b))})"
            ),
            a=self.x(i),
            b=self.x(j),
        )

    def _formula(self, dot: str, squared_distance: str) -> str:
        gamma = text.number(self.kernel.gamma)
        if self.kernel.name == "polynomial":
            scaled = dot if gamma == "1" else f"{gamma}*({dot})"
            return f"({scaled} + 1)^{self.kernel.degree}"
        return f"exp(-{gamma}*{squared_distance})" if self.kernel.name == "rbf" else dot


def _support(tally: Unit) -> list[int]:
    return [index for index, alpha in enumerate(tally.weights) if alpha.value]
