"""Small neural networks in plain Python, written to be read, that show their working.

>>> import minineuron as mn
>>> model = mn.Perceptron().fit([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 0, 0, 1])
>>> print(model.training_)
Converged after 9 epochs and 18 updates: a whole pass made no mistake.

To read the source, take the files beside this one as the chapters of a book: vectors, activations,
gates, perceptron, adaline, kernels, dual, losses, backprop, descent, autodiff, hopfield, som, lvq.
"""

import os
import sys
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

__version__ = "0.3.0"

if sys.version_info < (3, 10):  # noqa: UP036
    sys.exit("minineuron needs Python 3.10 or later, which you can get from python.org.")

# A part that is imported later must still be found, even if the program has changed its folder.
__path__ = [os.path.abspath(folder) for folder in __path__]

# Each name is imported when it is first used, so a program loads only the parts that it needs.
# Type checkers and editors read the first branch, and Python runs the second.
if TYPE_CHECKING:
    from minineuron import activations as activations
    from minineuron import adaline as adaline
    from minineuron import autodiff as autodiff
    from minineuron import backprop as backprop
    from minineuron import datasets as datasets
    from minineuron import descent as descent
    from minineuron import dual as dual
    from minineuron import explain as explain
    from minineuron import gates as gates
    from minineuron import hopfield as hopfield
    from minineuron import kernels as kernels
    from minineuron import losses as losses
    from minineuron import lvq as lvq
    from minineuron import perceptron as perceptron
    from minineuron import plot as plot
    from minineuron import practice as practice
    from minineuron import som as som
    from minineuron import storage as storage
    from minineuron import vectors as vectors
    from minineuron.backprop import Layer as Layer
    from minineuron.data.dataset import DataError as DataError
    from minineuron.data.dataset import Dataset as Dataset
    from minineuron.data.dataset import DataWarning as DataWarning
    from minineuron.data.idx import load_idx as load_idx
    from minineuron.data.load import load_csv as load_csv
    from minineuron.data.scaling import Standardizer as Standardizer
    from minineuron.data.splitting import train_test_split as train_test_split
    from minineuron.gates import Neuron as Neuron
    from minineuron.models.adaline import Adaline as Adaline
    from minineuron.models.adaline import Hebb as Hebb
    from minineuron.models.diagnosis import diagnose as diagnose
    from minineuron.models.dual import DualPerceptron as DualPerceptron
    from minineuron.models.hopfield import Hopfield as Hopfield
    from minineuron.models.lvq import LVQ as LVQ
    from minineuron.models.mlp import MLPClassifier as MLPClassifier
    from minineuron.models.mlp import MLPRegressor as MLPRegressor
    from minineuron.models.multiclass import MulticlassPerceptron as MulticlassPerceptron
    from minineuron.models.multiclass import OneVsRest as OneVsRest
    from minineuron.models.network import Network as Network
    from minineuron.models.network import check_gradients as check_gradients
    from minineuron.models.perceptron import Perceptron as Perceptron
    from minineuron.models.shared.evaluation import confusion_matrix as confusion_matrix
    from minineuron.models.shared.evaluation import cross_validate as cross_validate
    from minineuron.models.shared.training import ConvergenceWarning as ConvergenceWarning
    from minineuron.models.som import SOM as SOM
    from minineuron.storage import load as load
    from minineuron.storage import save as save
    from minineuron.storage.export import to_python as to_python
    from minineuron.theory.separability import separability as separability
else:
    _HOMES = {
        "backprop": "Layer",
        "data.dataset": "DataError Dataset DataWarning",
        "data.idx": "load_idx",
        "data.load": "load_csv",
        "data.scaling": "Standardizer",
        "data.splitting": "train_test_split",
        "models.shared.evaluation": "confusion_matrix cross_validate",
        "storage.export": "to_python",
        "gates": "Neuron",
        "models.adaline": "Adaline Hebb",
        "models.diagnosis": "diagnose",
        "models.dual": "DualPerceptron",
        "models.hopfield": "Hopfield",
        "models.lvq": "LVQ",
        "models.mlp": "MLPClassifier MLPRegressor",
        "models.multiclass": "MulticlassPerceptron OneVsRest",
        "models.network": "Network check_gradients",
        "models.perceptron": "Perceptron",
        "models.som": "SOM",
        "models.shared.training": "ConvergenceWarning",
        "storage": "load save",
        "theory.separability": "separability",
    }
    _MODULES = """vectors activations gates perceptron adaline kernels dual losses backprop descent
        autodiff hopfield som lvq datasets explain plot practice storage"""
    __all__ = sorted(" ".join([_MODULES, *_HOMES.values()]).split())

    def __getattr__(name: str) -> object:
        for home, names in _HOMES.items():
            if name in names.split():
                globals()[name] = getattr(import_module(f"minineuron.{home}"), name)
                return globals()[name]
        if name.isidentifier() and name[0] != "_" and find_spec(f"minineuron.{name}"):
            return import_module(f"minineuron.{name}")
        raise AttributeError(f"module 'minineuron' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]


def load_ipython_extension(ipython: Any) -> None:
    """`%load_ext minineuron` calls this. It gives a notebook `%%check`."""

    def check(line: str, cell: str) -> None:
        """Run this cell as a program of its own, and judge how it trains."""
        print(import_module("minineuron.practice").check_script(f"\n{cell}"))  # %%check is line 1

    ipython.register_magic_function(check, "cell")
