"""The loss as a landscape over two weights, with the path that training took across it."""

import math
import random
from collections.abc import Callable, Mapping, Sequence
from heapq import nlargest
from itertools import pairwise, takewhile
from typing import Any, NamedTuple

from minineuron.models.adaline import Adaline
from minineuron.models.network import flatten, loss_of, unflatten
from minineuron.models.perceptron import Perceptron
from minineuron.models.shared.base import Model
from minineuron.models.shared.mlp_base import MLPBase
from minineuron.plot.figure import Figure
from minineuron.plot.networks import unit_names
from minineuron.plot.replay import Replay, evenly, every_epoch, first_updates
from minineuron.plot.shapes import Axis, Chart, Point, Polyline, Shading, axis_over
from minineuron.plot.view import name_features
from minineuron.quick_forms import affine, sumprod
from minineuron.support import text
from minineuron.support.checks import Rows, Values, check_rows, listed
from minineuron.support.labels import labels_for
from minineuron.vectors import Matrix, Vector, transpose

MOST_UPDATES = 600  # that each get a point; a longer run has one for each epoch
MOST_WORK, FEWEST_ROWS = 100_000, 50  # rows times weights, for one value of an MLP's loss
MOST_PATHS = 6
RUNAWAY = 10  # a diverging path is cut where its loss passes this many times the first
CONTOURS = 8
CELLS = 16  # along each side of the grid on which the loss is worked out; even


class Descent(NamedTuple):
    path: Matrix  # all the weights and biases, in the units trained on
    loss: Callable[[Vector], float]
    names: Sequence[str]  # of those weights and biases
    weights: int  # how many of them come before the biases
    diverged: bool = False
    notes: Sequence[str] = ()


def loss_surface(
    model: Model | Mapping[str, Model],
    X: Rows,
    y: Values,
    names: Sequence[str] | None = None,
    title: str = "The loss, and the path of descent",
) -> Figure:
    """Train a copy of the model, and draw its path. A dict of models draws a path for each."""
    models = model if isinstance(model, Mapping) else {"path": model}
    if not 1 <= len(models) <= MOST_PATHS:
        raise ValueError(f"Give from 1 to {MOST_PATHS} models.")
    rows = check_rows(X)
    features = name_features(X, names, len(rows[0]))
    targets: list[Any] = listed(y, "y")
    if len(models) > 1 and any(isinstance(each, MLPBase) for each in models.values()):
        raise ValueError(
            "A slice through one MLP's many weights says nothing true of another's path. "
            "Draw them one by one, or compare their losses with plot.curve."
        )
    runs = {str(name): _descent_of(each, rows, targets, features) for name, each in models.items()}
    first, *others = runs.values()
    probe = [0.1 * (1 + index % 7) for index in range(len(first.names))]
    if not all(math.isclose(run.loss(probe), first.loss(probe)) for run in others):
        raise ValueError(
            "These models have different losses, so they cannot share a surface. "
            "Vary only how they descend, such as the learning_rate, or draw them one by one."
        )
    # The last step of a run that has diverged is left to shoot out of the window.
    calm = [values for run in runs.values() for values in run.path[: -1 if run.diverged else None]]
    best = min(reversed([calm[i] for i in evenly(len(calm), 200)]), key=first.loss)
    # The axes are the weights that moved furthest. One feature has only a weight and a bias.
    histories = transpose(calm)
    moved = [max(history) - min(history) for history in histories]
    across, up = sorted(nlargest(2, range(max(2, first.weights)), key=moved.__getitem__))

    def height(point: Point) -> float:
        values = list(best)
        values[across], values[up] = point
        return first.loss(values)

    x_axis, y_axis = (axis_over(first.names[w], histories[w], pad=0.3) for w in (across, up))
    lines = []
    for name, run in runs.items():
        ending = "" if run.diverged else f", to loss {text.number(run.loss(run.path[-1]), 3)}"
        lines.append(Polyline(name + ending, [(v[across], v[up]) for v in run.path], "path"))
    notes = list(first.notes)
    if any(getattr(each, "standardize", False) for each in models.values()):
        notes.append("The weights are for standardised features.")
    if held := [name for weight, name in enumerate(first.names) if weight not in (across, up)]:
        notes.append(f"These are held where the loss was lowest: {text.some(held, 2)}.")
        notes.append("Away from there, a path's own loss is not the shade under it.")
    if lost := [name for name, run in runs.items() if run.diverged]:
        notes.append(f"Diverged: {text.some(lost)}." if others else "It diverged.")
    starts = sorted({(line.points[0], "start") for line in lines})
    shading = _contours(height, x_axis, y_axis)
    return Figure(Chart(title, x_axis, y_axis, (), lines, notes, shading=shading, captions=starts))


def _descent_of(model: Model, rows: Matrix, y: list[Any], features: list[str]) -> Descent:
    if isinstance(model, MLPBase):
        return _of_mlp(model, rows, y, features)
    if not isinstance(model, Adaline | Perceptron):
        raise ValueError(
            "A loss surface needs an Adaline, a Perceptron or an MLP, not "
            f"{type(model).__name__}. Give one of those, or a dict of them."
        )
    labels = labels_for(rows, y)
    run = every_epoch(model, rows, labels)
    path = [[*then.line().weights, then.line().bias] for then in run.copies.values()]
    if run.failure or run.training.updates <= MOST_UPDATES:
        updates = first_updates(model, rows, labels, MOST_UPDATES)
        path[1:] = [[*update.after[0], update.after[1]] for update in updates]
    points, targets = run.model.inputs_.points(rows), run.model.targets(labels)[1]

    def loss(values: Vector) -> float:
        return run.model.mean_loss((list(values[:-1]), values[-1]), points, targets)

    if run.failure:  # end the path where it runs away
        limit = RUNAWAY * loss(path[0])
        path = path[: 1 + len(list(takewhile(lambda values: loss(values) <= limit, path)))]
    names = [*(f"weight of {name}" for name in features), "bias"]
    return Descent(path, loss, names, len(features), bool(run.failure))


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
        return loss_of(unflatten(list(values), layers), points, targets, net.loss_name, affine)

    columns = [features, *unit_names(net)]
    pairs = [(a, b) for before, after in pairwise(columns) for b in after for a in before]
    names = [f"weight from {a} to {b}" for a, b in pairs]
    names += [f"bias of {unit}" for units in columns[1:] for unit in units]
    return Descent(path, loss, names, len(pairs), notes=notes)


def _contours(height: Callable[[Point], float], x: Axis, y: Axis) -> Shading:
    """Each value of the loss costs a pass over the rows, so fit parabolas between a few."""
    places = [step / CELLS for step in range(CELLS + 1)]
    grid = [[height((x.value(across), y.value(up))) for across in places] for up in places]

    def nearby(place: float) -> tuple[slice, Vector]:
        """Return three neighbouring grid lines, and each one's share in this place."""
        first = min(CELLS - 2, max(0, 2 * math.floor(place * CELLS / 2)))
        t = place * CELLS - first - 1
        return slice(first, first + 3), [t * (t - 1) / 2, 1 - t * t, t * (t + 1) / 2]

    def between(point: Point) -> float:
        (columns, acrosses), (rows, ups) = nearby(x.place(point[0])), nearby(y.place(point[1]))
        return sumprod(ups, [sumprod(acrosses, row[columns]) for row in grid[rows]])

    survey = sorted(value for row in grid for value in row)
    low, high = survey[0], survey[len(survey) * 95 // 100]
    # Squares make the rings of a bowl evenly spaced, and each level is then rounded for the legend.
    rises = [(high - low) * (ring / CONTOURS) ** 2 for ring in range(1, CONTOURS + 1)]
    edges = {round(low + rise, -math.floor(math.log10(rise / 3))) for rise in rises if rise > 0}
    levels = sorted(edges) or [low + 1]
    return Shading(lambda points: [(0, between(p)) for p in points], levels, "loss", heights=True)
