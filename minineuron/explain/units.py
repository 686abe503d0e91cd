"""The run of a perceptron, Hebb's rule or Adaline, row by row. The model is left as it is.

limit      a longer run shows its start and its end; 0 or None shows all of it
every_row  show each row presented, with its output and error, and not only the updates
digits     how many decimals to show
threshold  show a threshold, which is subtracted, in place of the bias
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import Any

from minineuron.explain import unit_steps as steps
from minineuron.explain.layout import Block, Cells, check_model, matrix
from minineuron.explain.quantities import Quantity, derive, given, products, within_reason
from minineuron.explain.unit_steps import Unit
from minineuron.explain.unit_table import Presented, UnitTable
from minineuron.explain.working import Working
from minineuron.models.adaline import Adaline, Hebb
from minineuron.models.dual import DualPerceptron
from minineuron.models.multiclass import MulticlassPerceptron
from minineuron.models.perceptron import Perceptron
from minineuron.models.shared.conventions import gap_for
from minineuron.support import text
from minineuron.support.checks import Rows, Values

Perceptrons = Perceptron | DualPerceptron | MulticlassPerceptron

TIES = {"mistake": "is a mistake", "positive": "fires", "negative": "does not fire"}
MOST_GRAM_ROWS = 12


def perceptron(
    model: Perceptrons, X: Rows, y: Values, limit: int | None = 30, **shown: Any
) -> Working:
    """Work through the updates of `model.fit(X, y)`. Takes `every_row`, `digits`, `threshold`."""
    check_model(model, Perceptron, DualPerceptron, MulticlassPerceptron)
    if isinstance(model, MulticlassPerceptron):
        return MulticlassTable(model, X, y, limit, **shown).working()
    table = DualTable if isinstance(model, DualPerceptron) else PerceptronTable
    return table(model, X, y, limit, **shown).working()


def hebb(model: Hebb, X: Rows, y: Values, limit: int | None = 30, **shown: Any) -> Working:
    """Work through Hebb's rule, showing every row. Takes the same options as `perceptron`."""
    check_model(model, Hebb)
    return HebbTable(model, X, y, limit, **shown).working()


def adaline(model: Adaline, X: Rows, y: Values, limit: int | None = 30, **shown: Any) -> Working:
    """Work through LMS or the delta rule, as `hebb` does Hebb's. Here y may be continuous."""
    check_model(model, Adaline)
    return AdalineTable(model, X, y, limit, **shown).working()


class PerceptronTable(UnitTable):
    model: Perceptron | DualPerceptron
    title = "The perceptron"

    def prepare(self) -> None:
        self.by_error = isinstance(self.model, Perceptron) and self.model.rule == "error"
        self.gap = gap_for("error" if self.by_error else "sign", self.classes)
        self.zero_one = self.by_error and self.gap == 1  # targets are 0 and 1, and not -1 and +1

    def rule(self) -> tuple[str, str]:
        margin, rate = text.number(self.model.margin), self.show.term(self.rate)
        tie = f"a score of 0 {TIES[self.model.tie]}"
        if self.model.margin:
            tie = f"a score from -{margin} to {margin} is in the dead zone, and a mistake"
        coded = self.coded("y")
        if self.by_error:
            coded = self.coded("The target", *(("+1", "-1") if self.gap == 2 else ("1", "0")))
        if self.zero_one and set(self.labels) == {1}:
            coded += " (If the other class is -1, say so: classes=[-1, 1], or --classes -1,1.)"
        update = f"At each mistake, {self.add('y')}"
        if self.by_error:
            update = f"The error is target - output. At each row, {self.add('error')}"
        elif self.every_row:
            update += " The error is y at a mistake, and 0 otherwise."
        return f"{coded} The rate is {rate}, and {tie}.", update

    def present(self, tag: str, units: list[Unit], index: int, epoch: int) -> Presented:
        x, [unit] = self.x(index), units
        score = unit.score(f"{tag} score", x, epoch)
        error = self.error(tag, score, index)
        after = unit.updated(tag, x, error, self.rate)
        line = self.row(index) | self.scored(unit, score) | self.verdict(score, error, index)
        return [after], [score, error, *after.learned()], [line | self.new(after)]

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


class MulticlassTable(UnitTable):
    model: MulticlassPerceptron
    title = "The multiclass perceptron"

    def rule(self) -> tuple[str, str]:
        wins = "The highest score wins: the first, in a tie."
        errors = "At a mistake, the error is +1 for the true class and -1 for the winner."
        rate = self.show.term(self.rate)
        return f"The rate is {rate}. {wins}", f"{errors} For each, {self.add('error')}"

    def units(self, state: Any, typed: bool = False) -> list[Unit]:
        return [unit for line in state for unit in UnitTable.units(self, line, typed)]

    def state(self, units: list[Unit], typed: bool = False) -> str:
        states = [UnitTable.state(self, [unit], typed) for unit in units]
        return "; ".join(f"class {label!r}: {state}" for label, state in zip(self.classes, states))

    def present(self, tag: str, units: list[Unit], index: int, epoch: int) -> Presented:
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
        return after, [*scores, *errors, *learned], lines


class DualTable(PerceptronTable):
    model: DualPerceptron
    title = "The dual perceptron"
    change = "the rate to that row's alpha"

    def prepare(self) -> None:
        super().prepare()
        self.kernel = self.model.kernel_for(self.points)
        self.gram = cache(self._gram)

    def about_start(self) -> str:
        if not self.model.learn_bias:
            return "Every alpha starts at 0, and there is no bias."
        return f"Every alpha, and {'the threshold' if self.threshold else 'b'}, starts at 0."

    def above(self) -> list[Block]:
        shown: Sequence[int] = range(len(self.points))
        part = ""
        if len(shown) > MOST_GRAM_ROWS:
            shown = _support(self.end[0])[:MOST_GRAM_ROWS]
            part = f", for {len(shown)} of the rows that carry weight"
        formula = self._formula("a.b", "|a - b|^2")
        caption = f"The Gram matrix of the {self.kernel.name} kernel, K(a, b) = {formula}{part}:"
        return [caption, matrix("K", shown, lambda i, j: self.show.term(self.entry(i, j)))]

    def first_quantities(self) -> list[Quantity]:
        rows = range(len(self.points))
        within_reason(len(rows) ** 2 // 2)
        return [self.entry(i, j) for i in rows for j in rows[i:]]

    def state(self, units: list[Unit], typed: bool = False) -> str:
        [tally], show = units, self.show.result
        support = _support(tally)
        alphas = text.some((f"row {i + 1}: {show(tally.weights[i].value)}" for i in support), 25)
        bias = f"{tally.symbol} = {show(tally.bias.value)}, and " if tally.learn_bias else ""
        return f"{bias}an alpha above 0 on {len(support):,} of {len(self.points):,} rows ({alphas})"

    def present(self, tag: str, units: list[Unit], index: int, epoch: int) -> Presented:
        [tally] = units
        # On a sheet, an alpha that has been worked out stays in the sum, since it may be wrong.
        used = [i for i, alpha in enumerate(tally.weights) if alpha.value or alpha.inputs]
        signs, kernel = [given(self.sign(i)) for i in used], [self.entry(i, index) for i in used]
        part = replace(tally, weights=[tally.weights[i] for i in used])
        score = steps.dual_score(tag, part, signs, kernel, epoch)
        error, alphas = self.error(tag, score, index), list(tally.weights)
        name, y = f"{tag} new alpha{index + 1}", given(self.sign(index))
        alphas[index] = steps.new_alpha(name, alphas[index], error, y, self.rate)
        after = replace(tally, weights=alphas, bias=tally.new_bias(tag, error, self.rate))
        line = self.row(index) | self.scored(tally, score, "score = sum of alpha*y*K")
        line |= self.verdict(score, error, index) | self.new(after, "new alphas")
        changed = replace(after, weights=[alphas[index]]).learned()
        return [after], [score, error, *changed], [line]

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


class HebbTable(UnitTable):
    model: Hebb
    title = "Hebb's rule"
    always_updates = True

    def rule(self) -> tuple[str, str]:
        rate = self.show.term(self.rate)
        return f"{self.coded('y')} The rate is {rate}.", f"At every row, {self.add('y')}"

    def present(self, tag: str, units: list[Unit], index: int, epoch: int) -> Presented:
        x, y = self.x(index), self.sign(index)
        after = units[0].updated(tag, x, given(y), self.rate)
        change = self.show.vector(self.rate.value * y * value.value for value in x)
        line: Cells = {"x": self.show.terms(x), "y": f"{y:+.0f}", "rate*y*x": change}
        return [after], after.learned(), [line | self.new(after)]


class AdalineTable(UnitTable):
    model: Adaline
    title = "Adaline"
    always_updates = True

    def prepare(self) -> None:
        self.targets = self.model.targets(self.labels)[1]

    def rule(self) -> tuple[str, str]:
        activation, factor = self.model.activation, self.model.loss_factor()
        output = "the net input" if activation == "identity" else f"{activation}(net input)"
        delta = "2*error" if factor == 2 else "error"
        if activation != "identity":
            delta += f" * {steps.SLOPES[activation].format(output='output')}"
        words = f"The rate is {self.show.term(self.rate)}. The output is {output}, and a row's "
        words += "error is target - output."
        if self.targets != self.labels:
            high, low = f"{max(self.targets):g}", f"{min(self.targets):g}"
            words = f"{self.coded('The target', high, low)} {words}"
        if delta == "error":
            return words, f"At every row, {self.add('error')}"
        return f"{words} Its delta is {delta}.", f"At every row, {self.add('delta')}"

    def outcome(self) -> str:
        loss = "error^2/2" if self.model.loss_factor() == 1 else "error^2"
        return f"{super().outcome()} That is the mean of {loss} over the rows, at the last weights."

    def present(self, tag: str, units: list[Unit], index: int, epoch: int) -> Presented:
        x, [unit], target = self.x(index), units, given(self.targets[index])
        score = unit.score(f"{tag} net input", x, epoch)
        working = steps.lms(tag, score, target, self.model.activation, self.model.loss_factor())
        after = unit.updated(tag, x, working.get("delta", working["error"]), self.rate)
        line: Cells = {"x": self.show.terms(x), "target": self.show.term(target)}
        line |= self.scored(unit, score, "net input = w.x")
        for column, quantity in working.items():
            line[column] = self.show.result(quantity.value)
            if quantity.role == "error":
                line["error^2"] = self.show.result(quantity.value * quantity.value)
        quantities = [score, *working.values(), *after.learned()]
        return [after], quantities, [line | self.new(after)]
