"""Finding a model's columns in a later file: by name or, failing that, by position.

Position is a guess, which an id column in front would spoil, so the values have to bear it out.
"""

from collections.abc import Sequence
from dataclasses import replace
from math import inf

from minineuron.data.cells import SAMPLE
from minineuron.data.columns import loosely
from minineuron.data.dataset import Coding, Column, DataError, option
from minineuron.data.features import is_count
from minineuron.data.numerals import DATE, days, parse, plain_numbers
from minineuron.data.sheet import Sheet, folded
from minineuron.support.labels import Label
from minineuron.support.text import count, some

Samples = Sequence[Sequence[str]]  # the first cells of each column, without its gaps


def line_up(sheet: Sheet, coding: Coding, classes: Sequence[Label], notes: list[str]) -> Sheet:
    """Return the sheet with the model's names on its columns."""
    wanted, everything = [column.name for column in coding.columns], coding.file_columns
    made_up = everything == [f"c{position}" for position in range(1, len(everything) + 1)]
    # An index that has no name must not pass for the first column of a file that had no header.
    index = ["index"] if made_up and sheet.has_header and 0 in sheet.unnamed else []
    present = set(map(folded, sheet.names[len(index) :]))
    absent = [name for name in wanted if folded(name) not in present]
    if sheet.has_header and not absent:
        return sheet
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
    layouts = [
        names
        for names in (index + names for names in usual)
        if len(names) <= width and not any(map(any, starts[len(names) :]))
    ]
    advice = f"Give just {some(in_use, most=100)}, or add a header that names the columns."
    if not layouts:
        has = count(width, "column")
        raise DataError(f"The file has {has}, but the model needs {len(wanted)}. {advice}")
    names = min(layouts, key=lambda names: _misfits(samples, names, coding))
    numbered = [[str(i)] for i in range(width)]
    guessed = sheet.layout.header is None and not sheet.has_header and len(sheet.lines) > 1 < width
    if (
        guessed
        and [cells[:1] for cells in starts] == numbered
        and _misfits(numbered, names, coding)
    ):
        raise DataError(
            f"Line {sheet.lines[0]} may only number the columns, as pandas does. Say which it is: "
            f"{option('header', True)} or {option('header', False)}."
        )
    if doubt := _strange_label(samples, names, coding, classes) or _shift(samples, names, coding):
        raise DataError(f"The columns do not line up with the training file's: {doubt}. {advice}")
    if names != sheet.names:
        notes.append(f"Matched the columns by position, as {some(names)}.")
    return replace(sheet, names=names)


def _strange_label(
    samples: Samples, names: list[str], coding: Coding, classes: Sequence[Label]
) -> str:
    if not classes or coding.target not in names:
        return ""
    known = {loosely(coding.spellings.get(str(label), str(label))) for label in classes}
    labels = samples[names.index(coding.target)]
    strangers = [label for label in labels if loosely(label) not in known]
    if len(strangers) <= len(labels) / 2:
        return ""
    return f"{strangers[0]!r:.60} is not one of the classes of {coding.target!r}"


def _shift(samples: Samples, names: list[str], coding: Coding) -> str:
    """Say if the values fit far better one column along, or as well behind a column of ids."""
    if names[0] not in coding.file_columns:
        return ""  # the ids have been set aside already
    first = next((column for column in coding.columns if column.name == names[0]), None)
    counts = first and is_count(plain_numbers(samples[0], ".") or [], least=3)
    if first and counts and first.is_count is not False:
        return ""
    here, many = _misfits(samples, names, coding), max(1, len(samples[0]) / 2)
    for shifted, side in (["", *names[:-1]], "right"), (names[1:], "left"):
        if set(shifted).issuperset(column.name for column in coding.columns):
            there = _misfits(samples, shifted, coding)
            if here >= 2 * there + many or (counts and there < here + many):
                return f"the values seem to stand one column to the {side}"
    return ""


def _misfits(samples: Samples, names: list[str], coding: Coding) -> int:
    """Count the cells that would be unlike any training row's, if the columns had these names."""
    cells = dict(zip(names, samples))
    return sum(not _fits(cell, column) for column in coding.columns for cell in cells[column.name])


def _fits(cell: str, column: Column) -> bool:
    if column.categories is not None:
        return cell in column.categories
    number = (
        days(cell) if column.unit == DATE else (parse(cell, column.decimal or ".") or [None])[0]
    )
    low, high = column.limits or (-inf, inf)
    return number is not None and low <= number <= high
