"""From a column to labels, and the job that they call for: classification or regression."""

import re
from collections.abc import Sequence
from dataclasses import replace
from operator import add

from minineuron.data.columns import Reading, Sheet, Task, folded
from minineuron.data.dataset import Caution, Column, DataError
from minineuron.data.header import PATTERN_ROWS
from minineuron.data.numerals import is_number
from minineuron.support.labels import are_measurements
from minineuron.support.text import some

TASKS: dict[str, Task] = {"nominal": "classify", "numeric": "regress"}  # by a declared type
CLASS_NAMES = {"class", "classes", "label", "labels", "类别", "标签"}
ROWS_PER_STRAY = 20  # one row in so many may lack its label
ON, OFF = (1, "True", "TRUE", "true"), (0, -1, None, "False", "FALSE", "false")
BITS = dict.fromkeys(ON, 1) | dict.fromkeys(OFF, 0)


def read_target(sheet: Sheet, index: int, task: Task | None = None) -> Reading:
    """Read a column of labels. Whole numbers give ints, but a code such as 01 stays as typed."""
    reading, declared = sheet.read(index), sheet.types.get(index, "")
    numbered = declared == "nominal" and all(map(is_number, filter(None, reading.values)))
    if numbered or reading.kind in ("typos", "codes"):
        reading = sheet.numbers(index)
    column = reading.column
    if reading.kind != "numbers":
        if task == "regress":
            raise DataError(f"{column.name!r} holds text, not numbers. Use --task classify.")
        return sheet.words(index)

    cells = sheet.cells(index)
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
        return replace(reading, values=values, task=task)
    respelled = {str(label): cell for cell, label in labels.items() if cell != str(label)}
    if padded or (respelled and not whole):
        return sheet.words(index)
    spellings = {label: cell for label, cell in respelled.items() if label not in labels}
    return replace(reading, values=values, spellings=spellings)


def one_hot_group(sheet: Sheet, index: int) -> list[int]:
    """Return the columns around this one that have one 1 in each row, or else just this one."""
    rows, columns = len(sheet.lines), len(sheet.names)
    group, totals = [index], _bits(sheet, index)
    for neighbours in range(index - 1, -1, -1), range(index + 1, columns):
        for other in neighbours:
            added = totals and list(map(add, totals, _bits(sheet, other)))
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


def read_one_hot(sheet: Sheet, indexes: Sequence[int]) -> Reading:
    """Read several columns as one target. Each row's label is the name of its column with a 1."""
    names = [sheet.names[index] for index in indexes]
    rows = list(zip(*(_bits(sheet, index) for index in indexes)))
    if not _is_one_hot(list(map(sum, rows)), len(indexes)):
        raise DataError(f"{some(map(repr, names))} are not one-hot. Train a model for each.")
    labels = [names[row.index(1)] if 1 in row else None for row in rows]
    column = Column(",".join(names), [])
    note = Caution(f"Read the one-hot columns {column.name} as one target.")
    return Reading(column, "words", labels, [*indexes], note)


def _bits(sheet: Sheet, index: int) -> list[int]:
    """Return a column of on and off as 1 and 0, or nothing if it is any other column."""
    values = sheet.read(index).values
    return list(map(BITS.__getitem__, values)) if BITS.keys() >= set(values) else []
