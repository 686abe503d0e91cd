"""Which column is the target. The last is the custom, but a doubtful one is asked about."""

from minineuron.data.columns import Reader, Reading
from minineuron.data.dataset import DataError
from minineuron.data.features import are_years, is_free_text, is_named_id, why_useless
from minineuron.data.sheet import folded
from minineuron.data.targets import CLASS_NAMES, Task
from minineuron.support import text
from minineuron.support.labels import LONGEST_CODE_LIST, are_measurements

TARGET_NAMES = {*CLASS_NAMES, "target", "outcome", "survived"}
FEW_CLASSES = 5  # more whole numbers than this, in a narrow table, are likelier a feature
WIDE = 8  # columns
EXERCISE_ROWS = 20  # an exercise this small is taken as it is


def usual_target(reader: Reader, task: Task | None, needed: bool, as_typed: bool) -> list[int]:
    """Return the last column's index. If no target is `needed`, it must plainly be a class."""
    names = reader.sheet.names
    last, is_tiny = len(names) - 1, as_typed and len(reader.sheet.lines) <= EXERCISE_ROWS
    if not needed and not (last and any(is_class(reader.read(i)) for i in range(len(names)))):
        return []
    if doubt := _doubt_from_names(names) if is_tiny else _doubt(reader, task):
        question = f"Which column is the target? The last, {names[-1]!r}, {doubt}. {ask(reader)}"
        raise DataError(question if needed else f"{question} For no labels, give --target none.")
    return [last] if needed or is_class(reader.read(last)) else []


def _doubt(reader: Reader, task: Task | None) -> str:
    """Return why the last column may not be the target, or "" if there is no reason."""
    names, last = reader.sheet.names, len(reader.sheet.names) - 1
    if reason := why_useless(reader, last):
        return reason
    if reader.read(last).different == 1 and reader.words(last).different == 1:
        return "has only one class"
    if last > 0 and is_named_id(reader, last):
        return "only numbers the rows"
    if folded(names[last]) in TARGET_NAMES:
        return ""
    return _doubt_from_names(names) or ("" if task == "regress" else _doubt_from_first(reader))


def _doubt_from_names(names: list[str]) -> str:
    rivals = [name for name in names if folded(name) in TARGET_NAMES]
    is_rivalled = rivals and rivals[-1] != names[-1]
    return f"is not named like one, while {rivals[0]!r} is" if is_rivalled else ""


def _doubt_from_first(reader: Reader) -> str:
    """The other custom is to put the class first."""
    names = reader.sheet.names
    start = 1 if len(names) > 2 and is_named_id(reader, 0) else 0
    first, last = reader.read(start), reader.read(len(names) - 1)
    scale = first.kind == "numbers" and first.different > FEW_CLASSES and len(names) <= WIDE
    if first is last or scale or not is_class(first):
        return ""
    # A feature may be a scale beside many classes, or have the values of the columns before it.
    graded = first.different > LONGEST_CODE_LIST and last.kind == "numbers" and last.different > 2
    ends = {frozenset(reader.read(i).values) - {None} for i in range(len(names))[-4:]}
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


def ask(reader: Reader) -> str:
    """List the columns that could be the target: the classes, and always the last column."""
    *others, last = reader.sheet.names
    candidates = []
    for index, name in enumerate(others):
        reading = reader.read(index)
        if is_class(reading):
            candidates.append(f"{name!r} ({reading.different} classes)")
        elif folded(name) in TARGET_NAMES:
            candidates.append(repr(name))
    listing = text.some(candidates or map(repr, others), most=12)
    return (
        f"Choose one with --target NAME. Candidates: {listing}{', or ' if others else ''}{last!r}."
    )
