"""The tables of Hebb's rule and Adaline."""

from dataclasses import dataclass

from minineuron.explain import unit_steps as steps
from minineuron.explain.layout import Cells
from minineuron.explain.quantities import given
from minineuron.explain.unit_steps import Unit
from minineuron.explain.unit_table import Presented, UnitTable
from minineuron.models.adaline import Adaline
from minineuron.models.hebb import Hebb
from minineuron.models.shared.training import Training


@dataclass
class HebbTable(UnitTable):
    model: Hebb

    title = "Hebb's rule"

    def rule(self, start: list[Unit]) -> str:
        return (
            f"{self.coded('y')} The rate is {self.show.term(self.rate)}. Start from "
            f"{self.state(start, typed=True)}. At every row, {self.add('y', start[0])}"
        )

    def present(self, tag: str, units: list[Unit], index: int) -> Presented:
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
        self.targets = self.model.targets(self.labels, continuous=True)[1]

    def rule(self, start: list[Unit]) -> str:
        activation, factor = self.model.activation, self.model.loss_factor()
        output = "the net input" if activation == "identity" else f"{activation}(net input)"
        slope = f" * {steps.SLOPES[activation].format('output')}" * (activation != "identity")
        signal = "delta" if slope or factor == 2 else "error"
        delta = f" Its delta is {'2*' * (factor == 2)}error{slope}." * (signal == "delta")
        coded = ""
        if self.targets != self.labels:
            coded = (
                self.coded("The target", f"{max(self.targets):g}", f"{min(self.targets):g}") + " "
            )
        return (
            f"{coded}The rate is {self.show.term(self.rate)}. The output is {output}, and a row's "
            f"error is target - output.{delta} Start from {self.state(start, typed=True)}. "
            f"At every row, {self.add(signal, start[0])}"
        )

    def outcome(self, training: Training) -> str:
        half = "/2" * (self.model.loss_factor() == 1)
        return f"{training} That is the mean of error^2{half} over the rows, at the last weights."

    def present(self, tag: str, units: list[Unit], index: int) -> Presented:
        x, [unit], target = self.x(index), units, given(self.targets[index])
        score = unit.score(f"{tag} net input", x)
        working = steps.lms(tag, score, target, self.model.activation, self.model.loss_factor())
        after = unit.updated(tag, x, working[-1], self.rate)
        line: Cells = {"x": self.show.terms(x), "target": self.show.term(target)}
        line |= self.scored(unit, score, "net input = w.x")
        for quantity in working:
            line[quantity.name.removeprefix(f"{tag} ")] = self.show.result(quantity.value)
            if quantity.role == "error":
                line["error^2"] = self.show.result(quantity.value * quantity.value)
        return Presented([after], [score, *working, *after.learned()], [line | self.new(after)])
