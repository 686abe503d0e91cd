"""Small neural networks in plain Python, written to be read, that show their working.

>>> import minineuron as mn
>>> model = mn.Perceptron().fit([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 0, 0, 1])
>>> print(model.training_)
Converged after 9 epochs and 18 updates: a whole pass made no mistake.

To read the source, start at vectors.py, gates.py and models/perceptron.py.
"""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

__version__ = "0.1.0"

# Each name is imported when it is first used, so a program loads only the parts that it needs.
# Type checkers and editors read the first branch, and Python runs the second.
if TYPE_CHECKING:
    from minineuron import activations, datasets, explain, gates, losses, plot, storage, vectors
    from minineuron.data.dataset import DataError, Dataset, DataWarning
    from minineuron.data.load import load_csv
    from minineuron.data.scaling import Standardizer
    from minineuron.data.splitting import train_test_split
    from minineuron.gates import Neuron
    from minineuron.models.backprop import Layer
    from minineuron.models.dual import DualPerceptron
    from minineuron.models.evaluation import confusion_matrix, cross_validate
    from minineuron.models.hopfield import Hopfield
    from minineuron.models.lvq import LVQ
    from minineuron.models.mlp import MLPClassifier, MLPRegressor
    from minineuron.models.network import Network
    from minineuron.models.one_vs_rest import OneVsRest
    from minineuron.models.perceptron import Perceptron
    from minineuron.models.som import SOM
    from minineuron.models.training import ConvergenceWarning
    from minineuron.storage import load, save
    from minineuron.storage.export import to_python
    from minineuron.theory.gradient_check import check_gradients
    from minineuron.theory.separability import separability
else:
    _HOMES = {
        "data.dataset": "DataError Dataset DataWarning",
        "data.load": "load_csv",
        "data.scaling": "Standardizer",
        "data.splitting": "train_test_split",
        "models.evaluation": "confusion_matrix cross_validate",
        "storage.export": "to_python",
        "gates": "Neuron",
        "models.backprop": "Layer",
        "models.dual": "DualPerceptron",
        "models.hopfield": "Hopfield",
        "models.lvq": "LVQ",
        "models.mlp": "MLPClassifier MLPRegressor",
        "models.network": "Network",
        "models.one_vs_rest": "OneVsRest",
        "models.perceptron": "Perceptron",
        "models.som": "SOM",
        "models.training": "ConvergenceWarning",
        "storage": "load save",
        "theory.gradient_check": "check_gradients",
        "theory.separability": "separability",
    }

    def __getattr__(name: str) -> object:
        for home, names in _HOMES.items():
            if name in names.split():
                globals()[name] = getattr(import_module(f"minineuron.{home}"), name)
                return globals()[name]
        if name.isalpha() and find_spec(f"minineuron.{name}"):
            return import_module(f"minineuron.{name}")
        raise AttributeError(f"module 'minineuron' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]


__all__ = [
    "LVQ",
    "SOM",
    "ConvergenceWarning",
    "DataError",
    "DataWarning",
    "Dataset",
    "DualPerceptron",
    "Hopfield",
    "Layer",
    "MLPClassifier",
    "MLPRegressor",
    "Network",
    "Neuron",
    "OneVsRest",
    "Perceptron",
    "Standardizer",
    "activations",
    "check_gradients",
    "confusion_matrix",
    "cross_validate",
    "datasets",
    "explain",
    "gates",
    "load",
    "load_csv",
    "losses",
    "plot",
    "save",
    "separability",
    "storage",
    "to_python",
    "train_test_split",
    "vectors",
]
