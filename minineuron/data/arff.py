"""Weka's ARFF: a line that declares each column, then rows with commas.

>>> top, rows = read_arff(["@attribute 'leaf size' real", "@data", "% one", "1.5"])
>>> top.names, top.types, list(rows)
(['leaf size'], {0: 'numeric'}, [(4, ['1.5'])])
"""

import re
from collections.abc import Iterator, Sequence

from minineuron.data.cells import Record
from minineuron.data.dataset import DataError
from minineuron.data.header import Top

QUOTED = r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*\""""
ATTRIBUTE = rf"(?i)\s*@attribute\s+({QUOTED}|[^\s{{]+)\s*(\{{|\w*)"
CELL = rf"{QUOTED}|%.*|[^\s,%]+"
TYPES = {"{": "nominal", "real": "numeric", "integer": "numeric"}  # the others keep their names


def is_arff(lines: Sequence[str]) -> bool:
    first = next((line for line in map(str.strip, lines) if line[:1] not in "%"), "")
    return first.lower().startswith("@relation")


def read_arff(lines: Sequence[str]) -> tuple[Top, Iterator[Record]]:
    marked = (n for n, line in enumerate(lines, start=1) if re.match(r"(?i)\s*@data\b", line))
    start = next(marked, len(lines))
    declared = [found for line in lines[:start] if (found := re.match(ATTRIBUTE, line))]
    names = [_unquoted(found[1]) for found in declared]
    types = [TYPES.get(found[2].lower(), found[2].lower()) for found in declared]
    return Top(names, start + 1, len(names), [], dict(enumerate(types))), _rows(lines, start)


def _rows(lines: Sequence[str], start: int) -> Iterator[Record]:
    for number, line in enumerate(lines[start:], start=start + 1):
        if line.lstrip().startswith("{"):
            raise DataError(f"Line {number} is sparse ARFF. In Weka, save the data as CSV.")
        if cells := [_unquoted(cell) for cell in re.findall(CELL, line) if cell[0] != "%"]:
            yield number, cells


def _unquoted(cell: str) -> str:
    return re.sub(r"\\(.)", r"\1", cell[1:-1]) if re.fullmatch(QUOTED, cell) else cell
