import math
import random

import pytest
from helpers import GRID, LI_HANG, XOR_Y
from hypothesis import assume, given
from hypothesis import strategies as st

import minineuron as mn
from minineuron.theory.hull import Span


def check_evidence(answer, X, y):
    """Check a yes or a no with nothing but arithmetic."""
    signs = [1 if label == max(y) else -1 for label in y]
    if answer.separable:
        neuron = mn.Neuron(answer.weights, answer.bias)
        least = min(sign * neuron.net_input(row) for row, sign in zip(X, signs))
        assert least / math.hypot(*answer.weights, answer.bias) == pytest.approx(answer.margin)
        assert least > 0
        return
    assert answer.separable is False
    assert min(answer.witness) >= 0
    means = []
    for side in -1, 1:
        weights = [weight * (sign == side) for weight, sign in zip(answer.witness, signs)]
        assert sum(weights) == pytest.approx(1)
        means.append([sum(w * value for w, value in zip(weights, column)) for column in zip(*X)])
    assert means[0] == pytest.approx(means[1], abs=1e-9)


def test_li_hangs_margin_and_bound():
    answer = mn.separability(*LI_HANG)
    assert (answer.margin, answer.mistake_bound) == pytest.approx((math.sqrt(2 / 9), 117))
    check_evidence(answer, *LI_HANG)


def test_the_diagonals_of_xor_cross():
    assert mn.separability(GRID, XOR_Y).witness == pytest.approx([0.5] * 4)


@given(st.integers(1, 4), st.integers(2, 14), st.integers(0, 10**6), st.booleans())
def test_there_is_always_evidence(features, rows, seed, on_a_grid):
    chance = random.Random(seed)
    draw = (lambda: chance.randint(0, 2) / 10) if on_a_grid else (lambda: chance.gauss(0, 1))
    X = [[draw() for _ in range(features)] for _ in range(rows)]
    y = [chance.random() < 0.4 for _ in X]
    assume(len(set(y)) == 2)
    answer = mn.separability(X, y)
    check_evidence(answer, X, y)
    if answer.separable and answer.mistake_bound < 1e4:
        assert mn.Perceptron(max_epochs=10**4).fit(X, y).training_.updates <= answer.mistake_bound


def test_the_margin_is_the_best_one():
    # With -1 at 1 and +1 at 3, the nearest point between (-1,-1) and (3,1) is (0.2, -0.4).
    assert mn.separability([[1], [3], [9]], [0, 1, 1]).margin == pytest.approx(math.sqrt(0.2))


def test_a_wide_table_gets_the_best_margin():
    # Each row has a feature to itself, so the nearest point gives all 40 the same weight.
    X = [[float(row == column) for column in range(100)] for row in range(40)]
    assert mn.separability(X, [0, 1] * 20).margin == pytest.approx(math.sqrt(1 / 40))


def test_a_span_fits_as_if_a_removed_vector_had_never_been_there():
    span = Span()
    for vector in [1, 2, 4], [1, 0, 1], [0, 1, 1]:
        span.add(vector)
    span.remove(0)
    # The normal equations for (1,0,1) and (0,1,1) are 2a + b = 1 and a + 2b = 1.
    assert span.solve() == pytest.approx([1 / 3, 1 / 3])


def test_dates_split_in_the_middle_are_separable():
    X, y = [[20240100 + day] for day in range(20)], [day >= 10 for day in range(20)]
    answer = mn.separability(X, y)
    assert answer.separable
    assert [mn.Neuron(answer.weights, answer.bias)(row) for row in X] == y


def test_a_column_that_copies_another_in_other_units_hides_nothing():
    data = mn.datasets.moons()
    X = [[a, b, a * 2.54] for a, b in data.X]
    check_evidence(mn.separability(X, data.y), X, data.y)


@pytest.mark.parametrize(("gap", "verdict"), [(1e-12, True), (2**-52, None), (0, False)])
def test_rounding_never_becomes_a_guess(gap, verdict):
    assert mn.separability([[0], [1], [1 + gap], [2]], [0, 0, 1, 1]).separable is verdict


def test_an_outlier_that_swamps_the_other_rows_is_not_called_an_overlap():
    assert mn.separability([[0], [1], [1e200]], [0, 1, 1]).separable is not False


def test_three_classes_are_an_error():
    with pytest.raises(ValueError, match="one class against the rest"):
        mn.separability([[0], [1], [2]], [0, 1, 2])
