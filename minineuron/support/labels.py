"""Labels: ints, floats, bools or strings. They come back from a model as they were given."""

import math
from collections.abc import Sequence, Sized

from minineuron.support.checks import Values, check_lengths, check_limit, listed

Label = bool | int | float | str

LONGEST_CODE_LIST = 10  # the ten digits; more different numbers than this form a scale
MOST_CLASSES = 20  # more different labels than this must repeat, to be classes
CLASS_LIMIT = 1000


def check_labels(y: Values, name: str = "y") -> list[Label]:
    """Return the labels as plain Python values, all numbers or all text."""
    labels: list[Label] = []
    for index, given in enumerate(listed(y, name)):
        label = given.item() if hasattr(given, "item") else given  # a NumPy scalar
        if isinstance(label, (str, int)) or (isinstance(label, float) and math.isfinite(label)):
            labels.append(label)
        else:
            raise ValueError(
                f"{name}[{index}] (row {index}) is {label!r:.60}. "
                "Give each row one label, a finite number or text, or leave the row out."
            )
        if isinstance(label, str) != isinstance(labels[0], str):
            raise ValueError(f"{name}[{index}] is {label!r}. Make {name} all numbers or all text.")
    return labels


def labels_for(rows: Sized, y: Values) -> list[Label]:
    """Check the labels, and that there is one for each row."""
    labels = check_labels(y)
    check_lengths(rows, labels)
    return labels


def rows_by_class(labels: Sequence[Label]) -> dict[Label, list[int]]:
    """Sort row indexes into their classes.

    >>> rows_by_class(["yes", "no", "yes"])
    {'yes': [0, 2], 'no': [1]}
    """
    groups: dict[Label, list[int]] = {}
    for index, label in enumerate(labels):
        groups.setdefault(label, []).append(index)
    return groups


def check_alike(one: Sequence[Label], other: Sequence[Label], name: str, rival: str) -> None:
    """Refuse to mix labels that are numbers with labels that are text."""
    if one and other and isinstance(one[0], str) != isinstance(other[0], str):
        raise ValueError(f"{name} has {one[0]!r}, but {rival} {other[0]!r}. Use the same labels.")


def check_classes(labels: Sequence[Label]) -> list[Label]:
    """Return the sorted classes, as long as there is something in them to learn."""
    classes = sorted(set(labels))
    if len(classes) < 2:
        raise ValueError(f"There is only one class, {classes[0]!r}. Give rows of at least two.")
    if len(classes) > max(MOST_CLASSES, 0.9 * len(labels)) and _has_fractions(classes):
        raise ValueError("The labels are continuous numbers. Use MLPRegressor (--task regress).")
    advice = "Check that y holds classes, and not names or ids."
    check_limit(len(classes), CLASS_LIMIT, "classes", advice)
    return classes


def check_two(classes: Sized, advice: str) -> None:
    if len(classes) > 2:
        raise ValueError(f"A line splits two classes, but there are {len(classes)}. {advice}")


def are_measurements(labels: Sequence[Label]) -> bool:
    """Say whether labels call for regression: they have fractions, form a scale, or mostly differ.

    >>> are_measurements([1, 2, 3]), are_measurements([1.5, 2.0]), are_measurements([14, 32, 46])
    (False, True, True)
    """
    different = sorted(label for label in set(labels) if not isinstance(label, str))
    if _has_fractions(different) or len(different) > LONGEST_CODE_LIST:
        return True
    span = different[-1] - different[0] if different else 0
    # Two numbers are two classes, and a short run such as 0, 1, 2 is a list of codes.
    if len(different) <= 2 or span < len(different) <= 4:
        return False
    return len(different) > len(labels) / 2 or (len(different) > 5 and span > MOST_CLASSES)


def _has_fractions(labels: Sequence[Label]) -> bool:
    return any(isinstance(label, float) and not label.is_integer() for label in labels)
