"""Options that set a model's settings. Each is named as its setting is in Python."""

import argparse
from collections.abc import Callable, Collection
from dataclasses import fields, replace
from typing import Any, TypeVar, get_args

from minineuron.models.base import Model
from minineuron.models.conventions import Tie
from minineuron.models.epochs import Order
from minineuron.models.kernel_neuron import KernelName
from minineuron.models.mlp_base import HiddenActivation
from minineuron.models.mlp_defaults import OptimizerName

ModelT = TypeVar("ModelT", bound=Model)


def sizes(listing: str) -> tuple[int, ...]:
    return tuple(int(size) for size in listing.split(",") if size)


def numbers(listing: str) -> list[float]:
    return [float(number) for number in listing.split(",")]


# For each setting: how to read it, or the Literal of its choices; and its help.
SETTINGS: dict[str, tuple[Callable[[str], object] | object, str]] = {
    "seed": (int, "decides every random choice (0)"),
    "learning_rate": (float, "the size of each step"),
    "max_epochs": (int, "the most passes through the rows"),
    "hidden": (sizes, "mlp: the units in each hidden layer, such as 16,16"),
    "activation": (HiddenActivation, "mlp: for the hidden units"),
    "optimizer": (OptimizerName, "mlp"),
    "order": (Order, "perceptron, dual: how to go through the rows"),
    "tie": (Tie, "perceptron, dual: what a score of 0 counts as"),
    "weights": (numbers, "perceptron: where to start, such as --weights=-1,0.5"),
    "bias": (float, "perceptron: where to start"),
    "kernel": (KernelName, "dual"),
    "degree": (int, "dual: for the polynomial kernel"),
    "gamma": (float, "dual: for the nonlinear kernels"),
    "prototypes_per_class": (int, "lvq"),
    "rows": (int, "som: the height of the map"),
    "columns": (int, "som: the width of the map"),
}


def add_settings(parser: argparse.ArgumentParser, without: Collection[str]) -> None:
    group = parser.add_argument_group("model settings")
    for name, (kind, about) in SETTINGS.items():
        if name not in without:
            choices = get_args(kind)
            how: dict[str, Any] = (
                {"choices": choices} if choices else {"type": kind, "metavar": "N"}
            )
            group.add_argument(_flag(name), help=about, **how)


def configured(model: ModelT, options: argparse.Namespace) -> ModelT:
    """Return the model with the settings that were given. One that it lacks is an error."""
    given = {name: v for name in SETTINGS if (v := getattr(options, name, None)) is not None}
    if foreign := set(given) - {field.name for field in fields(model)}:
        raise ValueError(
            f"{_flag(min(foreign))} is not a setting of --model {options.model}. Leave it out."
        )
    return replace(model, **given)


def affordable_epochs(model: str, rows: int) -> int:
    """Return a perceptron's default max_epochs: 1000, or fewer where that would take too long."""
    budget = 200_000 // rows if model == "perceptron" else 40_000_000 // rows**2
    return min(1000, max(10, budget))


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")
