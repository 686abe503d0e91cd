"""Training a network: shuffle the rows, and take a step downhill for each small batch of them.

    weights <- (1 - rate * weight_decay) * weights - rate * direction

Weight decay shrinks every weight a little at each step, so only those that keep earning their
size keep it. When the loss stops falling the rate is cut; when it stops again, training ends.
"""

from __future__ import annotations

import math
import random
from dataclasses import dataclass

from minineuron.models.backprop import backprop, flatten, loss_of, unflatten
from minineuron.models.network import Network
from minineuron.models.optimizers import OptimizerName, descend, make_optimizer
from minineuron.models.training import OnEpoch, Stop, Training
from minineuron.vectors import Matrix, scale


def train(
    network: Network,
    X: Matrix,
    Y: Matrix,
    plan: Plan,
    shuffler: random.Random,
    on_epoch: OnEpoch | None,
) -> tuple[Network, Training]:
    layers, loss = list(network.layers), network.loss_name
    values = flatten(layers)
    weights = len(values) - sum(len(layer.biases) for layer in layers)  # biases do not decay
    optimizer = make_optimizer(plan.optimizer, len(values))
    schedule = Schedule(plan, start=loss_of(layers, X, Y, loss))
    order = list(range(len(X)))

    while not schedule.stop:
        shuffler.shuffle(order)
        total = 0.0
        for first in range(plan.batches):
            batch = order[first :: plan.batches]
            found = backprop(layers, [X[i] for i in batch], [Y[i] for i in batch], loss)
            total += found.loss * len(batch)
            if plan.weight_decay:
                values[:weights] = scale(1 - schedule.rate * plan.weight_decay, values[:weights])
            values = descend(values, optimizer(flatten(found.gradients)), schedule.rate)
            layers = unflatten(values, layers)
        schedule.record(total / len(X) if math.isfinite(sum(values)) else math.inf)
        if on_epoch:
            on_epoch(len(schedule.history), schedule.history[-1])

    updates = len(schedule.history) * plan.batches
    return Network(layers, loss), Training(schedule.stop, "loss", schedule.history, updates)


@dataclass(frozen=True)
class Plan:
    """The settings of one run, with every default worked out."""

    optimizer: OptimizerName
    rate: float
    batches: int  # in an epoch
    weight_decay: float
    max_epochs: int
    tolerance: float
    least_gain: float  # to count as progress, the loss must also fall by this share of itself
    patience: int  # in epochs
    early_patience: int  # the same, while the network is no better than a guess
    guess_loss: float  # the loss of giving every row the same answer


class Schedule:
    """Watches the loss, to cut the rate and to decide when to stop."""

    def __init__(self, plan: Plan, start: float) -> None:
        self.plan, self.rate = plan, plan.rate
        self.start = max(start, plan.guess_loss)
        self.history: list[float] = []
        self.stop: Stop | None = None
        self.best, self.waited = math.inf, 0

    def record(self, loss: float) -> None:
        plan = self.plan
        self.history.append(loss)
        if not math.isfinite(loss) or loss > 1000 * self.start:
            raise self._blown_up(loss)
        if loss < min(self.best - plan.tolerance / 2, self.best * (1 - plan.least_gain)):
            self.best, self.waited = loss, 0
        else:
            self.waited += 1

        # A network often dawdles near the loss of a guess before it finds a way down.
        patience = plan.early_patience if self.best > 0.9 * plan.guess_loss else plan.patience
        if loss < plan.tolerance:
            self.stop = "converged"
        elif self.waited >= patience and self.rate == plan.rate:
            self.rate, self.waited = plan.rate / 5, 0
        elif self.waited >= patience:
            self.stop = "plateau"
        if not self.stop and len(self.history) == plan.max_epochs:
            self.stop = "max_epochs"
        if self.stop and loss > (2 if self.stop == "plateau" else 10) * self.start:
            raise self._blown_up(loss)

    def _blown_up(self, loss: float) -> ValueError:
        fate = f"grew from {self.start:.3g} to {loss:.3g}" if math.isfinite(loss) else "overflowed"
        return ValueError(
            f"Training diverged in epoch {len(self.history)}: the loss {fate}. "
            f"Try a lower learning_rate than {self.plan.rate:g}, with standardize=True."
        )
