"""A network's units and weights and, given a row, the values that flow through them."""

from collections.abc import Sequence
from itertools import count

from minineuron.backprop import Layer
from minineuron.gates import Neuron
from minineuron.models.adaline import Adaline
from minineuron.models.mlp import MLPClassifier, MLPRegressor
from minineuron.models.multiclass import MulticlassPerceptron, OneVsRest
from minineuron.models.network import Network
from minineuron.models.shared.base import Classifier, Model, Predictor
from minineuron.models.shared.mlp_base import MLPBase
from minineuron.models.shared.single_unit import SingleUnit
from minineuron.plot.figure import Figure
from minineuron.plot.shapes import Diagram, Units
from minineuron.plot.view import name_features
from minineuron.rounding import net_input
from minineuron.support import text
from minineuron.support.checks import Numbers, check_vector
from minineuron.vectors import Vector

MOST_UNITS, MOST_LAYERS = 24, 10  # that are drawn in a column; that can be drawn at all


def network(
    model: Network | Neuron | Model,
    x: Numbers | None = None,
    names: Sequence[str] | None = None,
    title: str | None = None,
) -> Figure:
    """Draw a Network, an MLP, a Neuron or a linear model. `names` are the features'.

    >>> print(network(Neuron([1, 1], bias=-1.5), [1, 0], title="AND"))
    AND
    inputs       output: step
    x1 [1] -+--> o1 [0]
    x2 [0] -+
    <BLANKLINE>
    weights from  x1  x2  bias  net input
    to o1         +1  +1  -1.5       -0.5
    """
    net = _network_of(model)
    layers, learned = net.layers, model.inputs_.names if isinstance(model, Model) else None
    if len(layers) > MOST_LAYERS:
        raise ValueError(
            f"A picture holds {MOST_LAYERS} layers, but there are {len(layers):,}. "
            "Draw a few of them, as Network(net.layers[:3])."
        )
    features = name_features([], names or learned, net.sizes[0])
    named, notes = unit_names(net), []
    if isinstance(model, Classifier | MLPClassifier) and not getattr(model, "multilabel_", False):
        classes = model.classes_[-net.sizes[-1] :]  # of two, the one output speaks for the second
        named[-1] = [label if isinstance(label, str) else f"class {label}" for label in classes]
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


def _network_of(model: object) -> Network:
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


def unit_names(net: Network) -> list[list[str]]:
    """Name each layer's units. Hidden ones are numbered straight through, from layer to layer."""
    numbers = count(1)
    hidden = [[f"h{next(numbers)}" for _ in range(size)] for size in net.sizes[1:-1]]
    return [*hidden, [f"o{unit + 1}" for unit in range(net.sizes[-1])]]
