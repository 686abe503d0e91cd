"""The run of any single-unit rule, row by row. Each rule fills in its own part, in `units`.

A table starts each row from the numbers that training really had there. An answer sheet starts
from the quantities of the row before, so that a slip can be carried forward.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any

from minineuron.explain.layout import Block, Cells, Ends, Heading, Rounding, about_rows
from minineuron.explain.quantities import Quantity, earlier, given, within_reason
from minineuron.explain.unit_steps import Unit
from minineuron.explain.working import Working
from minineuron.models.shared.training import Diverged, Event, Start, Visit, visits
from minineuron.support.checks import Rows, Values, check_flag, check_rows
from minineuron.support.labels import labels_for

# One row's working: the units after it, its new quantities, and its lines in the table.
Presented = tuple[list[Unit], list[Quantity], list[Cells]]

ORDERS = {
    "sweep": "taken in order",
    "restart": "taken from the first again after each update",
    "shuffle": "shuffled for each epoch",
}


class UnitTable(ABC):
    """Fits a copy of the model. `points` are the rows in the units that it was trained on."""

    title = ""
    change = "rate*{}*x to w"  # what an update adds, given the name of its signal
    always_updates = False  # if so, every row is shown

    def __init__(
        self,
        model: Any,
        X: Rows,
        y: Values,
        limit: int | None,
        every_row: bool = False,
        digits: int | None = None,
        threshold: bool = False,
    ) -> None:
        self.every_row = check_flag("every_row", every_row) or self.always_updates
        self.threshold, self.show = check_flag("threshold", threshold), Rounding(digits)
        self.rows = check_rows(X)
        self.labels = labels_for(self.rows, y)
        self.model, self.failure = model.copy_for(self.labels), list[Block]()
        self.ends = Ends(visits(self._fit()), limit)
        self.points, self.classes = self.model.inputs_.scale(self.rows), self.model.classes_
        self.rate = given(self.model.learning_rate or self.model.learning_rate_)
        self.start = self.units(self.first, typed=True)
        self.end = self.units(self.ends.last.after if self.ends.total else self.first)
        self.prepare()

    def prepare(self) -> None:  # noqa: B027
        """Work out whatever else the table needs from the fitted model."""

    def _fit(self) -> Iterator[Event]:
        detail = "rows" if self.every_row else "updates"
        for event in self.model.events(self.rows, self.labels, detail):
            if isinstance(event, Start):
                self.first = event.state
            elif isinstance(event, Diverged):
                self.failure.append(event.message)
            yield event

    def working(self) -> Working:
        training, settings = self.model.training_, self.model.get_params()
        rows = about_rows(len(self.rows), self.model.standardize)
        order, (conventions, update) = ORDERS[settings.get("order", "sweep")], self.rule()
        opening = f"{rows}, {order}. {conventions} {self.about_start()} {update}"
        body: list[Block] = ["No row is a mistake, so there are no updates."]
        if self.ends.total:
            body = self.ends.table(self._lines, "rows presented" if self.every_row else "updates")
        ends_with = f"It ends with {self.state(self.end)}."
        if training.stop != "converged" and training.epochs > 1 and settings.get("keep") == "best":
            ends_with += " A fitted model keeps its best epoch instead."
        blocks = [Heading(self.title), opening, *self.above(), *body, self.outcome(), ends_with]
        return Working([*blocks, *self.failure], self._quantities)

    def _lines(self, number: int, visit: Visit[Any]) -> list[Cells]:
        before = self.start if visit.before is self.first else self.units(visit.before)
        _, _, (top, *rest) = self.present("", before, visit.index, visit.epoch)
        where: Cells = {} if self.every_row else {"update": number}
        return [where | {"epoch": visit.epoch, "row": visit.index + 1} | top, *rest]

    def _quantities(self) -> list[Quantity]:
        found, units, tags = self.first_quantities(), self.start, set[str]()
        again = self.model.copy_for(self.labels)
        for visit in visits(again.events(self.rows, self.labels, "rows")):
            tag = f"epoch {visit.epoch} row {visit.index + 1}"
            while tag in tags:  # a restart can come back to a row within an epoch
                tag += " again"
            tags.add(tag)
            units, quantities, _ = self.present(tag, units, visit.index, visit.epoch)
            found += quantities
            within_reason(len(found))
        return found

    @abstractmethod
    def rule(self) -> tuple[str, str]:
        """State the conventions, and the update."""

    @abstractmethod
    def present(self, tag: str, units: list[Unit], index: int, epoch: int) -> Presented: ...

    def about_start(self) -> str:
        return f"Start from {self.state(self.start, typed=True)}."

    def above(self) -> list[Block]:
        """Return anything that goes above the table."""
        return []

    def outcome(self) -> str:
        return str(self.model.training_)

    def first_quantities(self) -> list[Quantity]:
        return []

    def units(self, state: Any, typed: bool = False) -> list[Unit]:
        weights, bias, *_ = state
        return [Unit.of(weights, bias, self.threshold, self.model.learn_bias, typed)]

    def state(self, units: list[Unit], typed: bool = False) -> str:
        [unit] = units
        write = self.show.term if typed else lambda quantity: self.show.result(quantity.value)
        weights = self.show.terms(unit.weights) if typed else self._weights(unit)
        if unit.unbiased:
            return f"w = {weights}, and no bias"
        fixed = ", which is not learned" if typed and not unit.learn_bias else ""
        return f"w = {weights}, {unit.symbol} = {write(unit.bias)}{fixed}"

    def x(self, index: int) -> list[Quantity]:
        return list(map(earlier if self.model.standardize else given, self.points[index]))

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
        return {name: self._weights(unit), **bias}

    def _weights(self, unit: Unit) -> str:
        return self.show.vector(weight.value for weight in unit.weights)
