r"""Working as a LaTeX document, in which the user's text is only ever text.

>>> print(escape("50% of $x_1"))
50\% of \$x\_1
"""

import re
import unicodedata
from collections.abc import Sequence

from minineuron.explain.layout import Block, Heading, Table
from minineuron.support import text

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


def document(blocks: Sequence[Block]) -> str:
    body = "\n\n".join(map(_block, blocks))
    letters = sorted(letter for letter in set(body) if not letter.isascii())
    fallbacks = [FALLBACK % (letter, ord(letter), _stand_in(letter)) for letter in letters]
    return "\n".join([PREAMBLE, *fallbacks, r"\begin{document}", "", body, "", "\\end{document}\n"])


def _stand_in(letter: str) -> str:
    if letter not in GREEK:
        return f"[U+{ord(letter):04X}]"
    name = unicodedata.name(letter).split()[-1].replace("LAMDA", "LAMBDA")
    return f"\\ensuremath{{\\{name.title() if letter.isupper() else name.lower()}}}"


def escape(value: object) -> str:
    written = text.visible(value).translate(SPECIAL)
    # Keep the source readable: a lone comma or hyphen makes no ligature.
    return re.sub(r"\{([-,])\}(?!\{\1\})", r"\1", written)


def _block(block: Block) -> str:
    if isinstance(block, Heading):
        return f"\\subsection*{{{escape(block.words)}}}"
    if not isinstance(block, Table):
        return escape(block)
    header, *rows = (" & ".join(map(escape, row)) + r" \\" for row in block.rows)
    columns = block.align.replace("<", "l").replace(">", "r")
    pages = (
        "\n".join(rows[top : top + ROWS_TO_A_PAGE]) for top in range(0, len(rows), ROWS_TO_A_PAGE)
    )
    return "\n\n".join(TABLE % (columns, header, page) for page in pages)
