from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

import minineuron as mn


def test_standardising_worked_by_hand():
    scaler = mn.Standardizer.fit([[2], [4], [4], [4], [5], [5], [7], [9]])
    assert (*scaler.means, *scaler.spreads) == pytest.approx((5, 2))


@pytest.mark.parametrize("column", [[0.1] * 3, [0.3, 0.1 + 0.2, 0.3]])
def test_a_constant_column_is_not_stretched(column):
    rows = [[value] for value in column]
    assert [z for [z] in mn.Standardizer.fit(rows).transform(rows)] == pytest.approx([0] * 3)


@pytest.mark.parametrize("size", [1e200, 1e-200])
def test_extreme_values_are_scaled(size):
    scaler = mn.Standardizer.fit([[size], [3 * size]])
    assert scaler.transform([[4 * size]])[0] == pytest.approx([2])


@given(st.lists(st.sampled_from("aaabbc"), min_size=2, max_size=60), st.floats(0.05, 0.9))
def test_a_split_loses_nothing_and_keeps_the_class_shares(y, share):
    X_train, X_test, y_train, y_test = mn.train_test_split([[n] for n in range(len(y))], y, share)
    assert X_train
    assert X_test
    assert sorted(zip(X_train + X_test, y_train + y_test)) == [([n], c) for n, c in enumerate(y)]
    for label, rows in Counter(y).items():
        assert abs(y_test.count(label) - rows * share) <= 1


def test_the_seed_decides_the_split():
    iris = mn.datasets.iris()
    one, again, other = (mn.train_test_split(iris.X, iris.y, 0.2, seed) for seed in (1, 1, 2))
    assert one == again != other
    assert set(Counter(one[3]).values()) == {10}


def test_a_class_with_one_row_stays_in_training():
    assert "rare" in mn.train_test_split([[0]] * 9, ["a"] * 4 + ["b"] * 4 + ["rare"])[2]


def test_amounts_are_split_too():
    assert len(mn.train_test_split([[0]] * 40, [n / 3 for n in range(40)])[3]) == 10
