"""The options of `explain`, kept so that none can be given and then ignored."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from minineuron.cli.settings import flag
from minineuron.support import text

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

    def finish(self, cause: str, also: Iterable[str] = ()) -> None:
        for name in [*self.left, *also]:
            cause = cause or f"--model {self.model} with these options"
            raise ValueError(f"{flag(name)} is not used by {cause}. Leave it out.")

    def order(self) -> dict[str, Any]:
        """A seed has something to decide only when the rows are shuffled."""
        order = self.take("order", "sweep")
        return {"order": order} | (self.settings("seed") if order == "shuffle" else {})

    def biases(self, units: int) -> tuple[list[float] | None, bool]:
        """Return the biases that were given, if any, and whether they were given as thresholds."""
        biases, thresholds = self.take("bias"), self.take("threshold")
        if biases and thresholds:
            raise ValueError("A threshold is minus a bias. Give --bias or --threshold, not both.")
        if len(given := biases or thresholds or [0] * units) != units:
            raise ValueError(
                f"{'--bias' if biases else '--threshold'} has {text.count(len(given), 'number')}, "
                f"but it needs {units}: one for each unit."
            )
        return (
            ([0.0 - threshold for threshold in thresholds], True) if thresholds else (biases, False)
        )

    def rows_of_weights(self, features: int) -> list[list[float]] | None:
        weights: list[float] | None = self.take("weights")
        if weights and len(weights) % features:
            raise ValueError(
                f"--weights has {text.count(len(weights), 'number')}, which is not {features} for "
                "each unit. Check the columns that were read; a bias does not go in this list."
            )
        return (
            [weights[i : i + features] for i in range(0, len(weights), features)]
            if weights
            else None
        )
