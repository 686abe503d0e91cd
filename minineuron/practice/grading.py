"""Checking a class's workbooks, each in a process of its own.

That keeps one student's accident from changing another's marks. It is no sandbox.
"""

import faulthandler
import json
import os
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from tempfile import TemporaryFile

from minineuron.practice import workbook
from minineuron.support.started import HOME

MOST_SECONDS = 5  # for a function, where a second is enough. The file's imports get three times it
MOST_LINES = 2_000_000  # outside the functions, which are still tried if that part is stopped
STOPPED = "ended Python itself, or took too long"
CHILD = (  # the first place on the path would be a folder that is full of students' files
    "import sys; sys.path[0] = sys.argv[1]; "
    "from minineuron.practice import grading; grading.report(*sys.argv[2:])"
)


def grade_all(paths: list[str], names: list[str]) -> Iterator[tuple[list[str], str]]:
    """Yield for each file a word or two about each function, and any problem with the file."""
    with ThreadPoolExecutor(min(os.cpu_count() or 1, 4)) as pool:
        yield from pool.map(lambda path: _grade(os.path.abspath(path), names), paths)


def _grade(path: str, names: list[str]) -> tuple[list[str], str]:
    """Where a function ends the process, another process takes the functions after it."""
    cells: list[str] = []
    while left := names[len(cells) :]:
        command = [sys.executable, "-B", "-c", CHILD, str(HOME), str(MOST_SECONDS), path, *left]
        with TemporaryFile() as results:
            nothing, folder = subprocess.DEVNULL, os.path.dirname(path)
            subprocess.run(command, stdin=nothing, stdout=results, stderr=nothing, cwd=folder)
            results.seek(0)
            lines = [json.loads(line) for line in results]
        if not lines:
            return cells + ["not tried"] * len(left), f"The file {STOPPED}."
        problem, *done = lines
        cells += [*done, f"wrong: {STOPPED}"][: len(left)]
    return cells, problem


def report(seconds: str, path: str, *names: str) -> None:
    """In the other process: write the file's problem, and then a line for each function."""
    results = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # whatever the file prints, in whatever way, is kept out of the results
    sys.breakpointhook = lambda *_, **__: None

    def write(line: str) -> None:
        print(json.dumps(line), file=results, flush=True)
        faulthandler.dump_traceback_later(float(seconds), exit=True)

    faulthandler.dump_traceback_later(3 * float(seconds), exit=True)  # even inside one long sum
    with workbook.loaded(path, MOST_LINES) as (scope, _, trouble):
        write(trouble and f"The file {' '.join(trouble.split())}")
        for name in names:
            verdict = workbook.verdict_on(name, scope.get(name))
            wrong = f"wrong: {verdict.mistake}" if verdict.mistake else verdict.verdict
            write("not written" if verdict.verdict == "cannot judge" else wrong)
    os._exit(0)  # without waiting for anything that the file has started
