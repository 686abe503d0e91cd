"""An answer sheet: a CSV file with the question, lines for a name and the answers, and a code.

The code is the exercise, in letters and digits, which a spreadsheet has no reason to alter.
"""

import base64
import binascii
import csv
import io
import json
import math
import os
import re
import unicodedata
from dataclasses import dataclass

from minineuron.data.columns import folded
from minineuron.practice.exercises import Exercise, exercise
from minineuron.practice.handed_in import LARGEST_SHEET, UNREADABLE, first_worksheet
from minineuron.practice.marking import Marks
from minineuron.storage.forms import read_model, write, write_model
from minineuron.support import text
from minineuron.support.files import FileError, Path, write_text

FUNCTIONS = ("perceptron", "hebb", "adaline", "backprop", "hopfield", "som", "lvq")
MODELS = ("model", "network")
CODE = re.compile(r"# exercise code: (?:(\d{1,6}) )?([\w=-]+)", re.ASCII)
CODE_CELL = ".{1,48}"  # a spreadsheet makes a column as wide as its longest cell
NAME_LINE = re.compile(r"(your |student )?(name|number|id)( or number)?:?")
NUMBERS = "Write one number. If a spreadsheet makes it a date, type =1/2 for 1/2, or 1,5 for 1.5."
# Among these are the bytes, which are not UTF-8, that Excel's plain CSV has for the dashes.
SIGNS = str.maketrans("−‐‑‒–—－\udc96\udc97\udcd0\udcd1,，．⁄", "-----------.../")


@dataclass(frozen=True)
class MarkedSheet:
    """`student` is the name on the sheet. There is a note for each line that was not used."""

    task: Exercise
    marks: Marks
    student: str
    notes: list[str]

    def __str__(self) -> str:
        return "\n".join([f"{self.task.title}: {self.marks}", *self.notes])


def check_new(path: Path) -> None:
    """A sheet or a workbook may hold an evening's work, so one is never written over."""
    if os.path.lexists(path):
        raise FileError(f"{path} is already there, and may hold answers. Choose another name.")


def write_new(path: Path, content: str) -> None:
    check_new(path)
    write_text(path, content)


def blank_sheet(task: Exercise) -> str:
    arguments = {k: write_model(v) if k in MODELS else v for k, v in task.arguments.items()}
    data = json.dumps(write([task.title, task.function, arguments]), separators=(",", ":")).encode()
    code = base64.urlsafe_b64encode(_checksum(data) + data).decode()
    advice = "Fill in the second column. Save as .xlsx, or as CSV UTF-8."
    remarks = [*str(task.question).splitlines(), "", advice, ""]
    rows = [[f"# {line}".rstrip(), ""] for line in remarks]
    rows += [["name or number", ""], ["quantity", "answer"]]
    rows += [[text.visible(name), ""] for name in task.answers]
    parts = enumerate(re.findall(CODE_CELL, code), start=1)  # numbered, in case rows are sorted
    rows += [[f"# exercise code: {number} {part}", ""] for number, part in parts]
    sheet = io.StringIO()
    csv.writer(sheet, lineterminator="\n").writerows(rows)
    content = sheet.getvalue()
    return content if content.isascii() else f"\ufeff{content}"  # as Excel expects


def mark_sheet(data: bytes) -> MarkedSheet:
    """Mark the contents of a .csv or an .xlsx file."""
    is_xlsx = data.startswith(b"PK")
    if len(data) > LARGEST_SHEET or (b"\0" in data.rstrip(b"\0") and not is_xlsx):  # as in a PDF
        raise ValueError(UNREADABLE)
    content = first_worksheet(data) if is_xlsx else data.decode("utf-8-sig", "surrogateescape")
    parts = sorted(CODE.findall(content), key=lambda part: int(part[0] or 0))
    task, notes = _unpack("".join(part for _, part in parts))
    asked = {folded(text.visible(quantity.name)): quantity for quantity in task.chain}
    lines = [line[:1000] for line in content.replace("\0", "").splitlines()]
    heading = next((line for line in lines if re.match(r'"?quantity\b', line, re.IGNORECASE)), "")
    separator = "\t" if is_xlsx else next((mark for mark in "\t;" if mark in heading), ",")

    student, answers = "", dict[str, float]()
    for number, line in enumerate(lines, start=1):
        if line in ("", heading) or line.lstrip('" ').startswith("#"):
            continue
        label, *cells = next(csv.reader([line], delimiter=separator))
        if folded(label) not in asked and "," in label:  # opened with the wrong separator
            label, typed = label.split(",", 1)
            cells = [typed] if typed else cells
        elif len(cells) > max(1, heading.count(separator)) and all(cells[:2]):
            is_one = cells[1].strip()[:1].isdecimal() or NAME_LINE.fullmatch(folded(label))
            cells = [",".join(cells[:2])] if is_one else cells  # a comma, typed in an editor
        quantity, cell = asked.get(folded(label)), "".join(cells[:1]).strip()
        if not cell:
            continue
        if quantity is None and NAME_LINE.fullmatch(folded(label)):
            student = ", ".join(filter(None, [student, cell]))
        elif quantity is None:
            notes.append(f"Line {number} is left out: this exercise has no {label!r:.60}.")
        elif (value := read_number(cell)) is None:
            advice = "Give the unit's number." if quantity.role == "winner" else NUMBERS
            notes.append(f"Line {number} counts as blank: {cell!r:.40} is not a number. {advice}")
        elif answers.setdefault(name := quantity.name, value) != value:
            raise ValueError(f"Line {number} is a second answer for {name}. Keep only one.")
    if not answers:
        notes.append("No answer was found in the second column.")
    readable = student.encode("utf-8", "surrogateescape").decode("utf-8", "replace")
    if readable != student:
        notes.append("Some letters of the name were lost. Save as .xlsx, or as CSV UTF-8.")
    return MarkedSheet(task, task.mark(answers), readable, notes)


def read_number(cell: str) -> float | None:
    """Read a number as a person might type it. Where there is working, it follows the last =.

    >>> [read_number(text) for text in ["-0,5", "\N{EN DASH}1/2", "-1 1/2", "=1e-2", "2-Jan"]]
    [-0.5, -0.5, -1.5, 0.01, None]
    >>> [read_number(text) for text in ["1/2=0.5", "(-1)/2", "(-1)(2)", "1, 2"]]
    [0.5, -0.5, None, None]
    """
    # A spreadsheet turns 1/2 into the one letter ½. The space keeps 1½ from becoming 11/2.
    typed = re.sub("[¼-¾⅐-⅞]", lambda m: " " + unicodedata.normalize("NFKC", m[0]), cell)
    typed = typed.translate(SIGNS).rpartition("=")[2].strip().removeprefix("'")
    typed = re.sub(r"\s*([-+/()])\s*", r"\1", typed)
    typed = re.sub(r"(?<![^-+/])\(([^()]*)\)(?![^/])", r"\1", typed)  # never those of a product
    if mixed := re.fullmatch(r"(-?)(\d+) +(\d+)/(\d+)", typed):  # as a spreadsheet shows 3/2
        typed = f"{mixed[1]}{int(mixed[2]) * int(mixed[4]) + int(mixed[3])}/{mixed[4]}"
    top, slash, bottom = typed.partition("/")
    try:
        value = float(top) / float(bottom if slash else 1)
    except (ValueError, ArithmeticError):
        return None
    return value if math.isfinite(value) and "_" not in typed else None


def _checksum(data: bytes) -> bytes:
    return b"%09x" % binascii.crc32(data)


def _unpack(code: str) -> tuple[Exercise, list[str]]:
    """A title is kept only if that quiz really is this exercise. Otherwise there is a note."""
    if not code:
        raise ValueError(
            "This file has no exercise code, so it cannot be marked. Use a sheet from `quiz` or "
            "`explain --sheet`, and keep its last lines. In an .xlsx file, make it the first tab."
        )
    try:
        packed = base64.urlsafe_b64decode(code)
        title, function, arguments = json.loads(packed[9:])
        if packed[:9] != _checksum(packed[9:]) or function not in FUNCTIONS:
            raise ValueError
        models = {k: read_model(v, k) for k, v in arguments.items() if k in MODELS}
        own = Exercise(f"your own {function} exercise", function, arguments | models)
        quiz = re.fullmatch(r"(\w+), seed (\d+)", title)
        named = exercise(quiz[1], int(quiz[2])) if quiz else own
        task = named if named.answers == own.answers else own
    except Exception:  # a code can hold anything, and one sheet must not cost a class its marks
        raise ValueError("The exercise code is damaged. Copy the answers to a new sheet.") from None
    note = f"The sheet's title is {title!r:.60}, but it carries a different exercise."
    return task, [] if title == task.title else [note]
