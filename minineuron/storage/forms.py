"""Any model to its saved form, and back. A form starts with the "type" that names it."""

from typing import Any

from minineuron.gates import Neuron
from minineuron.models.network import Network
from minineuron.models.one_vs_rest import OneVsRest
from minineuron.models.shared.base import Model
from minineuron.models.shared.single_unit import SingleUnit
from minineuron.storage import memory_forms, mlp_form, parts, unit_forms
from minineuron.storage.parts import Form
from minineuron.storage.record import Data, Value

Saved = Model | Network | Neuron


def write_model(model: Saved, fitted: bool = True) -> Data:
    if isinstance(model, Neuron):
        return {"type": "Neuron"} | parts.write_neuron(model)
    if isinstance(model, Network):
        return {"type": "Network"} | mlp_form.write_network(model)
    for name, form in FORMS.items():
        if type(model) is form.make:
            data: Data = {"type": name}
            for key in form.settings:
                value = getattr(model, key)
                data[key] = write_model(value, fitted=False) if isinstance(value, Model) else value
            if fitted:
                data |= {"inputs_": parts.write_inputs(model.inputs_)} | form.write(model)
            return data
    raise ValueError(f"{model!r:.60} is not a minineuron model. Give the model, then the path.")


def read_model(value: Value, fitted: bool = True) -> Saved:
    name = value["type"].text()
    if name == "Neuron":
        return parts.read_neuron(value)
    if name == "Network":
        return mlp_form.read_network(value)
    form, keys = FORMS.get(name) or value["type"].refuse(), value.keys()
    if odd := {key for key in keys if not key.endswith("_")} - {"type", *form.settings}:
        raise ValueError(f"{value.path}.{min(odd)} is not expected")
    if name == "OneVsRest":
        keys.add("model")  # the one setting that has no default
    settings = {key: read(value[key]) for key, read in form.settings.items() if key in keys}
    model: Model = form.make(**settings)
    if fitted:
        model.inputs_ = parts.read_inputs(value["inputs_"])
        form.read(model, value)
    return model


def _read_unit(value: Value, fitted: bool = False) -> SingleUnit:
    unit = read_model(value, fitted)
    return unit if isinstance(unit, SingleUnit) else value["type"].refuse()


def _read_one_vs_rest(model: OneVsRest, value: Value) -> None:
    model.classes_ = parts.read_classes(value["classes_"])
    model.models_ = [_read_unit(item, True) for item in value["models_"].items(len(model.classes_))]
    features = {member.inputs_.features for member in model.models_}
    value["models_"].require(features == {model.inputs_.features})


FORMS: dict[str, Form[Any]] = {
    "Perceptron": unit_forms.PERCEPTRON,
    "DualPerceptron": unit_forms.DUAL,
    "Hebb": unit_forms.HEBB,
    "Adaline": unit_forms.ADALINE,
    "MulticlassPerceptron": unit_forms.MULTICLASS,
    "OneVsRest": Form[OneVsRest](
        OneVsRest,
        {"model": _read_unit},
        lambda model: {"classes_": model.classes_, "models_": [*map(write_model, model.models_)]},
        _read_one_vs_rest,
    ),
    "MLPClassifier": mlp_form.CLASSIFIER,
    "MLPRegressor": mlp_form.REGRESSOR,
    "Hopfield": memory_forms.HOPFIELD,
    "SOM": memory_forms.MAP,
    "LVQ": memory_forms.QUANTIZER,
}
