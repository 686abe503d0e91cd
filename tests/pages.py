"""Runs the snippets in the README and the docs, and returns each page as it ought to read.

    python tests/pages.py [PAGE...]     rewrites the outputs, quoted code, line links and pictures

A `pycon` block is a Python session, and a `console` block is a shell one. A line of just `...` in a
command's output stands for lines left out: as many are kept above and below it as are there now.
A block that names a file, such as ```csv fish.csv, makes that file if it is new, or else shows it.
A block such as ```python perceptron.py: train update quotes those definitions from the package.
A session that imports from scikit-learn is left as it stands where that is not installed.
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
import textwrap
import traceback
import warnings
from importlib.util import find_spec
from pathlib import Path
from unittest import mock

ROOT = Path(__file__).resolve().parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
IMAGES = ROOT / "docs" / "images"


def captured(action):
    output = io.StringIO()
    with (
        contextlib.redirect_stdout(output),
        contextlib.redirect_stderr(output),
        contextlib.suppress(SystemExit),  # argparse's way to end, once it has said why
    ):
        action()
    return output.getvalue()


def run_python(block, scope):
    if ">>> from sklearn" in block and not find_spec("sklearn"):
        yield block
        return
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
        program, *arguments = shlex.split(line.removeprefix("python -m "))
        assert program == "minineuron", line
        output = captured(lambda arguments=arguments: main(arguments))
        assert ("error: " in output) == ("error: " in shown), f"{line}\n{output}"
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


def definition(source, name):
    return next(
        node
        for node in ast.walk(ast.parse(source))
        if isinstance(node, (ast.FunctionDef, ast.ClassDef)) and node.name == name
    )


def quote(found):
    """Fill a block with the source of its definitions. The page takes their docstrings' place."""
    source, quotes = (ROOT / "minineuron" / found[2]).read_text("utf-8"), []
    for name in found[3].split():
        node, lines = definition(source, name), source.splitlines(True)
        lines = lines[: node.end_lineno]
        if ast.get_docstring(node):
            del lines[node.body[0].lineno - 1 : node.body[0].end_lineno]
        quotes.append(textwrap.dedent("".join(lines[node.lineno - 1 :])))
    return found[1] + "\n\n".join(quotes) + "```"


def link_to_lines(page, found):
    """Point a link such as [`learn`](perceptron.py#L1-L2) at the lines that define that name."""
    name, path = found.groups()
    node = definition((page.parent / path).read_text("utf-8"), name)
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
    text = re.sub(r"(```python (\S+\.py): ([\w ]+)\n).*?```", quote, text, flags=re.DOTALL)
    text = re.sub(
        r"\[`(\w+)`\]\((\S+\.py)#L[-L\d]*\)", lambda found: link_to_lines(page, found), text
    )
    return {page: text, **pictures}


if __name__ == "__main__":
    sys.path.insert(0, str(ROOT))
    for page in [Path(name).resolve() for name in sys.argv[1:]] or PAGES:
        for path, text in refreshed(page).items():
            path.write_text(text, "utf-8", newline="\n")
