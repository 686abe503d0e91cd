"""The Hopfield network: a memory that restores a whole pattern from a damaged one.

Each unit is +1 or -1, and is wired to every other. Storing links the units that agree (Hebb's rule
again). Recall starts from a cue, and lets one unit at a time follow its net input. Every flip
lowers the energy, so recall must end, in a valley: with luck, at a stored pattern.

    store    w_ij = sum over the patterns of s_i * s_j,   w_ii = 0
    recall   s_i <- the sign of (sum of w_ij * s_j),      unchanged if that is 0
    energy   -1/2 * sum of w_ij * s_i * s_j

>>> recall(hebb([[1, 1, 1, -1, -1, -1]]), [-1, 1, 1, -1, -1, -1])
[1, 1, 1, -1, -1, -1]
"""

from minineuron.quick_forms import add_scaled, dot_rows, matmul
from minineuron.rounding import dot_on_paper, on_paper
from minineuron.vectors import Matrix, Vector, norm, transpose, unit_vector


def hebb(patterns: Matrix) -> list[list[float]]:
    """Return the weights that store these patterns. Write them with -1 and +1, never 0.

    >>> hebb([[1.0, 1.0, -1.0]])
    [[0.0, 1.0, -1.0], [1.0, 0.0, -1.0], [-1.0, -1.0, 0.0]]
    """
    weights = matmul(transpose(patterns), patterns)
    for unit, row in enumerate(weights):
        row[unit] = 0.0
    return weights


def recall(weights: Matrix, cue: Vector) -> list[float]:
    """Visit the units in turn, until a whole sweep through them changes none."""
    state = list(cue)
    while True:
        before = list(state)
        for unit in range(len(state)):
            net_input = dot_on_paper(weights[unit], state)  # w . s
            state[unit] = next_state(net_input, state[unit])
        if state == before:
            return state


def next_state(net_input: float, state: float, off: float = -1) -> float:
    """Return what one unit becomes. Some books write `off` as 0."""
    if net_input == 0:
        return state
    return 1 if net_input > 0 else off


def energy(weights: Matrix, state: Vector) -> float:
    """Return a number that is low when the state agrees with the weights."""
    [net_inputs] = dot_rows([state], weights)
    return 0.0 - dot_on_paper(state, net_inputs) / 2


def projection(patterns: Matrix) -> list[list[float]]:
    """The projection, or pseudo-inverse, rule. It stores patterns that are too alike for Hebb's.

    Hebb's rule is perfect for patterns at right angles to each other. So first cut from each
    pattern whatever it shares with the earlier ones (the Gram-Schmidt process).
    """
    directions: list[Vector] = []
    for rest in patterns:
        for direction in directions:
            rest = add_scaled(rest, -dot_on_paper(rest, direction), direction)
        if norm(rest) > 1e-6:  # or else the earlier patterns already account for this one
            directions.append(unit_vector(rest))
    weights = []
    for row in hebb(directions):
        weights.append([on_paper(weight, size=1.0) for weight in row])
    return weights
