"""`workbook`: write a file of functions to fill in, and check it, or a folder of them."""

import argparse
import os

from minineuron.cli.console import deliver_csv, say, tell, tell_notes
from minineuron.cli.mark import check_marks_file
from minineuron.practice.grading import grade
from minineuron.practice.handed_in import inside
from minineuron.practice.sheets import write_new
from minineuron.practice.workbook import TASKS, check_file
from minineuron.practice.workbook_template import BLANK
from minineuron.support import started, text

EXAMPLES = """examples:
  minineuron workbook mine.py
  minineuron workbook mine.py sigmoid
  minineuron workbook handed-in --lesson 6 --output marks.csv

Each file is run, as python would run it. Check only files that you trust.
The exit status is 1 unless every function that you ask about is right."""

LESSONS = {name: int(lesson[:2]) for name, (lesson, _) in TASKS.items()}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add, lessons = parser.add_argument, sorted(set(LESSONS.values()))
    add("file", metavar="FILE|FOLDER", help="a workbook, which is written if it is not there")
    add("name", nargs="?", choices=list(TASKS), metavar="FUNCTION", help="check only this one")
    add("--lesson", type=int, choices=lessons, metavar="N", help="check only this lesson's")
    add("--output", metavar="FILE", help="write a CSV of marks here")


def run(options: argparse.Namespace) -> int:
    if options.name and options.lesson:
        raise ValueError("Give a function's name or --lesson, but not both.")
    names = [n for n in TASKS if options.name in (None, n) and options.lesson in (None, LESSONS[n])]
    if os.path.isdir(options.file) or options.output is not None:
        return _for_a_class(options.file, names, options.output)
    if not options.file.lower().endswith(".py"):
        raise ValueError(f"Give a folder, or a name that ends in .py. {options.file!r} is neither.")
    if is_new := not os.path.lexists(options.file):
        write_new(options.file, BLANK.replace("COMMAND", started.command().replace("\\", "/")))
        name = text.visible(options.file)
        say(f"Wrote {name}. Fill it in with any editor, and run this command again.")
    passed = check_file(options.file, names, say)
    return 0 if passed or (is_new and names == list(TASKS)) else 1


def _for_a_class(folder: str, names: list[str], output: str | None) -> int:
    check_marks_file(output, [folder], ["file", "right", "total", *TASKS, "problem"])
    found = [path for path in inside(folder) if os.path.isfile(path)]
    paths = [path for path in found if path.lower().endswith(".py")]
    if not paths:
        raise ValueError(f"There is no .py file in {folder}. If it is a zip, unpack it first.")
    if others := [p for p in found if p not in paths and p != output]:
        tell_notes([f"Left out, because only .py files are checked: {text.some(others)}."])
    rows, passed = [], 0
    for path, problem, cells in grade(paths, names):
        right = cells.count("right")
        rows.append([path, str(right), str(len(names)), *cells, problem])
        passed += right == len(names)
        tell(f"[{len(rows)}/{len(paths)}] {path}: {right} of {len(names)} right")
    deliver_csv([["file", "right", "total", *names, "problem"], *sorted(rows)], output)
    tell(f"Everything is right in {passed:,} of {text.count(len(paths), 'file')}.")
    return 0 if passed == len(paths) else 1
