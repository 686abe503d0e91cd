"""A saved file may have been edited. Its parts must still agree, or the answers could be wrong."""

from collections.abc import Iterator

from minineuron.data.dataset import Coding, Column
from minineuron.data.scaling import Standardizer
from minineuron.models.adaline import Adaline, Hebb
from minineuron.models.dual import DualPerceptron
from minineuron.models.hopfield import Hopfield
from minineuron.models.lvq import LVQ
from minineuron.models.mlp import MLPClassifier, MLPRegressor
from minineuron.models.multiclass import MulticlassPerceptron, OneVsRest
from minineuron.models.network import Network
from minineuron.models.perceptron import Perceptron
from minineuron.models.shared.base import Inputs, Model
from minineuron.models.shared.single_unit import SingleUnit
from minineuron.models.shared.training import Training
from minineuron.models.som import SOM
from minineuron.support.labels import check_labels
from minineuron.vectors import Matrix, transpose

Facts = Iterator[tuple[str, bool]]  # a key, and whether its value fits with the others


def check_consistent(record: object, path: str) -> None:
    for key, fits in _of_model(record) if isinstance(record, Model) else _of_record(record):
        if not fits:
            raise ValueError(f"{path}.{key} and the rest of the model do not agree")


def _of_record(record: object) -> Facts:
    match record:
        case Standardizer(means, spreads):
            yield "spreads", len(spreads) == len(means) and all(spread > 0 for spread in spreads)
        case Inputs(features, names, scaler, ranges):
            yield "features", features > 0
            yield "names", names is None or len(names) == features
            yield "scaler", scaler is None or len(scaler.means) == features
            yield "ranges", ranges is None or _has_shape(ranges, features, 3)
        case Training():
            yield "history", bool(record.history)
        case Column():
            yield "decimal", record.decimal in (None, ".", ",")
            yield "limits", record.limits is None or len(record.limits) == 2
        case Coding(columns, fills=fills):
            yield "columns", {column.name for column in columns} <= set(record.file_columns)
            yield "columns", all(c.categories or (c.median is not None) == fills for c in columns)


def _of_model(model: Model) -> Facts:
    features, classes = model.inputs_.features, []
    if model.role == "classifier":
        classes = check_labels(vars(model)["classes_"], "classes_")
        yield "classes_", len(set(classes)) == len(classes) > 0
        yield "classes_", len(classes) == 2 or not isinstance(model, SingleUnit)
    match model:
        case Perceptron() | Hebb() | Adaline():
            yield "neuron_", len(model.neuron_.weights) == features
        case DualPerceptron(neuron_=neuron):
            yield "neuron_", _has_shape(neuron.support, len(model.support_), features)
            yield "neuron_", len(neuron.weights) == len(neuron.support)
            yield "neuron_", neuron.kernel.gamma > 0 and neuron.kernel.degree > 0
        case MulticlassPerceptron(neurons_=neurons):
            yield "neurons_", _has_shape([n.weights for n in neurons], len(classes), features)
        case OneVsRest(models_=units):
            yield "models_", all(isinstance(unit, SingleUnit) for unit in [model.model, *units])
            yield "models_", [unit.inputs_.features for unit in units] == [features] * len(classes)
        case MLPClassifier() if model.multilabel_:
            yield "network_", _has_ends(model.network_, features, len(classes), "sigmoid")
        case MLPClassifier():
            outputs, last = (1, "sigmoid") if len(classes) == 2 else (len(classes), "softmax")
            yield "network_", _has_ends(model.network_, features, outputs, last)
        case MLPRegressor():
            outputs = len(model.target_.means)
            yield "network_", _has_ends(model.network_, features, outputs, "identity")
            yield "line_", model.line_ is None or _has_shape(model.line_, outputs, features)
        case Hopfield(weights_=weights):
            yield "weights_", _has_shape(weights, features, features)
            # Without these two, recall need not end.
            yield "weights_", weights == transpose(weights)
            yield "weights_", not any(row[unit] for unit, row in enumerate(weights))
            yield "off_", model.off_ in (0, -1)
            yield "order", model.order is None or sorted(model.order) == list(range(features))
        case SOM(shape_=(rows, columns)):
            yield "shape_", rows > 0 and columns > 0
            yield "points_", _has_shape(model.points_, rows * columns, features)
        case LVQ():
            yield "points_", _has_shape(model.points_, len(model.prototype_labels_), features)


def _has_shape(matrix: Matrix, rows: int, columns: int) -> bool:
    return len(matrix) == rows and all(len(row) == columns for row in matrix)


def _has_ends(network: Network, inputs: int, outputs: int, last: str) -> bool:
    sizes = network.sizes
    return (sizes[0], sizes[-1], network.layers[-1].activation) == (inputs, outputs, last)
