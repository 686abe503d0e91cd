import itertools
import math
import random
from types import SimpleNamespace

import pytest
from helpers import GRID, XOR_Y

import minineuron as mn
from minineuron.models.shared import minibatch
from minineuron.models.shared.minibatch import Schedule
from minineuron.models.shared.mlp_defaults import spread_over

LINE = [[x] for x in range(10)], [2 * x for x in range(10)]
UNIT = mn.Network([mn.Layer([[2]], [1], "identity")])


def plan_with(**changes):
    """A plan whose every number is known, in the place of one worked out from the rows."""
    steps = {"optimizer": "sgd", "rate": 0.1, "batches": 1, "weight_decay": 0, "seed": 0}
    stops = {"max_epochs": 100, "tolerance": 0.01, "patience": 2, "early_patience": 4}
    losses = {"least_gain": 0, "baseline_loss": 1.0, "noisy_loss": 0, "hopeless_loss": math.inf}
    others = {"epochs": None, "momentum": 0.9, "last_rate": 0.02}
    return SimpleNamespace(**steps | stops | losses | others | changes)


PLAN = plan_with()


def train(network, X, Y, plan):
    *_, (layers, training) = minibatch.train(network, (X, Y), plan, None, None)
    return mn.Network(layers), training


def test_the_defaults_learn_xor_on_every_seed():
    assert all(mn.MLPClassifier(seed=s).fit(GRID, XOR_Y).predict(GRID) == XOR_Y for s in range(100))


@pytest.mark.parametrize("optimizer", ["sgd", "momentum", "adam"])
@pytest.mark.parametrize("activation", ["sigmoid", "tanh", "relu"])
def test_every_optimizer_and_activation_learns_xor(optimizer, activation):
    model = mn.MLPClassifier(optimizer=optimizer, activation=activation)
    assert model.fit(GRID, XOR_Y).predict(GRID) == XOR_Y


@pytest.mark.parametrize("make", [mn.datasets.moons, mn.datasets.circles, mn.datasets.iris])
def test_the_defaults_generalise_whatever_the_units(make):
    data = make()
    X = [[1000 * first + 5e4, *rest] for first, *rest in data.X]
    assert math.fsum(mn.cross_validate(mn.MLPClassifier(), X, data.y)) / 5 >= 0.94


def test_noisy_bands_reach_the_honest_limit():
    data = mn.datasets.noisy_bands()
    assert 0.95 <= mn.MLPClassifier().fit(data.X, data.y).score(data.X, data.y) <= 0.96


def test_two_hidden_layers_fit_the_spirals():
    data = mn.datasets.spirals()
    assert mn.MLPClassifier((16, 16)).fit(data.X, data.y).score(data.X, data.y) >= 0.98


def test_a_rare_class_is_not_mistaken_for_convergence():
    X, y = [[n % 7] for n in range(1000)] + [[20]], [0] * 1000 + [1]
    assert mn.MLPClassifier().fit(X, y).predict([[3], [20]]) == [0, 1]


@pytest.mark.parametrize("seed", range(3))
def test_a_few_noisy_copies_of_wide_patterns_are_enough(seed):
    # The yardstick knows the clean patterns, and answers with the nearest.
    rng = random.Random(seed)
    shared = [rng.random() < 0.35 for _ in range(63)]
    letters = [[pixel ^ (rng.random() < 0.2) for pixel in shared] for _ in range(7)]
    y = list(range(7)) * 33
    X = [[int(pixel ^ (rng.random() < 0.1)) for pixel in letters[label]] for label in y]
    nearest = [min(range(7), key=lambda n: math.dist(letters[n], row)) for row in X[21:]]
    model = mn.MLPClassifier().fit(X[:21], y[:21])
    assert model.score(X[:21], y[:21]) == 1
    assert model.score(X[21:], nearest) > 0.97


def test_a_batch_size_that_is_given_is_obeyed():
    runs = [mn.MLPRegressor(batch_size=n, max_epochs=1).fit(*LINE).training_ for n in (10, 3)]
    assert [run.updates for run in runs] == [1, 4]


def test_balanced_classes_count_equally():
    # x = 1 has 6 of the 10 rare rows and 18 of the 90 common ones. That is 6 / 24 rare as it
    # stands, and 0.6 / (0.6 + 0.2) when the classes count equally.
    X, y = [[1]] * 6 + [[0]] * 4 + [[1]] * 18 + [[0]] * 72, [1] * 10 + [0] * 90
    for class_weight, chance in (None, 0.25), ("balanced", 0.75):
        model = mn.MLPClassifier(class_weight=class_weight, patience=10).fit(X, y)
        assert model.predict_proba([[1]])[0][1] == pytest.approx(chance, abs=0.05)


def test_a_class_weight_that_cannot_be_used_is_refused():
    with pytest.raises(ValueError, match="balanced"):
        mn.MLPClassifier(class_weight={0: 1, 1: 9}).fit(GRID, XOR_Y)
    with pytest.raises(ValueError, match="one label for each row"):
        mn.MLPClassifier(class_weight="balanced").fit(GRID, GRID)


@pytest.mark.parametrize("y", [["no", "no", "yes"], ["a", "b", "c"]])
def test_probabilities_follow_the_sorted_classes(y):
    rows = mn.MLPClassifier().fit([[0], [1], [2]], y).predict_proba([[0], [2]])
    assert [sum(row) for row in rows] == pytest.approx([1, 1])
    assert min(rows[0][0], rows[1][-1]) > 0.9


def test_the_regressor_answers_in_the_users_units():
    X = [[x / 10] for x in range(63)]
    y = [5000 + 300 * math.sin(x) for [x] in X]
    model = mn.MLPRegressor().fit(X, y)
    assert model.score(X, y) > 0.98
    assert model.predict([[math.pi]]) == pytest.approx([5000], abs=30)


@pytest.mark.parametrize(
    ("periods", "rows", "least"), [(2, 200, 0.99), (4, 200, 0.98), (4, 50, 0.98)]
)
def test_the_regressor_follows_a_wave(periods, rows, least):
    X = [[step * math.tau * periods / rows] for step in range(rows)]
    y = [math.sin(x) for [x] in X]
    assert mn.MLPRegressor().fit(X, y).score(X, y) > least


@pytest.mark.parametrize("seed", range(3))
def test_seven_readings_give_a_straight_line(seed):
    celsius, between = [-40, -10, 0, 8, 15, 22, 38], range(-40, 39)
    model = mn.MLPRegressor(seed=seed).fit([[c] for c in celsius], [1.8 * c + 32 for c in celsius])
    expected = [1.8 * c + 32 for c in between]
    assert model.predict([[c] for c in between]) == pytest.approx(expected, abs=5)


def test_a_crowded_table_is_not_overfitted():
    # The best possible R squared is 2 / 2.25 = 0.89; 24 rows must serve for 10 features.
    rng = random.Random(0)
    X = [[rng.gauss(0, 1) for _ in range(10)] for _ in range(224)]
    y = [row[0] - row[1] + rng.gauss(0, 0.5) for row in X]
    assert mn.MLPRegressor().fit(X[:24], y[:24]).score(X[24:], y[24:]) > 0.7


def test_weight_decay_leaves_room_for_a_clean_product_among_idle_features():
    rng = random.Random(0)
    X = [[rng.gauss(0, 1) for _ in range(12)] for _ in range(400)]
    y = [row[0] * row[1] for row in X]
    assert mn.MLPRegressor().fit(X[:300], y[:300]).score(X[300:], y[300:]) > 0.9


@pytest.mark.parametrize("rows", [2, 3, 4])
def test_a_line_through_very_few_rows_is_learned(rows):
    X, y = (values[:rows] for values in LINE)
    assert mn.MLPRegressor().fit(X, y).score(X, y) > 0.95


def test_units_are_spread_evenly_over_the_data():
    # The mean is 10 and the standard deviation 2, so the ends are 10 -+ 2 * 2.
    layer = spread_over([[8], [12]], mn.Layer([[0.3], [-2], [1], [4], [1]], [0] * 5, "tanh"))
    turns = sorted(-bias / weight for [weight], bias in zip(layer.weights, layer.biases))
    assert turns == pytest.approx([6, 8, 10, 12, 14])


@pytest.mark.parametrize("bits", [3, 4, 5])
def test_the_defaults_learn_parity(bits):
    X = list(itertools.product([0, 1], repeat=bits))
    y = [sum(row) % 2 for row in X]
    assert all(mn.MLPClassifier(seed=seed).fit(X, y).predict(X) == y for seed in range(3))


def test_plain_descent_on_a_wide_regressor_does_not_diverge():
    assert mn.MLPRegressor(100, optimizer="sgd", max_epochs=50).fit(*LINE).score(*LINE) > 0.5


def test_a_constant_target_is_predicted():
    assert mn.MLPRegressor().fit(LINE[0], [7] * 10).predict([[3]]) == pytest.approx([7], abs=0.01)


@pytest.mark.parametrize("rate", [100, 5, 1e300])
def test_divergence_names_the_epoch_and_suggests_a_lower_rate(rate):
    with pytest.raises(ValueError, match=r"epoch \d+.*lower learning_rate"):
        mn.MLPRegressor(optimizer="sgd", learning_rate=rate).fit(*LINE)


def test_divergence_in_the_last_update_counts_too():
    with pytest.raises(ValueError, match="diverged in epoch 1"):
        mn.MLPRegressor(optimizer="sgd", learning_rate=100, max_epochs=1).fit(*LINE)


@pytest.mark.parametrize("kind", [mn.MLPClassifier, mn.MLPRegressor])
def test_validation_rows_are_scored_after_each_epoch_and_steer_nothing(kind):
    model, losses = kind(standardize=False), []

    def score(*_):
        losses.append(model.network_.loss([[2, 2]], [[1]]))

    model.fit(GRID, XOR_Y, score, validation=([[2, 2]], [1]))
    assert model.training_.validation_history == pytest.approx(losses)
    assert model.network_ == kind(standardize=False).fit(GRID, XOR_Y).network_


def test_one_epoch_with_weight_decay_worked_by_hand():
    # The output is 2*3 + 1 = 7 for a target of 2, so the gradients are 15 and 5.
    plan = plan_with(weight_decay=0.5, max_epochs=1)
    network, run = train(UNIT, [[3]], [[2]], plan)
    assert network.layers[0].weights[0] == pytest.approx([2 * (1 - 0.1 * 0.5) - 0.1 * 15])
    assert network.layers[0].biases == pytest.approx([1 - 0.1 * 5])  # a bias does not decay
    assert run.history == [12.5]


def test_an_epoch_meets_every_row_once_and_each_batch_sees_the_new_weights():
    # With x = 0 only the bias moves: each of three batches halves its distance from 9.
    plan = plan_with(rate=0.5, batches=3, max_epochs=1)
    network, run = train(UNIT, [[0]] * 4, [[9]] * 4, plan)
    assert (network.layers[0].biases, run.updates) == ([8], 3)
    assert run.history == [(2 * 32 + 8 + 2) / 4]


def test_momentum_remembers_the_last_step():
    # Only the bias moves, from 1 towards 9: the gradients are -8, and then -7.2.
    network, _ = train(UNIT, [[0]], [[9]], plan_with(optimizer="momentum", max_epochs=2))
    assert network.layers[0].biases == pytest.approx([1 + 0.8 + 0.1 * (0.9 * 8 + 7.2)])


def test_adam_remembers_the_last_step():
    # The gradients are -8 and -7.9, and Adam's first step is one rate long.
    network, _ = train(UNIT, [[0]], [[9]], plan_with(optimizer="adam", max_epochs=2))
    mean, square = (0.9 * 0.8 + 0.79) / 0.19, (0.999 * 0.064 + 0.001 * 7.9**2) / 0.001999
    assert network.layers[0].biases == pytest.approx([1.1 + 0.1 * mean / math.sqrt(square)])


def test_the_rows_are_shuffled():
    plans = [plan_with(rate=0.01, batches=5, max_epochs=1, seed=seed) for seed in (1, 2)]
    X = [[n] for n in range(5)]
    one, other = (train(UNIT, X, X, plan)[0] for plan in plans)
    assert one != other


def watch(losses, plan=PLAN):
    schedule, seen = Schedule(plan, first_loss=1.0), []
    for loss in losses:
        schedule.record(loss)
        seen.append(round(schedule.rate, 3) if schedule.stop == "running" else schedule.stop)
    return seen


def test_a_stall_cuts_the_rate_and_a_second_ends_training():
    assert watch([0.5, 0.499, 0.498, 0.4, 0.4, 0.4]) == [0.1, 0.1, 0.02, 0.02, 0.02, "plateau"]


def test_a_regressor_that_short_steps_do_not_help_is_not_waited_for():
    plan = plan_with(hopeless_loss=0.45)
    assert watch([0.5] * 4, plan) == [0.1, 0.1, 0.02, "plateau"]
    assert watch([0.4] * 5, plan) == [0.1, 0.1, 0.02, 0.02, "plateau"]


def test_a_network_that_is_no_better_than_a_guess_gets_longer():
    assert watch([0.95] * 5) == [0.1, 0.1, 0.1, 0.1, 0.02]


def test_a_loss_under_the_tolerance_has_converged():
    assert watch([0.01, 0.009]) == [0.1, "converged"]


def test_a_loss_stuck_above_its_start_is_never_a_plateau():
    with pytest.raises(ValueError, match="diverged in epoch 9"):
        watch([3.0] * 9)


def test_the_same_network_can_be_run_for_a_fixed_number_of_epochs():
    model = mn.MLPClassifier(max_epochs=60, tolerance=0, patience=60, batch_size=1)
    run = model.fit(GRID, XOR_Y).training_
    assert (run.stop, run.epochs, run.updates) == ("max_epochs", 60, 240)


def test_measurements_are_not_taken_for_classes():
    with pytest.raises(ValueError, match="MLPRegressor"):
        mn.MLPClassifier().fit([[n] for n in range(30)], [n / 7 for n in range(30)])


def test_progress_is_half_the_tolerance_and_the_least_gain():
    assert watch([0.5, 0.494, 0.488]) == [0.1] * 3
    assert watch([0.5, 0.48, 0.46], plan_with(least_gain=0.1)) == [0.1, 0.1, 0.02]


def test_the_loss_is_judged_against_the_guess_in_its_own_units():
    plan = plan_with(baseline_loss=10)
    assert watch([8.9] * 3, plan) == [0.1, 0.1, 0.02]
    assert watch([9_999], plan) == [0.1]
    for loss in 10_001, math.nan:
        with pytest.raises(ValueError, match="diverged in epoch 1"):
            watch([loss], plan)
