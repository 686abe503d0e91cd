"""Asking any kind of classifier the same question: which class, and with what probability?"""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from minineuron.gates import Neuron
from minineuron.models.dual import DualPerceptron
from minineuron.models.lvq import LVQ
from minineuron.models.mlp import MLPClassifier
from minineuron.models.network import Network
from minineuron.models.shared.base import Predictor
from minineuron.models.shared.single_unit import SingleUnit
from minineuron.perceptron import Line
from minineuron.plot.view import Marked, View, has_rows
from minineuron.rounding import argmax
from minineuron.support.checks import Values, check_rows, listed
from minineuron.support.labels import Label, check_labels
from minineuron.vectors import Matrix, Vector

AnyClassifier = Predictor | Network | Callable[[Vector], Label | Values]

LEAST_PROBABILITY = 1e-12  # stands in for 0, which has no logarithm


class Answers(NamedTuple):
    labels: Sequence[Label]
    probabilities: Matrix = ()  # of each class, for each row, if the model has them


Ask = Callable[[Matrix], Answers]


def asking(model: AnyClassifier, view: View) -> Ask:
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
            return lambda rows: Answers([_choices(view.classes, 2)[model(row)] for row in rows])
    if not callable(model):
        raise ValueError(f"{model!r:.60} is not a classifier. Give the model first, then X and y.")
    return _asking_function(model, view)


def line_of(model: object) -> Line | None:
    """Return a model's boundary in the units of X, if it is a straight one."""
    match model:
        case Neuron():
            return list(model.weights), model.bias
        case SingleUnit() if model.is_linear():
            return model.boundary()
    return None


def marked_rows(model: object, view: View) -> tuple[Marked, str]:
    """Return the rows that a model is made of, and what they are called."""
    match model:
        case LVQ():
            return list(zip(model.prototypes_, model.prototype_labels_)), "prototypes"
        case DualPerceptron():
            support = set(map(tuple, model.neuron_.support))
            pairs = zip(zip(view.rows, view.labels), model.inputs_.points(view.rows))
            if found := [pair for pair, point in pairs if tuple(point) in support]:
                return found, "support rows"
    return [], ""


def scores(model: AnyClassifier, rows: Matrix, answers: Answers) -> Matrix:
    """Return a number for each class, as nearly a straight line in the features as can be had."""
    if hasattr(model, "decision_function"):
        found = listed(model.decision_function(rows), "The scores")
        return check_rows(found if has_rows(found) else [[0.0, score] for score in found])
    if answers.probabilities:
        return [[math.log(max(p, LEAST_PROBABILITY)) for p in ps] for ps in answers.probabilities]
    classes = sorted(set(answers.labels))
    return [[float(label == chosen) for chosen in classes] for label in answers.labels]


def _choices(classes: Sequence[Label], count: int) -> Sequence[Label]:
    return classes if len(classes) == count else range(count)


def _likeliest(outputs: Matrix, classes: Sequence[Label]) -> Answers:
    """One output is the probability of the second class."""
    rows = [row if len(row) > 1 else [1 - row[0], *row] for row in outputs]
    choices = _choices(classes, len(rows[0]))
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
    outputs = [function(list(row)) for row in view.rows]
    if has_rows(outputs):
        return lambda rows: _probable(check_rows(map(function, rows), "The outputs"), view)
    if _are_probabilities(check_labels(outputs, "The outputs"), view.classes):
        return lambda rows: _probable(check_rows([[function(row)] for row in rows]), view)
    return lambda rows: Answers(check_labels(map(function, rows), "The outputs"))


def _are_probabilities(outputs: Sequence[Label], classes: Sequence[Label]) -> bool:
    floats = {value for value in outputs if isinstance(value, float)}
    if any(not value.is_integer() for value in floats - set(classes)):
        return True
    # A sigmoid may be saturated on every row, and still have fractions to give between them.
    could_be_labels = floats <= set(classes) and classes != [0, 1]
    return bool(floats) and len(classes) == 2 and set(outputs) <= {0, 1} and not could_be_labels


def _probable(outputs: Matrix, view: View) -> Answers:
    for row in outputs:
        if min(row) < 0 or max(row) > 1:
            raise ValueError(
                f"The function gave {max(row, key=lambda p: abs(p - 0.5)):g}, which is neither a "
                "label in y nor a probability. Return a label, or a number from 0 to 1."
            )
    return _likeliest(outputs, view.classes)
