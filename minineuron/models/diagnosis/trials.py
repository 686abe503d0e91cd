"""Trying a remedy on a copy of a model, and telling a real gain from a lucky one."""

import math
import random
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from statistics import NormalDist
from typing import Any

from minineuron.data.scaling import Standardizer
from minineuron.data.splitting import split_indexes
from minineuron.models.mlp import MLP
from minineuron.models.shared.mlp_defaults import is_truth_table
from minineuron.models.shared.outputs import Answers, as_rows
from minineuron.vectors import Matrix, Vector, distance, mean

LUCK = 0.05  # how often luck may pass for a gain, in all the trials for one cause together
CLEAR_GAIN = 0.1  # in skill: a smaller gain is not worth a message, however sure it is
TRIAL_WORK, ROW_WORK = 50_000_000, 100  # a few seconds' weights; a row costs 100 more than it has
NEIGHBOURS = 500  # rows: enough to show a clear gain, in a moment
FEWEST_EPOCHS = 5  # a shorter trial shows nothing


@dataclass(frozen=True)
class Scored:
    """Some rows, and a model's answers for them."""

    model: MLP
    X: Matrix
    y: Answers
    predicted: Answers
    held_back: bool

    @property
    def name(self) -> str:
        return "the rows held back" if self.held_back else "the training rows"

    @cached_property
    def errors(self) -> tuple[Vector, Vector]:
        """Each row's error: for the model, and for the baseline, which gives all one answer."""
        Y, answers = as_rows(self.y), as_rows(self.predicted)
        if self.model.role == "regressor":
            scaler = Standardizer.of(Y)
            Y, answers = scaler.scale(Y), scaler.scale(answers)
            gaps = list(map(distance, Y, answers)), [math.hypot(*row) for row in Y]
            return [gap * gap for gap in gaps[0]], [gap * gap for gap in gaps[1]]
        sizes = Counter(map(tuple, Y))
        commonest = list(max(sizes, key=sizes.__getitem__))
        costs = [1.0] * len(Y)
        if self.model.get_params()["class_weight"]:  # each class then counts the same
            costs = [len(Y) / len(sizes) / sizes[tuple(row)] for row in Y]
        return (
            [cost if row != answer else 0 for row, answer, cost in zip(Y, answers, costs)],
            [cost if row != commonest else 0 for row, cost in zip(Y, costs)],
        )

    @property
    def skill(self) -> float:
        """The share of the baseline's error that the model avoids."""
        return 1 - sum(self.errors[0]) / (sum(self.errors[1]) or 1)

    @property
    def luck(self) -> float:
        """The standard error of the skill."""
        ours, baseline = self.errors
        return distance(ours, [mean(ours)] * len(ours)) / (sum(baseline) or 1)

    def beats(self, other: Vector, tries: int = 1) -> bool:
        """Say whether its errors are surely lower than others on the same rows: a paired test."""
        gains = [theirs - ours for ours, theirs in zip(self.errors[0], other)]
        return is_sure(sum(gains), math.hypot(*gains), tries)

    def improves_on(self, before: "Scored", tries: int = 1) -> bool:
        """Say whether it is clearly and surely better than both another model and the baseline."""
        before = replace(before, model=self.model)  # if one has balanced errors, both must
        clearly = self.skill >= max(0, before.skill) + CLEAR_GAIN
        return clearly and self.beats(before.errors[0], tries) and self.beats(self.errors[1], tries)

    def without(self, rows: Collection[int]) -> "Scored":
        kept = [row for row in range(len(self.y)) if row not in rows] or range(len(self.y))
        X, y, predicted = ([side[row] for row in kept] for side in (self.X, self.y, self.predicted))
        return replace(self, X=X, y=y, predicted=predicted)

    def by_neighbours(self) -> "Scored":
        """Answer a sample of the rows as the nearest different row does: that needs no training."""
        rows = range(len(self.y))
        sample = self.without(set(random.Random(0).sample(rows, len(rows[NEIGHBOURS:]))))
        points, answers = self.model.inputs_.points(sample.X), []
        for point in points:
            gaps = [math.dist(point, other) or math.inf for other in points]
            answers.append(sample.y[gaps.index(min(gaps))])
        return replace(sample, predicted=answers)

    def __str__(self) -> str:
        score = f"{round(self.model.score_of(self.predicted, self.y), 3) + 0.0:.3f}"
        if self.model.get_params().get("class_weight"):
            return f"{score} (with a mean recall of {1 - sum(self.errors[0]) / len(self.y):.3f})"
        return score


Parts = Sequence[Scored]  # the training rows and then, if there are any, the rows held back


def is_sure(gain: float, standard_error: float, tries: int = 1) -> bool:
    """Say whether a gain is too large for luck. The more tries, the larger it has to be."""
    return gain > standard_error * NormalDist().inv_cdf(1 - LUCK / tries)


def try_remedy(
    parts: Parts, settings: dict[str, Any], tries: int, left_out: Sequence[set[int]] = ()
) -> Scored | None:
    """Return the result of these settings, or of leaving rows out, if it is really better."""
    share = 2 if "hidden" in settings else tries  # a larger network needs more of the work
    rest = list(map(Scored.without, parts, left_out)) or parts
    if not (after := retrain(rest, settings, share)):
        return None
    if fails_a_truth_table(parts):  # there are no other rows, so there is no luck in the score
        return None if fails_a_truth_table(after) else after[0]
    better = after[-1].improves_on(rest[-1], tries)
    if better and not parts[1:]:
        # Even noise can be learned by heart, so the gain must also show on rows held back.
        rows, bad = parts[0], set().union(*left_out)
        train, test = map(set, split_indexes(rows.X, rows.y, test_size=1 / 3, seed=0))
        held_back = rows.without(train | bad)
        old = retrain([rows.without(test - bad), held_back], {}, share)
        new = retrain([rows.without(test | bad), held_back], dict(settings), share)
        better = bool(old and new and new[1].improves_on(old[1], tries))
    return after[-1] if better else None


def retrain(parts: Parts, settings: dict[str, Any], share: int) -> Parts | None:
    """Train a changed copy on the first part and score them all, unless it is too slow or diverges.

    If the limit on the work cuts it short, the max_epochs that repeats it is added to `settings`.
    """
    train = parts[0]
    trial = replace(train.model, **settings)
    try:
        sizes = trial.layer_sizes(len(train.X[0]), train.model.network_.sizes[-1])
        weights = sum(inputs * units for inputs, units in pairwise(sizes))
        wanted = trial.max_epochs
        affordable = TRIAL_WORK // (share * len(train.y) * (weights + ROW_WORK))
        if affordable < min(FEWEST_EPOCHS, wanted):
            return None
        trial.set_params(max_epochs=min(wanted, affordable)).fit(train.X, train.y)
        if affordable < wanted and trial.training_.stop == "max_epochs":
            settings["max_epochs"] = affordable
        return [replace(part, model=trial, predicted=trial.predict(part.X)) for part in parts]
    except ValueError:
        return None


def fails_a_truth_table(parts: Parts) -> bool:
    """Say whether the rows are a truth table, with none held back, and some are wrong."""
    train = parts[0]
    if parts[1:] or train.skill > 0.99 or len(set(map(tuple, train.X))) < len(train.X):
        return False
    return is_truth_table(train.X, as_rows(train.y))
