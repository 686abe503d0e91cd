"""From `explain`'s options to a call of `explain.backprop`."""

import random
from itertools import pairwise

from minineuron.backprop import Layer
from minineuron.cli.explain_options import Call, Options
from minineuron.cli.target import Exercise
from minineuron.models.mlp import MLPClassifier
from minineuron.models.network import Network
from minineuron.models.shared.flat import flatten, unflatten
from minineuron.models.shared.inputs import learn_inputs
from minineuron.models.shared.mlp_defaults import random_layers
from minineuron.support.checks import check_seed
from minineuron.support.labels import check_classes


def network_call(exercise: Exercise, options: Options) -> Call:
    """Without a start, take one step on a small sigmoid network with weights of two decimals."""
    _, points = learn_inputs(exercise.X, options.take("standardize", False))
    weights, activations = options.take("weights"), options.take("activation", [])
    as_typed = bool(weights) or len(activations) > 1 or len(exercise.targets) > 1
    options.take("task")
    Y = _targets(exercise, as_typed)
    features, outputs = len(points[0]), len(Y[0])
    hidden = options.take("hidden")
    if hidden is None:
        hidden = _hidden_for(len(weights), features, outputs) if weights else (2,)
    sizes = MLPClassifier(hidden).layer_sizes(features, outputs)

    depth = len(sizes) - 1
    if len(activations) not in (0, 1, depth):
        raise ValueError(f"--activation needs one name, or one for each of the {depth} layers.")
    last = "identity" if exercise.task == "regress" and not as_typed else "sigmoid"
    if len(activations) < depth:
        each = activations[0] if activations else "sigmoid"
        activations = [each] * (depth - 1) + [each if as_typed or each == "step" else last]

    biases, threshold = options.biases(units=sum(sizes[1:]))
    if weights is None:
        rng = random.Random(check_seed(options.take("seed", 0)))
        drawn = flatten(random_layers(sizes, activations[0], "sigmoid", rng))
        values = [round(value, 2) for value in drawn]
        weights, biases = values[: -sum(sizes[1:])], biases or values[-sum(sizes[1:]) :]
    elif len(weights) != (wanted := sum(a * b for a, b in pairwise(sizes))):
        raise ValueError(
            f"--weights has {len(weights)} numbers, but a {'-'.join(map(str, sizes))} network has "
            f"{wanted} weights. Check --hidden and --target, and give biases with --bias."
        )
    shape = [Layer([[0] * a] * b, [0] * b, f) for (a, b), f in zip(pairwise(sizes), activations)]
    layers = unflatten([*weights, *(biases or [0.0] * sum(sizes[1:]))], shape)

    whole_file = as_typed or {"max_epochs", "every_row", "momentum"} & set(options.left)
    chosen = range(len(points) if whole_file else 1)
    if (row := options.take("row")) is not None:
        if not 1 <= row <= len(points):
            raise ValueError(f"There is no row {row}. Choose one from 1 to {len(points):,}.")
        chosen = range(row - 1, row)
    return "backprop", {
        "network": Network(layers, options.take("loss", "squared_error")),
        "x": [points[index] for index in chosen],
        "target": [Y[index] for index in chosen],
        "epochs": options.take("max_epochs", 1),
        "learn_bias": not options.take("fixed_bias"),
        "threshold": threshold,
        **options.settings("learning_rate", "momentum", "delta"),
    }


def _targets(exercise: Exercise, as_typed: bool) -> list[list[float]]:
    """An exercise's numbers are its targets. Otherwise classes are one-hot, or 0 and 1 for two."""
    if not exercise.targets:
        raise ValueError("--model mlp needs a --target column.")
    numeric = not any(isinstance(labels[0], str) for labels in exercise.targets)
    if numeric and (as_typed or exercise.task == "regress" or len(exercise.X) == 1):
        return [list(map(float, row)) for row in zip(*exercise.targets)]
    if len(exercise.targets) > 1:
        raise ValueError("Several --target columns must all hold numbers, one for each output.")
    classes = check_classes(exercise.targets[0])[0]
    units = classes[1:] if len(classes) == 2 else classes
    return [[float(label == unit) for unit in units] for label in exercise.targets[0]]


def _hidden_for(weights: int, features: int, outputs: int) -> tuple[int, ...]:
    """Return the hidden layer, if any, that so many weights make."""
    return () if weights == features * outputs else (max(1, round(weights / (features + outputs))),)
