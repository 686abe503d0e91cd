"""From a CSV file to a Dataset: choose the columns and the rows, code them, and say what was done.

>>> import io
>>> data = load_csv(io.BytesIO(b"size,colour,ripe\\n3,red,yes\\n2,green,no\\n4,red,yes\\n"))
>>> data.feature_names, data.X[0], data.y
(['size', 'colour=green', 'colour=red'], [3.0, 0.0, 1.0], ['yes', 'no', 'yes'])
"""

import warnings
from array import array
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import compress
from statistics import median_high, median_low
from typing import BinaryIO, Literal

from minineuron.data import dataset
from minineuron.data.cells import Layout
from minineuron.data.columns import Reading, Sheet
from minineuron.data.dataset import Caution, Coding, Column, DataError, Dataset, on_lines, option
from minineuron.data.features import is_count, usual_features
from minineuron.data.sheet import read_sheet
from minineuron.data.targets import one_hot_group, read_one_hot, read_target
from minineuron.support.checks import check_choice
from minineuron.support.files import Path
from minineuron.support.text import count, some

Key = str | int
Missing = Literal["drop", "fill"]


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
    given = dataset.MISSING_MARKS if missing_marks is None else _several(missing_marks)
    marks = tuple(map(str, given))
    layout = Layout(header, separator, encoding, decimal, skip, marks, _several(categories))
    sheet = read_sheet(path, layout)
    targets = [] if target is None else [read_target(sheet, sheet.find(target))]
    if target == -1 and features is None and (group := one_hot_group(sheet, sheet.find(-1)))[1:]:
        targets = [read_one_hot(sheet, group)]
    chosen = None if features is None else _several(features)
    data = Selection(sheet, targets, chosen, missing).dataset()
    if losses := [note for note in data.notes if isinstance(note, Caution)]:
        warnings.warn(" ".join(losses), dataset.DataWarning, stacklevel=2)
    return data


def _several(keys: Key | Iterable[Key]) -> list[Key]:
    return [keys] if isinstance(keys, (str, int, float)) else list(keys)


class Selection:
    """The columns and rows in use. They still have their gaps, and their categories as words."""

    def __init__(
        self, sheet: Sheet, targets: list[Reading], keys: Sequence[Key] | None, missing: Missing
    ) -> None:
        chosen = usual_features(sheet, targets) if keys is None else list(map(sheet.find, keys))
        if both := [index for target in targets for index in target.indexes if index in chosen]:
            raise DataError(f"Take the target {sheet.names[both[0]]!r} out of the features.")
        if not chosen:
            raise DataError(
                f"No column is left to learn from. The columns are: {some(sheet.names)}. "
                + "".join(f"{note} " for note in sheet.notes)
                + f"Check the separator, or choose columns: {option('features', ['A', 'B'])}."
            )
        self.sheet, self.lines, self.fills = sheet, sheet.lines, missing == "fill"
        self.features, self.targets = list(map(sheet.use, dict.fromkeys(chosen))), targets
        sheet.notes += [reading.note for reading in self.features + targets if reading.note]
        if gappy := [r for r in (targets if self.fills else targets + self.features) if r.gaps]:
            self._leave_out_gaps(gappy)

    def _leave_out_gaps(self, gappy: Sequence[Reading]) -> None:
        keep = [None not in row for row in zip(*(reading.values for reading in gappy))]
        if not any(keep):
            raise DataError(
                f"Every row has a missing value ({_count_gaps(gappy)}). Fill them in, or choose "
                f"other columns: {option('target', 'NAME')}, {option('features', ['A', 'B'])}."
            )
        lost = [line for line, kept in zip(self.lines, keep) if not kept]
        note = f"Left out {len(lost):,} of {len(keep):,} rows for missing values"
        self.sheet.notes.append(Caution(f"{note} ({_count_gaps(gappy)}): {on_lines(lost)}."))
        self.lines = array("L", compress(self.lines, keep))
        self.features = [replace(r, values=list(compress(r.values, keep))) for r in self.features]
        self.targets = [replace(r, values=list(compress(r.values, keep))) for r in self.targets]

    def dataset(self, training: Sequence[int] | None = None) -> Dataset:
        """Code every row, learning the medians and categories from the `training` rows alone."""
        columns = [_learn(reading, training, self.fills) for reading in self.features]
        X = dataset.encode(columns, [reading.values for reading in self.features])
        marks = tuple(self.sheet.layout.missing_marks)
        coding = Coding(columns, None, self.sheet.names, self.fills, marks)
        notes = self.sheet.notes + _one_hot_notes(columns) + gap_notes(self.features)
        if not self.targets:
            return Dataset(X, [], coding, notes, self.lines)
        target = self.targets[0]
        coding = replace(coding, target=target.column.name, spellings=target.spellings)
        return Dataset(X, target.values, coding, notes, self.lines)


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
    coded = [f"{c.name!r} ({some(map(repr, c.categories))})" for c in columns if c.categories]
    return [f"One-hot encoded, with a feature for each value: {some(coded, 5)}."] if coded else []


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
