from pathlib import Path

import pytest
from helpers import AND_Y, GRID

import minineuron as mn


@pytest.fixture
def predict(cli):
    """Train on fruit that is ripe when it is large and red. Return a way to predict on text."""
    rows = [(n, n % 9, ["red", "green"][n % 2]) for n in range(60)]
    lines = [f"{n},{size},{c},{'yes' if size > 3 and c == 'red' else 'no'}" for n, size, c in rows]
    Path("fruit.csv").write_text("\n".join(["id,size,colour,ripe", *lines]))
    cli("train", "fruit.csv", "--save", "m.json")

    def run(text, *options):
        Path("new.csv").write_text(text)
        return cli("predict", "m.json", "new.csv", *options)

    return run


@pytest.mark.parametrize(
    "text",
    [
        "size,colour\n8,red\n8,green",
        "COLOUR;note;Size\nred;a;8,0\ngreen;b;8,0",
        "id,size,colour,ripe\n1,8,red,\n2,8,green,",
    ],
)
def test_columns_are_matched_by_name(predict, text):
    assert predict(text)[:2] == (0, "prediction\nyes\nno\n")


@pytest.mark.parametrize("text", ["8,red", "1,8,red", "1,8,red,no"])
def test_without_a_header_they_are_matched_by_position_with_a_note(predict, text):
    _, out, err = predict(text)
    assert out == "yes\n"
    assert "by position" in err


def test_a_row_that_cannot_be_predicted_keeps_its_line(predict):
    status, out, err = predict("size,colour\nNA,red\n8,blue\n,\n\n8,red\n,\n")
    assert (status, out) == (0, 'prediction\n""\n""\n""\nyes\n')
    assert "'size' is missing: lines 2, 4" in err
    assert "not seen in training ('blue'): line 3" in err


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("size,shade\n8,red", "needs the columns 'colour'"),
        ("8\n9", "has 1 column, but the model needs 2"),
        ("size,colour\nbig,red", "Line 2, column 'size'"),
    ],
)
def test_a_file_that_does_not_fit_is_an_error(predict, text, message):
    status, out, err = predict(text)
    assert (status, out) == (2, "")
    assert message in err


def test_output_goes_to_a_file_but_never_over_an_input(predict, cli):
    assert predict("8,red", "--output", "out.csv")[1] == ""
    assert Path("out.csv").read_text() == "yes\n"
    assert [predict("8,red", "--output", name)[0] for name in ("new.csv", "m.json")] == [2, 2]
    assert cli("export", "m.json", "--output", "m.json")[0] == 2


@pytest.mark.parametrize(
    ("y", "lines"),
    [(["=1+1", "@a", "-1", "-a"], "'=1+1 '@a -1 '-a"), ([-1, 1, 1, -1], "-1 1 1 -1")],
)
def test_a_label_is_never_a_formula(cli, y, lines):
    mn.save(mn.LVQ().fit(GRID, y), "m.json")
    Path("new.csv").write_text("0,0\n0,1\n1,0\n1,1")
    assert cli("predict", "m.json", "new.csv")[1].split() == lines.split()


def test_a_map_predicts_a_row_and_a_column(cli):
    cli("train", "xor", "--model", "som", "--rows", 2, "--columns", 2, "--save", "m.json")
    header, *units = cli("predict", "m.json", "xor")[1].split()
    assert (header, sorted(units)) == ("row,column", ["0,0", "0,1", "1,0", "1,1"])


def test_export_keeps_the_coding(predict, cli):
    scope = {}
    exec(cli("export", "m.json")[1], scope)
    assert [scope["predict"]([8, colour]) for colour in ("red", "green")] == ["yes", "no"]


def test_explain_is_the_textbook_run(cli):
    Path("and.csv").write_text("\n".join(f"{a},{b},{y}" for (a, b), y in zip(GRID, AND_Y)))
    assert "w = (3, 2), b = -4" in cli("explain", "and.csv")[1]
    assert "| K | 1 | 2 | 3 | 4 |" in cli("explain", "and.csv", "--model", "dual", "--markdown")[1]
    assert (
        "x = (1, 1), and the target is (1)"
        in cli("explain", "and.csv", "--model", "mlp", "--row", 4)[1]
    )
    assert "Class 1 is 'setosa'" in cli("explain", "iris")[2]
