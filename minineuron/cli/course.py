"""`course`: write each lesson as a notebook. docs/anywhere.md says what its Markdown becomes."""

import argparse
import ast
import base64
import html
import json
import os
import re
from collections.abc import Iterator
from pathlib import Path

from minineuron.bundle import bundle, contents
from minineuron.cli.console import say
from minineuron.practice.exercises import exercise
from minineuron.practice.workbook_template import BLANK
from minineuron.support import text
from minineuron.support.files import write_text

EXAMPLES = """examples:
  minineuron course lessons"""

FIRST_CELL = """# Run this cell first, with Shift+Enter. You do not need to read it.
import os, pkgutil, sys
from IPython.display import SVG

if not os.path.exists("minineuron.pyz"):
    raise FileNotFoundError(
        "Put the file minineuron.pyz in this notebook's folder, and run this cell again. "
        "In Colab, click the folder icon on the left, and upload minineuron.pyz there."
    )
sys.path.insert(0, os.path.abspath("minineuron.pyz"))
import minineuron as mn
%alias minineuron "{sys.executable}" minineuron.pyz

def picture(name):
    return SVG(pkgutil.get_data("minineuron", "docs/images/" + name))"""

REWRITES = {
    r"(?s)<!-- terminal -->.*?<!-- notebook(.*?)-->": r"\1",
    r"\*\*To write(.+\n)+(?=\n+(<details|Next:))": r"\g<0>\n```cell\n# Your code goes here.\n```\n",
    r"python\s-m\sminineuron(?=\s)": "%minineuron",
    r"(?m)^```python .*": "```python",
    r"\]\(([-\w]+)\.md": r"](\1.ipynb",
    r"\[([^][]+)\]\(\.\./\.\./minineuron/\S+?\)": r"\1",
    r"\[([^][]+)\]\((?!\.\./images)[./]+(\S+?)\)": r"\1 (`\2` in minineuron's source)",
}
# An answer is kept whole, so that its code stays folded away with it.
PARTS = r"(?ms)^(<details>.*?</details>|!\[.*?\)|```(?!python|text\n)\w.*?```)$"

Cell = dict[str, object]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="no file in it is replaced")


def run(options: argparse.Namespace) -> None:
    package, folder = contents(), options.folder
    lessons = {f"{Path(path).stem}.ipynb": package[path] for path in package if path[-3:] == ".md"}
    if not lessons:
        raise ValueError("This copy of minineuron has no lessons. Use a clone, or install it.")
    if folder.is_file():
        raise ValueError(f"{folder} is a file. Give the name of a folder.")
    folder.mkdir(parents=True, exist_ok=True)
    names = [*sorted(lessons), "minineuron.pyz"]
    new = [name for name in names if not os.path.lexists(folder / name)]
    for name in new:
        if name in lessons:
            write_text(folder / name, _notebook(lessons[name], package))
        else:
            bundle(folder / name)
    say(f"Wrote {text.count(len(new), 'file')} in {text.visible(folder)}.")
    if left := [name for name in names if name not in new]:
        say(f"Left {text.count(len(left), 'file')} unchanged: {text.visible(text.some(left, 3))}.")
        say("For a fresh copy of a file, rename yours and run this command again.")
    say("Open README.ipynb in Jupyter or VS Code. In Colab, upload minineuron.pyz with a notebook.")


def _notebook(lesson: bytes, package: dict[str, bytes]) -> str:
    page = lesson.decode("utf-8").replace("\r\n", "\n")  # git on Windows changes the line ends
    for pattern, replacement in REWRITES.items():
        page = re.sub(pattern, replacement, page)
    cells = [_code(FIRST_CELL)]
    for part in filter(None, map(str.strip, re.split(PARTS, page))):
        if part.startswith("!["):
            words, name = part[2:-1].split("](../images/")
            if f'.save("{name}")' not in page.partition(part)[0]:  # or a cell has just drawn it
                cells.append(_picture(name, words, package[f"minineuron/docs/images/{name}"]))
        elif re.fullmatch(PARTS, part) and part.startswith("```"):
            cells += map(_code, _sources(*part.strip("`").split("\n", 1)))
        else:
            cells.append({"cell_type": "markdown", "metadata": {}, "source": part})
    metadata = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
    notebook = {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 4}
    return json.dumps(notebook, indent=1)


def _sources(kind: str, block: str) -> Iterator[str]:
    """Yield the code of the cells that stand for one fenced block."""
    if kind == "pycon":  # a cell shows only its last value, so it ends wherever there is output
        for typed in re.findall(r"(?m)(?:^(?:>>>|\.\.\.)(?: .*)?\n)+", block):
            yield re.sub(r'\.save\("[-\w]+\.svg"\)', ".show()", re.sub(r"(?m)^... ?", "", typed))
    elif quiz := re.match(r"\$ %minineuron quiz (\w+)", block):
        yield f'task = mn.practice.exercise("{quiz[1]}", seed=0)\ntask.question'
        blanks = "".join(f'    "{name}": None,\n' for name in exercise(quiz[1]).answers)
        yield f"# Put your answers in place of None, and run the cell.\ntask.mark({{\n{blanks}}})"
    elif kind == "console":
        yield from re.findall(r"(?m)^\$ (.*)", block)
    elif kind == "workbook":
        for node in ast.parse(BLANK).body:
            if isinstance(node, ast.FunctionDef) and node.name in block.split():
                yield f"{ast.get_source_segment(BLANK, node)}\n\n\nmn.practice.check({node.name})"
    elif kind == "cell":
        yield block
    else:
        yield f"%%writefile {kind.split()[-1]}\n{block}"


def _picture(name: str, words: str, svg: bytes) -> Cell:
    """A picture is a cell's saved output, since notebook editors differ on SVG in Markdown."""
    source = f"data:image/svg+xml;base64,{base64.b64encode(svg).decode()}"
    data = {"text/html": f'<img alt="{html.escape(words)}" src="{source}">', "text/plain": words}
    output = {"output_type": "display_data", "metadata": {}, "data": data}
    return _code(f'picture("{name}")') | {"outputs": [output]}


def _code(source: str) -> Cell:
    not_run: Cell = {"execution_count": None, "outputs": []}
    return {"cell_type": "code", "metadata": {}, "source": source.strip(), **not_run}
