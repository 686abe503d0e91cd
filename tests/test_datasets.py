import math
from collections import Counter

import pytest

from minineuron import datasets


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
