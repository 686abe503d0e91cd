"""The saved forms of the perceptrons, Hebb and Adaline."""

from minineuron.models.adaline import Adaline, Smooth, SquaredLoss
from minineuron.models.dual import DualPerceptron, KernelName, KernelNeuron, NamedKernel
from minineuron.models.hebb import Hebb
from minineuron.models.multiclass import MulticlassPerceptron
from minineuron.models.perceptron import Perceptron
from minineuron.models.shared.conventions import Keep, Order, Rule, Tie
from minineuron.models.shared.single_unit import SingleUnit
from minineuron.models.shared.training import RowOrder
from minineuron.storage import parts
from minineuron.storage.parts import Form, Reader, one_of, optional
from minineuron.storage.record import Data, Value

EVERY: dict[str, Reader] = {
    "learning_rate": Value.number,
    "learn_bias": Value.flag,
    "standardize": Value.flag,
}
START: dict[str, Reader] = {"weights": optional(Value.vector), "bias": Value.number}
EPOCHS: dict[str, Reader] = {"max_epochs": Value.whole, "order": one_of(Order), "seed": Value.whole}
POCKET: dict[str, Reader] = {"keep": one_of(Keep)}
TIES: dict[str, Reader] = {"tie": one_of(Tie), "margin": Value.number}


def _write(model: SingleUnit | MulticlassPerceptron) -> Data:
    return {"classes_": model.classes_, "training_": parts.write_training(model.training_)}


def _read(model: SingleUnit | MulticlassPerceptron, value: Value, classes: int = 2) -> None:
    model.classes_ = parts.read_classes(value["classes_"], classes)
    model.training_ = parts.read_training(value["training_"])


def _write_line(model: Perceptron | Hebb | Adaline) -> Data:
    return _write(model) | {"neuron_": parts.write_neuron(model.neuron_)}


def _read_line(model: Perceptron | Hebb | Adaline, value: Value) -> None:
    _read(model, value)
    model.neuron_ = parts.read_neuron(value["neuron_"], model.inputs_.features)


PERCEPTRON = Form[Perceptron](
    Perceptron,
    EVERY
    | START
    | EPOCHS
    | POCKET
    | TIES
    | {"rule": one_of(Rule), "classes": optional(Value.labels)},
    _write_line,
    _read_line,
)
HEBB = Form[Hebb](Hebb, EVERY | START, _write_line, _read_line)


def _read_adaline(model: Adaline, value: Value) -> None:
    _read_line(model, value)
    model.cut_, model.learning_rate_ = value["cut_"].number(), value["learning_rate_"].number()


ADALINE = Form[Adaline](
    Adaline,
    {
        **(EVERY | START | EPOCHS),
        "learning_rate": optional(Value.number),
        "order": one_of(RowOrder),
        "activation": one_of(Smooth),
        "loss": one_of(SquaredLoss),
    },
    lambda model: _write_line(model) | {"cut_": model.cut_, "learning_rate_": model.learning_rate_},
    _read_adaline,
)


def _write_dual(model: DualPerceptron) -> Data:
    neuron, kernel = model.neuron_, model.neuron_.kernel
    return _write(model) | {
        "alphas_": model.alphas_,
        "neuron_": {
            "kernel": {"name": kernel.name, "degree": kernel.degree, "gamma": kernel.gamma},
            "support": neuron.support,
            "weights": neuron.weights,
            "bias": neuron.bias,
        },
    }


def _read_dual(model: DualPerceptron, value: Value) -> None:
    _read(model, value)
    model.alphas_ = value["alphas_"].vector()
    rows, neuron, kernel = len(model.support_), value["neuron_"], value["neuron_"]["kernel"]
    gamma = kernel["gamma"].number()
    kernel["gamma"].require(gamma > 0)
    model.neuron_ = KernelNeuron(
        NamedKernel(kernel["name"].choice(KernelName), kernel["degree"].whole(least=1), gamma),
        neuron["support"].matrix(rows, model.inputs_.features),
        neuron["weights"].vector(rows),
        neuron["bias"].number(),
    )


DUAL = Form[DualPerceptron](
    DualPerceptron,
    {
        "kernel": one_of(KernelName),
        "degree": Value.whole,
        "gamma": optional(Value.number),
        **(EVERY | EPOCHS | POCKET | TIES),
    },
    _write_dual,
    _read_dual,
)


def _read_multiclass(model: MulticlassPerceptron, value: Value) -> None:
    features = model.inputs_.features
    model.neurons_ = [parts.read_neuron(item, features) for item in value["neurons_"].items()]
    _read(model, value, classes=len(model.neurons_))


MULTICLASS = Form[MulticlassPerceptron](
    MulticlassPerceptron,
    {
        **(EVERY | EPOCHS | POCKET),
        "weights": optional(Value.matrix),
        "bias": lambda bias: bias.vector() if isinstance(bias.data, list) else bias.number(),
        "classes": optional(Value.labels),
    },
    lambda model: _write(model) | {"neurons_": list(map(parts.write_neuron, model.neurons_))},
    _read_multiclass,
)
