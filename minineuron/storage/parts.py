"""What the saved forms are made of: settings, and the records that several models have."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from minineuron.data.scaling import Standardizer
from minineuron.gates import Neuron
from minineuron.models.shared.inputs import Inputs
from minineuron.models.shared.training import Measure, Stop, Training
from minineuron.storage.record import Data, Value
from minineuron.support.labels import Label

T = TypeVar("T")
Reader = Callable[[Value], object]


@dataclass(frozen=True)
class Form(Generic[T]):
    """How one kind of model is saved. Every key is spelt out, so the code is free to change.

    A setting that a file lacks takes its default, so a new setting needs no new format.
    """

    make: Callable[..., T]
    settings: Mapping[str, Reader]
    write: Callable[[T], Data]  # the fitted values, besides inputs_
    read: Callable[[T, Value], None]  # puts those on a model that has its inputs_


def optional(read: Reader) -> Reader:
    return lambda value: value.optional(read)


def one_of(choices: Any) -> Reader:
    return lambda value: value.choice(choices)


def write_scaler(scaler: Standardizer) -> Data:
    return {"means": scaler.means, "spreads": scaler.spreads}


def read_scaler(value: Value, features: int) -> Standardizer:
    deviations = value["spreads"].vector(features)
    value["spreads"].require(all(deviation > 0 for deviation in deviations))
    return Standardizer(value["means"].vector(features), deviations)


def write_inputs(inputs: Inputs) -> Data:
    scaler = inputs.scaler and write_scaler(inputs.scaler)
    return {
        "features": inputs.features,
        "names": inputs.names,
        "scaler": scaler,
        "ranges": inputs.ranges,
    }


def read_inputs(value: Value) -> Inputs:
    features = value["features"].whole(least=1)
    names = value["names"].optional(lambda names: names.texts(features))
    scaler = value["scaler"].optional(lambda scaler: read_scaler(scaler, features))
    ranges = value.get("ranges", None).optional(lambda ranges: ranges.matrix(features, 3))
    return Inputs(features, names, scaler, ranges)


def write_training(training: Training) -> Data:
    return {
        "stop": training.stop,
        "measure": training.measure,
        "history": training.history,
        "updates": training.updates,
        "checks": training.checks,
    } | ({"validation_history": training.validation_history} if training.validation_history else {})


def read_training(value: Value) -> Training:
    history = value["history"].vector()
    value["history"].require(bool(history))
    return Training(
        value["stop"].choice(Stop),
        value["measure"].choice(Measure),
        history,
        value["updates"].whole(),
        value["checks"].optional(Value.whole),
        value.get("validation_history", []).vector(),
    )


def write_neuron(neuron: Neuron) -> Data:
    return {"weights": neuron.weights, "bias": neuron.bias}


def read_neuron(value: Value, features: int | None = None) -> Neuron:
    return Neuron(value["weights"].vector(features), value["bias"].number())


def read_classes(value: Value, length: int | None = None) -> list[Label]:
    classes = value.labels(length)
    value.require(len(set(classes)) == len(classes) > 1)
    return classes
