"""One row presented to some prototypes, as quantities."""

from collections.abc import Callable, Sequence

from minineuron import lvq as lvq_chapter
from minineuron import som as som_chapter
from minineuron.explain.quantities import (
    Quantities,
    Quantity,
    derive,
    given,
    shortened,
)
from minineuron.losses import sum_of_squares
from minineuron.models.shared.prototypes import Move
from minineuron.rounding import argmax
from minineuron.support import text

# How much of the rate a unit moves by, given the row's move, the winner and the unit, from 0.
Share = Callable[[Move, int, int], float]


def compete(
    tag: str, prototypes: Sequence[Quantities], x: Quantities
) -> tuple[list[Quantity], Quantity]:
    squares = [
        derive(
            f"{tag} unit {n} squared distance",
            "distance",
            lambda x, p: sum_of_squares(x, p),
            lambda x, p: " + ".join(shortened(list(map("({} - {})^2".format, x, p)))),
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


def moved(
    tag: str, move: Move, share: Share, unit: int, p: Quantities, x: Quantities, winner: Quantity
) -> list[Quantity]:
    def h(winner: float) -> float:
        """A learner's winner may be no unit at all, and then nothing moves."""
        known = winner in range(1, len(move.prototypes) + 1)
        return share(move, int(winner) - 1, unit) if known else 0.0

    def rule(old: float, rate: float, x: float, winner: float) -> float:
        if h(winner) < 0:
            return lvq_chapter.move([old], [x], False, rate)[0]
        return som_chapter.online_step([[old]], [x], [h(winner)], rate)[0][0]

    def formula(old: str, rate: str, x: str, winner: str) -> str:
        part = h(float(winner.strip("()")))
        times = "" if abs(part) == 1 else f"{text.number(part, 4)}*"
        return f"{old} {'-' if part < 0 else '+'} {rate}*{times}({x} - {old})" if part else old

    return [
        derive(
            f"{tag} unit {unit + 1} new p{n}",
            "prototype",
            rule,
            formula,
            old=old,
            rate=given(move.rate),
            x=value,
            winner=winner,
        )
        for n, (old, value) in enumerate(zip(p, x), start=1)
    ]
