"""Holding rows back, so that a model is scored on rows that it has not seen.

Each class is split in the same proportion, so a rare class is neither lost nor overweighted. A row
that repeats by chance will come again in new data, so its repeats are split like any rows. Other
repeats are copies. They stay on one side, or a model could pass the test from memory.

>>> X, y = [[0], [1], [2], [3], [4], [5]], ["a", "a", "a", "a", "b", "b"]
>>> X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=0.5)
>>> sorted(y_test)
['a', 'a', 'b']
"""

import math
import random
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cache
from itertools import chain
from statistics import median, pvariance
from typing import Any

from minineuron.support import checks
from minineuron.support.checks import Rows, Values
from minineuron.support.labels import are_measurements, check_labels, labels_for, rows_by_class

FEWEST_TO_SPLIT = 10  # different rows
COMMON = 1 / 5  # a row that fills this share of a table is likely, whatever its values
LIKELY = 0.5  # so is a row that a table of this size is expected to hold this many times
MANY_TIMES = 4  # with fewer repeats than this, many rows are still to be seen
WITNESSES = 30  # rows: enough to show which other values go with a value

Table = Sequence[Sequence[Hashable]]
Cell = tuple[int, Hashable]  # a column, and a value in it
Copies = list[int]  # the indexes of rows that stay together; most rows are alone


def train_test_split(
    X: Rows, y: Values | Rows, test_size: float = 0.25, seed: int = 0
) -> tuple[list[list[float]], list[list[float]], list[Any], list[Any]]:
    """Return X_train, X_test, y_train, y_test, shuffled. `test_size` is a share of the rows."""
    rows = checks.check_rows(X)
    targets = check_targets(rows, y)
    parts = split_indexes(rows, targets, test_size, seed)
    X_train, X_test = (checks.rows_like(X, [rows[i] for i in part]) for part in parts)
    y_train, y_test = (checks.like(X, [targets[i] for i in part]) for part in parts)
    return X_train, X_test, y_train, y_test


def check_targets(rows: Sequence[object], y: Values | Rows) -> list[Any]:
    """Return a label for each row or, for a model with several outputs, a list of them."""
    given: list[Any] = checks.listed(y, "y")
    if not given or isinstance(given[0], str) or not isinstance(given[0], Iterable):
        return labels_for(rows, given)
    checks.check_lengths(rows, checks.check_rows(given, "y"))
    return [check_labels(targets) for targets in given]


def split_indexes(
    rows: Table, targets: Sequence[Any], test_size: float, seed: int
) -> tuple[list[int], list[int]]:
    """Return the indexes of the training rows and of the test rows."""
    if not 0 < checks.check_number("test_size", test_size) < 1:
        raise ValueError(f"test_size is {test_size}, but it must be a share between 0 and 1.")
    if len(rows) < 2:
        raise ValueError("One row cannot be split. Give at least two.")
    rng = random.Random(checks.check_seed(seed))
    classes = _classes(rows, targets, rng)
    quotas = _quotas([sum(map(len, groups)) for groups in classes], test_size)
    held: list[Copies] = []
    for groups, quota in zip(classes, quotas):
        while quota > 0 and len(groups) > 1:  # a class keeps a row to train on
            held.append(groups.popleft())
            quota -= len(held[-1])
    held = held or [classes[0].pop()]
    train, test = list(chain(*chain(*classes))), list(chain(*held))
    rng.shuffle(train)
    rng.shuffle(test)
    return train, test


def _quotas(sizes: Sequence[int], test_size: float) -> list[int]:
    """Return how many test rows each class gives."""
    # Each gives the whole part of its share; those with most left over give one row more.
    shares = [size * test_size for size in sizes]
    quotas = [int(share) for share in shares]
    wanted = min(max(1, math.ceil(sum(sizes) * test_size - 1e-9)), sum(sizes) - 1)
    turns = sorted(range(len(sizes)), key=lambda c: quotas[c] - shares[c])
    spare = [c for c in turns if quotas[c] + 1 < sizes[c]]  # a class keeps a row to train on
    for c in spare[: max(0, wanted - sum(quotas))]:
        quotas[c] += 1
    return quotas


def stratified_folds(rows: Table, targets: Sequence[Any], folds: int, seed: int) -> list[list[int]]:
    """Deal the row indexes to the folds, one class after another."""
    if checks.check_whole("folds", folds, least=2) > len(rows):
        raise ValueError(f"{len(rows)} rows cannot fill {folds} folds. Ask for fewer folds.")
    held: list[list[int]] = [[] for _ in range(folds)]
    for copies in chain(*_classes(rows, targets, random.Random(checks.check_seed(seed)))):
        min(held, key=len).extend(copies)
    return [fold for fold in held if fold]  # copies can leave too few rows to go round


def _classes(rows: Table, targets: Sequence[Any], rng: random.Random) -> list[deque[Copies]]:
    """Return the shuffled groups of copies in each class. Continuous targets make one class."""
    labels: list[Any] = [tuple(t) if isinstance(t, list) else t for t in targets]
    by_first = {copies[0]: copies for copies in find_copies(list(map(tuple, rows)), labels)}
    order = list(range(len(rows)))
    rng.shuffle(order)
    groups = [by_first[index] for index in order if index in by_first]
    continuous = isinstance(labels[0], tuple) or are_measurements(labels)
    if continuous and len(set(labels)) > len(groups) / 2:
        return [deque(groups)]
    classes = rows_by_class([labels[group[0]] for group in groups])
    return [deque(groups[index] for index in members) for members in classes.values()]


def find_copies(rows: Table, labels: Sequence[Hashable]) -> list[Copies]:
    """Group the repeats that chance does not explain, and leave every other row alone."""
    same: dict[Sequence[Hashable], dict[Hashable, Copies]] = defaultdict(dict)
    for index, (row, label) in enumerate(zip(rows, labels)):
        same[row].setdefault(label, []).append(index)
    if not FEWEST_TO_SPLIT <= len(same) < len(rows):
        return [[index] for index in range(len(rows))]
    # In a table that was pasted twice, every count is even. But a few rows that each come many
    # times are a plan, such as a truth table, and there are no other rows to come.
    pasted = math.gcd(*(len(found) for by_label in same.values() for found in by_label.values()))
    if len(same) < FEWEST_TO_SPLIT * pasted:
        pasted = 1
    # If most rows come many times, as unevenly as chance would have it, new rows will be repeats.
    times = [sum(map(len, by_label.values())) // pasted for by_label in same.values()]
    all_likely = MANY_TIMES <= median(times) < 2 * pvariance(times)
    repeating = sum(number > 1 for number in times) / len(times)
    is_expected = _expectation(rows)
    groups = []
    for (row, by_label), number in zip(same.items(), times):
        found = list(chain(*by_label.values()))
        # Where few rows repeat, a less likely coincidence is still easier to believe than a copy.
        least = min(LIKELY, (repeating / 2) ** (1 / max(1, number - 1)))
        if number == 1 or all_likely or len(found) > COMMON * len(rows) or is_expected(row, least):
            groups += [found[start : start + pasted] for start in range(0, len(found), pasted)]
        else:
            groups.append(found)
    return groups


def _expectation(rows: Table) -> Callable[[Sequence[Hashable], float], bool]:
    """Return a test of whether chance would put a row in the table at least so many times.

    A row's chance is the product of its values' shares of their columns. But columns may go
    together, so a value counts as more likely if other rows have it beside a rarer one of this row.
    """
    sizes = Counter(cell for row in rows for cell in enumerate(row))
    having = defaultdict(list)
    for row in dict.fromkeys(rows):
        for cell in enumerate(row):
            having[cell].append(row)

    @cache
    def beside(cell: Cell) -> Counter[Cell]:
        found = having[cell]
        return Counter(c for row in found[:: 1 + len(found) // WITNESSES] for c in enumerate(row))

    def is_expected(row: Sequence[Hashable], least: float) -> bool:
        expected = float(len(rows))
        rarer: list[Cell] = []
        for cell in sorted(enumerate(row), key=sizes.__getitem__):
            share = sizes[cell] / len(rows)
            # The row is no witness for itself, so it counts only as the share.
            given = [(beside(other)[cell] - 1 + share) / beside(other)[other] for other in rarer]
            chance = max([share, *given])
            expected *= chance
            if len(having[cell]) == 1:  # only the row's own repeats make this value look common
                least = LIKELY
            if expected < least:
                return False
            if chance < 0.9:  # a value that was nearly certain says nothing new about the others
                rarer.append(cell)
        return True

    return is_expected
