"""Finding the top of a table: any titles, then perhaps a header, then the first row of data.

A header shows itself by having words where the rows below have numbers.

>>> find_start([(1, ["Fish"]), (2, ["length", "kind"]), (3, ["1.5", "cod"])])
Start(titles=[1], names=['length', 'kind'], line=3, width=2, notes=[])
"""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import dropwhile, pairwise

from minineuron.data.cells import Record, commonest
from minineuron.data.dataset import DataError, Note, option
from minineuron.data.numerals import is_missing, is_number

Row = Sequence[str]


@dataclass(frozen=True)
class Start:
    titles: list[int]  # their line numbers
    names: list[str] | None
    line: int  # of the first row of data
    width: int
    notes: list[Note]


def find_start(
    opening: Sequence[Record],
    header: bool | None = None,
    skip_titles: bool = True,
    expected: Collection[str] | None = None,
) -> Start | None:
    """Make sense of a file's first rows. Return None if there is no data among them."""
    records = [(line, [cell.strip() for cell in cells]) for line, cells in opening]
    lines = [line for line, cells in records if any(cells)]
    rows = [cells for _, cells in records if any(cells)]
    if not rows:
        return None
    top = _count_titles(rows) if skip_titles else 0
    first, below = rows[top], rows[top + 1 :]
    if _has_row_names(first, below):
        first = ["", *first]

    notes = []
    if header is None:
        header, sure = _is_header(first, below, lines[top], expected)
        if not sure:
            role = "the header" if header else "data, not a header"
            message = f"Took line {lines[top]} as {role}. If that is wrong, give"
            notes.append(Note(f"{message} {option('header', not header)}.", leaves_out=header))
    if header and not below:
        return None
    # Cells past the last name count only if the first row has room for them, and they are used.
    width = min(len(first), max(map(_filled, [first, *below])))
    if not header:
        usual = commonest(_lengths(rows[top:]))
        width = max(_filled(row) for row in rows[top:] if len(row) == usual)
    names = [" ".join(name.split()) for name in first[:width]] if header else None
    return Start(lines[:top], names, lines[top] + header, width, notes)


def _filled(row: Row) -> int:
    """Return a row's length without its trailing empty cells."""
    return max((place for place, cell in enumerate(row, start=1) if cell), default=0)


def _lengths(rows: Sequence[Row]) -> list[int]:
    return [len(row) for row in rows]


def _words(row: Row) -> int:
    return sum(not is_number(cell) and not is_missing(cell) for cell in row)


def _count_titles(rows: Sequence[Row]) -> int:
    """Count the opening rows that are not part of the table."""
    body = list(dropwhile(_is_lone, rows)) or rows
    usual, longest = commonest([_filled(row) for row in body]), commonest(_lengths(body))

    def fits(row: Row) -> bool:
        return usual <= _filled(row) <= longest and (usual == 1 or not _is_lone(row))

    for top, (row, following) in enumerate(pairwise(rows)):
        words_first = _words([next(filter(None, row))]) > 0
        comment = row[0].startswith("# ") or (row[0].startswith("#") and len(row) == 1 < usual)
        above_header = fits(following) and _looks_like_names(following, rows[top + 2 :])
        if fits(row):
            # A title can have the right number of cells by chance. Unlike a header above a row of
            # units, it is a comment or has a number in it, such as a year.
            dated = words_first and any(map(is_number, row))
            is_title = (comment or dated) and above_header and _words(following) == usual
        elif comment or above_header:
            is_title = True
        elif fits(following):
            # Right above the data, only a lone cell is a title. More is a faulty row or header.
            is_title = words_first and _filled(row) == 1 and not _recurs(row, rows[top + 1 :])
        else:
            is_title = words_first
        if not is_title:
            return top
    return len(rows) - 1


def _is_lone(row: Row) -> bool:
    return sum(map(bool, row)) == 1


def _number_columns(width: int, below: Sequence[Row]) -> list[int]:
    """Return the places of the columns that hold mostly numbers."""
    places = []
    for place in range(width):
        cells = [row[place] for row in below if place < len(row) and not is_missing(row[place])]
        if cells and 2 * sum(map(is_number, cells)) >= len(cells):
            places.append(place)
    return places


def _recurs(row: Row, below: Sequence[Row]) -> bool:
    """Say whether one of a row's words turns up again in its column, as a category does."""
    words = [(place, cell) for place, cell in enumerate(row) if _words([cell])]
    return any(other[place : place + 1] == [cell] for place, cell in words for other in below)


def _looks_like_names(row: Row, below: Sequence[Row]) -> bool:
    above_numbers = [row[place] for place in _number_columns(len(row), below)]
    if above_numbers:
        return _words(above_numbers) > 0 and not any(map(is_number, above_numbers))
    return not any(map(is_number, row)) and not _recurs(row, below)


def _has_row_names(first: Row, below: Sequence[Row]) -> bool:
    """Say whether this is R's layout: the header has no cell for a first column of row names."""
    starts = [row[0] for row in below]
    counted = starts == [str(number) for number in range(1, len(starts) + 1)]
    return (
        len(below) > 1
        and all(len(row) == len(first) + 1 for row in below)
        and any(row[-1] for row in below)
        and _words(first) == len(first)
        and (counted or _words(starts) == len(set(starts)) == len(starts))
    )


def _is_header(
    first: Row, below: Sequence[Row], line: int, expected: Collection[str] | None
) -> tuple[bool, bool]:
    """Return whether the first row is a header, and whether that is beyond doubt."""
    known = {name.casefold() for name in expected or []}
    named = sum(cell.casefold() in known for cell in first if cell)
    if named and (named == sum(map(bool, first)) or _words(first) == sum(map(bool, first))):
        return True, True
    places = _number_columns(len(first), below)
    above_numbers = [first[place] for place in places]
    if not places:
        if expected is not None or any(map(is_number, first)):
            return False, True
        return not _recurs(first, below), False
    numbers = [cell for cell in above_numbers if is_number(cell)]
    if not numbers and _words(above_numbers):
        return True, True
    if _are_numbered_names(first, places, below):
        return True, False
    if _words(above_numbers):
        word = next(cell for cell in above_numbers if _words([cell]))
        raise DataError(
            f"Line {line} has {word!r} in column c{first.index(word) + 1}, above numbers, but "
            f"also the number {numbers[0]}. If the line names the columns, give "
            f"{option('header', True)}. If it is data, mend that cell."
        )
    return False, True


def _are_numbered_names(first: Row, places: Sequence[int], below: Sequence[Row]) -> bool:
    """Say whether a row names its columns by counting: pandas' 0, 1, 2, or years."""
    counting = [place for place in places if re.fullmatch(r"[0-9]{1,9}", first[place])]
    gaps = {int(first[b]) - int(first[a]) for a, b in pairwise(counting)}
    if len(gaps) != 1 or min(gaps) < 1 or len(counting) != sum(map(is_number, first)):
        return False
    if _recurs(first, below):
        return False
    if _words([first[place] for place in places]):
        return True
    # Such a row could be data, unless the columns below it are written with decimals.
    decimals = sum(
        all(re.search(r"[.,]", row[place]) for row in below if row[place : place + 1])
        for place in counting
    )
    return len(below) > 2 and decimals > 1 and (len(counting) > 2 or _words(first) > 0)
