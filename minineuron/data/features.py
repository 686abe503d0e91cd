"""Which columns to learn from: not those that say nothing, nor those that give the answer away.

A row number says nothing about a new row. Yet in a file that is sorted by class it predicts the
class perfectly, even for the test rows. That is a leak.
"""

import re
from collections.abc import Sequence
from itertools import groupby, pairwise

from minineuron.data.cells import SAMPLE
from minineuron.data.columns import Reader, Reading
from minineuron.data.dataset import Loss, Values, option
from minineuron.data.header import FEW_ROWS
from minineuron.data.numerals import YEARS
from minineuron.data.targets import Target, one_hot_group

MOST_IDS = 20  # a column that is named like an id, and has fewer values, names groups
MANY_CATEGORIES = 100  # past this, each needs ten rows on average, and not two
MOST_CATEGORIES = 1000

ID = r"(.*[ _.-])?([Ii][Dd]|uuid|UUID)|.*[a-z]I[Dd]|编号|序号"  # as written: not "acid"
ROW_NUMBER = (
    r"(?i)(row|case|sample|serial|record|s|sr|sl)?[ _.-]*(no|nr|num|number)\.?"
    r"|index|idx|row|row[ _.]?names?|obs|#|unnamed: \d+|\.\.\.1"
)
FRACTION = r"-?\d*[.,]\d*[1-9].*"
TIME = r"(?i)(.*[\W_])?(t|time|(year|quarter|month|week|day|hour|minute|second)s?|age)([\W_].*)?"
IF_MEASURED = f", it seems. If it is a measurement, list it in {option('features', ['A', 'B'])}"


def usual_features(
    reader: Reader, targets: Sequence[Target], notes: list[str], as_typed: bool
) -> list[int]:
    """Return every column that a model could learn from, and add a note for each of the rest.

    `as_typed` is for a worked exercise, which has no score to protect and may have x = 1, 2, 3.
    """
    sheet = reader.sheet
    taken = {index for target in targets for index in target.indexes}
    others = [index for index in range(len(sheet.names)) if index not in taken]
    ids = [
        index
        for index in others
        if is_named_id(reader, index) or _is_row_counter(reader, index, targets, as_typed)
    ]
    reasons = {index: _useless(reader, index) for index in others if index not in ids}
    if ids and all(reasons.values()):  # a count that is the only feature is a feature
        reasons[ids[0]] = _useless(reader, ids[0])
    if len(taken) == 1 and not as_typed:
        group = [index for index in one_hot_group(reader, *taken) if index not in taken]
        reasons |= dict.fromkeys(group, "it is one-hot with the target, and gives it away")
    for index in others:
        doubt = "" if index in reasons or is_named_id(reader, index) else IF_MEASURED
        if reason := reasons.setdefault(index, f"it only numbers or names the rows{doubt}"):
            notes.append(Loss(f"Left out the column {sheet.names[index]!r}: {reason}."))
    return [index for index in others if not reasons[index]]


def _useless(reader: Reader, index: int) -> str:
    reading, rows = reader.read(index), len(reader.sheet.lines)
    if reading.gaps > rows / 2:
        return f"it is mostly empty ({reading.gaps:,} of {rows:,} cells)"
    if reading.kind == "codes":
        return "it is free text, a mixture of words and numbers"
    if index not in reader.categories and is_free_text(reading):
        return f"it is free text, with {reading.different:,} different values in {rows:,} rows"
    return ""


def is_free_text(reading: Reading) -> bool:
    most = min(max(MANY_CATEGORIES, len(reading.values) / 10), MOST_CATEGORIES)
    return reading.kind != "numbers" and (not reading.repeats or reading.different > most)


def is_named_id(reader: Reader, index: int) -> bool:
    """Say whether a column's name, or its lack of one in a header, marks it as the rows' ids."""
    sheet = reader.sheet
    is_id = re.fullmatch(ID, sheet.names[index])
    # Vaguer names count only at the front, where pandas may have put a second such column.
    in_front = index == 0 or (index == 1 and is_named_id(reader, 0))
    vague = index in sheet.unnamed or re.fullmatch(ROW_NUMBER, sheet.names[index])
    if not sheet.has_header or not (is_id or (in_front and vague)):
        return False
    ids = reader.words(index)
    if sheet.names[index] == "NO" and not is_count(reader.peek(index).values, least=2):
        return False  # nitric oxide
    if any(re.fullmatch(FRACTION, word or "") for word in ids.values[:SAMPLE]):
        return False
    return ids.different > len(sheet.lines) / 2 or bool(is_id and ids.different > MOST_IDS)


def _is_row_counter(reader: Reader, index: int, targets: Sequence[Target], as_typed: bool) -> bool:
    """Say whether a column, under whatever name, counts the rows and does not measure them."""
    sheet, values = reader.sheet, reader.read(index).values
    counts = is_count(values, least=FEW_ROWS)
    if counts and not sheet.has_header and values[0] in (0, 1) and index == 0:
        return True
    if as_typed or not (counts or _only_rises(values)):
        return False
    is_time = are_years(values) or bool(re.fullmatch(TIME, sheet.names[index]))
    if not targets:
        return counts and not is_time
    pairs = [pair for pair in zip(values, targets[0].reading.values) if None not in pair]
    labels = [label for _, label in (sorted(pairs) if counts else pairs)]
    if targets[0].task == "classify":
        return (counts and not is_time) or len(list(groupby(labels))) == len(set(labels))
    # Targets that were sorted rise by fits and starts. Those that depend on the count are steady.
    steps = [abs(after - before) for before, after in pairwise(labels)]
    uneven = sum(after < before / 5 for before, after in pairwise(steps)) > len(steps) / 12
    return counts and not is_time and uneven and sorted(labels) in (labels, labels[::-1])


def _only_rises(values: Values) -> bool:
    """Say whether whole numbers run one way, but for slips. 10, 20, 30 is a scale, not a count."""
    for part in values[:SAMPLE], values:  # the first rows rule out most columns
        numbers = [value for value in part if type(value) is float and value.is_integer()]
        steps = [after - before for before, after in pairwise(numbers)]
        one_way = max(sum(step > 0 for step in steps), sum(step < 0 for step in steps))
        if len(part) < 2 * FEW_ROWS or one_way < 0.95 * (len(part) - 1):
            return False
    return len(set(steps)) > 1 or min(numbers) not in (0, abs(steps[0]))


def is_count(values: Values, least: int) -> bool:
    """Say whether values go up or down by one, with some deleted, or did so before a shuffle.

    >>> is_count([7.0, 8.0, 9.0, 12.0], 3), is_count([2.0, 0.0, 1.0], 3), is_count([5.0, 10.0], 2)
    (True, True, False)
    """
    for part in values[:SAMPLE], values:  # the first rows rule out most columns
        counts = [value for value in part if value is not None]
        if len(set(counts)) < len(counts) or any(type(n) is str or n % 1 for n in counts):
            return False
    if len(counts) < least:
        return False
    steps = [abs(after - before) for before, after in pairwise(counts)]
    span = max(counts) - min(counts)
    return span == len(steps) or (span == sum(steps) and steps.count(1) >= len(steps) / 2)


def are_years(values: Values) -> bool:
    years = set(values) - {None}
    return bool(years) and years <= YEARS
