"""From the options to a job: what to predict, what to learn from, and which rows to test on."""

import argparse
from collections.abc import Sequence
from dataclasses import dataclass
from typing import get_args

from minineuron.cli.guess_target import ask, usual_target
from minineuron.cli.reading import names, read_data
from minineuron.data.columns import Reader
from minineuron.data.dataset import DataError, Dataset
from minineuron.data.features import why_useless
from minineuron.data.load import Selection, select
from minineuron.data.numerals import is_number
from minineuron.data.sheet import folded
from minineuron.data.splitting import FEWEST_TO_SPLIT, split_indexes
from minineuron.data.targets import Target, Task, one_hot_group, read_one_hot, read_target
from minineuron.support.labels import MOST_CLASSES, Label

TEST_SIZE = 0.25
BY_CUSTOM = " (the last column; choose another with --target NAME)"


@dataclass(frozen=True)
class Problem:
    data: Dataset
    task: str  # "classify", "regress", or "map" where there is no target
    headline: str  # names the target, and says how it was chosen
    train: Sequence[int] = ()  # the indexes of the rows to train on
    test: Sequence[int] = ()  # and of those that are held back


@dataclass(frozen=True)
class ExerciseData:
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
    add("--task", choices=get_args(Task), help="classification or regression (guessed)")


def read_problem(options: argparse.Namespace, needs_target: bool) -> Problem:
    """Read a file to train on. A map needs no target, and holds no rows back."""
    reader = Reader(read_data(options), options.categories)
    indexes, how = _choose(reader, options, needs_target)
    if how and needs_target and not options.features:
        indexes = one_hot_group(reader, *indexes)
        how = how.replace("column", "columns") if indexes[1:] else how
    targets = [_target(reader, indexes, options.task)] if indexes else []
    selection = select(reader, targets, options.features, getattr(options, "missing", "drop"))
    if not targets:
        headline = "Target: none (to label the map, choose one with --target NAME)"
        return Problem(selection.dataset(), "map", headline, range(len(selection.lines)))

    target = selection.targets[0]
    headline = f"Target: {target.reading.column.name}{how}"
    if needs_target and not options.task:
        headline += _the_job(target)
    train, test = _split(selection, options) if needs_target else (range(len(selection.lines)), ())
    return Problem(selection.dataset(train if test else None), target.task, headline, train, test)


def read_exercise(options: argparse.Namespace, labelled: bool) -> ExerciseData:
    """Read a textbook exercise: the numbers as typed, however few, with no gap filled."""
    reader = Reader(read_data(options, fractions=True), options.categories)
    sheet = reader.sheet
    unlabelled = not labelled and options.target is None
    indexes, how = ([], "") if unlabelled else _choose(reader, options, labelled, as_typed=True)
    features = options.features
    if features is None and not labelled:
        features = [index for index in range(len(sheet.names)) if index not in indexes]
    targets = [_target(reader, [index], options.task) for index in indexes]
    selection = select(reader, targets, features, "drop", as_typed=True)

    tasks = {target.task for target in targets}
    task = "regress" if "regress" in tasks else "classify" if tasks else "map"
    headline = f"Target: {', '.join(sheet.names[index] for index in indexes) or 'none'}{how}"
    data, labels = selection.dataset(), [target.reading.values for target in selection.targets]
    return ExerciseData(data.X, labels, task, headline, data.notes)


def _choose(
    reader: Reader, options: argparse.Namespace, needed: bool, as_typed: bool = False
) -> tuple[list[int], str]:
    """Return the target's columns, and words to say so if they were chosen by custom."""
    sheet, listing = reader.sheet, options.target
    if listing is None:
        return usual_target(reader, options.task, needed, as_typed), BY_CUSTOM
    if folded(listing) in sheet.by_name:  # even if it has a comma
        return [sheet.find(listing)], ""
    if listing == "none" and needed:
        raise DataError("This model needs a target. Name one, or choose --model som.")
    return [] if listing == "none" else list(map(sheet.find, names(listing) or [""])), ""


def _target(reader: Reader, indexes: Sequence[int], task: Task | None) -> Target:
    if len(indexes) > 1:
        return read_one_hot(reader, indexes)
    reading = reader.read(indexes[0])
    is_text = reading.kind in ("words", "dates")
    if is_text and not reading.repeats and reading.different > MOST_CLASSES:
        name, reason = reading.column.name, why_useless(reader, *indexes) or "has too many classes"
        raise DataError(f"{name!r} {reason}, so it cannot be the target. {ask(reader)}")
    return read_target(reader, indexes[0], task)


def _the_job(target: Target) -> str:
    """Numbers can be classes or measurements, so say which they were taken for."""
    if target.task == "regress":
        return ". This is regression; for classes, give --task classify"
    if all(is_number(str(label)) for label in set(target.reading.values)):
        return ". This is classification; for regression, give --task regress"
    return ""


def _split(
    selection: Selection, options: argparse.Namespace
) -> tuple[Sequence[int], Sequence[int]]:
    target, size = selection.targets[0], getattr(options, "test_size", 0)
    rows = list(zip(*(reading.values for reading in selection.features)))
    # A test needs rows to spare: enough in all, and on average two of each class.
    classes = target.reading.different if target.task == "classify" else 1
    if size == 0 or len(rows) < max(FEWEST_TO_SPLIT, 2 * classes):
        return range(len(rows)), ()
    is_truth_table = len(rows) == 2 ** len(rows[0]) == len(set(rows)) and all(
        reading.different == 2 and not reading.gaps for reading in selection.features
    )
    if size is None and is_truth_table:
        selection.notes.append("The rows are a complete truth table, so all are trained on.")
        return range(len(rows)), ()
    share = TEST_SIZE if size is None else size
    return split_indexes(rows, target.reading.values, share, options.seed or 0, selection.notes)
