"""Models as plain data for JSON, and back again, with every value checked against its annotation.

A record is saved under the names of its fields. A model has its "type", its settings, and the
fitted values that are listed here. To rename any of those, add a migration for the older files.

>>> read({"weights": [1.5, "x"], "bias": 0}, Neuron, "model")
Traceback (most recent call last):
ValueError: model.weights[1] cannot be 'x'
"""

import sys
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import fields, is_dataclass
from enum import Enum
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from minineuron.backprop import Layer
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
from minineuron.models.shared.base import Model
from minineuron.models.som import SOM
from minineuron.storage.consistency import check_consistent
from minineuron.support.checks import listed
from minineuron.support.labels import check_labels

Saved = Model | Network | Neuron

FITTED: dict[type, list[str]] = {
    Perceptron: ["inputs_", "classes_", "training_", "neuron_"],
    DualPerceptron: ["inputs_", "classes_", "training_", "alphas_", "neuron_"],
    Hebb: ["inputs_", "classes_", "training_", "neuron_"],
    Adaline: ["inputs_", "classes_", "training_", "neuron_", "cut_", "learning_rate_"],
    MulticlassPerceptron: ["inputs_", "classes_", "training_", "neurons_"],
    OneVsRest: ["inputs_", "classes_", "models_"],
    MLPClassifier: ["inputs_", "network_", "training_", "classes_", "multilabel_"],
    MLPRegressor: ["inputs_", "network_", "training_", "target_", "line_"],
    Hopfield: ["inputs_", "weights_", "off_"],
    SOM: ["inputs_", "shape_", "points_", "training_"],
    LVQ: ["inputs_", "prototype_labels_", "points_", "training_"],
}
KINDS: dict[str, Any] = {kind.__name__: kind for kind in [*FITTED, Network, Neuron]}
# The keys that older files lack, each with the value that gives the answers that they gave then.
# A setting that a file lacks takes its default, so a new setting needs no entry.
IF_ABSENT: dict[str, object] = {
    **dict.fromkeys(["categories", "unit", "decimal", "median", "limits", "is_count"]),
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

annotations = cache(get_type_hints)


def write_model(model: object, fitted: bool = True) -> dict[str, object]:
    name = type(model).__name__
    if type(model) is not KINDS.get(name):
        raise ValueError(f"{model!r:.60} is not a minineuron model. Give the model, then the path.")
    if not isinstance(model, Model):
        return {"type": name, **write(model)}
    data: dict[str, object] = {"type": name}
    for key, value in model.get_params(deep=False).items():
        data[key] = write_model(value, fitted=False) if isinstance(value, Model) else write(value)
    return data | {key: write(getattr(model, key)) for key in FITTED[type(model)] if fitted}


def write(value: Any) -> Any:
    """Return a value as JSON would hold it. A setting may be a tuple, or come from NumPy."""
    if isinstance(value, Model):
        return write_model(value)
    if isinstance(value, Network):
        return {"layers": write(value.layers), "loss_name": value.loss_name}
    if is_dataclass(value):
        record = {item.name: write(getattr(value, item.name)) for item in fields(value)}
        return {key: v for key, v in record.items() if v is not None or key not in IF_ABSENT}
    if isinstance(value, Mapping):
        return {key: write(item) for key, item in value.items()}
    if isinstance(value, Enum):
        return value.value
    if isinstance(value, Iterable) and not isinstance(value, str):
        return [item if type(item) is float else write(item) for item in listed(value, "A value")]
    return value.item() if hasattr(value, "item") else value


def read_model(data: object, path: str, fitted: bool = True) -> Saved:
    name = entry(data, "type", str, path)
    if not (kind := KINDS.get(name)) or not isinstance(data, dict):
        raise ValueError(f"{path}.type cannot be {name!r:.60}")
    if kind not in FITTED:
        plain: Network | Neuron = _read_record(data, kind, path)
        return plain
    known = {item.name for item in fields(kind) if item.init}
    given = {key for key in data if not key.endswith("_")} - {"type"}
    if given - known:
        raise ValueError(f"{path}.{min(given - known)} is not expected")
    settings = {key: entry(data, key, annotations(kind)[key], path) for key in given - {"model"}}
    if "model" in known:  # OneVsRest's, which is never fitted and has no default
        settings["model"] = read_model(data.get("model"), f"{path}.model", fitted=False)
    model: Model = kind(**settings)
    if fitted:
        for key in FITTED[kind]:
            setattr(model, key, entry(data, key, annotations(kind)[key], path))
        if isinstance(model, LVQ):
            model.classes_ = sorted(
                set(check_labels(model.prototype_labels_, f"{path}.prototype_labels_"))
            )
        check_consistent(model, path)
    return model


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
        return read_model(data, path)
    if kind is Network:
        layers = entry(data, "layers", list[Layer], path)
        return Network(layers, entry(data, "loss_name", Loss, path))
    record = kind(*(entry(data, f.name, annotations(kind)[f.name], path) for f in fields(kind)))
    check_consistent(record, path)
    return record
