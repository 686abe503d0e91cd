"""A Dataset: rows of numbers, their labels, and the record of how a file's columns became them."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import repeat
from typing import Any

from minineuron.support.labels import Label
from minineuron.support.text import count, some

# "Na" is sodium, and "None" is often a category.
MISSING_MARKS = ("NA", "na", "N/A", "n/a", "#N/A", "NaN", "nan", "NAN", "?", "null", "NULL")
MOST_CELLS = 50_000_000  # 400 MB of lists, and enough for MNIST
DATE = "date"  # the unit of a column of dates, which are counted in days
SIGNS = {"tab": "\t", "space": " ", "semicolon": ";", "bar": "|", "comma": ",", "point": "."}

Values = list[Any]  # a column's floats, or its words, with None for each gap


@dataclass(frozen=True)
class Column:
    """A column in use. Numbers make one feature; text makes a 0/1 feature for each category.

    A gap among numbers takes the median. A missing or unseen category is all 0s.

    >>> island, mass = Column("island", ["Biscoe", "Dream"]), Column("mass", median=4.0)
    >>> encode([island, mass], [["Dream", None], [None, 3.5]])
    [[0.0, 1.0, 4.0], [0.0, 0.0, 3.5]]
    """

    name: str
    categories: list[str] | None = None
    # The rest is for numbers, and is None where it is not known.
    unit: str | None = None  # "%", a currency sign, DATE, or "" for none
    decimal: str | None = None
    median: float | None = None
    limits: list[float] | None = None  # the least and the greatest
    is_count: bool | None = None  # whether it went up by one, as an id does

    @property
    def feature_names(self) -> list[str]:
        if self.categories is None:
            return [self.name]
        return [f"{self.name}={category}" for category in self.categories]

    def features(self, values: Values) -> list[Iterable[float]]:
        if self.categories is not None:
            return [map({category: 1.0}.get, values, repeat(0.0)) for category in self.categories]
        if self.median is None:
            return [values]
        return [(self.median if value is None else value for value in values)]


def encode(columns: Sequence[Column], values: Sequence[Values]) -> list[list[float]]:
    """Turn each column's values into rows of features."""
    check_size(len(values[0]), sum(len(column.feature_names) for column in columns))
    features = [each for column, held in zip(columns, values) for each in column.features(held)]
    return list(map(list, zip(*features)))


def check_size(rows: int, columns: int) -> None:
    if rows * columns > MOST_CELLS:
        raise DataError(
            f"{rows:,} rows of {columns:,} columns are over the limit of {MOST_CELLS:,} cells. "
            "Use fewer rows, columns or categories, or move on to pandas and scikit-learn."
        )


@dataclass(frozen=True)
class Coding:
    """How a file's columns became features. It is saved with a model, to code new rows alike."""

    columns: list[Column]
    target: str | None
    file_columns: list[str]  # all of them, to line up a later file that has no header
    fills: bool = False  # whether a row with a gap or an unseen category is used
    missing_marks: Sequence[str] = MISSING_MARKS
    spellings: dict[str, str] = field(default_factory=dict)  # {"1": "+1"}, if 1 was typed so

    @property
    def feature_names(self) -> list[str]:
        return [name for column in self.columns for name in column.feature_names]


@dataclass(frozen=True, repr=False)
class Dataset:
    """`X` has a row of floats for each label in `y`. Without a target, `y` is empty.

    `notes` lists each decision that was made in reading it, and `lines` each row's line number.
    """

    X: list[list[float]]
    y: list[Label]
    coding: Coding
    notes: list[str] = field(default_factory=list)
    lines: Sequence[int] = ()

    @property
    def feature_names(self) -> list[str]:
        return self.coding.feature_names

    @property
    def target_name(self) -> str | None:
        return self.coding.target

    def __repr__(self) -> str:
        features = some(map(repr, self.feature_names), most=6)
        return f"<Dataset: {count(len(self.X), 'row')} of {features}; target {self.target_name!r}>"


class DataError(ValueError):
    """A file cannot be read without a guess that might be wrong."""


class DataWarning(UserWarning):
    """Part of a file was left out, or filled in."""


class Caution(str):
    """A note that calls for a DataWarning."""


def on_lines(lines: Sequence[int]) -> str:
    return f"{'lines' if len(lines) > 1 else 'line'} {some(lines)}"


def option(name: str, value: object) -> str:
    """Spell a setting for Python, and so that bash, PowerShell and cmd all read it alike.

    >>> print(option("separator", ";"), option("features", ["leaf size", "b"]))
    separator=';' (--separator semicolon) features=['leaf size', 'b'] (--features "leaf size,b")
    """
    flag = name.replace("_", "-")
    if isinstance(value, bool):
        return f"{name}={value} (--{'' if value else 'no-'}{flag})"
    typed = ",".join(value) if isinstance(value, list) else str(value)
    typed = next((word for word, sign in SIGNS.items() if sign == value), typed)
    if re.search(r'^-|["$%!`\\]', typed):  # no quoting of these suits every shell
        typed = "NAME"
    elif not re.fullmatch(r"[\w.,-]+", typed):
        typed = f'"{typed}"'
    return f"{name}={value!r} (--{flag} {typed})"
