"""The start of an exported file, which turns a `row` of the user's values into features, `x`.

It reads a value as `data.recode` does, with only what MicroPython has.
"""

import textwrap
from dataclasses import dataclass, field
from enum import Enum

from minineuron.data.dataset import DATE, Coding
from minineuron.data.numerals import plain_numbers

CHECK_LENGTH = """\
if len(row) != len(COLUMNS):
    raise ValueError("Give %d values, for %s" % (len(COLUMNS), COLUMNS))"""
READ_PLAIN = "x = [float(value) for value in row]"
READ_CODED = """\
x = []
for name, value in zip(COLUMNS, row):
    x += {}"""
CHECK_FINITE = """\
if not all(math.isfinite(value) for value in x):
    raise ValueError("Give finite numbers, not %s" % (row,))"""

IS_MISSING = """
def is_missing(value):
    text = str(value).strip()
    if text in MISSING or (text in ("None", "nan", "<NA>", "NaT") and not isinstance(value, str)):
        return True
    try:
        return float(text) in MISSING
    except ValueError:
        return False
"""
NUMBER = """
def number(name, value):
    unit, decimal, median = NUMBERS[name]
    if is_missing(value):
        if median is None:
            raise ValueError("Give a finite number for %r" % name)
        return median
    if unit == "date":
        return days(name, str(value).strip())
    text = "".join(str(value).split())
    if unit == "%" and "%" not in text and text not in ("0", "0.0"):
        raise ValueError("%r was trained on percentages. Write it like '12%%'" % name)
    if not isinstance(value, str):
        return float(value)
    text = text.replace(unit, "")
    if text == "-" and unit:
        text = "0"
    if text.startswith("(") and text.endswith(")"):
        text = "-" + text[1:-1]
    whole, *fraction = text.split(decimal)
    first, *thousands = whole.split("." if decimal == "," else ",")
    if first.lstrip("+-")[:1] not in "0" and all(len(group) == 3 for group in thousands):
        whole = first + "".join(thousands)
    try:
        return float(".".join([whole] + fraction)) / (100 if unit == "%" else 1)
    except ValueError:
        raise ValueError("%r cannot be %r: write it as the training file did" % (name, value))
"""
DAYS = """
def days(name, text):
    # The days since 1970-01-01. Counting the months from March puts a leap day last.
    def first(year, month):
        year, month = divmod(12 * year + month - 3, 12)
        return 365 * year + year // 4 - year // 100 + year // 400 + (153 * month + 2) // 5 - 719468

    date, _, time = text.replace(" UTC", "").replace("T", " ").replace("/", "-").partition(" ")
    clock = time.replace("Z", "-").replace("+", "-").split("-")[0].split(":")
    try:
        year, month, day = map(int, (date + "-1").split("-")[:3])
        seconds = sum(float(part or 0) * size for part, size in zip(clock, (3600, 60, 1)))
        if year > 999 and 0 < month < 13 and 0 < day <= first(year, month + 1) - first(year, month):
            return first(year, month) + day - 1 + seconds / 86400
    except ValueError:
        pass
    raise ValueError("%r cannot be %r: write a date like 2024-01-31" % (name, text))
"""
ONE_HOT = """
def loosely(word):
    for kind in int, float:
        try:
            return kind(word)
        except ValueError:
            pass
    return "".join(word.lower().split()).rstrip(".")


def one_hot(name, value):
    known, word = CATEGORIES[name], str(value).strip()
    fits = [word] if word in known else [c for c in known if loosely(c) == loosely(word)]
    if is_missing(value) or len(fits) != 1:
        {}
    return [float(category in fits) for category in known]
"""
OWN_CASE = "fits = []  # a missing or unseen category is a case of its own"
REFUSE = 'raise ValueError("%r must be one of %s" % (name, known))'


@dataclass
class Source:
    """The three parts of the file: its constants, its helpers, and the body of `predict`.

    Names and labels only enter it through `ascii`, as literals.
    """

    constants: dict[str, object] = field(default_factory=dict)
    helpers: list[str] = field(default_factory=list)
    body: list[str] = field(default_factory=list)

    def text(self, kind: str) -> str:
        about = f'"""A trained {kind}, from minineuron. Give predict a value for each column."""'
        body = textwrap.indent("\n".join(self.body), "    ")
        constants = [f"{name} = {_literal(value)}" for name, value in self.constants.items()]
        functions = [*self.helpers, f"\ndef predict(row):\n{body}\n"]
        return "\n".join([about, "", "import math", "", *constants, "", *functions])


def _literal(value: object, indent: str = "") -> str:
    """Write a constant, with one unit to a line."""
    if isinstance(value, list) and value and isinstance(value[0], (list, tuple)):
        inner = indent + "    "
        return (
            "[\n" + "".join(f"{inner}{_literal(item, inner)},\n" for item in value) + f"{indent}]"
        )
    if isinstance(value, list):
        return f"[{', '.join(map(_literal, value))}]"
    # An enum would write its own name, which the file does not have.
    return ascii(value.value if isinstance(value, Enum) else value)


def add_reading(source: Source, coding: Coding) -> None:
    source.constants["COLUMNS"] = [column.name for column in coding.columns]
    categories = {column.name: column.categories for column in coding.columns if column.categories}
    numbers = {
        column.name: (column.unit or "", column.decimal or ".", column.median)
        for column in coding.columns
        if not column.categories
    }
    if not categories and set(numbers.values()) == {("", ".", None)}:
        source.body += [CHECK_LENGTH, READ_PLAIN, CHECK_FINITE]
        return

    marks = ["", *coding.missing_marks]
    as_numbers = [number for mark in marks for number in plain_numbers([mark], ".") or []]
    source.constants["MISSING"] = [*marks, *as_numbers]
    source.helpers.append(IS_MISSING)
    ways = []
    if categories:
        source.constants["CATEGORIES"] = categories
        source.helpers.append(ONE_HOT.format(OWN_CASE if coding.fills else REFUSE))
        ways.append("one_hot(name, value)")
    if numbers:
        source.constants["NUMBERS"] = numbers
        has_dates = any(column.unit == DATE for column in coding.columns)
        source.helpers += [DAYS, NUMBER] if has_dates else [NUMBER]
        ways.append("[number(name, value)]")
    read = READ_CODED.format(" if name in CATEGORIES else ".join(ways))
    source.body += [CHECK_LENGTH, read, CHECK_FINITE]
