"""`export`: a saved model as one Python file."""

import argparse

from minineuron.cli.console import check_output, deliver
from minineuron.storage import load_with_coding
from minineuron.storage.export import to_python

EXAMPLES = """examples:
  minineuron export model.json
  minineuron export model.json --output model.py"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL.json", help="a file from train --save")
    parser.add_argument("--output", metavar="FILE", help="write here, not to standard output")


def run(options: argparse.Namespace) -> None:
    check_output(options.output, ".py", options.model)
    deliver(to_python(*load_with_coding(options.model)), options.output)
