"""`check`: run a learner's own program, and say whether it trains as it should."""

import argparse
import json

from minineuron.cli.console import say
from minineuron.practice.scripts import check_file

STATUSES = {"right": 0, "wrong": 1, "cannot judge": 3}
EXAMPLES = """examples:
  minineuron check mine.py
  minineuron check mine.py --json

The exit status is 0 if the program is right, 1 if it is wrong, and 3 if it cannot be judged.
The file is run, as python would run it. Check only files that you trust."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE.py", help="a program that trains a perceptron or a network")
    add("--json", action="store_true", help="give the verdict, mistake, line and message as JSON")


def run(options: argparse.Namespace) -> int:
    found = check_file(options.file)
    fields = {name: getattr(found, name) for name in ("verdict", "mistake", "line", "message")}
    say(json.dumps(fields) if options.json else str(found))
    return STATUSES[found.verdict]
