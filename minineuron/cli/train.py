"""`train`: from a file to a fitted model, an honest score, and a picture."""

import argparse
import json
import shutil
import sys
from dataclasses import replace
from typing import Any, get_args

import minineuron as mn  # a run imports only the models that it needs
from minineuron.cli import console, report
from minineuron.cli.console import check_outputs, deliver, play, progress, say, tell, tell_notes
from minineuron.cli.reading import add_data
from minineuron.cli.report import Result
from minineuron.cli.settings import add_settings, affordable_epochs, configured
from minineuron.cli.target import Problem, add_columns, read_problem
from minineuron.data.load import Missing
from minineuron.datasets.drawings import image_side
from minineuron.models.diagnosis import Part
from minineuron.models.mlp import MLP, MLPClassifier, MLPRegressor
from minineuron.models.shared.training import Detail
from minineuron.support import terminal

EXAMPLES = """examples:
  minineuron train iris
  minineuron train digits --save digits.json
  minineuron train spirals --hidden 16,16 --svg spirals.svg
  minineuron train moons --model dual --kernel rbf
  minineuron train plants.csv --target species --save model.json
  minineuron train towns.csv --model som --target none"""

UNITS = {
    "perceptron": "Perceptron",
    "dual": "DualPerceptron",
    "multiclass": "MulticlassPerceptron",
    "adaline": "Adaline",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--model", choices=["mlp", *UNITS, "lvq", "som"], help="(mlp)")
    add("--test-size", type=float, metavar="SHARE", help="rows to hold back (0.25)")
    add("--missing", choices=get_args(Missing), default="fill", help="rows with gaps (fill)")
    add("--save", metavar="MODEL.json", help="keep the model, for predict and export")
    add("--svg", metavar="FILE", help="also write the main picture as SVG")
    add("--watch", action="store_true", help="play training as an animation, which --svg saves")
    add("--width", type=int, metavar="N", help="the rows are images, this many pixels wide")
    add("--json", action="store_true", help="print one JSON object instead of the report")
    add_columns(parser)
    add_settings(parser)
    add_data(parser)


def run(options: argparse.Namespace) -> None:
    if options.save in console.STANDARD_OUTPUT:
        raise ValueError("Standard output is for the report. Give --save the name of a file.")
    console.check_format(options.save, ".json")
    console.check_format(options.svg, ".svg", advice="A web browser can open it.")
    check_outputs([options.save, options.svg], [options.data])
    if options.model is None:
        options.model = "som" if options.target == "none" else "mlp"
    problem = read_problem(options, needs_target=options.model != "som")
    for line in problem.headline, report.what_was_read(problem):
        (tell if options.json else say)(line)
    tell_notes(problem.data.notes)
    width = image_side(problem.data.X) if options.width is None else options.width
    features = len(problem.data.feature_names)
    if width is not None and (width < 1 or features % width):
        raise ValueError(f"{features} features do not fold into lines of {width}. Check --width.")
    drawn = "--watch" if options.watch else "--svg" if options.svg and not width else None
    if drawn and not report.has_picture(problem, is_map=options.model == "som"):
        raise ValueError(f"There are too many classes for a picture. Leave out {drawn}.")

    result, max_epochs = _untrained(problem, options)
    result = replace(result, width=width)
    result = _fit(result, f"at most {max_epochs:,}", curve=not options.json, animated=options.watch)
    # Files come before the report, so that a reader who closes the pipe does not lose them.
    if options.save:
        mn.save(result.train.model, options.save, problem.data.coding)
        tell(f"Saved the model in {options.save}.")
    if options.svg:
        deliver(report.pictures(result)[-1].svg(), options.svg)
        tell(f"Saved the picture in {options.svg}.")
    if options.json:
        print(json.dumps(report.as_json(result)))
    else:
        for line in report.as_text(result).split("\n"):
            print(terminal.wrapped(line, sys.stdout))
        _show_pictures(result)


def _show_pictures(result: Result) -> None:
    """On a terminal the report has scrolled away, so the last screen has the score again."""
    colour, score = terminal.has_colour(), ""
    if sys.stdout.isatty():
        score = terminal.wrapped(report.score_line(result), sys.stdout)
    height = max(1, min(26, shutil.get_terminal_size().lines - 1 - len(score.splitlines())))
    if not result.animation:
        print("\n" + report.curve(result).text(height=14, colour=colour))
    for figure in report.pictures(result):
        print()
        if figure.earlier and terminal.can_redraw():
            play([frame.text(height=height, colour=colour) for frame in figure.frames])
        else:
            print(figure.text(height=height, colour=colour))
    if score:
        print(score)


def _fit(result: Result, limit: str, curve: bool, animated: bool) -> Result:
    """Fit the result's model, and keep what its learning `curve` and its animation will need."""
    model, train, test = result.train.model, result.train, result.test
    detail: Detail = "epochs" if sys.stderr.isatty() or animated else "result"
    events = model.events(train.X, train.y, detail)
    # A class that training never sees has no output, and so no loss.
    known = model.role == "regressor" or set(test.y) <= set(train.y)
    if isinstance(model, MLP) and test.held_back and known and (curve or animated):
        events = model.events(train.X, train.y, detail, validation=(test.X, test.y))
    if sys.stderr.isatty():
        events = progress(events, limit)
    if not animated:
        model.follow(events, None)
        return result

    from minineuron.plot.animation import frames_of
    from minineuron.plot.replay import Replay

    run, data = Replay(model), result.problem.data
    model.follow(run.noting(events), None)
    y = train.y if model.role or report.has_few_classes(result.problem) else None
    animation = frames_of(
        run, train.X, y, data.feature_names, y_name=str(data.target_name), other="test"
    )
    return replace(result, animation=animation)


def _untrained(problem: Problem, options: argparse.Namespace) -> tuple[Result, int]:
    """Return the model with its rows, and the most epochs that it may take."""
    X, y = problem.data.X, problem.data.y
    if options.model == "som":
        som = configured(mn.SOM(), options)
        return Result(problem, Part(som, X, y), Part(som, X, y)), som.max_epochs
    model = configured(_usual_model(options.model, problem, len(problem.train)), options)
    two_only = options.model in ("perceptron", "dual", "adaline")
    many = len({y[row] for row in problem.train}) > 2
    learner = mn.OneVsRest(model) if two_only and many else model
    train = test = Part(learner, X, y).only(problem.train)
    if problem.test:
        test = Part(learner, X, y, held_back=True).only(problem.test)
    return Result(problem, train, test), model.max_epochs


def _usual_model(name: str, problem: Problem, rows: int) -> Any:
    if name == "mlp":
        return MLPRegressor() if problem.task == "regress" else MLPClassifier()
    if problem.task == "regress":
        raise ValueError(
            f"--model {name} predicts classes. Use --model mlp, or give --task classify."
        )
    if name == "lvq":
        return mn.LVQ()
    epochs = affordable_epochs(name, rows)
    return getattr(mn, UNITS[name])(order="shuffle", standardize=True, max_epochs=epochs)
