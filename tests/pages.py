"""Runs the snippets in the README and the docs, and returns each page as it ought to read.

    python tests/pages.py        rewrites the outputs, line links and pictures that have changed

A `pycon` block is a Python session, and a `console` block is a shell one. A line of just `...` in a
command's output stands for lines left out: as many are kept above and below it as are there now.
A block that names a file, such as ```csv fish.csv, makes that file if it is new, or else shows it.
An error fails the page, unless the statement has the comment `# an error`, or the command's output
as it stands in the page already has `error: ` in it.
"""

import ast
import contextlib
import io
import os
import re
import shlex
import sys
import tempfile
import traceback
import warnings
from pathlib import Path
from unittest import mock

ROOT = Path(__file__).resolve().parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
IMAGES = ROOT / "docs" / "images"


def captured(action):
    output = io.StringIO()
    with contextlib.redirect_stdout(output), contextlib.redirect_stderr(output):
        action()
    return output.getvalue()


def run_python(block, scope):
    for statement in re.findall(r"^>>> .*\n(?:\.\.\.(?: .*)?\n)*", block, re.MULTILINE):
        source = "\n".join(line[4:] for line in statement.splitlines()) + "\n"

        def execute(source=source):
            with warnings.catch_warnings(record=True) as caught:
                warnings.simplefilter("always")
                try:
                    exec(compile(source, "<page>", "single"), scope)
                except ValueError as error:
                    if "# an error" not in source:  # a page must say that it means to show one
                        raise
                    print("".join(traceback.format_exception_only(error)), end="")
            for warning in caught:
                print(f"{warning.category.__name__}: {warning.message}")

        yield statement + captured(execute)


def run_shell(block, _):
    from minineuron.cli import main

    for line, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.MULTILINE):
        command, _, lines = line.partition(" | head -n ")
        program, *arguments = shlex.split(command.removeprefix("python -m "))
        if program == "cat":
            if not os.path.exists(arguments[0]):
                Path(arguments[0]).write_text(shown, "utf-8")
            output = Path(arguments[0]).read_text("utf-8")
        else:
            assert program == "minineuron", line
            output = captured(lambda arguments=arguments: main(arguments))
            assert ("error: " in output) == ("error: " in shown), f"{line}\n{output}"
        output = "".join(output.splitlines(True)[: int(lines) if lines else None])
        yield f"$ {line}\n" + shortened(output.splitlines(True), shown.splitlines(True))


def shortened(lines, shown):
    if "...\n" not in shown:
        return "".join(lines)
    above = shown.index("...\n")
    return "".join([*lines[:above], "...\n", *lines[len(lines) - len(shown) + above + 1 :]])


def show_file(name, shown):
    if not os.path.exists(name):
        Path(name).write_text(shown, "utf-8")
    return shortened(Path(name).read_text("utf-8").splitlines(True), shown.splitlines(True))


def link_to_lines(page, found):
    """Point a link such as [`learn`](perceptron.py#L1-L2) at the lines that define that name."""
    name, path = found.groups()
    nodes = ast.walk(ast.parse((page.parent / path).read_text("utf-8")))
    node = next(
        node for node in nodes if getattr(node, "body", 0) and getattr(node, "name", 0) == name
    )
    return f"[`{name}`]({path}#L{node.lineno}-L{node.end_lineno})"


def refreshed(page):
    """Return the page's text, and the pictures that its snippets save, by their paths."""
    scope, runners = {}, {"pycon": run_python, "console": run_shell}

    def rerun(found):
        kind, _, name = found[1].partition(" ")
        block = show_file(name, found[2]) if name else "".join(runners[kind](found[2], scope))
        return f"```{found[1]}\n{block}```"

    text, home = page.read_text("utf-8"), os.getcwd()
    with (
        tempfile.TemporaryDirectory() as folder,
        mock.patch.dict(os.environ, COLUMNS="80", LINES="24"),
    ):
        os.chdir(folder)
        try:
            text = re.sub(
                r"```(pycon|console|\w+ [-\w]+\.\w+)\n(.*?)```", rerun, text, flags=re.DOTALL
            )
        finally:
            os.chdir(home)
        pictures = {
            IMAGES / path.name: path.read_text("utf-8") for path in Path(folder).glob("*.svg")
        }
    text = re.sub(
        r"\[`(\w+)`\]\((\S+\.py)#L[-L\d]*\)", lambda found: link_to_lines(page, found), text
    )
    return {page: text, **pictures}


if __name__ == "__main__":
    sys.path.insert(0, str(ROOT))
    for page in PAGES:
        for path, text in refreshed(page).items():
            path.write_text(text, "utf-8", newline="\n")
