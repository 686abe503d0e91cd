"""A run of gradient descent as a path through the weights, with the loss that it was going down."""

import random
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any, NamedTuple

from minineuron.backprop import forward, mean_loss
from minineuron.models.adaline import Adaline
from minineuron.models.mlp import MLPClassifier, MLPRegressor
from minineuron.models.perceptron import Perceptron
from minineuron.models.shared.flat import flatten, unflatten
from minineuron.plot.regression import target_rows
from minineuron.plot.replay import record, trace, untrained
from minineuron.plot.view import name_features
from minineuron.plot.wiring import hidden_names
from minineuron.quick_forms import dot_rows
from minineuron.support.checks import Rows, Values, check_rows, listed
from minineuron.support.labels import labels_for
from minineuron.vectors import Matrix, Vector, mean

MOST_UPDATES = 600  # that each get a point; a longer run has one for each epoch
MOST_WORK, FEWEST_ROWS = 100_000, 50  # rows times weights, for one value of an MLP's loss


class Descent(NamedTuple):
    path: Matrix  # all the weights and biases, in the units trained on
    loss: Callable[[Vector], float]
    names: Sequence[str]  # of those weights and biases
    weights: int  # how many of them come before the biases
    dots: str  # what the points of the path are
    diverged: bool = False
    bowl: bool = False  # the loss is a quadratic
    notes: Sequence[str] = ()


def descent_of(model: object, X: Rows, y: Values, names: Sequence[str] | None) -> Descent:
    rows = check_rows(X)
    features = name_features(X, names, len(rows[0]))
    if isinstance(model, (Adaline, Perceptron)):
        run = _of_unit(model, rows, y, features)
    elif isinstance(model, (MLPClassifier, MLPRegressor)):
        run = _of_mlp(model, rows, listed(y, "y"), features)
    else:
        raise ValueError(
            f"A loss surface needs an Adaline, a Perceptron or an MLP, not {type(model).__name__}. "
            "Give one of those, or a dict of them."
        )
    scaled = ["The weights are for standardised features."] if model.standardize else []
    return run._replace(notes=[*scaled, *run.notes])


def _of_unit(model: Adaline | Perceptron, rows: Matrix, y: Values, features: list[str]) -> Descent:
    labels = labels_for(rows, y)
    run = trace(replace(model), rows, labels, MOST_UPDATES)
    points = run.inputs.points(rows)
    by_update = len(run.updates) <= MOST_UPDATES or run.diverged
    lines = [run.start, *([update.line for update in run.updates] if by_update else run.epochs)]
    targets = run.targets

    def loss(values: Vector) -> float:
        *weights, bias = values
        if isinstance(model, Adaline):
            return model.mean_loss((weights, bias), points, targets)
        # The perceptron criterion: how far the wrong rows are on the wrong side.
        [sums] = dot_rows([weights], points)
        return mean([max(0.0, -sign * (total + bias)) for total, sign in zip(sums, targets)])

    return Descent(
        path=[[*weights, bias] for weights, bias in lines],
        loss=loss,
        names=[*(f"weight of {name}" for name in features), "bias"],
        weights=len(features),
        dots="updates" if by_update else "epochs",
        diverged=run.diverged,
        bowl=isinstance(model, Adaline) and model.activation == "identity",
    )


def _of_mlp(
    model: MLPClassifier | MLPRegressor, rows: Matrix, y: list[Any], features: list[str]
) -> Descent:
    recorder = record(model, rows, y)
    fitted, stages = (
        recorder.model,
        [untrained(model, rows, y), *recorder.snapshots.values(), recorder.model],
    )
    net, layers = fitted.network_, fitted.network_.layers
    path = [flatten(each.network_.layers) for each in stages]
    notes = []
    if len(rows) > (most := max(FEWEST_ROWS, MOST_WORK // len(path[0]))):
        notes.append(f"The loss is for {most:,} of the {len(rows):,} rows.")
        some = random.Random(0).sample(range(len(rows)), most)
        rows, y = [rows[index] for index in some], [y[index] for index in some]
    points = fitted.inputs_.points(rows)
    if isinstance(fitted, MLPClassifier):
        targets = fitted.targets(y)
    else:
        targets = fitted.target_.scale(target_rows(y, "y"))

    def loss(values: Vector) -> float:
        net_inputs, activations = forward(unflatten(list(values), layers), points)
        return mean_loss(net_inputs, activations[-1], targets, layers[-1].activation, net.loss_name)

    hidden = [hidden_names(net, depth) for depth in range(1, len(layers))]
    columns = [features, *hidden, [f"o{unit + 1}" for unit in range(net.sizes[-1])]]
    pairs = [(a, b) for before, after in pairwise(columns) for b in after for a in before]
    names = [f"weight from {a} to {b}" for a, b in pairs]
    names += [f"bias of {unit}" for units in columns[1:] for unit in units]
    return Descent(path, loss, names, len(pairs), "some of the epochs", notes=notes)
