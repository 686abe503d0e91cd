"""The run of a perceptron, Hebb's rule or Adaline, row by row. The model is left as it is.

limit      a longer run shows its start and its end; 0 or None shows all of it
every_row  show each row presented, with its output and error, and not only the updates
digits     how many decimals to show
threshold  show a threshold, which is subtracted, in place of the bias
"""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from typing import Any

from minineuron.adaline import error_signal
from minineuron.explain import unit_steps as steps
from minineuron.explain.layout import Block, Cells, Working, check_model, matrix
from minineuron.explain.quantities import Quantity, derive, given, products
from minineuron.explain.unit_steps import Unit
from minineuron.explain.walkthrough import Presented, Walkthrough
from minineuron.models.adaline import Adaline, Hebb
from minineuron.models.dual import DualPerceptron
from minineuron.models.multiclass import MulticlassPerceptron
from minineuron.models.perceptron import Perceptron
from minineuron.models.shared.conventions import gap_for
from minineuron.models.shared.training import Visit
from minineuron.perceptron import multiclass_errors
from minineuron.support import text
from minineuron.support.checks import Rows, Values

Perceptrons = Perceptron | DualPerceptron | MulticlassPerceptron

TIES = {"mistake": "is a mistake", "positive": "fires", "negative": "does not fire"}
ORDERS = {
    "sweep": "taken in order",
    "restart": "taken from the first again after each update",
    "shuffle": "shuffled for each epoch",
}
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


class UnitTable(Walkthrough):
    """What the single units share: how to write their weights, their score and their update."""

    change = "rate*{}*x to w"  # what an update adds, given the name of its signal

    def prepare(self) -> None:
        self.classes = self.model.classes_
        self.rate = given(self.model.learning_rate or self.model.learning_rate_)
        self.end = self.units(self.ends.last.after if self.ends.total else self.first)

    @abstractmethod
    def rule(self) -> tuple[str, str]:
        """State the conventions, and the update."""

    def opening(self) -> list[Block]:
        order, (conventions, update) = ORDERS[getattr(self.model, "order", "sweep")], self.rule()
        return [f"{self.about_rows()}, {order}. {conventions} {self.about_start()} {update}"]

    def ending(self) -> list[Block]:
        training, ends_with = self.model.training_, f"It ends with {self.state(self.end)}."
        keeps_best = getattr(self.model, "keep", "last") == "best"
        if training.stop != "converged" and training.epochs > 1 and keeps_best:
            ends_with += " A fitted model keeps its best epoch instead."
        return [str(training), ends_with]

    def about_start(self) -> str:
        return f"Start from {self.state(self.start, typed=True)}."

    def units(self, state: Any, typed: bool = False) -> list[Unit]:
        weights, bias, *_ = state
        return [Unit.of(weights, bias, self.threshold, self.model.learn_bias, typed)]

    def state(self, units: list[Unit], typed: bool = False) -> str:
        [unit] = units
        write = self.show.term if typed else lambda quantity: self.show.result(quantity.value)
        weights = self.show.terms(unit.weights) if typed else self.new(unit)["new w"]
        if unit.unbiased:
            return f"w = {weights}, and no bias"
        fixed = ", which is not learned" if typed and not unit.learn_bias else ""
        return f"w = {weights}, {unit.symbol} = {write(unit.bias)}{fixed}"

    def sign(self, index: int) -> float:
        return 1.0 if self.labels[index] == self.classes[1] else -1.0

    def coded(self, name: str, high: str = "+1", low: str = "-1") -> str:
        first, second = self.classes
        return f"{name} is {high} for class {second!r} and {low} for class {first!r}."

    def add(self, signal: str) -> str:
        to_w = self.change.format(signal)
        if not self.model.learn_bias:
            return f"add {to_w}."
        if self.threshold:
            return f"add {to_w}, and take rate*{signal} from the threshold."
        return f"add {to_w}, and rate*{signal} to b."

    def scored(self, unit: Unit, score: Quantity, name: str = "score = w.x") -> Cells:
        return {name + unit.plus(unit.symbol): self.show.worked(score)}

    def new(self, unit: Unit, name: str = "new w") -> Cells:
        bias = {f"new {unit.symbol}": self.show.result(unit.bias.value)} if unit.learn_bias else {}
        return {name: self.show.vector(weight.value for weight in unit.weights), **bias}


class PerceptronTable(UnitTable):
    model: Perceptron | DualPerceptron
    title = "The perceptron"

    def prepare(self) -> None:
        super().prepare()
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

    def present(self, tag: str, units: list[Unit], visit: Visit[Any]) -> Presented:
        index, x, [unit] = visit.index, self.x(visit.index), units
        score = unit.score(f"{tag} score", x, visit.epoch)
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

    def present(self, tag: str, units: list[Unit], visit: Visit[Any]) -> Presented:
        x, truth = self.x(visit.index), self.labels[visit.index]
        tags, target = [f"{tag} class {label}" for label in self.classes], self.classes.index(truth)
        scores = [unit.score(f"{name} score", x, visit.epoch) for name, unit in zip(tags, units)]
        errors = [_class_error(name, n, scores, target) for n, name in enumerate(tags)]
        after = [u.updated(name, x, e, self.rate) for name, u, e in zip(tags, units, errors)]
        lines: list[Cells] = [
            {"class": label, **self.scored(unit, score)}
            | {"error": f"{error.value:+.0f}" if error.value else "0", **self.new(unit)}
            for label, unit, score, error in zip(self.classes, after, scores, errors)
        ]
        lines[0] = {"x": self.show.terms(x), "true class": truth, **lines[0]}
        learned = [quantity for unit in after for quantity in unit.learned()]
        return after, [*scores, *errors, *learned], lines


def _class_error(tag: str, unit: int, scores: list[Quantity], target: int) -> Quantity:
    high, low = (0, 1) if unit == target else (-1, 0)
    return derive(
        f"{tag} error",
        "error",
        lambda scores: multiclass_errors(scores, target)[unit],
        lambda scores: f"{high} if {scores[unit]} wins among {', '.join(scores)} else {low}",
        scores=scores,
    )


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

    def about_gram(self) -> str:
        formula = self._formula("u.v", "|u - v|^2")
        return f"The Gram matrix of the {self.kernel.name} kernel, K(u, v) = {formula}"

    def body(self) -> list[Block]:
        shown = range(min(len(self.points), MOST_GRAM_ROWS))
        part = f", for the first {len(shown)} rows" if len(shown) < len(self.points) else ""
        gram = matrix("K", shown, lambda i, j: self.show.term(self.entry(i, j)))
        return [f"{self.about_gram()}{part}:", gram, *super().body()]

    def question(self) -> list[Block]:
        *data, task = super().question()
        score = "A score is the sum of alpha*y*K over the rows, plus any bias."
        first = f"{self.about_gram()}, comes first: K(1 2) is for rows 1 and 2."
        return [*data, f"{first} {score} {task}"]

    def quantities(self) -> Iterator[Quantity]:
        rows = range(len(self.points))
        yield from (self.entry(i, j) for i in rows for j in rows[i:])
        yield from super().quantities()

    def state(self, units: list[Unit], typed: bool = False) -> str:
        [tally], show = units, self.show.result
        support = [index for index, alpha in enumerate(tally.weights) if alpha.value]
        alphas = text.some((f"row {i + 1}: {show(tally.weights[i].value)}" for i in support), 25)
        bias = f"{tally.symbol} = {show(tally.bias.value)}, and " if tally.learn_bias else ""
        return f"{bias}an alpha above 0 on {len(support):,} of {len(self.points):,} rows ({alphas})"

    def present(self, tag: str, units: list[Unit], visit: Visit[Any]) -> Presented:
        index, [tally] = visit.index, units
        # On a sheet, an alpha that has been worked out stays in the sum, since it may be wrong.
        used = [i for i, alpha in enumerate(tally.weights) if alpha.value or alpha.inputs]
        signs, kernel = [given(self.sign(i)) for i in used], [self.entry(i, index) for i in used]
        part = replace(tally, weights=[tally.weights[i] for i in used])
        score = steps.dual_score(tag, part, signs, kernel, visit.epoch)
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


class HebbTable(UnitTable):
    model: Hebb
    title = "Hebb's rule"
    always_updates = True

    def rule(self) -> tuple[str, str]:
        rate = self.show.term(self.rate)
        return f"{self.coded('y')} The rate is {rate}.", f"At every row, {self.add('y')}"

    def present(self, tag: str, units: list[Unit], visit: Visit[Any]) -> Presented:
        x, y = self.x(visit.index), self.sign(visit.index)
        after = units[0].updated(tag, x, given(y), self.rate)
        change = self.show.vector(self.rate.value * y * value.value for value in x)
        line: Cells = {"x": self.show.terms(x), "y": f"{y:+.0f}", "rate*y*x": change}
        return [after], after.learned(), [line | self.new(after)]


class AdalineTable(UnitTable):
    model: Adaline
    title = "Adaline"
    label = "target"
    always_updates = True

    def prepare(self) -> None:
        super().prepare()
        self.targets, self.factor = self.model.targets(self.labels)[1], self.model.loss_factor()
        self.delta = "2*{error}" if self.factor == 2 else "{error}"
        if self.model.activation != "identity":
            self.delta += f" * {steps.SLOPES[self.model.activation]}"

    def rule(self) -> tuple[str, str]:
        activation, delta = self.model.activation, self.delta.format(error="error", output="output")
        output = "the net input" if activation == "identity" else f"{activation}(net input)"
        words = f"The rate is {self.show.term(self.rate)}. The output is {output}, and a row's "
        words += "error is target - output."
        if self.targets != self.labels:
            high, low = f"{max(self.targets):g}", f"{min(self.targets):g}"
            words = f"{self.coded('The target', high, low)} {words}"
        if delta == "error":
            return words, f"At every row, {self.add('error')}"
        return f"{words} Its delta is {delta}.", f"At every row, {self.add('delta')}"

    def ending(self) -> list[Block]:
        (stop, ends_with), loss = super().ending(), "error^2/2" if self.factor == 1 else "error^2"
        return [f"{stop} That is the mean of {loss} over the rows, at the last weights.", ends_with]

    def present(self, tag: str, units: list[Unit], visit: Visit[Any]) -> Presented:
        x, [unit], target = self.x(visit.index), units, given(self.targets[visit.index])
        activation, show = self.model.activation, self.show
        working = [unit.score(f"{tag} net input", x, visit.epoch)]
        line: Cells = {"x": show.terms(x), "target": show.term(target)}
        line |= self.scored(unit, working[0], "net input = w.x")
        if activation != "identity":
            working.append(steps.output(f"{tag} output", working[0], activation))
            line["output"] = show.result(working[-1].value)
        a, minus = working[-1], "{target} - {output}".format
        e = derive(f"{tag} error", "error", error_signal, minus, target=target, output=a)
        working.append(e)
        line |= {"error": show.result(e.value), "error^2": show.result(e.value * e.value)}

        def delta(error: float, output: float) -> float:
            return self.factor * error_signal(output, output + error, activation)

        if self.delta != "{error}":
            name, formula = f"{tag} delta", self.delta.format
            working.append(derive(name, "output delta", delta, formula, error=e, output=a))
            line["delta"] = show.result(working[-1].value)
        after = unit.updated(tag, x, working[-1], self.rate)
        return [after], working + after.learned(), [line | self.new(after)]
