"""`train` says why a result is poor, and the options that it suggests work as they are typed."""

import json
import random
import re
from pathlib import Path

import pytest


def write(name, rows):
    Path(name).write_text("\n".join(",".join(map(str, row)) for row in rows), encoding="utf-8")


@pytest.fixture
def train(cli):
    rng = random.Random(0)
    X = [[round(rng.random(), 4) for _ in range(3)] for _ in range(1000)]
    write("rare.csv", [[*x[:2], x[0] > 0.8 and x[2] < 0.3] for x in X])
    return lambda *arguments: json.loads(cli("train", *arguments, "--json")[1])


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("spirals", "too few units"),
        ("xor --hidden 1", "too few units"),
        ("xor --hidden 2 --seed 13", "local minimum"),
        ("circles --max-epochs 1", "setting"),
        ("circles --hidden 1 --seed 3", "too few units"),
        ("circles --hidden 1 --test-size 0", "too few units"),
        ("rare.csv", "rare class"),
    ],
)
def test_the_suggested_options_give_the_stated_score(train, command, cause):
    before = train(*command.split())
    assert before["diagnosis"]["cause"] == cause
    advice = re.search(r"Try (--.*?): that scores (\S+)", before["diagnosis"]["advice"])
    after = train(*command.split(), *advice[1].split())
    score = "test_score" if before["test_score"] else "train_score"
    assert f"{after[score]:.3f}" == advice[2]
    if cause == "rare class":
        assert before["recall"]["True"] < 0.5 < after["recall"]["True"]
    else:
        assert after[score] > before[score]


def test_advice_to_leave_an_option_out_gives_the_stated_score(train):
    advice = train("circles", "--activation", "identity")["diagnosis"]["advice"]
    assert f"without --activation: that scores {train('circles')['test_score']:.3f}" in advice


def test_a_good_result_and_other_models_get_no_advice(train):
    assert train("iris")["diagnosis"] is train("xor", "--model", "lvq")["diagnosis"] is None


def test_an_outlier_is_named_by_its_column_and_line_and_emptying_it_works(cli, train):
    rows = [[step * 37 % 200 / 200, "ab"[step * 37 % 200 >= 100]] for step in range(200)]
    write("d.csv", [["depth", "kind"], *rows[:50], [], [9999, "b"], *rows[50:]])
    assert "'depth' on line 53 is 9999" in cli("train", "d.csv")[1]
    write("d.csv", [["depth", "kind"], *rows[:50], [], ["", "b"], *rows[50:]])
    assert train("d.csv")["test_score"] > 0.9


def test_two_bad_settings_are_not_blamed_on_the_data(cli):
    output = " ".join(cli("train", "circles", "--hidden", 1, "--activation", "identity")[1].split())
    assert "default settings. Try without --hidden and --activation:" in output


def test_a_class_with_no_test_row_is_named(cli):
    rng = random.Random(0)
    labels = ["a"] * 186 + ["b"] * 13 + ["c"]
    Path("rare.csv").write_text("x,y\n" + "".join(f"{rng.random()},{y}\n" for y in labels))
    output = cli("train", "rare.csv")[1]
    assert "none of their rows was held back: c." in output
