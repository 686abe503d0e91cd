import json
import os
import random
import re
from pathlib import Path

import pytest

import minineuron as mn


def write(header, row, rows=40):
    Path("d.csv").write_text("\n".join([header, *map(row, range(rows))]), encoding="utf-8")
    return "d.csv"


@pytest.mark.parametrize("model", ["mlp", "perceptron", "dual", "lvq"])
def test_the_report_has_every_part(cli, model):
    status, out, _ = cli("train", "iris", "--model", model, "--max-epochs", 20, "--svg", "a.svg")
    assert status == 0
    assert re.match("Target: species .*--target", out)
    assert re.search(r"test +3\d/38 = 0\.\d\d\d +1[23]/38 = 0\.3\d\d", out)
    for part in (
        "150 rows",
        "Confusion matrix",
        "Learning curve",
        "Decision regions",
        "..o.. setosa",
    ):
        assert part in out
    assert "petal_width" in Path("a.svg").read_text()


def test_json_is_the_only_output_and_a_tiny_set_is_not_split(cli):
    facts = json.loads(cli("train", "xor", "--json")[1])
    expected = {"rows": 4, "features": ["x1", "x2"], "train_score": 1, "test_score": None}
    assert expected.items() <= facts.items()
    assert (facts["stop"], facts["train_baseline"]) == ("converged", 0.5)


def test_uneven_classes_get_a_recall_each(cli):
    # A quarter of each class is held back: 8 of 32, and 2 of 8. Nothing tells the classes apart.
    file = write("a,y", lambda n: f"{n // 5 % 2},{'ill' if n % 5 == 0 else 'well'}")
    assert json.loads(cli("train", file, "--json")[1])["recall"] == {"ill": 0, "well": 1}
    assert re.search("Recall.*\nill +0/2 = 0.000\nwell +8/8 = 1.000", cli("train", file)[1])
    assert json.loads(cli("train", "iris", "--json")[1])["recall"] is None


@pytest.mark.parametrize(("power", "straight"), [(1, True), (2, False)])
def test_a_regressor_says_when_it_uses_its_line_alone(cli, power, straight):
    rng = random.Random(0)
    file = write("a,y", lambda n: f"{n / 10},{(n / 10 - 5) ** power + rng.gauss(0, 1)}", rows=100)
    out = cli("train", file)[1]
    assert "plus a straight line" in out
    assert ("uses the line alone" in out) == straight


def test_one_test_row_has_no_r_squared(cli):
    file = write("a,y", lambda n: f"{n / 3},{n / 7}")
    assert json.loads(cli("train", file, "--test-size", 0.01, "--json")[1])["test_score"] is None
    assert "no R squared" in cli("train", file, "--test-size", 0.01)[1]


def test_scaling_is_learned_without_the_test_rows(cli):
    cli("train", write("a,y", lambda n: f"{n * n},{n % 2}"), "--save", "m.json")
    X_train = mn.train_test_split([[n * n] for n in range(40)], [n % 2 for n in range(40)])[0]
    assert mn.load("m.json").inputs_.scaler.means == [sum(x for [x] in X_train) / 30]


def test_a_perceptron_that_stops_short_is_explained(cli):
    assert "Not separable" in cli("train", "xor", "--model", "perceptron")[1]
    assert (
        "Separable, with" in cli("train", "planes", "--model", "perceptron", "--max-epochs", 1)[1]
    )


@pytest.mark.parametrize("target", [lambda n: n % 5 / 2, lambda n: 3 * n])
def test_measurements_are_regressed_unless_told_otherwise(cli, target):
    file = write("a,y", lambda n: f"{n},{target(n)}")
    out = cli("train", file, "--max-epochs", 3)[1]
    assert "regression" in out.splitlines()[0]
    assert "R squared" in out
    assert (
        '"task": "classify"'
        in cli("train", file, "--task", "classify", "--json", "--max-epochs", 3)[1]
    )


@pytest.mark.parametrize(
    ("last", "doubt"),
    [
        (lambda n: n * 7, "a measurement"),
        (lambda n: 2007 + n % 3, "a year"),
        (lambda n: f"remark {n}", "free text"),
        (lambda n: "ok" * (n < 3), "mostly empty"),
        (lambda n: "checked", "only one class"),
    ],
)
def test_a_doubtful_last_column_is_never_assumed(cli, last, doubt):
    file = write("kind,size,last", lambda n: f"{n % 2},{n / 3},{last(n)}")
    status, out, err = cli("train", file)
    assert (status, out) == (2, "")
    assert re.search(f"{doubt}.*--target NAME. Candidates: 'kind'.* or 'last'", err)
    assert cli("train", file, "--target", "KIND")[1].startswith("Target: kind.")


def test_a_map_needs_no_label_and_shows_one_if_there_is_one(cli):
    file = write("a,b", lambda n: f"{n / 3},{n / 7}")
    facts = json.loads(cli("train", file, "--model", "som", "--json")[1])
    assert (facts["target"], facts["features"]) == (None, ["a", "b"])
    assert "U-matrix" in cli("train", file, "--target", "none", "--rows", 3)[1]
    assert "Labels on the map" in cli("train", "iris", "--model", "som")[1]


def test_notes_go_to_standard_error(cli):
    _, out, err = cli("train", write("id,a,y", lambda n: f"{n},{n % 7},{n % 2}"))
    assert "Left out the column 'id'" in err
    assert "Left out" not in out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("absent.csv", "no file 'absent.csv'.*iris"),
        (".", "Cannot read"),
        ("iris --target colour", "The columns are: sepal_length"),
        ("iris --kernel rbf", "--kernel is not a setting of --model mlp"),
        ("iris --task regress", "holds text"),
        ("moons --target x1 --model lvq", "predicts classes"),
        ("iris --target none --model lvq", "needs a target"),
        ("iris --test-size 2", "between 0 and 1"),
        ("iris --save nowhere/m.json", "folder that exists"),
        ("iris --save a --svg ./a", "overwrite another output"),
    ],
)
def test_bad_input_gets_one_message_and_status_2(cli, arguments, message):
    status, _, err = cli("train", *arguments.split())
    assert status == 2
    assert re.fullmatch(f"error: .*{message}.*\n", err)


@pytest.mark.parametrize("option", ["--save", "--svg"])
def test_no_output_overwrites_the_input_under_any_name(cli, option):
    before = Path(write("a,y", lambda n: f"{n},{n % 2}")).read_bytes()
    os.link("d.csv", "same.csv")
    assert cli("train", "d.csv", option, "same.csv")[0] == 2
    assert Path("d.csv").read_bytes() == before


def test_no_control_code_passes_from_a_file_to_the_terminal(cli):
    file = write("\x1b[2Ja,k\x07,\x9by", lambda n: f"{n},\x1b{n % 3}k,\x1b[31m{n % 2}\u202e")
    runs = [
        cli("train", file, "--model", "perceptron", "--save", "m.json"),
        cli("train", file, "--target", "z"),
        cli("predict", "m.json", file),
        cli("explain", file),
        cli("export", "m.json"),
    ]
    assert [status for status, _, _ in runs] == [0, 2, 0, 0, 0]
    assert all((out + err).replace("\n", "").isprintable() for _, out, err in runs)


def test_too_many_classes_to_draw_still_get_a_score(cli):
    file = write("a,y", lambda n: f"{n % 30},k{n % 30}", rows=120)
    assert "/30 = " in cli("train", file, "--model", "lvq")[1]
    assert "Leave out --svg" in cli("train", file, "--svg", "a.svg")[2]
