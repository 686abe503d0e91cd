"""Pictures of classes: the rows themselves, and the regions that a model gives to each class."""

import copy
from collections.abc import Callable, Sequence

from minineuron.gates import Neuron
from minineuron.models.lvq import LVQ
from minineuron.models.mlp import MLPRegressor
from minineuron.models.network import Network
from minineuron.models.protocols import Predictor
from minineuron.models.som import SOM
from minineuron.plot.figure import Figure
from minineuron.plot.geometry import segment, why_unseen
from minineuron.plot.linear import line_of, support_rows
from minineuron.plot.shapes import Chart, Line, Point
from minineuron.plot.view import view_of
from minineuron.support.checks import Rows, Values
from minineuron.support.labels import Label
from minineuron.vectors import Matrix, Vector, argmax

Classifier = Predictor | Network | Callable[[Vector], Label]


def scatter(
    X: Rows, y: Values | None = None, names: Sequence[str] | None = None, title: str = ""
) -> Figure:
    """Draw the rows, with a mark for each class. `names` are the features'."""
    view = view_of(X, y, names)
    dots = view.dots()
    return Figure(Chart(title, *view.axes(dots), dots, notes=view.notes(holding=False)))


def regions(
    model: Classifier,
    X: Rows,
    y: Values,
    names: Sequence[str] | None = None,
    title: str = "Decision regions",
) -> Figure:
    """Draw the rows over what the model predicts at each point.

    The model is anything with `predict`, a Network, a Neuron, or a function of one row.
    A linear model also gets its line; the dual, its support rows; LVQ, its prototypes.
    """
    if isinstance(model, (MLPRegressor, SOM)):
        raise ValueError("This model has no classes. Use plot.fit, or for a SOM, plot.map_labels.")
    view = view_of(X, y, names, model)
    predict = _predictor(copy.copy(model), view.classes)  # a copy, which a later fit cannot change
    if not hasattr(model, "classes_"):
        view = view.including(predict(view.rows))

    marked, meaning = support_rows(model, view), "support rows"
    if isinstance(model, LVQ):
        marked, meaning = list(zip(model.prototypes_, model.prototype_labels_)), "prototypes"
    dots = view.dots(marked)
    x_axis, y_axis = view.axes(dots)

    lines, notes = [], view.notes(holding=True)
    if line := line_of(model, view):
        if ends := segment(*line, view, x_axis, y_axis):
            lines.append(Line("boundary", ends, "bold"))
        else:
            notes.append(why_unseen(line[0]))

    places = {label: place for place, label in enumerate(view.classes)}

    def classify(points: list[Point]) -> list[int | None]:
        return [places.get(label) for label in predict([view.lift(point) for point in points])]

    meaning = meaning if marked else ""
    return Figure(Chart(title, x_axis, y_axis, dots, lines, notes, meaning, classify))


def _predictor(model: Classifier, classes: Sequence[Label]) -> Callable[[Matrix], Sequence[Label]]:
    """Return a function from rows to labels. Neurons and Networks number the classes from 0."""

    def named(number: int, choices: int) -> Label:
        return classes[number] if len(classes) == choices else number

    def choose(outputs: Vector) -> Label:
        both = outputs if len(outputs) > 1 else [0.5, *outputs]
        return named(argmax(both), len(both))

    if isinstance(model, Predictor):
        return model.predict
    if isinstance(model, Network):
        return lambda rows: [choose(model.forward(row)) for row in rows]
    if isinstance(model, Neuron):
        return lambda rows: [named(model(row), 2) for row in rows]
    if not callable(model):
        raise ValueError(f"{model!r:.60} is not a model. Give the model first, then X and y.")
    return lambda rows: [model(row) for row in rows]
