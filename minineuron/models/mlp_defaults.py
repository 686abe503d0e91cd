"""Every tuned constant of the MLPs, with its reason, and the defaults that follow from them."""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from minineuron.activations import Activation
from minineuron.backprop import Layer

OptimizerName = Literal["sgd", "momentum", "adam"]

# Initialisation. Weights are scaled so that a net input has a standard deviation near its gain.
OUTPUT_GAIN = 0.3  # the first answers should be unsure
SIGMOID_GAIN = 2.0  # a sigmoid is flatter than the other activations
BIAS_SHARE = 1 / 3  # biases start smaller than weights, so that units turn within the data

# The learning rate.
RATE = {"sgd": 0.1, "momentum": 0.03, "adam": 0.03}  # the last two take longer steps for their rate
RATE_WIDTH = 16  # a wider layer adds more steps into each unit after it, so the rate shrinks
RATE_CUT = 5  # at the first stall, smaller steps can settle into the valley

# Regularisation. The more weights each row has to pin down, the easier it is to overfit.
DECAY_PER_CROWDING = 1 / 7  # crowding is features / sqrt(rows)
FEWEST_ROWS = 50  # a smaller table is usually a puzzle, to be learned exactly
REGRESSION_CROWDING = 3  # every bit of a continuous target's noise adds to the loss
MOST_DECAY = 1.0  # any more, and nothing is learned

# Stopping.
TOLERANCE = {"classes": 1 / 100, "regression": 1 / 2000}  # as shares of the baseline loss
REGRESSION_GAIN = 0.05  # a regression's loss creeps down for ever, so progress must be this share
PATIENT_STEPS = {"sgd": 300, "momentum": 100, "adam": 20}  # progress shows within these updates
DEEP_PATIENCE, REGRESSION_PATIENCE = 10, 3  # these stall for longer before they find a way down
NEAR_BASELINE, EARLY_PATIENCE = 0.9, 15  # and so does any network that has learned nothing yet

# Divergence, as multiples of the starting loss.
EXPLODED = 1000  # no run comes back from this
ENDED_ABOVE_START = 10  # a short run may end on a bump, but not one this high
STUCK_ABOVE_START = 2  # a plateau this high is a rate that keeps overshooting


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


def random_layers(
    sizes: Sequence[int], hidden: Activation, output: Activation, rng: random.Random
) -> list[Layer]:
    """Initialisation: small random weights, which differ so that the units learn differently."""
    layers = []
    for depth, (inputs, units) in enumerate(pairwise(sizes), start=1):
        last = depth == len(sizes) - 1
        gain = OUTPUT_GAIN if last else SIGMOID_GAIN if "sigmoid" in hidden else 1.0
        reach = gain * math.sqrt(3 / inputs)
        weights = [[rng.uniform(-reach, reach) for _ in range(inputs)] for _ in range(units)]
        biases = [0.0 if last else rng.uniform(-reach, reach) * BIAS_SHARE for _ in range(units)]
        layers.append(Layer(weights, biases, output if last else hidden))
    return layers


def rate(optimizer: OptimizerName, sizes: Sequence[int]) -> float:
    return RATE[optimizer] * RATE_WIDTH / max([RATE_WIDTH, *sizes[1:-2]])


def weight_decay(optimizer: OptimizerName, rows: int, features: int, regression: bool) -> float:
    crowding = features / math.sqrt(max(rows, FEWEST_ROWS))
    if regression:
        crowding *= min(REGRESSION_CROWDING, features)
    return min(MOST_DECAY, crowding * DECAY_PER_CROWDING) if optimizer == "adam" else 0.0


def patient_steps(
    optimizer: OptimizerName, learning_rate: float, deep: bool, regression: bool
) -> tuple[float, float]:
    """Return how many updates to wait for progress: as a rule, and while near the baseline."""
    steps = PATIENT_STEPS[optimizer] * max(1.0, RATE[optimizer] / learning_rate)
    factor = DEEP_PATIENCE if deep else REGRESSION_PATIENCE if regression else 1
    return factor * steps, EARLY_PATIENCE * steps
