"""Talking to the terminal. Results go to standard output, and the rest to standard error."""

import csv
import io
import os
import re
import shutil
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from itertools import chain

from minineuron.data.numerals import is_number
from minineuron.models.shared.training import EpochEnd, Event
from minineuron.support import terminal, text
from minineuron.support.files import write_text

STANDARD_OUTPUT = ("-", "/dev/stdout", "/dev/fd/1", "/proc/self/fd/1")
# Endings that promise a format to the program that will open the file. Any other is only a name.
FORMATS = re.compile(
    r"\.(csv|tsv|json|svg|py|md|tex|html?|xml|ya?ml|ipynb|pdf|rtf|docx?|xlsx?|pptx?|od[tsp]"
    r"|png|jpe?g|gif|bmp|tiff?|webp|eps|mp4|zip|gz|pkl|pickle|joblib|np[yz]|h5|pt|onnx|parquet)"
)
PROGRESS_SECONDS = 0.5
FRAME_SECONDS, SHORTEST_SECONDS = 0.12, 2.5  # a few frames are shown for longer each
HIDE_CURSOR, SHOW_CURSOR = "\x1b[?25l", "\x1b[?25h"
CLEAR_LINE, CLEAR_BELOW = "\x1b[K", "\x1b[J"  # from the cursor on


@contextmanager
def standard_streams() -> Iterator[None]:
    """Make standard output and error safe to write to, whatever they are joined to."""
    streams = [
        io.StringIO() if getattr(s, "closed", not s) else s for s in (sys.stdout, sys.stderr)
    ]
    for stream in streams:
        if isinstance(stream, io.TextIOWrapper):
            # Files and pipes get UTF-8 on every system. A terminal knows best what it can show.
            encoding = None if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
    try:
        with redirect_stdout(streams[0]), redirect_stderr(streams[1]):
            yield
    finally:
        for stream in streams:
            try:
                stream.flush()
            except OSError:  # Python flushes once more as it exits, and would complain then
                with suppress(OSError), open(os.devnull, "wb") as nowhere:
                    os.dup2(nowhere.fileno(), stream.fileno())


def say(lines: str) -> None:
    """Print ahead of the result. If the pipe has closed, there may yet be files to save."""
    with suppress(OSError):
        for line in lines.split("\n"):
            print(terminal.wrapped(text.printable(line), sys.stdout), flush=True)


def tell(line: str) -> None:
    with suppress(OSError):
        print(terminal.wrapped(text.visible(line), sys.stderr), file=sys.stderr)


def tell_notes(notes: Iterable[str]) -> None:
    for note in notes:
        tell(f"note: {note}")


def deliver(result: str, path: str | None) -> None:
    """Write a result to the file that was asked for. None and - stand for standard output."""
    if path is None or path in STANDARD_OUTPUT:
        print(result, end="")
    else:
        write_text(path, result)


def deliver_csv(rows: Sequence[Sequence[str]], path: str | None) -> None:
    """Write rows that are safe to open in a spreadsheet."""
    safe = {cell: text.visible(cell) for cell in set(chain(*rows))}
    # A spreadsheet would run a cell such as =1+1. An apostrophe keeps it as text.
    formulas = sorted(c for c in safe if re.match(r"\s*(=|[-+@].)", safe[c]) and not is_number(c))
    if formulas:
        safe |= {cell: f"'{safe[cell]}" for cell in formulas}
        tell_notes([f"Put ' before {text.some(formulas, 3)}, which a spreadsheet would run."])
    output = io.StringIO()
    redirected = sys.stdout is sys.__stdout__ and os.path.isfile(1) and not os.path.getsize(1)
    if not all(map(str.isascii, safe)) and (redirected or path not in (None, *STANDARD_OUTPUT)):
        output.write("\ufeff")  # without a byte order mark, Excel does not expect UTF-8
    csv.writer(output, lineterminator="\n").writerows(map(safe.get, row) for row in rows)
    deliver(output.getvalue(), path)


def progress(events: Iterator[Event], limit: str) -> Iterator[Event]:
    """Pass a run's events on. While a slow one lasts, keep a line that says how far it is."""
    due, line = time.monotonic() + PROGRESS_SECONDS, "Training..."
    print(line, end="\r", file=sys.stderr, flush=True)
    try:
        for event in events:
            if isinstance(event, EpochEnd) and time.monotonic() >= due:
                value = f"{event.training.measure} {text.number(event.training.history[-1], 3)}"
                line = f"Epoch {event.epoch:,} of {limit}: {value}".ljust(len(line))
                print(line, end="\r", file=sys.stderr, flush=True)
                due = time.monotonic() + PROGRESS_SECONDS
            yield event
    finally:  # after Ctrl-C too
        print("\r" + " " * len(line), end="\r", file=sys.stderr, flush=True)


def play(frames: Sequence[str]) -> None:
    """Draw each frame over the one before, below an empty line."""
    print()
    pause = min(0.5, max(FRAME_SECONDS, SHORTEST_SECONDS / len(frames)))
    for frame in frames[:-1]:
        # The cursor cannot go back to a line that has scrolled off the screen.
        lines = frame.split("\n")[: max(1, shutil.get_terminal_size().lines - 1)]
        print(HIDE_CURSOR + f"{CLEAR_LINE}\n".join(lines) + CLEAR_BELOW + SHOW_CURSOR, flush=True)
        time.sleep(pause)
        print(f"\x1b[{len(lines)}A", end="")
    print((CLEAR_BELOW if len(frames) > 1 else "") + frames[-1])


def check_output(
    path: str | None, ending: str, *inputs: str, other: str | None = None, advice: str = ""
) -> None:
    """Before any work, refuse a name that misleads, has no folder, or is an input's or `other`."""
    if path is None or path == "-":
        return
    stem, promised = os.path.splitext(path)
    if FORMATS.fullmatch(promised.lower()) and promised.lower() != ending:
        raise ValueError(
            f"Cannot write {path}, because this output is not in the {promised} format. "
            f"Name the file {stem}{ending}. {advice}".strip()
        )
    if os.path.isdir(path or ".") or not os.path.isdir(os.path.dirname(path) or "."):
        raise ValueError(f"Cannot write {path!r}. Name a file in a folder that exists.")
    taken = {_identity(0 if name == "-" else name): "the input" for name in inputs}
    taken |= {_identity(other): "another output"} if other else {}
    is_device = os.path.exists(path) and not os.path.isfile(path)
    if not is_device and (clash := taken.get(_identity(path))):
        raise ValueError(f"Writing {path} would overwrite {clash}. Choose another name.")


def _identity(file: str | int) -> object:
    """Return what is the same for every name of one file, links included."""
    try:
        found = os.stat(file)
    except OSError:
        return os.path.realpath(str(file))
    return found.st_dev, found.st_ino
