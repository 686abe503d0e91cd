"""The regressor is a ridge line, plus a network for whatever curve the line leaves."""

import itertools
import math
import random

import pytest
from helpers import GRID

import minineuron as mn
from minineuron.data.scaling import Standardizer
from minineuron.models.shared.minibatch import without_noise
from minineuron.models.shared.mlp_defaults import scaler
from minineuron.models.shared.ridge import ridge

SLOPE = [[x / 5] for x in range(40)]
WAVY = [3 * x + 2 * math.sin(2 * x) for [x] in SLOPE]


def gaussian(rows, features, rng):
    return [[rng.gauss(0, 1) for _ in range(features)] for _ in range(rows)]


def test_ridge_recovers_exact_weights_for_each_output():
    X = [[1, 1, 0], [-1, 0, 1], [0, -1, 2], [2, 1, -1], [-2, -1, -2]]
    Y = [[2 * a - 3 * b + c, -c] for a, b, c in X]
    first, second = ridge(X, Y)
    assert [*first, *second] == pytest.approx([2, -3, 1, 0, 0, -1], abs=1e-3)


@pytest.mark.parametrize("copies", [2, 10])  # fewer features than rows, and more
def test_ridge_shares_a_weight_equally_among_copies_of_a_column(copies):
    X = [[x] * copies for x in (-3, -1, 1, 3)]
    [weights] = ridge(X, [[row[0]] for row in X])
    assert weights == pytest.approx([1 / copies] * copies, abs=1e-4)


def test_ridge_gives_almost_no_weight_to_a_slope_that_noise_explains():
    # Least squares gives (3 - 1 - 1 + 3 - 1 - 1) / 22 = 0.09, and leaves 97% of the variance.
    X, y = [-3, -1, 1, 3, -1, 1], [-1, 1, -1, 1, 1, -1]
    [[weight]] = ridge([[x] for x in X], [[target] for target in y])
    assert 0 <= weight < 0.01


def test_a_rare_value_is_not_blown_up():
    # Both deviations are sqrt(399) / 400 = 0.05 or close to it; both ranges are 1.
    rows = [[0, 0]] * 398 + [[0, 0.01], [1, 1]]
    assert scaler(rows).spreads == [0.5, 0.1]
    assert scaler([[1], [2], [6]]) == Standardizer.of([[1], [2], [6]])


def test_a_pixel_with_little_ink_or_none_is_scaled_as_the_others_are():
    # Twelve pixels run from 0 to 16. One is faintly inked once, and one never: both get 16 / 2.
    images = [[grey] * 12 + [int(grey == 5), 0] for grey in range(17)]
    assert scaler(images).spreads[-2:] == [8, 8]
    black_and_white = [[grey] * 12 + [0] for grey in (0, 255, 255)]
    assert scaler(black_and_white).spreads == [127.5] * 13


def test_a_column_in_small_units_is_not_taken_for_a_faint_pixel():
    beside_one_hot = [[float(row == n) for n in range(12)] + [row // 10 / 100] for row in range(12)]
    assert scaler(beside_one_hot).spreads[-1] == 0.005  # half of its own range
    beside_ratings = [[rating] * 12 + [rating / 1000] for rating in range(5)]
    assert scaler(beside_ratings).spreads[-1] == pytest.approx(math.sqrt(2) / 1000)


def test_a_one_hot_table_keeps_its_zeros_and_is_still_fitted_exactly(tmp_path):
    X = [[size, *(float(kind == n) for n in range(30))] for kind in range(30) for size in (1, 2, 6)]
    y = [100 + 3 * row[0] + row.index(1.0, 1) ** 2 for row in X]
    model, scope = mn.MLPRegressor().fit(X, y), {}
    assert model.inputs_.scaler.means == [3] + [0] * 30
    assert model.predict(X) == pytest.approx(y, abs=0.01) and not model.curved_
    mn.save(model, tmp_path / "model.json")
    exec(mn.to_python(model), scope)
    assert mn.load(tmp_path / "model.json").predict(X) == model.predict(X)
    assert list(map(scope["predict"], X)) == pytest.approx(model.predict(X))


@pytest.mark.parametrize("hidden", [None, (8, 8)])
def test_a_trend_carries_on(hidden):
    rng = random.Random(0)
    y = [3 * x + rng.gauss(0, 0.3) for [x] in SLOPE]
    model = mn.MLPRegressor(hidden).fit(SLOPE, y)
    assert model.predict([[-10], [20]]) == pytest.approx([-30, 60], rel=0.03)


def test_a_trend_carries_on_under_a_curve():
    model = mn.MLPRegressor().fit(SLOPE, WAVY)
    assert model.curved_ and model.score(SLOPE, WAVY) > 0.995
    assert model.predict([[50]]) == pytest.approx([150], rel=0.1)


@pytest.mark.parametrize(("rows", "features"), [(30, 1), (25, 2), (40, 5), (300, 8), (30, 60)])
def test_noise_is_not_learned(rows, features):
    rng = random.Random(0)
    X, y = gaussian(rows + 300, features, rng), [rng.gauss(0, 1) for _ in range(rows + 300)]
    model = mn.MLPRegressor().fit(X[:rows], y[:rows])
    assert not model.curved_
    assert model.score(X[rows:], y[rows:]) > -0.2  # the true mean gets 0


def test_a_table_that_is_pasted_twice_is_no_evidence_of_a_curve():
    rng = random.Random(0)
    X = gaussian(60, 5, rng)
    y = [2 * row[0] + rng.gauss(0, 1) for row in X]
    once, twice = (mn.MLPRegressor().fit(X * times, y * times) for times in (1, 2))
    assert not twice.curved_
    assert twice.predict(X) == pytest.approx(once.predict(X))


def test_repeats_that_chance_explains_all_count():
    # Each x has three 0s for every 4, so its mean is 1. The different rows alone would give 2.
    X, y = [[x] for x in range(3)] * 40, [0] * 90 + [4] * 30
    assert mn.MLPRegressor().fit(X, y).predict([[1]]) == pytest.approx([1], abs=0.1)


def test_nothing_is_added_to_a_line_that_is_exact():
    model = mn.MLPRegressor().fit([[0], [100]], [32, 212])
    assert not model.curved_
    assert model.predict([[37]]) == pytest.approx([98.6], abs=0.01)


def test_with_no_weight_decay_it_overfits():
    rng = random.Random(0)
    X, y = gaussian(240, 5, rng), [rng.gauss(0, 1) for _ in range(240)]
    model = mn.MLPRegressor(weight_decay=0).fit(X[:40], y[:40])
    assert model.score(X[:40], y[:40]) > 0.9 and model.score(X[40:], y[40:]) < -0.3


def test_rare_categories_do_not_swamp_a_table():
    # Only the first column matters, so the best possible R squared is 1 / 1.09 = 0.92.
    rng = random.Random(0)
    X = [[rng.gauss(0, 1), *(float(rng.random() < 0.02) for _ in range(60))] for _ in range(400)]
    y = [row[0] + rng.gauss(0, 0.3) for row in X]
    assert mn.MLPRegressor().fit(X[:150], y[:150]).score(X[150:], y[150:]) > 0.88


@pytest.mark.parametrize(
    ("X", "rule"),
    [
        (GRID, lambda a, b: a ^ b),
        (GRID, lambda a, b: 3 * a * b + a),
        ([[x] for x in range(-2, 3)], lambda x: x * x),
        ([[x] for x in range(1, 6)], lambda x: x * x),
        ([[x] for x in range(6)], lambda x: 2**x),
        (list(itertools.product([-1, 0, 1], repeat=2)), lambda a, b: a * b),
        (list(itertools.product(range(1, 6), repeat=2)), lambda a, b: a * b),
    ],
)
def test_a_small_exact_table_is_not_taken_for_noise(X, rule):
    y = [rule(*row) for row in X]
    assert all(mn.MLPRegressor(seed=seed).fit(X, y).score(X, y) > 0.98 for seed in range(3))


def test_each_output_is_judged_on_its_own():
    # With 28 rows of one feature, chance may leave half of the errors. These leave 0.45 and 0.55.
    X = [[1], [-1]] * 14
    [kept] = without_noise(
        [mn.Layer([[0.55], [0.45]], [0.1, 0.1], "identity")], X, [x * 2 for x in X]
    )
    assert kept == mn.Layer([[0.55], [0]], [0.1, 0], "identity")


def test_the_record_ends_with_the_loss_of_the_model_that_is_kept():
    rng = random.Random(0)
    y, seen = [x + rng.gauss(0, 1) for [x] in SLOPE], []
    model = mn.MLPRegressor()
    model.fit(SLOPE, y, lambda *_: seen.append(model.predict(SLOPE)), validation=(SLOPE, y))
    assert not model.curved_ and seen[-1] == model.predict(SLOPE)
    # The targets have a variance of 1, so half the mean squared error is (1 - R squared) / 2.
    loss, run = pytest.approx((1 - model.score(SLOPE, y)) / 2), model.training_
    assert (run.history[-1], run.validation_history[-1]) == (loss, loss)
    assert model.network_.loss(*model.batch(SLOPE, y)) == loss


def test_without_standardising_the_network_is_the_whole_model():
    model = mn.MLPRegressor(standardize=False, max_epochs=3).fit(SLOPE, WAVY)
    assert model.line_ is None
    assert model.predict([[2]]) == pytest.approx(model.network_.forward([2]))


def test_the_line_and_the_network_are_both_saved_and_exported(tmp_path):
    model, scope = mn.MLPRegressor().fit(SLOPE, WAVY), {}
    mn.save(model, tmp_path / "model.json")
    exec(mn.to_python(model), scope)
    for row in [1.5], [50]:
        assert mn.load(tmp_path / "model.json").predict([row]) == model.predict([row])
        assert [scope["predict"](row)] == pytest.approx(model.predict([row]))
