"""A piece of working, written as aligned text, Markdown or LaTeX. A user's text stays text."""

import re
import textwrap
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice

from minineuron.explain.layout import Block, Heading, Table
from minineuron.explain.quantities import Quantity
from minineuron.support import text

MOST_QUANTITIES = 2000  # far more than anyone would work by hand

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
        raise ValueError(
            f"This exercise has over {MOST_QUANTITIES:,} numbers to work out. "
            "Use fewer rows, or a lower max_epochs (--max-epochs)."
        )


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
