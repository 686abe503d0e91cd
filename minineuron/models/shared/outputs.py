"""One output or several: y holds a target for each row, or a row of targets for each row.

As in scikit-learn, rows of just one target are taken for a plain list.

>>> as_rows([1, 2]), as_rows([[1, 2], [3, 4]]), as_given([[1.0], [2.0]])
([[1], [2]], [[1, 2], [3, 4]], [1.0, 2.0])
"""

from collections.abc import Iterable, Sequence, Sized
from typing import Any, Protocol, runtime_checkable

from minineuron.support import checks
from minineuron.support.checks import Rows, Values
from minineuron.support.labels import Label, labels_for
from minineuron.vectors import Matrix

Batch = tuple[Matrix, Matrix]  # rows and their targets, in the units trained on
Targets = Values | Rows
Answers = list[Any]  # a label or a number for each row; with several outputs, a list of them


@runtime_checkable
class Predictor(Protocol):
    """What the rest of the library asks of a model. Any object with this method will do."""

    def predict(self, X: Rows, /) -> Sequence[Label]: ...


def as_rows(y: Targets) -> list[list[Any]]:
    """Return a list of targets for each row. The targets are not checked."""
    items = checks.listed(y, "y")
    if not items or isinstance(items[0], str) or not isinstance(items[0], Iterable):
        return [[item] for item in items]
    return [checks.listed(item, f"y[{index}] (row {index})") for index, item in enumerate(items)]


def as_given(rows: Sequence[Sequence[Label]]) -> Answers:
    """Undo `as_rows`."""
    return [row[0] if len(row) == 1 else row for row in rows]


def check_numbers(points: Sized, y: Targets, outputs: int | None = None) -> list[list[float]]:
    """Return a row of continuous targets for each point."""
    rows = _matching(points, y, outputs)
    if len(rows[0]) == 1:
        return [[target] for target in checks.check_vector(as_given(rows), "y")]
    return checks.check_rows(rows, "y")


def check_answers(points: Sized, y: Targets, outputs: int | None = None) -> Answers:
    """Return a label for each point or, with several outputs, a row of 0s and 1s."""
    rows = _matching(points, y, outputs)
    if len(rows[0]) == 1:
        return labels_for(points, as_given(rows))
    for index, row in enumerate(rows):
        for column, target in enumerate(row):
            if target not in (0, 1):
                raise ValueError(
                    f"y[{index}][{column}] (row {index}, column {column}) is {target!r}. With "
                    "several outputs, a classifier takes only 0s and 1s. For other numbers, use "
                    "MLPRegressor; for other labels, fit a classifier to each column."
                )
    return [list(map(int, row)) for row in checks.check_rows(rows, "y")]


def _matching(points: Sized, y: Targets, outputs: int | None) -> list[list[Any]]:
    rows = as_rows(y)
    checks.check_lengths(points, rows)
    if outputs is not None:
        checks.check_count("A row of y", rows[0], outputs, "of the model's outputs", "target")
    return rows
