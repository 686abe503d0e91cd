"""Trying a remedy: train a changed copy of a model, within a limit on the work."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any, Literal

from minineuron.models.diagnosis.clues import Scored
from minineuron.models.mlp import MLP
from minineuron.models.shared import mlp_defaults as usual

Settings = dict[str, Any]
Underfit = Literal["setting", "local minimum", "stopped early", "too few units"]

THOROUGH: Settings = {"patience": usual.TRIAL_PATIENCE, "weight_decay": 0}


class Trials:
    """Every trial draws on one allowance, which is counted in rows times weights."""

    def __init__(self, model: MLP) -> None:
        self.model, self.allowance = model, float(usual.TRIAL_WORK)

    def run(self, settings: Settings, parts: Sequence[Scored]) -> list[Scored] | None:
        """Train on the first part and score them all, unless that costs too much or diverges."""
        trial, train = replace(self.model, **settings), parts[0]
        try:
            sizes = trial.layer_sizes(len(train.X[0]), self.model.network_.sizes[-1])
            weights = sum(inputs * units for inputs, units in pairwise(sizes))
            epoch = len(train.y) * (weights + usual.ROW_WORK)
            # A larger network is the last resort, so the trials before it leave it enough.
            work = self.allowance if "hidden" in settings else self.allowance / 4
            trial.max_epochs = min(trial.max_epochs, int(work / epoch))
            if trial.max_epochs < min(usual.FEWEST_TRIAL_EPOCHS, self.model.max_epochs):
                return None
            trial.fit(train.X, train.y)
            self.allowance -= epoch * trial.training_.epochs
            return [Scored.of(trial, part.X, part.y) for part in parts]
        except ValueError:
            return None


def remedies(model: MLP, puzzle: bool, explore: bool) -> Iterator[tuple[Underfit, Settings]]:
    """Yield cures for underfitting, the smallest first, each with what its success would show.

    Unless told to `explore`, yield only those that take the model back towards its defaults.
    """
    defaults = type(model)().get_params()
    changed = [name for name, value in model.get_params().items() if value != defaults[name]]
    features, *hidden, outputs = model.network_.sizes
    width, usual_width = max(hidden, default=0), usual.hidden_units(model.role, features, outputs)

    for name in changed:
        if name not in ("hidden", "activation", "seed"):
            yield "setting", {name: defaults[name]}
    if explore or width < usual_width:
        for later in range(1, 1 + usual.TRIAL_SEEDS["puzzle" if puzzle else "data"]):
            yield "local minimum", {"seed": int(model.seed) + later}
    if "activation" in changed:
        yield "setting", {"activation": None}
    if explore and not puzzle:
        yield "stopped early", dict(THOROUGH)
    if width < usual_width:
        width = usual_width
        yield "too few units", {"hidden": (width,) * max(1, len(hidden))}
    if explore and model.role == "regressor" and model.activation is None:
        yield "setting", {"activation": "relu"}
    if explore and len(hidden) < 2:
        yield "too few units", {"hidden": (width, width)}
    if explore:
        yield "too few units", {"hidden": (2 * width,) * max(2, len(hidden))}
