"""Curves: any numbers against the epochs, and a run's learning curve."""

import math
from array import array
from collections.abc import Mapping, Sequence
from typing import Any

from minineuron.models.shared.training import Training
from minineuron.plot import MOST_MARKS
from minineuron.plot.axis import axis_over
from minineuron.plot.figure import Figure
from minineuron.plot.shapes import Chart, Point, Polyline
from minineuron.support.checks import Values, check_lengths, check_vector, listed

MOST_STRETCHES = 500  # about one for each pixel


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
    across = list(map(float, steps)) if x is None else check_vector(x, "x")
    check_lengths(across, steps, ("x", "the longest curve"))

    whole = all(value.is_integer() for value in across)
    x_axis = axis_over(x_name, across, "whole" if whole else "linear", pad=0)
    heights = [value for ys in series.values() for value in ys]
    counts = all(value.is_integer() or math.isnan(value) for value in heights)
    y_axis = axis_over(y_name, heights, "log" if log else "whole" if counts else "linear")
    lines = [Polyline(name, _outline(across, ys)) for name, ys in series.items()]
    hidden = log and any(value <= 0 for value in heights)
    notes = ["A log scale cannot show values of 0 or less; they are gaps."] if hidden else []
    return Figure(Chart(title, x_axis, y_axis, lines=lines, notes=notes))


def learning_curve(training: Training, scaled: bool = False) -> Figure:
    """Draw a run's history, beside any validation loss. A regressor's targets may be `scaled`."""
    curves = {"training": training.history, "validation": training.validation_history}
    shown = curves if training.validation_history else training.history
    # A run that diverges, or one wild validation row, would flatten all else on a linear scale.
    highest = max(training.history[-1:] + training.validation_history)
    log = training.measure == "loss" and highest > 10 * training.history[0] > 0
    name = {"mistakes": "mistakes in the epoch", "loss": "loss, standardised" if scaled else "loss"}
    return curve(shown, log, "Learning curve", y_name=name.get(training.measure, training.measure))


def _outline(xs: Sequence[float], ys: Sequence[float]) -> list[Point]:
    """Return a curve's points. Of a long one, keep each short stretch's ends and extremes."""
    points, size = list(zip(xs, ys)), math.ceil(len(ys) / MOST_STRETCHES)
    if size <= 4:
        return points
    kept = []
    for start in range(0, len(points), size):
        stretch = range(start, min(start + size, len(points)))
        shown = [index for index in stretch if math.isfinite(ys[index])] or [start]
        extremes = (pick(shown, key=ys.__getitem__) for pick in (min, max))
        kept += sorted({shown[0], shown[-1], *extremes})
    return [points[index] for index in kept]


def read_numbers(values: object, name: str) -> list[float]:
    """Return a list of floats, in which NaN and infinity are allowed."""
    items: list[Any] = listed(values, name)
    try:
        return array("d", items).tolist()  # this refuses text, which float() would read
    except (TypeError, OverflowError):
        index = next((i for i, item in enumerate(items) if not hasattr(item, "__float__")), None)
        what = " has a number too large" if index is None else f"[{index}] is {items[index]!r:.60}"
        raise ValueError(f"{name}{what}. Give a number, or NaN for a gap.") from None
