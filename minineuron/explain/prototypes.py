"""The SOM and LVQ, row by row: the distances, the winner, and the move."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache, partial
from heapq import nsmallest
from typing import Any

from minineuron import lvq as lvq_chapter
from minineuron import som as som_chapter
from minineuron.explain.layout import Block, Cells, Ends, Heading, Rounding, about_rows, check_model
from minineuron.explain.quantities import Quantity, derive, earlier, given, shortened, within_reason
from minineuron.explain.working import Working
from minineuron.losses import sum_of_squares
from minineuron.models.lvq import LVQ
from minineuron.models.shared.prototypes import PrototypeVisit
from minineuron.models.som import SOM
from minineuron.rounding import argmax
from minineuron.support import text
from minineuron.support.checks import Rows, Values, check_rows
from minineuron.support.labels import Label, labels_for

Row = list[Quantity]

MOST_UNITS_SHOWN = 8


def som(model: SOM, X: Rows, y: object = None, limit: int | None = 30, **shown: Any) -> Working:
    """Work through `model.fit(X)`, with no `y`. Takes `digits`. The model is left as it is."""
    check_model(model, SOM)
    return _work(replace(model), check_rows(X), [], limit, **shown)


def lvq(model: LVQ, X: Rows, y: Values, limit: int | None = 30, **shown: Any) -> Working:
    """Work through `model.fit(X, y)`. Takes `digits`. The model is left as it is."""
    check_model(model, LVQ)
    rows = check_rows(X)
    return _work(replace(model), rows, labels_for(rows, y), limit, **shown)


def _work(
    model: SOM | LVQ,
    rows: list[list[float]],
    labels: list[Label],
    limit: int | None,
    every_row: bool = True,  # every row moves a prototype, so every row is shown anyway
    digits: int | None = None,
) -> Working:
    def run() -> Iterator[PrototypeVisit]:
        return (e for e in model.events(rows, labels, "rows") if isinstance(e, PrototypeVisit))

    ends, show = Ends(run(), limit), Rounding(digits)
    points, (_, first) = model.inputs_.scale(rows), ends.head[0]
    number = earlier if model.standardize else given
    start = [list(map(number, prototype)) for prototype in first.before]
    batch = isinstance(model, SOM) and model.method == "batch"
    owners = model.prototype_labels_ if isinstance(model, LVQ) else []
    closeness = lru_cache(1)(model.closeness) if isinstance(model, SOM) else None

    def share(visit: PrototypeVisit, unit: int, winner: float) -> float:
        """Return how much of the rate a unit moves by. A learner's winner may be no unit at all."""
        if winner not in range(1, len(start) + 1):
            return 0.0
        if closeness:
            return closeness(visit.radius)[int(winner) - 1][unit]
        right = owners[unit] == labels[visit.index]
        return lvq_chapter.move([0.0], [1.0], right, rate=1.0)[0] if winner == unit + 1 else 0.0

    def lines(_: int, visit: PrototypeVisit) -> list[Cells]:
        before = start if visit is first else [list(map(earlier, p)) for p in visit.before]
        x = list(map(number, points[visit.index]))
        squares, winner = _compete("", before, x)
        won, found = int(winner.value) - 1, list[Cells]()
        nearest = nsmallest(MOST_UNITS_SHOWN, range(len(before)), key=lambda u: squares[u].value)
        for unit in sorted(nearest):
            line: Cells = {"unit": unit + 1, **({"its class": owners[unit]} if owners else {})}
            line["squared distance = sum of (x - p)^2"] = show.worked(squares[unit])
            line["distance"] = show.result(squares[unit].value ** 0.5)
            line["winner"] = "yes" if unit == won else ""
            if not batch:
                h_for = partial(share, visit, unit)
                h = h_for(winner.value)
                way = {1.0: "towards", -1.0: "away", 0.0: ""}
                line |= {"moves": way[h]} if owners else {"h": show.term(earlier(h))}
                after = _moved("", h_for, visit.rate, before[unit], x, winner)
                line["new p"] = show.vector(coordinate.value for coordinate in after)
            found.append(line)
        top: Cells = {"epoch": visit.epoch, "row": visit.index + 1, "x": show.terms(x)}
        top |= {"class": labels[visit.index]} if owners else {}
        top |= {} if batch else {"rate": text.number(visit.rate, 4)}
        top |= {"radius": text.number(visit.radius, 3)} if first.radius else {}
        return [top | found[0], *found[1:]]

    def quantities() -> list[Quantity]:
        if batch:
            raise ValueError('A batch is not worked a row at a time. Give method="online".')
        within_reason(ends.total * len(start) * (len(start[0]) + 1))
        now, found = start, list[Quantity]()
        for visit in run():
            tag = f"epoch {visit.epoch} row {visit.index + 1}"
            x = list(map(number, points[visit.index]))
            squares, winner = _compete(tag, now, x)
            now = [
                _moved(f"{tag} unit {n + 1}", partial(share, visit, n), visit.rate, p, x, winner)
                for n, p in enumerate(now)
            ]
            found += [*squares, winner, *(coordinate for p in now for coordinate in p)]
        return found

    def listed(number: int, p: str) -> list[Cells]:
        return [{"unit": number, **({"class": owners[number - 1]} if owners else {}), "p": p}]

    nearest = ""
    if len(start) > MOST_UNITS_SHOWN:
        nearest = f" Only the {MOST_UNITS_SHOWN} nearest are shown."
    blocks: list[Block] = [
        Heading("Learning vector quantization" if owners else "The self-organising map"),
        f"{about_rows(len(rows), model.standardize)}. "
        f"The unit whose prototype p is nearest wins: the first, in a tie.{nearest} "
        f"{_about_moves(model, first)} Start from:",
        *Ends(map(show.terms, start), limit).table(listed, "units"),
        *ends.table(lines, "rows presented"),
        f"After {text.count(model.training_.epochs, 'epoch')} it ends with"
        f"{', in your own units' if model.standardize else ''}:",
        *Ends(map(show.vector, model.inputs_.restore(model.points_)), limit).table(listed, "units"),
    ]
    return Working(blocks, quantities)


def _about_moves(model: SOM | LVQ, first: PrototypeVisit) -> str:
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
    if first.radius:
        h = "h is exp(-d^2/(2*radius^2)), for a unit d steps from the winner"
        if model.neighbourhood == "box":
            h = "h is 1 within the radius of the winner, and 0 beyond,"
        h += f" on the {model.rows} x {model.columns} grid, which is numbered row by row."
        h += f" The radius {'starts at' if model.decay is None else 'is'} {first.radius:.3g}."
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
