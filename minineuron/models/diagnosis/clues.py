"""What can be seen of a poor result without any more training."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from minineuron.models.mlp import MLP
from minineuron.models.shared import mlp_defaults as usual
from minineuron.models.shared.outputs import Answers, as_rows
from minineuron.quick_forms import distances
from minineuron.vectors import Matrix, Vector, transpose


@dataclass(frozen=True)
class Scored:
    """Some rows, and how a model does on them."""

    X: Matrix
    y: Answers
    predicted: Answers
    score: float
    baseline: float  # the score of giving every row the same answer

    @classmethod
    def of(cls, model: MLP, X: Matrix, y: Answers, predicted: Answers | None = None) -> "Scored":
        predicted = predicted or model.predict(X)
        score, baseline = model.score_of(predicted, y), 0.0
        if model.role == "classifier":
            baseline = max(Counter(map(tuple, y) if isinstance(y[0], list) else y).values()) / len(
                y
            )
        return cls(X, y, predicted, score, baseline)

    def skill(self, score: float | None = None) -> float:
        """Put a score on a scale where the baseline is 0 and no mistake is 1."""
        score = self.score if score is None else score
        return 1 - (1 - score) / (1 - self.baseline or 1)

    def without(self, model: MLP, rows: set[int]) -> "Scored":
        kept = [row for row in range(len(self.y)) if row not in rows] or range(len(self.y))
        return Scored.of(model, [self.X[row] for row in kept], [self.y[row] for row in kept])


@dataclass(frozen=True)
class Outlier:
    """A value far from the rest of its column, whose usual values are from `low` to `high`."""

    held_back: bool  # whether it is among the validation rows
    row: int
    column: int  # the features are counted first, and then the targets
    value: float
    low: float
    high: float


def outliers(parts: Sequence[Scored], targets_too: bool) -> list[Outlier]:
    """Return the outliers in the training rows and the validation rows, the farthest first."""
    places = [(bool(n), row) for n, part in enumerate(parts) for row in range(len(part.y))]
    columns = transpose([x for part in parts for x in part.X])
    if targets_too:
        columns += transpose([targets for part in parts for targets in as_rows(part.y)])
    found = []
    for column, values in enumerate(columns):
        low, high = usual_range(values)
        for place, value in zip(places, values):
            if low < high and not low <= value <= high:
                found.append(Outlier(*place, column, value, low, high))
    return sorted(found, key=lambda o: -abs(o.value - o.low) / (o.high - o.low))


def usual_range(values: Vector) -> tuple[float, float]:
    """Start from the middle of the values, and take in each next one until there is a wide gap.

    >>> usual_range([1, 2, 3, 4, 5, 6, 7, 8, 20, 1100])
    (1, 20)
    """
    ordered, tenth = sorted(values), len(values) // 10 or 1
    middle = ordered[tenth:-tenth] or ordered
    low, high = middle[0], middle[-1]
    for value in [*reversed(ordered[:tenth]), *ordered[-tenth:]]:
        reach = usual.OUTLIER_RANGES * (high - low)
        if low - reach <= value <= high + reach:
            low, high = min(low, value), max(high, value)
    return low, high


def lie_beyond(train: Scored, test: Scored) -> bool:
    """Say whether, in some feature, most of the test rows are outside the training rows' range."""
    for seen, new in zip(transpose(train.X), transpose(test.X)):
        low, high = min(seen), max(seen)
        if sum(not low <= value <= high for value in new) > max(2, len(new) / 2):
            return True
    return False


def by_neighbours(model: MLP, train: Scored, rows: Sequence[int]) -> float:
    """Score a sample of these rows by giving each the answer of the nearest other training row.

    That needs no training, so where it beats the model, there is a pattern that the model missed.
    """
    asked = rows[:: math.ceil(len(rows) / usual.NEIGHBOUR_QUESTIONS)]
    stride = math.ceil(len(train.y) / usual.NEIGHBOUR_ROWS)
    known = sorted({*range(0, len(train.y), stride), *asked})
    points = dict(zip(known, map(tuple, model.inputs_.points([train.X[row] for row in known]))))
    others, answers = list(points.values()), []
    for row in asked:
        gaps = [gap or math.inf for gap in distances(points[row], others)]  # a copy is no witness
        answers.append(train.y[known[gaps.index(min(gaps))]])
    truth = [train.y[row] for row in asked]
    if model.role == "classifier":
        return sum(answer == right for answer, right in zip(answers, truth)) / len(truth)
    # A neighbour's target has noise of its own, which doubles the error. Allow for that, unless
    # the score is so low that it may be luck.
    score = model.score_of(answers, truth)
    return (1 + score) / 2 if score > 1 / 2 else score
