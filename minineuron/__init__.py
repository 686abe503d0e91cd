"""Small neural networks in plain Python, written to be read, that show their working.

>>> import minineuron as mn
>>> model = mn.Perceptron().fit([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 0, 0, 1])
>>> print(model.training_)
Converged after 9 epochs and 18 updates: a whole pass made no mistake.

To read the source, start at vectors.py, gates.py and models/perceptron.py.
"""

from minineuron import datasets, explain, plot
from minineuron.data.dataset import DataError, Dataset, DataWarning
from minineuron.data.load import load_csv
from minineuron.data.scaling import Standardizer
from minineuron.data.splitting import train_test_split
from minineuron.evaluation import confusion_matrix, cross_validate
from minineuron.export import to_python
from minineuron.gates import Neuron
from minineuron.models.backprop import Layer
from minineuron.models.dual import DualPerceptron
from minineuron.models.hopfield import Hopfield
from minineuron.models.lvq import LVQ
from minineuron.models.mlp import MLPClassifier, MLPRegressor
from minineuron.models.network import Network
from minineuron.models.one_vs_rest import OneVsRest
from minineuron.models.perceptron import Perceptron
from minineuron.models.som import SOM
from minineuron.models.training import ConvergenceWarning
from minineuron.storage import load, save
from minineuron.theory.gradient_check import check_gradients
from minineuron.theory.separability import separability

__version__ = "0.1.0"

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
    "check_gradients",
    "confusion_matrix",
    "cross_validate",
    "datasets",
    "explain",
    "load",
    "load_csv",
    "plot",
    "save",
    "separability",
    "to_python",
    "train_test_split",
]
