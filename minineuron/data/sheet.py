"""From rows of cells to a Sheet: named columns, whose cells are still text.

>>> import io
>>> sheet = read_sheet(io.BytesIO(b"My fish\\n\\nlength;kind\\n1,5;cod\\n2,5;eel\\n"), Layout())
>>> sheet.names, sheet.cells(0), list(sheet.lines)
(['length', 'kind'], ['1,5', '2,5'], [4, 5])
"""

import re
from array import array
from collections.abc import Iterable, Iterator, MutableSequence, Sequence
from dataclasses import replace
from itertools import chain, islice, takewhile
from typing import BinaryIO

from minineuron.data.cells import SAMPLE, Layout, Record, decode, guess_separator, read_arff, split
from minineuron.data.columns import Sheet
from minineuron.data.dataset import SIGNS, Caution, Coding, DataError, check_size, option
from minineuron.data.header import find_top
from minineuron.data.numerals import divide_fractions, is_number
from minineuron.support.files import Path, name_of, read_bytes
from minineuron.support.text import count

COMMENT = r"#(\s(?!of )|#|$)"  # "# of rooms" is a name
TOTAL = r"(?i)((grand )?totals?|sum|average|mean|合计|总计):?"


def read_sheet(source: Path | BinaryIO, layout: Layout, coding: Coding | None = None) -> Sheet:
    """Read a file. If it is for a trained model, the model's `coding` helps with the guesses."""
    lines = decode(read_bytes(source), layout.encoding, name_of(source))
    if layout.is_exercise and len(lines) <= SAMPLE:
        lines = list(map(divide_fractions, lines))
    notes, types = list[str](), list[str]()
    first = next((line for line in map(str.strip, lines) if line[:1] not in "%"), "")
    if first.lower().startswith("@relation"):
        marks = ("?",) if layout.missing_marks == Layout.missing_marks else layout.missing_marks
        layout = replace(layout, separator=",", missing_marks=marks)
        given, types, rows = read_arff(lines)
    else:
        layout, given, rows = _read_csv(lines, layout, coding, notes)
    columns, numbers = _pack(_fitted(rows, given, layout, keep_blank=bool(coding)))
    if not columns:
        raise DataError(f"{name_of(source)} has no rows of data. Check that it is the right file.")

    while not coding and _ends_in_total(columns[0]):
        notes.append(Caution(f"Left out line {numbers.pop()}, which sums up the table."))
        columns = [column.rpartition("\0")[0] for column in columns]
    used = [i for i, cells in enumerate(columns) if given[i] or cells.strip("\0")]
    has_header = any(given)
    # For a model, an empty column may be a gap, and then it holds its position.
    if has_header or not coding or len(used) == len(coding.file_columns):
        given, columns = [given[i] for i in used], [columns[i] for i in used]
    unnamed = {index for index, name in enumerate(given) if has_header and not name}
    # R puts quotes around the numbers of its rows, and around no other numbers.
    last = lines[numbers[-1] - 1]
    if not has_header and re.match(r'"\d+"', last) and re.search(r"\d", re.sub('".*?"', "", last)):
        unnamed = {0}
    names = _name_columns(given, notes)
    return Sheet(names, columns, numbers, layout, notes, has_header, unnamed, types)


def _read_csv(
    lines: list[str], layout: Layout, coding: Coding | None, notes: list[str]
) -> tuple[Layout, list[str], Iterator[Record]]:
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
    names, line = find_top(opening, layout, notes, coding, uncut)
    start = [record for record in opening if record[0] >= line]
    return replace(layout, separator=separator[0]), names, chain(start, records)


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


def _pack(rows: Iterator[Record]) -> tuple[list[str], MutableSequence[int]]:
    """Turn rows into a Sheet's columns, and its line numbers."""
    blocks, lines = [], array("L")
    while block := list(islice(rows, 200)):  # few enough to stay in the processor's cache
        numbers, cells = zip(*block)
        lines.extend(numbers)
        check_size(len(lines), len(cells[0]))
        blocks.append(["\0".join(map(str.strip, column)) for column in zip(*cells)])
    return list(map("\0".join, zip(*blocks))), lines


def _fitted(
    rows: Iterable[Record], names: list[str], layout: Layout, keep_blank: bool
) -> Iterator[Record]:
    """Yield the rows at the table's width. Only empty cells may be cut off."""
    width, separator = len(names), layout.separator or ","
    blanks: list[Record] = []  # held back, since those at the very end are not rows
    for line, cells in rows:
        if not (cells[0].strip() or any(map(str.strip, cells))):
            if keep_blank:
                blanks.append((line, [""] * width))
            continue
        if len(cells) != width and (len(cells) < width or any(map(str.strip, cells[width:]))):
            if re.match(r"#( |$)|```", cells[0]):  # a comment, or the end of a pasted code block
                continue
            at = {its: f"{word}s" for word, its in SIGNS.items()}.get(separator, separator)
            raise DataError(
                f"Line {line} has {count(len(cells), 'cell')}, but the "
                f"{'header has' if any(names) else 'other rows have'} {width} when split at {at}. "
                "Correct or remove that line; a cell with the separator in it needs quotes. "
                f"If the layout is misread, give {option('separator', 'S')} or {option('skip', 1)}."
            )
        yield from blanks
        yield line, cells[:width]
        blanks = []


def _ends_in_total(column: str) -> bool:
    above, _, last = column.rpartition("\0")
    return bool(above and re.fullmatch(TOTAL, last)) and last not in above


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
