"""The command line. Each command has a file, which parses, calls the library, and prints."""

import argparse
import io
import os
import sys
from collections.abc import Sequence

from minineuron import __version__
from minineuron.cli import explain, export, predict, train
from minineuron.cli.console import tell

COMMANDS = {"train": train, "predict": predict, "explain": explain, "export": export}
EXAMPLES = """examples:
  minineuron train iris
  minineuron train plants.csv --target species --save model.json
  minineuron predict model.json new-plants.csv
  minineuron explain xor --model dual --kernel polynomial
  minineuron export model.json > model.py

Each command has its own --help."""


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit status: 0, or 2 for bad input."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        options = _parser().parse_args(arguments)
        options.run(options)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        # Python flushes once more as it exits, and would complain then.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (ValueError, OSError) as error:
        tell(f"error: {error}")
        return 2
    except MemoryError:
        tell("error: There is not enough memory. Use fewer rows, or a smaller model.")
        return 2
    return 0


def _parser() -> argparse.ArgumentParser:
    layout = argparse.RawDescriptionHelpFormatter
    parser = argparse.ArgumentParser(
        prog="minineuron",
        description="Small neural networks that show their working.",
        epilog=EXAMPLES,
        formatter_class=layout,
    )
    parser.add_argument("--version", action="version", version=f"minineuron {__version__}")
    parser.set_defaults(run=lambda _: parser.print_help())
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, module in COMMANDS.items():
        command = commands.add_parser(
            name,
            help=module.SUMMARY,
            description=module.SUMMARY,
            epilog=module.EXAMPLES,
            formatter_class=layout,
        )
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    return parser
