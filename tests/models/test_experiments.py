"""A setting that is given is obeyed, and nothing hidden comes between two runs."""

import math
import random

import pytest
from helpers import GRID, MAZUR, XOR_Y

import minineuron as mn
from minineuron import descent
from minineuron.data.splitting import split_indexes
from minineuron.models.network import flatten

MOONS, IRIS = mn.datasets.moons(rows=60, noise=0.35), mn.datasets.iris()
RNG = random.Random(0)
NOISE = [[RNG.gauss(0, 1) for _ in range(4)] for _ in range(30)], [RNG.random() for _ in range(30)]
UNIT = [mn.Layer([[2]], [1], "identity")]
PLAIN = {"optimizer": "sgd", "standardize": False}


def start_of(model, X, y):
    return next(model.events(X, y)).state


@pytest.mark.parametrize("kind", [mn.MLPClassifier, mn.MLPRegressor])
def test_epochs_are_all_run_and_a_short_run_is_the_start_of_a_long_one(kind):
    short, long = (kind(epochs=n).fit(GRID, XOR_Y).training_ for n in (30, 1200))
    assert (long.stop, long.epochs, long.history[:30]) == ("epochs", 1200, short.history)
    assert str(short).startswith("Stopped as you asked, after 30 epochs")


def test_a_given_rate_is_never_cut():
    # Only the bias moves, and at a rate of 2 it jumps for ever between 1 and 3, around 2.
    biases, model = [], mn.MLPRegressor(init=UNIT, learning_rate=2, patience=4, **PLAIN)
    model.fit([[0]], [2], lambda *_: biases.extend(model.network_.layers[0].biases))
    assert (biases, model.training_.stop) == ([3, 1, 3, 1, 3], "plateau")


def test_a_given_rate_does_not_change_the_weight_decay():
    # A weight on a feature of 0 has no gradient. With 2 features and 4 rows the decay is
    # 3 * 2^2 / 4^1.5 = 1.5.
    X, layers = [[n, 0] for n in range(4)], [mn.Layer([[1, 1]], [0])]
    for rate in 0.01, 0.4:
        model = mn.MLPClassifier(init=layers, learning_rate=rate, batch_size=4, standardize=False)
        [[_, weight]] = model.set_params(max_epochs=1).fit(X, XOR_Y).network_.layers[0].weights
        assert weight == pytest.approx(1 - rate * 1.5)


@pytest.mark.parametrize("given", [{"epochs": 20}, {"learning_rate": 0.05}])
def test_the_regressor_of_an_experiment_keeps_its_network(given):
    assert not mn.MLPRegressor().fit(*NOISE).curved_
    assert mn.MLPRegressor(**given).fit(*NOISE).curved_


@pytest.mark.parametrize("kind", [mn.MLPClassifier, mn.MLPRegressor])
def test_with_epochs_there_is_no_decay_unless_it_is_given(kind):
    X, y = MOONS.X * 2, MOONS.y * 2
    nets = [kind(epochs=2, weight_decay=decay).fit(X, y).network_ for decay in (None, 0, 1)]
    assert nets[0] == nets[1] != nets[2]


def test_one_step_from_given_layers_is_mazurs():
    # His targets are 0.01 and 0.99. With 0 and 1, the deltas grow by these factors.
    model = mn.MLPClassifier(
        init=MAZUR.layers, loss="squared_error", learning_rate=0.5, epochs=1, **PLAIN
    )
    weights = model.fit([[0.05, 0.10]], [[0, 1]]).network_.layers[1].weights
    assert weights[0][0] == pytest.approx(0.40 - 0.5 * 0.082167041 * 0.75136507 / 0.74136507)
    assert weights[1][1] == pytest.approx(0.55 + 0.011370121 * 0.227071535 / 0.217071535)


def test_momentum_keeps_the_share_that_is_given():
    # The bias goes from 1 towards 9: the gradients are -8, and then -7.2.
    model = mn.MLPRegressor(init=UNIT, learning_rate=0.1, epochs=2, standardize=False)
    model.set_params(optimizer="momentum", momentum=0.5).fit([[0]], [9])
    assert model.network_.layers[0].biases == pytest.approx([1.8 + 0.1 * (0.5 * 8 + 7.2)])


@pytest.mark.parametrize("kind", [mn.MLPClassifier, mn.MLPRegressor])
def test_init_scales_every_weight_and_bias(kind):
    X, y = MOONS.X[:40], [0] * 10 + [1] * 30
    usual, one, three, zero = (
        flatten(start_of(kind(4, "tanh", init=init), X, y).layers) for init in (None, 1, 3, 0)
    )
    assert (one, three) == (usual, [3 * value for value in usual])
    assert set(map(str, zero)) == {"0.0"}


def test_units_that_start_at_zero_stay_alike_and_diagnose_finds_it():
    model = mn.MLPClassifier(4, "sigmoid", init=0, epochs=50).fit(GRID, XOR_Y)
    assert len(set(map(tuple, model.network_.layers[0].weights))) == 1
    found = mn.diagnose(model, GRID, XOR_Y)
    assert (found.cause, found.settings["init"]) == ("setting", None)
    assert model.set_params(**found.settings).fit(GRID, XOR_Y).predict(GRID) == XOR_Y


def test_each_loss_starts_where_a_guess_would():
    # From zero every sigmoid gives 1/2, and softmax gives 1/3.
    for loss, first in ("squared_error", 3 * 0.5**2 / 2), ("cross_entropy", math.log(3)):
        model = mn.MLPClassifier(loss=loss, init=0, epochs=1, batch_size=150)
        assert model.fit(IRIS.X, IRIS.y).training_.history == [pytest.approx(first)]


def test_squared_error_learns_many_classes_and_gives_probabilities():
    model = mn.MLPClassifier(loss="squared_error").fit(IRIS.X, IRIS.y)
    assert model.score(IRIS.X, IRIS.y) > 0.95
    assert list(map(sum, model.predict_proba(IRIS.X))) == pytest.approx([1] * 150)


@pytest.mark.parametrize("epochs", [None, 60])
def test_early_stopping_keeps_the_epoch_that_did_best(epochs):
    model, nets = mn.MLPClassifier(early_stopping=0.5, epochs=epochs, learning_rate=0.1), []
    run = model.fit(MOONS.X, MOONS.y, lambda *_: nets.append(model.network_)).training_
    losses = run.validation_history
    assert run.best_epoch == 1 + losses.index(min(losses)) < run.epochs
    assert model.network_ == nets[run.best_epoch - 1]
    assert run.stop == ("epochs" if epochs else "early_stopping")
    assert f"It keeps epoch {run.best_epoch}," in str(run)


def test_early_stopping_waits_for_the_patience_and_ignores_the_validation_rows():
    model = mn.MLPClassifier(early_stopping=0.3, patience=7)
    run, net = model.fit(MOONS.X, MOONS.y).training_, model.network_
    assert run.epochs == run.best_epoch + 7
    assert model.fit(MOONS.X, MOONS.y, validation=(GRID, XOR_Y)).network_ == net


@pytest.mark.parametrize(
    ("model", "X", "y"),
    [
        (mn.MLPRegressor(), *NOISE),
        (mn.MLPRegressor(), NOISE[0], NOISE[0]),
        (mn.MLPClassifier(class_weight="balanced"), MOONS.X, [0] * 15 + [1] * 45),
    ],
)
def test_the_rows_set_aside_teach_nothing(model, X, y):
    kept, _ = split_indexes(X, y, 0.2, seed=0)
    model.set_params(epochs=1, early_stopping=True).fit(X, y)
    found = model.predict(X)
    model.set_params(early_stopping=None).fit([X[i] for i in kept], [y[i] for i in kept])
    assert found == model.predict(X)


def test_balanced_classes_count_equally_among_the_rows_set_aside():
    # The answer is always sigmoid(1), and the two classes' losses differ by 1.
    layers, X = [mn.Layer([[0]], [1])], [[n] for n in range(50)]
    model = mn.MLPClassifier(init=layers, learning_rate=1e-12, epochs=1, early_stopping=True)
    run = model.set_params(class_weight="balanced").fit(X, [0] * 10 + [1] * 40).training_
    assert run.validation_history == [pytest.approx(math.log(1 + math.e) - 0.5)]


@pytest.mark.parametrize("given", [{"epochs": 50}, {"early_stopping": True}])
def test_an_experiment_that_diverges_says_so(given):
    with pytest.raises(ValueError, match=r"diverged in epoch \d+"):
        mn.MLPRegressor(optimizer="sgd", learning_rate=5, **given).fit(*NOISE)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"epochs": 5, "patience": 3}, "exactly 5"),
        ({"epochs": 5, "tolerance": 0.1}, "exactly 5"),
        ({"epochs": 5, "max_epochs": 4}, "exactly 5"),
        ({"epochs": 0}, "1 or more"),
        ({"momentum": 0.5}, 'optimizer="momentum"'),
        ({"momentum": 2, "optimizer": "momentum"}, "1 or less"),
        ({"init": -1}, "0 or more"),
        ({"init": UNIT}, "sigmoid"),
        ({"init": descent.random_layers([3, 2, 1])}, r"\[3, 2, 1\].*need \[2, 2, 1\]"),
        ({"init": descent.random_layers([2, 2, 1]), "hidden": 3}, r"need \[2, 3, 1\]"),
        ({"init": descent.random_layers([2, 2, 1]), "activation": "relu"}, "need.*relu"),
        ({"init": descent.random_layers([2, 2, 1], "step")}, "'step'"),
        ({"loss": "hinge"}, "one of"),
        ({"early_stopping": 5}, "early_stopping is 5"),
    ],
)
def test_a_setting_that_cannot_be_obeyed_is_an_error(settings, message):
    with pytest.raises(ValueError, match=message):
        mn.MLPClassifier(**settings).fit(GRID, XOR_Y)


def test_the_new_settings_are_saved_exported_and_drawn(tmp_path):
    *_, last = first = descent.random_layers([4, 5, 5, 3], "tanh")
    layers = [first[0], mn.Layer(first[1].weights, first[1].biases, "relu"), last]
    model = mn.MLPClassifier(init=layers, loss="squared_error", epochs=9, early_stopping=0.3)
    mn.save(model.fit(IRIS.X, IRIS.y), tmp_path / "m.json")
    loaded, scope = mn.load(tmp_path / "m.json"), {}
    assert (loaded.get_params(), loaded.training_) == (model.get_params(), model.training_)
    exec(mn.to_python(loaded), scope)
    assert list(map(scope["predict"], IRIS.X)) == model.predict(IRIS.X)
    assert "setosa" in mn.plot.regions(loaded, IRIS.X, IRIS.y).svg()
    assert mn.plot.animation(loaded, IRIS.X, IRIS.y).frames


def test_train_takes_each_setting(cli):
    options = "--epochs 7 --batch-size 9 --init 0.5 --loss squared_error --momentum 0.8"
    cli("train", "moons", *options.split(), "--early-stopping", "--save", "m.json", "--json")
    model = mn.load("m.json")
    given = {"epochs": 7, "batch_size": 9, "init": 0.5, "loss": "squared_error", "momentum": 0.8}
    assert repr(model) == repr(mn.MLPClassifier(optimizer="momentum", early_stopping=True, **given))
    assert '"converged"' in cli("train", "moons", "--tolerance", "5", "--json")[1]


def test_with_two_classes_the_score_is_the_second_minus_the_first():
    model = mn.MulticlassPerceptron(weights=[[1], [4]], bias=[1, 0]).fit([[0], [1]], ["a", "b"])
    assert model.decision_function([[0], [2]]) == [0 - 1, 8 - 3]


def test_train_refuses_a_momentum_for_an_optimizer_that_has_none(cli):
    status, _, error = cli("train", "xor", "--optimizer", "sgd", "--momentum", "0.9")
    assert status == 2 and "has no --momentum" in error


def test_squared_error_is_given_time_to_cross_its_plateau():
    moons = mn.datasets.moons()  # a straight line gets about 0.88 of these rows right
    for seed in range(3):
        model = mn.MLPClassifier(loss="squared_error", seed=seed).fit(moons.X, moons.y)
        assert model.score(moons.X, moons.y) > 0.97
