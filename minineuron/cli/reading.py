"""The DATA argument, and the options for reading it, which several commands share."""

import argparse
import csv
import os
import sys
from collections.abc import Callable
from functools import partial

from minineuron import datasets
from minineuron.data.cells import Layout
from minineuron.data.columns import Sheet
from minineuron.data.dataset import MISSING_MARKS, SIGNS, Coding, Dataset
from minineuron.data.sheet import read_sheet

BUNDLED: dict[str, Callable[[], Dataset]] = {
    "iris": datasets.iris,
    "digits": datasets.digits,
    **{name: partial(datasets.gate, name) for name in datasets.GATES},
    "planes": datasets.planes,
    "noisy_bands": datasets.noisy_bands,
    "moons": datasets.moons,
    "circles": datasets.circles,
    "spirals": datasets.spirals,
}


def add_data(parser: argparse.ArgumentParser, optional: bool = False) -> None:
    about = f"a CSV or ARFF file, - for standard input, or a bundled set: {', '.join(BUNDLED)}"
    parser.add_argument("data", metavar="DATA", help=about).required = not optional
    add = parser.add_argument_group("reading the file (the layout is guessed)").add_argument
    add(
        "--encoding", default="utf-8-sig", metavar="E", help="gbk, cp932, cp1251, cp1252... (UTF-8)"
    )
    separators = "comma, semicolon, tab, space, bar, or one character"
    add("--separator", type=_sign, metavar="S", help=separators)
    add("--decimal", type=_sign, metavar="MARK", help="the decimal mark: point or comma")
    add("--header", action=argparse.BooleanOptionalAction, help="whether the columns are named")
    add("--skip", type=int, metavar="N", help="how many lines are above the table")
    add("--missing-marks", type=names, metavar="A,B", help="the words for missing (NA, NaN, ?...)")


def _sign(word: str) -> str:
    return "\t" if word == "\\t" else SIGNS.get(word, word)


def names(listing: str) -> list[str]:
    """Split a list of names. One that has a comma in it can be quoted, as in the file."""
    rows = csv.reader(listing.splitlines(), skipinitialspace=True)
    return [name.strip() for row in rows for name in row if name.strip()]


def read_data(
    options: argparse.Namespace, coding: Coding | None = None, is_exercise: bool = False
) -> Sheet:
    """Read DATA. If it is for a trained model, give the model's `coding`."""
    name, categories = options.data, getattr(options, "categories", ())
    if not os.path.isfile(name) and (make := BUNDLED.get(name.replace("-", "_"))):
        data, layout = make(), Layout(decimal=".", categories=categories, is_exercise=is_exercise)
        columns = [*zip(*data.X), data.y]
        cells = ["\0".join(str(value).removesuffix(".0") for value in column) for column in columns]
        return Sheet(data.coding.file_columns, cells, range(1, len(data.X) + 1), layout, [])
    if name != "-" and not os.path.exists(name):
        raise ValueError(f"There is no file {name!r}. Check the path, or use {', '.join(BUNDLED)}.")
    marks = options.missing_marks
    if marks is None:
        marks = coding.missing_marks if coding else MISSING_MARKS
    guesses = options.header, options.separator, options.encoding, options.decimal, options.skip
    layout = Layout(*guesses, marks, categories, is_exercise)
    if name == "-" and not hasattr(sys.stdin, "buffer"):
        raise ValueError("Standard input cannot be read here. Name a file in place of the -.")
    return read_sheet(sys.stdin.buffer if name == "-" else name, layout, coding)
