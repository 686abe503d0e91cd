"""What both multilayer perceptrons share: their settings, and the way from those to a network."""

import math
import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal

from minineuron.activations import Activation
from minineuron.losses import Loss
from minineuron.models import minibatch
from minineuron.models import mlp_defaults as usual
from minineuron.models.base import Model
from minineuron.models.mlp_defaults import OptimizerName, Plan
from minineuron.models.network import Network
from minineuron.models.training import Training
from minineuron.support.checks import (
    check_choice,
    check_number,
    check_positive,
    check_seed,
    check_whole,
)
from minineuron.vectors import Matrix

HiddenActivation = Literal["sigmoid", "bipolar_sigmoid", "tanh", "relu", "identity"]
Batch = tuple[Matrix, Matrix]  # rows and their targets, in the units trained on

MOST_WEIGHTS = 5_000_000


@dataclass(eq=False)
class MLPBase(Model):
    """The settings of MLPClassifier and MLPRegressor. None means a default that suits the data.

    hidden         the number of units in each hidden layer
    learning_rate  None: 0.03, or 0.1 for "sgd"; less for networks that are deep and wide
    batch_size     the most rows in a mini-batch
    weight_decay   None: for "adam", more with many features and few rows; for the others, 0
    tolerance      stop under this loss. None: a small share of the baseline loss
    patience       epochs in which the loss must fall by half the tolerance. None: by the rate
    """

    hidden: Sequence[int] | int = (16,)
    activation: HiddenActivation = "relu"
    optimizer: OptimizerName = "adam"
    learning_rate: float | None = None
    batch_size: int = 24
    max_epochs: int = 1000
    weight_decay: float | None = None
    tolerance: float | None = None
    patience: int | None = None
    standardize: bool = True
    seed: int = 0

    network_: Network = field(init=False, repr=False)  # in the units trained on
    training_: Training = field(init=False, repr=False)

    def layer_sizes(self, features: int, outputs: int) -> list[int]:
        hidden = self.hidden if isinstance(self.hidden, Iterable) else [self.hidden]
        sizes = [features, *(check_whole("A hidden size", size) for size in hidden), outputs]
        if sum(inputs * units for inputs, units in pairwise(sizes)) > MOST_WEIGHTS:
            raise ValueError(
                f"Layers of {sizes} units need over {MOST_WEIGHTS:,} weights. Use fewer units."
            )
        return sizes

    def _train(
        self, rows: Batch, validation: Batch | None, output: Activation, baseline_loss: float
    ) -> Iterator[Training]:
        check_choice("activation", self.activation, HiddenActivation)
        X, Y = rows
        sizes = self.layer_sizes(len(X[0]), len(Y[0]))
        loss: Loss = "squared_error" if output == "identity" else "cross_entropy"
        plan = self._plan(len(X), sizes, output == "identity", baseline_loss)
        rng = random.Random(check_seed(self.seed))
        start = Network(usual.random_layers(sizes, self.activation, output, rng), loss)
        for layers, training in minibatch.train(start, X, Y, plan, rng, validation):
            self.network_, self.training_ = Network(layers, loss), training
            yield training

    def _plan(self, rows: int, sizes: Sequence[int], regression: bool, baseline: float) -> Plan:
        check_choice("optimizer", self.optimizer, OptimizerName)
        batches = math.ceil(rows / check_whole("batch_size", self.batch_size))
        max_epochs = check_whole("max_epochs", self.max_epochs)

        rate = usual.rate(self.optimizer, sizes)
        if self.learning_rate is not None:
            rate = check_positive("learning_rate", self.learning_rate)

        decay = usual.weight_decay(self.optimizer, rows, sizes[0], regression)
        if self.weight_decay is not None:
            decay = check_number("weight_decay", self.weight_decay, least=0)

        tolerance = baseline * usual.TOLERANCE["regression" if regression else "classes"]
        if self.tolerance is not None:
            tolerance = check_number("tolerance", self.tolerance, least=0)

        waits = usual.patient_steps(self.optimizer, rate, len(sizes) > 3, regression)
        patience, early = (math.ceil(min(max_epochs, steps / batches)) for steps in waits)
        if self.patience is not None:
            patience = early = check_whole("patience", self.patience)

        return Plan(
            optimizer=self.optimizer,
            rate=rate,
            batches=batches,
            weight_decay=decay,
            max_epochs=max_epochs,
            tolerance=tolerance,
            least_gain=usual.REGRESSION_GAIN if regression and self.patience is None else 0.0,
            patience=patience,
            early_patience=early,
            baseline_loss=baseline,
        )
