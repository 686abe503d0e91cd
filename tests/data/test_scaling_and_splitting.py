import random
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

import minineuron as mn
from minineuron.data.splitting import split_indexes, stratified_folds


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


def one_hot(rng, kinds):
    kind = rng.randrange(kinds)
    return [int(kind == k) for k in range(kinds)]


def measured(rng):
    return [rng.random() for _ in range(4)]


def counted(rng):
    return [int(rng.expovariate(1.5)) for _ in range(6)]


def sample(draw, rows, seed):
    rng = random.Random(seed)
    return [tuple(draw(rng)) for _ in range(rows)]


def share_seen(rows, among):
    among = set(among)
    return sum(row in among for row in rows) / len(rows)


def splits(X, y):
    """Yield the training and test indexes of a split, and of each fold of a cross-validation."""
    yield split_indexes(X, y, 0.25, seed=0)
    for fold in stratified_folds(X, y, 4, seed=0):
        yield sorted(set(range(len(X))) - set(fold)), fold


BY_CHANCE = {
    "one very common row": lambda rng: [0, 0] if rng.random() < 0.6 else measured(rng)[:2],
    "a common row of many columns": lambda rng: (
        [0] * 20 if rng.random() < 0.3 else measured(rng) * 5
    ),
    "small counts": counted,
    "rounded measurements": lambda rng: [round(rng.gauss(0, 8)), round(rng.gauss(0, 8))],
    "one-hot columns": lambda rng: one_hot(rng, 6) + one_hot(rng, 6) + one_hot(rng, 6),
    "columns that nearly agree": lambda rng: [
        side != (rng.random() < 0.05) for side in [rng.random() < 0.5] * 20
    ],
    "one column in three units": lambda rng: [x := rng.randrange(40), 12 * x, 30.48 * x],
}


@pytest.mark.parametrize("target", [lambda rng: rng.choice("pq"), lambda rng: rng.random()])
@pytest.mark.parametrize("draw", BY_CHANCE.values(), ids=BY_CHANCE)
def test_a_test_row_is_a_repeat_as_often_as_a_new_row_is(draw, target):
    new, gaps = sample(draw, 2000, seed=99), []
    for seed in range(3):
        X, rng = sample(draw, 400, seed), random.Random(seed + 50)
        for train, test in splits(X, [target(rng) for _ in X]):
            known = [X[i] for i in train]
            gaps.append(share_seen([X[i] for i in test], known) - share_seen(new, known))
    assert abs(sum(gaps) / len(gaps)) < 0.06


COPIED = {
    "pasted twice": lambda rows: rows * 2,
    "pasted twice, and one row again": lambda rows: rows * 2 + rows[:1],
    "some rows duplicated": lambda rows: rows + rows[:15],
    "a row with 20 copies": lambda rows: rows + rows[:1] * 20,
    "oversampled": lambda rows: rows + random.Random(0).choices(rows[:8], k=100),
}


@pytest.mark.parametrize("target", [lambda row: row[0] * 1e6 % 1 > 0.5, sum])
@pytest.mark.parametrize("copy", COPIED.values(), ids=COPIED)
def test_no_copy_of_a_test_row_is_trained_on(copy, target):
    X = copy(sample(measured, 100, seed=0))
    for train, test in splits(X, list(map(target, X))):
        assert sorted(train + test) == list(range(len(X)))
        assert share_seen([X[i] for i in test], [X[i] for i in train]) == 0


@pytest.mark.parametrize("draw", [counted, lambda rng: [rng.random()]])
def test_pasting_a_table_twice_puts_each_row_beside_its_copy(draw):
    X, y = sample(draw, 200, seed=0), random.Random(1).choices("pq", k=200)
    for _, test in splits(X * 2, y * 2):
        assert all(n % 2 == 0 for n in Counter((X[i % 200], y[i % 200]) for i in test).values())


def test_a_few_duplicates_in_two_columns_stay_together():
    rows = [row[:2] for row in sample(measured, 100, seed=0)]
    for _, test in splits(rows + rows[:4], [0] * 104):
        assert all((row in test) == (100 + row in test) for row in range(4))


def test_a_row_with_20_copies_is_held_back_as_often_as_any_other():
    X = COPIED["a row with 20 copies"](sample(measured, 100, seed=0))
    held = sum(0 in split_indexes(X, [0] * len(X), 0.25, seed)[1] for seed in range(200))
    assert 32 <= held <= 68  # 200 / 4, give or take three standard deviations of 6.1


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
