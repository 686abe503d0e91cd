"""Weka's ARFF: a line that declares each column, then rows with commas.

>>> top, nominal, rows = read_arff(["@attribute 'leaf size' real", "@data", "% one", "1.5"])
>>> top.names, list(rows)
(['leaf size'], [(4, ['1.5'])])
"""

import re
from collections.abc import Iterator, Sequence

from minineuron.data.cells import Record
from minineuron.data.dataset import DataError
from minineuron.data.header import Top

QUOTED = r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*\""""
ATTRIBUTE = rf"(?i)\s*@attribute\s+({QUOTED}|[^\s{{]+)\s*(\{{?)"
CELL = rf"{QUOTED}|%.*|[^\s,]+"


def is_arff(lines: Sequence[str]) -> bool:
    first = next((line for line in map(str.strip, lines) if line[:1] not in "%"), "")
    return first.lower().startswith("@relation")


def read_arff(lines: Sequence[str]) -> tuple[Top, set[int], Iterator[Record]]:
    """Return the names, the indexes of the columns that are declared nominal, and the rows."""
    marked = (n for n, line in enumerate(lines, start=1) if line.lower().split()[:1] == ["@data"])
    start = next(marked, len(lines))
    declared = [found for line in lines[:start] if (found := re.match(ATTRIBUTE, line))]
    names = [_unquoted(found[1]) for found in declared]
    nominal = {index for index, found in enumerate(declared) if found[2]}
    return Top(names, start + 1, len(names), []), nominal, _rows(lines, start)


def _rows(lines: Sequence[str], start: int) -> Iterator[Record]:
    for number, line in enumerate(lines[start:], start=start + 1):
        if line.lstrip().startswith("{"):
            raise DataError(f"Line {number} is sparse ARFF. In Weka, save the data as CSV.")
        if cells := [_unquoted(cell) for cell in re.findall(CELL, line) if cell[0] != "%"]:
            yield number, cells


def _unquoted(cell: str) -> str:
    return re.sub(r"\\(.)", r"\1", cell[1:-1]) if re.fullmatch(QUOTED, cell) else cell
