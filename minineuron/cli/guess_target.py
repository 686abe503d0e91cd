"""Whether the last column is the target. That is the custom, but a doubtful one is asked about."""

from minineuron.data.columns import Reader, Reading
from minineuron.data.features import are_years, is_free_text, is_named_id, why_useless
from minineuron.data.sheet import folded
from minineuron.data.targets import CLASS_NAMES, Task
from minineuron.support import text
from minineuron.support.labels import LONGEST_CODE_LIST, are_measurements

TARGET_NAMES = {*CLASS_NAMES, "target", "outcome", "survived"}
FEW_CLASSES = 5  # more whole numbers than this, in a narrow table, are likelier a feature
WIDE = 8  # columns


def doubt_about_last(reader: Reader, task: Task | None) -> str:
    """Return why the last column may not be the target, or "" if there is no reason."""
    last = len(reader.sheet.names) - 1
    reading = reader.read(last)
    if reason := why_useless(reader, last):
        return reason
    if reading.different == 1 and reader.words(last).different == 1:
        return "has only one class"
    if last > 0 and is_named_id(reader, last):
        return "only numbers the rows"
    if folded(reader.sheet.names[last]) in TARGET_NAMES:
        return ""
    return doubt_from_names(reader) or _doubt_from_first(reader, task)


def doubt_from_names(reader: Reader) -> str:
    *others, last = reader.sheet.names
    rivals = [name for name in others if folded(name) in TARGET_NAMES]
    if rivals and folded(last) not in TARGET_NAMES:
        return f"is not named like one, while {rivals[0]!r} is"
    return ""


def _doubt_from_first(reader: Reader, task: Task | None) -> str:
    """The other custom is to put the class first."""
    names = reader.sheet.names
    start = 1 if len(names) > 2 and is_named_id(reader, 0) else 0
    first, last = reader.peek(start), reader.read(len(names) - 1)
    scale = first.kind == "numbers" and first.different > FEW_CLASSES and len(names) <= WIDE
    if task == "regress" or first is last or scale or not is_class(first):
        return ""
    before = (set(reader.peek(len(names) - back).values) for back in (2, 3, 4))
    if are_years(last.values):
        kind = "a year"
    elif last.kind == "numbers" and not is_class(last):
        kind = "a measurement"
    elif first.different > LONGEST_CODE_LIST and last.kind == "numbers" and last.different > 2:
        kind = "a feature"
    elif (
        len(names) > start + 4
        and not set(first.values) & set(last.values)
        and all(values - {None} == set(last.values) - {None} for values in before)
    ):
        kind = "the columns before it"
    else:
        return ""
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
        reading = reader.peek(index)
        if is_class(reading):
            candidates.append(f"{name!r} ({reading.different} classes)")
        elif folded(name) in TARGET_NAMES:
            candidates.append(repr(name))
    listing = text.some(candidates or map(repr, others), most=12)
    return (
        f"Choose one with --target NAME. Candidates: {listing}{', or ' if others else ''}{last!r}."
    )
