"""How working is laid out: its blocks, how many decimals, and which part of a long run."""

import re
from collections import deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Context, Decimal
from typing import Generic, TypeVar

from minineuron.explain.quantities import Quantity, shortened
from minineuron.support import text
from minineuron.support.checks import check_whole

T = TypeVar("T")
Cells = dict[str, object]  # one line of a table, by the names of its columns
WORDS = re.compile(r"[^\W\d][^=]*$|\([^()]*\)$")


@dataclass(frozen=True)
class Heading:
    words: str


class Table:
    """`rows` starts with the header. A line may leave out some of the columns."""

    def __init__(self, lines: Iterable[Cells]) -> None:
        lines = list(lines)
        header = list(dict.fromkeys(name for line in lines for name in line))
        rows = [[line.get(name, "") for name in header] for line in lines]
        self.rows: list[Sequence[object]] = [header, *rows]
        # Numbers and sums go to the right of their columns, and words and vectors to the left.
        sides = ("<" if any(map(WORDS.match, map(str, column))) else ">" for column in zip(*rows))
        self.align = "".join(sides)


Block = Heading | Table | str


@dataclass(frozen=True)
class Rounding:
    """Shows results to so many decimals or, for None, to six significant digits.

    >>> Rounding(2).result(0.125), Rounding(2).result(-0.001), Rounding(None).result(0.125)
    ('0.13', '0.00', '0.125')
    """

    digits: int | None

    def __post_init__(self) -> None:
        if self.digits is not None:
            check_whole("digits", self.digits, least=0, most=15)

    def result(self, value: float) -> str:
        if self.digits is None or not abs(value) < 1e15:
            return text.number(value)
        # People round a half up. Cutting to 14 digits first makes a half on paper a half here.
        step = Decimal(1).scaleb(-int(self.digits))
        rounded = Decimal(f"{value:.14g}").quantize(step, ROUND_HALF_UP, Context(prec=40))
        return f"{rounded or abs(rounded):f}"

    def term(self, quantity: Quantity) -> str:
        """Write a number inside a sum: a given as it was typed, and others without spare zeros."""
        if quantity.role == "given":
            return text.number(quantity.value, digits=10)
        written = self.result(quantity.value)
        return written.rstrip("0").rstrip(".") if "." in written and "e" not in written else written

    def worked(self, quantity: Quantity) -> str:
        return f"{quantity.arithmetic(self.term)} = {self.result(quantity.value)}"

    def vector(self, values: Iterable[float]) -> str:
        return f"({', '.join(shortened(map(self.result, values)))})"

    def terms(self, quantities: Iterable[Quantity]) -> str:
        return f"({', '.join(shortened(map(self.term, quantities)))})"


class Ends(Generic[T]):
    """Numbers the items, and keeps the first and the last, `limit` in all. 0 or None keeps all."""

    def __init__(self, items: Iterable[T], limit: int | None) -> None:
        limit = 0 if limit is None else check_whole("limit", limit, least=0)
        self.head: list[tuple[int, T]] = []
        self.tail: deque[tuple[int, T]] = deque(maxlen=limit // 2)
        self.total = 0
        for self.total, self.last in enumerate(items, start=1):
            early = not limit or self.total <= limit - limit // 2
            (self.head if early else self.tail).append((self.total, self.last))

    def left_out(self, noun: str) -> list[str]:
        hidden = self.total - len(self.head) - len(self.tail)
        note = f"Left out: {hidden:,} of the {self.total:,} {noun}, in the middle."
        return [note] if hidden else []

    def table(self, lines: Callable[[int, T], list[Cells]], noun: str) -> list[Block]:
        """Lay out the lines for each item kept, given its number, with a gap for the rest."""
        head, tail = ([c for item in end for c in lines(*item)] for end in (self.head, self.tail))
        note = self.left_out(noun)
        gap: list[Cells] = [{next(iter(head[0])): "..."}] if note else []
        return [Table([*head, *gap, *tail]), *note]


def check_model(model: object, *kinds: type) -> None:
    if not isinstance(model, kinds):
        wanted = " or ".join(f"{kind.__name__}(...)" for kind in kinds)
        raise ValueError(
            f"This table is for {wanted}, not a {type(model).__name__}. Give one of those first."
        )


def matrix(corner: str, shown: Sequence[int], entry: Callable[[int, int], str]) -> Table:
    """Lay out some rows and the same columns of a square matrix, numbered from 1."""
    return Table({corner: i + 1} | {str(j + 1): entry(i, j) for j in shown} for i in shown)


def numbered(noun: str, columns: Mapping[str, Sequence[object]]) -> Table:
    """Lay out the data of a question, with its vectors in full. An empty column is left out."""
    lines: dict[int, Cells] = {}
    for name, column in columns.items():
        for number, cell in enumerate(column, start=1):
            written = text.vector(cell, 10) if isinstance(cell, list) else cell
            lines.setdefault(number, {noun: number})[name] = written
    return Table(lines.values())
