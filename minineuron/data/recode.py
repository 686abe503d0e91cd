"""New rows for a trained model: find its columns in another file, and read them the same way."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from itertools import compress

from minineuron.data.columns import Reader, Reading, loosely
from minineuron.data.dataset import Coding, Column, encode, on_lines
from minineuron.data.line_up import line_up
from minineuron.data.load import gap_notes
from minineuron.data.numerals import DATE, DAY_ZERO
from minineuron.data.sheet import Sheet, spelling
from minineuron.support.labels import Label
from minineuron.support.text import count, number, some

REACH = 1.5  # a value is far if it lies this many widths of the training range beyond that range


@dataclass(frozen=True)
class NewRows:
    """One entry in `rows` for each row of the file: None where the row gets no prediction."""

    rows: list[list[float] | None]
    notes: list[str]
    sheet: Sheet  # the file, with the model's names on its columns


def recode(sheet: Sheet, coding: Coding, classes: Sequence[Label] = ()) -> NewRows:
    """Code a file's rows. The model's `classes` help to check a file that has no header."""
    notes = list(sheet.notes)
    sheet = line_up(sheet, coding, classes, notes)
    reader = Reader(sheet)
    readings = [_read(reader, column, coding) for column in coding.columns]
    rows: list[list[float] | None] = [*encode(coding.columns, [r.values for r in readings])]

    faults = {"there is nothing": _empty_rows(reader, readings)}
    unseen = []
    for column, reading in zip(coding.columns, readings):
        known = {None, *(column.categories or ())}
        new = set(reading.values) - known if column.categories else set()
        if new:
            words = some(map(repr, sorted(new)), most=5)
            its_rows = [row for row, word in enumerate(reading.values) if word in new]
            unseen.append(f"{len(its_rows):,} in {column.name!r}: {words}")
            if not coding.fills:
                faults[f"{column.name!r} has a category not seen in training ({words})"] = its_rows
        if reading.gaps and not coding.fills:
            gaps = [row for row, value in enumerate(reading.values) if value is None]
            faults[f"{column.name!r} is missing"] = gaps

    for fault, failed in faults.items():
        if failed:
            lines = on_lines([sheet.lines[row] for row in failed])
            notes.append(f"No prediction for {count(len(failed), 'row')} where {fault}: {lines}.")
        for row in failed:
            rows[row] = None
    if coding.fills:
        answered = [replace(r, values=list(compress(r.values, rows))) for r in readings if r.gaps]
        notes += gap_notes(answered)
        if unseen:
            notes.append(f"Took a category not seen in training as missing ({some(unseen)}).")
    return NewRows(rows, notes, sheet)


def far_notes(new: NewRows, coding: Coding, ranges: Sequence[Sequence[float]] | None) -> list[str]:
    """Name the columns in which rows lie far outside the model's `ranges`, one for each feature."""
    notes, owners = [], [column for column in coding.columns for _ in column.feature_names]
    for index, column in enumerate(owners):
        if ranges:
            low, middle, high = ranges[index]
        elif column.limits and column.median is not None:  # all that an older file has
            (low, high), middle = column.limits, column.median
        else:
            continue
        # A column with a long tail on one side can be expected to reach further on that side.
        width, tail = high - low or max(1, abs(high)), (high - middle) / (middle - low or 1e-9)
        least, most = low - width * max(REACH, 1 / (tail or 1)), high + width * max(REACH, tail)
        if far := [n for n, row in enumerate(new.rows) if row and not least <= row[index] <= most]:
            lines = on_lines([new.sheet.lines[n] for n in far])
            notes.append(
                f"{column.name!r} is far outside its training range of {_shown(low, column)} to "
                f"{_shown(high, column)} on {lines}, so the answer may be wrong. Check the values."
            )
    return notes


def _shown(value: float, column: Column) -> str:
    if column.unit == DATE:
        return str(DAY_ZERO + timedelta(value))
    return f"{number(100 * value)}%" if column.unit == "%" else number(value)


def _read(reader: Reader, column: Column, coding: Coding) -> Reading:
    index = reader.sheet.find(column.name)
    if column.unit == DATE:
        return reader.dates(index)
    if column.categories is None:
        decimal = column.decimal or next((c.decimal for c in coding.columns if c.decimal), None)
        return reader.numbers(index, replace(column, decimal=decimal))
    # A word takes the spelling of a category, if that is the only one that it could be.
    reading, words = reader.words(index), dict[str, str]()
    for form in loosely, spelling:  # an exact match has the last word
        forms = list(map(form, column.categories))
        only = {its: word for its, word in zip(forms, column.categories) if forms.count(its) == 1}
        for word in set(reading.values) - {None}:
            words[word] = only.get(form(word), words.get(word, word))
    return replace(reading, values=list(map(words.get, reading.values)))


def _empty_rows(reader: Reader, readings: Sequence[Reading]) -> list[int]:
    if not all(reading.gaps for reading in readings):
        return []
    columns = [reader.words(index).values for index in range(len(reader.sheet.names))]
    return [row for row, cells in enumerate(zip(*columns)) if not any(cells)]
