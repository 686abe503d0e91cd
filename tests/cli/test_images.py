import json
import random
from pathlib import Path

import pytest

import minineuron as mn

DIGITS = mn.datasets.digits()
SEVEN = "#####\n....#\n...#.\n..#..\n..#..\n..#..\n"


def write_csv(X, y):
    lines = [[*(f"c{n}" for n in range(len(X[0]))), "label"], *([*x, c] for x, c in zip(X, y))]
    Path("rows.csv").write_text("".join(",".join(map(str, line)) + "\n" for line in lines))


@pytest.fixture(scope="module")
def model():
    return mn.MLPClassifier().fit(DIGITS.X, DIGITS.y)


def test_the_digits_score_96_percent_and_a_drawing_is_read(cli):
    facts = json.loads(cli("train", "digits", "--json", "--save", "m.json", "--svg", "m.svg")[1])
    wrong = round(450 * (1 - facts["test_score"]))
    assert facts["test_score"] >= 0.96 and f"{wrong} mistakes in 450" in Path("m.svg").read_text()
    Path("7.txt").write_text(SEVEN)
    output = cli("predict", "m.json", "--drawing", "7.txt")[1]
    assert "reads it as 7" in output and output.split("probability")[1].split()[0] == "7"


@pytest.mark.parametrize(("kind", "weights"), [("mlp", 1), ("perceptron", 1), ("lvq", 0)])
def test_a_file_of_pixels_is_shown_as_images(cli, kind, weights):
    write_csv(DIGITS.X[:120], DIGITS.y[:120])
    output = cli("train", "rows.csv", "--model", kind, "--max-epochs", 3)[1]
    assert "The rows" in output and " in 30 rows" in output and "regions" not in output
    assert output.count("\nWeights\n") == weights


@pytest.mark.parametrize("columns", [4, 9, 16, 64])
def test_a_table_is_images_only_if_a_width_is_given(cli, columns):
    rng = random.Random(0)
    write_csv([[rng.randrange(17) for _ in range(columns)] for _ in range(40)], "ab" * 20)
    assert "Decision regions" in cli("train", "rows.csv", "--save", "m.json")[1]
    assert "The rows" in cli("train", "rows.csv", "--width", int(columns**0.5))[1]
    assert "lines of 5" in cli("train", "rows.csv", "--width", 5)[2]
    Path("7.txt").write_text(SEVEN)
    assert "look like square images" in cli("predict", "m.json", "--drawing", "7.txt")[2]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be"])
def test_any_editors_file_gives_the_same_answer(cli, model, encoding):
    mn.save(model, "m.json")
    Path("plain.txt").write_text(SEVEN)
    Path("other.txt").write_bytes(SEVEN.replace("\n", " \r\n").encode(encoding))
    plain, other = (cli("predict", "m.json", "--drawing", f"{n}.txt") for n in ("plain", "other"))
    assert plain == other and "reads it as 7" in plain[1]


@pytest.mark.parametrize(("paper", "ink"), [(0, 1), (0, 255), (255, 0), (-1, 1)])
def test_a_drawing_takes_the_ink_and_paper_of_the_training_rows(cli, paper, ink):
    X = [[paper + (ink - paper) * pixel / 16 for pixel in row] for row in DIGITS.X[:400]]
    mn.save(mn.LVQ(max_epochs=2).fit(X, DIGITS.y[:400]), "m.json")
    Path("0.txt").write_text(".###.\n#...#\n#...#\n#...#\n#...#\n.###.")
    assert "reads it as 0" in cli("predict", "m.json", "--drawing", "0.txt")[1]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--drawing", "empty.txt"], "is empty"),
        (["--drawing", "absent.txt"], "Cannot read absent.txt"),
        (["--drawing", "m.json"], "several kinds of mark"),
        (["digits", "--drawing", "empty.txt"], "either"),
        ([], "either"),
        (["--drawing", "empty.txt", "--keep", "a"], "only --drawing"),
        (["empty.txt"], "Put --drawing before"),
    ],
)
def test_what_is_not_one_drawing_is_an_error(cli, model, arguments, words):
    mn.save(model, "m.json")
    Path("empty.txt").write_text("....\n....\n")
    status, _, errors = cli("predict", "m.json", *arguments)
    assert status == 2 and words in errors
