"""What the terminal can do, and the escape codes that ask it to."""

import io
import os
import shutil
import sys
from typing import TextIO

from minineuron.support import text

WINDOWS_OUTPUT, WINDOWS_CODES = -11, 0b101  # a console's handle; the modes that obey escape codes


def obeys_codes() -> bool:
    """IDLE says that it is a terminal, but has no descriptor and shows the codes as text."""
    if not isinstance(sys.stdout, io.TextIOWrapper) or not sys.stdout.isatty():
        return False
    if sys.platform == "win32":  # a console obeys them only after it is asked to
        import ctypes

        windows, mode = ctypes.windll.kernel32, ctypes.c_ulong()
        console = ctypes.c_void_p(windows.GetStdHandle(WINDOWS_OUTPUT))
        known = windows.GetConsoleMode(console, ctypes.byref(mode))
        return bool(known and windows.SetConsoleMode(console, mode.value | WINDOWS_CODES))
    return os.environ.get("TERM") != "dumb"


def has_colour() -> bool:
    return not os.environ.get("NO_COLOR") and obeys_codes()


def can_redraw() -> bool:
    """A notebook's `!` has no cursor to move. Its kernel gives every command these settings."""
    in_notebook = (os.environ.get("TERM"), os.environ.get("GIT_PAGER")) == ("xterm-color", "cat")
    return not in_notebook and obeys_codes()


def painted(words: str, ink: int = 0, paper: int = 0) -> str:
    """Colour the words and their background, by numbers out of 256. With 0, one stays as it is."""
    codes = (f"\x1b[1;38;5;{ink}m" if ink else "") + (f"\x1b[48;5;{paper}m" if paper else "")
    return f"{codes}{words}\x1b[0m" if codes else words


def wrapped(line: str, stream: TextIO) -> str:
    """Break long prose between words, where a terminal would split one. Tables are left alone."""
    columns, indent = shutil.get_terminal_size().columns, " " * (len(line) - len(line.lstrip()))
    if not stream.isatty() or text.width(line) <= columns or "  " in line.strip():
        return line
    return "\n".join(indent + part for part in text.wrap(line.split(), columns - len(indent)))
