"""The SOM and LVQ, row by row: the distances, the winner, and the move."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from minineuron import lvq as lvq_chapter
from minineuron.explain.layout import Block, Cells, Ends, Heading, Rounding, about_rows, check_model
from minineuron.explain.prototype_steps import Share, compete, moved
from minineuron.explain.quantities import (
    Quantity,
    earlier,
    given,
    within_reason,
)
from minineuron.explain.working import Working
from minineuron.models.lvq import LVQ
from minineuron.models.shared.prototypes import Move, OnMove
from minineuron.models.shared.training import Training
from minineuron.models.som import SOM
from minineuron.support import text
from minineuron.support.checks import Rows, Values, check_rows
from minineuron.support.labels import labels_for

MOST_UNITS_SHOWN = 8


def som(
    model: SOM,
    X: Rows,
    y: object = None,
    limit: int | None = 30,
    *,
    every_row: bool = True,
    digits: int | None = None,
    threshold: bool = False,
) -> Working:
    """Work through `model.fit(X)`. A map needs no `y`. The model is left as it is."""
    check_model(model, SOM)
    _no_threshold(threshold)
    rows, trial = check_rows(X), replace(model)
    h = lru_cache(1)(trial.closeness)
    return _work(
        trial,
        rows,
        lambda on_move: trial.fit_by_epoch(rows, on_move),
        lambda move, winner, unit: h(move.radius)[winner][unit],
        [],
        limit,
        digits,
    )


def lvq(
    model: LVQ,
    X: Rows,
    y: Values,
    limit: int | None = 30,
    *,
    every_row: bool = True,
    digits: int | None = None,
    threshold: bool = False,
) -> Working:
    """Work through `model.fit(X, y)`. The model is left as it is."""
    check_model(model, LVQ)
    _no_threshold(threshold)
    rows, trial = check_rows(X), replace(model)
    labels = labels_for(rows, y)

    def share(move: Move, winner: int, unit: int) -> float:
        right = trial.prototype_labels_[unit] == labels[move.index]
        return lvq_chapter.move([0.0], [1.0], right, rate=1.0)[0] if unit == winner else 0.0

    def fit(on_move: OnMove) -> Iterator[Training]:
        return trial.fit_by_epoch(rows, labels, on_move)

    return _work(trial, rows, fit, share, labels, limit, digits)


def _no_threshold(threshold: bool) -> None:
    if threshold:
        raise ValueError("A prototype has no threshold. Leave that option out.")


def _work(
    model: SOM | LVQ,
    rows: list[list[float]],
    fit: Callable[[OnMove], Iterator[Training]],
    share: Share,
    labels: Sequence[object],
    limit: int | None,
    digits: int | None,
) -> Working:
    ends, show = Ends[Move](limit), Rounding(digits)
    *_, training = fit(ends.append)
    points, first = model.inputs_.scale(rows), ends.first
    number = earlier if model.standardize else given
    start = [list(map(number, prototype)) for prototype in first.prototypes]
    batch = isinstance(model, SOM) and model.method == "batch"
    owners = model.prototype_labels_ if isinstance(model, LVQ) else []

    def lines(_: int, move: Move) -> list[Cells]:
        before = start if move is first else [list(map(earlier, p)) for p in move.prototypes]
        x = list(map(number, points[move.index]))
        squares, winner = compete("", before, x)
        won, found = int(winner.value) - 1, list[Cells]()
        for unit in sorted(
            sorted(range(len(before)), key=lambda u: squares[u].value)[:MOST_UNITS_SHOWN]
        ):
            line: Cells = {"unit": unit + 1, **({"its class": owners[unit]} if owners else {})}
            line["squared distance = sum of (x - p)^2"] = show.worked(squares[unit])
            line["distance"] = show.result(squares[unit].value ** 0.5)
            line["winner"] = "yes" * (unit == won)
            if not batch:
                h = share(move, won, unit)
                way = {1.0: "towards", -1.0: "away", 0.0: ""}
                line |= {"moves": way[h]} if owners else {"h": show.term(earlier(h))}
                after = moved("", move, share, unit, before[unit], x, winner)
                line["new p"] = show.vector(coordinate.value for coordinate in after)
            found.append(line)
        top: Cells = {"epoch": move.epoch, "row": move.index + 1, "x": show.terms(x)}
        top |= {"class": labels[move.index]} if owners else {}
        top |= {} if batch else {"rate": text.number(move.rate, 4)}
        top |= {"radius": text.number(move.radius, 3)} if first.radius else {}
        return [top | found[0], *found[1:]]

    def quantities() -> list[Quantity]:
        if batch:
            raise ValueError('A batch is not worked a row at a time. Give method="online".')
        within_reason(ends.total * len(start) * (len(start[0]) + 1))
        moves, now, found = list[Move](), start, list[Quantity]()
        list(fit(moves.append))
        for move in moves:
            tag, x = (
                f"epoch {move.epoch} row {move.index + 1}",
                list(map(number, points[move.index])),
            )
            squares, winner = compete(tag, now, x)
            now = [moved(tag, move, share, unit, p, x, winner) for unit, p in enumerate(now)]
            found += [*squares, winner, *(coordinate for p in now for coordinate in p)]
        return found

    def listing(prototypes: list[str]) -> list[Block]:
        kept = Ends[str](limit)
        for prototype in prototypes:
            kept.append(prototype)
        return kept.table(
            lambda n, p: [{"unit": n, **({"class": owners[n - 1]} if owners else {}), "p": p}],
            "units",
        )

    nearest = f" Only the {MOST_UNITS_SHOWN} nearest are shown." * (len(start) > MOST_UNITS_SHOWN)
    blocks: list[Block] = [
        Heading("Learning vector quantization" if owners else "The self-organising map"),
        f"{about_rows(len(rows), model.standardize)}. "
        f"The unit whose prototype p is nearest wins: the first, in a tie.{nearest} "
        f"{_about_moves(model, first)} Start from:",
        *listing(list(map(show.terms, start))),
        *ends.table(lines, "rows presented"),
        f"After {text.count(training.epochs, 'epoch')} it ends with"
        f"{', in your own units' * model.standardize}:",
        *listing(list(map(show.vector, model.inputs_.restore(model.points_)))),
    ]
    return Working(blocks, quantities)


def _about_moves(model: SOM | LVQ, first: Move) -> str:
    rate = f"The rate starts at {text.number(model.learning_rate)}, and falls evenly to zero."
    if model.decay is not None:
        decay = f", and is multiplied by {text.number(model.decay)} after each epoch"
        rate = f"The rate is {text.number(model.learning_rate)}{decay * (model.decay != 1)}."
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
