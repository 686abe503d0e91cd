"""What a column holds: numbers, a few categories, or nothing that a model could learn from."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Literal

from minineuron.data.dataset import DataError, option
from minineuron.data.numerals import (
    decimal_marks,
    is_missing,
    is_number,
    parse,
    plain_numbers,
    read_numbers,
    unit,
)
from minineuron.data.table import Table, spelling

Kind = Literal["numbers", "categories", "free text", "mixed"]

MOST_CATEGORIES = 20
ID = r"(.*[ _.-])?([Ii][Dd]|uuid|UUID)|.*[a-z]I[Dd]|编号|序号"  # as written: not "acid"
ROW_NUMBER = (  # in lower case
    r"(row|case|sample|serial|record|s|sr|sl)?[ _.-]*(no|nr|num|number)\.?"
    r"|index|idx|row|row[ _.]?names?|obs|#|unnamed: \d+|\.\.\.1"
)


@dataclass(frozen=True)
class Reading:
    """One column, read. It has `numbers` or `words` for each row; `missing` rows have fillers."""

    kind: Kind
    missing: list[int]
    numbers: list[float]
    words: list[str]
    different: int = 0  # how many different words
    note: str = ""


class Reader:
    """Reads a table's columns as they are needed, each once."""

    def __init__(self, table: Table, categories: Sequence[str | int] = ()) -> None:
        self.table = table
        self.categories = {table.find(key) for key in categories}
        self.readings: dict[int, Reading] = {}

    @cached_property
    def marks(self) -> set[str]:
        """The decimal marks that the file's first rows prove."""
        return decimal_marks(chain(*map(self.table.sample, range(len(self.table.names)))))

    def read(self, index: int) -> Reading:
        """Read a column as what it looks like. A stray word among numbers is an error."""
        if index not in self.readings:
            looks = "text" if index in self.categories else self._looks(index)
            if looks == "text":
                self.readings[index] = self.words(index)
            elif looks == "mixed":
                self.readings[index] = Reading("mixed", self.words(index).missing, [], [])
            else:
                self.readings[index] = self.numbers(index)
        return self.readings[index]

    def _looks(self, index: int) -> Literal["numbers", "text", "mixed"]:
        sample = self.table.sample(index)
        if any(map(is_number, sample)) and all(is_number(c) or is_missing(c) for c in sample):
            return "numbers"
        cells = self.table.cells(index)
        different = {cell for cell in set(cells) if not is_missing(cell)}
        words = {cell for cell in different if not is_number(cell)}
        numbers = different - words
        in_words = sum(cell in words for cell in cells)
        in_numbers = sum(cell in numbers for cell in cells)
        if in_numbers < in_words and (len(numbers) < len(words) or len(numbers) < 2):
            return "text"
        # Many different words among the numbers make codes, such as ticket numbers, not typos.
        return "mixed" if len(words) > MOST_CATEGORIES and in_words > in_numbers / 9 else "numbers"

    def words(self, index: int, known: Sequence[str] = ()) -> Reading:
        """Read a column as text. Cells that look alike get one spelling, `known` if possible."""
        cells = self.table.cells(index)
        forms = {
            spelling(word): word for word in [*sorted(set(map(str.strip, cells)))[::-1], *known]
        }
        unified = {cell: forms[spelling(cell.strip())] for cell in set(cells)}
        cells = [unified[cell] for cell in cells]
        gaps = {cell for cell in set(cells) if is_missing(cell)}
        missing = [row for row, cell in enumerate(cells) if cell in gaps]
        different, filled = len(set(cells) - gaps), len(cells) - len(missing)
        repeats = different <= filled / 2 or different <= min(5, max(3, filled - 1))
        kind: Kind = "categories" if repeats or index in self.categories else "free text"
        return Reading(kind, missing, [], cells, different)

    def numbers(self, index: int) -> Reading:
        decimal = self._decimal(index)
        if plain := plain_numbers(self.table.packed[index], decimal):
            return Reading("numbers", [], plain, [])
        cells = self.table.cells(index)
        values = read_numbers(cells, decimal)
        missing = [row for row, value in enumerate(values) if value is None]
        for row in missing:
            if not is_missing(cells[row]):
                raise self._bad_cell(index, row, "is not a number")
        note = self._check_units(index, decimal, values)
        numbers = [0.0 if value is None else value for value in values]
        return Reading("numbers", missing, numbers, [], note=note)

    def _check_units(self, index: int, decimal: str, values: Sequence[float | None]) -> str:
        """Allow a currency or percent sign, if every number in the column has the same one."""
        if not any(sign in self.table.packed[index] for sign in "$€£¥%％"):
            return ""
        cells = self.table.cells(index)
        units = {row: unit(cells[row], decimal) for row, value in enumerate(values) if value}
        signs = list(units.values())
        usual = max(sorted(set(signs)), key=signs.count, default="")
        for row, sign in units.items():
            if sign != usual:
                raise self._bad_cell(index, row, "is not in the same unit as the others")
        how = "as fractions, 50% as 0.5" if usual == "%" else f"without their {usual} signs"
        return f"Read the numbers in {self.table.names[index]!r} {how}."

    def _decimal(self, index: int) -> str:
        """Return a column's decimal mark: from its own cells if they prove it, or its file's."""
        table, text = self.table, self.table.packed[index]
        if table.decimal:
            return table.decimal
        if "," not in text and ("." not in text or self._points_are_decimal(index)):
            return "."
        if len(sample := decimal_marks(table.sample(index))) == 1:
            return sample.pop()
        cells = table.cells(index)
        if decimal_marks(cells):
            return max(".,", key=lambda mark: sum(mark in decimal_marks([c]) for c in cells))
        unsure = [row for row, cell in enumerate(cells) if parse(cell, ".") != parse(cell, ",")]
        if not unsure:
            return "."
        if self.marks <= {","} and "." not in text and (self.marks or table.separator == ";"):
            return ","
        if self.marks == {"."} and table.separator != ";":
            return "."
        cell = cells[unsure[0]].strip()
        raise DataError(
            f"{self._place(index, unsure[0])}: {cell!r} could be {parse(cell, '.'):g} or "
            f"{parse(cell, ','):g}. Name the decimal mark: "
            f"{option('decimal', '.')} or {option('decimal', ',')}."
        )

    def _points_are_decimal(self, index: int) -> bool:
        """Where decimal commas are likely, "1.234" may be a thousand and more."""
        if any(decimal_marks([cell]) for cell in self.table.sample(index)):
            return True
        return self.marks == {"."} or (not self.marks and self.table.separator != ";")

    def _place(self, index: int, row: int) -> str:
        return f"Line {self.table.lines[row]}, column {self.table.names[index]!r}"

    def _bad_cell(self, index: int, row: int, fault: str) -> DataError:
        skip = option("skip", self.table.lines[0] - 1)
        heading = f" If that line is the header, give {skip}." * (
            row == 0 and self.table.has_header
        )
        return DataError(
            f"{self._place(index, row)}: {self.table.cells(index)[row].strip()!r:.60} {fault}. "
            "Correct it, or empty the cell to leave its row out. If the column holds categories, "
            f"give {option('categories', [self.table.names[index]])}.{heading}"
        )

    def numbers_rows(self, index: int) -> bool:
        """Say whether a column only numbers or names the rows. That can give the class away."""
        table = self.table
        is_id = bool(re.fullmatch(ID, table.names[index]))
        # Vaguer names count only at the front, where pandas may have put a second such column.
        in_front = index == 0 or (index == 1 and self.numbers_rows(0))
        vague = index in table.unnamed or re.fullmatch(ROW_NUMBER, table.names[index].lower())
        if not (is_id or (in_front and vague)):
            return False
        sample = plain_numbers("\0".join(table.sample(index)), self._decimal(index)) or []
        if not all(value.is_integer() for value in sample):
            return False
        if not table.has_header:  # nothing has a name, so only an unbroken count is proof
            values = plain_numbers(table.packed[index], ".") or []
            counts = [[float(n + first) for n in range(len(values))] for first in (0, 1)]
            return index == 0 and len(values) >= 10 and values in counts
        cells = table.cells(index)
        different = len(set(map(str.strip, cells)))
        return different > len(cells) / 2 or (is_id and in_front and different > MOST_CATEGORIES)
