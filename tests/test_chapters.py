"""A chapter's own `train` gives the textbook's answer, by a short way through the source."""

import sys
from pathlib import Path

import pytest
from helpers import GRID, LI_HANG, MAZUR, flat

import minineuron as mn
from minineuron import adaline, descent, dual, hopfield, kernels, lvq, perceptron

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


def visited(action):
    """Return the package's files and functions that an action runs."""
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
