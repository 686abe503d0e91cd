"""The DATA argument, and the options for reading it, which three commands share."""

import argparse
import io
import os
import sys
from collections.abc import Callable, Collection
from functools import partial
from typing import BinaryIO

from minineuron import datasets
from minineuron.data.dataset import Dataset
from minineuron.data.table import Table, read_table

BUNDLED: dict[str, Callable[[], Dataset]] = {
    "iris": datasets.iris,
    **{name: partial(datasets.gate, name) for name in datasets.GATES},
    "planes": datasets.planes,
    "noisy_bands": datasets.noisy_bands,
    "moons": datasets.moons,
    "circles": datasets.circles,
    "spirals": datasets.spirals,
}
SPELLED_OUT = {"tab": "\t", "\\t": "\t", "space": " "}


def add_data(parser: argparse.ArgumentParser) -> None:
    about = f"a CSV file, - for standard input, or a bundled set: {', '.join(BUNDLED)}"
    parser.add_argument("data", metavar="DATA", help=about)
    add = parser.add_argument_group(
        "reading the file (all but the encoding are guessed)"
    ).add_argument
    add("--encoding", default="utf-8-sig", metavar="E", help="gbk, cp1252, utf-16... (UTF-8)")
    add("--separator", metavar="S", help="one character, or tab, or space")
    add("--decimal", metavar="MARK", help="the decimal mark: . or ,")
    add("--header", action=argparse.BooleanOptionalAction, help="whether the columns are named")
    add("--skip", type=int, metavar="N", help="how many lines are above the table")


def read_data(options: argparse.Namespace, expected: Collection[str] | None = None) -> Table:
    return read_table(
        _source(options.data),
        options.header,
        SPELLED_OUT.get(options.separator, options.separator),
        options.encoding,
        options.decimal,
        options.skip,
        expected,
    )


def _source(name: str) -> str | BinaryIO:
    if name == "-":
        return sys.stdin.buffer
    if not os.path.isfile(name) and (make := BUNDLED.get(name.replace("-", "_"))):
        data = make()  # as CSV, so that every option works on it as on a file
        rows = [",".join(map(str, [*row, label])) for row, label in zip(data.X, data.y)]
        return io.BytesIO("\n".join([",".join(data.coding.file_columns), *rows]).encode())
    if not os.path.exists(name):
        raise ValueError(
            f"There is no file {name!r}. Check the path, "
            f"or name a bundled set: {', '.join(BUNDLED)}."
        )
    return name
