"""Curves: any numbers against the epochs, a run's learning curve, and a regression's fit."""

import math
from array import array
from collections.abc import Mapping, Sequence
from typing import Any

from minineuron.models.shared.outputs import Predictor, check_numbers
from minineuron.models.shared.training import Training
from minineuron.plot.figure import Figure
from minineuron.plot.shapes import MOST_MARKS, Chart, Dots, Point, Polyline, axis_over
from minineuron.plot.view import name_features
from minineuron.support import checks
from minineuron.support.checks import Rows, Values
from minineuron.vectors import Matrix, transpose

MOST_POINTS = 2000  # about four for each pixel
STEPS = 120  # along a model's curve


def curve(
    values: Values | Mapping[str, Values],
    log: bool = False,
    title: str = "",
    x_name: str = "epoch",
    y_name: str = "value",
    x: Values | None = None,
) -> Figure:
    """Draw values against epochs 1, 2, ..., or against `x`. A dict of them draws several curves.

    NaN leaves a gap, and so does 0 or less on a `log` scale.
    """
    named = values if isinstance(values, Mapping) else {"": values}
    series = {str(name): read_numbers(given, name or "values") for name, given in named.items()}
    if not any(series.values()) or len(series) > MOST_MARKS:
        raise ValueError(f"Give from 1 to {MOST_MARKS} curves, with at least one value.")
    steps = range(1, max(map(len, series.values())) + 1)
    across = list(map(float, steps)) if x is None else checks.check_vector(x, "x")
    checks.check_lengths(across, steps, ("x", "the longest curve"))

    whole = all(value.is_integer() for value in across)
    x_axis = axis_over(x_name, across, "whole" if whole else "linear", pad=0)
    heights = [value for ys in series.values() for value in ys]
    counts = all(value.is_integer() or math.isnan(value) for value in heights)
    y_name += " (log scale)" if log else ""
    y_axis = axis_over(y_name, heights, "log" if log else "whole" if counts else "linear")
    lines = [Polyline(name, _outline(across, ys)) for name, ys in series.items()]
    hidden = log and any(value <= 0 for value in heights)
    notes = ["A log scale cannot show values of 0 or less; they are gaps."] if hidden else []
    return Figure(Chart(title, x_axis, y_axis, lines=lines, notes=notes))


def learning_curve(training: Training, scaled: bool, other: str) -> Figure:
    """Draw a run's history, beside any loss on `other` rows. The targets may be `scaled`."""
    curves = {"training": training.history, other: training.validation_history}
    shown = curves if training.validation_history else training.history
    # A run that diverges, or one wild validation row, would flatten all else on a linear scale.
    highest = max(training.history[-1:] + training.validation_history)
    log = training.measure == "loss" and highest > 10 * training.history[0] > 0
    name = {"mistakes": "mistakes in the epoch", "loss": "loss, standardised" if scaled else "loss"}
    return curve(shown, log, "Learning curve", y_name=name.get(training.measure, training.measure))


def fit(
    model: Predictor,
    X: Rows,
    y: Values | Rows,
    names: Sequence[str] | None = None,
    y_name: str = "y",
    title: str = "The fit",
) -> Figure:
    """Draw a regression: its curve for one feature, or predicted against true for more."""
    if not isinstance(model, Predictor):
        raise ValueError(f"{model!r:.60} has no predict. Give the model first, then X and y.")
    rows = checks.check_rows(X)
    Y = check_numbers(rows, y)
    if checks.column_names(X):
        model.predict(X)  # only the model knows whether these are the right columns
    features = name_features(X, names, len(rows[0]))
    return Figure(fit_chart(model, rows, Y, features, y_name, title))


def fit_chart(
    model: Predictor, rows: Matrix, Y: Matrix, names: Sequence[str], y_name: str, title: str = ""
) -> Chart:
    x_axis = axis_over(names[0], [row[0] for row in rows])
    asked = rows if len(names) > 1 else [[x_axis.value(n / STEPS)] for n in range(STEPS + 1)]
    truths, answers = transpose(Y), transpose(check_numbers(asked, model.predict(asked)))
    checks.check_count("Each row of y", truths, len(answers), each="output of the model")
    checks.check_limit(len(truths), MOST_MARKS, "outputs to tell apart", "Draw some of them.")
    values = [value for column in (*truths, *answers) for value in column]
    tags = [f" {n + 1}" if len(truths) > 1 else "" for n in range(len(truths))]
    if len(names) == 1:
        [across], [grid] = transpose(rows), transpose(asked)
        dots = [Dots(f"data{tag}", list(zip(across, ys))) for tag, ys in zip(tags, truths)]
        lines = [Polyline(f"model{tag}", list(zip(grid, ys))) for tag, ys in zip(tags, answers)]
        return Chart(title, x_axis, axis_over(y_name, values), dots, lines)
    true, predicted = (axis_over(f"{side} {y_name}", values) for side in ("true", "predicted"))
    pairs = [list(zip(truth, answer)) for truth, answer in zip(truths, answers)]
    dots = [Dots(f"output{tag}" if tag else "rows", points) for tag, points in zip(tags, pairs)]
    diagonal = Polyline("a perfect fit", [(true.start, true.start), (true.end, true.end)], "faint")
    return Chart(title, true, predicted, dots, [diagonal])


def _outline(xs: Sequence[float], ys: Sequence[float]) -> list[Point]:
    """Return a curve's points. Of a long one, keep each short stretch's ends and extremes."""
    kept, size = [], math.ceil(4 * len(ys) / MOST_POINTS) if len(ys) > MOST_POINTS else 1
    for start in range(0, len(ys), size):
        shown = [i for i, y in enumerate(ys[start : start + size], start) if math.isfinite(y)]
        extremes = (pick(shown, key=ys.__getitem__) for pick in (min, max))
        kept += sorted({shown[0], shown[-1], *extremes}) if shown else [start]
    return [(xs[index], ys[index]) for index in kept]


def read_numbers(values: object, name: str) -> list[float]:
    """Return a list of floats, in which NaN and infinity are allowed."""
    items: list[Any] = checks.listed(values, name)
    try:
        return array("d", items).tolist()  # this refuses text, which float() would read
    except (TypeError, OverflowError):
        index = next((i for i, item in enumerate(items) if not hasattr(item, "__float__")), None)
        what = " has a number too large" if index is None else f"[{index}] is {items[index]!r:.60}"
        raise ValueError(f"{name}{what}. Give a number, or NaN for a gap.") from None
