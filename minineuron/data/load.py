"""From a CSV file to a Dataset: choose the columns and the rows, code them, and say what was done.

>>> import io
>>> data = load_csv(io.BytesIO(b"size,colour,ripe\\n3,red,yes\\n2,green,no\\n4,red,yes\\n"))
>>> data.feature_names, data.X[0], data.y
(['size', 'colour=green', 'colour=red'], [3.0, 0.0, 1.0], ['yes', 'no', 'yes'])
"""

import warnings
from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from statistics import median_high, median_low
from typing import BinaryIO, Literal

from minineuron.data.cells import Layout
from minineuron.data.columns import Reader, Reading
from minineuron.data.dataset import (
    MISSING_MARKS,
    Caution,
    Coding,
    Column,
    DataError,
    Dataset,
    DataWarning,
    encode,
    on_lines,
    option,
)
from minineuron.data.features import is_count, usual_features
from minineuron.data.sheet import Sheet, read_sheet
from minineuron.data.targets import Target, one_hot_group, read_one_hot, read_target
from minineuron.support.checks import check_choice
from minineuron.support.files import Path
from minineuron.support.text import count, some

Key = str | int
Missing = Literal["drop", "fill"]

MOST_NOTES = 5  # of one kind, before they are summed up in one


def load_csv(
    path: Path | BinaryIO,
    target: Key | None = -1,
    features: Sequence[Key] | None = None,
    header: bool | None = None,
    separator: str | None = None,
    encoding: str = "utf-8-sig",
    decimal: str | None = None,
    skip: int | None = None,
    categories: Sequence[Key] = (),
    missing: Missing = "drop",
    missing_marks: Sequence[str] | None = None,
) -> Dataset:
    """Read a table of features and labels. Warn if any of it is left out or filled in.

    target         the column to predict, by name or index; None if there is none
    features       the columns to learn from; by default, all that look useful
    header, separator, decimal, skip (lines above the table)     guessed where they are None
    categories     columns to read as text, even if they hold numbers
    missing        "drop" a row with a gap in a feature, or "fill" the gap
    missing_marks  the words that mean missing, in place of NA, ? and the like
    """
    check_choice("missing", missing, Missing)
    marks = MISSING_MARKS if missing_marks is None else [str(m) for m in _several(missing_marks)]
    sheet = read_sheet(path, Layout(header, separator, encoding, decimal, skip, marks))
    reader = Reader(sheet, _several(categories))
    targets = [] if target is None else [read_target(reader, sheet.find(target))]
    if target == -1 and features is None and (group := one_hot_group(reader, sheet.find(-1)))[1:]:
        targets = [read_one_hot(reader, group)]
    chosen = None if features is None else _several(features)
    data = select(reader, targets, chosen, missing).dataset()
    if losses := [note for note in data.notes if isinstance(note, Caution)]:
        warnings.warn(" ".join(losses), DataWarning, stacklevel=2)
    return data


def _several(keys: Key | Iterable[Key]) -> list[Key]:
    return [keys] if isinstance(keys, (str, int, float)) else list(keys)


@dataclass(frozen=True)
class Selection:
    """The columns and rows in use. They still have their gaps, and their categories as words."""

    sheet: Sheet
    features: list[Reading]
    targets: list[Target]
    lines: Sequence[int]
    fills: bool
    notes: list[str]

    def dataset(self, training: Sequence[int] | None = None) -> Dataset:
        """Code every row, learning the medians and categories from the `training` rows alone."""
        columns = [_learn(reading, training, self.fills) for reading in self.features]
        X = encode(columns, [reading.values for reading in self.features])
        marks = tuple(self.sheet.layout.missing_marks)
        coding = Coding(columns, None, self.sheet.names, self.fills, marks)
        notes = self.notes + _one_hot_notes(columns) + gap_notes(self.features)
        if not self.targets:
            return Dataset(X, [], coding, notes, self.lines)
        labels, spellings = self.targets[0].reading, self.targets[0].spellings
        coding = replace(coding, target=labels.column.name, spellings=spellings)
        return Dataset(X, labels.values, coding, notes, self.lines)


def select(
    reader: Reader,
    targets: Sequence[Target],
    features: Sequence[Key] | None,
    missing: Missing,
    as_typed: bool = False,
) -> Selection:
    """Choose the columns to learn from, and leave out the rows that cannot be used."""
    sheet = reader.sheet
    notes = list(sheet.notes)
    if features is None:
        chosen = usual_features(reader, targets, notes, as_typed)
    else:
        chosen = list(dict.fromkeys(map(sheet.find, features)))
    if both := [index for target in targets for index in target.indexes if index in chosen]:
        raise DataError(
            f"{sheet.names[both[0]]!r} is both a feature and the target, which gives the answer "
            f"away. Take it out of the features, or choose another: {option('target', 'NAME')}."
        )
    if not chosen:
        raise DataError(
            f"No column is left to learn from. The columns are: {some(sheet.names)}. "
            + "".join(f"{note} " for note in notes)
            + f"Check the separator, or choose columns: {option('features', ['A', 'B'])}."
        )
    readings, labels = list(map(reader.use, chosen)), [target.reading for target in targets]
    if any(len(target.indexes) > 1 for target in targets):
        notes.append(Caution(f"Read the one-hot columns {labels[0].column.name} as one target."))
    notes += [reading.note for reading in readings + labels if reading.note]

    lines = sheet.lines
    if keep := _complete_rows(labels + readings if missing == "drop" else labels, lines, notes):
        lines = array("L", compress(lines, keep))
        readings = [_kept(reading, keep) for reading in readings]
        targets = [replace(target, reading=_kept(target.reading, keep)) for target in targets]
    return Selection(sheet, readings, list(targets), lines, missing == "fill", notes)


def _complete_rows(needed: Sequence[Reading], lines: Sequence[int], notes: list[str]) -> list[bool]:
    """Mark the rows that have a value in each needed column, unless all of them do."""
    gappy = [reading for reading in needed if reading.gaps]
    keep = [None not in row for row in zip(*(reading.values for reading in gappy))]
    if keep and not any(keep):
        raise DataError(
            f"Every row has a missing value ({_count_gaps(gappy)}). Fill them in, or choose other "
            f"columns: {option('target', 'NAME')}, {option('features', ['A', 'B'])}."
        )
    if lost := [line for line, kept in zip(lines, keep) if not kept]:
        note = f"Left out {len(lost):,} of {len(lines):,} rows for missing values"
        notes.append(Caution(f"{note} ({_count_gaps(gappy)}): {on_lines(lost)}."))
    return keep


def _kept(reading: Reading, keep: Sequence[bool]) -> Reading:
    return replace(reading, values=list(compress(reading.values, keep)))


def _learn(reading: Reading, training: Sequence[int] | None, fills: bool) -> Column:
    """Return a column with what the training rows tell: its categories, or its median."""
    values = reading.values if training is None else [reading.values[row] for row in training]
    values = [value for value in values if value is not None] if reading.gaps else values
    if not values:
        raise DataError(f"{reading.column.name!r} is empty in every training row. Leave it out.")
    if reading.kind != "numbers":
        return replace(reading.column, categories=sorted(set(values)))
    # Halving first keeps the largest numbers from overflowing.
    median = median_low(values) / 2 + median_high(values) / 2 if fills else None
    limits, counts = [min(values), max(values)], is_count(reading.values, least=2)
    return replace(reading.column, median=median, limits=limits, is_count=counts)


def _one_hot_notes(columns: Sequence[Column]) -> list[str]:
    coded = {column.name: column.categories for column in columns if column.categories}
    if len(coded) > MOST_NOTES:
        made = f"{len(coded)} columns as {sum(map(len, coded.values())):,} features"
        return [f"One-hot encoded {made}: {some(map(repr, coded))}."]
    return [
        f"One-hot encoded {name!r} as {count(len(words), 'feature')}: {some(map(repr, words))}."
        for name, words in coded.items()
    ]


def gap_notes(readings: Sequence[Reading]) -> list[str]:
    """Say how many gaps were filled, and how."""
    notes: list[str] = []
    if numbers := [r for r in readings if r.gaps and r.kind == "numbers"]:
        filled = count(sum(reading.gaps for reading in numbers), "missing number")
        notes.append(Caution(f"Filled {filled} with the training median ({_count_gaps(numbers)})."))
    if words := [r for r in readings if r.gaps and r.kind != "numbers"]:
        cells = count(sum(r.gaps for r in words), "missing category", "missing categories")
        notes.append(Caution(f"Took {cells} as a case of its own ({_count_gaps(words)})."))
    return notes


def _count_gaps(readings: Iterable[Reading]) -> str:
    return some(f"{reading.gaps:,} in {reading.column.name!r}" for reading in readings)
