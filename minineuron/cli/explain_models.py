"""From `explain`'s options to a call: the name of a function of `explain`, and its arguments."""

import math
from collections.abc import Callable, Sequence
from typing import Any

from minineuron.cli.console import tell_notes
from minineuron.cli.explain_network import network_call
from minineuron.cli.explain_options import Call, Options
from minineuron.cli.settings import affordable_epochs
from minineuron.cli.target import Exercise
from minineuron.models.adaline import Adaline
from minineuron.models.dual import DualPerceptron
from minineuron.models.hebb import Hebb
from minineuron.models.hopfield import Hopfield
from minineuron.models.lvq import LVQ
from minineuron.models.multiclass import MulticlassPerceptron
from minineuron.models.perceptron import Perceptron
from minineuron.models.som import SOM
from minineuron.support import text
from minineuron.support.labels import Label, check_classes


def _labels(exercise: Exercise, options: Options) -> list[Label]:
    if len(exercise.targets) != 1:
        raise ValueError(
            f"--model {options.model} takes one --target. Units side by side learn apart, so work "
            "each in turn, with --features to leave the other targets out."
        )
    return exercise.targets[0]


def _like(words: Sequence[str], labels: Sequence[Label]) -> list[Label]:
    """Read classes that were typed in an option as the file's were read."""
    if isinstance(labels[0], str):
        return list(words)
    try:
        return [int(value) if value.is_integer() else value for value in map(float, words)]
    except ValueError:
        raise ValueError(
            f"The file's classes are numbers, such as {labels[0]}, but {text.some(words)} are not."
        ) from None


def _unit(exercise: Exercise, options: Options) -> Call:
    name, y = options.model, _labels(exercise, options)
    settings = options.settings("learning_rate", "standardize")
    settings["learn_bias"] = not options.take("fixed_bias")
    biases, threshold = options.biases(units=1)
    if name != "hebb":
        usual = 1 if name == "adaline" else affordable_epochs(name, len(y))
        settings |= {"max_epochs": options.take("max_epochs", usual)} | options.order()
    if name == "dual":
        settings |= options.settings("kernel")
        uses = {"polynomial": ["degree", "gamma"], "rbf": ["gamma"]}
        settings |= options.settings(*uses.get(settings.get("kernel", ""), []))
        if biases and biases[0]:
            raise ValueError("The dual perceptron starts from zero. Use --model perceptron.")
    else:
        settings |= options.settings("weights") | {"bias": biases[0] if biases else 0.0}
        settings.setdefault("weights", [0.0] * len(exercise.X[0]))
    if name in ("perceptron", "dual"):  # a dead zone leaves no tie to settle
        settings |= options.settings("margin", *["tie"] * (not options.left.get("margin")))
    if name == "perceptron":
        classes = options.take("classes")
        settings |= options.settings("rule") | {"classes": classes and _like(classes, y)}
    if name == "adaline":
        settings |= options.settings("loss")
        settings["activation"] = ",".join(options.take("activation", ["identity"]))

    continuous = name == "adaline" and not isinstance(y[0], str) and "positive" not in options.left
    options.take("task")
    if exercise.task == "regress" and len(set(y)) > 2 and not continuous:
        raise ValueError(
            "This model predicts classes. Use --model adaline or mlp, or another --target."
        )
    kind = {"perceptron": Perceptron, "dual": DualPerceptron, "hebb": Hebb, "adaline": Adaline}[
        name
    ]
    y = y if continuous else _two_classes(y, options.take("positive"))
    arguments = {"model": kind(**settings), "X": exercise.X, "y": y, "threshold": threshold}
    return "perceptron" if name == "dual" else name, arguments


def _two_classes(y: list[Label], positive: str | None) -> list[Label]:
    if positive is None and len(set(y)) <= 2:
        return y
    classes = [str(label) for label in (check_classes(y)[0] if len(set(y)) > 1 else y[:1])]
    if positive is None:
        positive = classes[0]
    elif positive not in classes:
        raise ValueError(
            f"There is no class {positive!r}. The classes are: {text.some(classes, 30)}."
        )
    tell_notes([f"Below, class 1 stands for {positive!r} (see --positive), and -1 for the rest."])
    return [1 if str(label) == positive else -1 for label in y]


def _multiclass(exercise: Exercise, options: Options) -> Call:
    y, weights = _labels(exercise, options), options.rows_of_weights(len(exercise.X[0]))
    classes = options.take("classes")
    biases, threshold = options.biases(units=len(weights or classes or set(y)))
    model = MulticlassPerceptron(
        weights=weights,
        bias=biases or 0.0,
        learn_bias=not options.take("fixed_bias"),
        classes=classes and _like(classes, y),
        max_epochs=options.take("max_epochs", affordable_epochs("multiclass", len(y))),
        **options.settings("learning_rate", "standardize"),
        **options.order(),
    )
    return "perceptron", {"model": model, "X": exercise.X, "y": y, "threshold": threshold}


def _hopfield(exercise: Exercise, options: Options) -> Call:
    units = range(1, len(exercise.X[0]) + 1)
    seeded = "unit_order" not in options.left and "seed" in options.left
    order = None if seeded else options.take("unit_order", units)
    if order is not None and sorted(order) != list(units):
        raise ValueError(f"--unit-order must name each of the units 1 to {len(units)}, once.")
    model = Hopfield(
        seed=options.take("seed") if seeded else 0,
        order=order and [unit - 1 for unit in order],
        **options.settings("states", "rule"),
    )
    if "cue" not in options.left:
        tell_notes(["The cue is the first pattern. --cue gives another."])
    cue = options.take("cue", exercise.X[0])
    return "hopfield", {"model": model, "cue": cue, "patterns": exercise.X}


def _prototypes(exercise: Exercise, options: Options) -> Call:
    """A book's exercise is one epoch at a steady rate, unless it says otherwise."""
    start = options.rows_of_weights(len(exercise.X[0]))
    settings: dict[str, Any] = {"max_epochs": 1, "decay": 1.0, "standardize": False}
    settings |= options.settings("max_epochs", "decay", "standardize", "learning_rate")
    settings |= (
        {"prototypes": start} | options.order() | ({} if start else options.settings("seed"))
    )
    if options.model == "lvq":
        y, owners = _labels(exercise, options), options.take("prototype_labels")
        settings["prototypes_per_class"] = 1 if start else options.take("prototypes_per_class", 1)
        model = LVQ(prototype_labels=owners and _like(owners, y), **settings)
        return "lvq", {"model": model, "X": exercise.X, "y": y}
    columns = options.take("columns")
    rows = options.take("rows", math.ceil(len(start) / columns) if start and columns else 1)
    if columns is None:
        columns = math.ceil(len(start) / max(1, rows)) if start else 2
    radius = options.take("radius", 0.0)
    settings |= options.settings("neighbourhood") if radius else {}
    return "som", {
        "model": SOM(rows, columns, "online", radius=radius, **settings),
        "X": exercise.X,
    }


MODELS: dict[str, Callable[[Exercise, Options], Call]] = {
    "perceptron": _unit,
    "dual": _unit,
    "hebb": _unit,
    "adaline": _unit,
    "multiclass": _multiclass,
    "mlp": network_call,
    "hopfield": _hopfield,
    "som": _prototypes,
    "lvq": _prototypes,
}
