"""What a page of working is made of: headings, tables and sentences."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Heading:
    words: str


@dataclass(frozen=True)
class Table:
    """The first row is the header. `align` has a "<" or ">" for each column."""

    rows: Sequence[Sequence[object]]
    align: str


Block = Heading | Table | str
