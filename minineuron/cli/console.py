"""Talking to the terminal. Results go to standard output, and the rest to standard error."""

import os
import shutil
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from minineuron.models.training import OnEpoch
from minineuron.support import text
from minineuron.support.files import write_text


def say(line: str) -> None:
    print(text.printable(line), flush=True)


def tell(line: str) -> None:
    print(text.visible(line), file=sys.stderr)


def tell_notes(notes: Iterable[str]) -> None:
    for note in notes:
        tell(f"note: {note}")


def deliver(result: str, path: str | None) -> None:
    """Write a result to the file that was asked for, or else to standard output."""
    if path:
        write_text(path, result)
    else:
        print(result, end="")


@contextmanager
def progress(most_epochs: int) -> Iterator[OnEpoch | None]:
    """Give an `on_epoch` that draws a bar: only on a terminal, and only once the run is slow."""
    due, drawn = time.monotonic() + 0.5, 0

    def draw(epoch: int, value: float) -> None:
        nonlocal due, drawn
        if time.monotonic() >= due:
            bar = "#" * (20 * epoch // most_epochs)
            line = (
                f"[{bar:<20}] epoch {epoch:,} of at most {most_epochs:,}: {text.number(value, 3)}"
            )
            line = line[: shutil.get_terminal_size().columns - 1].ljust(drawn)
            print(f"\r{line}", end="", file=sys.stderr, flush=True)
            due, drawn = time.monotonic() + 0.1, len(line)

    try:
        yield draw if sys.stderr.isatty() else None
    finally:
        if drawn:
            print("\r" + " " * drawn + "\r", end="", file=sys.stderr, flush=True)


def check_outputs(outputs: Iterable[str | None], inputs: Iterable[str]) -> None:
    """Before any work is done, refuse to write over an input, or where there is no folder."""
    taken = {_identity(0 if path == "-" else path): "the input" for path in inputs}
    for path in outputs:
        if path is None:
            continue
        if os.path.isdir(path or ".") or not os.path.isdir(os.path.dirname(path) or "."):
            raise ValueError(f"Cannot write {path!r}. Name a file in a folder that exists.")
        if clash := taken.get(_identity(path)):
            raise ValueError(f"Writing {path} would overwrite {clash}. Choose another name.")
        taken[_identity(path)] = "another output"


def _identity(file: str | int) -> object:
    """Return what is the same for every name of one file, links included."""
    try:
        found = os.stat(file)
    except OSError:
        return os.path.realpath(str(file))
    return found.st_dev, found.st_ino
