"""Every tuned constant of the MLPs, with its reason, and the defaults that follow from them."""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from minineuron.activations import Activation
from minineuron.backprop import Layer
from minineuron.data.scaling import Standardizer
from minineuron.quick_forms import affine, column_means
from minineuron.vectors import Matrix, scale

OptimizerName = Literal["sgd", "momentum", "adam"]
Role = Literal["classifier", "regressor"]

# Size. Each feature gives every unit another weight, to pay for and to overfit with.
UNITS = {"classifier": 16, "regressor": 24}  # a curve needs a unit for each bend
MANY_FEATURES, FEWEST_UNITS = 16, 8  # with more features than this, there are fewer units
UNITS_PER_OUTPUT = 1.5  # past the first two, each class or output needs features of its own
BATCH_SIZE = {"classifier": 32, "regressor": 12}  # noisier steps overfit noisy targets less

# Initialisation. Weights are scaled so that a net input has a standard deviation near its gain.
OUTPUT_GAIN = 0.5  # the first answers should be unsure
SIGMOID_GAIN = 2.0  # a sigmoid is flatter than the other activations
BIAS_SHARE = 1 / 3  # biases start smaller than weights, so that units turn within the data
OVERLAP = 0.7  # Nguyen and Widrow's factor, by which each unit's bend reaches into the next one's
ROWS_PER_BEND = 10  # a sharper bend would have too few rows to hold it in place
FEW_ROWS = 30  # past this, chance patterns are rarer, and each bend needs fewer rows

# The learning rate.
RATE = {"sgd": 0.1, "momentum": 0.03, "adam": 0.05}  # the last two take longer steps for their rate
RATE_WIDTH = 10  # a wider layer adds more steps into each unit after it, so the rate shrinks
RATE_BATCHES = 100  # an epoch with more steps than this can afford shorter ones, which land better
RATE_CUT = 5  # at the first stall, smaller steps can settle into the valley

# Regularisation, in units of features^2 / rows: the more crowded a table, the easier to overfit.
DECAY = {"classifier": 0.2, "regressor": 2.0}  # all of a continuous target's noise adds to the loss
SMALL_TABLE = 60  # rows; with more, noise averages out and a regressor needs less decay
MOST_DECAY = 1.0  # any more, and nothing is learned
PUZZLE_ROWS = 50  # a table of yes and no that is this small has no noise to guard against

# Stopping.
TOLERANCE = {"classifier": 0.04, "regressor": 0.0004}  # as shares of the baseline loss
LEAST_GAIN = 0.05  # a loss creeps down for ever, so progress must also be this share of it
PATIENT_STEPS = {"sgd": 300, "momentum": 100, "adam": 16}  # progress shows within these updates
SETTLING = 1 / 4  # after the cut, a classifier gains what it can within this share of them
REGRESSION_PATIENCE = 3  # each bend of a curve takes a while to find
NEAR_BASELINE = 0.9  # with a loss above this share of the baseline, nothing is learned yet
LONG_PATIENCE = 20  # such a network, a deep one, or one with a puzzle to solve stalls for longer

# Divergence, as multiples of the starting loss.
EXPLODED = 1000  # no run comes back from this
ENDED_ABOVE_START = 10  # a short run may end on a bump, but not one this high
STUCK_ABOVE_START = 2  # a plateau this high is a rate that keeps overshooting

# Diagnosis. Skill is a score on a scale from the baseline, 0, to no mistakes, 1.
GOOD_SKILL = 0.85  # from here up, nothing needs explaining
SOLVED = 0.99  # except in a truth table, where every row matters
CLEAR_GAIN = 0.15  # in skill: more than the luck of a split or of a random start
CURE = 0.75  # a remedy must go this share of the way to what is known to be possible
OUTLIER_RANGES = 3  # a value this many times the range of the others beyond them squashes them
NEIGHBOUR_QUESTIONS, NEIGHBOUR_ROWS = 150, 1500  # enough to tell a clear gain, in a moment
TRIAL_WORK, ROW_WORK = 50_000_000, 100  # a few seconds' weights; a row costs 100 more than it has
FEWEST_TRIAL_EPOCHS = 5  # a shorter trial shows nothing
TRIAL_SEEDS = {"puzzle": 12, "data": 2}  # a tiny network can fail on most of its starts
TRIAL_PATIENCE, TRIAL_DECAYS = 20, (0.1, 1, 3)  # well above the usual patience; mild to severe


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
    late_patience: int  # and after the rate is cut
    baseline_loss: float  # the loss of giving every row the same answer


def hidden_units(role: Role, features: int, outputs: int) -> int:
    """Return the width of the hidden layer: more for many outputs, and less for many features.

    >>> hidden_units("classifier", features=2, outputs=1), hidden_units("classifier", 16, 26)
    (16, 52)
    """
    units = UNITS[role] * math.sqrt(min(1, MANY_FEATURES / features))
    return round(max(FEWEST_UNITS, units) + UNITS_PER_OUTPUT * max(0, outputs - 2))


def hidden_activation(role: Role, sizes: Sequence[int]) -> Activation:
    """A relu is quickest. But it draws no smooth curve, and a narrow layer cannot spare one that
    dies: once a relu is off for every row it has no slope, and never learns again."""
    narrow = any(units < FEWEST_UNITS for units in sizes[1:-1])
    return "tanh" if role == "regressor" or narrow else "relu"


def random_layers(
    sizes: Sequence[int], hidden: Activation, output: Activation, rng: random.Random
) -> list[Layer]:
    """Initialisation: small random weights, which differ so that the units learn differently."""
    layers = []
    for depth, (inputs, units) in enumerate(pairwise(sizes), start=1):
        last = depth == len(sizes) - 1
        reach = (OUTPUT_GAIN if last else _gain(hidden)) * math.sqrt(3 / inputs)
        weights = [[rng.uniform(-reach, reach) for _ in range(inputs)] for _ in range(units)]
        biases = [0.0 if last else rng.uniform(-reach, reach) * BIAS_SHARE for _ in range(units)]
        layers.append(Layer(weights, biases, output if last else hidden))
    return layers


def spread_over(X: Matrix, layer: Layer) -> Layer:
    """Nguyen and Widrow's initialisation: each S-shaped unit bends in its own part of the data.

    Left at random, all would bend near the middle, and could not follow a curve far from it.
    """
    if layer.activation in ("relu", "identity"):
        return layer
    units = len(layer.biases)
    bends = min(units, len(X) / ROWS_PER_BEND * max(1, len(X) / FEW_ROWS))
    steepness = OVERLAP * bends ** (1 / len(X[0])) * _gain(layer.activation)  # along each feature
    # An S is the same when turned round, so all may face one way, and then none shares a place.
    directions = [scale(math.copysign(1, row[0]), row) for row in layer.weights]
    along = Standardizer.of(affine(X, directions, [0.0] * units))
    weights, biases = [], []
    for unit, (direction, middle, deviation) in enumerate(
        zip(directions, along.means, along.spreads)
    ):
        # Values that are evenly spread reach sqrt(3) standard deviations to each side.
        place = math.sqrt(3) * (2 * unit - (units - 1)) / max(units - 1, 1)
        weights.append(scale(steepness / deviation, direction))
        biases.append(-steepness * (middle / deviation + place))
    return Layer(weights, biases, layer.activation)


def at_baseline(Y: Matrix, layer: Layer) -> Layer:
    """Start the outputs near the baseline's answer, so that no hidden unit is spent on that."""
    columns = list(zip(*Y))
    if layer.activation == "identity":  # a target that never changes is then already learned
        weights = [w if min(c) < max(c) else [0.0] * len(w) for w, c in zip(layer.weights, columns)]
        return Layer(weights, Standardizer.of(Y).means, "identity")
    shares = [(sum(column) + 1) / (len(Y) + 2) for column in columns]  # never quite 0 or 1
    odds = shares if layer.activation == "softmax" else [share / (1 - share) for share in shares]
    return Layer(layer.weights, list(map(math.log, odds)), layer.activation)


def _gain(activation: Activation) -> float:
    return SIGMOID_GAIN if "sigmoid" in activation else 1.0


def is_puzzle(X: Matrix, Y: Matrix) -> bool:
    """Say whether the rows are a truth table, such as XOR, which is there to be learned exactly."""
    small_or_whole = len(X) <= PUZZLE_ROWS or len(X) == 2 ** len(X[0])
    return small_or_whole and all(len(set(column)) <= 2 for column in [*zip(*X), *zip(*Y)])


def rate(role: Role, optimizer: OptimizerName, sizes: Sequence[int], batches: int) -> float:
    # The last hidden layer of a classifier may be wide: the output squashes what it adds up to.
    widths = sizes[1:-1] if role == "regressor" else sizes[1:-2]
    for_width = RATE_WIDTH / max([RATE_WIDTH, *widths])
    return RATE[optimizer] * for_width * math.sqrt(min(1, RATE_BATCHES / batches))


def weight_decay(role: Role, rows: int, features: int, outputs: int) -> float:
    """Return less for many outputs: each row then says more, and there is more to learn."""
    decay = min(MOST_DECAY, DECAY[role] * features**2 / rows) / math.sqrt(outputs)
    return decay * min(1, SMALL_TABLE / rows) if role == "regressor" else decay


def tolerance(role: Role, baseline_loss: float, Y: Matrix, output: Activation) -> float:
    """Return a loss so low that no output, and no class, can have been passed over."""
    questions = 1 if output == "softmax" else len(Y[0])
    usual = TOLERANCE[role] * baseline_loss / questions
    if role == "regressor":
        return usual
    # A row that is wrong has a loss of at least log 2, so a class that is all wrong adds this much.
    return min([usual, *(share * math.log(2) for share in column_means(Y) if share)])


def patient_steps(role: Role, optimizer: OptimizerName, slow: bool) -> list[float]:
    """Return how many updates to wait for progress: as a rule, early, and late."""
    usual, late = 1.0, SETTLING
    if slow or role == "regressor":
        usual = late = LONG_PATIENCE if slow else REGRESSION_PATIENCE
    return [factor * PATIENT_STEPS[optimizer] for factor in (usual, LONG_PATIENCE, late)]
