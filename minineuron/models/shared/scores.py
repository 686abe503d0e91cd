"""Scores: the share of labels that are right, R squared, and the loss that a model must beat."""

import math
from collections import Counter
from collections.abc import Sequence

from minineuron.activations import Activation
from minineuron.losses import squared_error
from minineuron.quick_forms import column_means, entries
from minineuron.support.checks import Values
from minineuron.support.labels import Label, labels_for
from minineuron.support.text import some
from minineuron.vectors import Matrix, Vector, distance, mean


def count_right(labels: Sequence[Label], predicted: Sequence[Label]) -> int:
    return sum(label == guess for label, guess in zip(labels, predicted, strict=True))


def recalls(labels: Sequence[Label], predicted: Sequence[Label]) -> dict[Label, tuple[int, int]]:
    """Return how many rows of each class were found, and how many there are."""
    found = Counter(label for label, guess in zip(labels, predicted) if label == guess)
    return {label: (found[label], rows) for label, rows in sorted(Counter(labels).items())}


def accuracy(y: Values, predicted: Sequence[Label], classes: Sequence[Label]) -> float:
    """Return the share predicted right, by a model that was fitted on `classes`.

    A class that the model never saw just counts as wrong. Labels that look like other
    names for its classes (-1/+1 for 0/1) are an error, since their score would mean nothing.

    >>> accuracy(["a", "b", "b", "c"], ["a", "b", "a", "a"], classes=["a", "b"])
    0.5
    """
    labels = labels_for(predicted, y)
    if _renamed(labels, predicted, set(classes)):
        raise ValueError(
            f"The labels do not fit: y has {some(map(repr, sorted(set(labels))))}, but the model "
            f"was fitted on {some(map(repr, classes))}. Use the same labels for both."
        )
    return count_right(labels, predicted) / len(labels)


def _renamed(labels: Sequence[Label], predicted: Sequence[Label], known: set[Label]) -> bool:
    """Say whether labels that the model never saw stand in the place of ones that it did."""
    absent = known - set(labels)
    guesses = [guess for label, guess in zip(labels, predicted) if label not in known]
    if not guesses or not absent:
        return False
    if len(absent) == len(known):
        return True
    if isinstance(labels[0], str):  # other words are other classes, unless they are spelt alike
        spellings = {str(label).strip().casefold() for label in absent}
        return any(str(label).strip().casefold() in spellings for label in set(labels) - known)
    # If numbers were renamed (-1/+1 or 1/2 for 0/1), the model still predicts the missing one.
    rare = len(guesses) < len(labels) / len(known) / 2  # under half the size of an average class
    return not absent.isdisjoint(predicted) and (len(known) == 2 or not rare)


def r_squared(targets: Vector, predicted: Vector) -> float:
    """Return 1 for a perfect fit, 0 for one as good as guessing the mean, and less if worse.

    >>> r_squared([0.0, 4.0], [1.0, 3.0])     # 1 - (1 + 1) / (4 + 4)
    0.75
    """
    error = distance(targets, predicted)
    if min(targets) == max(targets):
        return 1.0 if error == 0 else 0.0
    ratio = error / distance(targets, [mean(targets)] * len(targets))
    return 1 - ratio * ratio


def baseline_loss(Y: Matrix, output: Activation) -> float:
    """Return the loss of giving every row the same answer, which at best is the mean of Y.

    >>> baseline_loss([[0.0], [4.0]], "identity"), round(baseline_loss([[0], [1]], "sigmoid"), 4)
    (2.0, 0.6931)
    """
    means = column_means(Y)
    if output == "identity":
        return squared_error(means * len(Y), entries(Y)) / len(Y)
    shares = means if output == "softmax" else means + [1 - share for share in means]
    return -sum(share * math.log(share) for share in shares if share)
