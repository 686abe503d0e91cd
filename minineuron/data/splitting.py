"""Holding rows back, so that a model is scored on rows that it has not seen.

Each class is split in the same proportion, so a rare class is neither lost nor overweighted.

>>> X, y = [[0], [1], [2], [3], [4], [5]], ["a", "a", "a", "a", "b", "b"]
>>> X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=0.5)
>>> sorted(y_test)
['a', 'a', 'b']
"""

import math
import random
from collections.abc import Sequence

from minineuron.support.checks import (
    Rows,
    Values,
    check_number,
    check_rows,
    check_seed,
    check_whole,
)
from minineuron.support.labels import Label, are_measurements, labels_for, rows_by_class


def train_test_split(
    X: Rows, y: Values, test_size: float = 0.25, seed: int = 0
) -> tuple[list[list[float]], list[list[float]], list[Label], list[Label]]:
    """Return X_train, X_test, y_train, y_test, shuffled. `test_size` is a share of the rows."""
    rows = check_rows(X)
    labels = labels_for(rows, y)
    if not 0 < check_number("test_size", test_size) < 1:
        raise ValueError(f"test_size is {test_size}, but it must be a share between 0 and 1.")
    if len(rows) < 2:
        raise ValueError("One row cannot be split. Give at least two.")
    shuffler = random.Random(check_seed(seed))
    groups = _groups(labels, shuffler)

    # Each class gives the whole part of its share; those with most left over give one row more.
    shares = [len(group) * test_size for group in groups]
    taken = [int(share) for share in shares]
    wanted = min(max(1, math.ceil(len(rows) * test_size - 1e-9)), len(rows) - 1)
    turns = sorted(range(len(groups)), key=lambda g: taken[g] - shares[g])
    spare = [g for g in turns if taken[g] + 1 < len(groups[g])]  # a class keeps a row to train on
    for g in (spare or ([] if any(taken) else turns))[: max(0, wanted - sum(taken))]:
        taken[g] += 1

    test = [index for group, size in zip(groups, taken) for index in group[:size]]
    train = [index for group, size in zip(groups, taken) for index in group[size:]]
    shuffler.shuffle(train)
    shuffler.shuffle(test)
    return (
        [rows[index] for index in train],
        [rows[index] for index in test],
        [labels[index] for index in train],
        [labels[index] for index in test],
    )


def deal(labels: Sequence[Label], folds: int, seed: int) -> list[list[int]]:
    """Deal the row indexes into folds like cards, one class after another."""
    if check_whole("folds", folds, least=2) > len(labels):
        raise ValueError(f"{len(labels)} rows cannot fill {folds} folds. Ask for fewer folds.")
    groups = _groups(labels, random.Random(check_seed(seed)))
    deck = [index for group in groups for index in group]
    return [deck[fold::folds] for fold in range(folds)]


def _groups(labels: Sequence[Label], shuffler: random.Random) -> list[list[int]]:
    """Return the shuffled row indexes of each class. Measurements make a single group."""
    indexes = list(range(len(labels)))
    shuffler.shuffle(indexes)
    if are_measurements(labels) and len(set(labels)) > len(labels) / 2:
        return [indexes]
    return list(rows_by_class(labels, indexes).values())
