"""Checking a class's workbooks, each in a process of its own.

That keeps one student's accident from changing another's marks. It is no sandbox.
"""

import faulthandler
import multiprocessing
import os
import pdb
import sys
from collections.abc import Iterator
from functools import partial, wraps
from multiprocessing.connection import wait
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from minineuron.practice import workbook
from minineuron.practice.cases import Function
from minineuron.support import text

CALL_SECONDS, FILE_SECONDS = 5, 15  # a call needs a few thousandths; a file may import a lot
MOST_LINES = 2_000_000  # outside the functions, which are still tried if that part is stopped
STOPPED = "ended Python itself, or took too long"


def grade(paths: list[str], names: list[str]) -> Iterator[tuple[str, str, list[str]]]:
    """As each file is done, yield its path, any problem with it, and a word on each function."""
    # A fork starts at once, with the library loaded. It is safe only on Linux.
    context: Any = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    waiting, running = [(path, list[str]()) for path in reversed(paths)], dict[Any, Any]()
    stopped: dict[str, list[str]] = {}  # outside their functions
    with TemporaryDirectory() as folder:
        while waiting or running:
            while waiting and len(running) <= min(os.cpu_count() or 1, 4):
                path, cells = waiting.pop()
                log = Path(folder, f"{paths.index(path)} {len(cells)}")
                log.touch()
                job = path, names[len(cells) :], log, *stopped.get(path, [])
                process = context.Process(target=_check, args=job)
                process.start()
                running[process.sentinel] = path, cells, log, process
            path, cells, log, _ = running.pop(wait(running)[0])
            lines = log.read_text("utf-8").splitlines()
            if not lines and path not in stopped:
                stopped[path] = [f"{STOPPED}."]
                waiting.append((path, cells))
                continue
            problem, *done = lines or [f"The file {STOPPED}.", *["not tried"] * len(names)]
            cells = [*cells, *done, f"wrong: {STOPPED}"][: len(names)]
            if len(cells) < len(names):  # another process takes the functions that are left
                waiting.append((path, cells))
            else:
                yield path, problem, cells


def _check(path: str, names: list[str], log: Path, *earlier: str) -> None:
    """In the other process: write the file's problem, and then a line for each function."""
    nowhere, path = os.open(os.devnull, os.O_WRONLY), os.path.abspath(path)
    for stream in 1, 2:
        os.dup2(nowhere, stream)
    os.chdir(os.path.dirname(path))
    os.environ["MPLBACKEND"] = "Agg"  # so that a plot opens no window, to wait for a click
    sys.breakpointhook = pdb.set_trace = lambda *_, **__: None
    write = partial(print, file=log.open("w", encoding="utf-8"), flush=True)
    end_after = partial(faulthandler.dump_traceback_later, exit=True, file=nowhere)

    def timed(function: Function, *arguments: object) -> object:
        end_after(CALL_SECONDS)  # counting lines cannot stop a sleep, or one enormous power
        try:
            return function(*arguments)
        finally:
            end_after(10 * FILE_SECONDS)  # our own search for the mistake is not held against it

    end_after(FILE_SECONDS)
    with workbook.loaded(path, MOST_LINES, *earlier) as (scope, _, trouble):
        write(trouble and text.visible(f"The file {' '.join(trouble.split())}"))
        for name in names:
            if callable(function := scope.get(name)):
                function = wraps(function)(partial(timed, function))
            verdict = workbook.verdict_on(name, function)
            found = f"wrong: {verdict.mistake}" if verdict.mistake else verdict.verdict
            absent = "not tried" if trouble and name not in scope else "not written"
            write(absent if verdict.verdict == "cannot judge" else found)
    os._exit(0)  # without waiting for anything that the file has started
