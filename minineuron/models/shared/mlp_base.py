"""What both multilayer perceptrons share: their settings, and the way from those to a network."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import ClassVar, TypeVar

from minineuron.activations import Activation
from minineuron.models.network import Network
from minineuron.models.shared import mlp_defaults as usual
from minineuron.models.shared.base import Model
from minineuron.models.shared.minibatch import train
from minineuron.models.shared.mlp_defaults import HiddenActivation, OptimizerName, Role
from minineuron.models.shared.outputs import Batch, Targets
from minineuron.models.shared.training import Detail, EpochEnd, Event, OnEpoch, Start, Training
from minineuron.support.checks import Rows, check_limit, check_whole
from minineuron.vectors import Matrix

Validation = tuple[Rows, Targets]
Self = TypeVar("Self", bound="MLPBase")

MOST_WEIGHTS = 5_000_000


@dataclass(eq=False)
class MLPBase(Model):
    """The settings of MLPClassifier and MLPRegressor. None means a default that suits the data.

    hidden         the number of units in each hidden layer. None: one layer, usually of 16 or 24
    activation     None: "relu"; "tanh" for regression, or if a layer has under 8 units
    learning_rate  None: 0.05 for "adam"; less for deep, wide networks and large tables
    batch_size     the most rows in a mini-batch. None: 32; for regression, 12 to 32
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
            self.inputs_ = replace(self.inputs_, scaler=usual.scaler(rows))
        (points, Y), output, baseline = self._learn_targets(self.inputs_.scale(rows), y)
        held_back = None if validation is None else self.batch(*check_pair(validation))

        self.network_ = start = usual.starting_network(self, points, Y, output)
        plan = usual.Plan(self, start, points, Y, baseline or 1e-6)
        yield Start(start)
        for layers, training in train(start, points, Y, plan, held_back):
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
        weights = sum(inputs * units for inputs, units in pairwise(sizes))
        check_limit(weights, MOST_WEIGHTS, f"weights in layers of {sizes}", "Use fewer units.")
        return sizes


def check_pair(validation: Validation) -> Validation:
    if not isinstance(validation, (tuple, list)) or len(validation) != 2:
        raise ValueError(f"validation is {validation!r:.60}. Give a pair: (X_val, y_val).")
    return validation
