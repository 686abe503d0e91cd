"""The run of a perceptron, Hebb's rule or Adaline, row by row. The model is left as it is.

limit      a longer run shows its start and its end; 0 or None shows all of it
every_row  show each row presented, with its output and error, and not only the updates
digits     how many decimals to show
threshold  show a threshold, which is subtracted, in place of the bias
batch      for Perceptron and Adaline: one step in each epoch, from the sum over all the rows
"""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from minineuron import dual
from minineuron.adaline import error_signal
from minineuron.explain import layout
from minineuron.explain import unit_steps as steps
from minineuron.explain.layout import Block, Cells, Ends, Heading, Table, Working, check_model
from minineuron.explain.quantities import Quantity, derive, given, products, total
from minineuron.explain.unit_steps import Unit
from minineuron.explain.walkthrough import Presented, Walkthrough
from minineuron.models.adaline import Adaline, Hebb
from minineuron.models.dual import DualPerceptron
from minineuron.models.multiclass import MulticlassPerceptron
from minineuron.models.perceptron import Perceptron
from minineuron.models.shared.conventions import gap_for, mistake_signal
from minineuron.models.shared.training import Visit
from minineuron.perceptron import multiclass_errors
from minineuron.rounding import net_input
from minineuron.support import text
from minineuron.support.checks import Rows, Values, check_flag
from minineuron.vectors import Vector

Perceptrons = Perceptron | DualPerceptron | MulticlassPerceptron
Judged = tuple[list[Quantity], Cells]  # a row's working, up to its error signal, and its line
BatchStep = tuple[Unit, list[Quantity], list[Block]]  # the new unit, the working, and its tables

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
    """Work through the updates of `model.fit(X, y)`. The options are at the top of this file."""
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


@dataclass
class UnitTable(Walkthrough):
    """What the single units share: how to write their weights, their score and their update."""

    threshold: bool = False
    batch: bool = False

    signal = "error"  # the name of what multiplies x in an update
    change = "rate*{}*x to w"  # what an update adds, given that name
    score_is = "score = w.x"

    def __post_init__(self) -> None:
        summable = isinstance(self.model, (Perceptron, Adaline)) and self.model.order == "sweep"
        if check_flag("batch", self.batch) and not summable:
            raise ValueError("batch is for Perceptron and Adaline, with no order. Leave it out.")
        self.every_row = self.every_row or self.batch
        check_flag("threshold", self.threshold)
        super().__post_init__()
        self.classes = self.model.classes_
        self.rate = given(self.model.learning_rate or self.model.learning_rate_)

    @abstractmethod
    def rule(self) -> tuple[str, str]:
        """State the conventions, and the update."""

    def judge(self, tag: str, unit: Unit, x: list[Quantity], index: int, epoch: int) -> Judged:
        raise NotImplementedError

    def present(self, tag: str, units: list[Unit], visit: Visit[Any]) -> Presented:
        x, [unit] = self.x(visit.index), units
        working, line = self.judge(tag, unit, x, visit.index, visit.epoch)
        after = unit.updated(tag, x, working[-1], self.rate)
        return [after], working + after.learned(), [line | self.new(after)]

    def working(self) -> Working:
        if not self.batch:
            return super().working()
        ends = Ends(self.batch_steps(linked=False), self.limit)
        epochs, end = text.count(ends.total, "epoch"), self.state([ends.last[0]])
        blocks = [Heading(self.title), *self.opening(), *ends.blocks(lambda _, s: s[2], "epochs")]
        return Working(
            [*blocks, f"After {epochs}, it ends with {end}."],
            lambda: (q for _, found, _ in self.batch_steps(linked=True) for q in found),
            lambda: [*self.opening(), self.data(), f"Work through {epochs}."],
        )

    def batch_steps(self, linked: bool) -> Iterator[BatchStep]:
        """Yield a step for each epoch. Unless they are `linked`, each forgets the one before."""
        [unit], signal = self.start, self.signal
        names = [*(f"{signal}*x{n + 1}" for n in range(len(unit.weights))), signal]
        for epoch in range(1, self.model.max_epochs + 1):
            layout.check_size(epoch * len(self.rows) * len(names))
            found, lines, rows = [], [], []
            for index in range(len(self.rows)):
                tag, x = f"epoch {epoch} row {index + 1}", self.x(index)
                working, line = self.judge(tag, unit, x, index, epoch)
                terms = [steps.term(f"{tag} {name}", working[-1], a) for name, a in zip(names, x)]
                found += working + terms
                lines.append(line | {f"{signal}*x": self.show.vector(q.value for q in terms)})
                rows.append([*terms, working[-1]])
            columns = zip(names, zip(*rows), unit.learned())
            sums = [total(f"epoch {epoch} sum of {name}", column) for name, column, _ in columns]
            unit = unit.summed(f"epoch {epoch}", sums, self.rate)
            layout.check_finite(epoch, unit.learned())
            top = Ends(lines, self.limit).table(lambda n, line: [{"row": n} | line], "rows")
            blocks = [Heading(f"Epoch {epoch}"), *top, self.sums(names, sums, unit)]
            if stuck := not any(quantity.value for quantity in sums):
                zero = "sum" if any(row[-1].value for row in rows) else signal
                blocks.append(f"Every {zero} is 0, so more epochs would change nothing.")
            yield unit, found + sums + unit.learned(), blocks
            if stuck:
                return
            unit = unit if linked else unit.detached()

    def sums(self, names: list[str], sums: list[Quantity], after: Unit) -> Table:
        weights = [*(f"w{n + 1}" for n in range(len(after.weights))), after.symbol]
        worked = zip(weights, names, *(map(self.show.worked, qs) for qs in (sums, after.learned())))
        return Table(dict(zip(["weight", "sum of", "over the rows", "new"], row)) for row in worked)

    def opening(self) -> list[Block]:
        order, (conventions, update) = ORDERS[getattr(self.model, "order", "sweep")], self.rule()
        order = "in one batch" if self.batch else order
        return [f"{self.about_rows()}, {order}. {conventions} {self.about_start()} {update}"]

    def ending(self) -> list[Block]:
        end = self.units(self.ends.last.after if self.ends.total else self.first)
        training, ends_with = self.model.training_, f"It ends with {self.state(end)}."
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

    def update(self, when: str) -> str:
        to_w, to_b = self.change.format(self.signal), f"rate*{self.signal}"
        if self.batch:
            when = "In each epoch, work out every row with the same weights. Then"
            to_w, to_b = f"rate*(sum of {self.signal}*x) to w", f"rate*(sum of {self.signal})"
        if not self.model.learn_bias:
            return f"{when} add {to_w}."
        if self.threshold:
            return f"{when} add {to_w}, and take {to_b} from the threshold."
        return f"{when} add {to_w}, and {to_b} to b."

    def scored(self, unit: Unit, score: Quantity) -> Cells:
        return {self.score_is + unit.plus(unit.symbol): self.show.worked(score)}

    def new(self, unit: Unit, name: str = "new w") -> Cells:
        bias = {f"new {unit.symbol}": self.show.result(unit.bias.value)} if unit.learn_bias else {}
        return {name: self.show.vector(weight.value for weight in unit.weights), **bias}


class PerceptronTable(UnitTable):
    model: Perceptron | DualPerceptron
    title = "The perceptron"

    def __post_init__(self) -> None:
        super().__post_init__()
        self.by_error = isinstance(self.model, Perceptron) and self.model.rule == "error"
        self.gap = gap_for("error" if self.by_error else "sign", self.classes)
        self.zero_one = self.by_error and self.gap == 1  # targets are 0 and 1, and not -1 and +1
        self.signal = "error" if self.by_error or self.batch else "y"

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
        update = self.update("At each mistake,")
        if self.by_error:
            update = f"The error is target - output. {self.update('At each row,')}"
        elif self.every_row:
            update += " The error is y at a mistake, and 0 otherwise."
        return f"{coded} The rate is {rate}, and {tie}.", update

    def judge(self, tag: str, unit: Unit, x: list[Quantity], index: int, epoch: int) -> Judged:
        return self.verdict(tag, unit, unit.score(f"{tag} score", x, epoch), index)

    def verdict(self, tag: str, unit: Unit, score: Quantity, index: int) -> Judged:
        sign, tie, margin = self.sign(index), self.model.tie, self.model.margin
        test = "<=" if mistake_signal(sign * margin, sign, tie, margin) else "<"  # at the very edge
        error = derive(
            f"{tag} error",
            "error",
            lambda score, y: mistake_signal(score, y, tie, margin, self.gap),
            f"{self.gap * sign:g} if {{y}}*{{score}} {test} {margin:g} else 0",
            score=score,
            y=given(sign),
        )
        target, name = max(sign, 0.0) if self.zero_one else sign, "target" if self.by_error else "y"
        line: Cells = {"x": self.show.terms(self.x(index)), name: self.written(target)}
        line |= self.scored(unit, score)
        if self.by_error:
            output = target - error.value
        elif self.every_row:
            wrong = not mistake_signal(score.value, -sign, tie, margin)
            output = -sign if wrong else 0.0 if error.value else sign
        else:
            side = f"should be {'>' if sign > 0 else '<'} {text.number(sign * margin)}"
            return [score, error], line | {"mistake": "on the line" if score.value == 0 else side}
        line |= {"output": self.written(output), "error": self.written(error.value)}
        return [score, error], line

    def written(self, output: float) -> str:
        return f"{output:+.0f}" if output and not self.zero_one else f"{output:g}"


class MulticlassTable(UnitTable):
    model: MulticlassPerceptron
    title = "The multiclass perceptron"

    def rule(self) -> tuple[str, str]:
        wins = "The highest score wins: the first, in a tie."
        errors = "At a mistake, the error is +1 for the true class and -1 for the winner."
        rate = self.show.term(self.rate)
        return f"The rate is {rate}. {wins}", f"{errors} {self.update('For each,')}"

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
    score_is = "score = sum of alpha*y*K"

    def __post_init__(self) -> None:
        super().__post_init__()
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
        gram = layout.matrix("K", shown, lambda i, j: self.show.term(self.entry(i, j)))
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
        def new_alpha(old: float, rate: float, error: float, y: float) -> float:
            """The error is y at a mistake, so error * y is 1 then, and 0 otherwise."""
            return dual.update([old], 0.0, 0, y, rate * error * y)[0][0]

        index, [tally] = visit.index, units
        score = replace(self.score(f"{tag} score", tally, index), epoch=visit.epoch)
        (_, error), line = self.verdict(tag, tally, score, index)
        name, y, alphas = f"{tag} new alpha{index + 1}", given(self.sign(index)), [*tally.weights]
        inputs = {"old": alphas[index], "rate": self.rate, "error": error, "y": y}
        alphas[index] = derive(name, "alpha", new_alpha, "{old} + {rate}*{error}*{y}", **inputs)
        after = replace(tally, weights=alphas, bias=tally.new_bias(tag, error, self.rate))
        changed = replace(after, weights=[alphas[index]]).learned()
        return [after], [score, error, *changed], [line | self.new(after, "new alphas")]

    def score(self, name: str, tally: Unit, index: int) -> Quantity:
        """The dual keeps its alphas where a unit keeps its weights."""

        def rule(alphas: Vector, y: Vector, K: Vector, bias: float) -> float:
            return net_input(dual.coefficients(alphas, y), tally.sign * bias, K)

        def formula(alphas: list[str], y: list[str], K: list[str], bias: str) -> str:
            return (products(alphas, y, K) + tally.plus(bias)).removeprefix(" + ").strip() or "0"

        # On a sheet, an alpha that has been worked out stays in the sum, since it may be wrong.
        used = [i for i, alpha in enumerate(tally.weights) if alpha.value or alpha.inputs]
        alphas, y = [tally.weights[i] for i in used], [given(self.sign(i)) for i in used]
        K = [self.entry(i, index) for i in used]
        return derive(name, "score", rule, formula, alphas=alphas, y=y, K=K, bias=tally.bias)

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
    signal = "y"
    always_updates = True

    def rule(self) -> tuple[str, str]:
        rate = self.show.term(self.rate)
        return f"{self.coded('y')} The rate is {rate}.", self.update("At every row,")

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
    score_is = "net input = w.x"
    always_updates = True

    def __post_init__(self) -> None:
        super().__post_init__()
        self.targets, self.factor = self.model.targets(self.labels)[1], self.model.loss_factor()
        self.delta = "2*{error}" if self.factor == 2 else "{error}"
        if self.model.activation != "identity":
            self.delta += f" * {steps.SLOPES[self.model.activation]}"
        self.signal = "error" if self.delta == "{error}" else "delta"

    def rule(self) -> tuple[str, str]:
        activation, delta = self.model.activation, self.delta.format(error="error", output="output")
        output = "the net input" if activation == "identity" else f"{activation}(net input)"
        words = f"The rate is {self.show.term(self.rate)}. The output is {output}, and a row's "
        words += "error is target - output."
        if self.targets != self.labels:
            high, low = f"{max(self.targets):g}", f"{min(self.targets):g}"
            words = f"{self.coded('The target', high, low)} {words}"
        if self.signal == "delta":
            words += f" Its delta is {delta}."
        return words, self.update("At every row,")

    def ending(self) -> list[Block]:
        (stop, ends_with), loss = super().ending(), "error^2/2" if self.factor == 1 else "error^2"
        return [f"{stop} That is the mean of {loss} over the rows, at the last weights.", ends_with]

    def judge(self, tag: str, unit: Unit, x: list[Quantity], index: int, epoch: int) -> Judged:
        target, activation, show = given(self.targets[index]), self.model.activation, self.show
        working = [unit.score(f"{tag} net input", x, epoch)]
        line = {"x": show.terms(x), "target": show.term(target)} | self.scored(unit, working[0])
        if activation != "identity":
            working.append(steps.output(f"{tag} output", working[0], activation))
            line["output"] = show.result(working[-1].value)
        a, minus = working[-1], "{target} - {output}"
        e = derive(f"{tag} error", "error", error_signal, minus, target=target, output=a)
        working.append(e)
        line |= {"error": show.result(e.value), "error^2": show.result(e.value * e.value)}

        def delta(error: float, output: float) -> float:
            return self.factor * error_signal(output, output + error, activation)

        if self.signal == "delta":
            name = f"{tag} delta"
            working.append(derive(name, "output delta", delta, self.delta, error=e, output=a))
            line["delta"] = show.result(working[-1].value)
        return working, line
