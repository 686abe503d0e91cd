"""Laying out text for a terminal: numbers, tables, and other people's words made safe to show."""

import re
import sys
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any

COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")  # only ours: `visible` spells out anyone else's


def number(value: float, digits: int = 6) -> str:
    """Write a number as on a blackboard: no trailing zeros, and no minus on a zero.

    >>> number(3.0), number(0.1 + 0.2), number(-0.0), number(20240100.0)
    ('3', '0.3', '0', '20240100')
    """
    if 10**digits <= abs(value) < 1e15:
        return f"{value:.0f}"
    return f"{value + 0.0:.{digits}g}"


def vector(values: Iterable[float], digits: int = 6) -> str:
    """Write a vector in round brackets."""
    return "(" + ", ".join(number(value, digits) for value in values) + ")"


def count(amount: int, noun: str, plural: str = "") -> str:
    """Write an amount with its noun.

    >>> count(1, "row"), count(1200, "row"), count(3, "class", "classes")
    ('1 row', '1,200 rows', '3 classes')
    """
    return f"{amount:,} {noun if amount == 1 else plural or noun + 's'}"


def some(items: Iterable[object], most: int = 10) -> str:
    """List the first few items, and count the rest.

    >>> some(range(5), most=3)
    '0, 1, 2 and 2 more'
    """
    words = [str(item) for item in items]
    rest = f" and {len(words) - most:,} more" if len(words) > most else ""
    return ", ".join(words[:most]) + rest


def visible(value: object) -> str:
    r"""Return text with its control codes spelled out, so that it can only ever be text.

    >>> print(visible("\x1b[31mred"))
    \x1b[31mred
    """
    text = str(value)
    if text.isprintable():
        return text
    return "".join(ascii(letter)[1:-1] if _is_control(letter) else letter for letter in text)


def _is_control(letter: str) -> bool:
    if letter in "\u200c\u200d":  # joiners are part of spelling in Persian, and of emoji
        return False
    return not letter.isprintable() and unicodedata.category(letter) != "Zs"


def printable(value: object) -> str:
    """Return `visible` text, also spelling out any letter that standard output cannot encode."""
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    return visible(value).encode(encoding, "backslashreplace").decode(encoding)


def width(text: str) -> int:
    """Return how many terminal columns the text fills. A Chinese character fills two."""
    text = COLOUR_CODE.sub("", text)
    if text.isascii():
        return len(text)
    return sum(
        2 if unicodedata.east_asian_width(letter) in "WF" else 1
        for letter in text
        if unicodedata.category(letter) not in ("Mn", "Me", "Cf")
    )


def clip(text: str, columns: int) -> str:
    """Return as much of the start of the text as fits in so many columns."""
    if width(text) > columns:
        text = COLOUR_CODE.sub("", text)[: 2 * columns]
    while text and width(text) > columns:
        text = text[:-1]
    return text


def wrap(pieces: Iterable[str], columns: int, gap: str = " ") -> list[str]:
    """Fill lines with pieces. Unlike `textwrap`, this counts columns, not characters.

    >>> wrap("one two three".split(), columns=7)
    ['one two', 'three']
    """
    lines: list[str] = []
    for piece in pieces:
        if lines and width(lines[-1] + gap + piece) <= columns:
            lines[-1] += gap + piece
        elif width(piece) > columns and " " in piece:
            lines += wrap(piece.split(), columns)
        else:
            lines.append(piece)
    return lines


def table(rows: Sequence[Sequence[object]], align: str = "") -> str:
    """Line up columns: to the right, or to the left where `align` has a "<".

    >>> print(table([["name", "n"], ["ab", 100]], align="<>"))
    name    n
    ab    100
    """
    columns = []
    for index, column in enumerate(zip(*rows)):
        cells = [printable(cell) for cell in column]
        widest = max(map(width, cells))
        pads = [" " * (widest - width(cell)) for cell in cells]
        left = align[index : index + 1] == "<"
        columns.append([cell + pad if left else pad + cell for cell, pad in zip(cells, pads)])
    return "\n".join("  ".join(cells).rstrip() for cells in zip(*columns))


def as_printed(self: object, printer: Any, cycle: bool) -> None:
    """As a class's `_repr_pretty_`, this makes a notebook show what `print` would."""
    printer.text(str(self))


class Lines(str):
    """Text that a notebook shows line by line, and not in quotes."""

    _repr_pretty_ = as_printed
