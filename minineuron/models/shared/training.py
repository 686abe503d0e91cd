"""The record of a training run: how long it went on, and why it stopped."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from minineuron.support.text import as_printed, count, number

Stop = Literal["converged", "cycled", "plateau", "max_epochs", "running"]
RowOrder = Literal["sweep", "shuffle"]  # the order of the file, or a new one each epoch
Measure = Literal["mistakes", "loss", "error rate", "quantization error"]

# Called after each epoch with its number, from 1, and its entry in the history.
OnEpoch = Callable[[int, float], object]


class ConvergenceWarning(UserWarning):
    """Training ended without learning all that it was given."""


@dataclass(frozen=True)
class Training:
    """Why training stopped. `history` holds the `measure` for each epoch.

    >>> print(Training("converged", "mistakes", history=[2, 1, 0], updates=3, checks=12))
    Converged after 3 epochs and 3 updates: a whole pass made no mistake.
    """

    stop: Stop
    measure: Measure
    history: list[float] = field(repr=False)
    updates: int
    checks: int | None = None  # how many times a perceptron tested a row
    validation_history: list[float] = field(default_factory=list, repr=False)

    _repr_pretty_ = as_printed

    @property
    def epochs(self) -> int:
        return len(self.history)

    def __str__(self) -> str:
        work = f"{count(self.epochs, 'epoch')} and {count(self.updates, 'update')}"
        last = number(self.history[-1], digits=3)
        match self.stop, self.measure:
            case "running", _:
                return f"Still training after {work}, with the {self.measure} at {last}."
            case "converged", "mistakes":
                return f"Converged after {work}: a whole pass made no mistake."
            case "converged", _:
                return f"Converged after {work}: the loss fell to {last}, under the tolerance."
            case "cycled", _:
                return f"Cycled after {work}: it is back where it was before, and would repeat."
            case "plateau", _:
                return f"Reached a plateau after {work}: the loss stopped falling, at {last}."
            case _, "mistakes":
                return f"Stopped at max_epochs, after {work}, with mistakes in its last epoch."
            case _, "loss":
                return f"Stopped at max_epochs, after {work}, with the loss at {last}."
            case _:
                return f"Finished its schedule of {work}, with the {self.measure} at {last}."
