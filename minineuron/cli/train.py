"""`train`: from a file to a fitted model, an honest score, and a picture."""

import argparse
import json
import shutil
import sys
from typing import Any, get_args

import minineuron as mn  # a run imports only the models that it needs
from minineuron.cli import console
from minineuron.cli.console import check_output, deliver, play, progress, say, tell, tell_notes
from minineuron.cli.reading import add_data
from minineuron.cli.report import Report
from minineuron.cli.settings import UNITS, add_settings, affordable_epochs, configured
from minineuron.cli.target import Problem, add_columns, read_problem
from minineuron.data.load import Missing
from minineuron.datasets.drawings import image_side
from minineuron.models.mlp import MLP, MLPClassifier, MLPRegressor
from minineuron.models.shared.training import Detail
from minineuron.plot.animation import frames_of
from minineuron.plot.replay import Replay
from minineuron.support import terminal, text

EXAMPLES = """examples:
  minineuron train iris
  minineuron train digits --save digits.json
  minineuron train spirals --hidden 16,16 --svg spirals.svg
  minineuron train moons --model dual --kernel rbf
  minineuron train plants.csv --target species --save model.json
  minineuron train towns.csv --model som --target none"""

CURVE_LINES = 14  # the height of the learning curve, which is the first picture


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    units = [name for name in UNITS if name != "hebb"]
    add("--model", choices=["mlp", *units, "lvq", "som"], help="(mlp)")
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
    check_output(options.save, ".json", options.data)
    advice = "A web browser can open it."
    check_output(options.svg, ".svg", options.data, other=options.save, advice=advice)
    if options.model is None:
        options.model = "som" if options.target == "none" else "mlp"
    problem = read_problem(options, needs_target=options.model != "som")
    for line in problem.headline, _what_was_read(problem):
        (tell if options.json else say)(text.visible(line))
    tell_notes(problem.data.notes)
    width = image_side(problem.data.X) if options.width is None else options.width
    features = len(problem.data.feature_names)
    if width is not None and (width < 1 or features % width):
        raise ValueError(f"{features} features do not fold into lines of {width}. Check --width.")
    report = Report(model := _untrained(problem, options), problem, width)
    drawn = "--watch" if options.watch else "--svg" if options.svg and not width else None
    if drawn and model.role == "classifier" and not report.can_draw_classes:
        raise ValueError(f"There are too many classes for a picture. Leave out {drawn}.")

    animation = _fit(report, options)
    figures = [animation] if animation else []
    if not animation and (options.svg or not options.json):
        figures = list(report.pictures())
    # Files come before the report, so that a reader who closes the pipe does not lose them.
    if options.save:
        mn.save(model, options.save, problem.data.coding)
        tell(f"Saved the model in {options.save}.")
    if options.svg:
        deliver(figures[-1].svg(), options.svg)
        tell(f"Saved the picture in {options.svg}.")
    if options.json:
        return print(json.dumps(report.as_json()))
    for line in report.as_text().split("\n"):
        print(terminal.wrapped(line, sys.stdout))

    # On a terminal the report scrolls away, so the last screen has the score again.
    score = terminal.wrapped(report.score_line(), sys.stdout) if sys.stdout.isatty() else ""
    height = max(1, min(26, shutil.get_terminal_size().lines - 1 - len(score.splitlines())))
    for figure in figures:
        frames = figure.frames if terminal.can_redraw() else [figure]
        lines = CURVE_LINES if figure is figures[0] and not animation else height
        play([frame.text(height=lines, colour=terminal.has_colour()) for frame in frames])
    if score:
        print(score)


def _what_was_read(problem: Problem) -> str:
    names = problem.data.feature_names
    classes = f"{text.count(problem.classes, 'class', 'classes')}, " if problem.classes else ""
    features = f"{text.count(len(names), 'feature')} ({text.some(names, 4)})"
    return f"Read {text.count(len(problem.data.X), 'row')}, {classes}{features}."


def _fit(report: Report, options: argparse.Namespace) -> mn.plot.Figure | None:
    """Fit the report's model. With --watch, return the animation."""
    model, train, test, data = report.model, report.train, report.test, report.data
    detail: Detail = "epochs" if sys.stderr.isatty() or options.watch else "result"
    events = model.events(train.X, train.y, detail)
    drawn = options.watch or not options.json
    if isinstance(model, MLP) and drawn and report.other_rows == "test":
        events = model.events(train.X, train.y, detail, validation=(test.X, test.y))
    if sys.stderr.isatty():
        most = getattr(model, "model", model).max_epochs
        events = progress(events, f"{options.epochs:,}" if options.epochs else f"at most {most:,}")
    if not options.watch:
        model.follow(events, None)
        return None
    run = Replay(model)
    model.follow(run.noting(events), None)
    y = train.y if model.role or report.can_draw_classes else None
    names, y_name = data.feature_names, str(data.target_name)
    return frames_of(run, train.X, y, names, "", y_name, report.other_rows)


def _untrained(problem: Problem, options: argparse.Namespace) -> Any:
    name, regress = options.model, problem.task == "regress"
    if name == "mlp":
        return configured(MLPRegressor() if regress else MLPClassifier(), options)
    if regress and name != "som":
        raise ValueError(
            f"--model {name} predicts classes. Use --model mlp, or give --task classify."
        )
    if name not in UNITS:
        return configured(mn.SOM() if name == "som" else mn.LVQ(), options)
    epochs = affordable_epochs(name, len(problem.train))
    usual = getattr(mn, UNITS[name])(order="shuffle", standardize=True, max_epochs=epochs)
    unit, classes = configured(usual, options), {problem.data.y[row] for row in problem.train}
    return mn.OneVsRest(unit) if unit.binary and len(classes) > 2 else unit
