"""A piece of working: its blocks, how many decimals and which part of a long run they show, and
how they are written as aligned text, Markdown or LaTeX. A user's text stays text."""

import re
import textwrap
import unicodedata
from collections import deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Context, Decimal
from itertools import islice
from typing import Generic, TypeVar

from minineuron.explain.quantities import Quantity, shortened
from minineuron.support import text
from minineuron.support.checks import check_limit, check_whole

T = TypeVar("T")
Cells = dict[str, object]  # one line of a table, by the names of its columns
WORDS = re.compile(r"[^\W\d][^=]*$|\([^()]*\)$")
MOST_QUANTITIES = 2000  # far more than anyone would work by hand
MOST_UPDATES = 200_000  # weights times rows presented: a few seconds of work

# For LaTeX.
ROWS_TO_A_PAGE = 45
SPECIAL = str.maketrans(
    {letter: f"\\{letter}" for letter in "#$%&_{}"}
    | {letter: f"{{{letter}}}" for letter in "[]*`'-,"}  # braces stop options and ligatures
    | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
)
PREAMBLE = r"""\documentclass{article}
\usepackage[margin=2cm]{geometry}
\usepackage{graphicx}
\ifdefined\Umathcode\else\usepackage[T1]{fontenc}\IfFileExists{lmodern.sty}{\usepackage{lmodern}}{}\fi
\raggedright
\setlength{\parskip}{1ex}"""
TABLE = r"""\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%%
\begin{tabular}{%s}
%s \hline
%s
\end{tabular}}"""
# pdfLaTeX stops at a letter that it has no font for, so give it something else to print.
FALLBACK = (
    r"\ifdefined\Umathcode\else\ifcsname u8:\detokenize{%s}\endcsname\else"
    r"\DeclareUnicodeCharacter{%04X}{%s}\fi\fi"
)
GREEK = "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΠΣΦΨΩ"  # those that LaTeX has a command for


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

    def blocks(self, write: Callable[[int, T], Iterable[Block]], noun: str) -> list[Block]:
        """Write out each item kept, given its number, with a note in place of the rest."""
        head, tail = ([b for item in end for b in write(*item)] for end in (self.head, self.tail))
        return [*head, *self.left_out(noun), *tail]

    def table(self, lines: Callable[[int, T], list[Cells]], noun: str) -> list[Block]:
        """Lay out the lines for each item kept, given its number, with a gap for the rest."""
        head, tail = ([c for item in end for c in lines(*item)] for end in (self.head, self.tail))
        note = self.left_out(noun)
        gap: list[Cells] = [{next(iter(head[0])): "..."}] if note else []
        return [Table([*head, *gap, *tail]), *note]


def check_model(model: object, *kinds: type) -> None:
    if not isinstance(model, kinds):
        wanted = " or ".join(f"{kind.__name__}(...)" for kind in kinds)
        raise ValueError(f"This table is not for a {type(model).__name__}. Give it {wanted}.")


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


@dataclass(frozen=True, repr=False)
class Working:
    """`question()` has the numbers and the conventions, with none of the answers."""

    blocks: Sequence[Block]
    chain: Callable[[], Iterable[Quantity]] = list
    question: Callable[[], list[Block]] = list

    def quantities(self) -> list[Quantity]:
        """Return every number that a person would work out, in order, shown or not."""
        found = list(islice(self.chain(), MOST_QUANTITIES + 1))
        within_reason(len(found))
        return found

    def __str__(self) -> str:
        return "\n\n".join(map(_as_text, self.blocks))

    def markdown(self) -> str:
        return "\n\n".join(map(_as_markdown, self.blocks)) + "\n"

    def latex(self) -> str:
        """Return a whole document. Its body needs only the graphicx package."""
        body = "\n\n".join(map(_as_latex, self.blocks))
        letters = sorted(letter for letter in set(body) if not letter.isascii())
        preamble = [PREAMBLE, *(FALLBACK % (c, ord(c), _stand_in(c)) for c in letters)]
        return "\n".join([*preamble, r"\begin{document}", "", body, "", "\\end{document}\n"])

    def __repr__(self) -> str:
        return "<Working: print it, or ask for its .markdown() or .latex()>"

    _repr_pretty_ = text.as_printed

    def _repr_markdown_(self) -> str:
        # Jupyter looks for mathematics after Markdown has used up one backslash.
        return self.markdown().replace("\\$", "\\\\$")


def within_reason(count: int) -> None:
    if count > MOST_QUANTITIES:
        raise ValueError(f"This needs over {MOST_QUANTITIES:,} numbers. Use fewer rows or epochs.")


def check_size(updates: int) -> None:
    advice = "Use fewer rows or epochs, or a smaller network."
    check_limit(updates, MOST_UPDATES, "weight updates to write out", advice)


def check_finite(step: int, quantities: Iterable[Quantity]) -> None:
    if not all(abs(quantity.value) < 1e150 for quantity in quantities):
        raise ValueError(f"Step {step} overflows. Scale the inputs, or lower the rate.")


def _as_text(block: Block) -> str:
    if isinstance(block, Heading):
        words = text.printable(block.words)
        return f"{words}\n{'-' * text.width(words)}"
    if isinstance(block, Table):
        return text.table(block.rows, block.align)
    return textwrap.fill(text.printable(block), 88, break_on_hyphens=False)


def _as_markdown(block: Block) -> str:
    if isinstance(block, Heading):
        return f"### {_markdown_text(block.words)}"
    if isinstance(block, Table):
        header, *rows = ([_markdown_text(cell) for cell in row] for row in block.rows)
        rule = [":--" if side == "<" else "--:" for side in block.align]
        return "\n".join(f"| {' | '.join(cells)} |" for cells in [header, rule, *rows])
    return _markdown_text(block)


def _markdown_text(value: object) -> str:
    """Keep text from being read as Markdown, HTML, a link or mathematics."""
    words = re.sub(r"([\\`*_\[\]|$~@]|:(?=//)|(?<=www)\.)", r"\\\1", text.visible(value))
    return words.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def _as_latex(block: Block) -> str:
    if isinstance(block, Heading):
        return f"\\subsection*{{{_latex_text(block.words)}}}"
    if not isinstance(block, Table):
        return _latex_text(block)
    header, *rows = (" & ".join(map(_latex_text, row)) + r" \\" for row in block.rows)
    columns = block.align.replace("<", "l").replace(">", "r")
    pages = (
        "\n".join(rows[top : top + ROWS_TO_A_PAGE]) for top in range(0, len(rows), ROWS_TO_A_PAGE)
    )
    return "\n\n".join(TABLE % (columns, header, page) for page in pages)


def _latex_text(value: object) -> str:
    r"""Keep text from being read as commands.

    >>> print(_latex_text("50% of $x_1"))
    50\% of \$x\_1
    """
    written = text.visible(value).translate(SPECIAL)
    # Keep the source readable: a lone comma or hyphen makes no ligature.
    return re.sub(r"\{([-,])\}(?!\{\1\})", r"\1", written)


def _stand_in(letter: str) -> str:
    if letter not in GREEK:
        return f"[U+{ord(letter):04X}]"
    name = unicodedata.name(letter).split()[-1].replace("LAMDA", "LAMBDA")
    return f"\\ensuremath{{\\{name.title() if letter.isupper() else name.lower()}}}"
