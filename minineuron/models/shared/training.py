"""A training run: the stream of events that it gives, and the record that it leaves.

`model.events(X, y, detail)` fits the model, and pauses at each event. `fit`, `on_epoch`, `steps`,
the tables and the pictures all read that one stream. The detail changes what is told, never what
is done. At the `Start` and at each `EpochEnd` the model can be used, or copied, as it is then.

    Start, then for each epoch some Visits and an EpochEnd, and at worst Diverged

A rule's `state` is whatever it has learned so far: a line, a tally, or some prototypes.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, Generic, Literal, TypeVar

from minineuron.support.text import as_printed, count, number

Stop = Literal[
    "converged", "cycled", "plateau", "early_stopping", "epochs", "max_epochs", "running"
]
RowOrder = Literal["sweep", "shuffle"]  # the order of the file, or a new one each epoch
Measure = Literal["mistakes", "loss", "error rate", "quantization error"]
State = TypeVar("State")

# Each tells more than the one before: "result" may leave out all but how the run ended,
# "updates" adds a Visit for each row that changes the state, and "rows" one for every row.
Detail = Literal["result", "epochs", "updates", "rows"]

# Called after each epoch with its number, from 1, and its entry in the history.
OnEpoch = Callable[[int, float], object]

# How a run ended, in words: by its stop and its measure, or else by its stop alone.
SENTENCES: dict[Stop | tuple[Stop, Measure], str] = {
    "running": "Still training after {work}, with the {measure} at {last}.",
    ("converged", "mistakes"): "Converged after {work}: a whole pass made no mistake.",
    "converged": "Converged after {work}: the loss fell to {last}, under the tolerance.",
    "cycled": "Cycled after {work}: it is back where it was before, and would repeat.",
    "plateau": "Reached a plateau after {work}: the loss had levelled off, at {last}.",
    "early_stopping": "Stopped early, after {work}: the loss on unseen rows stopped falling.",
    "epochs": "Stopped as you asked, after {work}, with the loss at {last}.",
    ("max_epochs", "mistakes"): (
        "Stopped at max_epochs, after {work}, with mistakes in its last epoch."
    ),
    ("max_epochs", "loss"): "Stopped at max_epochs, after {work}, with the loss at {last}.",
    "max_epochs": "Finished its schedule of {work}, with the {measure} at {last}.",
}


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
    best_epoch: int | None = None  # with early stopping, the epoch whose weights are kept

    _repr_pretty_ = as_printed

    @property
    def epochs(self) -> int:
        return len(self.history)

    def __str__(self) -> str:
        work = f"{count(self.epochs, 'epoch')} and {count(self.updates, 'update')}"
        sentence = SENTENCES.get((self.stop, self.measure), SENTENCES[self.stop])
        why = sentence.format(work=work, measure=self.measure, last=number(self.history[-1], 3))
        kept = f"It keeps epoch {self.best_epoch}, which did best on the rows that it set aside."
        return why if self.best_epoch is None else f"{why} {kept}"


@dataclass(frozen=True)
class Start(Generic[State]):
    """The model is at this state, and has learned nothing yet."""

    state: State


@dataclass(frozen=True, slots=True)
class Visit(Generic[State]):
    """Row `index` was presented. If it caused no update, `after` is `before`."""

    epoch: int
    index: int
    before: State
    after: State


@dataclass(frozen=True)
class EpochEnd:
    """`training` is the record so far. Its `stop` is "running" until the last epoch."""

    epoch: int
    training: Training


@dataclass(frozen=True)
class Diverged:
    """The run failed, so `fit` raises this message. If it `exploded`, it was cut short."""

    message: str
    exploded: bool


Event = Start[Any] | Visit[Any] | EpochEnd | Diverged


def visits(events: Iterable[Event]) -> Iterator[Visit[Any]]:
    """Yield a run's visits. A run that had to be cut short is an error."""
    for event in events:
        if isinstance(event, Visit):
            yield event
        elif isinstance(event, Diverged) and event.exploded:
            raise ValueError(event.message)
