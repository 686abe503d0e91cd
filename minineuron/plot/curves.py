"""Pictures of amounts: learning curves, and a regression beside its data."""

import math
from collections.abc import Mapping, Sequence
from typing import SupportsFloat

from minineuron.models.protocols import Predictor
from minineuron.plot.axis import axis_over
from minineuron.plot.figure import Figure
from minineuron.plot.shapes import MOST_MARKS, Chart, Dots, Line
from minineuron.plot.view import name_features
from minineuron.support.checks import Rows, Values, check_lengths, check_rows, check_vector, listed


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
    series = {str(name): read_amounts(given, name or "values") for name, given in named.items()}
    if not any(series.values()) or len(series) > MOST_MARKS:
        raise ValueError(f"Give from 1 to {MOST_MARKS} curves, with at least one value.")
    steps = range(1, max(map(len, series.values())) + 1)
    across = list(map(float, steps)) if x is None else check_vector(x, "x")
    check_lengths(across, steps, ("x", "the longest curve"))

    whole = all(value.is_integer() for value in across)
    x_axis = axis_over(x_name, across, "whole" if whole else "linear", pad=0)
    heights = [value for amounts in series.values() for value in amounts]
    counts = all(value.is_integer() or math.isnan(value) for value in heights)
    y_axis = axis_over(y_name, heights, "log" if log else "whole" if counts else "linear")
    lines = [Line(name, list(zip(across, amounts))) for name, amounts in series.items()]
    hidden = log and any(value <= 0 for value in heights)
    notes = ["A log scale cannot show values of 0 or less; they are gaps."] if hidden else []
    return Figure(Chart(title, x_axis, y_axis, lines=lines, notes=notes))


def read_amounts(values: object, name: str) -> list[float]:
    """Return a list of floats, in which NaN and infinity are allowed."""
    amounts = []
    for index, value in enumerate(listed(values, name)):
        if not isinstance(value, SupportsFloat):
            raise ValueError(f"{name}[{index}] is {value!r:.60}. Give a number, or NaN for a gap.")
        amounts.append(float(value))
    return amounts


def fit(
    model: Predictor,
    X: Rows,
    y: Values,
    names: Sequence[str] | None = None,
    y_name: str = "y",
    title: str = "The fit",
) -> Figure:
    """Draw a regression: its curve for one feature, or predicted against true for more."""
    rows, amounts = check_rows(X), check_vector(y, "y")
    check_lengths(rows, amounts)
    names = name_features(X, names, len(rows[0]))
    if len(names) == 1:
        across = [row[0] for row in rows]
        x_axis = axis_over(names[0], across)
        grid = [x_axis.value(step / 200) for step in range(201)]
        heights = check_vector(model.predict([[value] for value in grid]), "The predictions")
        y_axis = axis_over(y_name, amounts + heights)
        dots, line = (
            Dots("data", list(zip(across, amounts))),
            Line("model", list(zip(grid, heights))),
        )
    else:
        heights = check_vector(
            model.predict(X if hasattr(X, "columns") else rows), "The predictions"
        )
        x_axis = axis_over(f"true {y_name}", amounts + heights)
        y_axis = axis_over(f"predicted {y_name}", amounts + heights)
        diagonal = [(x_axis.start, x_axis.start), (x_axis.end, x_axis.end)]
        dots, line = (
            Dots("rows", list(zip(amounts, heights))),
            Line("a perfect fit", diagonal, "faint"),
        )
    return Figure(Chart(title, x_axis, y_axis, [dots], [line]))
