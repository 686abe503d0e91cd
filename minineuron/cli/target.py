"""Choosing the column to predict. The last is the custom, but a doubtful one is never assumed."""

import argparse
import csv
from dataclasses import dataclass

from minineuron.cli.reading import read_data
from minineuron.data.columns import Reader, Reading
from minineuron.data.dataset import DataError, Dataset
from minineuron.data.load import make_dataset
from minineuron.support import text
from minineuron.support.labels import MOST_CLASSES, Label, are_measurements


@dataclass(frozen=True)
class Problem:
    data: Dataset
    task: str  # "classify", "regress", or "map" where there is no target
    headline: str  # names the target, and says how it was chosen


@dataclass(frozen=True)
class Exercise:
    X: list[list[float]]
    targets: list[list[Label]]  # the labels of each target column
    task: str
    headline: str
    notes: list[str]


def add_columns(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("choosing columns (without a header: c1, c2, ...)").add_argument
    add("--target", metavar="NAME", help="the column to predict, or none (the last column)")
    add("--features", type=names, metavar="A,B", help="the columns to learn from (all that help)")
    add("--categories", type=names, default=[], metavar="A,B", help="columns to read as text")
    add("--task", choices=["classify", "regress"], help="predict a class or an amount (guessed)")


def names(listing: str) -> list[str]:
    """Split a list of names. One that has a comma in it can be quoted, as in the file."""
    return [
        name.strip() for row in csv.reader(listing.splitlines()) for name in row if name.strip()
    ]


def read_problem(options: argparse.Namespace, needs_target: bool) -> Problem:
    reader = Reader(read_data(options), options.categories)
    table, how = reader.table, ""
    target: int | None = None
    if options.target is None:
        target = _usual_target(reader, options.task, needs_target)
        how = " (the last column; choose another with --target NAME)"
    elif options.target != "none" or "none" in table.places:
        target = table.find(options.target)
    data, _ = make_dataset(reader, target, options.features)
    if target is None:
        if needs_target:
            raise DataError("This model needs a target. Name one, or train with --model som.")
        return Problem(
            data, "map", "Target: none (to label the map, choose one with --target NAME)"
        )

    name, reading = table.names[target], reader.read(target)
    if reading.kind == "free text" and reading.different > MOST_CLASSES:
        raise DataError(
            f"{name!r} is free text, with {reading.different:,} different values, so it cannot be "
            f"the target. {_ask(reader)}"
        )
    task = options.task or ("regress" if are_measurements(data.y) else "classify")
    if task == "regress" and reading.kind != "numbers":
        raise DataError(f"{name!r} holds text, such as {data.y[0]!r}. Use --task classify.")
    if task == "regress" and not options.task and needs_target:
        how += ". It holds amounts, so this is regression; --task classify overrides"
    return Problem(data, task, f"Target: {name}{how}")


def read_exercise(options: argparse.Namespace, labelled: bool) -> Exercise:
    """Read a textbook exercise: the numbers as typed, however few, with no gap filled."""
    reader = Reader(read_data(options), options.categories)
    table, how = reader.table, ""
    if options.target not in (None, "none"):
        targets = [table.find(name) for name in names(options.target)]
    elif labelled:
        tiny = len(table.lines) <= 20
        last = None if tiny else _usual_target(reader, options.task, True)
        targets = [len(table.names) - 1 if last is None else last]
        how = " (the last column; choose another with --target NAME)"
    else:
        targets = []
    others = [i for i in range(len(table.names)) if i not in targets]
    features = options.features or (None if len(targets) == 1 else others)
    goals: list[int | None] = [*targets] if targets else [None]
    sets = [make_dataset(reader, goal, features)[0] for goal in goals]
    labels = [data.y for data in sets if targets]
    task = options.task or ("regress" if any(map(are_measurements, labels)) else "classify")
    headline = f"Target: {', '.join(table.names[i] for i in targets) or 'none'}{how}"
    return Exercise(sets[0].X, labels, task if targets else "map", headline, sets[0].notes)


def _usual_target(reader: Reader, task: str | None, needs_target: bool) -> int | None:
    last = len(reader.table.names) - 1
    reading, doubt = reader.read(last), ""
    if reading.kind in ("free text", "mixed"):
        doubt = "is free text"
    elif len(reading.missing) > len(reader.table.lines) / 2:
        doubt = "is mostly empty"
    elif needs_target and _different(reading) == 1:
        doubt = "has only one class"
    elif last > 0 and reader.numbers_rows(last):
        doubt = "only numbers the rows"
    elif task != "regress" and (are_measurements(_values(reading)) or _are_years(reading)):
        first = 1 if last > 1 and reader.numbers_rows(0) else 0
        if first < last and _is_class(reader.read(first)):
            kind = "a year" if _are_years(reading) else "a measurement"
            doubt = f"looks like {kind}, while {reader.table.names[first]!r} looks like a class"
    if doubt and (needs_target or _candidates(reader)):
        raise DataError(
            f"Which column is the target? The last, {reader.table.names[last]!r}, {doubt}. "
            + _ask(reader)
            + ("" if needs_target else " For a map with no labels, give --target none.")
        )
    return last if needs_target or (last > 0 and _is_class(reading)) else None


def _values(reading: Reading) -> list[float]:
    gaps = set(reading.missing)
    return [value for row, value in enumerate(reading.numbers) if row not in gaps]


def _different(reading: Reading) -> int:
    return reading.different or len(set(_values(reading)))


def _are_years(reading: Reading) -> bool:
    values = set(_values(reading))
    return bool(values) and all(value.is_integer() and 1800 <= value <= 2200 for value in values)


def _is_class(reading: Reading) -> bool:
    if reading.kind != "numbers":
        return reading.kind == "categories" and reading.different > 1
    values = _values(reading)
    repeats = 1 < len(set(values)) <= max(2, len(values) / 2)
    return repeats and not are_measurements(values) and not _are_years(reading)


def _candidates(reader: Reader) -> list[str]:
    """Describe the columns that look like classes."""
    found = []
    for index, name in enumerate(reader.table.names):
        try:
            reading = reader.read(index)
        except DataError:
            continue  # a bad cell is reported only if its column is used
        if _is_class(reading):
            found.append(f"{name!r} ({_different(reading)} classes)")
    return found


def _ask(reader: Reader) -> str:
    listing = text.some(_candidates(reader) or map(repr, reader.table.names), most=12)
    return f"Choose one with --target NAME. Candidates: {listing}."
