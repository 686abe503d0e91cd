"""Each cause is named on a case that was built to have it, and each suggestion then works."""

import math
import random

import pytest
from helpers import GRID, XOR_Y

import minineuron as mn
from minineuron.models import diagnosis
from minineuron.models.diagnosis import diagnose, surely_lower


def examined(model, X, y):
    """Return the diagnosis, and the test score before and after its advice is taken."""
    X, X_test, y, y_test = mn.train_test_split(X, y)
    found = diagnose(model.fit(X, y), X, y, validation=(X_test, y_test))
    before = model.score(X_test, y_test)
    return found, before, model.set_params(**found.settings).fit(X, y).score(X_test, y_test)


def noise(rows, features, seed=0):
    rng = random.Random(seed)
    return [[rng.random() for _ in range(features)] for _ in range(rows)]


def test_a_good_result_is_not_retrained(monkeypatch):
    iris = mn.datasets.iris()
    model = mn.MLPClassifier().fit(iris.X, iris.y)
    monkeypatch.setattr(mn.MLPClassifier, "fit", None)
    assert diagnose(model, iris.X, iris.y).cause is None


def test_the_spirals_need_more_units():
    data = mn.datasets.spirals()
    found, before, after = examined(mn.MLPClassifier(), data.X, data.y)
    assert found.cause == "too few units"
    assert before < 0.7 < 0.8 < after
    assert f"Try hidden={found.settings['hidden']}: that scores {after:.3f}" in str(found)


def test_two_units_can_learn_xor_so_a_failure_is_a_local_minimum():
    models = [mn.MLPClassifier(2, seed=seed).fit(GRID, XOR_Y) for seed in range(15)]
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
    X = noise(600, 13)
    y = [row[0] + 0.5 * row.pop() for row in X]  # the last column becomes noise in the target
    model = mn.MLPRegressor(24, weight_decay=0).fit(X[:50], y[:50])
    found = diagnose(model, X[:50], y[:50], validation=(X[50:], y[50:]))
    before = model.score(X[50:], y[50:])
    assert (found.cause, list(found.settings)) == ("overfitting", ["weight_decay"])
    assert f"but only {before:.3f} on the rows held back" in str(found)
    model.set_params(**found.settings).fit(X[:50], y[:50])
    assert model.score(X[50:], y[50:]) > before + 0.1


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
    assert "y[5] is 1100, while most of its column is from 9 to 73" in str(found)


def test_too_few_units_are_noticed_among_features_that_do_not_matter():
    X = noise(400, 8)
    y = [(row[0] > 0.5) == (row[1] > 0.5) for row in X]
    found, _, after = examined(mn.MLPClassifier(1), X, y)
    assert (found.cause, after > 0.85) == ("too few units", True)


def test_a_network_that_only_needed_longer_is_not_called_too_small():
    X = noise(400, 2, seed=2)
    y = [int(7 * row[0]) % 2 for row in X]  # seven stripes
    model = mn.MLPClassifier().fit(X, y)
    found = diagnose(model, X, y)
    assert found.cause == "stopped early"
    assert model.set_params(**found.settings).fit(X, y).score(X, y) > 0.8


def test_rows_beyond_the_training_range_are_not_called_overfitting():
    X, y = [[x] for x in range(60)], [math.sin(x / 5) for x in range(60)]
    model = mn.MLPRegressor().fit(X[:40], y[:40])
    assert diagnose(model, X[:40], y[:40], validation=(X[40:], y[40:])).cause is None


@pytest.mark.parametrize("held_back", [True, False])
@pytest.mark.parametrize("seed", range(5))
def test_no_setting_is_advised_on_coin_flips(seed, held_back):
    X = noise(40, 3, seed)
    y = [row.pop() > 0.5 for row in X]
    model = mn.MLPClassifier(hidden=2)
    found = examined(model, X, y)[0] if held_back else diagnose(model.fit(X, y), X, y)
    assert found.settings == {}


def test_one_row_held_back_is_no_evidence_of_overfitting():
    X, y = [[x] for x in range(40)], list(range(40))
    assert diagnose(mn.MLPRegressor().fit(X, y), X, y, validation=([[5]], [9])).cause is None


def test_a_fit_that_only_noise_holds_down_has_no_fault():
    X = noise(400, 3)
    y = [row[0] + row.pop() > 1 for row in X]  # the true rule, x > 0.5, gets 0.75
    found, before, _ = examined(mn.MLPClassifier(), X, y)
    assert (found.cause, 0.65 < before < 0.85) == (None, True)


def test_without_rows_held_back_a_real_fault_is_still_found():
    data = mn.datasets.circles()
    model = mn.MLPClassifier(hidden=1).fit(data.X, data.y)
    found = diagnose(model, data.X, data.y)
    after = model.set_params(**found.settings).fit(data.X, data.y).score(data.X, data.y)
    assert found.cause == "too few units"
    assert f"that scores {after:.3f} on the training rows" in str(found)


def test_a_gain_must_be_larger_after_more_tries():
    # 5 rows gained and none lost is 5 / sqrt(5) = 2.24 standard errors. Normal tables give 1.64
    # for a chance of 0.05, and 2.58 for a tenth of that.
    errors, others = [0] * 8, [1] * 5 + [0] * 3
    assert surely_lower(errors, others, tries=1)
    assert not surely_lower(errors, others, tries=10)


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
    assert diagnose(mn.MLPClassifier().fit(X, y), X, y).cause in (None, "no pattern")


def test_a_rare_class_is_found_by_balancing_and_that_is_not_then_called_a_fault():
    X = noise(1200, 3)
    y = ["rare" if row[0] > 0.8 and row[2] < 0.3 else "usual" for row in X]
    X = [row[:2] for row in X]  # where rare rows occur, 7 in 10 are still usual
    model = mn.MLPClassifier()
    found, _, _ = examined(model, X, y)
    assert (found.cause, found.settings) == ("rare class", {"class_weight": "balanced"})
    assert model.predict([[0.9, 0.5], [0.4, 0.5]]) == ["rare", "usual"]
    assert examined(model, X, y)[0].cause is None


def test_a_rare_class_that_the_model_finds_is_no_fault():
    X = noise(400, 2)
    assert examined(mn.MLPClassifier(), X, [row[0] > 0.9 for row in X])[0].cause is None


def test_a_rare_class_that_is_scattered_gets_no_false_hope():
    X, y = noise(300, 2), ["rare" if row % 30 == 0 else "usual" for row in range(300)]
    found = diagnose(mn.MLPClassifier().fit(X, y), X, y)
    assert (found.cause, found.settings) == ("rare class", {})
    assert "'rare' is rare, and the model finds 0 of the 10 in the training rows" in str(found)


def test_with_no_allowance_for_trials_nothing_untried_is_promised(monkeypatch):
    monkeypatch.setattr(diagnosis, "TRIAL_WORK", 0)
    data = mn.datasets.spirals()
    found = diagnose(mn.MLPClassifier().fit(data.X, data.y), data.X, data.y)
    assert found.settings == {}


def test_a_trial_that_is_cut_short_says_so_in_its_settings(monkeypatch):
    monkeypatch.setattr(diagnosis, "TRIAL_WORK", 250_000)
    data = mn.datasets.circles()
    found, _, after = examined(mn.MLPClassifier(hidden=1), data.X, data.y)
    assert list(found.settings) == ["hidden", "max_epochs"]
    assert f"that scores {after:.3f}" in str(found)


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
