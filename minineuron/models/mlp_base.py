"""What both multilayer perceptrons share: the settings, their defaults, and the first weights."""

import math
import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal

from minineuron.activations import Activation
from minineuron.losses import Loss
from minineuron.models.backprop import Layer
from minineuron.models.descent import Plan, train
from minineuron.models.inputs import Inputs
from minineuron.models.network import Network
from minineuron.models.optimizers import OptimizerName
from minineuron.models.training import OnEpoch, Training
from minineuron.support.checks import (
    check_choice,
    check_number,
    check_positive,
    check_seed,
    check_whole,
)
from minineuron.vectors import Matrix

HiddenActivation = Literal["sigmoid", "tanh", "relu", "identity"]

USUAL_RATE = {"sgd": 0.1, "momentum": 0.03, "adam": 0.03}
PATIENT_STEPS = {"sgd": 300, "momentum": 100, "adam": 20}  # at the usual rate
MOST_WEIGHTS = 5_000_000


def random_layers(
    sizes: Sequence[int], hidden: Activation, output: Activation, chance: random.Random
) -> list[Layer]:
    """Return layers of small random weights, which differ so that the units learn different things.

    Dividing by the root of the number of inputs keeps every net input near a spread of 1.
    """
    layers = []
    for depth, (inputs, units) in enumerate(pairwise(sizes), start=1):
        last = depth == len(sizes) - 1
        # The output starts quiet. A sigmoid is flatter than the others, so it needs more.
        gain = 0.3 if last else 2.0 if hidden == "sigmoid" else 1.0
        reach = gain * math.sqrt(3 / inputs)
        weights = [[chance.uniform(-reach, reach) for _ in range(inputs)] for _ in range(units)]
        biases = [0.0 if last else chance.uniform(-reach, reach) / 3 for _ in range(units)]
        layers.append(Layer(weights, biases, output if last else hidden))
    return layers


@dataclass(eq=False)
class MLPBase:
    """The settings of MLPClassifier and MLPRegressor. None means a default that suits the data.

    hidden         the number of units in each hidden layer
    learning_rate  None: 0.03, or 0.1 for "sgd"; less for networks that are deep and wide
    batch_size     the most rows in a batch
    weight_decay   None: for "adam", more with many features and few rows; for the others, 0
    tolerance      stop under this loss. None: a small share of the loss of a constant guess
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

    inputs_: Inputs = field(init=False, repr=False)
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
        self, X: Matrix, Y: Matrix, output: Activation, guess_loss: float, on_epoch: OnEpoch | None
    ) -> None:
        check_choice("activation", self.activation, HiddenActivation)
        sizes = self.layer_sizes(len(X[0]), len(Y[0]))
        loss: Loss = "squared_error" if output == "identity" else "cross_entropy"
        plan = self._plan(len(X), sizes, loss, guess_loss)
        chance = random.Random(check_seed(self.seed))
        network = Network(random_layers(sizes, self.activation, output, chance), loss)
        self.network_, self.training_ = train(network, X, Y, plan, chance, on_epoch)

    def _plan(self, rows: int, sizes: Sequence[int], loss: Loss, guess_loss: float) -> Plan:
        check_choice("optimizer", self.optimizer, OptimizerName)
        batches = math.ceil(rows / check_whole("batch_size", self.batch_size))
        max_epochs = check_whole("max_epochs", self.max_epochs)

        # A wide layer adds up many small steps into one large change for the hidden layer after it.
        usual_rate = USUAL_RATE[self.optimizer]
        rate = usual_rate * 16 / max([16, *sizes[1:-2]])
        if self.learning_rate is not None:
            rate = check_positive("learning_rate", self.learning_rate)

        # The more weights each row has to pin down, the easier it is to memorise noise.
        # Amounts invite it more than classes do, since every bit of their noise adds to the loss.
        features, amounts = sizes[0], loss == "squared_error"
        crowding = features / math.sqrt(max(rows, 50)) * (min(3, features) if amounts else 1)
        decay = min(1.0, crowding / 7) if self.optimizer == "adam" else 0.0
        if self.weight_decay is not None:
            decay = check_number("weight_decay", self.weight_decay, least=0)

        tolerance = guess_loss / (2000 if amounts else 100)
        if self.tolerance is not None:
            tolerance = check_number("tolerance", self.tolerance, least=0)

        # Progress takes longer to show with smaller steps, with more layers, and on amounts.
        steps = PATIENT_STEPS[self.optimizer] * max(1.0, usual_rate / rate)
        factor = 10 if len(sizes) > 3 else 3 if amounts else 1
        patience, early = (math.ceil(min(max_epochs, n * steps / batches)) for n in (factor, 15))
        if self.patience is not None:
            patience = early = check_whole("patience", self.patience)

        return Plan(
            optimizer=self.optimizer,
            rate=rate,
            batches=batches,
            weight_decay=decay,
            max_epochs=max_epochs,
            tolerance=tolerance,
            least_gain=0.05 if amounts and self.patience is None else 0.0,
            patience=patience,
            early_patience=early,
            guess_loss=guess_loss,
        )
