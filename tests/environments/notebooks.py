"""Run the course's notebooks with a real kernel: untouched, and then as a student fills them in.

    python tests/environments/notebooks.py FOLDER [LESSON...]

FOLDER is one that `course` wrote. This needs nbclient, ipykernel and scikit-learn.
"""

import ast
import re
import shutil
import sys
import tempfile
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from traitlets.config import Config

ROOT = Path(__file__).resolve().parents[2]
SOLVED = (ROOT / "tests/practice/solved_workbook.py").read_text("utf-8")
SOLUTIONS = {
    node.name: ast.get_source_segment(SOLVED, node)
    for node in ast.parse(SOLVED).body
    if isinstance(node, ast.FunctionDef)
}
FROM_LESSON_6 = "\n".join(SOLUTIONS[name] for name in ("sigmoid", "forward", "deltas"))


def read(path):
    notebook = nbformat.read(path, as_version=4)
    nbformat.validate(notebook)
    return notebook


def run(notebook, *uploads):
    """Run it in a folder that has only these files, as in Colab. Return its code cells."""
    with tempfile.TemporaryDirectory() as folder:
        for path in uploads:
            shutil.copy(path, folder)
        config = Config(KernelManager={"transport": "ipc", "ip": f"{folder}/kernel"})
        NotebookClient(notebook, config=config, timeout=300).execute(cwd=folder)
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def shown(cell):
    return "".join(out.get("text") or out.data["text/plain"] + "\n" for out in cell.outputs)


def squeezed(text):
    """A notebook breaks a long list into lines, and a command's lines end as a terminal's do."""
    return "".join(text.split())


def untouched(path, library):
    cells = run(read(path), library)
    everything = squeezed("".join(map(shown, cells)))
    page = (ROOT / "docs/lessons" / f"{path.stem}.md").read_text("utf-8")
    page = re.sub(r"(?s)<details>.*?</details>|<!-- terminal -->.*?<!-- notebook", "", page)
    for block in re.findall(r"(?s)```pycon\n(.*?)```", page):
        for output in re.split(r"(?m)^(?:>>>|\.\.\.)(?: .*)?\n", block):
            assert squeezed(output) in everything, output
    for command, output in re.findall(r"(?m)^\$ (.*)\n((?:(?!\$ |```).*\n)*)", page):
        for line in output.splitlines():
            assert " quiz " in command or line == "..." or squeezed(line) in everything, line
    drawn = [
        out for cell in cells for out in cell.outputs if "image/svg+xml" in out.get("data", {})
    ]
    assert len(drawn) >= page.count("](../images/")
    for cell in cells:
        if "mn.practice.check(" in cell.source or "learn_digits(" in cell.source:
            assert "is not written yet" in shown(cell), shown(cell)
        if "task.mark(" in cell.source:
            assert shown(cell).startswith("0 of "), shown(cell)


def filled_in(path, library):
    """Return how many functions and quizzes were done. Each must be marked as right."""
    notebook, done = read(path), 0
    for cell in notebook.cells:
        if blank := re.search(r"(?s)def (\w+)\(.*raise NotImplementedError", cell.source):
            pasted = FROM_LESSON_6 if path.stem == "06b-digits" else ""
            cell.source = cell.source.replace(blank[0], f"{pasted}\n{SOLUTIONS[blank[1]]}")
        if re.search(r"mn\.practice\.(check|learn_digits)\(", cell.source):
            *code, last = cell.source.splitlines()
            cell.source = "\n".join([*code, f"verdict = {last}", "assert verdict.correct, verdict"])
            if "learn_digits" in last:
                cell.source += "\nassert 'It reads this as 7' in str(verdict), verdict"
            done += 1
        if "task.mark(" in cell.source:
            typed = re.sub(r'(".*"): None', r"\1: round(task.answers[\1], 4)", cell.source)
            cell.source = typed.replace("task.mark(", "marks = task.mark(")
            cell.source += "\nassert marks.right == marks.total == len(task.answers), marks"
            done += 1
    if done:
        run(notebook, library)
    return done


def without_the_library(path):
    try:
        run(read(path))
    except CellExecutionError as error:
        assert "upload minineuron.pyz" in error.evalue
    else:
        raise AssertionError("The first cell did not notice that minineuron.pyz is missing.")


if __name__ == "__main__":
    course, *wanted = sys.argv[1:]
    paths = [Path(course, f"{name}.ipynb") for name in wanted] or sorted(
        Path(course).glob("*.ipynb")
    )
    without_the_library(paths[0])
    for path in paths:
        library = path.with_name("minineuron.pyz")
        untouched(path, library)
        print(f"{path.name}: ran, and marked {filled_in(path, library)} as right", flush=True)
