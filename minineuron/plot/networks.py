"""Pictures of a network: its units and weights, and what each hidden unit responds to."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import count

from minineuron.backprop import Layer
from minineuron.gates import Neuron
from minineuron.models.adaline import Adaline
from minineuron.models.mlp import MLPClassifier, MLPRegressor
from minineuron.models.multiclass import MulticlassPerceptron, OneVsRest
from minineuron.models.network import Network
from minineuron.models.shared.base import Classifier, Model
from minineuron.models.shared.mlp_base import MLPBase
from minineuron.models.shared.outputs import Predictor, as_given, as_rows
from minineuron.models.shared.single_unit import SingleUnit
from minineuron.plot import shapes
from minineuron.plot.classes import regions_chart
from minineuron.plot.figure import Figure
from minineuron.plot.shapes import Board, Chart, Diagram, Point, Polyline, Units, axis_over
from minineuron.plot.view import View, name_features, view_of
from minineuron.rounding import net_input
from minineuron.support import text
from minineuron.support.checks import Numbers, Rows, Values, check_limit, check_vector
from minineuron.support.labels import are_measurements, check_labels
from minineuron.vectors import Matrix, Vector, transpose

MOST_UNITS, MOST_LAYERS = 24, 10  # that are drawn in a column; that can be drawn at all
MOST_HIDDEN, MOST_ROWS = 4, 150  # layers that get thumbnails; rows in a thumbnail
ACROSS, LEVELS = 3, 8
THUMBNAIL = 170, 130
FEW_CORNERS = 8  # so few rows are each named in the hidden units' space


def network(
    model: Network | Neuron | Model,
    x: Numbers | None = None,
    names: Sequence[str] | None = None,
    title: str | None = None,
) -> Figure:
    """Draw a Network, an MLP, a Neuron or a linear model. `names` are the features'.

    >>> print(network(Neuron([1, 1], bias=-1.5), [1, 0], title="AND"))
    AND
    inputs  output: step
    x1 [1]  o1 [0]
    x2 [0]
    <BLANKLINE>
    weights from  x1  x2  bias  net input
    to o1         +1  +1  -1.5       -0.5
    """
    net = network_of(model)
    layers, learned = net.layers, model.inputs_.names if isinstance(model, Model) else None
    advice = "Draw a few of them, as Network(net.layers[:3])."
    check_limit(len(layers), MOST_LAYERS, "layers to draw", advice)
    features = name_features([], learned if names is None else names, net.sizes[0])
    named, notes = unit_names(net, model), []
    scaler = model.inputs_.scaler if isinstance(model, MLPBase) else None
    if scaler:
        notes.append("The network works on standardised values.")
    if isinstance(model, MLPRegressor) and model.line_:
        notes.append("The model adds this output to a straight line, which is not drawn.")
    flow: Sequence[Vector] = [()] * len(net.sizes)
    if x is not None:
        row = check_vector(x, "x")
        if isinstance(model, Predictor):
            [answer] = model.predict([row])
            answer = text.number(answer, 4) if isinstance(answer, float) else answer
            notes.append(f"For this row it predicts {answer}.")
        if scaler:
            features = [f"{name} = {text.number(value)}" for name, value in zip(features, row)]
            [row] = scaler.scale([row])
        flow = [row, *net.activations(row)]

    scoring = isinstance(model, Classifier) and layers[0].activation == "identity"
    cut = slice(MOST_UNITS)
    columns = [Units("inputs", features[cut], outputs=flow[0][cut])]
    for depth, layer in enumerate(layers, 1):
        role = "output" if depth == len(layers) else "hidden"
        heading = f"{role}: {'score' if scoring else layer.activation}"
        weights, biases = layer.weights[cut], layer.biases[cut]
        zs = [net_input(w, b, flow[depth - 1]) for w, b in zip(weights, biases) if x is not None]
        shown = [row[cut] for row in weights]
        columns.append(Units(heading, named[depth - 1][cut], shown, biases, zs, flow[depth][cut]))
    if max(net.sizes) > MOST_UNITS:
        notes.append(f"Showing the first {MOST_UNITS} units of each layer.")
    usual = f"Network {'-'.join(map(str, net.sizes))}"
    return Figure(Diagram(usual if title is None else title, columns, notes))


def network_of(model: object) -> Network:
    """A linear model is one layer. The output of a perceptron's is its score."""
    match model:
        case Network():
            return model
        case MLPBase():
            return model.network_
        case Neuron():
            return Network([Layer([model.weights], [model.bias], "step")])
        case MulticlassPerceptron():
            return Network([Layer(model.weights_, model.bias_, "identity")])
    units = model.models_ if isinstance(model, OneVsRest) else [model]
    lines = [unit for unit in units if isinstance(unit, SingleUnit) and unit.is_linear()]
    if not lines:
        raise ValueError(
            f"{model!r:.60} has no layers of weights to draw. Give a Network, an MLP, a Neuron or "
            "a linear model."
        )
    activation = lines[0].activation if isinstance(lines[0], Adaline) else "identity"
    return Network([Layer([u.weights_ for u in lines], [u.bias_ for u in lines], activation)])


def unit_names(net: Network, model: object = None) -> list[list[str]]:
    """Name each layer's units. Hidden ones are numbered straight through, from layer to layer."""
    numbers = count(1)
    hidden = [[f"h{next(numbers)}" for _ in range(size)] for size in net.sizes[1:-1]]
    if isinstance(model, Classifier | MLPClassifier) and not getattr(model, "multilabel_", False):
        classes = model.classes_[-net.sizes[-1] :]  # of two, the one output speaks for the second
        return [*hidden, [c if isinstance(c, str) else f"class {c}" for c in classes]]
    return [*hidden, [f"o{unit + 1}" for unit in range(net.sizes[-1])]]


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
    # The rows have classes, unless y is for a regression or has several targets for each.
    targets = as_rows(y)
    labels = [] if any(row[1:] for row in targets) else check_labels(as_given(targets))
    too_many = len(set(labels)) > shapes.MOST_MARKS
    if too_many or are_measurements(labels) or isinstance(mlp, MLPRegressor):
        labels = []
    view = view_of(X, labels or None, names, model)
    net.check_inputs(view.rows)
    scale = mlp.inputs_.points if mlp else list

    def respond(depth: int, rows: Matrix) -> Matrix:
        return Network(net.layers[:depth]).outputs(scale(rows))

    rows, last = [], len(net.sizes) - 2
    for depth in range(1, min(last, MOST_HIDDEN) + 1):
        units = unit_names(net)[depth - 1][:MOST_UNITS]
        rows += shapes.in_rows(_thumbnails(partial(respond, depth), units, view), ACROSS)
    notes = []
    right, up = (f"{axis.name} ({axis.start:.3g} to {axis.end:.3g})" for axis in view.axes())
    if len(view.names) > 1:
        notes.append(f"Darker means a higher activation: {right} across, {up} up.")
    if len(view.names) > 2:
        notes.append("The other features take the values that are typical at each point.")
    if max(net.sizes[1:-1]) > MOST_UNITS or last > MOST_HIDDEN or len(view.rows) > MOST_ROWS:
        notes.append("The small panels leave out some of the rows, units or layers.")
    if net.sizes[last] == 2:
        rows.append([_hidden_space(net, respond(last, view.rows), view, bool(labels))])
    return Figure(Board(title, rows, notes))


def _thumbnails(respond: Callable[[Matrix], Matrix], names: list[str], view: View) -> list[Chart]:
    x, y = view.axes()
    grid = [(x.value(i / 60), y.value(j / 4)) for j in range(5) for i in range(61)]
    responses = transpose(respond([*view.plane.lift(grid), *view.rows]))
    dots = view.sample(MOST_ROWS).dots()

    def thumbnail(unit: int, name: str) -> Chart:
        low, high = min(responses[unit]), max(responses[unit])
        if len(view.names) == 1:
            curve = Polyline("", [(at[0], value) for at, value in zip(grid[:61], responses[unit])])
            up = axis_over("", [low, high], pad=0.1)
            return Chart(name, x, up, lines=[curve], size=THUMBNAIL)
        ends = dict.fromkeys(text.number(round(end, 2), 3) for end in (low, high))
        chart = Chart(f"{name}: {' to '.join(ends)}", x, y, size=THUMBNAIL, border="box")

        def at(points: list[Point]) -> list[tuple[int, float]]:
            return [(0, row[unit]) for row in respond(view.plane.lift(points))]

        edges = [low + (high - low or 1) * level / LEVELS for level in range(1, LEVELS)]
        return replace(chart, dots=dots, shading=shapes.Shading(at, edges, heights=True))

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
    captions = [(at, " ".join(spots[at])) for at in spots]
    note = f"The numbers above a mark are that row's inputs, ({', '.join(view.names)})."
    return replace(chart, captions=captions, notes=[*chart.notes, note])
