"""New rows for a trained model: find its columns in another file, and read them the same way.

Columns are found by name or, failing that, by position. Position is a guess, which an id column in
front would spoil, so the values have to support it.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress
from math import inf

from minineuron.data.cells import SAMPLE
from minineuron.data.columns import Reading, Sheet, folded, loosely, spelling
from minineuron.data.dataset import DATE, Coding, Column, DataError, encode, on_lines, option
from minineuron.data.features import is_count
from minineuron.data.load import gap_notes
from minineuron.data.numerals import days, parse, plain_numbers
from minineuron.support.labels import Label
from minineuron.support.text import count, some

Samples = Sequence[Sequence[str]]  # the first cells of each column, without its gaps


def recode(sheet: Sheet, coding: Coding) -> list[list[float] | None]:
    """Code the rows of a sheet that is lined up. A row that gets no prediction is None."""
    readings = [_read(sheet, column, coding) for column in coding.columns]
    rows: list[list[float] | None] = [*encode(coding.columns, [r.values for r in readings])]

    def refuse(fault: str, failed: list[int]) -> None:
        if failed:
            note = f"No prediction for {count(len(failed), 'row')} where {fault}"
            sheet.notes.append(f"{note}: {on_lines([sheet.lines[row] for row in failed])}.")
        for row in failed:
            rows[row] = None

    if all(reading.gaps for reading in readings):
        words = zip(*(sheet.words(index).values for index in range(len(sheet.names))))
        refuse("there is nothing", [row for row, cells in enumerate(words) if not any(cells)])
    for column, reading in zip(coding.columns, readings):
        name, values = repr(column.name), reading.values
        if column.categories and (new := set(values) - {None, *column.categories}):
            listing = some(map(repr, sorted(new)), most=5)
            its_rows = [row for row, word in enumerate(values) if word in new]
            if coding.fills:
                where = f"{len(its_rows):,} in {name}: {listing}"
                sheet.notes.append(f"Took a category not seen in training as missing ({where}).")
            else:
                refuse(f"{name} has a category not seen in training ({listing})", its_rows)
        if not coding.fills:
            refuse(f"{name} is missing", [row for row, value in enumerate(values) if value is None])
    sheet.notes += gap_notes([replace(r, values=list(compress(r.values, rows))) for r in readings])
    return rows


def _read(sheet: Sheet, column: Column, coding: Coding) -> Reading:
    index = sheet.find(column.name)
    if column.unit == DATE:
        return sheet.dates(index)
    if column.categories is None:
        decimal = column.decimal or next((c.decimal for c in coding.columns if c.decimal), None)
        return sheet.numbers(index, replace(column, decimal=decimal))
    # A word takes the spelling of a category, if that is the only one that it could be.
    reading = sheet.words(index)
    words = {word: word for word in reading.values if word}
    for form in loosely, spelling:
        forms = list(map(form, column.categories))
        only = {its: word for its, word in zip(forms, column.categories) if forms.count(its) == 1}
        words = {word: only.get(form(word), found) for word, found in words.items()}
    return replace(reading, values=list(map(words.get, reading.values)))


def line_up(sheet: Sheet, coding: Coding, classes: Sequence[Label]) -> Sheet:
    """Put the model's names on a sheet. Its `classes` help to check a file that has no header."""
    wanted, everything = [column.name for column in coding.columns], coding.file_columns
    made_up = everything == [f"c{position}" for position in range(1, len(everything) + 1)]
    # An index that has no name must not pass for the first column of a file that had no header.
    index = ["index"] if made_up and sheet.has_header and 0 in sheet.unnamed else []
    present = set(sheet.folded[len(index) :])
    absent = [name for name in wanted if folded(name) not in present]
    if sheet.has_header and not absent:
        return sheet
    if sheet.has_header and not (made_up and absent == wanted):
        raise DataError(
            f"The model needs the columns {some(map(repr, absent), most=100)}, but the file has "
            f"only {some(map(repr, sheet.names), most=100)}. Add or rename them."
        )

    width = len(sheet.names)
    starts = [sheet.cells(i, SAMPLE) for i in range(width)]
    samples = [[cell for cell in cells if cell not in sheet.missing] for cells in starts]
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
    is_numbered = [cells[:1] for cells in starts] == numbered
    if guessed and is_numbered and _misfits(numbered, names, coding.columns):
        raise DataError(
            f"Line {sheet.lines[0]} may only number the columns, as pandas does. Say which it is: "
            f"{option('header', True)} or {option('header', False)}."
        )
    labels = [coding.spellings.get(str(label), str(label)) for label in classes]
    target = [Column(coding.target, labels)] if coding.target and labels else []
    if not index and (side := _shift(samples, names, coding.columns, target)):
        raise DataError(f"The values seem to stand one column to the {side}. {advice}")
    if names != sheet.names:
        sheet.notes.append(f"Matched the columns by position, as {some(names)}.")
    return replace(sheet, names=names)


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
        known = set(map(loosely, column.categories or ()))
        low, high = column.limits or (-inf, inf)
        for cell in cells.get(column.name, ()):
            found = parse(cell, column.decimal or ".")
            number = found[0] if found else days(cell)
            fits = loosely(cell) in known if known else number is not None and low <= number <= high
            misfits += not fits
    return misfits
