"""A trained model as one short Python file that needs only `math`, and runs on MicroPython.

>>> from minineuron import Perceptron
>>> source = to_python(Perceptron().fit([[0], [1]], ["off", "on"]))
>>> scope = {}
>>> exec(source, scope)
>>> scope["predict"]([1])
'on'
"""

import textwrap
from dataclasses import dataclass, field

from minineuron.data.dataset import DATE, Coding, Column
from minineuron.data.numerals import plain_numbers
from minineuron.models.dual import DualPerceptron
from minineuron.models.mlp import MLPClassifier, MLPRegressor
from minineuron.models.multiclass import MulticlassPerceptron, OneVsRest
from minineuron.models.shared.single_unit import SingleUnit
from minineuron.rounding import ROUNDING, SURELY_REAL
from minineuron.storage.forms import write

Units = SingleUnit | OneVsRest | MulticlassPerceptron

# From a `row` to features, `x`. This reads as `data.recode` does, with only what MicroPython has.
CHECK_LENGTH = """\
if len(row) != len(COLUMNS):
    raise ValueError("Give %d values, for %s" % (len(COLUMNS), COLUMNS))"""
READ_PLAIN = "x = [float(value) for value in row]"
READ_CODED = """\
x = []
for name, value in zip(COLUMNS, row):
    x += {}"""
CHECK_FINITE = """\
if not all(math.isfinite(value) for value in x):
    raise ValueError("Give finite numbers, not %s" % (row,))"""

IS_MISSING = """
def is_missing(value):
    text = str(value).strip()
    if text in MISSING or (text in ("None", "nan", "<NA>", "NaT") and not isinstance(value, str)):
        return True
    try:
        return float(text) in MISSING
    except ValueError:
        return False
"""
NUMBER = """
def number(name, value):
    unit, decimal, median = NUMBERS[name]
    if is_missing(value):
        if median is None:
            raise ValueError("Give a finite number for %r" % name)
        return median
    text = "".join(str(value).split())
    if unit == "%" and "%" not in text and text not in ("0", "0.0"):
        raise ValueError("%r was trained on percentages. Write it like '12%%'" % name)
    if not isinstance(value, str):
        return float(value)
    text = text.replace(unit, "")
    if text == "-" and unit:
        text = "0"
    if text.startswith("(") and text.endswith(")"):
        text = "-" + text[1:-1]
    whole, *fraction = text.split(decimal)
    first, *thousands = whole.split("." if decimal == "," else ",")
    if first.lstrip("+-")[:1] not in "0" and all(len(group) == 3 for group in thousands):
        whole = first + "".join(thousands)
    try:
        return float(".".join([whole] + fraction)) / (100 if unit == "%" else 1)
    except ValueError:
        raise ValueError("%r cannot be %r: write it as the training file did" % (name, value))
"""
ONE_HOT = """
def loosely(word):
    for kind in int, float:
        try:
            return kind(word)
        except ValueError:
            pass
    return "".join(word.lower().split()).rstrip(".")


def one_hot(name, value):
    known, word = CATEGORIES[name], str(value).strip()
    fits = [word] if word in known else [c for c in known if loosely(c) == loosely(word)]
    if is_missing(value) or len(fits) != 1:
        {}
    return [float(category in fits) for category in known]
"""
OWN_CASE = "fits = []  # a missing or unseen category is a case of its own"
REFUSE = 'raise ValueError("%r must be one of %s" % (name, known))'

# From the features to the answer.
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
for name, layer in zip(ACTIVATIONS, HIDDEN):
    a = [FUNCTIONS[name](dot(weights, a) + bias) for weights, bias in layer]
scores = [dot(weights, a) + bias for weights, bias in OUTPUT]"""


@dataclass
class Source:
    """The three parts of the file: its constants, its helpers, and the body of `predict`.

    Names and labels only enter it through `ascii`, as literals.
    """

    constants: dict[str, object] = field(default_factory=dict)
    helpers: list[str] = field(default_factory=list)
    body: list[str] = field(default_factory=list)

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
        lines = (f"{inner}{_literal(item, inner)},\n" for item in value)
        return f"[\n{''.join(lines)}{indent}]"
    return ascii(value)


def to_python(model: object, coding: Coding | None = None) -> str:
    """Return source text that defines `predict(row)`, scaling and labels included.

    With the `coding` of its Dataset, a row holds the file's own values, categories as text.
    """
    if not isinstance(model, Units | MLPClassifier | MLPRegressor):
        raise ValueError(f"A {type(model).__name__} cannot be exported. Keep it with save instead.")
    inputs = model.inputs_
    names = inputs.names or [f"x{place + 1}" for place in range(inputs.features)]
    coding = coding or Coding([Column(name) for name in names], None, names)
    inputs.check(len(coding.feature_names), None)
    source = Source()
    _add_reading(source, coding)
    if scaler := (model.models_[0] if isinstance(model, OneVsRest) else model).inputs_.scaler:
        source.constants |= {"MEANS": scaler.means, "SPREADS": scaler.spreads}
        source.body.append(SCALE)
    if isinstance(model, (MLPClassifier, MLPRegressor)):
        _add_mlp(source, model)
    else:
        _add_units(source, model)
    return source.text(type(model).__name__)


def _add_reading(source: Source, coding: Coding) -> None:
    if dated := [column.name for column in coding.columns if column.unit == DATE]:
        raise ValueError(f"Exported Python cannot read the dates in {dated[0]!r}. Use predict.")
    source.constants["COLUMNS"] = [column.name for column in coding.columns]
    categories = {column.name: column.categories for column in coding.columns if column.categories}
    numbers = {
        column.name: (column.unit or "", column.decimal or ".", column.median)
        for column in coding.columns
        if not column.categories
    }
    if not categories and set(numbers.values()) == {("", ".", None)}:
        source.body += [CHECK_LENGTH, READ_PLAIN, CHECK_FINITE]
        return

    marks = ["", *coding.missing_marks]
    as_numbers = [number for mark in marks for number in plain_numbers([mark], ".") or []]
    source.constants["MISSING"] = [*marks, *as_numbers]
    source.helpers.append(IS_MISSING)
    ways = []
    if categories:
        source.constants["CATEGORIES"] = categories
        source.helpers.append(ONE_HOT.format(OWN_CASE if coding.fills else REFUSE))
        ways.append("one_hot(name, value)")
    if numbers:
        source.constants["NUMBERS"] = numbers
        source.helpers.append(NUMBER)
        ways.append("[number(name, value)]")
    read = READ_CODED.format(" if name in CATEGORIES else ".join(ways))
    source.body += [CHECK_LENGTH, read, CHECK_FINITE]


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
    source.constants["CLASSES"] = write(model.classes_)  # an enum's name would mean nothing there
    fires = ">" if getattr(model, "tie", "") == "negative" else ">="
    one_score = f"return CLASSES[1 if scores[0] {fires} 0 else 0]"
    source.body.append(one_score if isinstance(model, SingleUnit) else FIRST_HIGHEST)


def _add_mlp(source: Source, model: MLPClassifier | MLPRegressor) -> None:
    layers = model.network_.layers
    *hidden, output = (list(zip(layer.weights, layer.biases)) for layer in layers)
    names = [layer.activation for layer in layers[:-1]]
    source.constants |= {"ACTIVATIONS": names, "HIDDEN": hidden, "OUTPUT": output}
    functions = (f"{name!a}: lambda z: {ACTIVATIONS[name]}" for name in sorted(set(names)))
    source.helpers += [f"FUNCTIONS = {{{', '.join(functions)}}}\n", DOT]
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
        source.constants["CLASSES"] = write(model.classes_)
        index = "1 if scores[0] > 0 else 0" if len(output) == 1 else "scores.index(max(scores))"
        answer = f"CLASSES[{index}]"
    source.body.append(f"return {answer}")
