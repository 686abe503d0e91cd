"""From bytes to rows of cells. The `csv` module does the splitting; this finds what to split on.

`csv.Sniffer` would split "1,5;2,5;0" at its commas. Here each separator is tried on the first
lines. The one that gives the most rows of one length, and leaves no cells stuck together, wins.

>>> guess_separator(["1,5;2,5;0", "3,5;4,5;1"])
';'
"""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, dropwhile, takewhile
from statistics import mode

from minineuron.data.dataset import MISSING_MARKS, DataError, option
from minineuron.data.numerals import UNITS, days, is_number
from minineuron.support.checks import check_whole

SAMPLE = 100  # rows that the guesses about a file's layout are made from
SEPARATORS = "\t;|,"  # a tie goes to the first, which is rarest inside cells
WIDE_GAP = "  "  # as a separator, a tab or several blanks; " " is any run of blanks
UP_TO_LABEL = " +"  # any run of blanks, except between the words that follow the last number
LABEL = r'((?:^|\s)-?[\d.,]+\s+)([^\W\d][^\s"]*(?: [^\W\d][^\s"]*)+)$'
LONE_UNIT = rf"(^|\s)[{UNITS}](\s|$)"
ESCAPED = r'(?<![^\s,;|])"((?:\\"|[^"])*)"(?![^\s,;|])'  # a quoted cell, in which R writes " as \"
QUOTED = r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*\""""  # in ARFF
ARFF_CELL = rf"{QUOTED}|%.*|[^\s,%]+"
ATTRIBUTE = rf"(?i)\s*@attribute\s+({QUOTED}|[^\s{{]+)\s*(\{{|\w*)"
TYPES = {"{": "nominal", "real": "numeric", "integer": "numeric"}  # the others keep their names
PACKED = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\x1f\x8b")  # how zip, xlsx, xls and gzip start

Record = tuple[int, list[str]]  # a line number, and the cells of the row that starts there


@dataclass(frozen=True)
class Layout:
    """What the user has said about a file. Whatever is None is guessed."""

    header: bool | None = None
    separator: str | None = None
    encoding: str = "utf-8-sig"
    decimal: str | None = None
    skip: int | None = None
    missing_marks: Sequence[str] = MISSING_MARKS
    categories: Sequence[str | int] = ()  # the columns to read as text
    is_exercise: bool = False  # a textbook's, in which 1/2 is a number and not a date or a score

    def __post_init__(self) -> None:
        if self.header is not None and not isinstance(self.header, bool):
            raise DataError(f"header is {self.header!r}, but it must be True, False or None.")
        if self.separator is not None and not re.fullmatch(r'[^"\r\n\0]', str(self.separator)):
            raise DataError(f"separator is {self.separator!r}, but it must be one character.")
        if self.decimal not in (None, ".", ","):
            raise DataError(f"decimal is {self.decimal!r}, but it must be a point or a comma.")
        check_whole("skip", self.skip or 0, least=0)


def decode(data: bytes, encoding: str, name: str) -> list[str]:
    """Return the lines of a file, whichever line ends it has."""
    if data.startswith(PACKED):
        raise DataError(f"{name} is a workbook or an archive. Save it as CSV, or unpack it.")
    advice = (
        f"Save it as CSV UTF-8, or name its encoding: {option('encoding', 'gbk')} for Chinese "
        "Windows, cp932 for Japanese, cp1251 for Cyrillic, cp1252 for Western European, or "
        'utf-16 for Excel\'s "Unicode Text".'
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
    """Yield the row on each line that is not empty."""
    lines = [re.sub(ESCAPED, _doubled, line) if '\\"' in line else line for line in lines[skip:]]
    if separator == WIDE_GAP:
        lines, separator = [re.sub(r"\s\s+", "\t", line.strip()) + "\n" for line in lines], "\t"
    elif separator[0] == " ":
        lines = [line.expandtabs(1).strip() + "\n" for line in lines]
        if separator == UP_TO_LABEL:
            lines, separator = [re.sub(LABEL, r'\1"\2"', line) for line in lines], " "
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


def _doubled(cell: re.Match[str]) -> str:
    return '"' + cell[1].replace('\\"', '""') + '"'


def guess_separator(lines: Sequence[str], decimal: str | None = None) -> str:
    """Return the separator of a file that starts with these lines."""
    unquoted = re.sub(r'"[^"]*"', "", "".join(lines))
    tried = {s: _even_rows(lines, s) for s in SEPARATORS if s in unquoted}
    if decimal == "," and not re.search(r"\d\.\d|\D,|,\D", unquoted):
        tried.pop(",", None)  # every comma is inside a number
    gaps = [WIDE_GAP, " ", UP_TO_LABEL]
    starts = {line.split()[0] for line in lines[1:]}
    numbered = len(starts) == len(lines) - 1 and all(map(str.isdigit, starts))
    if numbered and not any(map(is_number, lines[0].split())):
        gaps.remove(UP_TO_LABEL)  # the header may be short because the rows are numbered
    # Blanks must not cut a unit from its number, or a time from its date.
    spaced = [line for line in lines if not re.search(LONE_UNIT, line) and days(line) is None]
    tried |= {gap: _even_rows(spaced, gap) for gap in gaps}
    best = max(tried, key=lambda separator: _merit(tried[separator], separator, unquoted))
    return best if tried[best] else "\t" if decimal == "," else ","


def _merit(rows: Sequence[Sequence[str]], separator: str, unquoted: str) -> tuple[int, ...]:
    """Score a separator: first by its rows in which no number is still joined to another cell."""

    def pieces(cell: str) -> list[str]:
        is_whole = is_number(cell) or not (cell in unquoted or '"' in cell)
        return [] if is_whole else re.split(f"[{SEPARATORS}]", cell)

    clean = sum(not any(map(is_number, chain(*map(pieces, row)))) for row in rows)
    cells = list(chain(*rows))
    doubtful = sum(_is_several(c) or bool(re.search('[,;"]', c) and pieces(c)) for c in cells)
    # A tab is a blank too, so it must not lose to the blanks inside its cells.
    return clean, len(rows), -doubtful, separator == "\t", sum(map(is_number, cells))


def _is_several(cell: str) -> bool:
    """Say whether a cell is really several columns, with blanks between them."""
    numbers = [is_number(part) for part in cell.split()]
    lined_up = any(numbers) and "  " in cell.strip()
    return len(numbers) > 1 and not is_number(cell) and (all(numbers) or lined_up)


def _even_rows(lines: Sequence[str], separator: str) -> list[list[str]]:
    """Return the rows of the commonest length, or none if this separator does not split them."""
    rows: list[list[str]] = []
    with suppress(DataError):  # the sample may end inside quotes; the full read reports a fault
        rows.extend(cells for _, cells in split(lines, separator))
    width = commonest(dropwhile(lambda length: length == 1, map(len, rows)))  # not the titles
    return [row for row in rows if len(row) == width > 1]


def commonest(lengths: Iterable[int]) -> int:
    """Return the commonest length. In a tie it is the later one: titles come first."""
    return mode([*lengths][::-1] or [0])


def read_arff(lines: Sequence[str]) -> tuple[list[str], list[str], Iterator[Record]]:
    """Return the names, the types and the rows of a file in Weka's format.

    >>> names, types, rows = read_arff(["@attribute 'leaf size' real", "@data", "% one", "1.5"])
    >>> names, types, list(rows)
    (['leaf size'], ['numeric'], [(4, ['1.5'])])
    """
    numbered = enumerate(lines, start=1)
    top = takewhile(lambda pair: not re.match(r"(?i)\s*@data\b", pair[1]), numbered)
    declared = [found for _, line in top if (found := re.match(ATTRIBUTE, line))]
    types = [TYPES.get(found[2].lower(), found[2].lower()) for found in declared]
    return [_unquoted(found[1]) for found in declared], types, _arff_rows(numbered)


def _arff_rows(numbered: Iterable[tuple[int, str]]) -> Iterator[Record]:
    for number, line in numbered:
        if line.lstrip().startswith("{"):
            raise DataError(f"Line {number} is sparse ARFF. In Weka, save the data as CSV.")
        if cells := [_unquoted(cell) for cell in re.findall(ARFF_CELL, line) if cell[0] != "%"]:
            yield number, cells


def _unquoted(cell: str) -> str:
    return re.sub(r"\\(.)", r"\1", cell[1:-1]) if re.fullmatch(QUOTED, cell) else cell
