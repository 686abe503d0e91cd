"""`predict`: a saved model's answer for each row of a file, as CSV."""

import argparse
import csv
import io
import re
from collections.abc import Sequence

from minineuron.cli.console import check_outputs, deliver, tell_notes
from minineuron.cli.reading import add_data, read_data
from minineuron.data.dataset import Coding, Column
from minineuron.data.recode import recode
from minineuron.models.inputs import Inputs
from minineuron.models.protocols import Predictor
from minineuron.models.som import SOM
from minineuron.storage import load_with_coding
from minineuron.support import text
from minineuron.support.labels import Label

EXAMPLES = """examples:
  minineuron predict model.json new-plants.csv
  minineuron predict model.json new-plants.csv --output answers.csv
  echo 5.1,3.5,1.4,0.2 | minineuron predict iris.json -

The output has one line for each row, below a header if the input has one."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL.json", help="a file from train --save")
    parser.add_argument("--output", metavar="FILE", help="write here, not to standard output")
    add_data(parser)


def run(options: argparse.Namespace) -> None:
    check_outputs([options.output], [options.model, options.data])
    model, coding = load_with_coding(options.model)
    if not isinstance(model, (Predictor, SOM)):
        raise ValueError(f"A {type(model).__name__} has no predict. Use it in Python, with load.")
    coding = coding or _plain_coding(model.inputs_)
    table = read_data(options, expected=coding.file_columns)
    new = recode(table, coding)
    tell_notes(new.notes)

    header = ["row", "column"] if isinstance(model, SOM) else ["prediction"]
    usable = [row for row in new.rows if row]
    answers = iter(model.predict(usable) if usable else [])
    output = io.StringIO()
    writer = csv.writer(output, lineterminator="\n")
    if table.has_header:
        writer.writerow(header)
    writer.writerows(_cells(next(answers)) if row else [""] * len(header) for row in new.rows)
    deliver(output.getvalue(), options.output)


def _plain_coding(inputs: Inputs) -> Coding:
    """Stand in for the coding of a model that was saved from Python without one."""
    names = inputs.names or [f"c{place + 1}" for place in range(inputs.features)]
    return Coding([Column(name) for name in names], None, names)


def _cells(answer: Label | tuple[int, int]) -> Sequence[object]:
    if not isinstance(answer, str):
        return answer if isinstance(answer, tuple) else [answer]
    # A spreadsheet would run a label such as =1+1. An apostrophe keeps it as text.
    label = text.visible(answer)
    is_formula = re.match(r"\s*(=|[-+@].)", label) and not re.fullmatch(r"[-+]\d+(\.\d+)?", label)
    return ["'" + label if is_formula else label]
