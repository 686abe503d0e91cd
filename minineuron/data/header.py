"""Finding the top of a table: any titles, then perhaps a header, then the first row of data.

A header shows itself by having words where the rows below have numbers.

>>> find_top([(1, ["Fish"]), (2, ["length", "kind"]), (3, ["1.5", "cod"])], Layout(), notes=[])
(['length', 'kind'], 3)
"""

import re
from collections.abc import Collection, Sequence
from itertools import dropwhile, pairwise

from minineuron.data.cells import Layout, Record, commonest
from minineuron.data.dataset import Caution, Coding, DataError, on_lines, option
from minineuron.data.numerals import YEARS, is_date, is_number, parse
from minineuron.support.text import count

Row = Sequence[str]

GAPS = ("", "?")  # here, "?" stands in for every missing mark
PATTERN_ROWS = 10  # fewer than this can form a pattern by chance


def find_top(
    opening: Sequence[Record],
    layout: Layout,
    notes: list[str],
    coding: Coding | None = None,
    uncut: bool = False,
) -> tuple[list[str], int]:
    """Return each column's name, or "" where it has none, and the line where the data starts.

    `uncut` says that no cell can have been cut in two, so a row's extra cell is its name.
    """
    typed = {line: cells for line, cells in opening if any(map(str.strip, cells))}
    if not typed:
        return [], 0
    lines, header, marks = list(typed), layout.header, layout.missing_marks
    rows = [["?" if c in marks else c for c in map(str.strip, typed[line])] for line in lines]
    top = _count_titles(rows) if layout.skip is None else 0
    named = [_count_names(row, coding.file_columns if coding else []) for row in rows[: top + 1]]
    if any(named) and header is not False:
        top, header = max(range(top + 1), key=lambda index: (named[index], index)), True
    first, below = rows[top], rows[top + 1 :]
    names = [" ".join(cell.split()) for cell in typed[lines[top]]]
    if _has_row_names(first, below, uncut):
        first, names = ["", *first], ["", *names]

    if top:
        titles = on_lines(lines[:top])
        notes.append(Caution(f"Skipped {count(top, 'line')} above the table: {titles}."))
    if header is None:
        header, sure = _is_header(first, below, lines[top], coding is not None)
        if not sure:
            role = "the header" if header else "data, not a header"
            note = f"Took line {lines[top]} as {role}. If that is wrong, give "
            notes.append((Caution if header else str)(f"{note}{option('header', not header)}."))
    if not header:
        usual = commonest(map(len, rows[top:]))
        width = max(_filled(row) for row in rows[top:] if len(row) == usual)
        if coding:  # for a model, an empty cell at the end may be a gap
            width = max(width, min(map(len, rows[top:])))
        return [""] * width, lines[top] if top else opening[0][0]
    # Cells past the last name count only if the header has room for them, and they are used.
    width = min(len(first), max(map(_filled, [first, *below])))
    start = top + 1 + _count_unit_rows(below, coding)
    if units := lines[top + 1 : start]:
        note = f"Skipped {on_lines(units)}, with words in place of numbers. If the names are there,"
        notes.append(Caution(f"{note} give {option('skip', units[0] - 1)}."))
    return names[:width], lines[start - 1] + 1


def _count_unit_rows(rows: Sequence[Row], coding: Coding | None) -> int:
    """Count the rows of units or tickers: words above the numbers, and no cell that data has."""
    known = {word for c in coding.columns for word in c.categories or ()} if coding else set()
    for start, row in enumerate(rows):
        data = rows[start:]
        has_value = any(cell in {"?", *known} or is_number(cell) or is_date(cell) for cell in row)
        if has_value or _recurs(row, data[1:]):
            return start if _words([rows[0][i] for i in _number_columns(len(rows[0]), data)]) else 0
    return 0


def _count_names(row: Row, expected: Collection[str]) -> int:
    """Count the names that a model expects, in a row that could hardly be data."""
    cells, names = [cell.casefold() for cell in row if cell], {n.casefold() for n in expected}
    found = len(names.intersection(cells))
    all_names = found == len(cells) and (_words(row) or found >= len(names) - 1 > 1)
    return found if all_names or _words(row) == len(cells) else 0


def _filled(row: Row) -> int:
    """Return a row's length without its trailing empty cells."""
    return max((index for index, cell in enumerate(row, start=1) if cell), default=0)


def _words(row: Row) -> int:
    return sum(not is_number(cell) and cell not in GAPS for cell in row)


def _count_titles(rows: Sequence[Row]) -> int:
    """Count the opening rows that are not part of the table."""
    body = list(dropwhile(_is_lone, rows)) or rows
    usual, longest = commonest(map(_filled, body)), commonest(map(len, body))
    fits = [usual <= _filled(row) <= longest and (usual == 1 or not _is_lone(row)) for row in rows]
    for top, (row, following) in enumerate(pairwise(rows)):
        words_first = _words([next(filter(None, row))]) > 0
        above_header = fits[top + 1] and _looks_like_names(following, rows[top + 2 :])
        if row[0].startswith("#") and (len(row) < usual or row == ["#"]):
            is_title = True
        elif fits[top]:
            # A title can have the right number of cells by chance. Unlike a header above a row of
            # units, it has a number in it, such as a year.
            dated = words_first and any(map(is_number, row))
            is_title = dated and above_header and _words(following) == usual
        else:
            # Right above the data, only a lone cell is a title. More is a faulty row or header.
            is_lone = _filled(row) == 1 and not _recurs(row, rows[top + 1 :])
            is_title = above_header or (words_first and (is_lone or not fits[top + 1]))
        if not is_title:
            return top
    return len(rows) - 1


def _is_lone(row: Row) -> bool:
    return sum(map(bool, row)) == 1


def _number_columns(width: int, below: Sequence[Row]) -> list[int]:
    """Return the indexes of the columns that hold mostly numbers."""
    columns = enumerate(_column(below, index) for index in range(width))
    return [i for i, cells in columns if 2 * sum(map(is_number, cells)) >= len(cells) > 0]


def _column(rows: Sequence[Row], index: int) -> list[str]:
    return [row[index] for row in rows if index < len(row) and row[index] not in GAPS]


def _recurs(row: Row, below: Sequence[Row]) -> bool:
    """Say whether one of a row's words turns up again in its column, as a category does."""
    return any(_words([cell]) and cell in _column(below, i) for i, cell in enumerate(row))


def _looks_like_names(row: Row, below: Sequence[Row]) -> bool:
    above_numbers = [row[index] for index in _number_columns(len(row), below)]
    if above_numbers:
        return _words(above_numbers) > 0 and not any(map(is_number, above_numbers))
    return not any(map(is_number, row)) and not _recurs(row, below)


def _has_row_names(first: Row, below: Sequence[Row], uncut: bool) -> bool:
    """Say whether this is R's layout: the header has no cell for a first column of row names."""
    starts = [row[0] for row in below]
    counted = set(starts) == {str(number) for number in range(1, len(starts) + 1)}
    numbered = uncut and all(map(str.isdigit, starts))
    return (
        len(set(starts)) == len(starts) > 1
        and all(len(row) == len(first) + 1 for row in below)
        and any(row[-1] for row in below)
        and _words(first) == len(first)
        and (counted or numbered or _words(starts) == len(starts))
    )


def _is_header(first: Row, below: Sequence[Row], line: int, for_model: bool) -> tuple[bool, bool]:
    """Return whether the first row is a header, and whether that is beyond doubt."""
    indexes = _number_columns(len(first), below)
    if not indexes:
        if for_model or any(map(is_number, first)):
            return False, True
        return not _recurs(first, below), False
    words = [index for index in indexes if _words([first[index]])]
    if not any(is_number(first[index]) for index in indexes):
        return bool(words), True
    signs = 0 if _recurs(first, below) else _signs_of_names(first, below)
    if signs + bool(words) >= 2:
        return True, False
    if words or signs >= 1:
        found = f"has {first[words[0]]!r} above numbers" if words else "stands out from the rest"
        raise DataError(
            f"Line {line} {found}, yet holds numbers. If it names the columns, give "
            f"{option('header', True)}. If it is data, "
            f"{'correct that cell' if words else 'give ' + option('header', False)}."
        )
    return False, True


def _signs_of_names(first: Row, below: Sequence[Row]) -> float:
    """Weigh the signs that numbers are names: years, wavelengths, or pandas' 0, 1, 2.

    Such names run in order. One more sign is a reason to ask, and two are enough to decide.
    """
    indexes = [index for index, cell in enumerate(first) if is_number(cell)]
    if len(indexes) > 3 and first[indexes[-1]] == "0":  # pandas numbers a joined y afresh
        indexes.pop()
    names, columns = [first[i] for i in indexes], [_column(below, i) for i in indexes]
    numbers = _floats(names)
    steps = {round(after - before, 6) for before, after in pairwise(numbers)}
    if not steps or min(steps) <= 0 <= max(steps):
        return 0
    many, wide = len(below) >= PATTERN_ROWS, len(numbers) > 3
    far = all(map(_stands_out, numbers, map(_floats, columns)))
    indexed = not first[0] and _column(below, 0)[:2] in (["0"], ["0", "1"])
    counts = (many or wide or indexed) and names == [str(n) for n in range(len(names))]
    even = len(steps) == 1 and len(numbers) > (3 if counts else 2)
    above_decimals = sum(
        name.isdigit() and len(cells) > 2 and all(re.search("[.,]", cell) for cell in cells)
        for name, cells in zip(names, columns)
    )
    texts = [(cell, _column(below, i)) for i, cell in enumerate(first) if cell not in GAPS]
    above_categories = any(
        _words(cells) == len(cells) >= max(6, 2 * len(set(cells))) and cell not in cells
        for cell, cells in texts
    )
    signs = sum([far, counts, counts and indexed, even, above_decimals > 1, above_categories])
    by_chance = not (far or (many and wide) or (counts and len(numbers) > 2))
    return 0.5 if signs == 1 and by_chance else signs


def _floats(cells: Row) -> list[float]:
    return [found[0] for cell in cells if (found := parse(cell, ".") or parse(cell, ","))]


def _stands_out(number: float, below: Sequence[float]) -> bool:
    """Say whether a large number is unlike those below it: far from them, or the only year."""
    if number < 100 or len(below) < 2:
        return False
    is_year = number in YEARS and not YEARS.issuperset(below)
    return is_year or abs(number - below[0]) > 4 * (max(below) - min(below))
