"""Columns that would give the answer away, and those that only look as if they would."""

import random

import pytest
from helpers import load
from hypothesis import given
from hypothesis import strategies as st

ROWS = 40
SORTED = ["p"] * 20 + ["q"] * 20
MIXED = list("pqqp") * 10
TREND = [n + n * 7 % 5 + 0.5 for n in range(ROWS)]


def is_kept(name, values, labels):
    """Say whether a column is used, having checked that the order of the rows has no say in it."""
    rows = [f"{n % 7 / 2},{value},{label}" for n, (value, label) in enumerate(zip(values, labels))]
    orders = [rows, rows[::-1], *(random.Random(seed).sample(rows, len(rows)) for seed in range(3))]
    [answer] = {name in load("\n".join([f"a,{name},y", *order])).feature_names for order in orders}
    return answer


@pytest.mark.parametrize(
    ("name", "values", "labels"),
    [
        ("X", range(1, 41), SORTED),
        ("customer", range(1040, 1000, -1), SORTED),
        ("some deleted", [n for n in range(50) if n % 5], SORTED),
        ("shuffled", random.Random(0).sample(range(ROWS), ROWS), MIXED),
        ("rank", range(1, 41), sorted(random.Random(0).sample(range(9999), ROWS))),
        ("a block deleted", [*range(20), *range(100, 120)], SORTED),
        ("Patient No", range(1000, 2480, 37), SORTED),
        ("SampleNumber", range(1000, 2480, 37), SORTED),
        ("item_key", range(1000, 2480, 37), TREND),
        ("one slip", [7 if n == 8 else n for n in range(ROWS)], SORTED),
        ("one deleted", [*range(5), *range(6, 12)], SORTED[15:]),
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
        ("year", range(1980, 2020), SORTED),
        ("wavelength", range(400, 800, 10), SORTED),
        ("score", sorted(random.Random(0).sample(range(80), ROWS)), SORTED),
        ("temperature", range(-5, 35), SORTED),
        ("room number", [n // 2 for n in range(ROWS)], SORTED),
        ("Mach number", TREND, SORTED),
        ("casino", range(1000, 2480, 37), SORTED),
        ("hours", range(1, 41), SORTED),
        ("visits", sorted(random.Random(0).choices(range(ROWS), k=ROWS)), SORTED),
    ],
)
def test_a_measurement_that_happens_to_be_in_order_is_kept(name, values, labels):
    assert is_kept(name, values, labels)


COLUMNS = [  # each makes the cell of row n. Some change their nature late in a long file.
    lambda n, r: n,
    lambda n, r: n + n // 9,
    lambda n, r: 3 * n + r.randrange(3),
    lambda n, r: 1900 + n,
    lambda n, r: r.randrange(40),
    lambda n, r: n if n < 110 else n + 0.5,
    lambda n, r: n if n < 110 else f"PC {n}",
    lambda n, r: n if n > 60 else "",
    lambda n, r: r.choice(["red", "Red", "blue"]),
    lambda n, r: f"{1900 + n}-01-01",
]


@given(
    st.lists(st.sampled_from(COLUMNS), min_size=1, max_size=3),
    st.sampled_from(["x", "id", "day", "NO"]),
    st.sampled_from([lambda n: "pq"[n > 5], lambda n: n * n // 50 + 0.5]),
    st.sampled_from([12, 40, 150]),
    st.integers(0, 99),
)
def test_the_order_of_the_rows_never_changes_the_columns(columns, name, label, size, seed):
    r = random.Random(seed)
    header = ",".join([name, *"bc"[: len(columns) - 1], "noise", "y"])
    cells = [[*(make(n, r) for make in columns), r.random(), label(n)] for n in range(size)]
    rows = [",".join(map(str, row)) for row in cells]
    orders = rows, rows[::-1], sorted(rows), r.sample(rows, size)
    assert len({tuple(load("\n".join([header, *order])).feature_names) for order in orders}) == 1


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


def test_no_beside_yes_is_an_answer_and_not_a_number():
    rows = "".join(f"{900 - 7 * n},{100 + 9 * n},{label}\n" for n, label in enumerate(SORTED))
    assert load("votes_yes,votes_no,y\n" + rows).feature_names == ["votes_yes", "votes_no"]
