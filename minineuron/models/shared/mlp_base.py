"""What both multilayer perceptrons share: their settings, and the way from those to a network."""

import math
import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import ClassVar, Literal, TypeVar

from minineuron.activations import Activation
from minineuron.models.network import Network
from minineuron.models.shared import minibatch
from minineuron.models.shared import mlp_defaults as usual
from minineuron.models.shared.base import Model
from minineuron.models.shared.inputs import learn_inputs
from minineuron.models.shared.mlp_defaults import OptimizerName, Plan, Role
from minineuron.models.shared.outputs import Targets
from minineuron.models.shared.scores import baseline_loss
from minineuron.models.shared.training import OnEpoch, Training
from minineuron.support.checks import (
    Rows,
    check_choice,
    check_number,
    check_positive,
    check_seed,
    check_whole,
)
from minineuron.vectors import Matrix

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
    batch_size     the most rows in a mini-batch
    weight_decay   None: for "adam", more with many features and few rows; for the others, 0
    tolerance      stop under this loss. None: a small share of the baseline loss
    patience       epochs in which the loss must fall by half the tolerance. None: by the rate
    """

    role: ClassVar[Role] = "classifier"

    hidden: Sequence[int] | int | None = None
    activation: HiddenActivation | None = None
    optimizer: OptimizerName = "adam"
    learning_rate: float | None = None
    batch_size: int = usual.BATCH_SIZE["classifier"]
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
        self._fit(self._fit_by_epoch(X, y, validation, watched=on_epoch is not None), on_epoch)
        return self

    def _learn_targets(self, points: Matrix, y: Targets) -> tuple[Matrix, Activation]:
        """Remember how y is coded. Return the outputs that it calls for, and their activation."""
        raise NotImplementedError

    def _validation(self, points: Matrix, y: Targets) -> Batch:
        """Code more targets in the same way."""
        raise NotImplementedError

    def _weighted(self, X: Matrix, Y: Matrix, rng: random.Random) -> Batch:
        """Return the rows that make up one epoch."""
        return X, Y

    def _fit_by_epoch(
        self, X: Rows, y: Targets, validation: Validation | None, watched: bool
    ) -> Iterator[Training]:
        self.inputs_, rows = learn_inputs(X, self.standardize)
        Y, output = self._learn_targets(rows, y)
        held_back = None
        if validation is not None:
            X_val, y_val = check_pair(validation)
            held_back = self._validation(self.inputs_.points(X_val), y_val)

        sizes = self.layer_sizes(len(rows[0]), len(Y[0]))
        rng = random.Random(check_seed(self.seed))
        points, Y = self._weighted(rows, Y, rng)
        plan = self._plan(points, Y, sizes, output)
        start = self._start(points, Y, sizes, output, rng)
        for layers, training in minibatch.train(start, points, Y, plan, rng, held_back):
            if watched or training.stop != "running":
                self.network_, self.training_ = Network(layers, start.loss_name), training
                yield training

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

    def _start(
        self, X: Matrix, Y: Matrix, sizes: Sequence[int], output: Activation, rng: random.Random
    ) -> Network:
        hidden = usual.hidden_activation(self.role, sizes)
        if self.activation is not None:
            check_choice("activation", self.activation, HiddenActivation)
            hidden = self.activation
        layers = usual.random_layers(sizes, hidden, output, rng)
        layers[-1] = usual.at_baseline(Y, layers[-1])
        if self.role == "classifier":
            return Network(layers, "cross_entropy")
        return Network([usual.spread_over(X, layers[0]), *layers[1:]], "squared_error")

    def _plan(self, X: Matrix, Y: Matrix, sizes: Sequence[int], output: Activation) -> Plan:
        check_choice("optimizer", self.optimizer, OptimizerName)
        batches = math.ceil(len(X) / check_whole("batch_size", self.batch_size))
        max_epochs = check_whole("max_epochs", self.max_epochs)
        puzzle, baseline = usual.is_puzzle(X, Y), baseline_loss(Y, output) or 1e-6

        rate = usual_rate = usual.rate(self.role, self.optimizer, sizes, batches)
        if self.learning_rate is not None:
            rate = check_positive("learning_rate", self.learning_rate)

        decay = 0.0
        if self.weight_decay is not None:
            decay = check_number("weight_decay", self.weight_decay, least=0)
        elif self.optimizer == "adam" and not puzzle:
            decay = usual.weight_decay(self.role, len(X), sizes[0], sizes[-1])

        tolerance = usual.tolerance(self.role, baseline, Y, output)
        if self.tolerance is not None:
            tolerance = check_number("tolerance", self.tolerance, least=0)

        slow = puzzle or len(sizes) > 3
        waits = usual.patient_steps(self.role, self.optimizer, slow)
        pace = batches * min(1.0, rate / usual_rate)  # shorter steps take longer to show progress
        patience, early, late = (math.ceil(min(max_epochs, steps / pace)) for steps in waits)
        if self.patience is not None:
            patience = early = late = check_whole("patience", self.patience)

        return Plan(
            optimizer=self.optimizer,
            rate=rate,
            batches=batches,
            weight_decay=decay,
            max_epochs=max_epochs,
            tolerance=tolerance,
            least_gain=usual.LEAST_GAIN if self.patience is None else 0.0,
            patience=patience,
            early_patience=early,
            late_patience=late,
            baseline_loss=baseline,
        )


def check_pair(validation: Validation) -> Validation:
    if not isinstance(validation, (tuple, list)) or len(validation) != 2:
        raise ValueError(f"validation is {validation!r:.60}. Give a pair: (X_val, y_val).")
    return validation
