"""`explain`: the arithmetic of training, written out. It uses raw numbers, in the file's order."""

import argparse
import warnings
from typing import Any, get_args

from minineuron import explain
from minineuron.cli.console import check_output, deliver, tell, tell_notes
from minineuron.cli.explain_models import MODELS, Options
from minineuron.cli.reading import add_data, names
from minineuron.cli.settings import add_settings, number, sizes
from minineuron.cli.target import add_columns, read_exercise
from minineuron.explain.networks import Delta
from minineuron.losses import Loss
from minineuron.models.hopfield import States
from minineuron.models.shared.conventions import Tie
from minineuron.models.som import Neighbourhood
from minineuron.support import started

EXAMPLES = """examples:
  minineuron explain homework.csv --learning-rate 0.5 --weights 1,1
  minineuron explain and --rule error --tie positive --threshold 0.2 --every-row
  minineuron explain or --model adaline --learning-rate 0.1 --batch
  minineuron explain xor --model dual --kernel polynomial
  minineuron explain xor --model mlp --row 2 --markdown --output answers.md
  minineuron explain patterns.csv --model hopfield --cue 1,-1,1
  minineuron explain homework.csv --sheet mine.csv

An option that the chosen table does not use is an error."""

ALWAYS_USED = {"run", "data", "model", "sheet", "target", "features", "categories"}
ALWAYS_USED |= {"encoding", "separator", "decimal", "header", "skip", "missing_marks"}
# The settings that `train` has too. Any other setting of `train` is not offered here.
SHARED = ["seed", "learning_rate", "hidden", "order", "kernel", "degree", "gamma"]
SHARED += ["prototypes_per_class", "rows", "columns", "radius"]


def numbers(listing: str) -> list[float]:
    return [number(item) for item in listing.split(",")]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    flag: dict[str, Any] = {"action": "store_const", "const": True}
    parser.add_argument("--model", choices=MODELS, default="perceptron", help="(perceptron)")

    add = parser.add_argument_group("the start").add_argument
    add("--weights", type=numbers, metavar="W,...", help="one list: unit by unit, layer by layer")
    add("--bias", type=numbers, metavar="B,...", help="one for each unit")
    add("--threshold", type=numbers, metavar="T,...", help="in place of --bias: it is subtracted")
    add("--classes", type=names, metavar="A,B", help="all the classes, if the rows lack some")
    add("--prototype-labels", type=names, metavar="A,B", help="lvq: each prototype's class")
    add("--cue", type=numbers, metavar="S,...", help="hopfield: the state to recall from")

    add = parser.add_argument_group("the book's conventions").add_argument
    rules = "perceptron: add rate*y*x, or rate*(target - output)*x; hopfield: how to store"
    add("--rule", choices=["sign", "error", "hebb", "projection"], help=rules)
    add("--tie", choices=get_args(Tie), help="perceptron, dual: what a score of 0 counts as")
    add("--margin", type=number, metavar="N", help="perceptron, dual: a dead zone")
    add("--max-epochs", "--epochs", type=int, metavar="N", help="the most passes through the rows")
    add("--batch", **flag, help="perceptron, adaline, mlp: one summed step for all the rows")
    add("--fixed-bias", **flag, help="do not learn the biases; with none given, there are none")
    add("--activation", type=names, metavar="A,B", help="mlp: one name, or one a layer; adaline")
    add("--loss", choices=get_args(Loss), help="mlp, adaline: sum_of_squares has no half")
    add("--delta", choices=get_args(Delta), help="mlp: the sign of a delta")
    add("--momentum", type=number, metavar="N", help="mlp: the share of the last change to add")
    add("--unit-order", type=sizes, metavar="2,1,3", help="hopfield: the units, counted from 1")
    add("--states", choices=get_args(States), help="hopfield: sum -1/+1 states, or 0/1")
    add("--decay", type=number, metavar="N", help="som, lvq: multiplies the rate each epoch (1)")
    add("--neighbourhood", choices=get_args(Neighbourhood), help="som: its shape")
    add("--positive", metavar="CLASS", help="single units: this class against the rest")
    add("--row", type=int, metavar="N", help="mlp: the one row to learn from, counted from 1")
    add("--standardize", **flag, help="scale the features first")

    add = parser.add_argument_group("what is shown").add_argument
    add("--every-row", **flag, help="each row presented, not only the updates")
    add("--limit", type=int, metavar="N", help="updates or steps to show; 0 for all (30)")
    add("--digits", type=int, metavar="N", help="how many decimals")
    add("--markdown", **flag, help="write Markdown, for an answer key")
    add("--latex", **flag, help="write a LaTeX document")
    add("--output", metavar="FILE", help="write here, not to standard output")
    add("--sheet", metavar="FILE", help="write a blank answer sheet instead, for `mark`")
    add_columns(parser)
    add_settings(parser, SHARED)
    add_data(parser)


def run(namespace: argparse.Namespace) -> None:
    check_output(namespace.sheet, ".csv", namespace.data)
    ending = ".tex" if namespace.latex else ".md" if namespace.markdown else ".txt"
    advice = "For .md add --markdown, and for .tex --latex."
    check_output(namespace.output, ending, namespace.data, advice=advice)
    exercise = read_exercise(namespace, labelled=namespace.model not in ("hopfield", "som"))
    tell(exercise.headline)
    tell_notes(exercise.data.notes)

    given = {k: v for k, v in vars(namespace).items() if v is not None and k not in ALWAYS_USED}
    options = Options(namespace.model, given)
    kind, arguments = MODELS[namespace.model](exercise, options)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        if namespace.sheet:
            from minineuron.practice import exercises, sheets

            options.take("every_row")  # a sheet always has every row
            options.finish("--sheet")
            task = exercises.Exercise(f"your own {kind} exercise", kind, arguments)
            sheets.write_new(sheet := namespace.sheet, sheets.blank_sheet(task))
            tell(f"Wrote {sheet}. Fill it in, then run: {started.command()} mark {sheet}")
        else:
            shown = options.settings("limit", "digits", "every_row")
            style = "latex" if options.take("latex") else options.take("markdown") and "markdown"
            output, model = options.take("output"), f"--model {options.model} with these options"
            options.finish("--latex" if "markdown" in options.left else model)
            working = getattr(explain, kind)(**arguments, **shown)
            deliver(getattr(working, style)() if style else f"{working}\n", output)
    notes = dict.fromkeys(str(warning.message) for warning in caught)
    tell_notes(note.replace('rule="projection"', "--rule projection") for note in notes)
