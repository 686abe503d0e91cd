"""The run of any rule that learns from one row at a time. Each rule fills in its own part.

A table starts each row from the numbers that training really had there. An answer sheet starts
from the quantities of the row before, so that a slip can be carried forward.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from minineuron.explain.layout import Block, Cells, Ends, Heading, Rounding, Working, numbered
from minineuron.explain.quantities import Quantity, earlier, given
from minineuron.models.shared.training import Diverged, Event, Visit, visits
from minineuron.support import text
from minineuron.support.checks import Rows, Values, check_flag, check_rows
from minineuron.support.labels import labels_for

# One row's working: the units after it, its new quantities, and its lines in the table.
Presented = tuple[Iterable[Any], Iterable[Quantity], list[Cells]]


@dataclass
class Walkthrough(ABC):
    """Fits a copy of the model. `points` are the rows in the units that it was trained on."""

    model: Any
    X: Rows
    y: Values
    limit: int | None
    every_row: bool = False
    digits: int | None = None

    title = ""
    label = "class"  # what a question calls y
    always_updates = False  # if so, every row is shown

    def __post_init__(self) -> None:
        self.every_row = check_flag("every_row", self.every_row) or self.always_updates
        self.rows, self.show = check_rows(self.X), Rounding(self.digits)
        self.labels = labels_for(self.rows, self.y) if self.model.role else []
        self.model, self.failure = self.model.copy_for(self.labels), list[Block]()
        detail = "rows" if self.every_row else "updates"
        self.events = self.model.events(self.rows, self.labels, detail)
        self.first = next(self.events).state  # the model is ready now, and has learned nothing
        self.points = self.model.inputs_.scale(self.rows)
        self.start = self.units(self.first, typed=True)

    def _fit(self) -> Iterator[Event]:
        for event in self.events:
            if isinstance(event, Diverged):
                self.failure.append(event.message)
            yield event

    @abstractmethod
    def units(self, state: Any, typed: bool = False) -> list[Any]:
        """Turn a state of the run into quantities. Those at the start were `typed`."""

    @abstractmethod
    def opening(self) -> list[Block]:
        """State the conventions, the start and the update, with none of the answers."""

    @abstractmethod
    def present(self, tag: str, units: list[Any], visit: Any) -> Presented: ...

    @abstractmethod
    def ending(self) -> list[Block]: ...

    def working(self) -> Working:
        self.ends = Ends[Any](visits(self._fit()), self.limit)
        blocks = [Heading(self.title), *self.opening(), *self.body(), *self.ending(), *self.failure]
        return Working(blocks, self.quantities, self.question)

    def body(self) -> list[Block]:
        if not self.ends.total:
            return ["No row is a mistake, so there are no updates."]
        return self.ends.table(self._lines, "rows presented" if self.every_row else "updates")

    def _lines(self, number: int, visit: Visit[Any]) -> list[Cells]:
        before = self.start if visit.before is self.first else self.units(visit.before)
        _, _, (top, *rest) = self.present("", before, visit)
        where: Cells = {} if self.every_row else {"update": number}
        return [where | {"epoch": visit.epoch, "row": visit.index + 1} | top, *rest]

    def quantities(self) -> Iterator[Quantity]:
        units: Iterable[Any] = self.start
        again, tags = self.model.copy_for(self.labels), set[str]()
        for visit in visits(again.events(self.rows, self.labels, "rows")):
            tag = f"epoch {visit.epoch} row {visit.index + 1}"
            while tag in tags:  # a restart can come back to a row within an epoch
                tag += " again"
            tags.add(tag)
            units, quantities, _ = self.present(tag, list(units), visit)
            yield from quantities

    def question(self) -> list[Block]:
        epochs = text.count(self.model.training_.epochs, "epoch")
        words = f"Work through {epochs}, a row at a time. On a sheet, repeat what does not change."
        return [*self.opening(), self.data(), words]

    def data(self) -> Block:
        return numbered("row", {"x": self.rows, self.label: self.labels})

    def about_rows(self) -> str:
        scaled = " and standardised" if self.model.standardize else ""
        return f"{text.count(len(self.rows), 'row')}, numbered from 1{scaled}"

    def x(self, index: int) -> list[Quantity]:
        return list(map(earlier if self.model.standardize else given, self.points[index]))
