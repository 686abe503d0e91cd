"""A network's units and weights and, given a row, the values that flow through them."""

from collections.abc import Sequence

from minineuron.backprop import Layer
from minineuron.gates import Neuron
from minineuron.models.adaline import Adaline
from minineuron.models.mlp import MLPClassifier, MLPRegressor
from minineuron.models.multiclass import MulticlassPerceptron
from minineuron.models.network import Network
from minineuron.models.one_vs_rest import OneVsRest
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
    outputs, notes = _output_names(model, net.sizes[-1]), []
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
        last = depth == len(layers)
        units = list(zip(layer.weights[cut], layer.biases[cut]))
        columns.append(
            Units(
                f"{'output' if last else 'hidden'}: {'score' if scoring else layer.activation}",
                (outputs if last else hidden_names(net, depth))[cut],
                [weights[cut] for weights, _ in units],
                [bias for _, bias in units],
                [net_input(*unit, flow[depth - 1]) for unit in units if x is not None],
                flow[depth][cut],
            )
        )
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
            layer = Layer([model.weights], [model.bias], "step")
        case MulticlassPerceptron():
            layer = Layer(model.weights_, model.bias_, "identity")
        case OneVsRest():
            layer = _layer_of(model.models_)
        case SingleUnit() if model.is_linear():
            layer = _layer_of([model])
        case _:
            raise ValueError(
                f"{model!r:.60} has no layers of weights to draw. Give a Network, an MLP, a "
                "Neuron or a linear model."
            )
    return Network([layer])


def _layer_of(units: Sequence[SingleUnit]) -> Layer:
    activation = units[0].activation if isinstance(units[0], Adaline) else "identity"
    return Layer([unit.weights_ for unit in units], [unit.bias_ for unit in units], activation)


def hidden_names(net: Network, depth: int) -> list[str]:
    """Number the hidden units straight through, from the first layer to the last."""
    before = sum(net.sizes[1:depth])
    return [f"h{before + unit + 1}" for unit in range(net.sizes[depth])]


def _output_names(model: object, outputs: int) -> list[str]:
    """With two classes, the one output speaks for the second."""
    match model:
        case Classifier() | MLPClassifier(multilabel_=False):
            return [c if isinstance(c, str) else f"class {c}" for c in model.classes_[-outputs:]]
    return [f"o{unit + 1}" for unit in range(outputs)]
