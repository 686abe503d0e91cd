"""A trained model as one short Python file that needs only `math`, and runs on MicroPython.

>>> from minineuron import Perceptron
>>> source = to_python(Perceptron().fit([[0], [1]], ["off", "on"]))
>>> scope = {}
>>> exec(source, scope)
>>> scope["predict"]([1])
'on'

Names and labels only ever enter the file through `ascii`, as string literals.
"""

import textwrap
from collections.abc import Sequence

from minineuron.data.dataset import Coding, Column
from minineuron.gates import Neuron
from minineuron.models.dual import DualPerceptron, KernelNeuron
from minineuron.models.inputs import inputs_of
from minineuron.models.mlp import MLPClassifier, MLPRegressor
from minineuron.models.one_vs_rest import OneVsRest
from minineuron.models.perceptron import Perceptron

Exportable = Perceptron | DualPerceptron | OneVsRest | MLPClassifier | MLPRegressor

DOT = """
def dot(a, b):
    return sum(p * q for p, q in zip(a, b))
"""
ACTIVATIONS = {
    "sigmoid": "1 / (1 + math.exp(-z)) if z >= 0 else math.exp(z) / (1 + math.exp(z))",
    "tanh": "math.tanh(z)",
    "relu": "max(0.0, z)",
    "identity": "z",
}
KERNELS = {
    "polynomial": "({gamma!a} * dot(a, b) + 1) ** {degree!a}",
    "rbf": "math.exp(-{gamma!a} * sum((p - q) ** 2 for p, q in zip(a, b)))",
}
READ_ROW = """\
if len(row) != len(COLUMNS):
    raise ValueError("Give %d values, for %s" % (len(COLUMNS), COLUMNS))"""
READ_NUMBERS = "x = [float(value) for value in row]"
READ_CATEGORIES = """\
x = []
for name, value in zip(COLUMNS, row):
    if name not in CATEGORIES:
        x.append(float(value))
    elif str(value) in CATEGORIES[name]:
        x += [float(str(value) == category) for category in CATEGORIES[name]]
    else:
        raise ValueError("%r must be one of %s" % (name, CATEGORIES[name]))"""
CHECK_FINITE = """\
if not all(math.isfinite(value) for value in x):
    raise ValueError("Give finite numbers, not %s" % (row,))"""
RUN_LAYERS = """\
for layer in HIDDEN:
    x = [activation(dot(weights, x) + bias) for weights, bias in layer]
scores = [dot(weights, x) + bias for weights, bias in OUTPUT]"""
RUN_NEURONS = "scores = [dot(weights, x) + bias for weights, bias in NEURONS]"
RUN_KERNELS = """\
scores = [
    dot(weights, [kernel(point, x) for point in support]) + bias
    for support, weights, bias in NEURONS
]"""


def to_python(model: object, coding: Coding | None = None) -> str:
    """Return source text that defines `predict(row)`, scaling and labels included.

    With the `coding` of its Dataset, a row holds the file's own values, categories as text.
    """
    if not isinstance(model, Exportable):
        raise ValueError(
            f"A {type(model).__name__} cannot be exported: only perceptrons and MLPs can. "
            "Keep it with save instead."
        )
    inputs = inputs_of(model)
    names = inputs.names or [f"x{place + 1}" for place in range(inputs.features)]
    columns = coding.columns if coding else [Column(name) for name in names]
    inputs.check(sum(len(column.feature_names) for column in columns), None)
    source = _Source(columns)

    members = model.models_ if isinstance(model, OneVsRest) else [model]
    if scaler := members[0].inputs_.scaler:
        source.constants |= {"MEANS": scaler.means, "SPREADS": scaler.spreads}
        source.body.append(
            "x = [(v - mean) / spread for v, mean, spread in zip(x, MEANS, SPREADS)]"
        )
    if isinstance(model, (MLPClassifier, MLPRegressor)):
        source.add_layers(model)
    else:
        source.add_neurons(
            [m.neuron_ for m in members if isinstance(m, (Perceptron, DualPerceptron))]
        )

    if isinstance(model, MLPRegressor):
        target = model.target_
        source.body.append(f"return scores[0] * {target.spreads[0]!a} + {target.means[0]!a}")
    else:
        source.constants["CLASSES"] = model.classes_
        fires = f"1 if scores[0] {'>' if isinstance(model, MLPClassifier) else '>='} 0 else 0"
        one_score = len(model.classes_) == 2 and not isinstance(model, OneVsRest)
        source.body.append(f"return CLASSES[{fires if one_score else 'scores.index(max(scores))'}]")
    return source.text(type(model).__name__)


class _Source:
    """The three parts of the file: its constants, its helpers, and the body of `predict`."""

    def __init__(self, columns: Sequence[Column]) -> None:
        self.constants: dict[str, object] = {"COLUMNS": [column.name for column in columns]}
        self.helpers = [DOT]
        categories = {column.name: column.categories for column in columns if column.categories}
        if categories:
            self.constants["CATEGORIES"] = categories
        self.body = [READ_ROW, READ_CATEGORIES if categories else READ_NUMBERS, CHECK_FINITE]

    def add_layers(self, model: MLPClassifier | MLPRegressor) -> None:
        layers = model.network_.layers
        *hidden, output = (list(zip(layer.weights, layer.biases)) for layer in layers)
        self.constants |= {"HIDDEN": hidden, "OUTPUT": output}
        activation = ACTIVATIONS[layers[0].activation if hidden else "identity"]
        self.helpers.append(f"\ndef activation(z):\n    return {activation}\n")
        self.body.append(RUN_LAYERS)

    def add_neurons(self, neurons: Sequence[Neuron | KernelNeuron]) -> None:
        curved = [n for n in neurons if isinstance(n, KernelNeuron) and n.kernel.name != "linear"]
        if curved:
            kernel = curved[0].kernel
            formula = KERNELS[kernel.name].format(gamma=kernel.gamma, degree=kernel.degree)
            self.helpers.append(f"\ndef kernel(a, b):\n    return {formula}\n")
            self.constants["NEURONS"] = [(n.support, n.weights, n.bias) for n in curved]
        else:
            straight = [n.primal() if isinstance(n, KernelNeuron) else n for n in neurons]
            self.constants["NEURONS"] = [(n.weights, n.bias) for n in straight]
        self.body.append(RUN_KERNELS if curved else RUN_NEURONS)

    def text(self, kind: str) -> str:
        about = f'"""A trained {kind}, from minineuron. Give predict a value for each column."""'
        body = textwrap.indent("\n".join(self.body), "    ")
        constants = [f"{name} = {_literal(value)}" for name, value in self.constants.items()]
        functions = [*self.helpers, f"\ndef predict(row):\n{body}\n"]
        return "\n".join([about, "", "import math", "", *constants, "", *functions])


def _literal(value: object, indent: str = "") -> str:
    """Write a constant, with one unit to a line."""
    if isinstance(value, list) and value and isinstance(value[0], (list, tuple)):
        inner = indent + "    "
        return (
            "[\n" + "".join(f"{inner}{_literal(item, inner)},\n" for item in value) + f"{indent}]"
        )
    return ascii(value)
