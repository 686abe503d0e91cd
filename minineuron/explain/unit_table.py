"""What the table of any single-unit rule has, and the two plainest: Hebb's and Adaline's.

A table starts each row from the numbers that training really had there. An answer sheet starts
from the quantities of the row before, so that a slip can be carried forward.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass

from minineuron.explain import unit_steps as steps
from minineuron.explain.layout import Block, Cells, Rounding
from minineuron.explain.quantities import Quantity, earlier, given
from minineuron.explain.unit_steps import Unit
from minineuron.models.adaline import Adaline, Hebb
from minineuron.models.shared.training import Training
from minineuron.support.labels import Label
from minineuron.vectors import Matrix


@dataclass(frozen=True)
class Presented:
    """One row's working: the units after it, its new quantities, and its lines in the table."""

    units: list[Unit]
    quantities: list[Quantity]
    lines: list[Cells]


@dataclass
class UnitTable(ABC):
    """`points` are the rows in the units trained on, and `classes` are in the model's order."""

    points: Matrix
    labels: list[Label]
    classes: list[Label]
    rate: Quantity
    scaled: bool
    every_row: bool
    show: Rounding

    title = ""

    @abstractmethod
    def rule(self, start: list[Unit]) -> str:
        """State the conventions, the start and the update."""

    @abstractmethod
    def present(self, tag: str, units: list[Unit], index: int, epoch: int = 0) -> Presented: ...

    def before(self, end: list[Unit]) -> list[Block]:
        """Return anything that goes above the table."""
        return []

    def outcome(self, training: Training) -> str:
        return str(training)

    def first_quantities(self) -> list[Quantity]:
        return []

    def state(self, units: list[Unit], typed: bool = False) -> str:
        [unit] = units
        write = self.show.term if typed else lambda quantity: self.show.result(quantity.value)
        weights = self.show.terms(unit.weights) if typed else self._weights(unit)
        if unit.unbiased:
            return f"w = {weights}, and no bias"
        fixed = ", which is not learned" if typed and not unit.learn_bias else ""
        return f"w = {weights}, {unit.symbol} = {write(unit.bias)}{fixed}"

    def x(self, index: int) -> list[Quantity]:
        return list(map(earlier if self.scaled else given, self.points[index]))

    def sign(self, index: int) -> float:
        return 1.0 if self.labels[index] == self.classes[1] else -1.0

    def coded(self, name: str, high: str = "+1", low: str = "-1") -> str:
        first, second = self.classes
        return f"{name} is {high} for class {second!r} and {low} for class {first!r}."

    def add(self, signal: str, unit: Unit, to_w: str = "") -> str:
        to_w = to_w or f"rate*{signal}*x to w"
        if not unit.learn_bias:
            return f"add {to_w}."
        if unit.threshold:
            return f"add {to_w}, and take rate*{signal} from the threshold."
        return f"add {to_w}, and rate*{signal} to b."

    def scored(self, unit: Unit, score: Quantity, name: str = "score = w.x") -> Cells:
        return {name + unit.plus(unit.symbol): self.show.worked(score)}

    def new(self, unit: Unit, name: str = "new w") -> Cells:
        bias = {f"new {unit.symbol}": self.show.result(unit.bias.value)} if unit.learn_bias else {}
        return {name: self._weights(unit), **bias}

    def _weights(self, unit: Unit) -> str:
        return self.show.vector(weight.value for weight in unit.weights)


@dataclass
class HebbTable(UnitTable):
    model: Hebb

    title = "Hebb's rule"

    def rule(self, start: list[Unit]) -> str:
        return (
            f"{self.coded('y')} The rate is {self.show.term(self.rate)}. Start from "
            f"{self.state(start, typed=True)}. At every row, {self.add('y', start[0])}"
        )

    def present(self, tag: str, units: list[Unit], index: int, epoch: int = 0) -> Presented:
        x, y = self.x(index), self.sign(index)
        after = units[0].updated(tag, x, given(y), self.rate)
        change = self.show.vector(self.rate.value * y * value.value for value in x)
        line: Cells = {"x": self.show.terms(x), "y": f"{y:+.0f}", "rate*y*x": change}
        return Presented([after], after.learned(), [line | self.new(after)])


@dataclass
class AdalineTable(UnitTable):
    model: Adaline

    title = "Adaline"

    def __post_init__(self) -> None:
        self.targets = self.model.targets(self.labels)[1]

    def rule(self, start: list[Unit]) -> str:
        activation, factor = self.model.activation, self.model.loss_factor()
        output = "the net input" if activation == "identity" else f"{activation}(net input)"
        delta = "2*error" if factor == 2 else "error"
        if activation != "identity":
            delta += f" * {steps.SLOPES[activation].format(output='output')}"
        signal, about_delta = (
            ("error", "") if delta == "error" else ("delta", f" Its delta is {delta}.")
        )
        high, low = f"{max(self.targets):g}", f"{min(self.targets):g}"
        coded = "" if self.targets == self.labels else f"{self.coded('The target', high, low)} "
        return (
            f"{coded}The rate is {self.show.term(self.rate)}. The output is {output}, and a row's "
            f"error is target - output.{about_delta} Start from {self.state(start, typed=True)}. "
            f"At every row, {self.add(signal, start[0])}"
        )

    def outcome(self, training: Training) -> str:
        half = "/2" if self.model.loss_factor() == 1 else ""
        return f"{training} That is the mean of error^2{half} over the rows, at the last weights."

    def present(self, tag: str, units: list[Unit], index: int, epoch: int = 0) -> Presented:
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
        return Presented([after], quantities, [line | self.new(after)])
