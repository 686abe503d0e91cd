"""Each cause is named on a case that was built to have it, and each suggestion then works."""

import math
import random

import pytest
from helpers import GRID, XOR_Y

import minineuron as mn
from minineuron.models.diagnosis import diagnose
from minineuron.models.shared import mlp_defaults


def examined(model, X, y):
    """Return the diagnosis, and the test score before and after its advice is taken."""
    X, X_test, y, y_test = mn.train_test_split(X, y)
    found = diagnose(model.fit(X, y), X, y, validation=(X_test, y_test))
    before = model.score(X_test, y_test)
    return found, before, model.set_params(**found.settings).fit(X, y).score(X_test, y_test)


def noise(rows, features):
    rng = random.Random(0)
    return [[rng.random() for _ in range(features)] for _ in range(rows)]


def test_a_good_result_is_neither_retrained_nor_searched(monkeypatch):
    iris = mn.datasets.iris()
    model = mn.MLPClassifier().fit(iris.X, iris.y)
    for name in "Trials.run", "by_neighbours", "outliers":
        monkeypatch.setattr(f"minineuron.models.diagnosis.causes.{name}", None)
    assert diagnose(model, iris.X, iris.y).cause is None


def test_the_spirals_need_more_units():
    data = mn.datasets.spirals()
    found, before, after = examined(mn.MLPClassifier(), data.X, data.y)
    assert found.cause == "too few units"
    assert before < 0.7 < 0.8 < after
    assert f"Try hidden={found.settings['hidden']}: that scores {after:.3f}" in str(found)


def test_two_units_can_learn_xor_so_a_failure_is_a_local_minimum():
    models = [mn.MLPClassifier(2, seed=seed).fit(GRID, XOR_Y) for seed in range(6)]
    stuck = [model for model in models if model.predict(GRID) != XOR_Y]
    assert stuck
    for model in stuck:
        network, found = model.network_, diagnose(model, GRID, XOR_Y)
        assert (found.cause, model.network_) == ("local minimum", network)
        assert model.set_params(**found.settings).fit(GRID, XOR_Y).predict(GRID) == XOR_Y


@pytest.mark.parametrize(
    "setting", [{"max_epochs": 1}, {"weight_decay": 15}, {"activation": "identity"}]
)
def test_a_setting_that_holds_the_network_back_is_named(setting):
    data = mn.datasets.circles()
    found, _, after = examined(mn.MLPClassifier(**setting), data.X, data.y)
    assert (found.cause, found.settings.keys()) == ("setting", setting.keys())
    assert after > 0.95


def test_overfitting_is_cured_by_weight_decay():
    X = noise(60, 13)
    y = [row[0] + 0.5 * row.pop() for row in X]  # the last column becomes noise in the target
    found, before, after = examined(mn.MLPRegressor(weight_decay=0), X, y)
    assert (found.cause, list(found.settings)) == ("overfitting", ["weight_decay"])
    assert after > before + 0.15


def test_an_outlier_is_named_with_its_row_and_column():
    X = noise(200, 2)
    y = [row[1] > 0.5 for row in X]
    X[7][1] = 9999
    found = diagnose(mn.MLPClassifier().fit(X, y), X, y)
    assert (found.cause, found.outlier.row, found.outlier.column) == ("outlier", 7, 1)
    assert "X[7][1] is 9999" in str(found)


def test_a_typing_slip_in_the_targets_is_an_outlier():
    X, y = [[x] for x in range(40)], [1100 if x == 5 else 2 * x + 1 for x in range(40)]
    found = diagnose(mn.MLPRegressor().fit(X, y), X, y)
    assert "y[5] is 1100, where the rest of its column is from 1 to 79" in str(found)


def test_too_few_units_are_noticed_among_features_that_do_not_matter():
    X = noise(400, 8)
    y = [(row[0] > 0.5) == (row[1] > 0.5) for row in X]
    found, _, after = examined(mn.MLPClassifier(1), X, y)
    assert (found.cause, after > 0.85) == ("too few units", True)


def test_a_network_that_only_needed_longer_is_not_called_too_small():
    X = noise(400, 2)
    y = [int(7 * row[0]) % 2 for row in X]  # seven stripes
    model = mn.MLPClassifier().fit(X, y)
    found = diagnose(model, X, y)
    assert found.cause == "stopped early"
    assert model.set_params(**found.settings).fit(X, y).score(X, y) > 0.8


def test_rows_beyond_the_training_range_are_extrapolation():
    X, y = [[x] for x in range(40)], [2 * x for x in range(40)]
    model = mn.MLPRegressor().fit(X[:30], y[:30])
    found = diagnose(model, X[:30], y[:30], validation=(X[30:], y[30:]))
    assert found.cause == "extrapolation"
    assert model.set_params(**found.settings).fit(X[:30], y[:30]).score(X[30:], y[30:]) > 0.5


def test_pure_noise_has_no_pattern():
    X = noise(200, 6)
    y = [row.pop() for row in X]
    assert examined(mn.MLPRegressor(), X, y)[0].cause == "no pattern"


def test_an_outlier_among_the_validation_targets_is_named():
    X, y = [[x] for x in range(40)], list(range(40))
    found = diagnose(mn.MLPRegressor().fit(X, y), X, y, validation=(X, [0, 1, -9999, *y[3:]]))
    assert "y_val[2] is -9999" in str(found)


def test_an_outlier_that_does_no_harm_is_not_blamed():
    X = noise(200, 2)
    y = [row[0] + row[1] > 1 for row in noise(200, 3)]
    X[7][1] = 9999
    assert diagnose(mn.MLPClassifier().fit(X, y), X, y).cause == "no pattern"


def test_a_rare_class_that_stands_apart_is_learned_with_patience():
    X = noise(1000, 2)
    y = ["rare" if math.dist(x, (0.3, 0.5)) < 0.06 else "usual" for x in X]
    model = mn.MLPClassifier(weight_decay=0.1).fit(X, y)
    found = diagnose(model, X, y)
    assert found.cause == "rare class"
    assert model.set_params(**found.settings).fit(X, y).predict([[0.3, 0.5]]) == ["rare"]


def test_a_rare_class_that_is_scattered_gets_no_false_hope():
    X, y = noise(300, 2), ["rare" if row % 30 == 0 else "usual" for row in range(300)]
    found = diagnose(mn.MLPClassifier().fit(X, y), X, y)
    assert (found.cause, found.settings) == ("rare class", {})
    assert "'rare' (10 of 300 training rows)" in str(found)


def test_with_no_allowance_for_trials_nothing_untried_is_promised(monkeypatch):
    monkeypatch.setattr(mlp_defaults, "TRIAL_WORK", 0)
    data = mn.datasets.spirals()
    found = diagnose(mn.MLPClassifier().fit(data.X, data.y), data.X, data.y)
    assert (found.cause, found.settings) == ("underfitting", {})


def test_several_outputs_are_diagnosed():
    Y = [[0, 0], [0, 1], [0, 1], [1, 0]]
    assert diagnose(mn.MLPClassifier(()).fit(GRID, Y), GRID, Y).cause == "too few units"


def test_too_few_targets_are_an_error():
    with pytest.raises(ValueError, match="4 rows but y has 0"):
        diagnose(mn.MLPClassifier().fit(GRID, XOR_Y), GRID, [])


def test_only_a_fitted_mlp_is_diagnosed():
    with pytest.raises(ValueError, match="not an MLP"):
        diagnose(mn.Perceptron(), GRID, XOR_Y)
    with pytest.raises(ValueError, match="not fitted"):
        diagnose(mn.MLPClassifier(), GRID, XOR_Y)
