"""What `course` writes, and messages that suit each way of starting.

tests/environments/notebooks.py runs the notebooks.
"""

import base64
import json
import os
import re
import shutil
import sys
import zipfile
from pathlib import Path

import pytest
from helpers import ROOT, python

from minineuron.bundle import bundle, contents
from minineuron.cli import course, main
from minineuron.practice.seeded import KINDS
from minineuron.practice.workbook import TASKS
from minineuron.support import started

LESSONS = sorted((ROOT / "docs" / "lessons").glob("*.md"))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    assert main(["course", str(folder)]) == 0
    return folder


def cells(path, kind):
    return [cell for cell in json.loads(path.read_bytes())["cells"] if cell["cell_type"] == kind]


def source(path, kind):
    return "\n".join(cell["source"] for cell in cells(path, kind))


def converted(page):
    found = json.loads(course._notebook(page.encode(), {}))["cells"]
    return [(cell["cell_type"], cell["source"]) for cell in found[1:]]


def test_a_session_is_cut_into_cells_after_each_output():
    page = (
        "Before.\n\n```pycon\n>>> a = 1\n>>> a\n1\n>>> for _ in 'x':\n...     print('....#')\n"
        '....#\n>>> figure.save("a.svg")\n```\n\n![It](../images/a.svg)\n\nAfter.\n'
    )
    assert converted(page) == [
        ("markdown", "Before."),
        ("code", "a = 1\na"),
        ("code", "for _ in 'x':\n    print('....#')"),
        ("code", "figure.show()"),
        ("markdown", "After."),
    ]
    assert converted(page.replace("\n", "\r\n")) == converted(page)


def test_formulas_quoted_code_and_answers_are_for_reading():
    page = "```text\nz = 1\n```\n\n```python gates.py: XOR\ndef XOR(): ...\n```"
    answer = "<details><summary>Answer</summary>\n\n```pycon\n>>> 1\n1\n```\n\n</details>"
    assert converted(f"{page}\n\n{answer}\n") == [
        ("markdown", page.replace(" gates.py: XOR", "")),
        ("markdown", answer),
    ]


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.stem)
def test_a_notebook_names_only_what_its_reader_has(folder, lesson):
    notebook = folder / f"{lesson.stem}.ipynb"
    prose, code = source(notebook, "markdown"), source(notebook, "code")
    for target in re.findall(r"\]\((?!https:)([^)#]+)", re.sub(r"(?s)```.*?```", "", prose)):
        assert (folder / target).exists(), target
    assert not re.search(r"python\s-m|mine\.py|<!--|-->|^\$ ", prose + code, re.MULTILINE)


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.stem)
def test_each_picture_is_in_the_notebook_or_is_drawn_by_it(folder, lesson):
    page, kept = lesson.read_text("utf-8"), {}
    for cell in cells(folder / f"{lesson.stem}.ipynb", "code"):
        for output in cell["outputs"]:
            packed = re.search(r'base64,(.*)"', output["data"]["text/html"])[1]
            kept[cell["source"]] = base64.b64decode(packed)
    for found in re.finditer(r"\]\(\.\./images/(.*)\)", page):
        if f'.save("{found[1]}")' not in page[: found.start()]:
            assert kept[f'picture("{found[1]}")'] == (ROOT / "docs/images" / found[1]).read_bytes()


def test_every_function_of_the_workbook_and_every_quiz_has_its_cell(folder):
    for name, (lesson, _) in TASKS.items():
        code = source(folder / f"{lesson}.ipynb", "code")
        assert f"raise NotImplementedError\n\n\nmn.practice.check({name})" in code
    code = "".join(source(path, "code") for path in folder.glob("*.ipynb"))
    assert set(re.findall(r'exercise\("(\w+)"', code)) == set(KINDS)


def test_a_second_run_adds_what_is_missing_and_replaces_nothing(cli, folder):
    mine = shutil.copytree(folder, Path("mine"))
    (mine / "01-neuron.ipynb").write_text("my work")
    (mine / "minineuron.pyz").write_text("my copy")
    (mine / "02-gates.ipynb").unlink()
    status, output, _ = cli("course", mine)
    assert status == 0 and "Wrote 1 file in mine." in output
    assert f"Left {len(LESSONS)} files unchanged: " in output
    assert (mine / "01-neuron.ipynb").read_text() == "my work"
    assert (mine / "minineuron.pyz").read_text() == "my copy"
    assert (mine / "02-gates.ipynb").read_bytes() == (folder / "02-gates.ipynb").read_bytes()


def test_a_file_is_not_taken_for_a_folder(cli):
    Path("notes").write_text("mine")
    status, _, errors = cli("course", "notes")
    assert status == 2 and "notes is a file" in errors
    assert Path("notes").read_text() == "mine"


def test_the_single_file_writes_the_same_course_and_itself(folder, tmp_path):
    done = python("-I", "-S", folder / "minineuron.pyz", "course", "new/course", cwd=tmp_path)
    assert (done.returncode, done.stderr) == (0, "")
    for notebook in folder.glob("*.ipynb"):
        assert (tmp_path / "new/course" / notebook.name).read_bytes() == notebook.read_bytes()
    with zipfile.ZipFile(tmp_path / "new/course/minineuron.pyz") as archive:
        assert set(archive.namelist()) == {"__main__.py", *contents()}


def test_a_copied_package_folder_says_that_it_has_no_lessons(tmp_path):
    shutil.copytree(ROOT / "minineuron", tmp_path / "minineuron")
    done = python("-m", "minineuron", "course", "new", cwd=tmp_path)
    assert done.returncode == 2 and "has no lessons" in done.stderr
    assert not (tmp_path / "new").exists()


@pytest.mark.parametrize(
    ("path", "typed"), [("lib/mn.pyz", "lib/mn.pyz"), ("week 1/mn.pyz", '"week 1/mn.pyz"')]
)
def test_the_single_file_is_named_as_it_was_typed(tmp_path, path, typed):
    (tmp_path / path).parent.mkdir()
    bundle(tmp_path / path)
    for arguments in ["--help"], ["course", "--help"]:
        output = python("-I", "-S", path, *arguments, cwd=tmp_path).stdout
        assert output.startswith(f"usage: python {typed} ")
        assert f"examples:\n  python {typed} " in output
    python("-I", "-S", path, "workbook", "mine.py", cwd=tmp_path)
    output = python("-I", "-S", path, "workbook", "mine.py", cwd=tmp_path).stdout
    assert "01-neuron.ipynb" in output and "docs/" not in output


def test_a_clone_names_the_module_and_its_own_lessons():
    assert "examples:\n  python -m minineuron " in python("-m", "minineuron", "--help").stdout
    assert started.lesson("06-backprop") == "docs/lessons/06-backprop.md"


@pytest.mark.skipif(os.name == "nt", reason="needs Unix permissions")
def test_the_command_is_one_that_is_on_the_path(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(sys, "argv", [str(tmp_path / "minineuron")])
    assert started.command() == "python3 -m minineuron"
    (tmp_path / "minineuron").touch(0o755)
    assert started.command() == "minineuron"
