"""`mark`: feedback on one answer sheet, or a CSV of the marks of many."""

import argparse
import glob
import os
import re
import warnings
from collections.abc import Iterator

from minineuron.cli.console import check_outputs, deliver_csv
from minineuron.practice.sheets import mark_sheet
from minineuron.support import text
from minineuron.support.files import read_bytes

EXAMPLES = """examples:
  minineuron mark mine.csv
  minineuron mark handed-in --output marks.csv"""

HANDOUT = re.compile(r"\d-(question|solution)\.(txt|md|tex)$")
HEADER = "sheet,exercise,right,total,blank,first_wrong,mistake,convention,problem,match_key"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("sheets", nargs="+", metavar="SHEET", help="a filled-in sheet, or a folder of them")
    add("--output", metavar="FILE", help="write the CSV of marks here, not to standard output")


def run(options: argparse.Namespace) -> None:
    check_outputs([options.output], options.sheets)
    earlier = read_bytes(options.output) if os.path.isfile(options.output or "") else b""
    if earlier and not earlier.decode("utf-8-sig", "replace").startswith("sheet,exercise,right,"):
        raise ValueError(f"{options.output} holds something other than marks. Choose another name.")
    paths = [path for given in options.sheets for path in _found(given, options.output)]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # those are about the exercise, and not about its answers
        if len(paths) == 1 and paths == options.sheets and options.output is None:
            task, marks, _ = mark_sheet(paths[0])
            print(f"{text.visible(task.title)}: {marks}")
            return
        deliver_csv([HEADER.split(","), *map(_line, paths)], options.output)


def _found(given: str, output: str | None) -> Iterator[str]:
    """Open a folder, or a pattern such as *.csv, which Windows leaves to the program."""
    if os.path.isdir(given):
        # Every file gets a line, so that no student is passed over; but not those that quiz wrote.
        within = glob.glob(os.path.join(glob.escape(given), "**"), recursive=True)
        paths = [p for p in within if os.path.isfile(p) and not HANDOUT.search(p)] or [given]
    else:
        paths = [given] if os.path.exists(given) else glob.glob(given) or [given]
    return (p for p in sorted(paths) if not output or os.path.abspath(p) != os.path.abspath(output))


def _line(path: str) -> list[str]:
    try:
        task, m, notes = mark_sheet(path)
        cells = [path, task.title, m.right, m.total, m.blank, m.first_wrong, m.mistake]
        cells += [m.convention, " ".join(notes), m.match_key]
    except ValueError as error:
        cells = [path, *[None] * 7, str(error), None]
    return ["" if cell is None else str(cell) for cell in cells]
