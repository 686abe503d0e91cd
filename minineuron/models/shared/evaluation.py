r"""Judging a model: cross-validation, and the confusion matrix.

>>> print(confusion_matrix(["cat", "cat", "dog"], ["cat", "dog", "dog"]))
true \ predicted  cat  dog
cat                 1    1
dog                 0    1
"""

import copy
from collections import Counter
from dataclasses import dataclass
from typing import Any

from minineuron.data.splitting import check_targets, stratified_folds
from minineuron.models.shared.scores import count_right
from minineuron.support import checks, text
from minineuron.support.checks import Rows, Values
from minineuron.support.labels import Label, check_alike, check_labels


def cross_validate(
    model: Any, X: Rows, y: Values | Rows, folds: int = 5, seed: int = 0
) -> list[float]:
    """Hold out each fold in turn, fit a copy of the model on the rest, and return the scores.

    Scaling is part of the model, so it too is learned without the rows held out.
    """
    rows, names = checks.check_rows(X), checks.column_names(X)
    targets = check_targets(rows, y)

    def part(indexes: list[int]) -> tuple[list[list[float]], list[Any]]:
        return checks.with_names([rows[i] for i in indexes], names), [targets[i] for i in indexes]

    held_out = stratified_folds(rows, targets, folds, seed)
    fewest = min(len({str(targets[i]) for i in held}) for held in held_out)
    if getattr(model, "role", "") == "regressor" and fewest < 2:
        raise ValueError("R squared needs two different values of y in each fold. Use fewer folds.")
    scores = []
    for held in held_out:
        trial = copy.deepcopy(model)
        trial.fit(*part(sorted(set(range(len(rows))) - set(held))))
        X_held, y_held = part(held)
        if hasattr(trial, "classes_"):  # a fold may hold a class that the rest lack
            scores.append(count_right(y_held, trial.predict(X_held)) / len(held))
        else:
            scores.append(trial.score(X_held, y_held))
    return scores


@dataclass(frozen=True)
class ConfusionMatrix:
    """`counts[i][j]` rows of class `labels[i]` were predicted as `labels[j]`."""

    labels: list[Label]
    counts: list[list[int]]

    _repr_pretty_ = text.as_printed

    def __str__(self) -> str:
        rows = [[label, *counts] for label, counts in zip(self.labels, self.counts)]
        return text.table([["true \\ predicted", *self.labels], *rows], align="<")


def confusion_matrix(y_true: Values, y_predicted: Values) -> ConfusionMatrix:
    truth, guesses = check_labels(y_true, "y_true"), check_labels(y_predicted, "y_predicted")
    checks.check_lengths(truth, guesses, ("y_true", "y_predicted"))
    check_alike(truth, guesses, "y_true", "y_predicted has")
    labels, pairs = sorted({*truth, *guesses}), Counter(zip(truth, guesses))
    return ConfusionMatrix(labels, [[pairs[true, guess] for guess in labels] for true in labels])
