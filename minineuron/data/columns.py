"""A Sheet of named columns, and their values: numbers or words, with None for each gap."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from itertools import islice
from statistics import mode
from typing import Literal

from minineuron.data.cells import SAMPLE, Layout
from minineuron.data.dataset import DATE, Column, DataError, Values, option
from minineuron.data.numerals import days, is_date, is_number, parse, plain_numbers, proven_mark
from minineuron.support.checks import check_whole
from minineuron.support.text import some

# Typos are a few words among numbers. Codes mix the two freely, as ticket numbers do.
Kind = Literal["numbers", "words", "dates", "typos", "codes"]
Task = Literal["classify", "regress"]

MOST_TYPOS = 20  # more different words than this, among numbers, are not slips
TENS = re.compile(r"[^\d.,]*\d{2,}[^\d.,]*")  # a number of two digits or more, with no mark


def spelling(word: str) -> str:
    """Return one form for text that looks the same: é can be stored in two ways, as can a space."""
    return unicodedata.normalize("NFC", word).replace("\N{NO-BREAK SPACE}", " ")


def folded(name: str) -> str:
    """Return a name without its letter case and spare spaces."""
    return " ".join(spelling(name).casefold().split())


@dataclass(frozen=True)
class Reading:
    """One column, read. `column` says how."""

    column: Column
    kind: Kind
    values: Values
    indexes: list[int]  # where it is in the sheet; a one-hot target fills several columns
    note: str = ""  # for the user, if the column comes to be used
    task: Task = "classify"  # what it calls for as a target, whose values are the labels
    spellings: dict[str, str] = field(default_factory=dict)  # see Coding

    @cached_property
    def gaps(self) -> int:
        return self.values.count(None)

    @cached_property
    def different(self) -> int:
        return len(set(self.values) - {None})

    @property
    def repeats(self) -> bool:
        """Whether values come back, as categories do. A handful of rows get the benefit."""
        filled = len(self.values) - self.gaps
        return self.different <= max(filled / 2, min(5, max(3, filled - 1)))


@dataclass
class Sheet:
    """A file's columns, as text. Each is read when it is first needed."""

    names: list[str]
    columns: list[str]  # each one's cells joined by NUL, in a fifth of a list's memory
    lines: Sequence[int]  # the line number of each row
    layout: Layout  # with the separator that was found
    notes: list[str]  # every step adds its decisions
    has_header: bool = True
    unnamed: Collection[int] = ()  # the columns that may be row names, which have no heading
    declared: Sequence[str] = ()  # each column's type, if the file gives it

    def __post_init__(self) -> None:
        self.folded = list(map(folded, self.names))
        listed = dict.fromkeys(map(self.find, self.layout.categories), "category")
        self.types = dict(enumerate(self.declared)) | listed
        self.categories = {i for i, kind in self.types.items() if kind in ("nominal", "category")}
        self.missing = {"", *self.layout.missing_marks}
        self.read = cache(self._read)

    def cells(self, index: int, most: int | None = None) -> list[str]:
        return self.columns[index].split("\0", most or -1)[:most]

    def find(self, key: str | int) -> int:
        """Return the index of a column, given its name in any letter case, or its index."""
        if isinstance(key, str):
            if key in self.names:
                return self.names.index(key)
            if self.folded.count(folded(key)) == 1:
                return self.folded.index(folded(key))
        elif -len(self.names) <= check_whole("A column", key, -float("inf")) < len(self.names):
            return key % len(self.names)
        raise DataError(f"There is no column {key!r}. The columns are: {some(self.names, 100)}.")

    def _read(self, index: int) -> Reading:
        """Read a column as what it looks like. It may never be used, so a bad cell is no error."""
        if index in self.categories or self.types.get(index) == "string":
            return self.words(index)
        try:
            return self.numbers(index)
        except DataError:
            reading = self.words(index, loosely)
        is_numeric = self.types.get(index) == "numeric"
        return replace(reading, kind="typos" if is_numeric else _kind(reading.values))

    def use(self, index: int) -> Reading:
        """Read a column that is needed. Mostly numbers never turn into categories unasked."""
        ways = {"typos": self.numbers, "codes": self.numbers, "dates": self.dates}
        return ways.get(self.read(index).kind, self.read)(index)

    def words(self, index: int, form: Callable[[str], str] = spelling) -> Reading:
        """Read a column as text. Cells of the same `form` take the commonest one's spelling."""
        cells = self.cells(index)
        counts, forms = Counter(cells), dict[str, str]()
        known = sorted(counts.keys() - self.missing, key=lambda cell: (-counts[cell], cell))
        words = {cell: forms.setdefault(form(cell), cell) for cell in known}
        name, note, seen = self.names[index], "", dict[str, str]()
        alike = [(seen.setdefault(loosely(cell), cell), cell) for cell in known]
        alike = [(a, b) for a, b in alike if a != b and spelling(a) != spelling(b)]
        if twins := some(f"{first!r} and {other!r}" for first, other in alike):
            joined = f"read as one. If they differ, give {option('categories', [name])}"
            apart = "kept apart. If they are one, spell them alike"
            note = f"In {name!r}, {twins} are {joined if form is loosely else apart}."
        return Reading(Column(name, []), "words", list(map(words.get, cells)), [index], note)

    def dates(self, index: int) -> Reading:
        """Read a column of dates as numbers."""
        cells = self.cells(index)
        known = {cell: days(cell) for cell in cells if cell not in self.missing}
        if odd := [cell for cell, number in known.items() if number is None]:
            raise DataError(f"{self._locate(index, odd[0])} must be a date like 2024-01-31.")
        column = Column(self.names[index], unit=DATE)
        note = f"Read the dates in {column.name!r} as days since 1970-01-01."
        return Reading(column, "numbers", list(map(known.get, cells)), [index], note)

    def numbers(self, index: int, trained: Column | None = None) -> Reading:
        """Read a column as numbers: as the `trained` column was read, if there is one."""
        name, cells = self.names[index], self.cells(index)
        # Cells that repeat are read once each, so that their rows share one float.
        repeat = len(set(cells[:1000])) < 0.9 * len(cells[:1000])
        filled = [c for c in (dict.fromkeys(cells) if repeat else cells) if c not in self.missing]
        mark = self._decimal(index, filled, trained)
        decimal, unit = mark or ".", trained.unit if trained else None
        values: Values | None
        if unit == "%" or not (values := plain_numbers(filled, decimal)):
            values, unit = self._parse(index, filled, decimal, trained)
        if len(filled) < len(cells):
            values = list(map(dict(zip(filled, values)).get, cells))
        if marks := {found[0] for word in self.missing if (found := parse(word, decimal))}:
            values = [None if value in marks else value for value in values]  # -999.0, say
        how = "as fractions, 50% as 0.5" if unit == "%" else f"without their {unit} signs"
        note = f"Read the numbers in {name!r} {how}." if unit else ""
        return Reading(Column(name, None, unit or "", mark), "numbers", values, [index], note)

    def _parse(
        self, index: int, cells: Sequence[str], decimal: str, trained: Column | None
    ) -> tuple[list[float], str]:
        """Return the number in each cell, and the unit that they share."""
        parsed, unit = {}, trained.unit if trained else None
        for cell in cells:
            if not (found := parse(cell, decimal)):
                listing = option("categories", [self.names[index]])
                as_text = "" if trained else f" If the column holds categories, give {listing}."
                raise DataError(
                    f"{self._locate(index, cell)} is not a number. Correct it, empty it, or list "
                    f"it in {option('missing_marks', ['A', 'B'])}.{as_text}"
                )
            parsed[cell] = found
        if unit is None:
            unit = mode([its_unit for value, its_unit in parsed.values() if value] or [""])
        for cell, (value, its_unit) in parsed.items():
            # A price may lack its sign, but a bare 12 among percentages could be 12% or 1,200%.
            if value and its_unit != unit and (its_unit or unit == "%"):
                raise DataError(
                    f"{self._locate(index, cell)} is not in the same unit as "
                    f"{'the training rows' if trained else 'the others'}, which have "
                    f"{f'a {unit}' if unit else 'no'} sign. Write them all alike."
                )
        return [parsed[cell][0] for cell in cells], unit

    def _decimal(self, index: int, cells: Sequence[str], trained: Column | None) -> str | None:
        """Return a column's decimal mark: as its own cells prove, or else as other cells do."""
        marked = list(islice((c for c in cells if "." in c or "," in c), SAMPLE))
        if marked and self.layout.decimal:
            return self.layout.decimal
        if proofs := list(islice(filter(None, map(proven_mark, marked)), 9)):
            return mode(proofs)
        unsure = next(filter(is_number, marked), None)
        if unsure is None:
            return None
        marks = self._proven_marks | {trained.decimal if trained else None} - {None}
        if trained and self.layout.separator == "," and "." in unsure:
            marks.add(".")  # a file with commas between its cells has few decimal commas
        # Failing that, the separator has its custom; but 1.000 beside 875 may be a thousand.
        custom = "," if self.layout.separator == ";" else "."
        if not marks and custom in unsure and not any(map(TENS.fullmatch, cells)):
            return custom
        if len(marks) == 1:
            return marks.pop()
        readings = " or ".join(f"{found[0]:g}" for m in ".," if (found := parse(unsure, m)))
        raise DataError(
            f"{self._locate(index, unsure)} could be {readings}. Name the decimal mark: "
            f"{option('decimal', '.')} or {option('decimal', ',')}."
        )

    @cached_property
    def _proven_marks(self) -> set[str | None]:
        samples = (self.cells(index, SAMPLE) for index in range(len(self.names)))
        return {proven_mark(cell) for sample in samples for cell in sample} - {None}

    def _locate(self, index: int, cell: str) -> str:
        line = self.lines[self.cells(index).index(cell)]
        return f"Line {line}, column {self.names[index]!r}: {cell!r:.60}"


def _kind(values: Values) -> Kind:
    """Say what a column holds, given that it cannot be read as numbers."""
    counts = Counter(filter(None, values))
    words = [times for cell, times in counts.items() if not is_number(cell)]
    share = sum(words) / counts.total()
    if sum(map(is_date, counts)) > len(counts) / 2:
        return "dates"
    if share > 0.5 and len(counts) - len(words) < max(2, len(words)):
        return "words"
    return "codes" if len(words) > MOST_TYPOS and share > 0.1 else "typos"


def loosely(word: str) -> str:
    """Return what stays of a word when another person or program writes it.

    >>> loosely("TRUE") == loosely("True"), loosely("1.0") == loosely("01")
    (True, True)
    """
    core = "".join(unicodedata.normalize("NFKC", word).casefold().split())
    number = re.fullmatch(r"\+?(-?)0*(\d+)(?:[.,](\d*?)0*)?", core)
    return "{}{}.{}".format(*number.groups("")) if number else core.rstrip(".")
