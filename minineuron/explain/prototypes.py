"""The SOM and LVQ, row by row: the distances, the winner, and the move."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache, lru_cache, partial
from heapq import nsmallest
from itertools import chain
from typing import Any

from minineuron import lvq as lvq_chapter
from minineuron import som as som_chapter
from minineuron.explain.layout import Block, Cells, Ends, Working, check_model
from minineuron.explain.quantities import Quantity, derive, earlier, given, shortened
from minineuron.explain.walkthrough import Presented, Walkthrough
from minineuron.losses import sum_of_squares
from minineuron.models.lvq import LVQ
from minineuron.models.shared.prototypes import PrototypeVisit
from minineuron.models.som import SOM
from minineuron.rounding import argmax
from minineuron.support import text
from minineuron.support.checks import Rows, Values

Row = list[Quantity]

MOST_UNITS_SHOWN = 8
WAYS = {1.0: "towards", -1.0: "away", 0.0: ""}


def som(model: SOM, X: Rows, y: object = None, limit: int | None = 30, **shown: Any) -> Working:
    """Work through `model.fit(X)`, with no `y`. Takes `digits`. The model is left as it is."""
    check_model(model, SOM)
    return PrototypeTable(model, X, [], limit, **shown).working()


def lvq(model: LVQ, X: Rows, y: Values, limit: int | None = 30, **shown: Any) -> Working:
    """Work through `model.fit(X, y)`. Takes `digits`. The model is left as it is."""
    check_model(model, LVQ)
    return PrototypeTable(model, X, y, limit, **shown).working()


class PrototypeTable(Walkthrough):
    model: SOM | LVQ
    always_updates = True

    def __post_init__(self) -> None:
        super().__post_init__()
        model = self.model
        self.batch = isinstance(model, SOM) and model.method == "batch"
        self.owners = model.prototype_labels_ if isinstance(model, LVQ) else []
        self.closeness = lru_cache(1)(model.closeness) if isinstance(model, SOM) else None
        self.title = "Learning vector quantization" if self.owners else "The self-organising map"

    def units(self, state: Any, typed: bool = False) -> list[Row]:
        number = given if typed and not self.model.standardize else earlier
        return [list(map(number, prototype)) for prototype in state]

    def opening(self) -> list[Block]:
        radius = self.ends.head[0][1].radius
        words = "The unit whose prototype p is nearest wins: the first, in a tie."
        if len(self.start) > MOST_UNITS_SHOWN:
            words += f" Only the {MOST_UNITS_SHOWN} nearest are shown."
        words = f"{self.about_rows()}. {words} {_about_moves(self.model, radius)} Start from:"
        return [words, *self.listing(map(self.show.terms, self.start))]

    def ending(self) -> list[Block]:
        model, units = self.model, ", in your own units" if self.model.standardize else ""
        words = f"After {text.count(model.training_.epochs, 'epoch')} it ends with{units}:"
        return [words, *self.listing(map(self.show.vector, model.inputs_.restore(model.points_)))]

    def listing(self, prototypes: Iterable[str]) -> list[Block]:
        ends = Ends(prototypes, self.limit)
        return ends.table(lambda number, p: [self.unit(number - 1, "class") | {"p": p}], "units")

    def unit(self, unit: int, heading: str) -> Cells:
        return {"unit": unit + 1, heading: self.owners[unit]} if self.owners else {"unit": unit + 1}

    def quantities(self) -> Iterator[Quantity]:
        if self.batch:
            raise ValueError('A batch is not worked a row at a time. Give method="online".')
        return super().quantities()

    def share(self, visit: PrototypeVisit, unit: int, winner: float) -> float:
        """Return how much of the rate a unit moves by. A learner's winner may be no unit at all."""
        if winner not in range(1, len(self.start) + 1):
            return 0.0
        if self.closeness:
            return self.closeness(visit.radius)[int(winner) - 1][unit]
        right = self.owners[unit] == self.labels[visit.index]
        return lvq_chapter.move([0.0], [1.0], right, rate=1.0)[0] if winner == unit + 1 else 0.0

    def present(self, tag: str, units: list[Row], visit: PrototypeVisit) -> Presented:
        x, show, lines = self.x(visit.index), self.show, list[Cells]()
        squares, winner = _compete(tag, units, x)

        @cache
        def moved(unit: int) -> Row:  # on demand, since a table shows only a few units
            h = partial(self.share, visit, unit)
            return _moved(f"{tag} unit {unit + 1}", h, visit.rate, units[unit], x, winner)

        every = range(len(units))
        for unit in sorted(nsmallest(MOST_UNITS_SHOWN, every, key=lambda u: squares[u].value)):
            line, h = self.unit(unit, "its class"), self.share(visit, unit, winner.value)
            line["squared distance = sum of (x - p)^2"] = show.worked(squares[unit])
            line["distance"] = show.result(squares[unit].value ** 0.5)
            line["winner"] = "yes" if winner.value == unit + 1 else ""
            if not self.batch:
                line |= {"moves": WAYS[h]} if self.owners else {"h": show.term(earlier(h))}
                line["new p"] = show.vector(coordinate.value for coordinate in moved(unit))
            lines.append(line)
        top: Cells = {"x": show.terms(x)}
        top |= {"class": self.labels[visit.index]} if self.owners else {}
        top |= {} if self.batch else {"rate": text.number(visit.rate, 4)}
        top |= {"radius": text.number(visit.radius, 3)} if visit.radius else {}
        quantities = chain(squares, [winner], chain.from_iterable(map(moved, every)))
        return map(moved, every), quantities, [top | lines[0], *lines[1:]]


def _about_moves(model: SOM | LVQ, radius: float) -> str:
    rate = f"The rate starts at {text.number(model.learning_rate)}, and falls evenly to zero."
    if model.decay is not None:
        decay = f", and is multiplied by {text.number(model.decay)} after each epoch"
        rate = f"The rate is {text.number(model.learning_rate)}{decay if model.decay != 1 else ''}."
    if isinstance(model, LVQ):
        return (
            "If its class is the row's, it moves towards the row, by rate*(x - p). "
            f"If not, it moves away by as much. {rate}"
        )
    h = "h is 1 for the winner, and 0 for the rest."
    if radius:
        h = "h is exp(-d^2/(2*radius^2)), for a unit d steps from the winner"
        if model.neighbourhood == "box":
            h = "h is 1 at a distance of the radius or less from the winner, and 0 beyond,"
        h += f" on the {model.rows} x {model.columns} grid, which is numbered row by row."
        h += f" The radius {'starts at' if model.decay is None else 'is'} {radius:.3g}."
    if model.method == "batch":
        return f"After each epoch, every p becomes (sum of h*x)/(sum of h) over the rows, where {h}"
    return f"Each unit moves by rate*h*(x - p), where {h} {rate}"


def _compete(tag: str, prototypes: list[Row], x: Row) -> tuple[Row, Quantity]:
    squares = [
        derive(
            f"{tag} unit {n} squared distance",
            "distance",
            lambda x, p: sum_of_squares(x, p),
            lambda x, p: " + ".join(shortened(map("({} - {})^2".format, x, p))),
            x=x,
            p=prototype,
        )
        for n, prototype in enumerate(prototypes, start=1)
    ]
    return squares, derive(
        f"{tag} winner",
        "winner",
        lambda squares: argmax([-square for square in squares]) + 1,
        lambda squares: f"the number of the least of {', '.join(shortened(squares))}",
        squares=squares,
    )


def _moved(
    tag: str, h: Callable[[float], float], rate: float, p: Row, x: Row, won: Quantity
) -> Row:
    """`h` gives this unit's share of the rate, for any winner."""

    def rule(old: float, rate: float, x: float, winner: float) -> float:
        if h(winner) < 0:
            return lvq_chapter.move([old], [x], False, rate)[0]
        return som_chapter.online_step([[old]], [x], [h(winner)], rate)[0][0]

    def formula(old: str, rate: str, x: str, winner: str) -> str:
        part = h(float(winner.strip("()")))
        times = "" if abs(part) == 1 else f"{text.number(part, 4)}*"
        return f"{old} {'-' if part < 0 else '+'} {rate}*{times}({x} - {old})" if part else old

    same = {"rate": given(rate), "winner": won}
    return [
        derive(f"{tag} new p{n}", "prototype", rule, formula, old=old, x=value, **same)
        for n, (old, value) in enumerate(zip(p, x), start=1)
    ]
