"""Every tuned constant of the MLPs, with its reason, and the defaults that follow from them."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, Literal

from minineuron.activations import Activation, check_trainable
from minineuron.backprop import Layer
from minineuron.data.scaling import Standardizer
from minineuron.descent import random_layers
from minineuron.models.network import Network, flatten, unflatten
from minineuron.models.shared.scores import baseline_loss
from minineuron.quick_forms import affine, column_means, is_sparse
from minineuron.support.checks import check_number, check_positive
from minineuron.vectors import Matrix, scale

if TYPE_CHECKING:
    from minineuron.models.shared.mlp_base import MLPBase

HiddenActivation = Literal["sigmoid", "bipolar_sigmoid", "tanh", "relu", "identity"]
OptimizerName = Literal["sgd", "momentum", "adam"]
LossName = Literal["cross_entropy", "squared_error"]
Role = Literal["classifier", "regressor"]

# Scaling.
LEAST_SPREAD = 0.1  # as a share of a column's range
FEWEST_PIXELS = 12  # if this many columns, and a fifth of them, span the whole table, it is images

# Size.
UNITS = {"classifier": 16, "regressor": 24}  # a curve needs a unit for each bend
MANY_FEATURES = {"classifier": 16, "regressor": 4}  # past this, the layer gets narrower
FEWEST_UNITS = 8  # a narrower layer has no unit to spare
UNITS_PER_OUTPUT = 1.5  # past the first two, each class or output needs features of its own
BATCH_SIZE = {"classifier": 32, "regressor": 12}  # noisier steps overfit noisy targets less
ENOUGH_BATCHES = 60  # with more in an epoch, a regressor's can grow to a classifier's size

# Initialisation.
OUTPUT_GAIN = 0.5  # the last layer starts smaller, because the first answers should be unsure
OVERLAP = 0.7  # Nguyen and Widrow's factor, by which each unit's bend reaches into the next one's
ROWS_PER_BEND = 5  # a sharper bend would have too few rows to hold it in place

# The learning rate.
RATE = {"sgd": 0.1, "momentum": 0.03, "adam": 0.05}  # the last two take longer steps for their rate
RATE_WIDTH = 10  # each unit of a layer adds its step into the next, so past this the rate shrinks
RATE_FEATURES = 100  # so does each feature, but they agree less, so it takes more of them
RATE_BATCHES = 100  # an epoch with more steps than this can afford shorter ones, which land better
RATE_CUT = 5  # at the first stall, smaller steps can settle into the valley

# Regularisation.
DECAY = {"classifier": 3, "regressor": 10}  # all of a continuous target's noise adds to the loss
MOST_DECAY = 3  # any more, and nothing is learned
NOISE_ROWS = 28  # times the root of the features: rows of noise whose errors a network can halve
NOISE_POWER = 4 / 3  # with more rows, what it gains from noise falls away at this power
TRUTH_TABLE_ROWS = 50  # a table of yes and no that is this small has no noise to guard against

# Stopping.
TOLERANCE = {"classifier": 0.04, "regressor": 0.0004}  # as shares of the baseline loss
LEAST_GAIN = 0.05  # a loss creeps down for ever, so progress must also be this share of it
PATIENT_STEPS = {"sgd": 300, "momentum": 100, "adam": 16}  # progress shows within these updates
PATIENCE = {"classifier": 1, "regressor": 3, "slow": 20}  # times those: bends take a while to find
NEAR_BASELINE = 0.9  # with a loss above this share of the baseline, nothing is learned yet
HOPELESS = 0.75  # once the rate is cut, a regressor above this share of its line's loss is done
ASIDE = 0.2  # the share of the rows that early stopping sets aside
ASIDE_PATIENCE = 10  # epochs, at least: the loss on so few rows goes up and down by chance

# Divergence, as multiples of the starting loss. No run comes back from the first. A short run may
# end on a bump, but not on one so high; and a high plateau is a rate that keeps overshooting.
MOST_GROWTH = {"running": 1000, "converged": 1000, "max_epochs": 10, "epochs": 10}
MOST_GROWTH |= {"plateau": 2, "early_stopping": 2}


def scaler(X: Matrix) -> Standardizer:
    """Standardise, but never turn a rare 1, or rare ink at an image's edge, into a huge number."""
    plain, sparse = Standardizer.of(X), is_sparse(X, FEWEST_UNITS)
    ends = min(map(min, X)), max(map(max, X))
    full = [len(values) for values in map(set, zip(*X)) if values.issuperset(ends)]
    images = len(full) >= max(FEWEST_PIXELS, len(X[0]) / 5)
    means, spreads = [], []
    for column, mean, spread in zip(zip(*X), plain.means, plain.spreads):
        values, mostly_paper = set(column), max(map(column.count, ends)) > len(X) / 2
        # One-hot columns span a table too, but say nothing of the units of a column that varies.
        if images and mostly_paper and (max(full) > 2 or len(values) == 1):
            values = set(ends)  # paper and ink
        share = 0.5 if len(values) == 2 else LEAST_SPREAD  # two values end up 2 apart, at most
        spreads.append(max(spread, share * (max(values) - min(values))))
        means.append(0.0 if sparse and column.count(0.0) > len(X) / 2 else mean)  # 0s stay 0s
    return Standardizer(means, spreads)


def hidden_units(role: Role, features: int, outputs: int) -> int:
    """Return the width of the hidden layer: more for many outputs, and less for many features,
    each of which gives every unit another weight to pay for and to overfit with.

    >>> hidden_units("classifier", features=2, outputs=1), hidden_units("classifier", 16, 26)
    (16, 52)
    """
    units = UNITS[role] * math.sqrt(min(1, MANY_FEATURES[role] / features))
    return round(max(FEWEST_UNITS, units) + UNITS_PER_OUTPUT * max(0, outputs - 2))


def starting_network(model: "MLPBase", X: Matrix, Y: Matrix, output: Activation) -> Network:
    loss = model.loss or ("squared_error" if output == "identity" else "cross_entropy")
    sizes = model.layer_sizes(len(X[0]), len(Y[0]))
    if isinstance(model.init, Sequence) and not isinstance(model.init, str):
        return check_start(Network(model.init, loss), model, sizes, output)
    # A relu is quickest. But it draws no smooth curve, and a narrow layer cannot spare one that
    # dies: once a relu is off for every row it has no slope, and never learns again.
    narrow = any(units < FEWEST_UNITS for units in sizes[1:-1])
    hidden = model.activation or ("tanh" if model.role == "regressor" or narrow else "relu")
    *layers, last = random_layers(sizes, hidden, output, model.seed)
    weights = [scale(OUTPUT_GAIN, row) for row in last.weights]
    layers.append(Layer(weights, baseline_biases(Y, output), output))
    if len(layers) > 1:
        layers[0] = spread_over(X, layers[0])
    if model.init is not None:
        factor = check_number("init", model.init, least=0)
        layers = unflatten([factor * value or 0.0 for value in flatten(layers)], layers)  # not -0.0
    return Network(layers, loss)


def check_start(start: Network, model: "MLPBase", sizes: list[int], output: Activation) -> Network:
    """Check the layers that were given as `init` against the data and the other settings."""
    if model.hidden is None:
        sizes = [sizes[0], *start.sizes[1:-1], sizes[-1]]
    *hidden, last = found = [layer.activation for layer in start.layers]
    wanted = [model.activation or name for name in hidden]
    wanted.append(last if (last, output) == ("sigmoid", "softmax") else output)
    if (start.sizes, found) != (sizes, wanted):
        raise ValueError(
            f"The layers in init have the sizes {start.sizes} and the activations {found}, but the "
            f"data and the other settings need {sizes} and {wanted}. Make them agree."
        )
    for name in hidden:
        check_trainable(name)
    return start


def spread_over(X: Matrix, layer: Layer) -> Layer:
    """Nguyen and Widrow's initialisation: each S-shaped unit bends in its own part of the data.

    Left at random, all would bend near the middle, and could not follow a curve far from it.
    """
    if layer.activation in ("relu", "identity"):
        return layer
    units = len(layer.biases)
    steepness = OVERLAP * min(units, max(1, len(X) / ROWS_PER_BEND)) ** (1 / len(X[0]))
    if layer.activation != "tanh":
        steepness *= 2  # a sigmoid bends at z as tanh does at z / 2
    # An S is the same when turned round, so all may face one way, and then none shares a place.
    directions = [scale(math.copysign(1, row[0]), row) for row in layer.weights]
    along = Standardizer.of(affine(X, directions, [0.0] * units))
    weights, biases = [], []
    for unit, (middle, deviation) in enumerate(zip(along.means, along.spreads)):
        # Nearly all values lie within 2 standard deviations of the mean. Two or three units
        # would be wasted so far out, so they stay nearer the middle.
        place = 2 * (2 * unit - (units - 1)) / max(units - 1, 3)
        weights.append(scale(steepness / deviation, directions[unit]))
        biases.append(-steepness * (middle / deviation + place))
    return Layer(weights, biases, layer.activation)


def baseline_biases(Y: Matrix, output: Activation) -> list[float]:
    """Start the outputs near the baseline's answer, so that no hidden unit is spent on that."""
    if output == "identity":
        return column_means(Y)
    shares = [(sum(column) + 1) / (len(Y) + 2) for column in zip(*Y)]  # never quite 0 or 1
    return [math.log(share if output == "softmax" else share / (1 - share)) for share in shares]


def is_truth_table(X: Matrix, Y: Matrix) -> bool:
    """Say whether the rows are a table such as XOR, which is there to be learned exactly."""
    if any(len(set(column)) > 2 for column in zip(*X)):
        return False
    if len(X) == len(set(map(tuple, X))) == 2 ** len(X[0]):
        return True
    # With more features than rows, the rows can only be a few examples of many.
    small = len(X[0]) <= len(X) <= TRUTH_TABLE_ROWS
    return small and all(len(set(column)) <= 2 for column in zip(*Y))


def bends_one_way(X: Matrix, Y: Matrix) -> bool:
    """Say whether the slope only rises, or only falls, along one feature. Noise seldom does that,
    so even a few such rows, such as 1, 4, 9, 16, are a curve to be learned exactly."""
    if len(X[0]) > 1 or len(Y[0]) > 1 or len({x for [x] in X}) < max(4, len(X)):
        return False
    points = sorted((x, y) for [x], [y] in zip(X, Y))
    slopes = [(y2 - y1) / (x2 - x1) for (x1, y1), (x2, y2) in pairwise(points)]
    return slopes in (sorted(slopes), sorted(slopes, reverse=True))


class Plan:
    """The settings of one run: those that the model was given, and a default for each None."""

    def __init__(self, model: "MLPBase", start: Network, X: Matrix, Y: Matrix, whole: Matrix):
        """Y is what the network must learn: the `whole` targets, minus any line's answers."""
        role, sizes, output = model.role, start.sizes, start.last
        self.optimizer, self.max_epochs, self.seed = model.optimizer, model.max_epochs, model.seed
        self.epochs, self.momentum = model.epochs, check_number("momentum", model.momentum, 0, 1)
        scored_as = "identity" if start.loss_name == "squared_error" else output
        self.baseline_loss = baseline = baseline_loss(whole, scored_as) or 1e-6
        left = baseline_loss(Y, scored_as)
        solved = role == "regressor" and left < TOLERANCE[role] * baseline
        curve = role == "regressor" and bends_one_way(X, Y)
        exact = (curve or is_truth_table(X, Y)) and not solved

        # Even a few rows make two batches: what their gradients disagree on, weight decay removes.
        size = min(max(BATCH_SIZE[role], len(X) // ENOUGH_BATCHES), BATCH_SIZE["classifier"])
        self.batches = math.ceil(len(X) / (model.batch_size or size))  # in an epoch
        if model.batch_size is None and not exact:
            self.batches = max(self.batches, min(2, len(X)))

        # The last hidden layer may be wide if the output squashes it, or Adam limits the steps.
        widths = sizes[1:-2] if role == "classifier" or self.optimizer == "adam" else sizes[1:-1]
        for_width = RATE[self.optimizer] * (RATE_WIDTH / max([RATE_WIDTH, *widths]))
        for_size = min(1, RATE_FEATURES / sizes[0]) * math.sqrt(min(1, RATE_BATCHES / self.batches))
        self.rate = usual_rate = for_width * for_size
        if model.learning_rate is not None:
            self.rate = check_positive("learning_rate", model.learning_rate)
        is_cut = model.learning_rate is None and not model.early_stopping
        self.last_rate = self.rate / RATE_CUT if is_cut else self.rate

        self.weight_decay = 0.0
        self.noisy_loss = 0.0  # if Y may be only noise: the loss under which the decay is eased
        if model.weight_decay is not None:
            self.weight_decay = check_number("weight_decay", model.weight_decay, least=0)
        elif not exact and not model.epochs:  # a run of set length is an experiment: add nothing
            # More for many features and few rows: such a table is easy to overfit.
            wanted = DECAY[role] * sizes[0] ** 2 / math.pow(len(X), 1.5)
            most = min(wanted, MOST_DECAY, 1 / self.rate)  # any more would change a weight's sign
            self.weight_decay = most if self.optimizer == "adam" else 0.0
            if role == "regressor" and model.standardize and model.learning_rate is None:
                # Decay eases as the root of the loss, so one that was capped starts to ease later.
                self.noisy_loss = (left or 1e-6) * (most / wanted) ** 2
        self.hopeless_loss = HOPELESS * left if self.noisy_loss and not model.patience else math.inf

        # A loss so low that no output, and no class, can have been passed over.
        questions = 1 if output == "softmax" else len(Y[0])
        self.tolerance = TOLERANCE[role] * (baseline if solved or not left else left) / questions
        if role == "classifier":
            # A wrong row has at least this loss, so a class that is all wrong adds its share of it.
            wrong = math.log(2) if start.loss_name == "cross_entropy" else 0.5**2 / 2
            all_wrong = [share * wrong for share in column_means(Y) if share]
            self.tolerance = min([self.tolerance, *all_wrong])
        if model.tolerance is not None:
            self.tolerance = check_number("tolerance", model.tolerance, least=0)

        # A deep network, or one with a truth table to solve, may stall long before it learns.
        # So may a classifier at its start. A regressor that stalls there is left with its line.
        flat = role == "classifier" and start.loss_name == "squared_error"  # it has long plateaus
        wait = PATIENCE["slow" if exact or flat or len(sizes) > 3 else role]
        waits = wait, wait if self.noisy_loss else PATIENCE["slow"]
        pace = self.batches * min(1.0, self.rate / usual_rate)  # shorter steps show progress later
        epochs = PATIENT_STEPS[self.optimizer] / pace
        if not is_cut:
            epochs *= 2  # it has no second chance at a lower rate
        least = ASIDE_PATIENCE if model.early_stopping else 1
        # In epochs. The second is for a network that is still no better than the baseline.
        self.patience, self.early_patience = (
            model.patience or max(least, math.ceil(min(self.max_epochs, times * epochs)))
            for times in waits
        )
        self.least_gain = 0.0 if model.patience else LEAST_GAIN
