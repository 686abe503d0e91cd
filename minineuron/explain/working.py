"""A piece of working, written as aligned text or as Markdown."""

import re
import textwrap
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from minineuron.explain.latex import document
from minineuron.explain.layout import Block, Heading, Table
from minineuron.explain.quantities import Quantity
from minineuron.support import text


@dataclass(frozen=True, repr=False)
class Working:
    """`quantities()` gives every number that a person would work out, in order, shown or not."""

    blocks: Sequence[Block]
    quantities: Callable[[], list[Quantity]] = list

    def __str__(self) -> str:
        return "\n\n".join(map(_as_text, self.blocks))

    def markdown(self) -> str:
        return "\n\n".join(map(_as_markdown, self.blocks)) + "\n"

    def latex(self) -> str:
        """Return a whole document. Its body needs only the graphicx package."""
        return document(self.blocks)

    def __repr__(self) -> str:
        return "<Working: print it, or ask for its .markdown() or .latex()>"

    _repr_pretty_ = text.as_printed

    def _repr_markdown_(self) -> str:
        # Jupyter looks for mathematics after Markdown has used up one backslash.
        return self.markdown().replace("\\$", "\\\\$")


def _as_text(block: Block) -> str:
    if isinstance(block, Heading):
        words = text.printable(block.words)
        return f"{words}\n{'-' * text.width(words)}"
    if isinstance(block, Table):
        return text.table(block.rows, block.align)
    return textwrap.fill(text.printable(block), 88, break_on_hyphens=False)


def _as_markdown(block: Block) -> str:
    if isinstance(block, Heading):
        return f"### {_escape(block.words)}"
    if isinstance(block, Table):
        header, *rows = ([_escape(cell) for cell in row] for row in block.rows)
        rule = [":--" if side == "<" else "--:" for side in block.align]
        return "\n".join(f"| {' | '.join(cells)} |" for cells in [header, rule, *rows])
    return _escape(block)


def _escape(value: object) -> str:
    """Keep text from being read as Markdown, HTML, a link or mathematics."""
    words = re.sub(r"([\\`*_\[\]|$~@]|:(?=//)|(?<=www)\.)", r"\\\1", text.visible(value))
    return words.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
