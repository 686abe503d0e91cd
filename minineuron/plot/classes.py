"""Pictures of classes: the rows themselves, and the regions that a model gives to each class."""

import copy
from collections.abc import Sequence
from dataclasses import replace

from minineuron.models.shared.base import Model
from minineuron.plot import projection
from minineuron.plot.answers import AnyClassifier, Ask, asking, line_of, marked_rows, scores
from minineuron.plot.figure import Figure
from minineuron.plot.projection import segment, why_unseen
from minineuron.plot.shapes import MOST_MARKS, Chart, Point, Polyline, Shading
from minineuron.plot.view import View, view_of
from minineuron.support import text
from minineuron.support.checks import Rows, Values
from minineuron.support.labels import Label, are_measurements

FAITHFUL = 0.95  # regions are drawn only if they give the model's answer under this share of rows
PROBABILITIES = 0.6, 0.75, 0.9  # where the shade deepens
ROWS_TO_CHOOSE_BY = 1000


def scatter(
    X: Rows, y: Values | None = None, names: Sequence[str] | None = None, title: str = ""
) -> Figure:
    """Draw the rows, with a mark for each class. `names` are the features'."""
    view = view_of(X, y, names)
    if len(view.names) == 1 and len(view.classes) > MOST_MARKS and are_measurements(view.labels):
        pairs = [[*row, float(target)] for row, target in zip(view.rows, view.labels)]
        view = view_of(pairs, None, [*view.names, "y"])
    return Figure(Chart(title, *view.axes(), view.dots(), notes=view.notes()))


def regions(
    model: AnyClassifier,
    X: Rows,
    y: Values,
    names: Sequence[str] | None = None,
    title: str = "Decision regions",
) -> Figure:
    """Draw the rows over what the model predicts at each point, and ring those it gets wrong.

    The model is anything with `predict`, a Network, a Neuron, or a function of one row.
    A linear model also gets its line; the dual, its support rows; LVQ, its prototypes.
    """
    if isinstance(model, Model) and model.role != "classifier":
        raise ValueError("This model has no classes. Use plot.fit, or for a SOM, plot.map_labels.")
    return Figure(regions_chart(model, best_view([model], view_of(X, y, names, model)), title))


def best_view(models: Sequence[AnyClassifier], view: View) -> View:
    """Keep to two of the features if they show these models truly, or else follow the last one."""
    if len(view.names) <= 2:
        return view
    asks, enough = [asking(model, view) for model in models], FAITHFUL * len(view.rows)
    if all(_agreeing(ask, view, ask(view.rows).labels) >= enough for ask in asks):
        return view
    rows = view.sample(ROWS_TO_CHOOSE_BY).rows
    found = scores(models[-1], rows, asks[-1](rows))
    return replace(view, plane=projection.of_scores(rows, found, view.names))


def _agreeing(ask: Ask, view: View, answers: Sequence[Label]) -> int:
    """Count the rows that would lie on the colour of the model's answer for them."""
    under = ask(view.plane.lift(view.points())).labels
    return sum(colour == answer for colour, answer in zip(under, answers))


def regions_chart(model: AnyClassifier, view: View, title: str) -> Chart:
    ask = asking(copy.copy(model), view)  # a copy, which a later fit cannot change
    answers, probabilities = ask(view.rows)
    view = view.including(answers)
    marked, meaning = marked_rows(model, view)
    x, y = view.axes([view.flatten(*pair) for pair in marked])
    chart = Chart(title, x, y, view.dots(marked, answers), marked=meaning)

    notes, rows = view.notes(), len(view.rows)
    misled = rows - _agreeing(ask, view, answers) if len(view.names) > 2 else 0
    share = f"{text.count(misled, 'row')} of {rows:,}"
    if rows - misled < FAITHFUL * rows:
        why = f"on this plane they would contradict the model for {share}"
        return replace(chart, notes=[f"{notes[0]} No regions are drawn: {why}."])
    if misled:
        notes[0] += f" For {share}, the shade underneath is not the model's answer."

    lines = []
    if line := line_of(model):
        if ends := segment(line, view.plane, x, y):
            lines.append(Polyline("boundary", ends, "bold"))
        else:
            notes.append(why_unseen(line))
    index_of = {label: index for index, label in enumerate(view.classes)}

    def at(points: list[Point]) -> list[tuple[int | None, float]]:
        labels, rows = ask(view.plane.lift(points))
        return list(zip(map(index_of.get, labels), map(max, rows) if rows else [1.0] * len(points)))

    shading = Shading(at, PROBABILITIES, "probability") if probabilities else Shading(at)
    return replace(chart, lines=lines, notes=notes, shading=shading)
