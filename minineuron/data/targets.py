"""From a column to labels, and the job that they call for: classification or regression."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from operator import add
from typing import Literal

from minineuron.data.columns import Reader, Reading
from minineuron.data.dataset import Column, DataError
from minineuron.data.header import PATTERN_ROWS
from minineuron.data.numerals import is_number
from minineuron.data.sheet import folded
from minineuron.support.labels import are_measurements
from minineuron.support.text import some

Task = Literal["classify", "regress"]

TASKS: dict[str, Task] = {"nominal": "classify", "numeric": "regress"}  # by a declared type
CLASS_NAMES = {"class", "classes", "label", "labels", "类别", "标签"}
ROWS_PER_STRAY = 20  # one row in so many may lack its label
ON, OFF = (1, "True", "TRUE", "true"), (0, -1, None, "False", "FALSE", "false")
BITS = dict.fromkeys(ON, 1) | dict.fromkeys(OFF, 0)


@dataclass(frozen=True)
class Target:
    reading: Reading  # whose values are the labels
    task: Task
    indexes: list[int]  # the columns that it was read from
    spellings: dict[str, str] = field(default_factory=dict)  # see Coding


def read_target(reader: Reader, index: int, task: Task | None = None) -> Target:
    """Read a column of labels. Whole numbers give ints, but a code such as 01 stays as typed."""
    reading, declared = reader.read(index), reader.types.get(index, "")
    numbered = declared == "nominal" and all(map(is_number, filter(None, reading.values)))
    if numbered or reading.kind in ("typos", "codes"):
        reading = reader.numbers(index)
    column = reading.column
    if reading.kind != "numbers":
        if task == "regress":
            raise DataError(f"{column.name!r} holds text, not numbers. Use --task classify.")
        return Target(reader.words(index), "classify", [index])

    cells = list(map(str.strip, reader.sheet.cells(index)))
    labels = {cell: value for cell, value in zip(cells, reading.values) if value is not None}
    whole = all(value.is_integer() for value in labels.values())
    if whole:  # from the cell if possible, since a float holds only 15 digits
        labels = {c: int(c if re.fullmatch(r"[-+]?\d+", c) else v) for c, v in labels.items()}
    values = list(map(labels.get, cells))
    padded = whole and any(re.fullmatch(r"0\d+", cell) for cell in labels)
    task = task or TASKS.get(declared)
    if task is None:
        are_codes = whole and reading.repeats and (padded or folded(column.name) in CLASS_NAMES)
        known = [value for value in values if value is not None]
        task = "regress" if are_measurements(known) and not are_codes else "classify"
    if task == "regress":
        return Target(replace(reading, values=values), task, [index])
    respelled = {str(label): cell for cell, label in labels.items() if cell != str(label)}
    if padded or (respelled and not whole):
        return Target(reader.words(index), task, [index])
    spellings = {label: cell for label, cell in respelled.items() if label not in labels}
    return Target(replace(reading, values=values), task, [index], spellings)


def one_hot_group(reader: Reader, index: int) -> list[int]:
    """Return the columns around this one that have one 1 in each row, or else just this one."""
    rows, columns = len(reader.sheet.lines), len(reader.sheet.names)
    group, totals = [index], _bits(reader, index)
    for neighbours in range(index - 1, -1, -1), range(index + 1, columns):
        for other in neighbours:
            added = totals and list(map(add, totals, _bits(reader, other)))
            if not added or 2 in added:
                break
            group, totals = [*group, other], added
    enough = rows >= (PATTERN_ROWS if len(group) == 2 else 2 * len(group))
    is_found = enough and len(group) < columns and _is_one_hot(totals, len(group))
    return sorted(group) if is_found else [index]


def _is_one_hot(totals: Sequence[int], columns: int) -> bool:
    """Say whether each row has a single 1. A stray row of 0s has no label, but many are data."""
    strays = len(totals) // ROWS_PER_STRAY
    most = strays if columns > 2 else min(1, strays)
    return max(totals, default=0) == 1 and totals.count(0) <= most


def read_one_hot(reader: Reader, indexes: Sequence[int]) -> Target:
    """Read several columns as one target. Each row's label is the name of its column with a 1."""
    names = [reader.sheet.names[index] for index in indexes]
    rows = list(zip(*(_bits(reader, index) for index in indexes)))
    if not _is_one_hot(list(map(sum, rows)), len(indexes)):
        raise DataError(
            f"{some(map(repr, names))} are not one-hot, with a single 1 in each row, so they "
            "cannot be read as one target. Train a model for each of them."
        )
    labels = [names[row.index(1)] if 1 in row else None for row in rows]
    return Target(Reading(Column(",".join(names), []), "words", labels), "classify", [*indexes])


def _bits(reader: Reader, index: int) -> list[int]:
    """Return a column of on and off as 1 and 0, or nothing if it is any other column."""
    values = reader.read(index).values
    return list(map(BITS.__getitem__, values)) if BITS.keys() >= set(values) else []
