"""From the options to a job: what to predict, what to learn from, and which rows to test on."""

import argparse
from collections.abc import Sequence
from dataclasses import dataclass
from typing import get_args

from minineuron.cli.reading import names, read_data
from minineuron.data.columns import Reading, Sheet, Task, folded
from minineuron.data.dataset import DataError, Dataset
from minineuron.data.features import are_years, is_free_text, is_named_id, why_useless
from minineuron.data.load import Selection
from minineuron.data.numerals import is_number
from minineuron.data.splitting import FEWEST_TO_SPLIT, split_indexes
from minineuron.data.targets import CLASS_NAMES, one_hot_group, read_one_hot, read_target
from minineuron.support.labels import LONGEST_CODE_LIST, MOST_CLASSES, Label, are_measurements
from minineuron.support.text import some

TARGET_NAMES = {*CLASS_NAMES, "target", "outcome", "survived"}
FEW_CLASSES = 5  # more whole numbers than this, in a narrow table, are likelier a feature
WIDE = 8  # columns
EXERCISE_ROWS = 20  # an exercise this small is taken as it is
MOST_PATTERNS = 100  # enough for an alphabet in both cases, and the digits
TEST_SIZE = 0.25
BY_CUSTOM = " (the last column; choose another with --target NAME)"


@dataclass(frozen=True)
class Problem:
    data: Dataset
    task: str  # "classify", "regress", or "map" where there is no target
    headline: str  # names the target, and says how it was chosen
    train: Sequence[int] = ()  # the indexes of the rows to train on
    test: Sequence[int] = ()  # and of those that are held back
    targets: Sequence[list[Label]] = ()  # an exercise may have several columns of labels

    @property
    def classes(self) -> int:
        return len(set(self.data.y)) if self.task == "classify" else 0


def add_columns(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("choosing columns (without a header: c1, c2, ...)").add_argument
    add("--target", metavar="NAME", help="the column to predict, or none (the last column)")
    add("--features", type=names, metavar="A,B", help="the columns to learn from (all that help)")
    add("--categories", type=names, default=[], metavar="A,B", help="columns to read as text")
    add("--task", choices=get_args(Task), help="classification or regression (guessed)")


def read_problem(options: argparse.Namespace, needs_target: bool) -> Problem:
    """Read a file to train on. A map needs no target, and holds no rows back."""
    sheet = read_data(options)
    indexes, how = _choose(sheet, options, needs_target)
    if how and needs_target and not options.features:
        indexes = one_hot_group(sheet, *indexes)
        how = how.replace("column", "columns") if indexes[1:] else how
    targets = [_target(sheet, indexes, options.task)] if indexes else []
    selection = Selection(sheet, targets, options.features, options.missing)
    train, test = _split(selection, options) if needs_target else (range(len(selection.lines)), ())
    task, headline = "map", "Target: none (to label the map, choose one with --target NAME)"
    if targets:
        [target] = selection.targets
        job = _the_job(target) if needs_target and not options.task else ""
        task, headline = target.task, f"Target: {target.column.name}{how}{job}"
    return Problem(selection.dataset(train if test else None), task, headline, train, test)


def read_exercise(options: argparse.Namespace, labelled: bool) -> Problem:
    """Read a textbook exercise: the numbers as typed, however few, with no gap filled."""
    sheet = read_data(options, is_exercise=True)
    unlabelled = not labelled and options.target is None
    indexes, how = ([], "") if unlabelled else _choose(sheet, options, labelled)
    features = options.features
    if features is None and not labelled:
        features = [index for index in range(len(sheet.names)) if index not in indexes]
    targets = [_target(sheet, [index], options.task) for index in indexes]
    selection = Selection(sheet, targets, features, "drop")

    tasks = {target.task for target in targets}
    task = "regress" if "regress" in tasks else "classify" if tasks else "map"
    headline = f"Target: {', '.join(sheet.names[index] for index in indexes) or 'none'}{how}"
    labels = [target.values for target in selection.targets]
    return Problem(selection.dataset(), task, headline, targets=labels)


def _choose(sheet: Sheet, options: argparse.Namespace, needed: bool) -> tuple[list[int], str]:
    """Return the target's columns, and words to say so if they were chosen by custom."""
    listing = options.target
    if listing is None:
        return _usual_target(sheet, options.task, needed), BY_CUSTOM
    if folded(listing) in sheet.folded:  # even if it has a comma
        return [sheet.find(listing)], ""
    if listing == "none" and needed:
        raise DataError("This model needs a target. Name one, or choose --model som.")
    return [] if listing == "none" else list(map(sheet.find, names(listing) or [""])), ""


def _target(sheet: Sheet, indexes: Sequence[int], task: Task | None) -> Reading:
    if len(indexes) > 1:
        return read_one_hot(sheet, indexes)
    reading = sheet.read(indexes[0])
    is_text = reading.kind in ("words", "dates")
    too_many = not reading.repeats and reading.different > MOST_CLASSES
    if is_text and too_many and not _names_patterns(sheet, *indexes):
        name, reason = reading.column.name, why_useless(sheet, *indexes) or "has too many classes"
        raise DataError(f"{name!r} {reason}, so it cannot be the target. {ask(sheet)}")
    return read_target(sheet, indexes[0], task)


def _names_patterns(sheet: Sheet, index: int) -> bool:
    """Say whether a column names the rows of a small table of pixels, each a class of its own."""
    labels, pixels = sheet.read(index), set(range(len(sheet.names))) - {index}
    are_names = labels.kind == "words" and not labels.gaps and len(sheet.lines) <= MOST_PATTERNS
    return are_names and len(pixels) > 1 and all(sheet.read(i).different <= 2 for i in pixels)


def _the_job(target: Reading) -> str:
    """Numbers can be classes or measurements, so say which they were taken for."""
    if target.task == "regress":
        return ". This is regression; for classes, give --task classify"
    if all(is_number(str(label)) for label in set(target.values)):
        return ". This is classification; for regression, give --task regress"
    return ""


def _split(
    selection: Selection, options: argparse.Namespace
) -> tuple[Sequence[int], Sequence[int]]:
    target, size = selection.targets[0], options.test_size
    rows = list(zip(*(reading.values for reading in selection.features)))
    # A test needs rows to spare: enough in all, and on average two of each class.
    classes = target.different if target.task == "classify" else 1
    if size == 0 or len(rows) < max(FEWEST_TO_SPLIT, 2 * classes):
        return range(len(rows)), ()
    is_truth_table = len(rows) == 2 ** len(rows[0]) == len(set(rows)) and all(
        reading.different == 2 and not reading.gaps for reading in selection.features
    )
    if size is None and is_truth_table:
        selection.sheet.notes.append("The rows are a complete truth table, so all are trained on.")
        return range(len(rows)), ()
    share = TEST_SIZE if size is None else size
    return split_indexes(rows, target.values, share, options.seed or 0)


def _usual_target(sheet: Sheet, task: Task | None, needed: bool) -> list[int]:
    """Return the last column, unless it is doubtful. If none is `needed`, it must be a class."""
    last = len(sheet.names) - 1
    if not needed and not (last and any(is_class(sheet.read(i)) for i in range(last + 1))):
        return []
    if doubt := _doubt(sheet, task):
        asked = f"Which column is the target? The last, {sheet.names[-1]!r}, {doubt}. {ask(sheet)}"
        raise DataError(asked if needed else f"{asked} For no labels, give --target none.")
    return [last] if needed or is_class(sheet.read(last)) else []


def _doubt(sheet: Sheet, task: Task | None) -> str:
    """Return why the last column may not be the target, or "" if there is no reason."""
    names, last = sheet.names, len(sheet.names) - 1
    is_tiny = sheet.layout.is_exercise and len(sheet.lines) <= EXERCISE_ROWS
    if not is_tiny:
        if (reason := why_useless(sheet, last)) and not _names_patterns(sheet, last):
            return reason
        if sheet.read(last).different == 1 and sheet.words(last).different == 1:
            return "has only one class"
        if last > 0 and is_named_id(sheet, last):
            return "only numbers the rows"
    if named := [name for name in names if folded(name) in TARGET_NAMES]:
        return "" if names[last] in named else f"is not named like one, while {named[0]!r} is"
    return "" if is_tiny or task == "regress" else _doubt_from_first(sheet)


def _doubt_from_first(sheet: Sheet) -> str:
    """The other custom is to put the class first."""
    names = sheet.names
    start = 1 if len(names) > 2 and is_named_id(sheet, 0) else 0
    first, last = sheet.read(start), sheet.read(len(names) - 1)
    scale = first.kind == "numbers" and first.different > FEW_CLASSES and len(names) <= WIDE
    if first is last or scale or not is_class(first):
        return ""
    # A feature may be a scale beside many classes, or have the values of the columns before it.
    graded = first.different > LONGEST_CODE_LIST and last.kind == "numbers" and last.different > 2
    ends = {frozenset(sheet.read(i).values) - {None} for i in range(len(names))[-4:]}
    alike = len(names) > start + 4 and len(ends) == 1 and not {*first.values} & {*last.values}
    if not (graded or alike or (last.kind == "numbers" and not is_class(last))):
        return ""
    number = "a year" if are_years(last.values) else "a measurement"
    kind = "a feature" if is_class(last) else number
    return f"looks like {kind}, while {names[start]!r} looks like a class"


def is_class(reading: Reading) -> bool:
    if reading.kind != "numbers":
        return reading.kind == "words" and reading.different > 1 and not is_free_text(reading)
    values = [value for value in reading.values if value is not None]
    return reading.different > 1 and not are_measurements(values) and not are_years(values)


def ask(sheet: Sheet) -> str:
    """List the columns that could be the target: the classes, and always the last column."""
    *others, last = sheet.names
    candidates = []
    for index, name in enumerate(others):
        reading = sheet.read(index)
        if is_class(reading):
            candidates.append(f"{name!r} ({reading.different} classes)")
        elif folded(name) in TARGET_NAMES:
            candidates.append(repr(name))
    listing = some(candidates or map(repr, others), most=12) + (", or " if others else "")
    return f"Choose one with --target NAME. Candidates: {listing}{last!r}."
