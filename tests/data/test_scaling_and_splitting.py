from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

import minineuron as mn


def test_standardising_worked_by_hand():
    scaler = mn.Standardizer.fit([[2], [4], [4], [4], [5], [5], [7], [9]])
    assert (*scaler.means, *scaler.spreads) == pytest.approx((5, 2))


@pytest.mark.parametrize("column", [[0.1] * 3, [0.3, 0.1 + 0.2, 0.3]])
def test_a_constant_column_is_not_scaled(column):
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


def test_continuous_targets_are_split_too():
    assert len(mn.train_test_split([[0]] * 40, [n / 3 for n in range(40)])[3]) == 10


@pytest.mark.parametrize("copies", [2, 3, 10])
@pytest.mark.parametrize("different", [12, 80])
def test_copies_of_a_row_stay_on_one_side(different, copies):
    X = [[n, n * n % 97, n * 7 % 89] for n in range(different)] * copies
    X_train, X_test, _, _ = mn.train_test_split(X, [n % 3 % 2 for n in range(len(X))])
    assert not any(row in X_train for row in X_test)
    assert abs(len(X_test) - len(X) / 4) <= copies


def test_in_a_table_of_a_few_categories_the_repeats_are_the_data():
    X = [[a, b, c] for a in range(4) for b in range(2) for c in range(2)] * 20
    X_train = mn.train_test_split(X, [sum(row) % 2 for row in X])[0]
    assert len(set(map(tuple, X_train))) == 16


def test_y_may_be_rows_of_targets():
    X, y = [[n] for n in range(8)], [(n, 2 * n) for n in range(8)]
    _, X_test, _, y_test = mn.train_test_split(X, y)
    assert y_test == [[n, 2 * n] for [n] in X_test] != []


class Frame(list):
    def __init__(self, columns):
        super().__init__([n, n % 2] if columns == "ab" else [n % 2, n] for n in range(8))
        self.columns = list(columns)


def test_a_frames_names_survive_splitting_and_scaling():
    X_train, _, y_train, _ = mn.train_test_split(Frame("ab"), [0, 1] * 4)
    scaler = mn.Standardizer.fit(X_train)
    model = mn.Perceptron().fit(scaler.transform(X_train), y_train)
    for use in scaler.transform, model.predict:
        with pytest.raises(ValueError, match=r"columns b, a, but .* fitted on a, b"):
            use(Frame("ba"))
