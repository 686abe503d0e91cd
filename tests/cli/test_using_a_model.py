import random
from pathlib import Path

import pytest
from helpers import AND_Y, GRID, ROOT, may_not_converge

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
        "size,colour\ncm,name\n8,Red\n8,GREEN",
        "id,size,colour,ripe\n1,8,red,\n2,8,green,",
    ],
)
def test_columns_are_matched_by_name(predict, text):
    assert predict(text)[:2] == (0, "prediction\nyes\nno\n")


@pytest.mark.parametrize("text", ["8,red", "8,red,", "1,8,red", "1,8,red,no", "1,8,red,"])
def test_without_a_header_they_are_matched_by_position_with_a_note(predict, text):
    _, out, err = predict(text)
    assert out == "yes\n"
    assert "by position" in err


GAPS = "size,colour\nNA,red\n8,blue\n,\n\n8,red\n,\n"


def test_every_row_with_something_in_it_gets_an_answer(predict):
    status, out, err = predict(GAPS)
    assert (status, [line == '""' for line in out.split()[1:]]) == (0, [False, False, True, False])
    assert "Filled 1 missing number with the training median (1 in 'size')" in err
    assert "not seen in training as missing (1 in 'colour': 'blue')" in err
    assert "there is nothing: line 4" in err


def test_a_model_that_dropped_gaps_leaves_their_lines_empty(predict, cli):
    cli("train", "fruit.csv", "--missing", "drop", "--save", "m.json")
    status, out, err = predict(GAPS)
    assert (status, out) == (0, 'prediction\n""\n""\n""\nyes\n')
    assert "'size' is missing: lines 2, 4" in err
    assert "not seen in training ('blue'): line 3" in err


def test_keep_copies_columns_as_typed_and_names_the_prediction(predict):
    text = "size,colour,ID,note\n8,red,007,=1+1\n8,green,008,\n"
    assert predict(text, "--keep", "id,note")[1] == "ID,note,ripe\n007,'=1+1,yes\n008,,no\n"
    assert predict("5,8,red", "--keep", "id")[1] == "5,yes\n"
    assert "no column 'absent'" in predict(text, "--keep", "absent")[2]


def test_a_model_with_several_outputs_gets_a_column_for_each(predict, monkeypatch):
    monkeypatch.setattr(mn.MLPClassifier, "predict", lambda _, X: [[row[0], 1] for row in X])
    assert (
        predict("size,colour\n8,red\n,\n7,red")[1] == "prediction1,prediction2\n8.0,1\n,\n7.0,1\n"
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("size,shade\n8,red", "needs the columns 'colour'"),
        ("8\n9", "has 1 column, but the model needs 2"),
        ("size,colour\nbig,red", "Line 2, column 'size'"),
        ("size,colour\nbig,red\n8,green", "Line 2, column 'size'"),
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
    assert "class 1 stands for 'setosa'" in cli("explain", "iris")[2]


def test_without_a_header_an_empty_last_cell_can_be_a_gap(predict):
    assert "as id, size, colour." in predict("1,8,")[2]
    assert "as size, colour." in predict("8,")[2]


def notes(cli, text, model="m.json"):
    Path("new.csv").write_text(text)
    status, _, err = cli("predict", model, "new.csv")
    assert status == 0
    return " ".join(err.split())


@pytest.mark.parametrize("model", ["mlp", "perceptron", "lvq", "som"])
def test_a_row_far_outside_the_training_rows_is_noted_with_its_column(cli, model):
    rows = [f"{'fm'[h % 2]},{h},{'st'[h > 170]}" for h in range(150, 196)]
    Path("d.csv").write_text("\n".join(["sex,height,size", *rows, *rows]))
    options = "--model", model, "--max-epochs", 2, "--test-size", 0
    assert cli("train", "d.csv", *options, "--save", "m.json")[0] == 0
    assert notes(cli, "sex,height\nf,180\nm,140\nm,210") == ""
    found = notes(cli, "sex,height\nf,180\nm,1.8\nm,1800")
    assert "'height' is far outside its training range of 150 to 195 on lines 3, 4" in found


@may_not_converge
@pytest.mark.parametrize(
    "model",
    [mn.Hebb(), mn.OneVsRest(mn.Perceptron(max_epochs=2)), mn.SOM(rows=1, columns=2)],
    ids=lambda model: type(model).__name__,
)
def test_so_it_is_for_a_model_that_was_saved_with_no_coding(cli, model):
    heights = range(150, 196)
    mn.save(model.fit([[h % 2, h] for h in heights], [h > 170 for h in heights]), "m.json")
    assert notes(cli, "1,180") == ""
    assert "'c2' is far outside" in notes(cli, "1,1.8")


def test_and_for_a_coding_of_format_2(cli):
    saved = ROOT / "tests" / "storage" / "version_2" / "with_coding.json"
    assert notes(cli, "meal;share;mass\nLunch;70%;9,5", saved) == ""
    assert "range of 3% to 60%" in notes(cli, "meal;share;mass\nLunch;1200%;2,5", saved)


@pytest.mark.parametrize(
    "draw",
    [
        lambda r: r.gauss(170, 10),
        lambda r: r.lognormvariate(0, 1.5),
        lambda r: -r.expovariate(1),
        lambda r: r.lognormvariate(3, 1) if r.random() < 0.1 else 0,
        lambda r: int(r.random() < 0.005),  # a category so rare that training may not have it
    ],
)
def test_ordinary_new_rows_get_no_note_however_skewed(cli, draw):
    for r in map(random.Random, range(10)):
        mn.save(mn.Hebb().fit([[draw(r)] for _ in range(100)], [0, 1] * 50), "m.json")
        assert notes(cli, "\n".join(["c1", *(str(draw(r)) for _ in range(200))])) == ""


@pytest.mark.parametrize(
    ("command", "better"),
    [
        ("predict absent.json absent.csv --output a.XLSX", "a.csv"),
        ("predict absent.json absent.csv --output a.json", "a.csv"),
        ("export absent.json --output a.html", "a.py"),
        ("train absent.csv --svg a.png", "a.svg"),
        ("train absent.csv --save a.pkl", "a.json"),
    ],
)
def test_a_name_that_promises_another_format_is_refused_before_any_work(cli, command, better):
    status, _, error = cli(*command.split())
    assert status == 2
    assert f"Name the file {better}." in error


@pytest.mark.parametrize("name", ["answers", "a.txt", "a.out", "a.CSV", "run.2", "a.pdf.csv"])
def test_a_name_that_promises_no_other_format_is_written(predict, name):
    predict("size,colour\n8,red", "--output", name)
    assert Path(name).read_text() == "prediction\nyes\n"
