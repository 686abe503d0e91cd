"""`quiz`: an exercise to do by hand, or a folder of them for a class."""

import argparse
import os
from itertools import count

from minineuron.cli.console import check_output, tell
from minineuron.explain import Working
from minineuron.practice.exercises import exercise
from minineuron.practice.seeded import KINDS
from minineuron.practice.sheets import blank_sheet, check_new, write_new
from minineuron.support import started, text
from minineuron.support.checks import check_seed, check_whole

EXAMPLES = """examples:
  minineuron quiz backprop --seed 17 --sheet mine.csv
  minineuron quiz backprop --seed 17 --solution
  minineuron quiz perceptron --count 120 --output week-3 --latex"""

MOST_QUESTIONS = 1000
SEEDS_FOR_A_CLASS = 10_000  # each --seed has so many of its own, and no two classes share one


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("kind", choices=list(KINDS), help="what to practise")
    add("--seed", type=int, default=0, metavar="N", help="which question, or which set (0)")
    add("--sheet", metavar="FILE", help="also write a blank answer sheet, for `mark`")
    add("--solution", action="store_true", help="show the worked solution too")
    add("--count", type=int, default=1, metavar="N", help="how many different questions (1)")
    add("--output", metavar="FOLDER", help="write each question, sheet and solution here")
    styles = parser.add_mutually_exclusive_group()
    styles.add_argument("--markdown", action="store_true", help="write Markdown")
    styles.add_argument("--latex", action="store_true", help="write LaTeX documents")


def run(options: argparse.Namespace) -> None:
    if options.output is not None:
        return _for_a_class(options)
    if options.count != 1:
        raise ValueError("--count writes several files. Name a folder for them with --output.")
    task = exercise(options.kind, options.seed)
    if options.sheet is not None:
        check_output(options.sheet, ".csv")
        write_new(options.sheet, blank_sheet(task))
    blocks = [*task.question.blocks, *(task.solution.blocks if options.solution else [])]
    print(_written(Working(blocks), options), end="", flush=True)
    if sheet := options.sheet:
        tell(f"Wrote {sheet}. Fill it in, then run: {started.command()} mark {sheet}")


def _for_a_class(options: argparse.Namespace) -> None:
    if options.sheet is not None:
        raise ValueError("--output writes a sheet for each question. Leave out --sheet.")
    wanted = check_whole("--count", options.count, most=MOST_QUESTIONS)
    files: dict[str, str] = {}
    first = check_seed(options.seed) * SEEDS_FOR_A_CLASS if wanted > 1 else options.seed
    ending = "tex" if options.latex else "md" if options.markdown else "txt"
    asked, seeds = set[str](), count(first)
    while len(asked) < wanted:
        task = exercise(options.kind, seed := next(seeds))
        question = task.question
        if (body := str(Working(question.blocks[1:]))) not in asked:
            asked.add(body)
            stem = os.path.join(options.output, f"{options.kind}-{seed:03}")
            files[f"{stem}-question.{ending}"] = _written(question, options)
            files[f"{stem}-solution.{ending}"] = _written(task.solution, options)
            files[f"{stem}-sheet.csv"] = blank_sheet(task)
    for path in files:
        check_new(path)
    if os.path.isfile(options.output) or not options.output:
        raise ValueError(f"{options.output!r} is not a folder. Give --output another name.")
    os.makedirs(options.output, exist_ok=True)
    for path, content in files.items():
        write_new(path, content)
    tell(f"Wrote {text.count(wanted, 'question')}, with sheets and solutions, in {options.output}")


def _written(working: Working, options: argparse.Namespace) -> str:
    if options.latex:
        return working.latex()
    return working.markdown() if options.markdown else f"{working}\n"
