"""A Dataset: rows of numbers, their labels, and the record of how a file's columns became them."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from minineuron.support.labels import Label
from minineuron.support.text import count, some


@dataclass(frozen=True)
class Column:
    """A column in use. Numbers make one feature; text makes a 0/1 feature for each category.

    >>> Column("island", ["Biscoe", "Dream"]).encode(["Dream", "Dream", "Biscoe"])
    [[0.0, 0.0, 1.0], [1.0, 1.0, 0.0]]
    """

    name: str
    categories: list[str] | None = None

    @property
    def feature_names(self) -> list[str]:
        if self.categories is None:
            return [self.name]
        return [f"{self.name}={category}" for category in self.categories]

    def encode(self, cells: Sequence[str]) -> list[list[float]]:
        """One-hot encode a text column: return a column of 0s and 1s for each category."""
        return [
            [1.0 if cell == category else 0.0 for cell in cells]
            for category in self.categories or []
        ]


@dataclass(frozen=True)
class Coding:
    """How a file's columns became features. It is saved with a model, to code new rows alike."""

    columns: list[Column]
    target: str | None
    file_columns: list[str]  # all of them, to line up a later file that has no header

    @property
    def feature_names(self) -> list[str]:
        return [name for column in self.columns for name in column.feature_names]


@dataclass(frozen=True, repr=False)
class Dataset:
    """`X` has a row of floats for each label in `y`. Without a target, `y` is empty.

    `notes` lists each decision that was made in reading it.
    """

    X: list[list[float]]
    y: list[Label]
    coding: Coding
    notes: list[str] = field(default_factory=list)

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
    """Part of a file was left out."""


@dataclass(frozen=True)
class Note:
    text: str
    leaves_out: bool = False


def option(name: str, value: object) -> str:
    """Spell a setting for both kinds of reader.

    >>> option("encoding", "gbk")
    "encoding='gbk' (--encoding gbk)"
    """
    if isinstance(value, bool):
        flag = f"--{'' if value else 'no-'}{name}"
    else:
        flag = f"--{name} {','.join(value) if isinstance(value, list) else value}"
    return f"{name}={value!r} ({flag})"
