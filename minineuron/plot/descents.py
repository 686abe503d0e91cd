"""A run of gradient descent as a path through the weights, with the loss that it was going down."""

import random
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from minineuron.backprop import forward, mean_loss
from minineuron.models.adaline import Adaline
from minineuron.models.perceptron import Perceptron
from minineuron.models.shared.flat import flatten, unflatten
from minineuron.models.shared.mlp_base import MLPBase
from minineuron.plot.replay import Replay, every_epoch, first_updates
from minineuron.plot.wiring import hidden_names
from minineuron.quick_forms import affine
from minineuron.support.labels import Label, labels_for
from minineuron.vectors import Matrix, Vector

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


def descent_of(model: object, rows: Matrix, y: list[Any], features: list[str]) -> Descent:
    match model:
        case Adaline() | Perceptron():
            run = _of_unit(model, rows, labels_for(rows, y), features)
        case MLPBase():
            run = _of_mlp(model, rows, y, features)
        case _:
            raise ValueError(
                "A loss surface needs an Adaline, a Perceptron or an MLP, not "
                f"{type(model).__name__}. Give one of those, or a dict of them."
            )
    scaled = ["The weights are for standardised features."] if model.standardize else []
    return run._replace(notes=[*scaled, *run.notes])


def _of_unit(
    model: Adaline | Perceptron, rows: Matrix, labels: list[Label], features: list[str]
) -> Descent:
    run = every_epoch(model, rows, labels)
    neurons = [then.line() for then in run.copies.values()]
    path = [[*neuron.weights, neuron.bias] for neuron in neurons]
    by_update = bool(run.failure) or run.training.updates <= MOST_UPDATES
    if by_update:
        updates = first_updates(model, rows, labels, MOST_UPDATES)
        path[1:] = [[*update.after[0], update.after[1]] for update in updates]
    unit, points = run.model, run.model.inputs_.points(rows)
    targets = unit.targets(labels)[1]
    return Descent(
        path=path,
        loss=lambda values: unit.mean_loss((list(values[:-1]), values[-1]), points, targets),
        names=[*(f"weight of {name}" for name in features), "bias"],
        weights=len(features),
        dots="updates" if by_update else "epochs",
        diverged=bool(run.failure),
        bowl=isinstance(model, Adaline) and model.activation == "identity",
    )


def _of_mlp(model: MLPBase, rows: Matrix, y: list[Any], features: list[str]) -> Descent:
    trial = model.copy_for(y)
    copies = Replay(trial).read(trial.events(rows, y)).copies
    net, layers = trial.network_, trial.network_.layers
    path = [flatten(then.network_.layers) for then in copies.values()]
    notes = []
    if len(rows) > (most := max(FEWEST_ROWS, MOST_WORK // len(path[0]))):
        notes.append(f"The loss is for {most:,} of the {len(rows):,} rows.")
        some = random.Random(0).sample(range(len(rows)), most)
        rows, y = [rows[index] for index in some], [y[index] for index in some]
    points, targets = trial.batch(rows, y)

    def loss(values: Vector) -> float:
        net_inputs, activations = forward(unflatten(list(values), layers), points, affine)
        return mean_loss(net_inputs, activations[-1], targets, layers[-1].activation, net.loss_name)

    hidden = [hidden_names(net, depth) for depth in range(1, len(layers))]
    columns = [features, *hidden, [f"o{unit + 1}" for unit in range(net.sizes[-1])]]
    pairs = [(a, b) for before, after in pairwise(columns) for b in after for a in before]
    names = [f"weight from {a} to {b}" for a, b in pairs]
    names += [f"bias of {unit}" for units in columns[1:] for unit in units]
    return Descent(path, loss, names, len(pairs), "some of the epochs", notes=notes)
