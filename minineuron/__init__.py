"""Small neural networks in plain Python, written to be read, that show their working.

>>> import minineuron as mn
>>> model = mn.Perceptron().fit([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 0, 0, 1])
>>> print(model.training_)
Converged after 9 epochs and 18 updates: a whole pass made no mistake.

To read the source, take the files beside this one as the chapters of a book: vectors, activations,
gates, perceptron, adaline, kernels, dual, losses, backprop, descent, hopfield, som, lvq.
"""

import os
import sys
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

__version__ = "0.3.0"

if sys.version_info < (3, 10):  # noqa: UP036
    sys.exit("minineuron needs Python 3.10 or later, which you can get from python.org.")

# A part that is imported later must still be found, even if the program has changed its folder.
__path__ = [os.path.abspath(folder) for folder in __path__]

# Each name is imported when it is first used, so a program loads only the parts that it needs.
# Type checkers and editors read the first branch, and Python runs the second.
if TYPE_CHECKING:
    from minineuron import (
        activations,
        adaline,
        backprop,
        datasets,
        descent,
        dual,
        explain,
        gates,
        hopfield,
        kernels,
        losses,
        lvq,
        perceptron,
        plot,
        practice,
        som,
        storage,
        vectors,
    )
    from minineuron.backprop import Layer
    from minineuron.data.dataset import DataError, Dataset, DataWarning
    from minineuron.data.load import load_csv
    from minineuron.data.scaling import Standardizer
    from minineuron.data.splitting import train_test_split
    from minineuron.gates import Neuron
    from minineuron.models.adaline import Adaline
    from minineuron.models.diagnosis import diagnose
    from minineuron.models.dual import DualPerceptron
    from minineuron.models.hebb import Hebb
    from minineuron.models.hopfield import Hopfield
    from minineuron.models.lvq import LVQ
    from minineuron.models.mlp import MLPClassifier, MLPRegressor
    from minineuron.models.multiclass import MulticlassPerceptron
    from minineuron.models.network import Network
    from minineuron.models.one_vs_rest import OneVsRest
    from minineuron.models.perceptron import Perceptron
    from minineuron.models.shared.evaluation import confusion_matrix, cross_validate
    from minineuron.models.shared.training import ConvergenceWarning
    from minineuron.models.som import SOM
    from minineuron.storage import load, save
    from minineuron.storage.export import to_python
    from minineuron.theory.gradient_check import check_gradients
    from minineuron.theory.separability import separability
else:
    _HOMES = {
        "backprop": "Layer",
        "data.dataset": "DataError Dataset DataWarning",
        "data.load": "load_csv",
        "data.scaling": "Standardizer",
        "data.splitting": "train_test_split",
        "models.shared.evaluation": "confusion_matrix cross_validate",
        "storage.export": "to_python",
        "gates": "Neuron",
        "models.adaline": "Adaline",
        "models.diagnosis": "diagnose",
        "models.dual": "DualPerceptron",
        "models.hebb": "Hebb",
        "models.hopfield": "Hopfield",
        "models.lvq": "LVQ",
        "models.mlp": "MLPClassifier MLPRegressor",
        "models.multiclass": "MulticlassPerceptron",
        "models.network": "Network",
        "models.one_vs_rest": "OneVsRest",
        "models.perceptron": "Perceptron",
        "models.som": "SOM",
        "models.shared.training": "ConvergenceWarning",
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
    "Adaline",
    "ConvergenceWarning",
    "DataError",
    "DataWarning",
    "Dataset",
    "DualPerceptron",
    "Hebb",
    "Hopfield",
    "Layer",
    "MLPClassifier",
    "MLPRegressor",
    "MulticlassPerceptron",
    "Network",
    "Neuron",
    "OneVsRest",
    "Perceptron",
    "Standardizer",
    "activations",
    "adaline",
    "backprop",
    "check_gradients",
    "confusion_matrix",
    "cross_validate",
    "datasets",
    "descent",
    "diagnose",
    "dual",
    "explain",
    "gates",
    "hopfield",
    "kernels",
    "load",
    "load_csv",
    "losses",
    "lvq",
    "perceptron",
    "plot",
    "practice",
    "save",
    "separability",
    "som",
    "storage",
    "to_python",
    "train_test_split",
    "vectors",
]
