"""Columns that would give the answer away, and those that only look as if they would."""

import random

import pytest
from helpers import load

ROWS = 40
SORTED = ["p"] * 20 + ["q"] * 20
MIXED = list("pqqp") * 10
TREND = [n + n * 7 % 5 + 0.5 for n in range(ROWS)]


def is_kept(name, values, labels):
    rows = [f"{n % 7 / 2},{value},{label}" for n, (value, label) in enumerate(zip(values, labels))]
    return name in load("\n".join([f"a,{name},y", *rows])).feature_names


@pytest.mark.parametrize(
    ("name", "values", "labels"),
    [
        ("X", range(1, 41), SORTED),
        ("customer", range(1040, 1000, -1), SORTED),
        ("some deleted", [n for n in range(50) if n % 5], SORTED),
        ("shuffled", random.Random(0).sample(range(ROWS), ROWS), MIXED),
        ("year", range(1980, 2020), SORTED),
        ("rank", range(1, 41), sorted(random.Random(0).sample(range(9999), ROWS))),
        ("in tens", range(1000, 1400, 10), SORTED),
        ("one slip", [7 if n == 8 else n for n in range(ROWS)], SORTED),
        ("a subset", sorted(random.Random(0).sample(range(200), ROWS)), SORTED),
    ],
)
def test_a_row_counter_is_left_out_under_any_name(name, values, labels):
    assert not is_kept(name, values, labels)


@pytest.mark.parametrize(
    ("name", "values", "labels"),
    [
        ("harvest", range(1980, 2020), sorted(TREND)),
        ("day of trial", range(1, 41), MIXED),
        ("dose", range(1, 41), TREND),
        ("x", range(40), [2 * n + n % 3 / 4 for n in range(ROWS)]),
        ("income", range(10, 410, 10), SORTED),
    ],
)
def test_a_measurement_that_happens_to_be_in_order_is_kept(name, values, labels):
    assert is_kept(name, values, labels)


def one_hot(on="1", off="0"):
    rows = [[n / 4, n % 2, *(on if n % 3 == k else off for k in range(3))] for n in range(12)]
    return "\n".join(["size,odd,cod,eel,ray", *(",".join(map(str, row)) for row in rows)])


@pytest.mark.parametrize("spelling", [("1", "0"), ("1.0", "-1.0"), ("True", "False")])
def test_one_hot_columns_at_the_end_are_one_target(spelling):
    data = load(one_hot(*spelling))
    assert (data.feature_names, data.y) == (["size", "odd"], ["cod", "eel", "ray"] * 4)


def test_one_of_them_can_be_the_target_without_the_others():
    data = load(one_hot(), target="eel")
    assert (data.feature_names, data.y) == (["size", "odd"], [0, 1, 0] * 4)


def test_a_row_of_zeros_among_them_has_no_label():
    text = one_hot() + "\n" + one_hot().partition("\n")[2] + "\n9,1,0,0,0"
    assert load(text).y == ["cod", "eel", "ray"] * 8
