"""From a CSV file to a Dataset: choose the columns, drop the rows with gaps, and say so.

>>> import io
>>> data = load_csv(io.BytesIO(b"size,colour,ripe\\n3,red,yes\\n2,green,no\\n4,red,yes\\n"))
>>> data.feature_names, data.X[0], data.y
(['size', 'colour=green', 'colour=red'], [3.0, 0.0, 1.0], ['yes', 'no', 'yes'])
"""

import unicodedata
import warnings
from collections.abc import Iterable, Sequence
from itertools import compress
from typing import BinaryIO, TypeVar

from minineuron.data.columns import MOST_CATEGORIES, Reader, Reading
from minineuron.data.dataset import Coding, Column, DataError, Dataset, DataWarning, Note, option
from minineuron.data.table import read_table
from minineuron.support.files import Path
from minineuron.support.labels import Label
from minineuron.support.text import count, some
from minineuron.vectors import transpose

Key = str | int
T = TypeVar("T")

MOST_ONE_HOT = 50_000_000  # rows times categories: 400 MB of list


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
) -> Dataset:
    """Read a table of features and labels. Warn if any of it is left out.

    target      the column to predict, by name or index; None if there is none
    features    the columns to learn from; by default, all that look useful
    header, separator, decimal, skip (lines above the table)     guessed where they are None
    categories  columns to read as text, even if they hold numbers
    """
    table = read_table(path, header, separator, encoding, decimal, skip)
    chosen = None if features is None else _keys(features)
    data, notes = make_dataset(Reader(table, _keys(categories)), target, chosen)
    if losses := [note.text for note in notes if note.leaves_out]:
        warnings.warn(" ".join(losses), DataWarning, stacklevel=2)
    return data


def make_dataset(
    reader: Reader, target: Key | None, features: Sequence[Key] | None
) -> tuple[Dataset, list[Note]]:
    table = reader.table
    notes = list(table.notes)
    goal = None if target is None else table.find(target)
    chosen = _usual_features(reader, goal, notes) if features is None else _find(reader, features)
    if goal is not None and goal in chosen:
        raise DataError(
            f"{table.names[goal]!r} is both a feature and the target, which gives the answer "
            f"away. Take it out of the features, or choose another: {option('target', 'NAME')}."
        )
    if not chosen:
        raise DataError(
            f"No column is left to learn from. The columns are: {some(table.names)}. "
            + "".join(f"{note.text} " for note in notes)
            + f"Check the separator, or choose columns: {option('features', ['A', 'B'])}."
        )
    readings = {index: _in_use(reader, index) for index in [*chosen, goal] if index is not None}
    notes += [Note(reading.note) for reading in readings.values() if reading.note]
    keep = _complete_rows(reader, readings, notes)

    columns: list[Column] = []
    values: list[list[float]] = []
    for index in chosen:
        name, reading = table.names[index], readings[index]
        if reading.kind == "numbers":
            columns.append(Column(name))
            values.append(_kept(reading.numbers, keep))
        else:
            words = _kept(reading.words, keep)
            columns.append(_categorical(name, words, notes))
            values += columns[-1].encode(words)
    y = [] if goal is None else _labels(table.names[goal], readings[goal], keep, notes)
    coding = Coding(columns, None if goal is None else table.names[goal], table.names)
    return Dataset(transpose(values), y, coding, [note.text for note in notes]), notes


def _keys(keys: Key | Iterable[Key]) -> list[Key]:
    return [keys] if isinstance(keys, (str, int)) else list(keys)


def _find(reader: Reader, features: Sequence[Key]) -> list[int]:
    return list(dict.fromkeys(map(reader.table.find, features)))


def _in_use(reader: Reader, index: int) -> Reading:
    """Read a column that is needed. Mostly numbers never turn into categories unasked."""
    reading = reader.read(index)
    return reader.numbers(index) if reading.kind == "mixed" else reading


def _usual_features(reader: Reader, goal: int | None, notes: list[Note]) -> list[int]:
    """Return every column that a model could learn from, with a note for each of the rest."""
    table = reader.table
    others = [index for index in range(len(table.names)) if index != goal]
    ids = "it only numbers or names the rows"
    reasons = {i: ids if reader.numbers_rows(i) else _useless(reader, i) for i in others}
    if all(reasons.values()):  # a count that is the only feature is a feature: a day, say
        reasons |= {i: _useless(reader, i) for i in others[:1] if reasons[i] == ids}
    for index, reason in reasons.items():
        if reason:
            notes.append(Note(f"Left out the column {table.names[index]!r}: {reason}.", True))
    return [index for index in others if not reasons[index]]


def _useless(reader: Reader, index: int) -> str:
    reading, rows = reader.read(index), len(reader.table.lines)
    if len(reading.missing) > rows / 2:
        return f"it is mostly empty ({len(reading.missing):,} of {rows:,} cells)"
    if reading.kind == "mixed":
        return "it is free text, a mixture of words and numbers"
    different = reading.different
    too_many = different > MOST_CATEGORIES and index not in reader.categories
    if reading.kind == "free text" or too_many:
        return f"it is free text, with {different:,} different values in {rows:,} rows"
    return ""


def _complete_rows(
    reader: Reader, readings: dict[int, Reading], notes: list[Note]
) -> list[bool] | None:
    """Mark the rows that have a value in every column in use. None means all of them."""
    table = reader.table
    gaps = {row for reading in readings.values() for row in reading.missing}
    if not gaps:
        return None
    where = some(
        f"{len(r.missing):,} in {table.names[i]!r}" for i, r in readings.items() if r.missing
    )
    if len(gaps) == len(table.lines):
        raise DataError(
            f"Every row has a missing value ({where}). Fill them in, or choose other columns: "
            f"{option('target', 'NAME')}, {option('features', ['A', 'B'])}."
        )
    lines = some(table.lines[row] for row in sorted(gaps))
    message = f"Left out {len(gaps):,} of {len(table.lines):,} rows for missing values ({where})"
    notes.append(Note(f"{message}: {'lines' if len(gaps) > 1 else 'line'} {lines}.", True))
    return [row not in gaps for row in range(len(table.lines))]


def _kept(values: list[T], keep: list[bool] | None) -> list[T]:
    return values if keep is None else list(compress(values, keep))


def _categorical(name: str, words: list[str], notes: list[Note]) -> Column:
    categories = sorted(set(words))
    if len(categories) * len(words) > MOST_ONE_HOT:
        raise DataError(
            f"{name!r} has {len(categories):,} different values in {len(words):,} rows, too many "
            f"to one-hot encode (the limit is {MOST_ONE_HOT:,} numbers). Leave it out."
        )
    made = count(len(categories), "feature")
    notes.append(Note(f"One-hot encoded {name!r} as {made}: {some(map(repr, categories))}."))
    notes += _near_twins(name, categories)
    return Column(name, categories)


def _labels(name: str, reading: Reading, keep: list[bool] | None, notes: list[Note]) -> list[Label]:
    if reading.kind != "numbers":
        words = _kept(reading.words, keep)
        notes += _near_twins(name, sorted(set(words)))
        return list(words)
    numbers = _kept(reading.numbers, keep)
    if all(number.is_integer() and abs(number) < 2**53 for number in numbers):
        return [int(number) for number in numbers]
    return list(numbers)


def _near_twins(name: str, categories: Sequence[str]) -> list[Note]:
    """Point out values that differ only in case, spaces or a full stop. They may be one thing."""
    groups: dict[str, list[str]] = {}
    for category in categories:
        core = "".join(unicodedata.normalize("NFKC", category).casefold().split()).rstrip(".")
        groups.setdefault(core, []).append(category)
    twins = [" and ".join(map(repr, group)) for group in groups.values() if len(group) > 1]
    if not twins:
        return []
    return [Note(f"In {name!r}, {some(twins)} are kept apart. If they are one, spell them alike.")]
