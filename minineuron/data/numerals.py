"""From cells to numbers, however a spreadsheet chose to show them.

>>> parse("1.234,5", decimal=","), parse("12%", "."), parse("$(3.00)", "."), parse("c. 5", ".")
((1234.5, ''), (0.12, '%'), (-3.0, '$'), None)

"1,234" may be a little over one or over a thousand. Only a cell that reads one way is proof:

>>> proven_mark("1,234"), proven_mark("0,5"), proven_mark("1,234.5")
(None, ',', '.')
"""

import math
import re
from collections.abc import Sequence
from datetime import date

UNITS = "%$€£¥₹₩₽₺₪₫₱₦฿"
YEARS = set(range(1800, 2201))

# Written with a decimal point. Cells with a decimal comma have the two marks swapped first.
NUMBER = re.compile(
    rf"""(?P<front> [-+(\s{UNITS}]{{0,5}} )
        (?P<digits> (?: [1-9]\d{{0,2}} (?:[,'’\s]\d{{3}})+ | \d+ ) (?:\.\d*)? | \.\d+ )
        (?: [eE] (?P<power>[-+]?\d{{1,4}}) )?
        (?P<back> (?: (?<=\.\d\d)- )? [)\s{UNITS}]{{0,5}} )""",
    re.VERBOSE,
)
SIGN = {"": "", "+": "", "-": "-", "()": "-"}  # an accountant writes -3 as (3.00) or 3.00-
NIL = rf"\s*([{UNITS}]\s*-|-\s*[{UNITS}])\s*"  # and writes 0 as $-
EVERYDAY = re.compile(r"-?\d+(?:[.,]\d+)?")  # most numbers, and quicker to test
SWAP_MARKS = str.maketrans(",.", ".,")
PLAIN = str.maketrans("−－＋．，％￥", "--+.,%¥")  # typographic and full-width signs

DAY_ZERO = date(1970, 1, 1)
ISO_DATE = re.compile(
    r"(\d{4})[-/](\d\d?)(?:[-/](\d\d?)"
    r"(?:[T ](\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))?(?:Z| UTC|[-+][\d:]+)?)?)?"
)
MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
ANY_DATE = re.compile(
    rf"(?i)(\d{{4}}[-/.年](0[1-9]|1[0-2]|\d[-/.月]\d+)(\D\d+)?|\d\d?([-/])\d\d?\4\d{{2,4}}"
    rf"|\d\d?\.\d\d?\.\d{{4}}|(\d\d?[- ])?{MONTH}[-. ]+(\d\d?, )?\d{{2,4}})[月日]?([T ]\d+:.*)?"
)


def parse(cell: str, decimal: str) -> tuple[float, str] | None:
    """Return the finite number in a cell and its unit, if that is what the cell holds."""
    if plain := plain_numbers([cell], decimal):
        return plain[0], ""
    cell = cell.strip().translate(PLAIN)
    cell = cell.replace("-", "0") if re.fullmatch(NIL, cell) else cell
    found = NUMBER.fullmatch(cell.translate(SWAP_MARKS) if decimal == "," else cell)
    if not found:
        return None
    around = "".join((found["front"] + found["back"]).split())
    unit = "".join(sign for sign in around if sign in UNITS)
    sign = SIGN.get(around.replace(unit, ""))
    if sign is None or len(unit) > 1:
        return None
    digits = re.sub(r"[^\d.]", "", found["digits"])
    power = int(found["power"] or 0) - (2 if unit == "%" else 0)
    value = float(f"{sign}{digits}e{power}")
    return (value, unit) if math.isfinite(value) else None


def plain_numbers(cells: Sequence[str], decimal: str) -> list[float] | None:
    """Read cells at C speed. Return None unless all are plain numbers."""
    text = "\0".join(cells)
    if decimal == ",":
        cells = text.translate(SWAP_MARKS).split("\0")
    try:
        values = list(map(float, cells))
    except ValueError:
        return None
    # float() also takes "nan", "inf" and "1_2", which in a file are not numbers.
    return values if math.isfinite(sum(values)) and "_" not in text else None


def is_number(cell: str) -> bool:
    if EVERYDAY.fullmatch(cell):
        return True
    return bool(re.search(r"[\d-]", cell)) and bool(parse(cell, ".") or parse(cell, ","))


def is_date(cell: str) -> bool:
    return bool(ANY_DATE.fullmatch(cell)) and not is_number(cell)


def days(cell: str) -> float | None:
    """Return a date that starts with its year as days since DAY_ZERO. A time zone is ignored.

    >>> days("1970-02"), days("1970-01-02T06:00Z"), days("1970-02-30"), days("01/02/1970")
    (31.0, 1.25, None, None)
    """
    if not (found := ISO_DATE.fullmatch(cell.strip())):
        return None
    year, month, day, *clock = found.groups()
    seconds = sum(float(part or 0) * size for part, size in zip(clock, (3600, 60, 1)))
    try:
        return (date(int(year), int(month), int(day or 1)) - DAY_ZERO).days + seconds / 86400
    except ValueError:
        return None


def proven_mark(cell: str) -> str | None:
    """Return the only decimal mark with which a cell is a number, if there is just one."""
    marks = [mark for mark in ".," if parse(cell, mark)] if "." in cell or "," in cell else []
    is_price = "," in cell and any(sign in cell for sign in "$£¥")  # $2,750 is not $2.75
    return marks[0] if len(marks) == 1 or (marks and is_price) else None


def divide_fractions(line: str) -> str:
    """Write each fraction in a line as a decimal.

    >>> divide_fractions("-1/4, 3/4/2020")
    '-0.25, 3/4/2020'
    """
    fraction = r"(?<![\w/.])(\d{1,9})/([1-9]\d{0,8})(?![\w/.])"
    return re.sub(fraction, lambda found: str(int(found[1]) / int(found[2])), line)
