"""Learning vector quantization (LVQ): a few labelled prototypes stand in for all the rows.

A row takes the class of its nearest prototype, the winner. In training (LVQ1), the winner p moves:

    p <- p + rate * (x - p)     towards the row x, if their classes agree
    p <- p - rate * (x - p)     away from it, if they do not

>>> train([[0.0], [10.0]], ["a", "b"], X=[[4.0]], y=["a"], learning_rate=0.25, epochs=1)
[[1.0], [10.0]]
"""

from collections.abc import Sequence

from minineuron.quick_forms import towards
from minineuron.rounding import nearest
from minineuron.vectors import Matrix, Vector, check_examples

Labels = Sequence[object]


def train(
    prototypes: Matrix,
    labels: Labels,
    X: Matrix,
    y: Labels,
    learning_rate: float = 0.1,
    epochs: int = 10,
) -> Matrix:
    """`labels` are the prototypes' classes. The rate falls, so that the prototypes can settle."""
    check_examples(X, y)
    for epoch in range(epochs):
        rate = learning_rate * (1 - epoch / epochs)
        for x, label in zip(X, y):
            prototypes, _ = update(prototypes, labels, x, label, rate)
    return prototypes


def update(
    prototypes: Matrix, labels: Labels, point: Vector, label: object, rate: float
) -> tuple[Matrix, bool]:
    """Return the prototypes after meeting one row, and whether they had its class right."""
    winner, _ = nearest(point, prototypes)
    right = labels[winner] == label
    moved = list(prototypes)
    moved[winner] = move(prototypes[winner], point, right, rate)
    return moved, right


def move(prototype: Vector, x: Vector, right: bool, rate: float) -> list[float]:
    """Return the winner, drawn towards the row if it was right, and pushed away if not.

    >>> move([0.0], [4.0], right=False, rate=0.25)
    [-1.0]
    """
    return towards(prototype, x, rate if right else -rate)
