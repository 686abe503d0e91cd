"""What each hidden unit responds to, and how the rows look to the layer that comes next."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache

from minineuron.models.network import Network
from minineuron.models.shared.mlp_base import MLPBase
from minineuron.models.shared.outputs import as_given, as_rows
from minineuron.plot import MOST_MARKS
from minineuron.plot.axis import axis_over
from minineuron.plot.classes import regions_chart
from minineuron.plot.figure import Figure
from minineuron.plot.shapes import Board, Caption, Chart, Point, Polyline, Shading
from minineuron.plot.view import View, view_of
from minineuron.plot.wiring import unit_names
from minineuron.support import text
from minineuron.support.checks import Rows, Values
from minineuron.support.labels import Label, are_measurements, check_labels
from minineuron.vectors import Matrix, transpose

MOST_UNITS, MOST_ROWS = 24, 150  # of a layer; in a thumbnail
MOST_LAYERS = 4
ACROSS, LEVELS = 4, 8
THUMBNAIL, ONE_OF_TWO = (170, 130), (264, 190)
FEW_CORNERS = 8  # so few rows are each named in the hidden units' space

Respond = Callable[[Matrix], Matrix]  # from rows to a layer's activations


def hidden_units(
    model: Network | MLPBase,
    X: Rows,
    y: Values,
    names: Sequence[str] | None = None,
    title: str = "What each hidden unit responds to",
) -> Figure:
    """Draw each unit's activation over the inputs and, for two units, the rows in their space."""
    mlp = model if isinstance(model, MLPBase) else None
    net = mlp.network_ if mlp else model
    if not isinstance(net, Network) or len(net.sizes) < 3:
        raise ValueError(
            f"{model!r:.60} has no hidden units. Give an MLP, or a Network of two layers or more."
        )
    labels = None if mlp and mlp.role == "regressor" else _classes(y)
    view = view_of(X, labels, names, model)
    net.check_inputs(view.rows)
    scale = mlp.inputs_.points if mlp else list

    def layer(depth: int) -> Respond:
        front = Network(net.layers[:depth])
        return lambda rows: front.outputs(scale(rows))

    rows: list[Sequence[Chart]] = []
    last = len(net.sizes) - 2
    for depth in range(1, min(last, MOST_LAYERS) + 1):
        tiles = _thumbnails(layer(depth), unit_names(net)[depth - 1][:MOST_UNITS], view)
        across = ACROSS if len(view.names) > 1 else ACROSS - 1
        rows += [tiles[start : start + across] for start in range(0, len(tiles), across)]
    notes = list(_notes(view))
    if max(net.sizes[1:-1]) > MOST_UNITS or last > MOST_LAYERS:
        notes.append(f"Showing up to {MOST_UNITS} units in each of up to {MOST_LAYERS} layers.")
    if net.sizes[last] == 2:
        rows.append([_hidden_space(net, layer(last)(view.rows), view, bool(labels))])
    return Figure(Board(title, rows, notes))


def _notes(view: View) -> Iterator[str]:
    if len(view.names) > 1:
        across, up = view.axes()
        yield f"A unit's panel is darker where its activation is higher: {across} across, {up} up."
        if len(view.rows) > MOST_ROWS:
            yield f"The panels are drawn for {MOST_ROWS} of the {len(view.rows):,} rows."
    if len(view.names) > 2:
        yield "The other features take the values that are typical at each point."


def _classes(y: Values) -> list[Label] | None:
    """Return each row's class, unless y is for a regression or has a row of targets for each."""
    targets = as_rows(y)
    if any(len(row) > 1 for row in targets):
        return None
    labels = check_labels(as_given(targets))
    return None if len(set(labels)) > MOST_MARKS or are_measurements(labels) else labels


def _thumbnails(respond: Respond, names: Sequence[str], view: View) -> list[Chart]:
    x, y = view.axes()
    size = THUMBNAIL if len(names) > 2 else ONE_OF_TWO
    grid = [(x.value(i / 60), y.value(j / 4)) for j in range(5) for i in range(61)]
    responses = transpose(respond([*view.plane.lift(grid), *view.rows]))
    dots = view.sample(MOST_ROWS).dots()

    @cache  # the thumbnails all begin by asking about the same points
    def activations(points: tuple[Point, ...]) -> Matrix:
        return respond(view.plane.lift(points))

    def thumbnail(unit: int, name: str) -> Chart:
        low, high = min(responses[unit]), max(responses[unit])
        if len(view.names) == 1:
            curve = Polyline("", [(at[0], value) for at, value in zip(grid[:61], responses[unit])])
            up = axis_over("", [low, high], pad=0.1)
            return Chart(name, x, up, lines=[curve], size=THUMBNAIL)
        ends = dict.fromkeys(text.number(round(end, 2), 3) for end in (low, high))
        chart = Chart(f"{name}: {' to '.join(ends)}", x, y, size=size, border="box")

        def at(points: list[Point]) -> list[tuple[int, float]]:
            return [(0, row[unit]) for row in activations(tuple(points))]

        edges = [low + (high - low or 1) * level / LEVELS for level in range(1, LEVELS)]
        return replace(chart, dots=dots, shading=Shading(at, edges, heights=True))

    return [thumbnail(unit, name) for unit, name in enumerate(names)]


def _hidden_space(net: Network, points: Matrix, view: View, classifies: bool) -> Chart:
    """The output layer sees only these two activations, and draws straight lines among them."""
    title = "The rows, as the output layer sees them"
    space = replace(view_of(points, view.labels, unit_names(net)[-2]), classes=view.classes)
    chart = Chart(title, *space.axes(), space.dots())
    if classifies:
        chart = regions_chart(Network(net.layers[-1:], net.loss_name), space, title)
    if len(points) > FEW_CORNERS or len(view.names) > 3:
        return chart
    spots: dict[Point, list[str]] = {}  # rows that land together share a caption
    for point, row in zip(space.points(), view.rows):
        near = (spot for spot in spots if math.dist(chart.place(spot), chart.place(point)) < 0.15)
        spots.setdefault(next(near, point), []).append(text.vector(row, 3))
    captions = [Caption(chart.moved(spot, 0, -24), " ".join(rows)) for spot, rows in spots.items()]
    return replace(chart, captions=captions)
