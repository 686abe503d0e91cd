import itertools
import math

import pytest
from helpers import GRID

import minineuron as mn

ADDER = [[0, 0], [0, 1], [0, 1], [1, 0]]  # the carry and the sum of two bits
SEGMENTS = "1111110 0110000 1101101 1111001 0110011 1011011 1011111 1110000 1111111 1111011"
ANGLES = [[step / 10] for step in range(63)]
ELLIPSE = [[1000 + 500 * math.cos(angle), math.sin(angle) / 100] for [angle] in ANGLES]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("activation", [None, "sigmoid"])
def test_the_8_3_8_encoder_is_learned(activation, seed):
    patterns = [[int(i == j) for i in range(8)] for j in range(8)]
    model = mn.MLPClassifier(3, activation, seed=seed).fit(patterns, patterns)
    assert model.predict(patterns) == patterns


@pytest.mark.parametrize("seed", range(5))
def test_a_seven_segment_display_is_learned(seed):
    digits = list(itertools.product([0, 1], repeat=4))[:10]
    segments = [list(map(int, digit)) for digit in SEGMENTS.split()]
    assert mn.MLPClassifier(seed=seed).fit(digits, segments).predict(digits) == segments


def test_each_output_has_its_own_probability_and_a_row_is_right_only_if_all_are():
    model = mn.MLPClassifier().fit(GRID, [[*row, 1] for row in ADDER])
    assert model.predict_proba([[1, 1]])[0] == pytest.approx([1, 0, 1], abs=0.1)
    assert model.score(GRID, [[0, 0, 1], [0, 1, 1], [0, 1, 1], [1, 1, 1]]) == 3 / 4
    assert (model.classes_, model.multilabel_) == ([0, 1, 2], True)


def test_each_target_is_scaled_and_scored_on_its_own():
    model = mn.MLPRegressor().fit(ANGLES, ELLIPSE)
    assert model.predict([[math.pi / 3]])[0] == pytest.approx([1250, 0.00866], rel=0.05)
    # One perfect output and one that is a constant's R squared of 0 make a half.
    assert model.score(ANGLES, [[x, 5] for x, _ in model.predict(ANGLES)]) == 0.5


def test_a_constant_output_does_not_spoil_the_score():
    Y = [[angle, 0.1] for [angle] in ANGLES]
    assert mn.MLPRegressor().fit(ANGLES, Y).score(ANGLES, Y) > 0.99


@pytest.mark.parametrize("kind", [mn.MLPClassifier, mn.MLPRegressor])
def test_rows_of_one_target_are_a_plain_list(kind):
    flat, column = (kind().fit(GRID, y) for y in ([0, 1, 1, 0], [[0], [1], [1], [0]]))
    assert column.predict(GRID) == flat.predict(GRID)


@pytest.mark.parametrize("kind", [mn.MLPClassifier, mn.MLPRegressor])
def test_several_outputs_are_validated_saved_and_exported(kind, tmp_path):
    model = kind(standardize=False).fit(GRID, ADDER, validation=(GRID[:2], ADDER[:2]))
    last = model.network_.loss(GRID[:2], ADDER[:2])
    assert model.training_.validation_history[-1] == pytest.approx(last)

    Y = [[a, b * (100 if kind is mn.MLPRegressor else 1)] for a, b in ADDER]
    model, scope = kind().fit(GRID, Y), {}
    mn.save(model, tmp_path / "model.json")
    assert mn.load(tmp_path / "model.json").predict(GRID) == model.predict(GRID)
    exec(mn.to_python(model), scope)
    for row, answer in zip(GRID, model.predict(GRID)):
        assert scope["predict"](row) == pytest.approx(answer)


@pytest.mark.parametrize(
    ("y", "message"),
    [
        ([[0, 1], [2, 0]], r"y\[1\]\[0\] .* is 2.* only 0s and 1s"),
        ([["a", "b"], ["b", "a"]], r"y\[0\]\[0\] .* is 'a'.* only 0s and 1s"),
        ([[0, 1], [1]], "Row 1 of y has 1 column.*, but row 0 has 2"),
        ([[0, 1], 1], r"y\[1\] .* must be a list"),
        ([[], []], "Row 0 of y is empty"),
        ([[0, 1]], "2 rows but y has 1"),
    ],
)
def test_bad_rows_of_targets_are_named(y, message):
    with pytest.raises(ValueError, match=message):
        mn.MLPClassifier().fit([[0], [1]], y)


@pytest.mark.parametrize("kind", [mn.MLPClassifier, mn.MLPRegressor])
def test_a_different_number_of_targets_is_an_error(kind):
    with pytest.raises(ValueError, match="1 target, but it must have 2"):
        kind().fit(GRID, ADDER).score(GRID, [0, 1, 1, 0])
    with pytest.raises(ValueError, match="2 targets, but it must have 1"):
        kind().fit(GRID, [0, 1, 1, 0], validation=(GRID, ADDER))
