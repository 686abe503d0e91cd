"""`quiz`, `explain --sheet` and `mark`, as a student and a teacher use them."""

import base64
import binascii
import csv
import io
import json
from pathlib import Path

import pytest
from helpers import may_not_converge

import minineuron as mn
from minineuron.practice import sheets
from minineuron.practice.seeded import KINDS
from minineuron.practice.sheets import blank_sheet, read_number

TASK = mn.practice.exercise("backprop", 17)


def mark_sheet(path):
    sheet = sheets.mark_sheet(Path(path).read_bytes())
    return sheet.task, sheet.marks, sheet.notes


def filled(task=TASK, write="{:.4f}".format, answers=None, extra=(), **dialect):
    """Fill a sheet in as a spreadsheet would."""
    answers, sheet = answers or task.answers, io.StringIO()
    for name, cell in csv.reader(io.StringIO(blank_sheet(task))):
        row = [name, write(answers[name]) if name in answers else cell, *extra]
        csv.writer(sheet, **dialect).writerow(row)
    return sheet.getvalue()


def typed(pattern, write):
    """Fill a sheet in as in an editor."""
    lines = blank_sheet(TASK).splitlines()
    return "\n".join(
        pattern.format(line, write(TASK.answers[line[:-1]])) if line[:-1] in TASK.answers else line
        for line in lines
    )


def comma(value):
    return f"{value:.4f}".replace(".", ",")


def dash(value):
    return f"{value:.4f}".replace("-", "\N{EN DASH}")


def one_column():
    """A spreadsheet that expects semicolons puts each whole line in its first column."""
    sheet = io.StringIO()
    for line in blank_sheet(TASK).splitlines():
        answer = comma(TASK.answers[line[:-1]]) if line[:-1] in TASK.answers else ""
        csv.writer(sheet, delimiter=";").writerow([line, answer])
    return sheet.getvalue()


SAVED = {
    "plain": filled().encode(),
    "mark and spare columns": filled(extra=["", "7"]).encode("utf-8-sig"),
    "semicolons": filled(write=comma, delimiter=";").encode(),
    "quoted commas": filled(write=comma, quoting=csv.QUOTE_ALL).encode(),
    "tabs": filled(write=comma, delimiter="\t", lineterminator="\r").encode(),
    "dashes": filled(write=dash).encode(),
    "dashes from Excel": filled(write=dash).encode("cp1252"),
    "minus signs": filled(write=lambda v: f"{v:.3E}".replace("-", "\N{MINUS SIGN}")).encode(),
    "dashes from a Mac": filled(write=dash).encode("mac_roman"),
    "fractions": filled(write=lambda v: f"{round(v * 10_000)}/10000").encode(),
    "commas in an editor": typed("{} {} ", comma).encode(),
    "notes in an editor": typed("{}{},not sure; check", "{:.4f}".format).encode(),
    "one column": one_column().encode(),
    "sorted": "".join(sorted(filled().splitlines(True))).encode(),
}


@pytest.mark.parametrize("how", SAVED)
def test_a_sheet_survives_however_it_is_saved(tmp_path, how):
    (tmp_path / "s.csv").write_bytes(SAVED[how])
    _, marks, notes = mark_sheet(tmp_path / "s.csv")
    assert (marks.right, marks.total, notes) == (28, 28, [])


def test_a_cell_that_is_no_number_counts_as_blank_and_is_pointed_out(cli):
    Path("s.csv").write_text(typed("{}{}", lambda v: "2-Jan" if v == TASK.answers["loss"] else v))
    _, output, _ = cli("mark", "s.csv")
    assert "27 of 28" in output and "'2-Jan' is not a number" in output


@pytest.mark.parametrize(
    ("cell", "number"),
    [
        *[(cell, 0.5) for cell in ["1/2=0.5", "0.5 = 1/2", "=1/2", "'0,5", "w = 2*0.25 = .5", "½"]],
        *[(cell, -0.5) for cell in ["(-0.5)", "-(1/2)", "(-1)/(2)", "1/(-2)", "- 1 / 2", "-½"]],
        *[(cell, 1.5) for cell in ["1½", "1 ½"]],
        *[(cell, None) for cell in ["2²", "0.5½", "½½"]],
        *[
            (cell, None)
            for cell in ["(-1)(2)", "2(3)", "(2)3", "2 (3)", "1 - 2", "1/2/4", "1/(1/2)"]
        ],
        *[(cell, None) for cell in ["1_0", "1'5", "1 2", "(1, 2)", "0.5=", "(1", "1/0", "inf"]],
    ],
)
def test_a_cell_is_read_as_the_number_that_it_means_or_not_at_all(cell, number):
    assert read_number(cell) == number


def recoded(change):
    """Return a right sheet whose code has been changed, and given a checksum that fits."""
    sheet, mark, rest = filled().partition("# exercise code: ")
    code = "".join(line.split()[-1].strip(",") for line in rest.splitlines())
    data = json.dumps(change(*json.loads(base64.urlsafe_b64decode(code)[9:])))
    packed = b"%09x" % binascii.crc32(data.encode()) + data.encode()
    return sheet + mark + base64.urlsafe_b64encode(packed).decode()


@pytest.mark.parametrize(
    "change",
    [
        lambda title, function, arguments: [title, function, {}],
        lambda title, function, arguments: [title, function, [1]],
        lambda title, function, arguments: [title, "som", arguments],
        lambda title, function, arguments: [None, function, arguments],
        lambda title, function, arguments: [title, function, arguments | {"limit": 1}],
        lambda title, function, arguments: [title, function, arguments | {"epochs": 10**9}],
    ],
)
def test_an_odd_code_costs_one_line_of_the_marks(cli, change):
    Path("odd.csv").write_text(recoded(change))
    Path("good.csv").write_text(filled())
    odd, good = csv.DictReader(cli("mark", "odd.csv", "good.csv")[1].splitlines())
    assert "damaged" in odd["problem"] and good["right"] == "28"


def test_a_title_is_believed_only_if_it_fits_the_exercise(tmp_path):
    (tmp_path / "s.csv").write_text(recoded(lambda _, *rest: ["backprop, seed 18", *rest]))
    task, _, [note] = mark_sheet(tmp_path / "s.csv")
    assert task.title == "your own backprop exercise" and "a different exercise" in note


@pytest.mark.parametrize("kind", KINDS)
def test_a_sheet_from_an_earlier_release_is_marked(kind):
    task, marks, notes = mark_sheet(Path(__file__).with_name("earlier_sheets") / f"{kind}.csv")
    assert (task.title, marks.right, notes) == (f"{kind}, seed 5", marks.total, [])


@pytest.mark.parametrize("model", ["perceptron", "dual", "adaline", "mlp", "som", "lvq"])
def test_an_oversized_sheet_is_refused_without_doing_the_run(cli, model):
    options = ["--model", model, "--max-epochs", 10**9, "--order", "shuffle", "--sheet", "s.csv"]
    if model == "mlp":
        del options[4:6]
    code, _, error = cli("explain", "circles", *options)
    assert code == 2 and "over 2,000 numbers" in error and not Path("s.csv").exists()


def test_classes_with_neighbouring_seeds_get_different_questions(cli):
    for year in 2026, 2027:
        cli("quiz", "adaline", "--seed", year, "--count", 10, "--output", "all")
    questions = [path.read_text() for path in Path("all").glob("*-question.txt")]
    assert len({text.partition("\n\n")[2] for text in questions}) == 20


def test_a_class_is_marked_whatever_is_damaged(cli):
    Path("in").mkdir()
    Path("in/=ann.csv").write_text(filled())
    Path("in/bo.csv").write_text(filled(answers=TASK.answers | {"loss": 9}))
    Path("in/cut.csv").write_text(filled()[:-30])
    Path("in/doc.xlsx").write_bytes(b"PK\x03\x04\x00\xff")
    Path("in/twice.csv").write_text(filled() + "loss,9\n")
    for _ in range(2):  # the second time, the marks are among the sheets
        assert cli("mark", "in", "absent.csv", "--output", "in/marks.csv")[0] == 0
        rows = list(csv.DictReader(Path("in/marks.csv").read_text().splitlines()))
        assert [row["right"] for row in rows] == ["28", "27", "", "", "", ""]
        assert [bool(row["problem"]) for row in rows] == [False, False, True, True, True, True]
        assert (rows[1]["first_wrong"], rows[1]["match_key"]) == ("loss", "27")
    Path("in/=ann.csv").rename("=ann.csv")
    assert "\n'=ann.csv," in cli("mark", "=*.csv")[1]
    assert "other than marks" in cli("mark", "=ann.csv", "--output", "in/bo.csv")[2]
    assert cli("mark", "in/cut.csv")[0] == 2


@pytest.mark.parametrize("kind", KINDS)
def test_a_quiz_sheet_carries_its_exercise_and_is_never_overwritten(cli, kind):
    task = mn.practice.exercise(kind, 5)
    assert cli("quiz", kind, "--seed", 5, "--sheet", "s.csv")[1] == f"{task.question}\n"
    assert mark_sheet("s.csv")[0].answers == task.answers
    Path("s.csv").write_text("my work")
    assert cli("quiz", kind, "--sheet", "s.csv")[0] == 2
    assert Path("s.csv").read_text() == "my work"


@pytest.mark.parametrize(("style", "ending"), [([], "txt"), (["--latex"], "tex")])
def test_a_teacher_gets_different_questions_and_loses_no_file(cli, style, ending):
    assert cli("quiz", "lvq", "--count", 12, "--output", "week", *style)[0] == 0
    questions = [path.read_text() for path in Path("week").glob(f"*-question.{ending}")]
    assert len({text.partition("seed")[2].partition("\n")[2] for text in questions}) == 12
    assert cli("quiz", "lvq", "--count", 15, "--output", "week")[0] == 2
    assert len(list(Path("week").iterdir())) == 3 * 12


@pytest.mark.parametrize(
    "options",
    [
        "and --rule error --tie positive --threshold 0.2 --fixed-bias --weights 0.3,-0.1",
        "xor --model dual --kernel polynomial --max-epochs 2",
        "and --model hebb",
        "or --model adaline --learning-rate 0.1 --max-epochs 1 --activation sigmoid",
        "and --model multiclass --max-epochs 2",
        "xor --model mlp --row 2 --delta target-output --momentum 0.5",
        "xor --model mlp --row 2 --activation step",
        "and --model som --rows 1 --columns 2 --weights 0,0.2,0,1,0.9,1 --max-epochs 1",
        "and --model lvq --weights 0,0.2,1,0.9 --prototype-labels 0,1 --max-epochs 1",
        "and --model hopfield --cue 1,1,0",
    ],
)
@may_not_converge
def test_any_exercise_makes_a_sheet_that_can_be_marked(cli, options):
    assert cli("explain", *options.split(), "--sheet", "s.csv")[0] == 0
    task = mark_sheet("s.csv")[0]
    name = list(task.answers)[-1]
    Path("s.csv").write_text(filled(task, answers=task.answers | {name: 77}))
    marks = mark_sheet("s.csv")[1]
    assert (marks.right, marks.first_wrong) == (marks.total - 1, name)


def test_a_seed_gives_the_same_numbers_on_every_python():
    # random.Random(0).random() starts 0.844, 0.758, 0.421: the 9th, 8th and 5th of ten tenths.
    model = mn.practice.exercise("adaline", 0).arguments["model"]
    assert (model.weights, model.bias) == ([0.4, 0.3], -0.1)


@pytest.mark.parametrize("arguments", [("cnn", 0), ("som", -1), ("som", 1.5), ([], 0)])
def test_a_bad_kind_or_seed_is_refused(arguments):
    with pytest.raises(ValueError, match=r"Choose from|seed"):
        mn.practice.exercise(*arguments)
