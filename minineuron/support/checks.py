"""Checks on what callers pass in. Each returns a clean copy, or says what is wrong and where.

Input is checked once, at the edge, so that the learning rules can trust it.
"""

import math
import operator
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set, Sized, ValuesView
from contextlib import suppress
from typing import Any, Protocol, SupportsIndex, get_args

from minineuron.support.text import count, some


class Array(Protocol):
    """A NumPy array, or a pandas series or frame."""

    def __array__(self) -> object: ...


# What the public functions accept.
Numbers = Iterable[float] | Array
Rows = Iterable[Numbers] | Array
Values = Sequence[float | str] | Iterator[float | str] | ValuesView[float | str] | Array

IN_A_ROW = ". Give a finite number, or leave the row out"


def listed(values: object, name: str) -> list[object]:
    """Return the items of a list, tuple, array, series or frame, as plain Python objects."""
    if hasattr(values, "toarray"):
        raise ValueError(f"{name} is a sparse matrix. Give {name}.toarray() instead.")
    if hasattr(values, "__array__") and not hasattr(values, "tolist"):
        values = values.__array__()  # iterating over a frame would give its column names
    if hasattr(values, "tolist"):
        values = values.tolist()
    if isinstance(values, (str, bytes, Mapping, Set)) or not isinstance(values, Iterable):
        raise ValueError(f"{name} is {values!r:.60}, but it must be a list.")
    return list(values)


def like(X: object, results: list[Any]) -> Any:
    """Return results as an array if X is an array or a frame. Its maker has imported NumPy."""
    numpy = sys.modules.get("numpy")
    return numpy.array(results) if numpy and hasattr(X, "__array__") else results


def check_vector(
    values: object, name: str, length: int | None = None, each: str = "weight"
) -> list[float]:
    """Return one row of finite floats. With a `length`, it has one for `each` of something.

    >>> check_vector((1, 2), "x")
    [1.0, 2.0]
    """
    items = listed(values, name)
    if length is not None:
        check_count(name, items, length, each)
    if plain := _plain_rows([items]):
        return plain[0]
    return [_float(item, f"{name}[{index}]") for index, item in enumerate(items)]


def check_rows(X: object, name: str = "X") -> list[list[float]]:
    """Return one or more rows of finite floats, all of one length.

    >>> check_rows([[1, 2], [3, float("nan")]])
    Traceback (most recent call last):
    ValueError: X[1][1] (row 1, column 1) is nan. Give a finite number, or leave the row out.
    """
    given = listed(X, name)
    if not given:
        raise ValueError(f"{name} has no rows. Give at least one.")
    if not isinstance(given[0], Iterable):
        raise ValueError(
            f"{name} must be a list of rows. For one row write [{given!r:.60}]; "
            "for one feature write [[value] for value in values]."
        )
    rows = _plain_rows(given) or [
        [
            _float(item, f"{name}[{row}][{column}] (row {row}, column {column})")
            for column, item in enumerate(listed(values, f"{name}[{row}] (row {row})"))
        ]
        for row, values in enumerate(given)
    ]
    if not rows[0]:
        raise ValueError(f"Row 0 of {name} is empty. Give every row at least one number.")
    for index, row in enumerate(rows):
        if len(row) != len(rows[0]):
            raise ValueError(
                f"Row {index} of {name} has {len(row)} columns, but row 0 has {len(rows[0])}. "
                "Give every row the same length."
            )
    return rows


def _plain_rows(given: list[object]) -> list[list[float]] | None:
    """Convert the usual input at C speed, or leave it to the slow path that can name a fault."""
    rows = [row for row in given if isinstance(row, (list, tuple))]
    with suppress(TypeError, OverflowError):
        if len(rows) == len(given) and math.isfinite(sum(map(sum, rows))):
            return [list(map(float, row)) for row in rows]
    return None


def _float(value: object, place: str, advice: str = IN_A_ROW) -> float:
    with suppress(TypeError, ValueError, OverflowError):
        if hasattr(value, "__float__") and math.isfinite(number := value.__float__()):
            return float(number)
    raise ValueError(f"{place} is {value!r:.60}{advice}.")


def check_lengths(X: Sized, y: Sized, names: tuple[str, str] = ("X", "y")) -> None:
    if len(X) != len(y):
        raise ValueError(
            f"{names[0]} has {len(X)} rows but {names[1]} has {len(y)}. Give one for each row."
        )


def check_count(name: str, items: Sized, wanted: int, each: str, noun: str = "number") -> None:
    if len(items) != wanted:
        found = count(len(items), noun)
        raise ValueError(f"{name} has {found}, but it must have {wanted}: one for each {each}.")


def check_limit(amount: int, most: int, things: str, advice: str) -> None:
    if amount > most:
        raise ValueError(f"There are {amount:,} {things}, and the limit is {most:,}. {advice}")


def column_names(X: object) -> list[str] | None:
    """Return the names of a frame's columns, if X is a frame and has named them."""
    names = list(getattr(X, "columns", []))
    return names if names and all(isinstance(name, str) for name in names) else None


def check_number(
    name: str, value: object, least: float = -math.inf, most: float = math.inf
) -> float:
    """Return a setting that is a finite number, from `least` to `most`."""
    number = _float(value, name, ", but it must be a finite number")
    if number < least:
        raise ValueError(f"{name} is {value!r}, but it must be {least:g} or more.")
    if number > most:
        raise ValueError(f"{name} is {value!r}, but it must be {most:,} or less.")
    return number


def check_positive(name: str, value: object, most: float = math.inf) -> float:
    number = check_number(name, value, most=most)
    if number <= 0:
        raise ValueError(f"{name} is {value!r}, but it must be above 0.")
    return number


def check_whole(name: str, value: object, least: float = 1, most: float = math.inf) -> int:
    if isinstance(value, bool) or not isinstance(value, SupportsIndex):
        raise ValueError(f"{name} is {value!r}, but it must be a whole number.")
    check_number(name, value, least, most)
    return operator.index(value)


def check_seed(seed: object) -> int:
    return check_whole("seed", seed, least=0)


def check_choice(name: str, value: object, choices: object) -> None:
    """Check a setting against the Literal that lists its choices."""
    if value not in get_args(choices):
        listing = ", ".join(map(repr, get_args(choices)))
        raise ValueError(f"{name} is {value!r}, but it must be one of {listing}.")


def check_flag(name: str, value: object) -> bool:
    if value not in (False, True):
        raise ValueError(f"{name} is {value!r}, but it must be True or False.")
    return bool(value)


class NamedRows(list[list[float]]):
    """Rows that keep a frame's column names, so that a model can notice them being reordered."""

    columns: list[str]


class FrameRows(NamedRows):
    """Rows that stand for a frame, and so are answered with arrays."""

    def __array__(self, *_: object, **__: object) -> object:
        return sys.modules["numpy"].array(self.tolist())

    def tolist(self) -> list[list[float]]:
        return list(self)


def with_names(rows: list[Any], names: list[str] | None, kind: Any = NamedRows) -> Any:
    if not names:
        return rows
    named = kind(rows)
    named.columns = names
    return named


def rows_like(X: object, rows: list[list[float]]) -> Any:
    """Return rows that were made from X: with a frame's column names, or else as `like` does."""
    return with_names(rows, names, FrameRows) if (names := column_names(X)) else like(X, rows)


def as_lists(X: Rows) -> Any:
    """Return the rows of an array or a frame as lists, unchecked, with any column names."""
    return with_names(listed(X, "X"), column_names(X)) if hasattr(X, "__array__") else X


def check_columns(
    features: int, names: list[str] | None, fitted: int, known: list[str] | None
) -> None:
    """Check that new rows have the columns that something was fitted on."""
    if features != fitted:
        raise ValueError(
            f"X has {count(features, 'feature')}, but the model was fitted on {fitted}. "
            "Give the same features, in the same order."
        )
    if names and known and names != known:
        raise ValueError(
            f"X has the columns {some(names)}, but the model was fitted on {some(known)}. "
            "Give the same columns, in the same order."
        )
