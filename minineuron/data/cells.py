"""From bytes to rows of cells. The `csv` module does the splitting; this finds what to split on.

`csv.Sniffer` would split "1,5;2,5;0" at its commas. Here each separator is tried on the first
lines, and the one that lays bare the most numbers, in rows of one length, wins.

>>> guess_separator(["1,5;2,5;0", "3,5;4,5;1"])
';'
"""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import dropwhile

from minineuron.data.dataset import DataError, option
from minineuron.data.numerals import is_number

SAMPLE = 100  # rows that the guesses about a file's layout are made from
SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", " ": "spaces"}

Record = tuple[int, list[str]]  # a line number, and the cells of the row that starts there


def decode(data: bytes, encoding: str, name: str) -> list[str]:
    """Return the lines of a file, whichever line ends it has."""
    advice = (
        "If it is a workbook, save it as CSV first. If it is text, save it as CSV UTF-8 or name "
        f"its encoding: {option('encoding', 'gbk')} for Chinese Windows, cp1252 for Western "
        'Windows, utf-16 for Excel\'s "Unicode Text".'
    )
    try:
        text = data.decode(encoding)
    except LookupError:
        raise DataError(f"There is no text encoding called {encoding!r}. {advice}") from None
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        shown = encoding.removesuffix("-sig").upper()
        raise DataError(f"{name} is not {shown} text: see line {line}. {advice}") from None
    if "\0" in text:
        raise DataError(f"{name} holds zero bytes, which text does not. {advice}")
    return io.StringIO(text.removeprefix("\ufeff"), newline=None).readlines()


def split(lines: Sequence[str], separator: str, skip: int = 0) -> Iterator[Record]:
    """Yield the row on each line that is not empty. A space stands for any run of blanks."""
    lines = lines[skip:]
    if separator == " ":
        lines = [line.expandtabs(1).strip() + "\n" for line in lines]
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    done = 0
    try:
        for cells in reader:
            if reader.line_num > done + 1 or (cells and "\n" in cells[-1]):
                # A quoted cell may hold line breaks, but a stray quote swallows whole rows.
                again = lines[done : reader.line_num]
                next(csv.reader(again, delimiter=separator, skipinitialspace=True, strict=True))
            if len(cells) > 1 or lines[done].strip():
                yield skip + done + 1, cells
            done = reader.line_num
    except csv.Error:
        raise DataError(
            f"Line {skip + done + 1} opens a quote that is never closed, or has a cell of over "
            f'{csv.field_size_limit():,} characters. Close the quote, or remove the stray ".'
        ) from None


def guess_separator(lines: Sequence[str]) -> str:
    """Return the separator of a file that starts with these lines."""
    unquoted = re.sub(r'"[^"]*"', "", "".join(lines))
    tried = {s: _even_rows(lines, s) if s in unquoted + " " else [] for s in SEPARATORS}
    numbers = {s: sum(is_number(cell) for row in rows for cell in row) for s, rows in tried.items()}
    for separator, rows in tried.items():
        # If a separator accounts for every comma, as a decimal mark or as quoted text, it is right.
        commas = [cell for row in rows for cell in row if "," in cell and cell in unquoted]
        rival = separator != "," and len(rows) == max(map(len, tried.values()))
        if rival and commas and all(map(is_number, commas)):
            return separator

    spaced = tried.pop(" ")
    # A tie goes to the separator that is rarest inside cells.
    best = max(tried, key=lambda separator: (numbers[separator], len(tried[separator])))
    # Cells often have spaces in them, so spaces win only by splitting more rows evenly.
    if len(spaced) > len(tried[best]) and numbers[" "] >= numbers[best]:
        return " "
    return best if tried[best] else ","


def _even_rows(lines: Sequence[str], separator: str) -> list[list[str]]:
    """Return the rows of the commonest length, or none if this separator does not split them."""
    rows = []
    try:
        for _, cells in split(lines, separator):
            rows.append(cells)
    except DataError:
        pass  # the sample may end inside a quoted cell; a real fault is reported on the full read
    width = commonest([len(row) for row in dropwhile(lambda row: len(row) == 1, rows)])  # no titles
    return [row for row in rows if len(row) == width > 1]


def commonest(lengths: Sequence[int]) -> int:
    """Return the commonest length. In a tie it is the later one: titles come first."""
    return max(Counter(reversed(lengths)).items(), key=lambda pair: pair[1], default=(0, 0))[0]
