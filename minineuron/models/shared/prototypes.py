"""What the SOM and LVQ share: matching rows to prototypes, and the schedule of an online rule."""

import random
from collections.abc import Iterator
from dataclasses import dataclass

from minineuron.models.shared.base import Inputs, check_results
from minineuron.models.shared.training import RowOrder, Visit
from minineuron.rounding import nearest
from minineuron.support.checks import Rows, check_count, check_positive, check_rows
from minineuron.vectors import Matrix


@dataclass(frozen=True)
class PrototypeVisit(Visit[Matrix]):
    """A visit to some prototypes, at this rate and radius. A batch moves them only at its end."""

    rate: float
    radius: float = 0.0


def match(points: Matrix, prototypes: Matrix) -> tuple[list[int], list[float]]:
    """Return each point's nearest prototype, and how far away that is."""
    others = list(map(tuple, prototypes))  # math.dist would copy each list, for every point
    found = [nearest(point, others) for point in points]
    return [winner for winner, _ in found], check_results([gap for _, gap in found])


def starting_prototypes(given: Rows, inputs: Inputs) -> Matrix:
    """Check prototypes given in the units of X, and return them in the units trained on."""
    rows = check_rows(given, "prototypes")
    check_count("Each prototype", rows[0], inputs.features, each="feature")
    return inputs.scale(rows)


def schedule(
    indexes: list[int],
    epochs: int,
    learning_rate: float,
    decay: float | None,
    order: RowOrder,
    rng: random.Random,
) -> Iterator[list[tuple[int, float]]]:
    """Yield each epoch's rows, in their order, with the rate for each.

    The rate is multiplied by `decay` after each epoch. Without one, it falls evenly to zero.
    """
    first, rows = check_positive("learning_rate", learning_rate, most=1), len(indexes)
    for epoch in range(epochs):
        if decay is None:
            steps = range(epoch * rows, (epoch + 1) * rows)
            rates = [first * (1 - step / (epochs * rows)) for step in steps]
        else:
            rates = [first * check_positive("decay", decay, most=1) ** epoch] * rows
        if order == "shuffle":
            rng.shuffle(indexes)
        yield list(zip(indexes if order == "shuffle" else range(rows), rates))
