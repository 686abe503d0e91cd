"""A whole class's sheets and workbooks, as they arrive.

LibreOffice 7.4 saved the `saved_sheets`, in its English and German locales.
"""

import csv
import io
import multiprocessing
import zipfile
from pathlib import Path

import pytest
from helpers import python

import minineuron as mn
from minineuron.bundle import bundle
from minineuron.practice import grading
from minineuron.practice.sheets import blank_sheet, mark_sheet
from minineuron.practice.workbook_template import BLANK

TASK = mn.practice.exercise("backprop", 17)
SAVED = Path(__file__).with_name("saved_sheets")
XLSX = (SAVED / "german.xlsx").read_bytes()
SOLVED = Path(__file__).with_name("solved_workbook.py").read_text()


def filled(answers=TASK.answers):
    lines = blank_sheet(TASK).splitlines()
    return "".join(f"{line}{answers.get(line[:-1], '')}\n" for line in lines)


def zipped(files, method=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def parts_of(data):
    archive = zipfile.ZipFile(io.BytesIO(data))
    return {name: archive.read(name) for name in archive.namelist()}


def named(name):
    return filled().replace("name or number,", f"name or number,{name}")


def table(path="marks.csv"):
    return list(csv.DictReader(Path(path).read_text("utf-8-sig").splitlines()))


def files_here():
    return sorted(path.as_posix() for path in Path().rglob("*") if path.is_file())


@pytest.mark.parametrize(
    ("file", "student", "right", "mistake"),
    [
        ("english.xlsx", "李小龙", 40, None),  # with ½, -1½ and =-1/2
        ("english-date.xlsx", "Ann", 39, None),
        ("german.xlsx", "Jürgen Groß", 28, None),
        ("german.csv", "Jürgen Groß", 28, None),
        ("german-points.xlsx", "20270104", 0, "thousands_mark"),  # 0.354 was typed
    ],
)
def test_what_libreoffice_saved_is_read(file, student, right, mistake):
    sheet = mark_sheet((SAVED / file).read_bytes())
    assert (sheet.student, sheet.marks.right, sheet.marks.mistake) == (student, right, mistake)
    assert ["'a date' is not" in note for note in sheet.notes] == [True] * ("date" in file)


def test_the_first_worksheet_is_found_whatever_its_file_is_called():
    parts = parts_of(XLSX)
    links = "xl/_rels/workbook.xml.rels"
    parts[links] = parts[links].replace(b"worksheets/sheet1.xml", b"/xl/worksheets/b.xml")
    parts["xl/worksheets/b.xml"] = parts["xl/worksheets/sheet1.xml"]
    parts["xl/worksheets/sheet1.xml"] = b"<worksheet/>"
    assert mark_sheet(zipped(parts)).marks.right == 28


def test_no_cell_of_a_blank_sheet_is_wider_than_its_question():
    assert max(len(cell) for cell, _ in csv.reader(blank_sheet(TASK).splitlines())) <= 90


@pytest.mark.parametrize("name", ["Ann Lee", "Lee, Ann", "محمد", "Пётр", "007"])
def test_a_name_is_carried_and_is_no_problem(name):
    sheet = mark_sheet(named(name).encode())
    assert (sheet.student, sheet.notes, sheet.marks.right) == (name, [], 28)


def test_a_name_that_was_not_saved_as_unicode_is_said_to_be_incomplete():
    sheet = mark_sheet(named("Jürgen").encode("cp1252"))
    assert sheet.student == "J\ufffdrgen" and "letters of the name" in sheet.notes[0]


def test_a_zip_from_moodle_or_canvas_gives_marks_feedback_and_a_summary(cli):
    slip = filled(answers=TASK.answers | {"h1 delta": -0.0306})
    handed_in = {
        "Ann Lee_11_assignsubmission_file_/": "",
        "Ann Lee_11_assignsubmission_file_/sheet.csv": named("=1+1"),
        "Bo_12_assignsubmission_file_/sheet.csv": slip,
        "leecy_LATE_13_901_sheet.xlsx": (SAVED / "english.xlsx").read_bytes(),
        "__MACOSX/._sheet.csv": "x",
    }
    Path("in.zip").write_bytes(zipped(handed_in))
    status, _, summary = cli("mark", "in.zip", "--output", "marks.csv", "--feedback", "back")
    ann, bo, cy = table()
    assert ",".join(ann).startswith(
        "sheet,exercise,right,total,blank,first_wrong,mistake,convention,problem,match_key,"
    )
    assert [row["name"] for row in (ann, bo, cy)] == ["'=1+1", "", "李小龙"]
    assert [row["same_exercise"] for row in (ann, bo, cy)] == [bo["sheet"], ann["sheet"], ""]
    back = [f"back/{name}.feedback.txt" for name in list(handed_in)[1:4]]
    assert status == 0 and files_here() == [*back, "in.zip", "marks.csv"]
    assert "already updated weight" in Path(back[1]).read_text()
    assert "Lowest 96%, median 100%, highest 100%" in summary  # 27/28 is 96.4%
    assert "80 to 99%: 1 sheet" in summary and "updated_weights_reused (1)" in summary


def with_part(name, content):
    return zipped(parts_of(XLSX) | {name: content})


ENTITIES = b'<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>'
BAD = {
    "huge.csv": filled() + "#" * 5_000_000,
    "huge.xlsx": with_part("xl/sharedStrings.xml", b" " * 5_000_000),
    "entities.xlsx": with_part("xl/styles.xml", ENTITIES),
    "no strings.xlsx": with_part("xl/sharedStrings.xml", b"<a/>"),
    "cut.xlsx": XLSX[:3000],
    "essay.docx": zipped({"word/document.xml": "<a/>"}),
    "photo.jpg": bytes(range(256)),
    "empty.csv": "",
    "again.zip": zipped({"sheet.csv": filled()}),
}


def test_a_zip_that_would_unpack_to_too_much_is_not_unpacked(cli):
    Path("in.zip").write_bytes(zipped({f"{n}.csv": "#" * 4_000_000 for n in range(68)}))
    cli("mark", "in.zip", "--output", "marks.csv")  # 68 * 4,000,000 is over 256 * 1024 * 1024
    [row] = table()
    assert row["sheet"] == "in.zip" and "too large" in row["problem"]


def test_a_bad_file_costs_one_line(cli):
    Path("in.zip").write_bytes(zipped(BAD | {"z.xlsx": XLSX}))
    Path("bzip.zip").write_bytes(zipped({"a.csv": filled()}, zipfile.ZIP_BZIP2))
    Path("cut.zip").write_bytes(zipped({"a.csv": filled()})[:-30])
    assert cli("mark", "bzip.zip", "cut.zip", "in.zip", "--output", "marks.csv")[0] == 0
    *bad, good = table()
    assert len(bad) == len(BAD) + 2 and good["right"] == "28"
    assert all(row["problem"] and not row["right"] for row in bad)


def test_feedback_stays_in_its_folder_and_no_two_sheets_share_a_file(cli):
    names = ["../../a.csv", "/a.csv", "..\\A.csv", "C:/b.csv", "x/../../c.csv", ".."]
    Path("in.zip").write_bytes(zipped(dict.fromkeys(names, filled())))
    cli("mark", "in.zip", "--feedback", "deep/er/back")
    assert sum(name.startswith("deep/er/back/") for name in files_here()) == len(names)
    assert len(files_here()) == len(names) + 1


def test_feedback_replaces_only_earlier_feedback(cli):
    Path("in").mkdir()
    Path("in/b.csv.feedback.txt").write_text("my own notes")
    for loss in 9, TASK.answers["loss"]:
        for name in "ab":
            Path(f"in/{name}.csv").write_text(filled(answers=TASK.answers | {"loss": loss}))
        _, output, remarks = cli("mark", "in", "--feedback", "in")
        assert len(output.splitlines()) == 3 and "No feedback was written for b.csv" in remarks
    assert "28 of 28" in Path("in/a.csv.feedback.txt").read_text()
    assert Path("in/b.csv.feedback.txt").read_text() == "my own notes"
    assert cli("mark", "in", "--feedback", "in/a.csv")[0] == 2


def in_deltas(line):
    return SOLVED.replace("    found = [[", f"    {line}\n    found = [[")


RIGHT, STOPPED = ["right"] * 4, f"wrong: {grading.STOPPED}"
WORKBOOKS = {  # sigmoid, forward, deltas and backprop_step; and some words of the problem
    "a changes the library": (
        "import minineuron as mn\nmn.activations.FUNCTIONS['sigmoid'] = abs\nsigmoid = round",
        ["wrong", *["not written"] * 3],
        "",
    ),
    "asks first": ("name = input()\n" + SOLVED, RIGHT, "typed input"),
    "blank": (BLANK, ["not written"] * 4, ""),
    "breakpoint": (in_deltas("breakpoint()"), RIGHT, ""),
    "crashes late": (SOLVED + "1 / 0", RIGHT, "ZeroDivisionError"),
    "ends": (in_deltas("import os; os._exit(0)"), ["right", "right", STOPPED, STOPPED], ""),
    "ends_at_once": ("import os; os._exit(0)\n" + SOLVED, RIGHT, "ended Python"),
    "exits": (SOLVED + "raise SystemExit", RIGHT, "end the whole program"),
    "json": (SOLVED + "import os; os.write(1, b'noise')", RIGHT, ""),
    "loops": (in_deltas("while True: x = 1"), ["right", "right", "wrong", "wrong"], ""),
    "pdb": (in_deltas("import pdb; pdb.set_trace()"), RIGHT, ""),
    "reconfigures": ("import sys; sys.stdout.reconfigure(encoding='utf-8')\n" + SOLVED, RIGHT, ""),
    "slope": (
        SOLVED.replace("found[0]) * a * (1 - a)", "found[0])"),
        ["right", "right", *["wrong: hidden_slope_missing"] * 2],
        "",
    ),
    "syntax": ("def sigmoid(z)", ["not tried"] * 4, "syntax error"),
}


def test_each_workbook_costs_only_its_own_line(cli):
    Path("in").mkdir()
    Path("in/notes.ipynb").write_text("{}")
    for name, (source, _, _) in WORKBOOKS.items():
        Path(f"in/{name}.py").write_text(source)
    status, _, progress = cli("workbook", "in", "--lesson", 6, "--output", "marks.csv")
    assert status == 1 and "[14/14]" in progress and "notes.ipynb" in progress
    assert "right in 8 of 14" in progress
    assert ",".join(table()[0]) == "file,right,total,sigmoid,forward,deltas,backprop_step,problem"
    for row, (name, (_, cells, words)) in zip(table(), WORKBOOKS.items(), strict=True):
        file, right, total, *found, problem = row.values()
        assert (Path(file).stem, found) == (name, cells)
        assert (int(right), total) == (cells.count("right"), "4")
        assert words in problem and bool(words) == bool(problem)


@pytest.mark.parametrize("name", ["asks first", "crashes late", "exits", "reconfigures", "syntax"])
def test_a_student_is_told_what_the_teacher_is(cli, name):
    source, cells, words = WORKBOOKS[name]
    Path("mine.py").write_text(source)
    status, output, _ = cli("workbook", "mine.py", "sigmoid")
    assert (status == 0) == (cells[0] == "right") and words in output


@pytest.mark.parametrize(("command", "file"), [("mark", "a.csv"), ("workbook", "a.py")])
def test_marking_again_does_not_lose_a_column_that_the_teacher_added(cli, command, file):
    Path(file).write_text(filled() if command == "mark" else BLANK)
    for _ in range(2):
        assert cli(command, file, "--output", "marks.csv")[0] < 2
    edited = Path("marks.csv").read_text().replace("\n", ",my grade\n")
    Path("marks.csv").write_text(edited)
    assert cli(command, file, "--output", "marks.csv")[0] == 2
    assert Path("marks.csv").read_text() == edited


def test_the_functions_after_one_that_hangs_are_tried(cli, monkeypatch):
    monkeypatch.setattr(grading, "CALL_SECONDS", 1)
    neuron = "def neuron(w, b, x): return int(sum(map(operator.mul, w, x)) + b >= 0)"
    Path("a.py").write_text(f"import operator, time\ndef dot(a, b): time.sleep(60)\n{neuron}")
    cli("workbook", "a.py", "--lesson", 1, "--output", "marks.csv")
    assert [table()[0][name] for name in ("dot", "neuron")] == [STOPPED, "right"]


def test_a_class_is_graded_from_the_one_file_and_exits_0_if_all_is_right(tmp_path):
    bundle(tmp_path / "minineuron.pyz")
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "ann.py").write_text(SOLVED)
    done = python("-I", "-S", "minineuron.pyz", "workbook", "in", "--lesson", "1", cwd=tmp_path)
    assert (done.returncode, done.stdout.splitlines()[1][-24:]) == (0, "/ann.py,2,2,right,right,")


@pytest.mark.parametrize("command", ["mark", "workbook"])
@pytest.mark.parametrize("output", ["marks.xlsx", "mine.csv", "in/a.py"])
def test_marks_never_go_into_a_file_that_is_for_something_else(cli, command, output):
    Path("in").mkdir()
    for name in "in/a.py", "mine.csv":
        Path(name).write_text("mine = 1")
    assert cli(command, "in", "--output", output)[0] == 2
    assert [Path(name).read_text() for name in files_here()] == ["mine = 1"] * 2


def test_a_class_is_graded_where_processes_cannot_be_forked(cli, monkeypatch):
    spawn = multiprocessing.get_context("spawn")
    monkeypatch.setattr(multiprocessing, "get_context", lambda _: spawn)
    Path("a.py").write_text(SOLVED)
    assert cli("workbook", ".", "--lesson", 1)[0] == 0
