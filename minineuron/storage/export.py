"""A trained model as one short Python file that needs only `math`, and runs on MicroPython.

>>> from minineuron import Perceptron
>>> source = to_python(Perceptron().fit([[0], [1]], ["off", "on"]))
>>> scope = {}
>>> exec(source, scope)
>>> scope["predict"]([1])
'on'
"""

from minineuron.data.dataset import Coding, Column
from minineuron.models.dual import DualPerceptron
from minineuron.models.mlp import MLPClassifier, MLPRegressor
from minineuron.models.multiclass import MulticlassPerceptron, OneVsRest
from minineuron.models.shared.single_unit import SingleUnit
from minineuron.rounding import ROUNDING, SURELY_REAL
from minineuron.storage.export_rows import Source, add_reading

Units = SingleUnit | OneVsRest | MulticlassPerceptron

NET_INPUT = f"""
def net_input(weights, bias, x):
    # A sum that is 0 on paper can round to just off 0, and further in single precision.
    rounding = {ROUNDING} if 1.0000000001 != 1.0 else 1e-06
    terms = [w * v for w, v in zip(weights, x)] + [bias]
    total, size = sum(terms), sum(abs(term) for term in terms)
    return 0.0 if abs(total) < min({SURELY_REAL}, rounding * size) else total
"""
KERNELS = {
    "polynomial": "({gamma!a} * net_input(a, 0.0, b) + 1) ** {degree!a}",
    "rbf": "math.exp(-{gamma!a} * sum((p - q) ** 2 for p, q in zip(a, b)))",
}
SCALE = "x = [(v - mean) / deviation for v, mean, deviation in zip(x, MEANS, SPREADS)]"
RUN_NEURONS = "scores = [net_input(weights, bias, x) for weights, bias in NEURONS]"
RUN_KERNELS = """\
scores = [
    net_input(weights, bias, [kernel(point, x) for point in support])
    for support, weights, bias in NEURONS
]"""
FIRST_HIGHEST = """\
behind = [net_input([1, -1], 0.0, [max(scores), score]) for score in scores]
return CLASSES[behind.index(0.0)]"""
DOT = """
def dot(a, b):
    return sum(p * q for p, q in zip(a, b))
"""
ACTIVATIONS = {
    "sigmoid": "1 / (1 + math.exp(-z)) if z >= 0 else math.exp(z) / (1 + math.exp(z))",
    "bipolar_sigmoid": "math.tanh(z / 2)",
    "tanh": "math.tanh(z)",
    "relu": "max(0.0, z)",
    "identity": "z",
}
RUN_LAYERS = """\
a = x
for layer in HIDDEN:
    a = [activation(dot(weights, a) + bias) for weights, bias in layer]
scores = [dot(weights, a) + bias for weights, bias in OUTPUT]"""


def to_python(model: object, coding: Coding | None = None) -> str:
    """Return source text that defines `predict(row)`, scaling and labels included.

    With the `coding` of its Dataset, a row holds the file's own values, categories as text.
    """
    if not isinstance(model, Units | MLPClassifier | MLPRegressor):
        raise ValueError(
            f"A {type(model).__name__} cannot be exported: only perceptrons, Hebb, Adaline and "
            "MLPs can. Keep it with save instead."
        )
    inputs = model.inputs_
    names = inputs.names or [f"x{place + 1}" for place in range(inputs.features)]
    coding = coding or Coding([Column(name) for name in names], None, names)
    inputs.check(len(coding.feature_names), None)
    source = Source()
    add_reading(source, coding)
    if scaler := (model.models_[0] if isinstance(model, OneVsRest) else model).inputs_.scaler:
        source.constants |= {"MEANS": scaler.means, "SPREADS": scaler.spreads}
        source.body.append(SCALE)
    if isinstance(model, (MLPClassifier, MLPRegressor)):
        _add_mlp(source, model)
    else:
        _add_units(source, model)
    return source.text(type(model).__name__)


def _add_units(source: Source, model: Units) -> None:
    units = model.models_ if isinstance(model, OneVsRest) else [model]
    duals = [unit.neuron_ for unit in units if isinstance(unit, DualPerceptron)]
    source.helpers.append(NET_INPUT)
    if duals and (kernel := duals[0].kernel).name != "linear":
        formula = KERNELS[kernel.name].format(gamma=kernel.gamma, degree=kernel.degree)
        source.helpers.append(f"\ndef kernel(a, b):\n    return {formula}\n")
        source.constants["NEURONS"] = [(n.support, n.weights, n.bias) for n in duals]
        source.body.append(RUN_KERNELS)
    else:
        lines = [unit.deciding_line() for unit in units if isinstance(unit, SingleUnit)]
        neurons = model.neurons_ if isinstance(model, MulticlassPerceptron) else lines
        source.constants["NEURONS"] = [(n.weights, n.bias) for n in neurons]
        source.body.append(RUN_NEURONS)
    source.constants["CLASSES"] = model.classes_
    fires = ">" if getattr(model, "tie", "") == "negative" else ">="
    one_score = f"return CLASSES[1 if scores[0] {fires} 0 else 0]"
    source.body.append(one_score if isinstance(model, SingleUnit) else FIRST_HIGHEST)


def _add_mlp(source: Source, model: MLPClassifier | MLPRegressor) -> None:
    layers = model.network_.layers
    *hidden, output = (list(zip(layer.weights, layer.biases)) for layer in layers)
    source.constants |= {"HIDDEN": hidden, "OUTPUT": output}
    activation = ACTIVATIONS[layers[0].activation if hidden else "identity"]
    source.helpers += [DOT, f"\ndef activation(z):\n    return {activation}\n"]
    source.body.append(RUN_LAYERS)
    if isinstance(model, MLPRegressor) and model.line_:
        source.constants["LINE"] = model.line_
        source.body.append("scores = [dot(line, x) + score for line, score in zip(LINE, scores)]")
    if isinstance(model, MLPRegressor) and len(output) > 1:
        source.constants["TARGETS"] = list(zip(model.target_.spreads, model.target_.means))
        answer = "[score * spread + mean for score, (spread, mean) in zip(scores, TARGETS)]"
    elif isinstance(model, MLPRegressor):
        answer = f"scores[0] * {model.target_.spreads[0]!a} + {model.target_.means[0]!a}"
    elif model.multilabel_:
        answer = "[1 if score > 0 else 0 for score in scores]"
    else:
        source.constants["CLASSES"] = model.classes_
        index = "1 if scores[0] > 0 else 0" if len(output) == 1 else "scores.index(max(scores))"
        answer = f"CLASSES[{index}]"
    source.body.append(f"return {answer}")
