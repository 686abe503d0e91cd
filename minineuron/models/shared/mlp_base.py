"""What both multilayer perceptrons share: their settings, and the way from those to a network."""

import math
import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import ClassVar, Literal, TypeVar

from minineuron.activations import Activation
from minineuron.backprop import Layer
from minineuron.data.scaling import Standardizer
from minineuron.descent import random_layers
from minineuron.models.network import Network
from minineuron.models.shared import minibatch
from minineuron.models.shared import mlp_defaults as usual
from minineuron.models.shared.base import Model
from minineuron.models.shared.minibatch import Plan
from minineuron.models.shared.mlp_defaults import OptimizerName, Role
from minineuron.models.shared.outputs import Targets
from minineuron.models.shared.scores import baseline_loss
from minineuron.models.shared.training import Detail, EpochEnd, Event, OnEpoch, Start, Training
from minineuron.support.checks import Rows, check_number, check_positive, check_whole
from minineuron.vectors import Matrix, scale

HiddenActivation = Literal["sigmoid", "bipolar_sigmoid", "tanh", "relu", "identity"]
Batch = tuple[Matrix, Matrix]  # rows and their targets, in the units trained on
Validation = tuple[Rows, Targets]
Self = TypeVar("Self", bound="MLPBase")

MOST_WEIGHTS = 5_000_000


@dataclass(eq=False)
class MLPBase(Model):
    """The settings of MLPClassifier and MLPRegressor. None means a default that suits the data.

    hidden         the number of units in each hidden layer. None: one layer, usually of 16 or 24
    activation     None: "relu"; "tanh" for regression, or if a layer has under 8 units
    learning_rate  None: 0.05 for "adam"; less for deep, wide networks and for many rows
    batch_size     the most rows in a mini-batch. None: 32, or 12 for regression
    weight_decay   None: for "adam", more with many features and few rows; for the others, 0.
                   With None, the regressor also drops a network that has fitted only noise
    tolerance      stop under this loss. None: a small share of the baseline loss
    patience       epochs in which the loss must fall by half the tolerance. None: by the rate
    """

    role: ClassVar[Role] = "classifier"

    hidden: Sequence[int] | int | None = None
    activation: HiddenActivation | None = None
    optimizer: OptimizerName = "adam"
    learning_rate: float | None = None
    batch_size: int | None = None
    max_epochs: int = 1000
    weight_decay: float | None = None
    tolerance: float | None = None
    patience: int | None = None
    standardize: bool = True
    seed: int = 0

    network_: Network = field(init=False, repr=False)  # in the units trained on
    training_: Training = field(init=False, repr=False)

    def fit(
        self: Self,
        X: Rows,
        y: Targets,
        on_epoch: OnEpoch | None = None,
        validation: Validation | None = None,
    ) -> Self:
        """Learn y, which has a target for each row, or a row of them.

        The loss on the `validation` rows is recorded after each epoch, and steers nothing.
        """
        self.follow(self.events(X, y, "epochs" if on_epoch else "result", validation), on_epoch)
        return self

    def batch(self, X: Rows, y: Targets) -> Batch:
        """Return rows and their targets as `network_` takes them."""
        raise NotImplementedError

    def _learn_targets(self, points: Matrix, y: Targets) -> tuple[Batch, Activation, float]:
        """Remember how y is coded. Return an epoch's rows with the outputs that they call for, the
        activation of those outputs, and the loss of giving every row the same answer."""
        raise NotImplementedError

    def events(
        self, X: Rows, y: Targets, detail: Detail = "epochs", validation: Validation | None = None
    ) -> Iterator[Event]:
        """Fit, and yield the start and then the end of each epoch, or only of the last."""
        rows = self.begin(X, standardize=False)
        if self.standardize:
            self.inputs_ = replace(self.inputs_, scaler=Standardizer.of(rows, floor=True))
        (points, Y), output, baseline = self._learn_targets(self.inputs_.scale(rows), y)
        held_back = None if validation is None else self.batch(*check_pair(validation))

        sizes = self.layer_sizes(len(rows[0]), len(Y[0]))
        plan = self._plan(points, Y, sizes, output, baseline or 1e-6)
        self.network_ = start = self._start(points, Y, sizes, output)
        yield Start(start)
        rng = random.Random(self.seed)
        for layers, training in minibatch.train(start, points, Y, plan, rng, held_back):
            if detail != "result" or training.stop != "running":
                self.network_, self.training_ = Network(layers, start.loss_name), training
                yield EpochEnd(training.epochs, training)

    def layer_sizes(self, features: int, outputs: int) -> list[int]:
        """Return the number of features, and then of the units in each layer."""
        given = self.hidden
        if given is None:
            given = usual.hidden_units(self.role, features, outputs)
        hidden = given if isinstance(given, Iterable) else [given]
        sizes = [features, *(check_whole("A hidden size", size) for size in hidden), outputs]
        if sum(inputs * units for inputs, units in pairwise(sizes)) > MOST_WEIGHTS:
            raise ValueError(
                f"Layers of {sizes} units need over {MOST_WEIGHTS:,} weights. Use fewer units."
            )
        return sizes

    def _start(self, X: Matrix, Y: Matrix, sizes: Sequence[int], output: Activation) -> Network:
        hidden = self.activation or usual.hidden_activation(self.role, sizes)
        *layers, last = random_layers(sizes, hidden, output, self.seed)
        weights = [scale(usual.OUTPUT_GAIN, row) for row in last.weights]
        layers.append(Layer(weights, usual.baseline_biases(Y, output), output))
        if len(layers) > 1:
            layers[0] = usual.spread_over(X, layers[0])
        return Network(layers, "squared_error" if output == "identity" else "cross_entropy")

    def _plan(
        self, X: Matrix, Y: Matrix, sizes: Sequence[int], output: Activation, baseline: float
    ) -> Plan:
        left = baseline_loss(Y, output)  # less than the baseline, if a line has been fitted
        solved = self.role == "regressor" and left < usual.TOLERANCE["regressor"] * baseline
        curve = self.role == "regressor" and usual.bends_one_way(X, Y)
        exact = (curve or usual.is_truth_table(X, Y)) and not solved

        # Even a few rows make two batches: what their gradients disagree on, weight decay removes.
        batches = max(
            math.ceil(len(X) / usual.BATCH_SIZE[self.role]), 1 if exact else min(2, len(X))
        )
        if self.batch_size is not None:
            batches = math.ceil(len(X) / self.batch_size)

        rate = usual_rate = usual.rate(self.role, self.optimizer, sizes, batches)
        if self.learning_rate is not None:
            rate = check_positive("learning_rate", self.learning_rate)

        decay = noisy_loss = 0.0
        if self.weight_decay is not None:
            decay = check_number("weight_decay", self.weight_decay, least=0)
        elif not exact:
            wanted = usual.weight_decay(self.role, len(X), sizes[0])
            most = min(wanted, usual.MOST_DECAY * min(1, usual_rate / rate))
            decay = most if self.optimizer == "adam" else 0.0
            if self.role == "regressor" and self.standardize:
                # Decay eases as the root of the loss, so one that was capped starts to ease later.
                noisy_loss = (left or 1e-6) * (most / wanted) ** 2

        tolerance = usual.tolerance(self.role, baseline if solved or not left else left, Y, output)
        if self.tolerance is not None:
            tolerance = check_number("tolerance", self.tolerance, least=0)

        # A deep network, or one with a truth table to solve, may stall long before it learns.
        # So may a classifier at its start. A regressor that stalls there is left with its line.
        wait = usual.PATIENCE["slow" if exact or len(sizes) > 3 else self.role]
        waits = wait, wait if noisy_loss else usual.PATIENCE["slow"]
        pace = batches * min(1.0, rate / usual_rate)  # shorter steps take longer to show progress
        epochs = usual.PATIENT_STEPS[self.optimizer] / pace
        patience, early = (math.ceil(min(self.max_epochs, times * epochs)) for times in waits)
        if self.patience is not None:
            patience = early = self.patience

        return Plan(
            optimizer=self.optimizer,
            rate=rate,
            batches=batches,
            weight_decay=decay,
            max_epochs=self.max_epochs,
            tolerance=tolerance,
            least_gain=usual.LEAST_GAIN if self.patience is None else 0.0,
            patience=patience,
            early_patience=early,
            baseline_loss=baseline,
            noisy_loss=noisy_loss,
        )


def check_pair(validation: Validation) -> Validation:
    if not isinstance(validation, (tuple, list)) or len(validation) != 2:
        raise ValueError(f"validation is {validation!r:.60}. Give a pair: (X_val, y_val).")
    return validation
