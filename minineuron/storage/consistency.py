"""Whether the parts of a loaded model fit each other. Their types have been checked already."""

from collections.abc import Iterator, Sequence

from minineuron.data.scaling import Standardizer
from minineuron.gates import Neuron
from minineuron.models.dual import DualPerceptron
from minineuron.models.hopfield import Hopfield
from minineuron.models.inputs import inputs_of
from minineuron.models.lvq import LVQ
from minineuron.models.mlp import MLPClassifier, MLPRegressor
from minineuron.models.network import Network
from minineuron.models.one_vs_rest import OneVsRest
from minineuron.models.perceptron import Perceptron
from minineuron.models.som import SOM
from minineuron.support.labels import Label, check_labels
from minineuron.vectors import Matrix, transpose

Fitted = (
    Perceptron | DualPerceptron | OneVsRest | MLPClassifier | MLPRegressor | Hopfield | SOM | LVQ
)
Model = Fitted | Network | Neuron


def count_features(model: Model) -> int:
    if isinstance(model, Neuron):
        return len(model.weights)
    if isinstance(model, Network):
        return model.sizes[0]
    return inputs_of(model).features


def check_consistent(model: Model) -> None:
    if not isinstance(model, (Network, Neuron)):  # those two check themselves as they are built
        for part, fits in _parts(model):
            if not fits:
                raise ValueError(f"its {part} and the rest of the model do not agree")


def _parts(model: Fitted) -> Iterator[tuple[str, bool]]:
    inputs = inputs_of(model)
    features = inputs.features
    yield "names", inputs.names is None or len(inputs.names) == features
    yield "scaling", inputs.scaler is None or _scales(inputs.scaler, features)
    if not isinstance(model, (Hopfield, OneVsRest)):
        yield "history", bool(model.training_.history)
    match model:
        case Perceptron():
            yield "weights", len(model.neuron_.weights) == features
            yield "classes", _classes(model.classes_) == 2
        case DualPerceptron():
            neuron = model.neuron_
            yield "support rows", _shape(neuron.support, len(neuron.weights), features)
            yield "alphas", len(model.support_) == len(neuron.weights)
            yield "kernel", neuron.kernel.degree > 0 and neuron.kernel.gamma > 0
            yield "classes", _classes(model.classes_) == 2
        case OneVsRest():
            yield "classes", _classes(model.classes_) == len(model.models_) > 1
            for member in model.models_:
                yield from _parts(member)
                yield "perceptrons", count_features(member) == features
        case MLPClassifier() | MLPRegressor():
            last = model.network_.layers[-1]
            yield "first layer", count_features(model.network_) == features
            wanted = 1, "identity"
            if isinstance(model, MLPRegressor):
                yield "target scaling", _scales(model.target_, 1)
            else:
                classes = _classes(model.classes_)
                yield "classes", classes > 1
                wanted = (1, "sigmoid") if classes == 2 else (classes, "softmax")
            yield "last layer", (len(last.biases), last.activation) == wanted
        case Hopfield():
            weights = model.weights_
            yield "weights", _shape(weights, features, features) and model.off_ in (0, -1)
            # Without these two, recall need not end.
            yield "weights", weights == transpose(weights)
            yield "weights", not any(row[unit] for unit, row in enumerate(weights))
        case SOM():
            yield "grid", len(model.shape_) == 2 and min(model.shape_) > 0
            yield "prototypes", _shape(model.points_, model.shape_[0] * model.shape_[1], features)
        case LVQ():
            yield "prototypes", _shape(model.points_, len(model.prototype_labels_), features)
            yield "labels", bool(check_labels(model.prototype_labels_, "prototype_labels_"))


def _shape(matrix: Matrix, rows: int, columns: int) -> bool:
    return len(matrix) == rows > 0 and all(len(row) == columns > 0 for row in matrix)


def _scales(scaler: Standardizer, features: int) -> bool:
    return _shape([scaler.means, scaler.spreads], 2, features) and min(scaler.spreads) > 0


def _classes(classes: Sequence[Label]) -> int:
    """Return how many classes there are, or 0 if one is repeated."""
    return len(classes) if len(set(check_labels(classes, "classes_"))) == len(classes) else 0
