"""A piece of working: headings, sentences and tables, written as aligned text or as Markdown."""

import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass

from minineuron.support import text

MOST_TERMS = 8


@dataclass(frozen=True)
class Heading:
    words: str


@dataclass(frozen=True)
class Table:
    """The first row is the header. `align` has a "<" or ">" for each column."""

    rows: Sequence[Sequence[object]]
    align: str


Block = Heading | Table | str


@dataclass(frozen=True, repr=False)
class Working:
    blocks: Sequence[Block]

    def __str__(self) -> str:
        return "\n\n".join(map(_as_text, self.blocks))

    def markdown(self) -> str:
        return "\n\n".join(map(_as_markdown, self.blocks)) + "\n"

    def __repr__(self) -> str:
        return "<Working: print it, or ask for its .markdown()>"

    def _repr_markdown_(self) -> str:
        return self.markdown()


def _as_text(block: Block) -> str:
    if isinstance(block, Heading):
        return f"{block.words}\n{'-' * len(block.words)}"
    if isinstance(block, Table):
        return text.table(block.rows, block.align)
    return textwrap.fill(text.printable(block), 88, break_on_hyphens=False)


def _as_markdown(block: Block) -> str:
    if isinstance(block, Heading):
        return f"### {block.words}"
    if isinstance(block, Table):
        header, *rows = ([_escape(cell) for cell in row] for row in block.rows)
        rule = [":--" if side == "<" else "--:" for side in block.align]
        return "\n".join(f"| {' | '.join(cells)} |" for cells in [header, rule, *rows])
    return _escape(block)


def _escape(value: object) -> str:
    """Keep text from being read as Markdown, HTML, a link or mathematics."""
    words = re.sub(r"([\\`*_\[\]|$~@]|:(?=//)|(?<=www)\.)", r"\\\1", text.visible(value))
    return words.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def factor(value: float) -> str:
    """Write a number to be multiplied or added: in brackets, if it is negative."""
    return f"({text.number(value)})" if value < 0 else text.number(value)


def products(terms: Sequence[Sequence[float]], plus: float | None = None) -> str:
    """Write out a sum of products. A long one keeps its first and last terms.

    >>> products([(3, 1), (-2, 4)], plus=-1)
    '3*1 + (-2)*4 + (-1)'
    """
    written = ["*".join(factor(value) for value in term) for term in terms]
    return " + ".join(shortened(written) + ([] if plus is None else [factor(plus)]))


def shortened(items: list[str]) -> list[str]:
    if len(items) <= MOST_TERMS:
        return items
    return [*items[:3], f"...{len(items) - 4:,} more...", items[-1]]
