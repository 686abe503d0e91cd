"""`mark`: feedback on one answer sheet, or a CSV of the marks of many."""

import argparse
import glob
import os
import warnings
from collections import Counter
from collections.abc import Callable, Sequence
from statistics import median

from minineuron.cli.console import check_output, deliver_csv, tell
from minineuron.practice.handed_in import inside, opened
from minineuron.practice.sheets import MarkedSheet, mark_sheet
from minineuron.support import text
from minineuron.support.files import read_bytes, write_text

EXAMPLES = """examples:
  minineuron mark mine.csv
  minineuron mark handed-in.zip --output marks.csv --feedback feedback"""

FIELDS = ["right", "total", "blank", "first_wrong", "mistake", "convention"]  # of `Marks`
HEADER = ["sheet", "exercise", *FIELDS, "problem", "match_key", "name", "same_exercise"]
FEEDBACK = "Feedback on "  # how a file of feedback starts, and is known to be one

Result = MarkedSheet | ValueError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("sheets", nargs="+", metavar="SHEET", help="a .csv or .xlsx sheet, or a folder or a zip")
    add("--output", metavar="FILE", help="write the CSV of marks here, not to standard output")
    add("--feedback", metavar="FOLDER", help="also write each student's feedback here")


def run(options: argparse.Namespace) -> None:
    output, folder = options.output, options.feedback
    # Windows leaves a pattern such as *.csv to the program.
    given = [path for pattern in options.sheets for path in _matching(pattern)]
    check_marks_file(output, options.sheets, HEADER)
    if (folder is not None and os.path.isfile(folder)) or folder == "":
        raise ValueError(f"{folder!r} is not a folder. Give --feedback another name.")
    paths = [p for path in given for p in inside(path)]
    paths = [p for p in paths if not output or os.path.abspath(p) != os.path.abspath(output)]
    results = [(name, _marked(read)) for path in paths for name, read in opened(path)]
    if len(results) == 1 and [results[0][0]] == options.sheets and not (output or folder):
        if isinstance(result := results[0][1], ValueError):
            raise result
        print(result)
        return
    sheets = [(name, result) for name, result in results if isinstance(result, MarkedSheet)]
    holders: dict[str, list[str]] = {}
    for name, sheet in sheets:
        holders.setdefault(_key(sheet), []).append(name)
    deliver_csv([HEADER, *(_line(*result, holders) for result in results)], output)
    if folder:
        _write_feedback(results, given, folder)
    _summarise([sheet for _, sheet in sheets], len(results))


def check_marks_file(path: str | None, inputs: Sequence[str], columns: Sequence[str]) -> None:
    """Marks may replace earlier marks, unless the teacher has added a column, and nothing else."""
    check_output(path, ".csv", *inputs)
    header = _earlier(path or "").partition("\n")[0].strip().split(",")
    if _earlier(path or "") and (header[0] != columns[0] or set(header) - set(columns)):
        raise ValueError(f"{path} holds something other than marks. Choose another name.")


def _earlier(path: str) -> str:
    return read_bytes(path).decode("utf-8-sig", "replace") if os.path.isfile(path) else ""


def _matching(pattern: str) -> list[str]:
    return [pattern] if os.path.exists(pattern) else sorted(glob.glob(pattern)) or [pattern]


def _marked(read: Callable[[], bytes]) -> Result:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # those are about the exercise, and not about its answers
        try:
            return mark_sheet(read())
        except ValueError as error:
            return ValueError(str(error))  # without its traceback, which holds the whole file


def _key(sheet: MarkedSheet) -> str:
    return repr([sheet.task.title, sheet.task.answers])


def _line(name: str, sheet: Result, holders: dict[str, list[str]]) -> list[str]:
    cells: dict[str, object] = {"sheet": name, "problem": sheet}
    if isinstance(sheet, MarkedSheet):
        others = list(holders[_key(sheet)])
        others.remove(name)
        cells |= vars(sheet.marks) | {"exercise": sheet.task.title, "name": sheet.student}
        cells |= {"problem": " ".join(sheet.notes), "same_exercise": text.some(others, 3)}
    return ["" if cells.get(column) is None else str(cells[column]) for column in HEADER]


def _write_feedback(results: list[tuple[str, Result]], given: list[str], folder: str) -> None:
    """The files are laid out as the sheets are, which is how Moodle knows whose each one is."""
    tops = (p if os.path.isdir(p) or p.lower().endswith(".zip") else f"{p}/.." for p in given)
    top, seen = os.path.commonpath(list(map(os.path.abspath, tops))), Counter[str]()
    for name, result in results:
        name = os.path.relpath(name, top)
        seen[name.casefold()] += 1
        again = f".{seen[name.casefold()]}" if seen[name.casefold()] > 1 else ""
        path = os.path.join(folder, f"{name}{again}.feedback.txt")
        try:
            if os.path.islink(path) or not (_earlier(path) or FEEDBACK).startswith(FEEDBACK):
                raise ValueError(f"{path} is already there, and is not feedback.")
            os.makedirs(os.path.dirname(path), exist_ok=True)
            write_text(path, f"{FEEDBACK}{text.visible(name)}\n\n{result}\n")
        except (OSError, ValueError) as error:
            tell(f"No feedback was written for {name}: {error}")


def _summarise(sheets: list[MarkedSheet], files: int) -> None:
    tell(f"Marked {len(sheets):,} of {text.count(files, 'file')}.")
    if problems := files - sum(not sheet.notes for sheet in sheets):
        tell(f"See the problem column for {text.count(problems, 'file')}.")
    if marks := sorted(100 * sheet.marks.right / sheet.marks.total for sheet in sheets):
        tell(f"Lowest {marks[0]:.0f}%, median {median(marks):.0f}%, highest {marks[-1]:.0f}%.")
        for band, times in Counter(int(mark // 20) * 20 for mark in marks).items():
            label = f"{band} to {band + 19}%" if band < 100 else "100%"
            tell(f"{label:>11}: {text.count(times, 'sheet')}")
    mistakes = Counter(sheet.marks.mistake for sheet in sheets if sheet.marks.mistake)
    if common := [f"{name} ({times})" for name, times in mistakes.most_common(5)]:
        tell(f"The most common first mistakes: {', '.join(common)}.")
