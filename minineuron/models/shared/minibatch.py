"""How an MLP is trained: mini-batch stochastic gradient descent, until the loss stops falling.

    weights <- (1 - rate * weight_decay) * weights - rate * direction

Weight decay is regularisation. It shrinks every weight a little at each step, so only those that
keep earning their size keep it, and the network overfits less.
"""

import math
import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from minineuron import descent
from minineuron.backprop import Layer, backward, forward, mean_loss
from minineuron.losses import Loss
from minineuron.models.network import Network, flatten, unflatten
from minineuron.models.shared import mlp_defaults as usual
from minineuron.models.shared.mlp_defaults import OptimizerName
from minineuron.models.shared.training import Stop, Training
from minineuron.quick_forms import affine, differences
from minineuron.vectors import Matrix, Vector, scale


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
    early_patience: int  # the same, while the network is no better than the baseline
    baseline_loss: float  # the loss of giving every row the same answer
    noisy_loss: float = 0.0  # if Y may be only noise: the loss under which the decay is eased


def train(
    network: Network,
    X: Matrix,
    Y: Matrix,
    plan: Plan,
    rng: random.Random,
    validation: tuple[Matrix, Matrix] | None = None,
) -> Iterator[tuple[list[Layer], Training]]:
    """Yield the layers after each epoch. The `validation` rows are scored, and steer nothing."""
    layers, loss, last = list(network.layers), network.loss_name, network.layers[-1].activation
    values = flatten(layers)
    weights = len(values) - sum(len(layer.biases) for layer in layers)  # biases do not decay
    direction = optimizer(plan.optimizer, len(values))
    schedule = Schedule(plan, first_loss=lambda: loss_of(network.layers, X, Y, loss))
    order = list(range(len(X)))
    held_back: list[float] = []

    while schedule.stop == "running":
        rng.shuffle(order)
        total, decay = 0.0, plan.weight_decay
        if plan.noisy_loss and schedule.history:  # a closer fit shows that there is less noise
            decay *= math.sqrt(min(1, schedule.history[-1] / plan.noisy_loss))
        for first in range(plan.batches):
            batch = order[first :: plan.batches]
            rows, targets = [X[i] for i in batch], [Y[i] for i in batch]
            net_inputs, activations = forward(layers, rows, affine)
            total += mean_loss(net_inputs, activations[-1], targets, last, loss) * len(batch)
            gradient = flatten(backward(layers, activations, targets, loss))
            if decay:
                values[:weights] = scale(1 - schedule.rate * decay, values[:weights])
            values = descent.descend(values, direction(gradient), schedule.rate)
            layers = unflatten(values, layers)
        schedule.record(total / len(X) if math.isfinite(sum(values)) else math.inf)
        if schedule.stop != "running":  # no later batch will show what the last update did
            schedule.check_last(loss_of(layers, rows, targets, loss))
            if plan.noisy_loss and (kept := without_noise(layers, X, Y)) != layers:
                layers = kept
                schedule.revise(loss_of(layers, X, Y, loss))
        if validation:
            held_back.append(loss_of(layers, *validation, loss))
        updates = len(schedule.history) * plan.batches
        yield layers, Training(schedule.stop, "loss", schedule.history, updates, None, held_back)


def without_noise(layers: list[Layer], X: Matrix, Y: Matrix) -> list[Layer]:
    """Set to zero each output that fits Y no better than it could fit noise.

    The errors are not squared, so that to fit one outlier is no great gain.
    """
    by_chance = (len(X) / (len(X) + usual.NOISE_ROWS * math.sqrt(len(X[0])))) ** 2
    errors = differences(forward(layers, X, affine)[1][-1], Y)
    weights, biases = list(layers[-1].weights), list(layers[-1].biases)
    for unit, (after, before) in enumerate(zip(zip(*errors), zip(*Y))):
        if sum(map(abs, after)) >= by_chance * sum(map(abs, before)):
            weights[unit], biases[unit] = [0.0] * len(weights[unit]), 0.0
    return [*layers[:-1], Layer(weights, biases, layers[-1].activation)]


def loss_of(layers: Sequence[Layer], X: Matrix, Y: Matrix, loss: Loss) -> float:
    net_inputs, activations = forward(layers, X, affine)
    return mean_loss(net_inputs, activations[-1], Y, layers[-1].activation, loss)


def optimizer(name: OptimizerName, size: int) -> Callable[[Vector], Vector]:
    """Return a function from each gradient to its direction, which remembers the earlier ones."""
    velocity: Vector = [0.0] * size
    moments = descent.Moments(velocity, velocity)

    def direction(gradient: Vector) -> Vector:
        nonlocal velocity, moments
        if name == "adam":
            moments, velocity = descent.adam(moments, gradient)
        else:
            velocity = descent.momentum(velocity, gradient) if name == "momentum" else gradient
        return velocity

    return direction


class Schedule:
    """Watches the loss. When it stops falling the rate is cut; when it stops again, that is all."""

    def __init__(self, plan: Plan, first_loss: Callable[[], float]) -> None:
        self.plan, self.rate = plan, plan.rate
        self.first_loss = cache(first_loss)  # only a run that looks like diverging needs it
        self.history: list[float] = []
        self.stop: Stop = "running"
        self.best, self.waited = math.inf, 0

    def record(self, loss: float) -> None:
        plan = self.plan
        self.history.append(loss)
        self._check(loss, usual.EXPLODED)
        if loss < min(self.best - plan.tolerance / 2, self.best * (1 - plan.least_gain)):
            self.best, self.waited = loss, 0
        else:
            self.waited += 1

        started = self.best < usual.NEAR_BASELINE * plan.baseline_loss
        stalled = self.waited >= (plan.patience if started else plan.early_patience)
        if loss < plan.tolerance:
            self.stop = "converged"
        elif stalled and self.rate == plan.rate:
            self.rate, self.waited = plan.rate / usual.RATE_CUT, 0
        elif stalled:
            self.stop = "plateau"
            self._check(loss, usual.STUCK_ABOVE_START)
        if self.stop == "running" and len(self.history) == plan.max_epochs:
            self.stop = "max_epochs"
            self._check(loss, usual.ENDED_ABOVE_START)

    def revise(self, loss: float) -> None:
        """The network changed at the end of its last epoch, and this is now its loss."""
        self.history[-1] = loss
        if self.stop == "converged" and loss >= self.plan.tolerance:
            self.stop = "plateau"

    def check_last(self, loss: float) -> None:
        self._check(loss, usual.ENDED_ABOVE_START * self.plan.batches)

    def _check(self, loss: float, most_growth: float) -> None:
        if loss <= most_growth * self.plan.baseline_loss or loss <= most_growth * self.first_loss():
            return
        start = max(self.first_loss(), self.plan.baseline_loss)
        fate = f"grew from {start:.3g} to {loss:.3g}" if math.isfinite(loss) else "overflowed"
        raise ValueError(
            f"Training diverged in epoch {len(self.history)}: the loss {fate}. "
            f"Try a lower learning_rate (--learning-rate) than {self.plan.rate:g}, such as a tenth "
            "of it, and keep the features standardised."
        )
