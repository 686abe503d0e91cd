"""The dual perceptron: the same rule, kept as a tally of mistakes instead of as weights.

From zero, every update adds some rate * y * x to w. So w is the sum of alpha_i * y_i * x_i, where
alpha_i grows by the rate at each mistake on row i. A score then needs only dot products of rows:

    score(x) = sum of alpha_i * y_i * K(x_i, x) + b          with K(u, v) = u . v

Swap in a nonlinear kernel K, and the boundary can curve.

>>> train([[3, 3], [4, 3], [1, 1]], [+1, +1, -1])     # so w = 2 * (3, 3) - 5 * (1, 1)
([2.0, 0.0, 5.0], -3.0)
"""

from minineuron.kernels import Kernel, gram_matrix, linear
from minineuron.perceptron import check_targets, is_mistake
from minineuron.rounding import net_input, plus
from minineuron.vectors import Matrix, Vector

Tally = tuple[list[float], float]  # an alpha for each row, and the bias


def train(
    X: Matrix, y: Vector, learning_rate: float = 1.0, max_epochs: int = 100, kernel: Kernel = linear
) -> Tally:
    """The perceptron's own loop, with a tally in place of the weights."""
    check_targets(X, y)
    gram = gram_matrix(X, kernel)
    alphas, bias = [0.0] * len(X), 0.0
    for _ in range(max_epochs):
        mistakes = 0
        for i, target in enumerate(y):
            score = net_input(coefficients(alphas, y), bias, gram[i])
            if is_mistake(score, target):
                alphas, bias = update(alphas, bias, i, target, learning_rate)
                mistakes += 1
        if mistakes == 0:
            break
    return alphas, bias


def coefficients(alphas: Vector, y: Vector) -> list[float]:
    """Return alpha * y for each row: the weight that its kernel value has in a score."""
    return [alpha * target for alpha, target in zip(alphas, y)]


def update(alphas: Vector, bias: float, i: int, target: float, learning_rate: float) -> Tally:
    """Count one more mistake on row i. The bias moves as it does in the perceptron.

    >>> update([1.0, 0.0, 0.0], 1.0, i=2, target=-1, learning_rate=1.0)
    ([1.0, 0.0, 1.0], 0.0)
    """
    new_alphas = list(alphas)
    new_alphas[i] += learning_rate
    return new_alphas, plus(bias, learning_rate * target)
