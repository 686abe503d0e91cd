"""Models as plain data for JSON, and back again, with every value checked against its annotation.

A record or a model is saved under the names of its fields, and a model also has its "type". To
rename any of those, add a migration for the older files. A file may have been edited, so its parts
are checked against each other too: if they did not agree, the answers could be wrong.

>>> read({"weights": [1.5, "x"], "bias": 0}, Neuron, "model")
Traceback (most recent call last):
ValueError: model.weights[1] cannot be 'x'
"""

import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import MISSING, fields, is_dataclass, replace
from enum import Enum
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from minineuron.backprop import Layer
from minineuron.data.dataset import Coding, Column
from minineuron.data.scaling import Standardizer
from minineuron.gates import Neuron
from minineuron.losses import Loss
from minineuron.models.adaline import Adaline, Hebb
from minineuron.models.dual import DualPerceptron
from minineuron.models.hopfield import Hopfield
from minineuron.models.lvq import LVQ
from minineuron.models.mlp import MLPClassifier, MLPRegressor
from minineuron.models.multiclass import MulticlassPerceptron, OneVsRest
from minineuron.models.network import Network
from minineuron.models.perceptron import Perceptron
from minineuron.models.shared.base import Inputs, Model
from minineuron.models.shared.training import Training
from minineuron.models.som import SOM
from minineuron.support.checks import listed
from minineuron.support.labels import check_labels
from minineuron.vectors import Matrix, transpose

Saved = Model | Network | Neuron
Facts = Iterator[tuple[str, bool]]  # a key, and whether its value fits with the others

UNITS = Perceptron, DualPerceptron, Hebb, Adaline, MulticlassPerceptron, OneVsRest
OTHERS = MLPClassifier, MLPRegressor, Hopfield, SOM, LVQ, Network, Neuron
KINDS: dict[str, type] = {kind.__name__: kind for kind in UNITS + OTHERS}
# The keys that older files lack, each with the value that gives the answers that they gave then.
# A setting that a file lacks takes its default, so a new setting needs no entry.
IF_ABSENT: dict[str, object] = {
    **dict.fromkeys(["categories", "unit", "decimal", "median", "limits", "is_count"]),
    "best_epoch": None,
    "fills": False,
    "missing_marks": ["NA", "na", "N/A", "n/a", "#N/A", "NaN", "nan", "NAN", "?"],
    "spellings": {},
    "names": None,
    "ranges": None,
    "validation_history": [],
    "multilabel_": False,
    "line_": None,
}
TUPLES = ("hidden", "missing_marks")  # JSON has only lists

annotations: Any = cache(get_type_hints)


def write_model(model: object) -> dict[str, object]:
    if type(model) not in KINDS.values():
        raise ValueError(f"{model!r:.60} is not a minineuron model. Give the model, then the path.")
    return {"type": type(model).__name__, **write(model)}


def write(value: Any) -> Any:
    """Return a value as JSON would hold it. A setting may be a tuple, or come from NumPy."""
    if isinstance(value, Network):
        return {"layers": write(value.layers), "loss_name": value.loss_name}
    if is_dataclass(value):
        record: dict[str, Any] = {"type": type(value).__name__} if isinstance(value, Model) else {}
        for item in sorted(fields(value), key=lambda item: not item.init):  # the settings first
            held: Any = getattr(value, item.name, None)
            if held is not None or (item.init and item.name not in IF_ABSENT):
                # A model that is a setting, as OneVsRest's is, is only a pattern for its copies.
                record[item.name] = write(replace(held) if isinstance(held, Model) else held)
        return record
    if isinstance(value, Mapping):
        return {key: write(item) for key, item in value.items()}
    if isinstance(value, Enum):
        return value.value
    if isinstance(value, Iterable) and not isinstance(value, str):
        return [item if type(item) is float else write(item) for item in listed(value, "A value")]
    return value.item() if hasattr(value, "item") else value


def read_model(data: Any, path: str, family: type = object) -> Any:
    """Read a model of any type in this `family`. If it has no fitted values, it is unfitted."""
    name = entry(data, "type", str, path)
    if name not in KINDS or not issubclass(kind := KINDS[name], family):
        raise ValueError(f"{path}.type cannot be {name!r:.60}")
    if not issubclass(kind, Model):
        return read(data, kind, path)
    known, hints = [item for item in fields(kind) if item.init], annotations(kind)
    settings = [item.name for item in known if item.name in data or item.default is MISSING]
    if unknown := {key for key in data if not key.endswith("_")} - {"type", *settings}:
        raise ValueError(f"{path}.{min(unknown)} is not expected")
    model = kind(**{key: entry(data, key, hints[key], path) for key in settings})
    if "inputs_" not in data:
        return model
    if kind is LVQ and "classes_" not in data:  # older files have only the prototypes' labels
        owners = entry(data, "prototype_labels_", hints["prototype_labels_"], path)
        data = data | {"classes_": sorted(set(check_labels(owners, f"{path}.prototype_labels_")))}
    for key in (item.name for item in fields(kind) if not item.init):
        setattr(model, key, entry(data, key, hints[key], path))
    return _checked(model, path)


def entry(data: object, key: str, kind: Any, path: str) -> Any:
    """Read one key of a JSON object."""
    if not isinstance(data, dict):
        raise ValueError(f"{path} cannot be {data!r:.60}")
    path = f"{path}.{key}".removeprefix(".")
    if key not in data and key not in IF_ABSENT:
        raise ValueError(f"{path} is missing")
    value = read(data.get(key, IF_ABSENT.get(key)), kind, path)
    return tuple(value) if key in TUPLES and isinstance(value, list) else value


def read(data: Any, kind: Any, path: str) -> Any:
    """Return the data as that kind of value. An error gives the `path` to what does not fit."""
    origin, parts = get_origin(kind), get_args(kind)
    is_number = isinstance(data, (int, float)) and abs(data) <= sys.float_info.max
    if origin in (Union, UnionType):
        return _read_either(data, [type(data)] if type(data) in parts else parts, path)
    if origin in (list, Sequence) and isinstance(data, list):
        if parts[0] is float and all(type(x) is float and abs(x) < 1e308 for x in data):
            return list(data)  # the usual case, which is spared a path for each number
        return [read(item, parts[0], f"{path}[{i}]") for i, item in enumerate(data)]
    if origin is tuple and isinstance(data, list) and len(data) == len(parts):
        return tuple(read(data[i], part, f"{path}[{i}]") for i, part in enumerate(parts))
    if origin is dict and isinstance(data, dict):
        return {key: entry(data, key, parts[1], path) for key in data}
    if is_dataclass(kind) and isinstance(data, dict):
        return _read_record(data, kind, path)
    if kind is int and is_number and data == int(data):
        return int(data)
    if (
        (origin is Literal and data in parts)
        or (kind is float and is_number)
        or (kind is bool and data in (False, True))
        or (kind in (str, NoneType) and type(data) is kind)
    ):
        return data
    raise ValueError(f"{path} cannot be {data!r:.60}")


def _read_either(data: object, kinds: Sequence[Any], path: str) -> Any:
    """Read the data as any of these kinds. If none fits, report the fault with the first."""
    for kind in kinds[1:]:
        with suppress(ValueError):
            return read(data, kind, path)
    return read(data, kinds[0], path)


def _read_record(data: object, kind: Any, path: str) -> Any:
    if issubclass(kind, Model):
        return read_model(data, path, kind)
    if kind is Network:
        layers = entry(data, "layers", list[Layer], path)
        return Network(layers, entry(data, "loss_name", Loss, path))
    values = {f.name: entry(data, f.name, annotations(kind)[f.name], path) for f in fields(kind)}
    return _checked(kind(**values), path)


def _checked(record: object, path: str) -> Any:
    for key, fits in _of_model(record) if isinstance(record, Model) else _of_record(record):
        if not fits:
            raise ValueError(f"{path}.{key} and the rest of the model do not agree")
    return record


def _of_record(record: object) -> Facts:
    match record:
        case Standardizer(means, spreads):
            yield "spreads", len(spreads) == len(means) and all(spread > 0 for spread in spreads)
        case Inputs(features, names, scaler, ranges):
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
    features, classes = model.inputs_.features, check_labels(model.labels, "classes_")
    if model.role == "classifier":
        yield "classes_", len(set(classes)) == len(classes) > 0
        yield "classes_", len(classes) == 2 or not model.binary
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
            yield "models_", [unit.inputs_.features for unit in units] == [features] * len(classes)
        case MLPClassifier(network_=network):
            outputs = 1 if len(classes) == 2 and not model.multilabel_ else len(classes)
            softmax = network.last == "softmax" and outputs > 2 and not model.multilabel_
            yield "network_", (network.sizes[0], network.sizes[-1]) == (features, outputs)
            yield "network_", softmax or network.last == "sigmoid"
        case MLPRegressor(network_=network):
            outputs = len(model.target_.means)
            yield "network_", (network.sizes[0], network.sizes[-1]) == (features, outputs)
            yield "network_", network.last == "identity"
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
            yield "classes_", set(classes) == set(model.prototype_labels_)


def _has_shape(matrix: Matrix, rows: int, columns: int) -> bool:
    return len(matrix) == rows and all(len(row) == columns for row in matrix)
