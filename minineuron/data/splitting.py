"""Holding rows back, so that a model is scored on rows that it has not seen.

Each class is split in the same proportion, so a rare class is neither lost nor overweighted. Copies
of a row stay on one side, or a model could pass the test from memory.

>>> X, y = [[0], [1], [2], [3], [4], [5]], ["a", "a", "a", "a", "b", "b"]
>>> X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=0.5)
>>> sorted(y_test)
['a', 'a', 'b']
"""

import math
import random
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from typing import Any

from minineuron.data.named_rows import with_names
from minineuron.support.checks import (
    Rows,
    Values,
    check_lengths,
    check_number,
    check_rows,
    check_seed,
    check_whole,
    column_names,
    listed,
)
from minineuron.support.labels import are_measurements, check_labels, labels_for

FEWEST_TO_SPLIT = 10  # different rows
SMALL_TABLE = 64  # different rows; with more, there are plenty to test on

Copies = list[int]  # the indexes of rows with the same features


def train_test_split(
    X: Rows, y: Values | Rows, test_size: float = 0.25, seed: int = 0
) -> tuple[list[list[float]], list[list[float]], list[Any], list[Any]]:
    """Return X_train, X_test, y_train, y_test, shuffled. `test_size` is a share of the rows."""
    rows, names = check_rows(X), column_names(X)
    targets = check_targets(rows, y)
    train, test = split_indexes(rows, targets, test_size, seed)
    return (
        with_names([rows[index] for index in train], names),
        with_names([rows[index] for index in test], names),
        [targets[index] for index in train],
        [targets[index] for index in test],
    )


def check_targets(rows: Sequence[object], y: Values | Rows) -> list[Any]:
    """Return a label for each row or, for a model with several outputs, a list of them."""
    given: list[Any] = listed(y, "y")
    if not given or isinstance(given[0], str) or not isinstance(given[0], Iterable):
        return labels_for(rows, given)
    check_lengths(rows, check_rows(given, "y"))
    return [check_labels(targets) for targets in given]


def split_indexes(
    rows: Sequence[Sequence[Hashable]], targets: Sequence[Any], test_size: float, seed: int
) -> tuple[list[int], list[int]]:
    """Return the indexes of the training rows, and those of the test rows."""
    if not 0 < check_number("test_size", test_size) < 1:
        raise ValueError(f"test_size is {test_size}, but it must be a share between 0 and 1.")
    if len(rows) < 2:
        raise ValueError("One row cannot be split. Give at least two.")
    rng = random.Random(check_seed(seed))
    classes = _classes(rows, targets, rng)
    quotas = _quotas([sum(map(len, groups)) for groups in classes], test_size)
    train: list[Copies] = []
    test: list[Copies] = []
    for groups, quota in zip(classes, quotas):
        for copies in groups:
            # Copies go to the test if that brings it nearer its quota, and leaves some to train on.
            if len(copies) < 2 * quota and (copies is not groups[-1] or len(groups) == 1):
                test.append(copies)
                quota -= len(copies)
            else:
                train.append(copies)
    if not test or not train:
        test, train = sorted(train + test, key=len)[:1], sorted(train + test, key=len)[1:]
    sides = [index for c in train for index in c], [index for c in test for index in c]
    for side in sides:
        rng.shuffle(side)
    return sides


def _quotas(sizes: Sequence[int], test_size: float) -> list[int]:
    """Return how many test rows each class gives."""
    # Each gives the whole part of its share; those with most left over give one row more.
    shares = [size * test_size for size in sizes]
    quotas = [int(share) for share in shares]
    wanted = min(max(1, math.ceil(sum(sizes) * test_size - 1e-9)), sum(sizes) - 1)
    turns = sorted(range(len(sizes)), key=lambda c: quotas[c] - shares[c])
    spare = [c for c in turns if quotas[c] + 1 < sizes[c]]  # a class keeps a row to train on
    for c in (spare or ([] if any(quotas) else turns))[: max(0, wanted - sum(quotas))]:
        quotas[c] += 1
    return quotas


def stratified_folds(
    rows: Sequence[Sequence[Hashable]], targets: Sequence[Any], folds: int, seed: int
) -> list[list[int]]:
    """Share the row indexes among the folds, one class after another."""
    if check_whole("folds", folds, least=2) > len(rows):
        raise ValueError(f"{len(rows)} rows cannot fill {folds} folds. Ask for fewer folds.")
    held: list[list[int]] = [[] for _ in range(folds)]
    for groups in _classes(rows, targets, random.Random(check_seed(seed))):
        for copies in groups:
            min(held, key=len).extend(copies)
    return [fold for fold in held if fold]  # copies can leave too few rows to go round


def _classes(
    rows: Sequence[Sequence[Hashable]], targets: Sequence[Any], rng: random.Random
) -> list[list[Copies]]:
    """Return the shuffled groups of copies in each class. Continuous targets make one class."""
    indexes = list(range(len(rows)))
    rng.shuffle(indexes)
    copies: dict[Hashable, Copies] = {}
    for index in indexes:
        copies.setdefault(tuple(rows[index]), []).append(index)
    groups = [[i] for i in indexes] if _repeats_are_the_data(rows, len(copies)) else copies.values()

    labels: list[Any] = [tuple(t) if isinstance(t, list) else t for t in targets]
    continuous = isinstance(labels[0], tuple) or are_measurements(labels)
    if continuous and len(set(labels)) > len(labels) / 2:
        return [list(groups)]
    classes: dict[Hashable, list[Copies]] = {}
    for group in groups:
        classes.setdefault(labels[group[0]], []).append(group)
    return list(classes.values())


def _repeats_are_the_data(rows: Sequence[Sequence[Hashable]], different: int) -> bool:
    """Say whether there are so few possible rows that new rows will be repeats too.

    They are if a row would have a copy by chance, were each column drawn on its own.
    """
    if not FEWEST_TO_SPLIT <= different <= SMALL_TABLE:
        return different < FEWEST_TO_SPLIT
    chance_copies = float(len(rows))
    for column in zip(*rows):
        chance_copies *= sum((size / len(rows)) ** 2 for size in Counter(column).values())
    return chance_copies > 0.5 and different <= len(rows) / 2
