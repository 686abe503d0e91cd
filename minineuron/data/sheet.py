"""From rows of cells to a Sheet: named columns, whose cells are still text.

>>> import io
>>> sheet = read_sheet(io.BytesIO(b"My fish\\n\\nlength;kind\\n1,5;cod\\n2,5;eel\\n"), Layout())
>>> sheet.names, sheet.cells(0), list(sheet.lines)
(['length', 'kind'], ['1,5', '2,5'], [4, 5])
"""

import re
import unicodedata
from array import array
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, islice, takewhile
from typing import BinaryIO

from minineuron.data.arff import is_arff, read_arff
from minineuron.data.cells import SAMPLE, Layout, Record, decode, guess_separator, split
from minineuron.data.dataset import SIGNS, Caution, Coding, DataError, check_size, option
from minineuron.data.header import Top, find_top
from minineuron.data.numerals import divide_fractions, is_number
from minineuron.support.checks import check_whole
from minineuron.support.files import Path, name_of, read_bytes
from minineuron.support.text import count, some

COMMENT = r"#(\s(?!of )|#|$)"  # "# of rooms" is a name
TOTAL = r"(?i)((grand )?totals?|sum|average|mean|合计|总计):?"


@dataclass(frozen=True)
class Sheet:
    names: list[str]
    columns: list[str]  # each one's cells joined by NUL, in a fifth of a list's memory
    lines: Sequence[int]  # the line number of each row
    layout: Layout  # with the separator that was found
    has_header: bool = True
    unnamed: Collection[int] = ()  # the columns that may be row names, which have no heading
    types: dict[int, str] = field(default_factory=dict)  # see Top
    notes: Sequence[str] = ()

    def cells(self, index: int, most: int | None = None) -> list[str]:
        return self.columns[index].split("\0", most or -1)[:most]

    @cached_property
    def by_name(self) -> dict[str, list[int]]:
        """The indexes of the columns, by their `folded` names."""
        indexes: dict[str, list[int]] = {}
        for index, name in enumerate(self.names):
            indexes.setdefault(folded(name), []).append(index)
        return indexes

    def find(self, key: str | int) -> int:
        """Return the index of a column, given its name in any letter case, or its index."""
        if isinstance(key, str):
            alike = self.by_name.get(folded(key), [])
            found = [i for i in alike if self.names[i] == key] or alike
            if len(found) == 1:
                return found[0]
        elif -len(self.names) <= check_whole("A column", key, -float("inf")) < len(self.names):
            return key % len(self.names)
        raise DataError(
            f"There is no column {key!r}. The columns are: {some(self.names, most=100)}."
        )


def spelling(word: str) -> str:
    """Return one form for text that looks the same: é can be stored in two ways, as can a space."""
    return unicodedata.normalize("NFC", word).replace("\N{NO-BREAK SPACE}", " ")


def folded(name: str) -> str:
    """Return a name without its letter case and spare spaces."""
    return " ".join(spelling(name).casefold().split())


def read_sheet(source: Path | BinaryIO, layout: Layout, coding: Coding | None = None) -> Sheet:
    """Read a file. If it is for a trained model, the model's `coding` helps with the guesses."""
    name = name_of(source)
    lines = decode(read_bytes(source), layout.encoding, name)
    if layout.fractions and len(lines) <= SAMPLE:
        lines = list(map(divide_fractions, lines))
    top: Top | None
    if is_arff(lines):
        marks = ("?",) if layout.missing_marks == Layout.missing_marks else layout.missing_marks
        layout, (top, rows) = replace(layout, separator=",", missing_marks=marks), read_arff(lines)
    else:
        layout, top, rows = _read_csv(lines, layout, coding)
    numbers = array("L")
    if top and top.width:
        check_size(sum(not line.isspace() for line in lines[top.line - 1 :]), top.width)
        columns = _pack(_fitted(rows, top, layout, keep_blank=bool(coding)), numbers)
    if not top or not numbers:
        raise DataError(f"{name} has no rows of data. Check that it is the right file.")

    notes = list(top.notes)
    columns = columns if coding else _without_total(columns, numbers, notes)
    given = top.names + [""] * (top.width - len(top.names))
    used = [i for i, cells in enumerate(columns) if given[i] or re.search(r"[^\s\0]", cells)]
    if coding and not top.names and len(used) != len(coding.file_columns):
        used = list(range(top.width))  # an empty column may be a gap, and holds its position
    names = _name_columns([given[index] for index in used], notes)
    unnamed = {position for position, index in enumerate(used) if top.names and not given[index]}
    # R puts quotes around the numbers of its rows, and around no other numbers.
    last = lines[numbers[-1] - 1]
    if not top.names and re.match(r'"\d+"', last) and re.search(r"\d", re.sub('".*?"', "", last)):
        unnamed = {0}
    kept = [columns[index] for index in used]
    return Sheet(names, kept, numbers, layout, bool(top.names), unnamed, top.types, notes)


def _read_csv(
    lines: list[str], layout: Layout, coding: Coding | None
) -> tuple[Layout, Top | None, Iterator[Record]]:
    separator, skip = layout.separator, layout.skip or 0
    if not skip and lines and re.fullmatch(r"sep=.\n", lines[0]):
        separator, skip = separator or lines[0][4], 1  # Excel's way to name the separator
    filled = (line for line in lines[skip:] if line.strip() and not re.match(COMMENT, line))
    sample = list(islice(filled, SAMPLE))
    decimal = "," if coding and any(column.decimal == "," for column in coding.columns) else None
    separator = separator or guess_separator(sample, layout.decimal or decimal)

    records = split(lines, separator, skip)
    opening: list[Record] = []
    for record in records:
        opening.append(record)
        if len(opening) >= SAMPLE and any(map(str.strip, record[1])):
            break
    # Unless R has quoted its row names, a cell that is cut in two could also make a row too long.
    last = "".join(sample[-1:])
    uncut = last.startswith('"') or (separator != "," and not re.search(r"[^\W\d] [^\W\d]", last))
    if not (coding and coding.file_columns[0].startswith("#")):
        opening = _without_comments(opening, lines)
    top = find_top(opening, layout, coding, uncut)
    start = [record for record in opening if top and record[0] >= top.line]
    return replace(layout, separator=separator[0]), top, chain(start, records)


def _without_comments(opening: list[Record], lines: Sequence[str]) -> list[Record]:
    """Shorten each comment at the top to "#". NumPy writes the header as the last of them."""
    comments = list(takewhile(lambda record: re.match(COMMENT, lines[record[0] - 1]), opening))
    rows = opening[len(comments) :]
    if not comments or not rows:
        return opening
    shortened = [(line, ["#"]) for line, _ in comments]
    (line, (start, *rest)), (_, data) = comments[-1], rows[0]
    names = rest if start == "#" else [start.lstrip("# "), *rest]
    if len(names) == 1:  # the header need not have the separator of the rows
        names = names[0].split(",")
    if len(names) == len(data) and any(map(is_number, data)) and not any(map(is_number, names)):
        shortened[-1] = line, [name.rstrip(",") for name in names]
    return shortened + rows


def _pack(rows: Iterator[Record], lines: "array[int]") -> list[str]:
    """Turn rows into packed columns, and add each row's line number to `lines`."""
    blocks = []
    while block := list(islice(rows, 200)):  # few enough to stay in the processor's cache
        numbers, cells = zip(*block)
        lines.extend(numbers)
        blocks.append(list(map("\0".join, zip(*cells))))
    return list(map("\0".join, zip(*blocks)))


def _fitted(rows: Iterable[Record], top: Top, layout: Layout, keep_blank: bool) -> Iterator[Record]:
    """Yield the rows at the table's width. Only empty cells may be cut off."""
    width, separator = top.width, layout.separator or ","
    blanks: list[Record] = []  # held back, since those at the very end are not rows
    for line, cells in rows:
        if not (cells[0].strip() or any(map(str.strip, cells))):
            if keep_blank:
                blanks.append((line, [""] * width))
            continue
        if len(cells) != width and (len(cells) < width or any(map(str.strip, cells[width:]))):
            if re.match(r"#( |$)|```", cells[0]):  # a comment, or the end of a pasted code block
                continue
            sign = {its: f"{word}s" for word, its in SIGNS.items()}.get(separator, separator)
            raise DataError(
                f"Line {line} has {count(len(cells), 'cell')}, but the "
                f"{'header has' if top.names else 'other rows have'} {width} when split at {sign}. "
                "Correct or remove that line; a cell with the separator in it needs quotes. "
                f"If the layout is misread, give {option('separator', 'S')} or {option('skip', 1)}."
            )
        if blanks:
            yield from blanks
            blanks = []
        yield line, cells if len(cells) == width else cells[:width]


def _without_total(columns: list[str], lines: "array[int]", notes: list[str]) -> list[str]:
    above, _, last = columns[0].rpartition("\0")
    if not above or not re.fullmatch(TOTAL, last.strip()) or last in above:
        return columns
    notes.append(Caution(f"Left out line {lines.pop()}, which sums up the table."))
    return _without_total([column.rpartition("\0")[0] for column in columns], lines, notes)


def _name_columns(given: Sequence[str], notes: list[str]) -> list[str]:
    """Give every column a name of its own."""
    names: dict[str, None] = {}
    for position, wanted in enumerate(given, start=1):
        name = wanted or f"c{position}"
        while name in names:
            name += f".{position}"
        if wanted and name != wanted:
            notes.append(f"Column {position} repeats the name {wanted!r}, so it is {name!r}.")
        names[name] = None
    return list(names)
