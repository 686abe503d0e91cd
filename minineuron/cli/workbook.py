"""`workbook`: write a file of functions to fill in, and check it."""

import argparse
import os

from minineuron.cli.console import say
from minineuron.practice.sheets import write_new
from minineuron.practice.workbook import TASKS, check_file
from minineuron.practice.workbook_template import BLANK

EXAMPLES = """examples:
  minineuron workbook mine.py
  minineuron workbook mine.py sigmoid

The file is run, as python would run it. Check only files that you trust."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE.py", help="your workbook; it is written if it is not there")
    add("name", nargs="?", choices=list(TASKS), metavar="FUNCTION", help="check only this one")


def run(options: argparse.Namespace) -> None:
    if not options.file.lower().endswith(".py"):
        raise ValueError(
            f"A workbook is a Python file, and {options.file!r} is not. End it in .py."
        )
    if not os.path.lexists(options.file):
        write_new(options.file, BLANK)
        say(f"Wrote {options.file}. Fill it in with any editor, and run this command again.")
    for part in check_file(options.file, options.name):
        for line in part.split("\n"):
            say(line)
