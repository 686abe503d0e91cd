"""`predict`: a saved model's answer for each row of a file, as CSV, or for a drawing."""

import argparse
from collections.abc import Sequence
from datetime import timedelta
from typing import Any

import minineuron as mn  # a run imports only what it needs
from minineuron.cli.console import check_output, deliver, deliver_csv, tell_notes
from minineuron.cli.reading import add_data, names, read_data
from minineuron.data.dataset import DATE, Coding, Column, on_lines
from minineuron.data.numerals import DAY_ZERO
from minineuron.data.recode import line_up, recode
from minineuron.datasets.drawings import drawing, image_side
from minineuron.models.shared.base import Inputs
from minineuron.models.shared.outputs import Predictor
from minineuron.models.som import SOM
from minineuron.storage import load_with_coding
from minineuron.support import started, text
from minineuron.support.files import read_bytes

EXAMPLES = """examples:
  minineuron predict model.json new-plants.csv
  minineuron predict model.json new-plants.csv --output answers.csv
  minineuron predict titanic.json test.csv --keep PassengerId --output submission.csv
  minineuron predict digits.json --drawing seven.txt

The output has one line for each row, below a header if the input has one."""

REACH = 1.5  # a value is far if it lies this many widths of the training range beyond that range


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("model", metavar="MODEL.json", help="a file from train --save")
    add("--output", metavar="FILE", help="write here, not to standard output")
    add("--keep", type=names, default=[], metavar="A,B", help="columns to copy, such as an id")
    add("--drawing", metavar="FILE", help="in place of DATA: a digit typed with # and . marks")
    add_data(parser, optional=True)


def run(options: argparse.Namespace) -> None:
    if (options.data is None) == (options.drawing is None) or (options.drawing and options.keep):
        raise ValueError("After the model, give either a file of rows, or only --drawing FILE.")
    ending = ".txt" if options.drawing else ".csv"
    check_output(options.output, ending, options.model, options.data or options.drawing or "")
    model, coding = load_with_coding(options.model)
    if not isinstance(model, (Predictor, SOM)):
        raise ValueError(f"A {type(model).__name__} has no predict. Use it in Python, with load.")
    if options.drawing is not None:
        return deliver(_read_drawing(model, options.drawing), options.output)
    if not coding:  # it was saved from Python without one
        columns = model.inputs_.names or [f"c{n + 1}" for n in range(model.inputs_.features)]
        coding = Coding([Column(name) for name in columns], None, columns)
    sheet = read_data(options, coding)
    if len(sheet.names) == 1 < len(coding.columns) and not sheet.columns[0].strip("#.\0 "):
        raise ValueError(f"{options.data} looks like a drawing. Put --drawing before its name.")
    sheet = line_up(sheet, coding, getattr(model, "classes_", ()))
    coded, kept = recode(sheet, coding), list(map(sheet.find, options.keep))
    tell_notes(sheet.notes + _far_notes(coded, sheet.lines, coding, model.inputs_))

    # With no row to answer, the model is still asked once, to learn how many outputs it has.
    usable = [row for row in coded if row] or [[0.0] * len(coding.feature_names)]
    answers = [_outputs(answer, coding) for answer in model.predict(usable)]
    width, remaining = len(answers[0]), iter(answers)
    rows = [next(remaining) if row else [""] * width for row in coded]
    if kept:
        rows = [[*cells, *row] for cells, row in zip(zip(*map(sheet.cells, kept)), rows)]
    if sheet.has_header:
        header = [sheet.names[index] for index in kept]
        name = coding.target if kept and coding.target not in [None, *header] else "prediction"
        outputs = [f"{name}{n + 1 if width > 1 else ''}" for n in range(width)]
        rows.insert(0, header + (["row", "column"] if isinstance(model, SOM) else outputs))
    deliver_csv(rows, options.output)


def _read_drawing(model: Any, path: str) -> str:
    """Return a drawing as the model sees it, and the model's likeliest answers."""
    lows, highs, means = zip(*model.inputs_.ranges or [(0, 0, 0)])
    if model.role != "classifier" or not (side := image_side([means], [lows, highs])):
        raise ValueError(
            "A drawing needs a classifier whose training rows look like square images, and this is "
            f"not one. To make one, run: {started.command()} train digits --save digits.json"
        )
    # As UTF-16, the marks are the same bytes, with a mark at the start and zeros between.
    typed = read_bytes(path).decode("utf-8", "replace").lstrip("\ufffd").replace("\0", "")
    pixels = drawing(typed, side)
    paper, ink = sorted([min(lows), max(highs)], key=lambda end: abs(end - means[0]))  # a corner
    row = [paper + (ink - paper) * pixel / max(pixels) for pixel in pixels]
    [answer] = model.predict([row])
    lines = [str(mn.plot.images([row])), "", text.printable(f"The model reads it as {answer}.")]
    if isinstance(model, mn.MLPClassifier) and not model.multilabel_:
        ranked = sorted(zip(model.predict_proba([row])[0], model.classes_), reverse=True)
        table = [[label, f"{probability:.3f}"] for probability, label in ranked[:3]]
        lines += ["", text.table([["answer", "probability"], *table])]
    return "\n".join(lines) + "\n"


def _far_notes(
    rows: Sequence[list[float] | None], lines: Sequence[int], coding: Coding, inputs: Inputs
) -> list[str]:
    """Name the columns in which rows lie far outside the training range."""
    notes, columns = [], [column for column in coding.columns for _ in column.feature_names]
    # A file of format 2 has no ranges, but its coding may have nearly the same.
    older = [[*c.limits, c.median] if c.limits and c.median is not None else [] for c in columns]
    for index, (column, extent) in enumerate(zip(columns, inputs.ranges or older)):
        if not extent or column.categories:
            continue
        low, high, middle = extent
        # A column with a long tail can be expected to reach further on that side.
        width, above, below = high - low or max(1, abs(high)), high - middle, middle - low
        least = low - width * max(REACH, below / above if above else 0)
        most = high + width * max(REACH, above / below if below else 0)
        if far := [n for n, row in zip(lines, rows) if row and not least <= row[index] <= most]:
            notes.append(
                f"{column.name!r} is far outside its training range of {_shown(low, column)} to "
                f"{_shown(high, column)} on {on_lines(far)}, so the answer may be wrong."
            )
    return notes


def _shown(value: float, column: Column) -> str:
    if column.unit == DATE:
        return str(DAY_ZERO + timedelta(value))
    return f"{text.number(100 * value)}%" if column.unit == "%" else text.number(value)


def _outputs(answer: object, coding: Coding) -> list[str]:
    if isinstance(answer, (list, tuple)):
        return list(map(str, answer))
    return [coding.spellings.get(str(answer), str(answer))]
