"""Options that set a model's settings. Each is named as its setting is in Python."""

import argparse
import math
from collections.abc import Iterable
from dataclasses import replace
from typing import Any, Literal, TypeVar, get_args

from minineuron.models.mlp import ClassWeight
from minineuron.models.shared.base import Model
from minineuron.models.shared.mlp_defaults import HiddenActivation, LossName, OptimizerName

ModelT = TypeVar("ModelT", bound=Model)
UNITS = {  # by name, so that a run imports only the model that it needs
    "perceptron": "Perceptron",
    "dual": "DualPerceptron",
    "hebb": "Hebb",
    "adaline": "Adaline",
    "multiclass": "MulticlassPerceptron",
}


def sizes(listing: str) -> tuple[int, ...]:
    """0 stands for no hidden layer."""
    return tuple(int(size) for size in listing.split(",") if size and listing != "0")


def number(written: str) -> float:
    """Take a number as a book prints it: also a fraction, or with a typographic minus."""
    top, _, bottom = written.replace("−", "-").replace("–", "-").partition("/")
    value = float(top) / (float(bottom or 1) or math.nan)
    if not math.isfinite(value):
        raise ValueError(written)
    return value


# For each setting: how to read it, or the Literal of its choices; and its help. The kernels and
# orders are spelt out, so that the usual `train` need not import the perceptrons.
SETTINGS: dict[str, tuple[Any, str]] = {
    "seed": (int, "decides every random choice (0)"),
    "learning_rate": (number, "the size of each step"),
    "max_epochs": (int, "the most passes through the rows"),
    "epochs": (int, "mlp: exactly this many passes, at one rate"),
    "batch_size": (int, "mlp: the most rows for each step"),
    "hidden": (sizes, "mlp: the units in each hidden layer, such as 16,16"),
    "activation": (HiddenActivation, "mlp: for the hidden units; adaline: for its output"),
    "optimizer": (OptimizerName, "mlp"),
    "momentum": (number, "mlp: choose that optimizer, keeping this share of each step (0.9)"),
    "init": (number, "mlp: the scale of the starting weights; 0 is all zeros (1)"),
    "loss": (LossName, "mlp"),
    "weight_decay": (number, "mlp: regularisation, against overfitting"),
    "early_stopping": (bool, "mlp: set rows aside, and keep the epoch that does best on them"),
    "tolerance": (number, "mlp: stop when the loss is under this"),
    "patience": (int, "mlp: epochs to wait for the loss to fall"),
    "class_weight": (ClassWeight, "mlp: make a rare class count as much as a common one"),
    "order": (Literal["sweep", "restart", "shuffle"], "how to go through the rows"),
    "kernel": (Literal["linear", "polynomial", "rbf"], "dual"),
    "degree": (int, "dual: for the polynomial kernel"),
    "gamma": (number, "dual: for the nonlinear kernels"),
    "prototypes_per_class": (int, "lvq"),
    "rows": (int, "som: the height of the map"),
    "columns": (int, "som: the width of the map"),
    "radius": (number, "som: how far the winner's neighbourhood reaches"),
}


def add_settings(parser: argparse.ArgumentParser, names: Iterable[str] = SETTINGS) -> None:
    add = parser.add_argument_group("model settings").add_argument
    for name in names:
        kind, about = SETTINGS[name]
        if choices := get_args(kind):
            add(flag(name), help=about, choices=choices)
        elif kind is bool:
            add(flag(name), help=about, action="store_true", default=None)
        else:
            add(flag(name), help=about, type=kind, metavar="N")


def configured(model: ModelT, options: argparse.Namespace) -> ModelT:
    """Return the model with the settings that were given. One that it lacks is an error."""
    given = {name: v for name in SETTINGS if (v := getattr(options, name, None)) is not None}
    if foreign := set(given) - set(model.get_params()):
        kind = "a regressor" if model.role == "regressor" else f"--model {options.model}"
        raise ValueError(f"{flag(min(foreign))} is not a setting of {kind}. Leave it out.")
    if "momentum" in given and given.setdefault("optimizer", "momentum") != "momentum":
        raise ValueError(f"--optimizer {options.optimizer} has no --momentum. Leave one out.")
    return replace(model, **given)


def affordable_epochs(model: str, rows: int) -> int:
    """Return a single unit's default max_epochs: 1000, or fewer where that would take too long."""
    budget = 40_000_000 // rows**2 if model == "dual" else 200_000 // rows
    return min(1000, max(10, budget))


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")
