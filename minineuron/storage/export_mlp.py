"""The part of an exported file that runs an MLP on the features `x`."""

from minineuron.models.mlp import MLPClassifier, MLPRegressor
from minineuron.storage.export_source import Source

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


def add_mlp(source: Source, model: MLPClassifier | MLPRegressor) -> None:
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
        one_score = len(output) == 1
        answer = (
            f"CLASSES[{'1 if scores[0] > 0 else 0' if one_score else 'scores.index(max(scores))'}]"
        )
    source.body.append(f"return {answer}")
