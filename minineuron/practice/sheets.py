"""An answer sheet: a CSV file with the question, a line for each quantity, and the exercise.

The exercise is packed into letters and digits, which a spreadsheet has no reason to alter.
"""

import base64
import binascii
import csv
import io
import json
import math
import re
from dataclasses import replace

from minineuron.practice.exercises import Exercise
from minineuron.practice.marking import Marks
from minineuron.practice.new_files import write_new
from minineuron.practice.seeded import Arguments
from minineuron.storage.forms import read_model, write_model
from minineuron.storage.record import Value, plain
from minineuron.support import text
from minineuron.support.files import Path, read_bytes

FUNCTIONS = ("perceptron", "hebb", "adaline", "backprop", "hopfield", "som", "lvq")
MODELS = ("model", "network")
CODE = re.compile(r"# exercise code: ([\w=-]+)", re.ASCII)
LONGEST_CELL = ".{1,30000}"  # in Excel
FRACTIONS = "Write 0.5 or 1/2; in a spreadsheet =1/2, or it becomes a date."
# Among these are the bytes, which are not UTF-8, that Excel's plain CSV has for the dashes.
SIGNS = str.maketrans("−‐‑‒–—－\udc96\udc97\udcd0\udcd1,，．", "-----------...", "'=()")


def write_sheet(kind: str, arguments: Arguments, path: Path) -> None:
    """Write a blank sheet for what `explain`'s function of that name makes of these arguments."""
    write_new(path, blank_sheet(Exercise(f"your own {kind} exercise", kind, arguments)))


def blank_sheet(task: Exercise) -> str:
    arguments = {k: write_model(v, False) if k in MODELS else v for k, v in task.arguments.items()}
    data = json.dumps(plain([task.title, task.function, arguments]), separators=(",", ":")).encode()
    code = base64.urlsafe_b64encode(_checksum(data) + data).decode()
    remarks = [*str(task.question).splitlines(), "", "Fill in the answers, and save as CSV.", ""]
    rows = [[f"# {line}".rstrip(), ""] for line in remarks] + [["quantity", "answer"]]
    rows += [[text.visible(name), ""] for name in task.answers]
    rows += [[f"# exercise code: {part}", ""] for part in re.findall(LONGEST_CELL, code)]
    sheet = io.StringIO()
    csv.writer(sheet, lineterminator="\n").writerows(rows)
    return "\ufeff" * (not sheet.getvalue().isascii()) + sheet.getvalue()  # as Excel expects


def mark_sheet(path: Path) -> tuple[Exercise, Marks, list[str]]:
    """Return a sheet's exercise and marks, and a note for each line that could not be used."""
    content = read_bytes(path).decode("utf-8-sig", "surrogateescape")
    task = _unpack("".join(CODE.findall(content)), path)
    names = {_folded(text.visible(name)): name for name in task.answers}
    lines = [line[:1000] for line in content.replace("\0", "").splitlines()]
    heading = next((line for line in lines if re.match(r'"?quantity\b', line, re.IGNORECASE)), "")
    separator = next((mark for mark in "\t;" if mark in heading), ",")

    answers: dict[str, float] = {}
    notes = []
    for number, line in enumerate(lines, start=1):
        if line in ("", heading) or line.lstrip('" ').startswith("#"):
            continue
        label, *cells = next(csv.reader([line], delimiter=separator))
        if _folded(label) not in names and "," in label:  # opened with the wrong separator
            label, typed = label.split(",", 1)
            cells = [typed] if typed else cells
        elif len(cells) > max(1, heading.count(separator)) and cells[1].strip().isdecimal():
            cells = [f"{cells[0]},{cells[1]}"]  # a decimal comma, typed in an editor
        name, cell = names.get(_folded(label)), "".join(cells[:1]).strip()
        if not cell:
            continue
        if name is None:
            notes.append(f"Line {number} is left out: this exercise has no {label!r:.60}.")
        elif (value := read_number(cell)) is None:
            advice = "Give the unit's number." if name.endswith("winner") else FRACTIONS
            notes.append(f"Line {number} counts as blank: {cell!r:.40} is not a number. {advice}")
        elif answers.setdefault(name, value) != value:
            raise ValueError(f"Line {number} of {path} is a second answer for {name}. Keep one.")
    notes += ["No answer was found in the second column."] * (not answers)
    marks = task.mark(answers)
    return task, replace(marks, feedback="\n".join([marks.feedback, *notes])), notes


def read_number(cell: str) -> float | None:
    """Read a number as a person might type it.

    >>> [read_number(text) for text in ["-0,5", "\N{EN DASH}1/2", "-1 1/2", "=1e-2", "2-Jan"]]
    [-0.5, -0.5, -1.5, 0.01, None]
    """
    typed = re.sub(r"(?<!\d)\s+|\s+(?!\d)", "", cell.translate(SIGNS))
    if mixed := re.fullmatch(r"(-?)(\d+) +(\d+)/(\d+)", typed):  # as a spreadsheet shows 3/2
        typed = f"{mixed[1]}{int(mixed[2]) * int(mixed[4]) + int(mixed[3])}/{mixed[4]}"
    top, slash, bottom = typed.partition("/")
    try:
        value = float(top) / float(bottom if slash else 1)
    except (ValueError, ArithmeticError):
        return None
    return value if math.isfinite(value) else None


def _folded(name: str) -> str:
    return " ".join(name.casefold().split())


def _checksum(data: bytes) -> bytes:
    return b"%09x" % binascii.crc32(data)


def _unpack(code: str, name: Path) -> Exercise:
    if not code:
        raise ValueError(
            f"{name} has no line with an exercise code. Give a sheet from quiz --sheet or "
            "explain --sheet, with its last line kept, saved as CSV UTF-8 (not Unicode Text)."
        )
    try:
        packed = base64.urlsafe_b64decode(code)
        title, function, arguments = json.loads(packed[9:])
        if packed[:9] != _checksum(packed[9:]) or function not in FUNCTIONS:
            raise ValueError
        models = {k: read_model(Value(v, k), False) for k, v in arguments.items() if k in MODELS}
    except (ValueError, TypeError):
        raise ValueError(
            f"The exercise code at the end of {name} is damaged. "
            "Copy the answers into a fresh sheet."
        ) from None
    return Exercise(title, function, arguments | models)
