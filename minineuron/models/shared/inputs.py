"""What a model remembers about its inputs, so that new rows are treated as the old ones were."""

import math
from dataclasses import dataclass

from minineuron.data.scaling import Standardizer
from minineuron.gates import Neuron
from minineuron.quick_forms import sumprod
from minineuron.support.checks import Rows, check_flag, check_names, check_rows, column_names
from minineuron.support.text import count
from minineuron.vectors import Matrix, dot


@dataclass(frozen=True)
class Inputs:
    """How many features there are, their names if a frame gave any, their scaling and ranges."""

    features: int
    names: list[str] | None
    scaler: Standardizer | None
    ranges: list[list[float]] | None = None  # each feature's least, greatest and mean

    def points(self, X: Rows) -> list[list[float]]:
        """Check new rows, and return them in the units trained on."""
        rows = check_rows(X)
        self.check(len(rows[0]), column_names(X))
        return self.scale(rows)

    def scale(self, rows: list[list[float]]) -> list[list[float]]:
        return self.scaler.scale(rows) if self.scaler else rows

    def check(self, features: int, names: list[str] | None) -> None:
        if features != self.features:
            raise ValueError(
                f"X has {count(features, 'feature')}, but the model was fitted on "
                f"{self.features}. Give the same features, in the same order."
            )
        check_names(names, self.names, "model")

    def restore(self, points: Matrix) -> list[list[float]]:
        """Return points in the user's units."""
        return self.scaler.unscale(points) if self.scaler else [list(point) for point in points]

    def restore_line(self, neuron: Neuron) -> tuple[list[float], float]:
        """Return the weights and bias that give the same scores in the user's units."""
        if not self.scaler:
            return list(neuron.weights), neuron.bias
        # With a standard deviation s:  w * (x - mean) / s + b  =  (w / s) * x + (b - w / s * mean)
        raw = [weight / s for weight, s in zip(neuron.weights, self.scaler.spreads)]
        return raw, neuron.bias - dot(raw, self.scaler.means)


def learn_inputs(X: Rows, standardize: bool) -> tuple[Inputs, list[list[float]]]:
    """Check training rows. Return what to remember, and the points to train on."""
    rows = check_rows(X)
    scaler = Standardizer.of(rows) if check_flag("standardize", standardize) else None
    shares = [1 / len(rows)] * len(rows)  # a plain sum could overflow
    ranges = [[min(column), max(column), sumprod(column, shares)] for column in zip(*rows)]
    inputs = Inputs(len(rows[0]), column_names(X), scaler, ranges)
    return inputs, inputs.scale(rows)


def check_results(results: list[float]) -> list[float]:
    """Return one result for each row, unless the arithmetic overflowed on the way."""
    for index, result in enumerate(results):
        if not math.isfinite(result):
            raise ValueError(
                f"The numbers in row {index} are too large: the model's sums overflow. "
                "Check their units against those of the training rows."
            )
    return results
