"""A regression beside its data."""

from collections.abc import Callable, Sequence

from minineuron.models.shared.base import Predictor
from minineuron.plot import MOST_MARKS
from minineuron.plot.axis import axis_over
from minineuron.plot.figure import Figure
from minineuron.plot.shapes import Chart, Dots, Polyline
from minineuron.plot.view import has_rows, name_features
from minineuron.support.checks import (
    Rows,
    Values,
    check_lengths,
    check_rows,
    check_vector,
    column_names,
    listed,
)
from minineuron.vectors import Matrix, transpose

STEPS = 120  # along a model's curve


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
    rows, Y = check_rows(X), target_rows(y, "y")
    check_lengths(rows, Y)
    if column_names(X):
        model.predict(X)  # only the model knows whether these are the right columns
    return Figure(
        fit_chart(model.predict, rows, Y, name_features(X, names, len(rows[0])), y_name, title)
    )


def target_rows(y: object, name: str) -> Matrix:
    """Return a row of numbers for each example, whether there is one output or several."""
    given = listed(y, name)
    return check_rows(given, name) if has_rows(given) else transpose([check_vector(given, name)])


def fit_chart(
    predict: Callable[[Matrix], object],
    rows: Matrix,
    Y: Matrix,
    names: Sequence[str],
    y_name: str,
    title: str = "",
) -> Chart:
    x_axis = axis_over(names[0], [row[0] for row in rows])
    asked = rows if len(names) > 1 else [[x_axis.value(n / STEPS)] for n in range(STEPS + 1)]
    truths, answers = transpose(Y), transpose(target_rows(predict(asked), "The predictions"))
    if len(truths) != len(answers) or len(truths) > MOST_MARKS:
        raise ValueError(
            f"The model gives {len(answers)} numbers for a row, and y has {len(truths)}. "
            f"Give the same number, up to {MOST_MARKS}."
        )
    values = [value for column in (*truths, *answers) for value in column]
    tags = [f" {n + 1}" if len(truths) > 1 else "" for n in range(len(truths))]
    if len(names) == 1:
        [across], [grid] = transpose(rows), transpose(asked)
        dots = [Dots(f"data{tag}", list(zip(across, ys))) for tag, ys in zip(tags, truths)]
        lines = [Polyline(f"model{tag}", list(zip(grid, ys))) for tag, ys in zip(tags, answers)]
        return Chart(title, x_axis, axis_over(y_name, values), dots, lines)
    true, predicted = (axis_over(f"{side} {y_name}", values) for side in ("true", "predicted"))
    dots = [
        Dots(f"output{tag}" if tag else "rows", list(zip(truth, answer)))
        for tag, truth, answer in zip(tags, truths, answers)
    ]
    diagonal = Polyline("a perfect fit", [(true.start, true.start), (true.end, true.end)], "faint")
    return Chart(title, true, predicted, dots, [diagonal])
