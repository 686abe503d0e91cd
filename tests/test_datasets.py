import math
import random
from collections import Counter

import pytest

from minineuron import MLPClassifier, datasets
from minineuron.datasets.drawings import image_side


def test_iris_has_fishers_values():
    iris = datasets.iris()
    assert Counter(iris.y) == {"setosa": 50, "versicolor": 50, "virginica": 50}
    assert [sum(column) for column in zip(*iris.X)] == pytest.approx([876.5, 458.6, 563.7, 179.9])
    assert iris.X[34] == [4.9, 3.1, 1.5, 0.2]  # a row that the UCI copy has wrong


def test_the_planes_are_two_slabs_turned_45_degrees():
    data = datasets.planes()
    for (_, b, c), sign in zip(data.X, data.y):
        assert round((c - b) / math.sqrt(2)) in (range(20, 30) if sign > 0 else range(1, 11))


def test_the_bands_have_fifty_strays():
    data = datasets.noisy_bands()
    kinds = Counter((sign, (b - a) / math.sqrt(2) > 17) for (a, b), sign in zip(data.X, data.y))
    assert kinds == {(1, False): 500, (-1, True): 500, (1, True): 50}


def test_each_spiral_makes_two_full_turns():
    arm = datasets.spirals().X[::2]
    assert len(arm) == 100
    assert arm[0] == [0.5, 0.0]
    assert arm[50] == pytest.approx([2.5, 0.0])  # halfway: one turn, and two units further out


@pytest.mark.parametrize("make", [datasets.moons, datasets.circles, datasets.planes])
def test_the_seed_decides_the_rows(make):
    assert make(seed=1) == make(seed=1) != make(seed=2)


def test_the_gates_are_their_truth_tables():
    for name, rule in ("and", min), ("or", max):
        data, negated = datasets.gate(name), datasets.gate(f"n{name}")
        assert data.y == [rule(row) for row in data.X] == [1 - label for label in negated.y]


def test_the_digits_are_scikit_learns():
    theirs, ours = pytest.importorskip("sklearn.datasets").load_digits(), datasets.digits()
    assert (ours.X, ours.y) == (theirs.data.tolist(), theirs.target.tolist())


TYPED = """
.###. ..#.. .###. ####. #..#. ##### ..##. ##### .###. .###.
#...# .##.. #...# ....# #..#. #.... .#... ....# #...# #...#
#...# ..#.. ....# ....# #..#. ####. #.... ...#. #...# #...#
#...# ..#.. ...#. .###. ##### ....# ####. ...#. .###. .####
#...# ..#.. ..#.. ....# ...#. ....# #...# ..#.. #...# ....#
#...# ..#.. .#... ....# ...#. #...# #...# ..#.. #...# ....#
.###. ..#.. ##### ####. ...#. .###. .###. ..#.. .###. .###.
"""
DRAWINGS = ["\n".join(lines) for lines in zip(*map(str.split, TYPED.strip().split("\n")))]


@pytest.mark.parametrize("times", [1, 3])
def test_nine_plain_drawings_in_ten_are_read(times):
    digits = datasets.digits()
    larger = [
        "".join(("".join(mark * times for mark in line) + "\n") * times for line in text.split())
        for text in DRAWINGS
    ]
    model = MLPClassifier().fit(digits.X, digits.y)
    assert model.score(list(map(datasets.drawing, larger)), range(10)) >= 0.9


@pytest.mark.parametrize(
    "retyped",
    [
        lambda text: "..........\n" + text.replace("\n", "...\n") + "\n\n.....",
        lambda text: text.replace(".", " ").replace("#", "*"),
        lambda text: " ".join(text),
        lambda text: "\ufeff" + text.replace("...", "…").replace("\n", "\r\n"),
    ],
)
def test_margins_and_marks_make_no_difference(retyped):
    assert datasets.drawing(retyped(DRAWINGS[2])) == datasets.drawing(DRAWINGS[2])


def test_at_mnists_size_a_digit_has_its_margin_and_its_ink_is_centred():
    row = datasets.drawing(DRAWINGS[7], size=28)
    assert (len(row), max(row)) == (784, 1)
    assert 18 <= len({pixel // 28 for pixel in range(784) if row[pixel]}) <= 21
    for place in (lambda pixel: pixel // 28), (lambda pixel: pixel % 28):
        middle = sum(place(pixel) * row[pixel] for pixel in range(784)) / sum(row)
        assert middle == pytest.approx(13.5, abs=0.6)


@pytest.mark.parametrize(
    ("text", "message"),
    [("", "empty"), ("7", "too short"), ("01\n10\n01", "kinds of mark"), (["#"], "Give its text")],
)
def test_what_is_no_drawing_is_an_error(text, message):
    with pytest.raises(ValueError, match=message):
        datasets.drawing(text)


def test_patterns_must_be_alike():
    with pytest.raises(ValueError, match="same size"):
        datasets.patterns("## ##\n#. #")


def test_neither_a_smooth_signal_nor_repeated_readings_are_images():
    assert image_side(datasets.digits().X) == 8
    assert image_side([[math.sin(n / 9 + shift) for n in range(64)] for shift in range(9)]) is None
    assert image_side([[3, 90, 1, 40, 7, 0, 65, 12] * 8]) is None


def test_days_of_temperatures_are_smooth_both_ways_but_have_no_paper():
    rng = random.Random(0)
    day = [5 * math.sin(math.tau * hour / 8) for hour in range(8)]
    weeks = [[15 + t + rng.gauss(0, 0.3) for t in day * 8] for _ in range(50)]
    assert image_side(weeks) is None
    assert image_side([[max(15.0, t) for t in week] for week in weeks]) == 8
