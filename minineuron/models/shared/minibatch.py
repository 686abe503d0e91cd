"""How an MLP is trained: mini-batch stochastic gradient descent, until the loss stops falling.

    weights <- (1 - rate * weight_decay) * weights - rate * direction

Weight decay is regularisation. It shrinks every weight a little at each step, so only those that
keep earning their size keep it, and the network overfits less.
"""

import math
import random
from collections.abc import Iterator
from dataclasses import replace

from minineuron import descent
from minineuron.backprop import Layer, backward, forward, mean_loss
from minineuron.models.network import Network, flatten, loss_of, unflatten
from minineuron.models.shared import mlp_defaults as usual
from minineuron.models.shared.outputs import Batch
from minineuron.models.shared.training import Stop, Training
from minineuron.quick_forms import affine, differences
from minineuron.vectors import Matrix, mean, scale


def train(
    network: Network, batch: Batch, plan: usual.Plan, aside: Batch | None, validation: Batch | None
) -> Iterator[tuple[list[Layer], Training]]:
    """Yield the layers after each epoch. Early stopping ends on those that do best on the rows set
    `aside`. The `validation` rows are scored, and steer nothing."""
    X, Y = batch
    layers, loss, last = list(network.layers), network.loss_name, network.last
    values = flatten(layers)
    weights = len(values) - sum(len(layer.biases) for layer in layers)  # biases do not decay
    direction = [0.0] * len(values)
    moments = descent.Moments(direction, direction)
    skip = 1 + len(X) // 100  # a sample of the rows shows how high the loss starts
    schedule = Schedule(plan, first_loss=loss_of(layers, X[::skip], Y[::skip], loss, affine))
    rng, order = random.Random(plan.seed), list(range(len(X)))
    held_back: list[float] = []
    best_layers, best_epoch = layers, 0

    while schedule.stop == "running":
        rng.shuffle(order)
        total, decay = 0.0, plan.weight_decay
        if plan.noisy_loss and schedule.history:  # a closer fit shows that there is less noise
            decay *= math.sqrt(min(1, schedule.history[-1] / plan.noisy_loss))
        for first in range(plan.batches):
            chosen = order[first :: plan.batches]
            rows, targets = [X[i] for i in chosen], [Y[i] for i in chosen]
            net_inputs, activations = forward(layers, rows, affine)
            total += mean_loss(net_inputs, activations[-1], targets, last, loss) * len(rows)
            gradient = flatten(backward(layers, activations, targets, loss))
            if plan.optimizer == "adam":
                moments, direction = descent.adam(moments, gradient)
            elif plan.optimizer == "momentum":
                direction = descent.momentum(direction, gradient, plan.momentum)
            else:
                direction = gradient
            if decay:
                values[:weights] = scale(1 - schedule.rate * decay, values[:weights])
            values = descent.descend(values, direction, schedule.rate)
            layers = unflatten(values, layers)
        aside_loss = loss_of(layers, *aside, loss, affine) if aside else None
        schedule.record(total / len(X) if math.isfinite(sum(values)) else math.inf, aside_loss)
        stop, history = schedule.stop, schedule.history
        if not schedule.waited:
            best_layers, best_epoch = layers, len(history)
        if stop != "running":  # no later batch will show what the last update did
            most = usual.MOST_GROWTH["max_epochs"] * plan.batches
            schedule.check(loss_of(layers, rows, targets, loss, affine), most)
            if plan.noisy_loss and not aside and (kept := without_noise(layers, X, Y)) != layers:
                layers, history[-1] = kept, loss_of(kept, X, Y, loss, affine)
                if stop == "converged" and history[-1] >= plan.tolerance:
                    stop = "plateau"
        if validation:
            held_back.append(loss_of(layers, *validation, loss, affine))
        elif aside_loss is not None:
            held_back.append(aside_loss)
        run = Training(stop, "loss", history, len(history) * plan.batches, None, held_back)
        if aside and stop != "running":
            layers, run = best_layers, replace(run, best_epoch=best_epoch)
        yield layers, run


def without_noise(layers: list[Layer], X: Matrix, Y: Matrix) -> list[Layer]:
    """Make constant each output that fits Y no better than it could fit noise.

    The errors are not squared, so that to fit one outlier is no great gain.
    """
    by_chance = 1 / (1 + (usual.NOISE_ROWS * math.sqrt(len(X[0])) / len(X)) ** usual.NOISE_POWER)
    errors = differences(forward(layers, X, affine)[1][-1], Y)
    weights, biases = list(layers[-1].weights), list(layers[-1].biases)
    for unit, (after, before) in enumerate(zip(zip(*errors), zip(*Y))):
        middle = mean(before)
        if sum(map(abs, after)) >= by_chance * sum(abs(y - middle) for y in before):
            weights[unit], biases[unit] = [0.0] * len(weights[unit]), middle
    return [*layers[:-1], Layer(weights, biases, layers[-1].activation)]


class Schedule:
    """Watches the loss. When it stops falling, the rate is cut if the plan allows; then it ends."""

    def __init__(self, plan: usual.Plan, first_loss: float) -> None:
        self.plan, self.rate = plan, plan.rate
        self.start = max(plan.baseline_loss, first_loss)
        self.history: list[float] = []
        self.stop: Stop = "running"
        self.best, self.waited = math.inf, 0

    def record(self, loss: float, aside_loss: float | None = None) -> None:
        plan = self.plan
        self.history.append(loss)
        watched, bar = loss, min(self.best - plan.tolerance / 2, self.best * (1 - plan.least_gain))
        if aside_loss is not None:  # for early stopping, any fall counts
            watched, bar = aside_loss, self.best
        self.best, self.waited = (watched, 0) if watched < bar else (self.best, self.waited + 1)

        started = self.best < usual.NEAR_BASELINE * plan.baseline_loss
        stalled = self.waited >= (plan.patience if started else plan.early_patience)
        if self.rate < plan.rate and self.best > plan.hopeless_loss:
            stalled = self.waited > 0
        if plan.epochs:
            self.stop = "epochs" if len(self.history) == plan.epochs else "running"
        elif loss < plan.tolerance:
            self.stop = "converged"
        elif stalled and self.rate == plan.last_rate:
            self.stop = "plateau" if aside_loss is None else "early_stopping"
        elif len(self.history) == plan.max_epochs:
            self.stop = "max_epochs"
        elif stalled:
            self.rate, self.waited = plan.last_rate, 0
        self.check(loss, usual.MOST_GROWTH[self.stop])

    def check(self, loss: float, most_growth: float) -> None:
        if loss < most_growth * self.start:
            return
        fate = f"grew to {loss:.3g}" if math.isfinite(loss) else "overflowed"
        raise ValueError(
            f"Training diverged in epoch {len(self.history)}: the loss {fate}. "
            f"Try a lower learning_rate (--learning-rate) than {self.plan.rate:g}, such as a tenth "
            "of it. Keep the features standardised, and the starting weights small."
        )
