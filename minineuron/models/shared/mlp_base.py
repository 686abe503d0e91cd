"""What both multilayer perceptrons share: their settings, and the way from those to a network."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import ClassVar, TypeVar

from minineuron.activations import Activation
from minineuron.backprop import Layer
from minineuron.data.splitting import check_targets, split_indexes
from minineuron.models.network import Network
from minineuron.models.shared import mlp_defaults as usual
from minineuron.models.shared.base import Model
from minineuron.models.shared.minibatch import train
from minineuron.models.shared.mlp_defaults import HiddenActivation, LossName, OptimizerName, Role
from minineuron.models.shared.outputs import Answers, Batch, Targets, as_given, as_rows
from minineuron.models.shared.training import Detail, EpochEnd, Event, OnEpoch, Start, Training
from minineuron.support.checks import Rows, check_limit, check_number, check_whole
from minineuron.vectors import Matrix

Validation = tuple[Rows, Targets]
Self = TypeVar("Self", bound="MLPBase")

MOST_WEIGHTS = 5_000_000


@dataclass(eq=False)
class MLPBase(Model):
    """The settings of MLPClassifier and MLPRegressor. None means a default that suits the data.

    hidden         the number of units in each hidden layer. None: one layer, usually of 16 or 24
    activation     None: "relu"; "tanh" for regression, or if a layer has under 8 units
    learning_rate  None: 0.05 for "adam", or less for large problems; it is cut once, at a stall
    batch_size     the most rows in a mini-batch. None: 32; for regression, 12 to 32
    weight_decay   None: for "adam", more with many features and few rows; for the others, 0
    tolerance      stop under this loss. None: a small share of the baseline loss
    patience       epochs in which the loss must fall by half the tolerance. None: by the rate
    epochs         run exactly this many, at one rate, and with no weight decay unless it is given
    init           the scale of the starting weights (1 is usual, and 0 is all zeros), or the layers
    loss           None: "cross_entropy" for classes, and "squared_error" for numbers
    momentum       the share of its last step that the "momentum" optimizer keeps
    early_stopping True, or a share: set rows aside, and keep the epoch that does best on them
    """

    role: ClassVar[Role] = "classifier"
    several = True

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
    epochs: int | None = None
    init: Sequence[Layer] | float | None = None
    loss: LossName | None = None
    momentum: float = 0.9
    early_stopping: bool | float | None = None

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
        return self.fitted_on(X)

    def batch(self, X: Rows, y: Targets) -> Batch:
        """Return rows and their targets as `network_` takes them."""
        raise NotImplementedError

    def _learn_targets(self, points: Matrix, y: Targets) -> tuple[Batch, Activation, Matrix]:
        """Remember how y is coded. Return an epoch's rows with the outputs that they call for, the
        activation of those outputs, and the targets before any line was taken from them."""
        raise NotImplementedError

    def _weighted(self, X: Matrix, y: Answers) -> tuple[Matrix, Answers]:
        """Return the rows and their targets, each as many times as it counts in a loss."""
        return X, y

    def check_settings(self) -> None:
        """A setting that could not be obeyed is an error."""
        super().check_settings()
        too_few = self.max_epochs != MLPBase.max_epochs and self.max_epochs < (self.epochs or 0)
        if self.epochs and (self.tolerance or self.patience or too_few):
            raise ValueError(
                f"epochs asks for exactly {self.epochs:,}, so tolerance, patience and max_epochs "
                "cannot end the training. Leave them out, or leave out epochs."
            )
        if self.momentum != MLPBase.momentum and self.optimizer != "momentum":
            raise ValueError('To use momentum, give optimizer="momentum" too.')

    def events(
        self, X: Rows, y: Targets, detail: Detail = "epochs", validation: Validation | None = None
    ) -> Iterator[Event]:
        """Fit, and yield the start and then the end of each epoch, or only of the last."""
        rows = self.begin(X, standardize=False)
        aside = None
        if self.early_stopping:  # first of all, so that no scaling, line or copy comes from them
            (rows, y), aside = self._set_aside(rows, check_targets(rows, as_given(as_rows(y))))
        if self.standardize:
            self.inputs_ = replace(self.inputs_, scaler=usual.scaler(rows))
        (points, Y), output, whole = self._learn_targets(self.inputs_.scale(rows), y)
        held_back = None if validation is None else self.batch(*check_pair(validation))
        unseen = self.batch(*self._weighted(*aside)) if aside else None

        self.network_ = start = usual.starting_network(self, points, Y, output)
        plan = usual.Plan(self, start, points, Y, whole)
        yield Start(start)
        for layers, training in train(start, (points, Y), plan, unseen, held_back):
            if detail != "result" or training.stop != "running":
                self.network_, self.training_ = Network(layers, start.loss_name), training
                yield EpochEnd(training.epochs, training)

    def _set_aside(self, rows: Matrix, y: Answers) -> list[tuple[list[list[float]], Answers]]:
        """Return the rows to train on, and those that early stopping watches."""
        share = check_number("early_stopping", self.early_stopping, least=0, most=1)
        parts = split_indexes(rows, y, usual.ASIDE if share == 1 else share, self.seed)
        return [([list(rows[i]) for i in part], [y[i] for i in part]) for part in parts]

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
