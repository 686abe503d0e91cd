"""The command line. Each command has a file, which parses, calls the library, and prints."""

import argparse
import errno
import re
import sys
from collections.abc import Sequence
from importlib import import_module

from minineuron import __version__
from minineuron.cli.console import standard_streams, tell
from minineuron.support import started

COMMANDS = {
    "course": "write the lessons as notebooks, for Jupyter, VS Code or Colab",
    "train": "train a model, score it on rows that it has not seen, and draw it",
    "predict": "write a saved model's prediction for each row of a file",
    "explain": "work a textbook exercise, with every number written out",
    "export": "write a saved model as one Python file that needs only math",
    "check": "run your own perceptron or backprop program, and find its bug",
    "quiz": "set an exercise to do by hand, with a blank sheet and a worked solution",
    "mark": "mark filled-in sheets, and find the first wrong number",
    "workbook": "write a file of small functions to fill in, and check them",
}
EXAMPLES = """examples:
  minineuron train iris
  minineuron train plants.csv --target species --save model.json
  minineuron predict model.json new-plants.csv
  minineuron check mine.py

Each command has its own --help."""


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit status: 0, the command's own, or 2 for bad input."""
    arguments = sys.argv[1:] if arguments is None else arguments
    with standard_streams():
        try:
            options = _parser(arguments).parse_args(arguments)
            status = options.run(options)
            sys.stdout.flush()
        except KeyboardInterrupt:
            return 130
        except (ValueError, OSError) as error:
            # Windows calls a closed pipe an invalid argument.
            if isinstance(error, OSError) and error.errno in (errno.EPIPE, errno.EINVAL):
                return 141
            tell(f"error: {error}")
            return 2
        except MemoryError:
            tell("error: There is not enough memory. Use fewer rows, or a smaller model.")
            return 2
    return status or 0


def _parser(arguments: Sequence[str]) -> argparse.ArgumentParser:
    layout = argparse.RawDescriptionHelpFormatter
    parser = argparse.ArgumentParser(
        prog=started.command(),
        description="Small neural networks that show their working.",
        epilog=_as_started(EXAMPLES),
        formatter_class=layout,
    )
    parser.add_argument("--version", action="version", version=f"minineuron {__version__}")
    parser.set_defaults(run=lambda _: parser.print_help())
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(
            name, help=summary, description=summary, formatter_class=layout
        )
        if name in arguments[:1]:  # importing the other commands would only slow the start
            module = import_module(f"minineuron.cli.{name}")
            # Without this, argparse takes a value such as -1,0.5 for another option.
            command._negative_number_matcher = re.compile(r"-[^-A-Za-z]")
            module.add_arguments(command)
            command.epilog = _as_started(module.EXAMPLES)
            command.set_defaults(run=module.run)
    return parser


def _as_started(examples: str) -> str:
    return examples.replace("\n  minineuron ", f"\n  {started.command()} ")
