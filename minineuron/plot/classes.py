"""Pictures of classes: the rows, and the regions that any classifier gives to each class."""

import copy
import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from minineuron.backprop import Layer
from minineuron.gates import Neuron
from minineuron.models.dual import DualPerceptron
from minineuron.models.lvq import LVQ
from minineuron.models.mlp import MLPClassifier
from minineuron.models.network import Network
from minineuron.models.shared.base import Model
from minineuron.models.shared.outputs import Predictor, as_rows, check_numbers
from minineuron.models.shared.single_unit import SingleUnit
from minineuron.perceptron import Line
from minineuron.plot.figure import Figure
from minineuron.plot.projection import of_scores, segment, why_unseen
from minineuron.plot.shapes import MOST_MARKS, Chart, Point, Polyline, Shading
from minineuron.plot.view import Marked, View, view_of
from minineuron.rounding import argmax
from minineuron.support import text
from minineuron.support.checks import Rows, Values, check_rows
from minineuron.support.labels import Label, are_measurements, check_labels
from minineuron.vectors import Matrix, Vector

FAITHFUL = 0.95  # regions are drawn only if they give the model's answer under this share of rows
PROBABILITIES = 0.6, 0.75, 0.9  # where the shade deepens
ROWS_TO_CHOOSE_BY = 1000
LEAST_PROBABILITY = 1e-12  # stands in for 0, which has no logarithm


class Answers(NamedTuple):
    labels: Sequence[Label]
    probabilities: Matrix = ()  # of each class, for each row, if the model has them


Labeller = Predictor | Network | Callable[[Vector], Label | Values]
Ask = Callable[[Matrix], Answers]
Marks = tuple[Marked, str]  # rows to outline, and what they are called


def scatter(
    X: Rows, y: Values | None = None, names: Sequence[str] | None = None, title: str = ""
) -> Figure:
    """Draw the rows, with a mark for each class. `names` are the features'."""
    view = view_of(X, y, names)
    if len(view.names) == 1 and len(view.classes) > MOST_MARKS and are_measurements(view.labels):
        pairs = [[*row, float(target)] for row, target in zip(view.rows, view.labels)]
        view = view_of(pairs, None, [*view.names, "y"])
    return Figure(Chart(title, *view.axes(), view.dots(), notes=view.plane.notes))


def regions(
    model: Labeller,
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
    chart = regions_chart(model, best_view([model], view_of(X, y, names, model)), title)
    shape, height = (chart.x.end - chart.x.start) / (chart.y.end - chart.y.start), chart.size[1]
    if 0.8 < shape < 1.4:  # the axes nearly share a scale, so let a circle be round
        chart = replace(chart, size=(round(shape * height), height))
    return Figure(chart)


def best_view(models: Sequence[Labeller], view: View) -> View:
    """Keep to two of the features if they show these models truly, or else follow the last one."""
    if len(view.names) <= 2:
        return view
    asks, enough = [asking(model, view) for model in models], FAITHFUL * len(view.rows)
    if all(_agreeing(ask, view, ask(view.rows).labels) >= enough for ask in asks):
        return view
    rows = view.sample(ROWS_TO_CHOOSE_BY).rows
    found = scores(models[-1], rows, asks[-1](rows))
    return replace(view, plane=of_scores(rows, found, view.names))


def _agreeing(ask: Ask, view: View, answers: Sequence[Label]) -> int:
    """Count the rows that would lie on the colour of the model's answer for them."""
    under = ask(view.plane.lift(view.points())).labels
    return sum(colour == answer for colour, answer in zip(under, answers))


def regions_chart(model: Labeller, view: View, title: str, marks: Marks | None = None) -> Chart:
    ask = asking(copy.copy(model), view)  # a copy, which a later fit cannot change
    answers, probabilities = ask(view.rows)
    view = view.including(answers)
    marked, meaning = marks or marked_rows(model, view)
    x, y = view.axes([view.flatten(*pair) for pair in marked])
    chart = Chart(title, x, y, view.dots(marked, answers), marked=meaning)

    notes, rows = list(view.plane.notes), len(view.rows)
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
    elif isinstance(model, Network) and (first := model.layers[0]).activation == "step":
        edges = (segment(unit, view.plane, x, y) for unit in zip(first.weights, first.biases))
        lines = [Polyline("a unit's line", ends, "faint") for ends in edges if ends]
    index_of = {label: index for index, label in enumerate(view.classes)}

    def at(points: list[Point]) -> list[tuple[int | None, float]]:
        labels, rows = ask(view.plane.lift(points))
        return list(zip(map(index_of.get, labels), map(max, rows) if rows else [1.0] * len(points)))

    shading = Shading(at, PROBABILITIES, "probability") if probabilities else Shading(at)
    return replace(chart, lines=lines, notes=notes, shading=shading)


def asking(model: Labeller, view: View) -> Ask:
    """Models that have no labels of their own number the classes of y from 0."""
    match model:
        case MLPClassifier():
            return lambda rows: _likeliest(model.predict_proba(rows), model.classes_)
        case Predictor():
            return lambda rows: Answers(
                check_labels(model.predict(rows), "The predictions"),
                check_rows(model.predict_proba(rows)) if hasattr(model, "predict_proba") else (),
            )
        case Network():
            return _asking_network(model, view.classes)
        case Neuron():
            return lambda rows: Answers(_likeliest([[model(r)] for r in rows], view.classes).labels)
    if not callable(model):
        raise ValueError(f"{model!r:.60} is not a classifier. Give the model first, then X and y.")
    return _asking_function(model, view)


def line_of(model: object) -> Line | None:
    """Return a model's boundary in the units of X, if it is a straight one."""
    match model:
        case Neuron():
            return list(model.weights), model.bias
        case Network(layers=[Layer([weights], [bias], rule)]) if rule not in ("identity", "relu"):
            return list(weights), bias
        case SingleUnit() if model.is_linear():
            return model.boundary()
    return None


def marked_rows(model: object, view: View) -> Marks:
    """Return the rows that a model is made of."""
    match model:
        case LVQ():
            return list(zip(model.prototypes_, model.prototype_labels_)), "prototypes"
        case DualPerceptron():
            support = set(map(tuple, model.neuron_.support))
            pairs = zip(zip(view.rows, view.labels), model.inputs_.points(view.rows))
            if found := [pair for pair, point in pairs if tuple(point) in support]:
                return found, "support rows"
    return [], ""


def scores(model: Labeller, rows: Matrix, answers: Answers) -> Matrix:
    """Return a number for each class, as nearly a straight line in the features as can be had."""
    if hasattr(model, "decision_function"):
        found = check_numbers(rows, model.decision_function(rows))
        return [row if len(row) > 1 else [0.0, *row] for row in found]
    if answers.probabilities:
        return [[math.log(max(p, LEAST_PROBABILITY)) for p in ps] for ps in answers.probabilities]
    classes = sorted(set(answers.labels))
    return [[float(label == chosen) for chosen in classes] for label in answers.labels]


def _likeliest(outputs: Matrix, classes: Sequence[Label]) -> Answers:
    """One output is the probability of the second class."""
    rows = [row if len(row) > 1 else [1 - row[0], *row] for row in outputs]
    choices = classes if len(classes) == len(rows[0]) else range(len(rows[0]))
    return Answers([choices[argmax(row)] for row in rows], rows)


def _asking_network(network: Network, classes: Sequence[Label]) -> Ask:
    last = network.layers[-1].activation
    probable = last == "softmax" or (last == "sigmoid" and network.sizes[-1] == 1)
    bipolar = last in ("tanh", "bipolar_sigmoid") or (last == "identity" and classes == [-1, 1])

    def ask(rows: Matrix) -> Answers:
        outputs: Matrix = network.outputs(network.check_inputs(rows))
        if bipolar:
            outputs = [[(output + 1) / 2 for output in row] for row in outputs]
        answers = _likeliest(outputs, classes)
        return answers if probable else Answers(answers.labels)

    return ask


def _asking_function(function: Callable[[Vector], Any], view: View) -> Ask:
    """A function may give a label, the probability of the second class, or a list of them all."""
    given = as_rows([function(list(row)) for row in view.rows])
    # Floats are labels if y has them. But a sigmoid may give just 0.0 and 1.0 for every row, and
    # still have fractions to give between the rows.
    floats = {first for first, *_ in given if isinstance(first, float)}
    if len(given[0]) == 1 and floats <= set([] if view.classes == [0, 1] else view.classes):
        return lambda rows: Answers(check_labels(map(function, rows), "The outputs"))

    def ask(rows: Matrix) -> Answers:
        outputs = check_rows(as_rows(list(map(function, rows))), "The outputs")
        if wild := [value for row in outputs for value in row if not 0 <= value <= 1]:
            raise ValueError(
                f"The function gave {wild[0]:g}, which is neither a label in y nor a probability. "
                "Return a label, or a number from 0 to 1."
            )
        return _likeliest(outputs, view.classes)

    return ask
