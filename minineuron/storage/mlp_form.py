"""The saved forms of a Network and of the two MLPs."""

from minineuron.activations import Activation
from minineuron.backprop import Layer
from minineuron.losses import Loss
from minineuron.models.mlp import ClassWeight, MLPClassifier, MLPRegressor
from minineuron.models.network import Network
from minineuron.models.shared.mlp_base import HiddenActivation, MLPBase
from minineuron.models.shared.mlp_defaults import OptimizerName
from minineuron.storage import parts
from minineuron.storage.parts import Form, Reader, one_of, optional
from minineuron.storage.record import Data, Value


def write_network(network: Network) -> Data:
    layers = [
        {"weights": layer.weights, "biases": layer.biases, "activation": layer.activation}
        for layer in network.layers
    ]
    return {"layers": layers, "loss_name": network.loss_name}


def read_network(value: Value) -> Network:
    layers = [
        Layer(
            item["weights"].matrix(), item["biases"].vector(), item["activation"].choice(Activation)
        )
        for item in value["layers"].items()
    ]
    return Network(layers, value["loss_name"].choice(Loss))


def _sizes(value: Value) -> int | tuple[int, ...]:
    if isinstance(value.data, list):
        return tuple(size.whole() for size in value.items())
    return value.whole()


SETTINGS: dict[str, Reader] = {
    "hidden": optional(_sizes),
    "activation": optional(one_of(HiddenActivation)),
    "optimizer": one_of(OptimizerName),
    "learning_rate": optional(Value.number),
    "batch_size": optional(Value.whole),
    "max_epochs": Value.whole,
    "weight_decay": optional(Value.number),
    "tolerance": optional(Value.number),
    "patience": optional(Value.whole),
    "standardize": Value.flag,
    "seed": Value.whole,
}


def _write(model: MLPBase) -> Data:
    return {
        "network_": write_network(model.network_),
        "training_": parts.write_training(model.training_),
    }


def _read(model: MLPBase, value: Value, outputs: int, last: Activation) -> None:
    model.training_ = parts.read_training(value["training_"])
    model.network_ = network = read_network(value["network_"])
    ends = network.sizes[0], network.sizes[-1], network.layers[-1].activation
    value["network_"].require(ends == (model.inputs_.features, outputs, last))


def _write_classifier(model: MLPClassifier) -> Data:
    multilabel: Data = {"multilabel_": True} if model.multilabel_ else {}
    return _write(model) | {"classes_": model.classes_} | multilabel


def _read_classifier(model: MLPClassifier, value: Value) -> None:
    model.classes_ = classes = parts.read_classes(value["classes_"])
    model.multilabel_ = value.get("multilabel_", False).flag()
    if model.multilabel_:
        _read(model, value, len(classes), "sigmoid")
    elif len(classes) == 2:
        _read(model, value, 1, "sigmoid")
    else:
        _read(model, value, len(classes), "softmax")


def _read_regressor(model: MLPRegressor, value: Value) -> None:
    outputs = len(value["target_"]["means"].items())
    model.target_ = parts.read_scaler(value["target_"], outputs)
    line = value.get("line_", None)
    model.line_ = line.optional(lambda rows: rows.matrix(outputs, model.inputs_.features))
    _read(model, value, outputs, "identity")


CLASSIFIER = Form[MLPClassifier](
    MLPClassifier,
    SETTINGS | {"class_weight": optional(one_of(ClassWeight))},
    _write_classifier,
    _read_classifier,
)
REGRESSOR = Form[MLPRegressor](
    MLPRegressor,
    SETTINGS,
    lambda m: _write(m) | {"target_": parts.write_scaler(m.target_), "line_": m.line_},
    _read_regressor,
)
