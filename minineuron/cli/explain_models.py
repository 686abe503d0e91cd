"""From `explain`'s options to a call: the name of a function of `explain`, and its arguments."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from itertools import pairwise
from typing import Any

import minineuron as mn
from minineuron.cli.console import tell_notes
from minineuron.cli.settings import UNITS, affordable_epochs, flag
from minineuron.cli.target import Problem
from minineuron.descent import random_layers
from minineuron.models.network import flatten, unflatten
from minineuron.models.shared.base import learn_inputs
from minineuron.support import text
from minineuron.support.checks import check_count, check_seed, check_whole
from minineuron.support.labels import Label, check_classes

Call = tuple[str, dict[str, Any]]


@dataclass
class Options:
    """The options that were given and have yet to be used. Any left at the end is an error."""

    model: str
    left: dict[str, Any]

    def take(self, name: str, default: Any = None) -> Any:
        return self.left.pop(name, default)

    def settings(self, *names: str) -> dict[str, Any]:
        return {name: self.left.pop(name) for name in names if name in self.left}

    def finish(self, cause: str) -> None:
        for name in self.left:
            raise ValueError(f"{flag(name)} is not used by {cause}. Leave it out.")

    def build(self, kind: type, /, **usual: Any) -> Any:
        """Make a model, from the options that are among its settings, and else from `usual`."""
        given = usual | self.left
        matters = {  # an option that would change nothing is left over, and so is refused
            "seed": given.get("order") == "shuffle" or usual.get("prototypes", ()) is None,
            "order": not given.get("batch"),
            "tie": not given.get("margin"),  # a dead zone leaves no tie to settle
            "degree": given.get("kernel") == "polynomial",
            "gamma": given.get("kernel") in ("polynomial", "rbf"),
            "neighbourhood": given.get("radius"),
            "prototypes_per_class": not given.get("prototypes"),
        }
        names = [setting.name for setting in fields(kind)]
        chosen = self.settings(*(name for name in names if matters.get(name, True)))
        return kind(**{name: usual[name] for name in names if name in usual} | chosen)

    def biases(self, units: int) -> tuple[list[float] | None, bool]:
        """Return the biases that were given, if any, and whether they were given as thresholds."""
        biases, thresholds = self.take("bias"), self.take("threshold")
        if biases and thresholds:
            raise ValueError("A threshold is minus a bias. Give --bias or --threshold, not both.")
        if given := biases or thresholds:
            check_count("--bias" if biases else "--threshold", given, units, each="unit")
        if thresholds:
            return [0.0 - threshold for threshold in thresholds], True
        return biases, False

    def rows_of_weights(self, features: int) -> list[list[float]] | None:
        weights = self.take("weights", [])
        if len(weights) % features:
            raise ValueError(
                f"--weights has {text.count(len(weights), 'number')}, which is not {features} for "
                "each unit. Check the columns that were read; a bias does not go in this list."
            )
        return [weights[i : i + features] for i in range(0, len(weights), features)] or None


def _labels(exercise: Problem, options: Options) -> list[Label]:
    if len(exercise.targets) != 1:
        raise ValueError("This model takes one --target. Leave the others out with --features.")
    [y] = exercise.targets
    for name in {"classes", "prototype_labels"} & options.left.keys():
        options.left[name] = _like(options.left[name], y)
    return y


def _like(words: Sequence[str], labels: Sequence[Label]) -> list[Label]:
    """Read classes that were typed in an option as the file's were read."""
    if isinstance(labels[0], str):
        return list(words)
    try:
        return [int(value) if value.is_integer() else value for value in map(float, words)]
    except ValueError:
        raise ValueError(f"Write the classes as the file does, like {labels[0]}.") from None


def _units(exercise: Problem, options: Options) -> Call:
    name, y, features = options.model, _labels(exercise, options), len(exercise.data.X[0])
    epochs = 1 if name == "adaline" or "batch" in options.left else affordable_epochs(name, len(y))
    start: dict[str, Any]
    if name == "adaline":
        options.left["activation"] = ",".join(options.take("activation", ["identity"]))
    if name == "multiclass":
        weights = options.rows_of_weights(features)
        biases, threshold = options.biases(len(weights or options.left.get("classes") or set(y)))
        start = {"weights": weights, "bias": biases or 0.0}
    else:
        biases, threshold = options.biases(units=1)
        start = {"weights": [0.0] * features, "bias": biases[0] if biases else 0.0}
        if name == "dual" and start["bias"]:
            raise ValueError("The dual perceptron starts from zero. Use --model perceptron.")
        options.take("task")
        if name != "adaline" or isinstance(y[0], str) or "positive" in options.left:
            y = _two_classes(y, exercise.task, options.take("positive"))
    start |= {"max_epochs": epochs, "learn_bias": not options.take("fixed_bias")}
    model = options.build(getattr(mn, UNITS[name]), **start)
    arguments = {"model": model, "X": exercise.data.X, "y": y, "threshold": threshold}
    arguments |= options.settings("batch") if name in ("perceptron", "adaline") else {}
    return name if name in ("hebb", "adaline") else "perceptron", arguments


def _two_classes(y: list[Label], task: str | None, positive: str | None) -> list[Label]:
    if task == "regress" and len(set(y)) > 2:
        raise ValueError("This model predicts classes. Use --model adaline or mlp for numbers.")
    if positive is None and len(set(y)) <= 2:
        return y
    classes = [str(label) for label in (check_classes(y) if len(set(y)) > 1 else y[:1])]
    if positive is None:
        positive = classes[0]
    elif positive not in classes:
        raise ValueError(f"There is no class {positive!r}. Choose from {text.some(classes, 30)}.")
    tell_notes([f"Below, class 1 stands for {positive!r} (see --positive), and -1 for the rest."])
    return [1 if str(label) == positive else -1 for label in y]


def _hopfield(exercise: Problem, options: Options) -> Call:
    units = range(1, len(exercise.data.X[0]) + 1)
    order = options.take("unit_order", None if "seed" in options.left else units)
    if order is not None and sorted(order) != list(units):
        raise ValueError(f"--unit-order must name each of the units 1 to {len(units)}, once.")
    model = mn.Hopfield(
        seed=0 if order else options.take("seed"),
        order=order and [unit - 1 for unit in order],
        **options.settings("states", "rule"),
    )
    if "cue" not in options.left:
        tell_notes(["The cue is the first pattern. --cue gives another."])
    cue = options.take("cue", exercise.data.X[0])
    return "hopfield", {"model": model, "cue": cue, "patterns": exercise.data.X}


def _prototypes(exercise: Problem, options: Options) -> Call:
    """A book's exercise is one epoch at a steady rate, unless it says otherwise."""
    start = options.rows_of_weights(len(exercise.data.X[0]))
    usual = {"max_epochs": 1, "decay": 1.0, "standardize": False, "order": "sweep"}
    if options.model == "lvq":
        y = _labels(exercise, options)
        model = options.build(mn.LVQ, **usual, prototypes=start, prototypes_per_class=1)
        return "lvq", {"model": model, "X": exercise.data.X, "y": y}
    columns = options.left.get("columns")
    rows = options.take("rows", math.ceil(len(start) / columns) if start and columns else 1)
    columns = math.ceil(len(start) / max(1, rows)) if start else 2
    grid = {"rows": rows, "columns": columns, "method": "online", "radius": 0.0}
    model = options.build(mn.SOM, **usual, prototypes=start, **grid)
    return "som", {"model": model, "X": exercise.data.X}


def _network(exercise: Problem, options: Options) -> Call:
    """Without a start, take one step on a small sigmoid network with weights of two decimals."""
    _, points = learn_inputs(exercise.data.X, options.take("standardize", False))
    weights, activations = options.take("weights"), options.take("activation", [])
    as_typed = bool(weights) or len(activations) > 1 or len(exercise.targets) > 1
    options.take("task")
    Y = _targets(exercise, as_typed)
    features, outputs = len(points[0]), len(Y[0])
    hidden = options.take("hidden")
    if hidden is None and weights:  # the hidden layer, if any, that so many weights make
        width = max(1, round(len(weights) / (features + outputs)))
        hidden = () if len(weights) == features * outputs else (width,)
    sizes = mn.MLPClassifier((2,) if hidden is None else hidden).layer_sizes(features, outputs)

    depth, units = len(sizes) - 1, sum(sizes[1:])
    if len(activations) not in (0, 1, depth):
        raise ValueError(f"--activation needs one name, or one for each of the {depth} layers.")
    last = "identity" if exercise.task == "regress" and not as_typed else "sigmoid"
    if len(activations) < depth:
        each = activations[0] if activations else "sigmoid"
        activations = [each] * (depth - 1) + [each if as_typed or each == "step" else last]

    biases, threshold = options.biases(units)
    if weights is None:
        drawn = flatten(random_layers(sizes, seed=check_seed(options.take("seed", 0))))
        values = [round(value, 2) for value in drawn]
        weights, biases = values[:-units], biases or values[-units:]
    elif len(weights) != (wanted := sum(a * b for a, b in pairwise(sizes))):
        raise ValueError(
            f"--weights has {len(weights)} numbers, but a {'-'.join(map(str, sizes))} network has "
            f"{wanted} weights. Check --hidden and --target, and give biases with --bias."
        )
    shape = [mn.Layer([[0] * a] * b, [0] * b, f) for (a, b), f in zip(pairwise(sizes), activations)]
    layers = unflatten([*weights, *(biases or [0.0] * units)], shape)

    whole_file = as_typed or {"max_epochs", "every_row", "momentum", "batch"} & set(options.left)
    chosen = range(len(points) if whole_file else 1)
    if (row := options.take("row")) is not None:
        chosen = range(check_whole("--row", row, most=len(points)) - 1, row)
    return "backprop", {
        "network": mn.Network(layers, options.take("loss", "squared_error")),
        "x": [points[index] for index in chosen],
        "target": [Y[index] for index in chosen],
        "epochs": options.take("max_epochs", 1),
        "learn_bias": not options.take("fixed_bias"),
        "threshold": threshold,
        **options.settings("learning_rate", "momentum", "delta", "batch"),
    }


def _targets(exercise: Problem, as_typed: bool) -> list[list[float]]:
    """An exercise's numbers are its targets. Otherwise classes are one-hot, or 0 and 1 for two."""
    numeric = not any(isinstance(labels[0], str) for labels in exercise.targets)
    if numeric and (as_typed or exercise.task == "regress" or len(exercise.data.X) == 1):
        return [list(map(float, row)) for row in zip(*exercise.targets)]
    if len(exercise.targets) > 1:
        raise ValueError("Several --target columns must all hold numbers, one for each output.")
    classes = check_classes(exercise.targets[0])
    units = classes[1:] if len(classes) == 2 else classes
    return [[float(label == unit) for unit in units] for label in exercise.targets[0]]


MODELS: dict[str, Callable[[Problem, Options], Call]] = {
    **dict.fromkeys(UNITS, _units),
    "mlp": _network,
    "hopfield": _hopfield,
    "som": _prototypes,
    "lvq": _prototypes,
}
