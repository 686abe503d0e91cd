"""What the rest of the library asks of a model. Any object with these methods will do."""

from collections.abc import Sequence
from typing import Protocol, runtime_checkable

from minineuron.support.checks import Rows, Values
from minineuron.support.labels import Label


@runtime_checkable
class Predictor(Protocol):
    def predict(self, X: Rows, /) -> Sequence[Label]: ...


class Learner(Predictor, Protocol):
    def fit(self, X: Rows, y: Values, /) -> object: ...

    def score(self, X: Rows, y: Values, /) -> float: ...
