"""Which columns to learn from: not those that say nothing, nor those that give the answer away.

A row number says nothing about a new row. Yet in a file that is sorted by class it predicts the
class perfectly, even for the test rows. That is a leak. Each rule here looks at all of a column's
values, and never at their order, so sorting a file cannot change which columns are used.
"""

import re
from collections.abc import Sequence
from itertools import pairwise

from minineuron.data.cells import SAMPLE
from minineuron.data.columns import Reading, Sheet
from minineuron.data.dataset import Caution, Values, option
from minineuron.data.header import PATTERN_ROWS
from minineuron.data.numerals import YEARS
from minineuron.data.targets import one_hot_group

MOST_IDS = 20  # a column that is named like an id, and has fewer values, names groups
MANY_CATEGORIES = 100  # past this, each needs ten rows on average, and not two
MOST_CATEGORIES = 1000
IN_STEP = 0.6  # more of a counter's values than this are followed by the next whole number

ID = r"(.*[ _.-])?([Ii][Dd]|uuid|UUID)|.*[a-z]I[Dd]|编号|序号"  # as written: not "acid"
ROW_NUMBER = (  # but "NO" is nitric oxide
    r"(?i)(?!(?-i:NO)$)(row|case|sample|serial|record|s|sr|sl)?[ _.-]*(no|nr|num|number)\.?"
    r"|index|idx|row|row[ _.]?names?|obs|#|unnamed: \d+|\.\.\.1"
)
# A last word that marks an id if no value repeats, as in "Patient No" and "SampleNumber".
LIKE_AN_ID = r"(?!NO$)(.*[\W_]|.*[a-z](?=[A-Z]))?(?i:id|no|number|code|key)\.?"
FRACTION = r"-?\d*[.,]\d*[1-9].*"
TIME = r"(?i)(.*[\W_])?(t|time|(year|quarter|month|week|day|hour|minute|second)s?|age)([\W_].*)?"
LIST_IT = f"list it in {option('features', ['A', 'B'])}"


def usual_features(sheet: Sheet, targets: Sequence[Reading]) -> list[int]:
    """Return every column that a model could learn from, and add a note for each of the rest.

    A worked exercise has no score to protect, and it may have x = 1, 2, 3.
    """
    taken = {index for target in targets for index in target.indexes}
    others = [index for index in range(len(sheet.names)) if index not in taken]
    counters = [index for index in others if _is_row_counter(sheet, index, targets)]
    ids = [index for index in others if is_named_id(sheet, index)]
    reasons = {index: why_useless(sheet, index) for index in others if index not in ids}
    dates = [index for index in reasons if sheet.read(index).kind == "dates"]
    reasons |= {index: f"{reasons[index]}. To learn from it, {LIST_IT}" for index in dates}
    reasons |= dict.fromkeys(counters, f"seems to number the rows. If it measures them, {LIST_IT}")
    reasons |= dict.fromkeys(ids, "only numbers or names the rows")
    spare = dates + sorted(ids + counters)
    if spare and all(reasons[index] or sheet.read(index).different == 1 for index in others):
        # A date or a count that is the only feature is a feature.
        reasons[spare[0]] = "" if dates else why_useless(sheet, spare[0])
    if len(taken) == 1 and not sheet.layout.is_exercise:
        group = one_hot_group(sheet, *taken)
        reasons |= dict.fromkeys(group, "is one-hot with the target, and gives it away")
    for index in filter(reasons.get, others):
        sheet.notes.append(
            Caution(f"Left out the column {sheet.names[index]!r}: it {reasons[index]}.")
        )
    return [index for index in others if not reasons[index]]


def why_useless(sheet: Sheet, index: int) -> str:
    """Say why a column, as it stands, is no use to a model. Return "" if it is of use."""
    reading, rows = sheet.read(index), len(sheet.lines)
    if reading.gaps > rows / 2:
        return f"is mostly empty ({reading.gaps:,} of {rows:,} cells)"
    if reading.kind == "dates":
        return "holds dates"
    if reading.kind == "codes":
        return "is free text, a mixture of words and numbers"
    if index not in sheet.categories and is_free_text(reading):
        return f"is free text, with {reading.different:,} different values in {rows:,} rows"
    return ""


def is_free_text(reading: Reading) -> bool:
    most = min(max(MANY_CATEGORIES, len(reading.values) / 10), MOST_CATEGORIES)
    return reading.kind == "words" and (not reading.repeats or reading.different > most)


def is_named_id(sheet: Sheet, index: int) -> bool:
    """Say whether a column's name, or its lack of one in a header, marks it as the rows' ids."""
    is_id = re.fullmatch(ID, sheet.names[index])
    # Vaguer names count only at the front, where pandas may have put a second such column.
    in_front = index == 0 or (index == 1 and is_named_id(sheet, 0))
    vague = index in sheet.unnamed or re.fullmatch(ROW_NUMBER, sheet.names[index])
    if not (is_id or (in_front and vague)):
        return False
    ids = sheet.words(index)
    if any(re.fullmatch(FRACTION, word or "") for word in ids.values):
        return False
    return ids.different > len(sheet.lines) / 2 or bool(is_id and ids.different > MOST_IDS)


def _is_row_counter(sheet: Sheet, index: int, targets: Sequence[Reading]) -> bool:
    """Say whether a column, under whatever name, counts the rows and does not measure them."""
    values = sheet.read(index).values
    if _is_numbered_id(sheet, index):
        return not sheet.layout.is_exercise
    if not is_count(values, least=PATTERN_ROWS) or min(set(values) - {None}) < 0:
        return False
    if index == 0 and not sheet.has_header and min(set(values) - {None}) in (0, 1):
        return True
    if sheet.layout.is_exercise or are_years(values) or re.fullmatch(TIME, sheet.names[index]):
        return False
    if not targets or targets[0].task == "classify":
        return True
    # A count can be the x of a curve, which is steady. The rank of the target rises in jumps.
    pairs = sorted(pair for pair in zip(values, targets[0].values) if None not in pair)
    labels = [label for _, label in pairs]
    steps = [abs(after - before) for before, after in pairwise(labels)]
    uneven = sum(after < before / 5 for before, after in pairwise(steps)) > len(steps) / 12
    return uneven and sorted(labels) in (labels, labels[::-1])


def _is_numbered_id(sheet: Sheet, index: int) -> bool:
    name, reading = sheet.folded[index], sheet.read(index)
    if reading.kind != "numbers" or not re.fullmatch(LIKE_AN_ID, sheet.names[index]):
        return False
    if name.endswith("no") and f"{name[:-2]}yes" in sheet.folded:  # votes_no, beside votes_yes
        return False
    ids = {value for value in reading.values if value is not None and value.is_integer()}
    return len(ids) == len(reading.values) - reading.gaps >= PATTERN_ROWS


def is_count(values: Values, least: int) -> bool:
    """Say whether values are whole numbers that go up by one, in any order and with some deleted.

    Measurements either repeat or lie far apart. A short run must be unbroken, since chance can
    come close to one.

    >>> is_count([2.0, 0.0, 1.0], 3), is_count([7.0, 8.0, 9.0, 12.0], 3), is_count([5.0, 10.0], 2)
    (True, False, False)
    """
    if any(isinstance(value, float) and value % 1 for value in values[:SAMPLE]):
        return False  # the first rows rule out most columns, with the same answer sooner
    different, rows = set(values) - {None}, len(values) - values.count(None)
    if any(isinstance(value, str) or value % 1 for value in different):
        return False
    in_step = sum(value + 1 in different for value in different)
    return rows >= least and (in_step == rows - 1 or in_step - 2 > IN_STEP * rows)


def are_years(values: Values) -> bool:
    years = set(values) - {None}
    return bool(years) and years <= YEARS
