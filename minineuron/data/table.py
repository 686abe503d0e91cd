"""From rows of cells to named columns: where the table starts, and whether it has a header.

>>> import io
>>> table = read_table(io.BytesIO(b"My fish\\n\\nlength;kind\\n1,5;cod\\n2,5;eel\\n"))
>>> table.names, table.cells(0), table.lines
(['length', 'kind'], ['1,5', '2,5'], [4, 5])
"""

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from typing import BinaryIO

from minineuron.data.cells import SAMPLE, SEPARATORS, Record, decode, guess_separator, split
from minineuron.data.dataset import DataError, Note, option
from minineuron.data.header import Start, find_start
from minineuron.support.checks import check_whole
from minineuron.support.files import Path, name_of, read_bytes
from minineuron.support.text import count, some


@dataclass(frozen=True)
class Table:
    """A file's cells, still as text. `lines` has the line number of each row."""

    names: list[str]
    packed: list[str]  # each column's cells joined by NUL: a fifth of the memory of a list
    lines: list[int]
    has_header: bool
    unnamed: set[int]  # the columns whose names were made up
    separator: str
    decimal: str | None  # as the user gave it
    notes: list[Note]

    def cells(self, index: int) -> list[str]:
        return self.packed[index].split("\0")

    def sample(self, index: int) -> list[str]:
        """Return the first cells of a column."""
        return self.packed[index].split("\0", SAMPLE)[:SAMPLE]

    @cached_property
    def places(self) -> dict[str, list[int]]:
        """The indexes of the columns, by their `folded` names."""
        places: dict[str, list[int]] = {}
        for index, name in enumerate(self.names):
            places.setdefault(folded(name), []).append(index)
        return places

    def find(self, key: str | int) -> int:
        """Return the index of a column, given its name in any letter case, or its index."""
        if isinstance(key, str):
            alike = self.places.get(folded(key), [])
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


def read_table(
    source: Path | BinaryIO,
    header: bool | None = None,
    separator: str | None = None,
    encoding: str = "utf-8-sig",
    decimal: str | None = None,
    skip: int | None = None,
    expected: Collection[str] | None = None,
) -> Table:
    """Read a file, guessing each setting that is None.

    To read rows for a trained model, give the column names that are `expected`. They settle
    whether there is a header, and a row of empty cells then counts as a row.
    """
    _check_settings(header, separator, decimal)
    name = name_of(source)
    lines = decode(read_bytes(source), encoding, name)
    skipped = check_whole("skip", skip or 0, least=0)
    if not skip and lines and lines[0].startswith("sep=") and len(lines[0].strip("\n")) == 5:
        separator, skipped = separator or lines[0][4], 1  # Excel's way to name the separator
    sample = list(islice(filter(str.strip, lines[skipped:]), SAMPLE))
    separator = separator or guess_separator(sample)

    records = split(lines, separator, skipped)
    opening: list[Record] = []
    for record in records:
        opening.append(record)
        if len(opening) >= SAMPLE and any(map(str.strip, record[1])):
            break
    start = find_start(opening, header, skip is None, expected)
    if start is None:
        raise DataError(f"{name} has no rows of data. Check that it is the right file.")

    rows = chain((record for record in opening if record[0] >= start.line), records)
    columns, numbers = _pack(_fitted(rows, start, separator, keep_blank=expected is not None))
    given = start.names or []
    given += [""] * (len(columns) - len(given))
    used = [i for i, cells in enumerate(columns) if given[i] or re.search(r"[^\s\0]", cells)]
    if not start.names and expected is not None:  # without names, a column is known by its place
        used = list(range(used[-1] + 1))
    names, notes = _name_columns([given[i] for i in used])
    if start.titles:
        message = f"Skipped {count(len(start.titles), 'line')} above the table"
        notes.append(Note(f"{message}: line {some(start.titles)}.", leaves_out=True))
    notes += start.notes
    unnamed = {place for place, index in enumerate(used) if not given[index]}
    kept = [columns[index] for index in used]
    return Table(names, kept, numbers, bool(start.names), unnamed, separator, decimal, notes)


def _check_settings(header: object, separator: object, decimal: object) -> None:
    if header is not None and not isinstance(header, bool):
        raise DataError(f"header is {header!r}, but it must be True, False, or None to guess.")
    one_letter = isinstance(separator, str) and len(separator) == 1 and separator not in '"\r\n\0'
    if separator is not None and not one_letter:
        raise DataError(f"separator is {separator!r}, but it must be one character, such as ';'.")
    if decimal not in (None, ".", ","):
        raise DataError(f"decimal is {decimal!r}, but it must be '.' or ','.")


def _pack(rows: Iterator[Record]) -> tuple[list[str], list[int]]:
    """Turn rows into packed columns. Return those, and each row's line number."""
    lines: list[int] = []
    blocks = []
    while block := list(islice(rows, 200)):  # few enough to stay in the processor's cache
        numbers, cells = zip(*block)
        lines += numbers
        blocks.append(list(map("\0".join, zip(*cells))))
    return list(map("\0".join, zip(*blocks))), lines


def _fitted(
    rows: Iterable[Record], start: Start, separator: str, keep_blank: bool
) -> Iterator[Record]:
    """Yield the rows at the table's width. Only empty cells may be cut off."""
    width = start.width
    blanks: list[Record] = []  # held back, since those at the very end are not rows
    for line, cells in rows:
        if not (cells[0].strip() or any(map(str.strip, cells))):
            blanks += [(line, [""] * width)] * keep_blank
            continue
        if len(cells) != width and (len(cells) < width or any(map(str.strip, cells[width:]))):
            raise DataError(
                f"Line {line} has {count(len(cells), 'cell')}, but the "
                f"{'header has' if start.names else 'other rows have'} {width} when split at "
                f"{SEPARATORS.get(separator, repr(separator))}. Mend or remove that line; "
                "a cell with the separator in it needs quotes. If the layout is misread, "
                f"give {option('separator', ';')} or {option('skip', 1)}."
            )
        if blanks:
            yield from blanks
            blanks = []
        yield line, cells if len(cells) == width else cells[:width]


def _name_columns(given: Sequence[str]) -> tuple[list[str], list[Note]]:
    """Give every column a name of its own."""
    names: dict[str, None] = {}
    notes = []
    for place, wanted in enumerate(given, start=1):
        name = wanted or f"c{place}"
        while name in names:
            name += f".{place}"
        if wanted and name != wanted:
            notes.append(Note(f"Column {place} repeats the name {wanted!r}, so it is {name!r}."))
        names[name] = None
    return list(names), notes
