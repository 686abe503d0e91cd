"""New rows for a trained model: find its columns in another file, and read them the same way.

Columns are found by name or, failing that, by position. Position is a guess, which an id column in
front would spoil, so the values have to support it.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress
from math import inf

from minineuron.data.cells import SAMPLE
from minineuron.data.columns import Reader, Reading, loosely
from minineuron.data.dataset import DATE, Coding, Column, DataError, encode, on_lines, option
from minineuron.data.features import is_count
from minineuron.data.load import gap_notes
from minineuron.data.numerals import days, parse, plain_numbers
from minineuron.data.sheet import Sheet, folded, spelling
from minineuron.support.labels import Label
from minineuron.support.text import count, some

Samples = Sequence[Sequence[str]]  # the first cells of each column, without its gaps


@dataclass(frozen=True)
class NewRows:
    """One entry in `rows` for each row of the file: None where the row gets no prediction."""

    rows: list[list[float] | None]
    notes: list[str]
    sheet: Sheet  # the file, with the model's names on its columns


def recode(sheet: Sheet, coding: Coding, classes: Sequence[Label] = ()) -> NewRows:
    """Code a file's rows. The model's `classes` help to check a file that has no header."""
    notes = list(sheet.notes)
    if (names := _line_up(sheet, coding, classes)) != sheet.names:
        notes.append(f"Matched the columns by position, as {some(names)}.")
    reader = Reader(replace(sheet, names=names))
    readings = [_read(reader, column, coding) for column in coding.columns]
    rows: list[list[float] | None] = [*encode(coding.columns, [r.values for r in readings])]

    faults, unseen = {"there is nothing": _empty_rows(reader, readings)}, []
    for column, reading in zip(coding.columns, readings):
        name = repr(column.name)
        if column.categories and (new := set(reading.values) - {None, *column.categories}):
            words = some(map(repr, sorted(new)), most=5)
            its_rows = [row for row, word in enumerate(reading.values) if word in new]
            unseen.append(f"{len(its_rows):,} in {name}: {words}")
            if not coding.fills:
                faults[f"{name} has a category not seen in training ({words})"] = its_rows
        if reading.gaps and not coding.fills:
            faults[f"{name} is missing"] = [n for n, v in enumerate(reading.values) if v is None]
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
    return NewRows(rows, notes, reader.sheet)


def _read(reader: Reader, column: Column, coding: Coding) -> Reading:
    index = reader.sheet.find(column.name)
    if column.unit == DATE:
        return reader.dates(index)
    if column.categories is None:
        decimal = column.decimal or next((c.decimal for c in coding.columns if c.decimal), None)
        return reader.numbers(index, replace(column, decimal=decimal))
    # A word takes the spelling of a category, if that is the only one that it could be.
    reading = reader.words(index)
    words = {word: word for word in reading.values if word}
    for form in loosely, spelling:
        forms = list(map(form, column.categories))
        only = {its: word for its, word in zip(forms, column.categories) if forms.count(its) == 1}
        words = {word: only.get(form(word), found) for word, found in words.items()}
    return replace(reading, values=list(map(words.get, reading.values)))


def _empty_rows(reader: Reader, readings: Sequence[Reading]) -> list[int]:
    if not all(reading.gaps for reading in readings):
        return []
    columns = [reader.words(index).values for index in range(len(reader.sheet.names))]
    return [row for row, cells in enumerate(zip(*columns)) if not any(cells)]


def _line_up(sheet: Sheet, coding: Coding, classes: Sequence[Label]) -> list[str]:
    """Return the model's name for each of the sheet's columns."""
    wanted, everything = [column.name for column in coding.columns], coding.file_columns
    made_up = everything == [f"c{position}" for position in range(1, len(everything) + 1)]
    # An index that has no name must not pass for the first column of a file that had no header.
    index = ["index"] if made_up and sheet.has_header and 0 in sheet.unnamed else []
    present = set(map(folded, sheet.names[len(index) :]))
    absent = [name for name in wanted if folded(name) not in present]
    if sheet.has_header and not absent:
        return sheet.names
    if sheet.has_header and not (made_up and absent == wanted):
        raise DataError(
            f"The model needs the columns {some(map(repr, absent), most=100)}, but the file has "
            f"only {some(map(repr, sheet.names), most=100)}. Add or rename them."
        )

    missing, width = {"", *sheet.layout.missing_marks}, len(sheet.names)
    starts = [list(map(str.strip, sheet.cells(i, SAMPLE))) for i in range(width)]
    samples = [[cell for cell in cells if cell not in missing] for cells in starts]
    in_use = [name for name in everything if name in wanted]
    usual = everything, [name for name in everything if name != coding.target], in_use
    filled = max((n for n, cells in enumerate(starts, start=1) if any(cells)), default=0)
    layouts = [index + names for names in usual if filled <= len(index + names) <= width]
    advice = f"Give just {some(in_use, most=100)}, or add a header that names the columns."
    if not layouts:
        has = count(width, "column")
        raise DataError(f"The file has {has}, but the model needs {len(wanted)}. {advice}")
    names = min(layouts, key=lambda names: _misfits(samples, names, coding.columns))
    numbered = [[str(i)] for i in range(width)]
    guessed = sheet.layout.header is None and not sheet.has_header and len(sheet.lines) > 1 < width
    if (
        guessed
        and [s[:1] for s in starts] == numbered
        and _misfits(numbered, names, coding.columns)
    ):
        raise DataError(
            f"Line {sheet.lines[0]} may only number the columns, as pandas does. Say which it is: "
            f"{option('header', True)} or {option('header', False)}."
        )
    labels = [coding.spellings.get(str(label), str(label)) for label in classes]
    target = [Column(coding.target, labels)] if coding.target and labels else []
    if not index and (side := _shift(samples, names, coding.columns, target)):
        raise DataError(f"The values seem to stand one column to the {side}. {advice}")
    return names


def _shift(samples: Samples, names: list[str], columns: list[Column], target: list[Column]) -> str:
    """Say if the values fit far better one column along, or as well behind a column of ids."""
    first = next((column for column in columns if column.name == names[0]), None)
    counts = first and is_count(plain_numbers(samples[0], ".") or [], least=3)
    if first and counts and first.is_count is not False:
        return ""
    here, many = _misfits(samples, names, columns + target), max(1, len(samples[0]) / 2)
    for shifted, side in (["", *names[:-1]], "right"), (names[1:], "left"):
        if set(shifted).issuperset(column.name for column in columns):
            there = _misfits(samples, shifted, columns + target)
            if here >= 2 * there + many or (counts and there < here + many):
                return side
    return ""


def _misfits(samples: Samples, names: list[str], columns: list[Column]) -> int:
    """Count the cells that would be unlike any training row's, if the columns had these names."""
    cells, misfits = dict(zip(names, samples)), 0
    for column in columns:
        known, (low, high) = (
            set(map(loosely, column.categories or ())),
            column.limits or (-inf, inf),
        )
        for cell in cells.get(column.name, ()):
            found = parse(cell, column.decimal or ".")
            number = found[0] if found else days(cell)
            fits = loosely(cell) in known if known else number is not None and low <= number <= high
            misfits += not fits
    return misfits
