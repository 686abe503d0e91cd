"""`predict`: a saved model's answer for each row of a file, as CSV."""

import argparse
import csv
import io
import re
from collections.abc import Sequence
from itertools import chain

from minineuron.cli.console import check_outputs, deliver, tell_notes
from minineuron.cli.reading import add_data, names, read_data
from minineuron.data.dataset import Coding, Column
from minineuron.data.numerals import is_number
from minineuron.data.recode import far_notes, recode
from minineuron.models.shared.inputs import Inputs
from minineuron.models.shared.protocols import Predictor
from minineuron.models.som import SOM
from minineuron.storage import load_with_coding
from minineuron.support import text

EXAMPLES = """examples:
  minineuron predict model.json new-plants.csv
  minineuron predict model.json new-plants.csv --output answers.csv
  minineuron predict titanic.json test.csv --keep PassengerId --output submission.csv

The output has one line for each row, below a header if the input has one."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("model", metavar="MODEL.json", help="a file from train --save")
    add("--output", metavar="FILE", help="write here, not to standard output")
    add("--keep", type=names, default=[], metavar="A,B", help="columns to copy, such as an id")
    add_data(parser)


def run(options: argparse.Namespace) -> None:
    check_outputs([options.output], [options.model, options.data])
    model, coding = load_with_coding(options.model)
    if not isinstance(model, (Predictor, SOM)):
        raise ValueError(f"A {type(model).__name__} has no predict. Use it in Python, with load.")
    coding = coding or _plain_coding(model.inputs_)
    new = recode(read_data(options, coding), coding, getattr(model, "classes_", ()))
    kept = list(map(new.sheet.find, options.keep))
    tell_notes(new.notes + far_notes(new, coding, model.inputs_.ranges))

    # With no row to answer, the model is still asked once, to learn how many outputs it has.
    usable = [row for row in new.rows if row] or [[0.0] * len(coding.feature_names)]
    answers = [_outputs(answer, coding) for answer in model.predict(usable)]
    width, remaining = len(answers[0]), iter(answers)
    rows = [next(remaining) if row else [""] * width for row in new.rows]
    if kept:
        copied = zip(*(map(str.strip, new.sheet.cells(index)) for index in kept))
        rows = [[*cells, *row] for cells, row in zip(copied, rows)]
    if new.sheet.has_header:
        header = [new.sheet.names[index] for index in kept]
        name = coding.target if kept and coding.target not in [None, *header] else "prediction"
        outputs = [f"{name}{n + 1 if width > 1 else ''}" for n in range(width)]
        rows.insert(0, header + (["row", "column"] if isinstance(model, SOM) else outputs))
    deliver(_as_csv(rows), options.output, is_csv=True)


def _plain_coding(inputs: Inputs) -> Coding:
    """Stand in for the coding of a model that was saved from Python without one."""
    columns = inputs.names or [f"c{index + 1}" for index in range(inputs.features)]
    return Coding([Column(name) for name in columns], None, columns)


def _outputs(answer: object, coding: Coding) -> list[str]:
    if isinstance(answer, (list, tuple)):
        return list(map(str, answer))
    return [coding.spellings.get(str(answer), str(answer))]


def _as_csv(rows: Sequence[Sequence[str]]) -> str:
    safe = {cell: text.visible(cell) for cell in set(chain(*rows))}
    # A spreadsheet would run a cell such as =1+1. An apostrophe keeps it as text.
    formulas = sorted(c for c in safe if re.match(r"\s*(=|[-+@].)", safe[c]) and not is_number(c))
    if formulas:
        safe |= {cell: f"'{safe[cell]}" for cell in formulas}
        tell_notes([f"Put ' before {text.some(formulas, 3)}, which a spreadsheet would run."])
    output = io.StringIO()
    csv.writer(output, lineterminator="\n").writerows(map(safe.get, row) for row in rows)
    return output.getvalue()
