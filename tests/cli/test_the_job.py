"""What `train` and `explain` take a file to be asking for."""

import argparse
import itertools
import json
import statistics
from pathlib import Path

import pytest

import minineuron as mn
from minineuron.cli.reading import add_data
from minineuron.cli.target import add_columns, read_exercise


def write(header, rows):
    Path("d.csv").write_text("\n".join([header, *(",".join(map(str, row)) for row in rows)]))
    return "d.csv"


@pytest.fixture
def train(cli):
    return lambda *arguments: json.loads(cli("train", *arguments, "--json", "--max-epochs", 2)[1])


@pytest.mark.parametrize(
    ("name", "targets", "job", "other"),
    [
        ("y", [-40, 14, 32, 46, 59, 72, 100], "regression", "classify"),
        ("y", [3 + n % 18 for n in range(90)], "regression", "classify"),
        ("y", [10 * (n % 8) for n in range(40)], "regression", "classify"),
        ("y", [n % 10 for n in range(40)], "classification", "regress"),
        ("y", [0, 1, 2], "classification", "regress"),
        ("class", [n % 26 for n in range(78)], "classification", "regress"),
    ],
)
def test_the_first_line_says_what_whole_numbers_are_taken_for(cli, name, targets, job, other):
    file = write(f"x,{name}", [[n / 4, target] for n, target in enumerate(targets)])
    first = cli("train", file, "--max-epochs", 2)[1].splitlines()[0]
    assert f"This is {job};" in first
    assert first.endswith(f"--task {other}")


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("letter,a,b", lambda n: [chr(65 + n % 26), n / 4, n % 3]),
        ("a,Label,b", lambda n: [n / 4, n % 2, n % 3]),
        ("party,a,c,d,b", lambda n: ["DR"[n % 2], *("yn"[n // k % 2] for k in (2, 3, 5, 7))]),
    ],
)
def test_a_column_that_is_plainly_the_label_is_asked_about(cli, header, row):
    status, _, err = cli("train", write(header, map(row, range(78))))
    assert status == 2
    assert err.endswith("or 'b'.\n")


def test_a_category_in_front_of_a_class_is_not(train):
    assert (
        train(write("state,a,b", [[f"s{n % 25}", n / 4, n % 2] for n in range(75)]))["rows"] == 75
    )


def test_a_complete_truth_table_is_learned_whole_unless_a_test_is_asked_for(train):
    rows = [[*bits, bits.count("T") % 2] for bits in itertools.product("TF", repeat=4)]
    assert train(write("a,b,c,d,odd", rows))["test_score"] is None
    assert train("d.csv", "--test-size", 0.25)["test_score"] is not None
    assert train(write("a,b,c,d,odd", rows[1:]))["test_score"] is not None


def test_one_hot_columns_can_be_named_as_the_target(train, cli):
    file = write("p,q,a", [[n % 2, 1 - n % 2, n / 4] for n in range(12)])
    assert train(file, "--target", "p,q")["features"] == ["a"]
    assert "not one-hot" in cli("train", file, "--target", "p,a")[2]


def test_the_outputs_of_a_half_adder_are_not_one_hot(train, cli):
    rows = [[a, b, a ^ b, a & b] for a in (0, 1) for b in (0, 1)]
    for copies in 1, 10:
        file = write("a,b,sum,carry", rows * copies)
        assert "not one-hot" in cli("train", file, "--target", "sum,carry")[2]
        assert train(file)["rows"] == 4 * copies


def test_an_arff_target_is_what_the_file_declares(train):
    for declared, task in ("numeric", "regress"), ("{0,1,2}", "classify"):
        top = f"@relation r\n@attribute x real\n@attribute y {declared}\n@data"
        assert train(write(top, [[n / 4, n % 3] for n in range(12)]))["task"] == task


def test_a_date_at_the_end_is_asked_about(cli):
    file = write("x,sold", [[n / 4, f"2024-01-{n:02}"] for n in range(1, 30)])
    assert "'sold', holds dates" in cli("train", file)[2]
    assert "'sold' holds dates" in cli("train", file, "--target", "sold")[2]


def test_the_median_comes_from_the_training_rows_alone(train):
    sizes, y = ["NA", *(n * n for n in range(1, 40))], [n % 2 for n in range(40)]
    assert train(write("size,y", zip(sizes, y)), "--save", "m.json")["rows"] == 40
    training = mn.train_test_split([[n] for n in range(40)], y)[0]
    median = statistics.median(n * n for [n] in training if n)
    assert mn.storage.load_with_coding("m.json")[1].columns[0].median == median != 20 * 20
    assert train("d.csv", "--missing", "drop")["rows"] == 39


def test_options_work_on_a_bundled_set_as_on_a_file(train):
    facts = train("and", "--target", "x1", "--categories", "class")
    assert facts["features"] == ["x2", "class=0", "class=1"]


@pytest.fixture
def exercise(tmp_path):
    def read(text, *arguments, labelled=True):
        (path := tmp_path / "e.csv").write_text(text)
        parser = argparse.ArgumentParser()
        add_columns(parser)
        add_data(parser)
        found = read_exercise(parser.parse_args([str(path), *arguments]), labelled)
        return found.data.X, found.targets

    return read


def test_an_exercise_is_taken_as_typed(exercise):
    assert exercise("1,0,1") == ([[1, 0]], [[1]])
    assert exercise("1,1,0.5\n0,2,0.25\n1,3,2") == ([[1, 1], [0, 2], [1, 3]], [[0.5, 0.25, 2]])
    assert exercise("x,s,t\n1,0,1\n2,,0\n3,1,0", "--target", "s,t") == (
        [[1], [3]],
        [[0, 1], [1, 0]],
    )
    assert exercise("1,-1\n1,1", labelled=False) == ([[1, -1], [1, 1]], [])
    assert exercise("1/2,-1/4,+\n1,0,-") == ([[0.5, -0.25], [1, 0]], [["+", "-"]])


@pytest.mark.parametrize("letters", ["TLXO", "ABCDEFGHIJKLMNOPQRSTUVWXYZ"])
def test_each_row_of_a_small_table_of_pixels_may_be_a_class_of_its_own(cli, letters):
    write("p1,p2,p3,p4,p5,letter", [[*f"{n:05b}", letter] for n, letter in enumerate(letters)])
    status, output, _ = cli("train", "d.csv")
    assert status == 0 and f"{len(letters)} rows, {len(letters)} classes" in output
