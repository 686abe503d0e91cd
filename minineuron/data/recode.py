"""New rows for a trained model: find its columns in another file, and code them the same way."""

from dataclasses import dataclass

from minineuron.data.columns import Reader
from minineuron.data.dataset import Coding, DataError
from minineuron.data.table import Table, folded
from minineuron.support.text import count, some
from minineuron.vectors import transpose


@dataclass(frozen=True)
class NewRows:
    """One entry in `rows` for each row of the file: None where the row cannot be coded."""

    rows: list[list[float] | None]
    notes: list[str]


def recode(table: Table, coding: Coding) -> NewRows:
    notes = [note.text for note in table.notes]
    reader = Reader(table)
    values: list[list[float]] = []
    faults: dict[str, list[int]] = {}
    for column, index in zip(coding.columns, _line_up(table, coding, notes)):
        if column.categories is None:
            reading = reader.numbers(index)
            values.append(reading.numbers)
        else:
            reading = reader.words(index, column.categories)
            values += column.encode(reading.words)
            known = {*column.categories, *(reading.words[row] for row in reading.missing)}
            unseen = {row: word for row, word in enumerate(reading.words) if word not in known}
            words = some(map(repr, dict.fromkeys(unseen.values())), most=5)
            faults[f"{column.name!r} has a category not seen in training ({words})"] = list(unseen)
        faults[f"{column.name!r} is missing"] = reading.missing

    for fault, rows in faults.items():
        if rows:
            lines = f"{'lines' if len(rows) > 1 else 'line'} {some(table.lines[r] for r in rows)}"
            notes.append(f"No prediction for {count(len(rows), 'row')} where {fault}: {lines}.")
    failed = {row for rows in faults.values() for row in rows}
    coded = [None if index in failed else row for index, row in enumerate(transpose(values))]
    return NewRows(coded, notes)


def _line_up(table: Table, coding: Coding, notes: list[str]) -> list[int]:
    """Return where each of the model's columns is: by name, or without names, by position."""
    wanted, everything = [column.name for column in coding.columns], coding.file_columns
    made_up = everything == [f"c{place}" for place in range(1, len(everything) + 1)]
    absent = [name for name in wanted if folded(name) not in table.places]
    if table.has_header and not absent:
        return [table.find(name) for name in wanted]
    if table.has_header and not (made_up and absent == wanted):
        raise DataError(
            f"The model needs the columns {some(map(repr, absent), most=100)}, but the file has "
            f"only {some(map(repr, table.names), most=100)}. Add or rename them."
        )
    in_file_order = [name for name in everything if name in wanted]
    for layout in everything, [name for name in everything if name != coding.target], in_file_order:
        if len(layout) == len(table.names):
            if not made_up or table.has_header or layout != everything:
                notes.append(f"Matched the columns by position, as {some(layout)}.")
            return [layout.index(name) for name in wanted]
    raise DataError(
        f"The file has {count(len(table.names), 'column')}, but the model needs {len(wanted)}: "
        f"{some(wanted, most=100)}. Give just those, or add a header that names them."
    )
