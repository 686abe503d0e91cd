"""From cells to numbers, however a spreadsheet chose to show them.

>>> read_numbers(["1,5", "NA", "1.234,5"], decimal=",")
[1.5, None, 1234.5]

Whether "1,234" is a little over one or over a thousand is settled by the cells around it:

>>> decimal_marks(["1,234"]), decimal_marks(["1,234", "0,5"])
(set(), {','})
"""

import math
import re
from collections.abc import Iterable, Sequence

MISSING = {"", "NA", "na", "N/A", "n/a", "#N/A", "NaN", "nan", "NAN", "?"}  # "Na" is sodium

# Written with a decimal point. Cells with a decimal comma have the two marks swapped first.
NUMBER = re.compile(
    r"""(?P<sign>[-+]?) (?P<before>[$€£¥]?)\s? (?P<inner>-?)
        (?P<digits> (?: [1-9]\d{0,2} (?:[,'’\s]\d{3})+ | \d+ ) (?:\.\d*)? | \.\d+ )
        (?P<power>[eE][-+]?\d+)? \s?(?P<after>[$€£¥%]?)""",
    re.VERBOSE,
)
EVERYDAY = re.compile(r"-?\d+(?:[.,]\d+)?")  # most numbers, and quicker to test
SWAP_MARKS = str.maketrans(",.", ".,")
PLAIN = str.maketrans("−－＋．，％", "--+.,%")  # typographic and full-width signs


def is_missing(cell: str) -> bool:
    return cell.strip() in MISSING


def _match(cell: str, decimal: str) -> re.Match[str] | None:
    cell = cell.strip()
    if not cell.isascii():
        cell = cell.translate(PLAIN)
    if cell[:1] + cell[-1:] == "()":  # an accountant's minus
        cell = "-" + cell[1:-1]
    return NUMBER.fullmatch(cell.translate(SWAP_MARKS) if decimal == "," else cell)


def parse(cell: str, decimal: str) -> float | None:
    """Return the finite number in a cell, if that is what it holds. 12% is 0.12.

    >>> parse("$1,200.50", "."), parse("12%", "."), parse("about 4.9", ".")
    (1200.5, 0.12, None)
    """
    found = _match(cell, decimal)
    if not found or (found["sign"] and found["inner"]):
        return None
    digits = re.sub(r"[^\d.]", "", found["digits"])
    power = found["power"] or ("e-2" if found["after"] == "%" else "")
    value = float(found["sign"] + found["inner"] + digits + power)
    return value if math.isfinite(value) else None


def unit(cell: str, decimal: str) -> str:
    """Return a number's currency or percent sign, or "" if it has none."""
    found = _match(cell, decimal)
    return found["before"] + found["after"] if found else ""


def is_number(cell: str) -> bool:
    return bool(EVERYDAY.fullmatch(cell) or _match(cell, ".") or _match(cell, ","))


def decimal_marks(cells: Iterable[str]) -> set[str]:
    """Return the decimal marks that these cells prove: a cell that reads only one way is proof."""
    marks = set()
    for cell in cells:
        if "." in cell or "," in cell:
            readings = [mark for mark in ".," if _match(cell, mark)]
            if len(readings) == 1:
                marks.add(readings[0])
    return marks


def plain_numbers(packed: str, decimal: str) -> list[float] | None:
    """Read cells, joined by NUL, at C speed. Return None unless all are plain numbers."""
    if decimal == ",":
        packed = packed.translate(SWAP_MARKS)
    try:
        values = list(map(float, packed.split("\0")))
    except ValueError:
        return None
    # float() also takes "nan", "inf" and "1_2", which in a file are not numbers.
    return values if math.isfinite(sum(values)) and "_" not in packed else None


def read_numbers(cells: Sequence[str], decimal: str) -> list[float | None]:
    """Return the number in each cell, or None. Blocks of plain numbers are read in one go."""
    values: list[float | None] = []
    for start in range(0, len(cells), 16):
        block = cells[start : start + 16]
        plain = plain_numbers("\0".join(block), decimal)
        values += plain or [_one_number(cell, decimal) for cell in block]
    return values


def _one_number(cell: str, decimal: str) -> float | None:
    plain = plain_numbers(cell, decimal)
    return plain[0] if plain else parse(cell, decimal)
