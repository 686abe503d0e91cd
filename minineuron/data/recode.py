"""New rows for a trained model: find its columns in another file, and read them the same way."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress
from math import inf

from minineuron.data.cells import SAMPLE
from minineuron.data.columns import Reader, Reading, alike, loosely
from minineuron.data.dataset import Coding, Column, DataError, encode, on_lines
from minineuron.data.features import is_count
from minineuron.data.load import gap_notes
from minineuron.data.numerals import parse, plain_numbers
from minineuron.data.sheet import Sheet, folded, spelling
from minineuron.support.labels import Label
from minineuron.support.text import count, some


@dataclass(frozen=True)
class NewRows:
    """One entry in `rows` for each row of the file: None where the row gets no prediction."""

    rows: list[list[float] | None]
    notes: list[str]
    sheet: Sheet  # the file, with the model's names on its columns


def recode(sheet: Sheet, coding: Coding, classes: Sequence[Label] = ()) -> NewRows:
    """Code a file's rows. The model's `classes` help to check a file that has no header."""
    notes = list(sheet.notes)
    sheet = _line_up(sheet, coding, classes, notes)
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


def _read(reader: Reader, column: Column, coding: Coding) -> Reading:
    index = reader.sheet.find(column.name)
    if column.categories is None:
        decimal = column.decimal or next((c.decimal for c in coding.columns if c.decimal), None)
        return reader.numbers(index, replace(column, decimal=decimal))
    # A word takes the spelling of a category, if that is the only one that it could be.
    reading, groups = reader.words(index), alike(column.categories)
    words = {}
    for word in set(reading.values) - {None}:
        fits = groups.get(loosely(word), [])
        fits = [category for category in fits if spelling(category) == spelling(word)] or fits
        words[word] = fits[0] if len(fits) == 1 else word
    return replace(reading, values=list(map(words.get, reading.values)))


def _empty_rows(reader: Reader, readings: Sequence[Reading]) -> list[int]:
    if not all(reading.gaps for reading in readings):
        return []
    columns = [reader.words(index).values for index in range(len(reader.sheet.names))]
    return [row for row, cells in enumerate(zip(*columns)) if not any(cells)]


def _line_up(sheet: Sheet, coding: Coding, classes: Sequence[Label], notes: list[str]) -> Sheet:
    """Return the sheet with the model's names on its columns: by position, if it lacks them."""
    wanted, everything = [column.name for column in coding.columns], coding.file_columns
    made_up = everything == [f"c{position}" for position in range(1, len(everything) + 1)]
    absent = [name for name in wanted if folded(name) not in sheet.by_name]
    if sheet.has_header and not absent:
        return sheet
    if sheet.has_header and not (made_up and absent == wanted):
        raise DataError(
            f"The model needs the columns {some(map(repr, absent), most=100)}, but the file has "
            f"only {some(map(repr, sheet.names), most=100)}. Add or rename them."
        )
    in_use = [name for name in everything if name in wanted]
    advice = f"Give just {some(in_use, most=100)}, or add a header that names the columns."
    layouts = everything, [name for name in everything if name != coding.target], in_use
    names = next((layout for layout in layouts if len(layout) == len(sheet.names)), None)
    if names is None:
        has = count(len(sheet.names), "column")
        raise DataError(f"The file has {has}, but the model needs {len(wanted)}. {advice}")
    named = replace(sheet, names=names)
    if doubt := _doubt(named, coding, classes):
        raise DataError(f"The columns do not line up with the training file's: {doubt}. {advice}")
    if names != sheet.names:
        notes.append(f"Matched the columns by position, as {some(names)}.")
    return named


def _doubt(sheet: Sheet, coding: Coding, classes: Sequence[Label]) -> str:
    """Give a reason, if there is one, to think that an id in front has shifted the columns."""
    missing = {"", *sheet.layout.missing_marks}
    samples = [
        [cell for cell in map(str.strip, sheet.cells(index, SAMPLE)) if cell not in missing]
        for index in range(len(sheet.names))
    ]
    if classes and coding.target in sheet.names:
        known = {loosely(coding.spellings.get(str(label), str(label))) for label in classes}
        labels = samples[sheet.names.index(coding.target)]
        strangers = [label for label in labels if loosely(label) not in known]
        if len(strangers) > len(labels) / 2:
            return f"{strangers[0]!r:.60} is not one of the classes of {coding.target!r}"

    columns = {sheet.names.index(column.name): column for column in coding.columns}
    counts = 0 in columns and is_count(plain_numbers(samples[0], ".") or [], least=3)
    if counts and columns[0].is_count is not False:
        return ""

    def misfits(shift: int) -> int:
        return sum(not _fits(cell, columns[i]) for i in columns for cell in samples[i + shift])

    many = max(1, len(samples[0]) / 2)  # new rows may stray a little
    for shift, side in (1, "right"), (-1, "left"):
        if all(0 <= index + shift < len(samples) for index in columns):
            here, there = misfits(0), misfits(shift)
            if here >= 2 * there + many or (counts and there < here + many):
                return f"the values seem to stand one column to the {side}"
    return ""


def _fits(cell: str, column: Column) -> bool:
    if column.categories is not None:
        return cell in column.categories
    found = parse(cell, column.decimal or ".")
    low, high = column.limits or (-inf, inf)
    return bool(found and low <= found[0] <= high)
