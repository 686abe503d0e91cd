"""The loss as a landscape over two weights, with the path that training took across it."""

import math
import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import pairwise, product, takewhile
from typing import Any, NamedTuple

from minineuron.backprop import forward, mean_loss
from minineuron.models.adaline import Adaline
from minineuron.models.network import flatten, unflatten
from minineuron.models.perceptron import Perceptron
from minineuron.models.shared.base import Model
from minineuron.models.shared.mlp_base import MLPBase
from minineuron.plot.axis import Axis, axis_over
from minineuron.plot.figure import Figure
from minineuron.plot.replay import Replay, evenly, every_epoch, first_updates
from minineuron.plot.shapes import Caption, Chart, Point, Polyline, Shading
from minineuron.plot.view import name_features
from minineuron.plot.wiring import hidden_names
from minineuron.quick_forms import affine, sumprod
from minineuron.support import text
from minineuron.support.checks import Rows, Values, check_rows, listed
from minineuron.support.labels import Label, labels_for
from minineuron.vectors import Matrix, Vector, transpose

MOST_UPDATES = 600  # that each get a point; a longer run has one for each epoch
MOST_WORK, FEWEST_ROWS = 100_000, 50  # rows times weights, for one value of an MLP's loss
MOST_PATHS = 6
RUNAWAY = 10  # a diverging path is cut where its loss passes this many times the first
CONTOURS = 8
CELLS = 16  # along each side of the grid on which the loss is worked out; even
SURVEY = list(product(range(41), repeat=2))

Height = Callable[[Point], float]


class Descent(NamedTuple):
    path: Matrix  # all the weights and biases, in the units trained on
    loss: Callable[[Vector], float]
    names: Sequence[str]  # of those weights and biases
    weights: int  # how many of them come before the biases
    dots: str  # what the points of the path are
    diverged: bool = False
    bowl: bool = False  # the loss is a quadratic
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
    first = _shared(list(runs.values()))
    runs = {name: _cut_short(run) for name, run in runs.items()}
    # The last step of a run that has diverged is left to shoot out of the window.
    calm = [values for run in runs.values() for values in run.path[: -1 if run.diverged else None]]
    best = min(reversed([calm[i] for i in evenly(len(calm), 200)]), key=first.loss)
    across, up = _furthest_moved(first, calm)

    def height(point: Point) -> float:
        values = list(best)
        values[across], values[up] = point
        return first.loss(values)

    def window(points: Sequence[Point]) -> list[Axis]:
        return [
            axis_over(first.names[weight], values, pad=0.25)
            for weight, values in zip((across, up), transpose(points))
        ]

    stops = [(values[across], values[up]) for values in calm]
    bottom = _bottom(height, *window(stops)) if first.bowl else []
    x_axis, y_axis = window(stops + bottom)
    paths = {name: [(v[across], v[up]) for v in run.path] for name, run in runs.items()}
    starts = dict.fromkeys(path[0] for path in paths.values())
    lines = [Polyline(_ending(name, runs[name]), path, "path") for name, path in paths.items()]
    chart = Chart(
        title,
        x_axis,
        y_axis,
        lines=[*lines, Polyline("lowest loss", bottom, "bold")] if bottom else lines,
        notes=[" ".join(_notes(runs, best, {across, up}))],
        shading=_contours(height, x_axis, y_axis, 2 if first.bowl else CELLS),
        captions=[Caption((x, y_axis.value(y_axis.place(y) - 0.07)), "start") for x, y in starts],
    )
    return Figure(chart)


def _descent_of(model: object, rows: Matrix, y: list[Any], features: list[str]) -> Descent:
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


def _shared(runs: Sequence[Descent]) -> Descent:
    """Return the first run, if the others are on the same surface."""
    first = runs[0]
    probe = [0.1 * (1 + index % 7) for index in range(len(first.names))]
    for run in runs[1:]:
        if run.names != first.names or not math.isclose(run.loss(probe), first.loss(probe)):
            raise ValueError(
                "These models have different losses, so they cannot share a surface. "
                "Vary only how they descend, such as the learning_rate, or draw them one by one."
            )
    return first


def _ending(name: str, run: Descent) -> str:
    return name if run.diverged else f"{name}, to loss {text.number(run.loss(run.path[-1]), 3)}"


def _cut_short(run: Descent) -> Descent:
    """End a diverging path where it runs away."""
    if not run.diverged:
        return run
    limit = RUNAWAY * run.loss(run.path[0])
    calm = list(takewhile(lambda values: run.loss(values) <= limit, run.path))
    return run._replace(path=run.path[: len(calm) + 1])


def _furthest_moved(run: Descent, stops: Matrix) -> list[int]:
    """Choose two weights to draw. One feature has only a weight and a bias."""
    ranges = [max(column) - min(column) for column in transpose(stops)]
    return sorted(sorted(range(max(2, run.weights)), key=lambda weight: -ranges[weight])[:2])


def _notes(runs: Mapping[str, Descent], best: Vector, shown: set[int]) -> Iterator[str]:
    first = next(iter(runs.values()))
    kinds = {run.dots for run in runs.values()}
    yield f"The dots are {kinds.pop() if len(kinds) == 1 else 'updates or, on a long run, epochs'}."
    yield from first.notes
    others = [weight for weight in range(len(best)) if weight not in shown]
    if len(others) == 1:
        yield f"The {first.names[others[0]]} is held at {text.number(best[others[0]], 3)}."
    elif others:
        yield f"The other {len(others):,} weights and biases are held where the loss was lowest."
    if others:
        yield "Away from there, a path's own loss is not the shade under it."
    if lost := [name for name, run in runs.items() if run.diverged]:
        yield f"Diverged: {text.some(lost)}." if len(runs) > 1 else "It diverged."


def _grid(height: Height, x: Axis, y: Axis, cells: int) -> Matrix:
    places = [step / cells for step in range(cells + 1)]
    return [[height((x.value(across), y.value(up))) for across in places] for up in places]


def _bottom(height: Height, x: Axis, y: Axis) -> list[Point]:
    """Return the lowest point of a quadratic bowl, by one step of Newton's method."""
    (a, south, b), (west, middle, east), (c, north, d) = _grid(height, x, y, 2)
    slope_x, slope_y = (east - west) / 2, (north - south) / 2
    xx, yy, xy = east - 2 * middle + west, north - 2 * middle + south, (a - b - c + d) / 4
    if (determinant := xx * yy - xy * xy) <= 1e-9 * xx * yy:  # a trough has no lowest point
        return []
    across, up = xy * slope_y - yy * slope_x, xy * slope_x - xx * slope_y
    return [(x.value((1 + across / determinant) / 2), y.value((1 + up / determinant) / 2))]


def _contours(height: Height, x: Axis, y: Axis, cells: int) -> Shading:
    """Each value of the loss costs a pass over the rows, so fit parabolas between a few."""
    grid = _grid(height, x, y, cells)

    def nearby(place: float) -> tuple[slice, Vector]:
        """Return three neighbouring grid lines, and each one's share in this place."""
        first = min(cells - 2, max(0, 2 * math.floor(place * cells / 2)))
        t = place * cells - first - 1
        return slice(first, first + 3), [t * (t - 1) / 2, 1 - t * t, t * (t + 1) / 2]

    def at(points: list[Point]) -> list[tuple[int, float]]:
        spots = ((*nearby(x.place(a)), *nearby(y.place(b))) for a, b in points)
        return [
            (0, sumprod(ups, [sumprod(acrosses, row[columns]) for row in grid[rows]]))
            for columns, acrosses, rows, ups in spots
        ]

    survey = sorted(v for _, v in at([(x.value(i / 40), y.value(j / 40)) for i, j in SURVEY]))
    low, high = max(0.0, survey[0]), survey[len(survey) * 95 // 100]
    # Squares make the rings of a bowl evenly spaced, and each level is then rounded for the legend.
    rises = [(high - low) * (ring / CONTOURS) ** 2 for ring in range(1, CONTOURS + 1)]
    edges = {round(low + rise, -math.floor(math.log10(rise / 3))) for rise in rises if rise > 0}
    return Shading(at, sorted(edges) or [low + 1], "loss", heights=True)
