"""A chapter's own `train` gives the textbook's answer, by a short way through the source."""

import random
import sys
from pathlib import Path

import pytest
from helpers import GRID, LI_HANG, MAZUR, flat, may_not_converge

import minineuron as mn
from minineuron import adaline, backprop, descent, dual, hopfield, kernels, lvq, perceptron, som

BIPOLAR = [[1, 1], [1, -1], [-1, 1], [-1, -1]]


def test_the_perceptron_and_its_dual_on_li_hangs_example():
    assert perceptron.train(*LI_HANG) == ([1, 1], -3)
    assert dual.train(*LI_HANG, learning_rate=0.5) == ([1, 0, 2.5], -1.5)


def test_the_dual_learns_xor_with_a_nonlinear_kernel():
    y = [-1, 1, 1, -1]
    alphas, bias = dual.train(GRID, y, kernel=kernels.polynomial)
    for row, target in zip(kernels.gram_matrix(GRID, kernels.polynomial), y):
        assert target * (sum(a * t * k for a, t, k in zip(alphas, y, row)) + bias) > 0


def test_adaline_approaches_the_least_squares_line():
    # For OR on -1/+1, the normal equations give 0.5 for each weight and the bias.
    weights, bias = adaline.train(BIPOLAR, [1, 1, 1, -1], learning_rate=0.001, epochs=3000)
    assert [*weights, bias] == pytest.approx([0.5] * 3, abs=0.005)


def test_descent_takes_mazurs_step():
    hidden, _ = descent.train(MAZUR.layers, [[0.05, 0.10]], [[0.01, 0.99]], epochs=1)
    assert flat(hidden.weights) == pytest.approx(
        [0.149780716, 0.199561432, 0.249751144, 0.299502287]
    )


def test_hopfield_and_lvq():
    assert hopfield.recall(hopfield.hebb([[1, 1, 1], [-1, -1, -1]]), [1, -1, 1]) == [1, 1, 1]
    # The rate is 0.5 and then 0.25, so 0 goes to 2 and then to 2.5.
    assert lvq.train([[0], [10]], "ab", [[4]], "a", learning_rate=0.5, epochs=2) == [[2.5], [10]]


@pytest.mark.parametrize("train", [perceptron.train, dual.train, adaline.hebb])
def test_labels_of_0_and_1_are_refused(train):
    with pytest.raises(ValueError, match=r"y\[0\] is 0, but this rule needs targets of -1 and \+1"):
        train(GRID, [0, 0, 0, 1])


@pytest.mark.parametrize(
    ("output", "loss"), [("softmax", "squared_error"), ("tanh", "cross_entropy")]
)
def test_a_loss_that_does_not_suit_the_output_is_refused(output, loss):
    with pytest.raises(ValueError, match="needs"):
        descent.train(descent.random_layers([2, 2], output=output), [[0, 1]], [[0, 1]], loss=loss)


ONE_OUTPUT = descent.random_layers([2, 2, 1])


@pytest.mark.parametrize(
    ("train", "arguments", "message"),
    [
        (perceptron.train, [GRID, [1, -1, 1]], "4 rows but there are 3 targets"),
        (adaline.train, [[[1, 1], [1]], [1, -1]], r"lengths \[1, 2\]"),
        (adaline.train, [GRID, [1, -1, 1, 1], 0.1, 1, "step"], "'step', but it must be one of"),
        (lvq.train, [[[0, 0]], "a", GRID, "aa"], "4 rows but there are 2 targets"),
        (som.train, [GRID, GRID, som.neighbourhood(1, 2, 1)], "give 2 prototypes"),
        (descent.train, [ONE_OUTPUT, GRID, [0, 1, 1, 0]], r"Y\[0\] is 0, but it must be a list"),
        (descent.train, [ONE_OUTPUT, GRID, GRID], "a target for each of the network's outputs"),
        (descent.train, [ONE_OUTPUT, [[0, 0]], [[-1]]], "targets from 0 to 1"),
        (descent.train, [ONE_OUTPUT, [[0, 0]], [[1]], 1, 1, "cross-entropy"], "must be one of"),
        (descent.train, [descent.random_layers([2, 2, 1], "ReLU"), [[0, 0]], [[1]]], "'relu'"),
    ],
)
def test_a_beginners_slip_gets_a_plain_error(train, arguments, message):
    with pytest.raises(ValueError, match=message):
        train(*arguments)


def test_the_chapter_and_the_network_agree_that_a_sum_is_0():
    layers = [mn.Layer([[0.7, 0.1], [0.7, 0.1]], [-0.8, -0.8 - 1e-9], "step")]
    assert backprop.forward(layers, [[1, 1]])[1][-1] == [[1, 0]]
    assert mn.Network(layers).forward([1, 1]) == [1, 0]


def test_random_layers_give_net_inputs_as_large_as_the_inputs():
    first, last = descent.random_layers([50, 200, 3], "relu", "softmax", seed=1)
    assert mn.Network([first, last], "cross_entropy").sizes == [50, 200, 3]
    assert (first.activation, last.activation) == ("relu", "softmax")
    # For inputs of variance 1, a net input's variance is the sum of its squared weights.
    assert sum(w * w for w in flat(first.weights)) / 200 == pytest.approx(1, abs=0.05)
    assert descent.random_layers([2, 2]) == descent.random_layers([2, 2])
    assert descent.random_layers([2, 2]) != descent.random_layers([2, 2], seed=1)


# Each chapter's loop is written apart from its model's. They must agree away from the defaults too.

ROWS = [[0.5, -1.0], [1.5, 0.3], [-0.7, 0.9], [0.2, 0.4], [-1.1, -0.6]]
SIGNS = [1, -1, 1, -1, 1]


def assert_alike(trained, weights, bias):
    assert [*trained[0], trained[1]] == pytest.approx([*weights, bias], abs=1e-12)


@may_not_converge
def test_the_perceptron_and_its_dual_train_as_their_models_do():
    model = mn.Perceptron(learning_rate=0.3, max_epochs=2, keep="last").fit(ROWS, SIGNS)
    assert_alike(perceptron.train(ROWS, SIGNS, 0.3, 2), model.weights_, model.bias_)
    model = mn.DualPerceptron("rbf", gamma=1, learning_rate=0.3, max_epochs=2, keep="last")
    model.fit(ROWS, SIGNS)
    assert_alike(dual.train(ROWS, SIGNS, 0.3, 2, kernels.rbf), model.alphas_, model.bias_)


@may_not_converge
def test_hebb_and_adaline_train_as_their_models_do():
    model = mn.Hebb(learning_rate=0.3).fit(ROWS, SIGNS)
    assert_alike(adaline.hebb(ROWS, SIGNS, 0.3), model.weights_, model.bias_)
    model = mn.Adaline(learning_rate=0.3, max_epochs=3, activation="tanh").fit(ROWS, SIGNS)
    assert_alike(adaline.train(ROWS, SIGNS, 0.3, 3, "tanh"), model.weights_, model.bias_)


@pytest.mark.parametrize("loss", ["sum_of_squares", "cross_entropy"])
def test_descent_trains_as_a_network_steps(loss):
    network = mn.Network(descent.random_layers([2, 3, 1], "tanh"), loss)
    Y = [[1], [0], [1], [0], [1]]
    layers = descent.train(network.layers, ROWS, Y, 0.3, 2, loss)
    for x, target in list(zip(ROWS, Y)) * 2:
        network = network.step([x], [target], 0.3)
    assert tuple(layers) == network.layers


@may_not_converge
def test_hopfield_recalls_as_its_model_does_however_many_sweeps_it_takes():
    rng, most_sweeps = random.Random(0), 0
    for _ in range(20):
        *patterns, cue = ([rng.choice([-1, 1]) for _ in range(16)] for _ in range(4))
        model = mn.Hopfield(order=list(range(16))).fit(patterns)
        assert hopfield.recall(hopfield.hebb(patterns), cue) == model.recall(cue)
        most_sweeps = max([most_sweeps, *(step.sweep for step in model.steps(cue))])
    assert most_sweeps >= 2  # a unit flipped in a second sweep


def test_the_map_and_lvq_lower_their_rates_as_their_models_do():
    # The rate is 0.5 and then 0.25, so 0 goes to 2 and then to 2.5.
    alone = som.neighbourhood(1, 2, radius=0)
    assert som.train([[0], [10]], [[4]], alone, learning_rate=0.5, epochs=2) == [[2.5], [10]]
    # A model's rate falls at each row, and a chapter's at each epoch: for one row, the same.
    start = {"prototypes": [[0, 1], [3, 0]], "learning_rate": 0.3, "standardize": False}
    model = mn.SOM(1, 2, "online", 3, radius=0, **start).fit([[1, 2]])
    assert flat(som.train(start["prototypes"], [[1, 2]], alone, 0.3, 3)) == pytest.approx(
        flat(model.prototypes_[0])
    )
    model = mn.LVQ(max_epochs=1, prototype_labels=[1, -1], order="sweep", decay=1, **start)
    assert flat(lvq.train(start["prototypes"], [1, -1], ROWS, SIGNS, 0.3, 1)) == pytest.approx(
        flat(model.fit(ROWS, SIGNS).prototypes_)
    )


def visited(action):
    """Return the files and functions that an action runs, apart from appendices and checks."""
    seen, home = set(), Path(mn.__file__).parent

    def note(frame, event, _):
        code = frame.f_code
        if event == "call" and home in Path(code.co_filename).parents and code.co_name[0] != "<":
            seen.add((code.co_filename, code.co_name))

    sys.setprofile(note)
    try:
        action()
    finally:
        sys.setprofile(None)
    seen = {place for place in seen if Path(place[0]).stem not in ("quick_forms", "rounding")}
    seen = {place for place in seen if not place[1].startswith("check_")}
    return {file for file, _ in seen}, seen


def test_a_reader_can_follow_a_step_through_a_few_files():
    files, functions = visited(lambda: perceptron.train(*LI_HANG))
    assert len(files) <= 3 and len(functions) < 10
    layers = MAZUR.layers
    files, functions = visited(lambda: descent.train(layers, [[0, 1]], [[0, 1]], epochs=1))
    assert len(files) <= 5 and len(functions) <= 24


@pytest.mark.parametrize(
    ("model", "chapter", "rule"),
    [
        (mn.Perceptron(), "perceptron", "update"),
        (mn.MulticlassPerceptron(), "perceptron", "multiclass_errors"),
        (mn.DualPerceptron(), "dual", "update"),
        (mn.Adaline(max_epochs=1), "adaline", "error_signal"),
        (mn.MLPClassifier(max_epochs=1), "backprop", "hidden_deltas"),
        (mn.SOM(1, 2, "online"), "som", "online_step"),
        (mn.LVQ(), "lvq", "move"),
    ],
)
def test_fit_runs_the_chapters_own_rule(model, chapter, rule):
    assert (getattr(mn, chapter).__file__, rule) in visited(lambda: model.fit(*LI_HANG))[1]
