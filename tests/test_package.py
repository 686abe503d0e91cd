"""What the package imports, and that it runs from wherever it is put."""

import ast
import re
import shutil
import sys

import pytest
from helpers import ROOT, python

import minineuron as mn

PACKAGE = ROOT / "minineuron"
CHAPTERS = [
    "vectors",
    "activations",
    "gates",
    "perceptron",
    "adaline",
    "kernels",
    "dual",
    "losses",
    "backprop",
    "descent",
    "autodiff",
    "hopfield",
    "som",
    "lvq",
]
APPENDICES = ["quick_forms", "rounding"]
LAYERS = [  # a module may import from its own layer, or from those above it in this list
    "vectors support",
    *APPENDICES,
    *CHAPTERS[1:],
    "data datasets",
    "models",
    "theory",
    "explain plot storage",
    "practice",
    "cli bundle __init__ __main__",
]
DEPTH = {name: depth for depth, names in enumerate(LAYERS) for name in names.split()}
RESTRICTED = {"socket", "ssl", "http", "urllib", "subprocess", "multiprocessing", "ctypes"}
RESTRICTED |= {"threading", "_thread", "concurrent", "asyncio", "pickle"}
EXCEPTIONS = {
    PACKAGE / "practice" / "grading.py": {"multiprocessing"},  # a process for each student
    PACKAGE / "support" / "terminal.py": {"ctypes"},  # to switch on escape codes in Windows
}

TRAIN = """
import sys
sys.path.insert(0, sys.argv[1])
sys.modules.update(socket=None, subprocess=None, ssl=None)  # importing these now fails
from minineuron import *
iris = datasets.iris()
model = MLPClassifier().fit(iris.X, iris.y)
print(model.score(iris.X, iris.y) > 0.9, "setosa" in plot.regions(model, iris.X, iris.y).text())
"""


def imports(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


def test_imports_are_the_standard_library_or_a_lower_layer():
    for path in PACKAGE.rglob("*.py"):
        home = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
        restricted = RESTRICTED - EXCEPTIONS.get(path, set())
        for parts in imports(path):
            if parts[0] != "minineuron":
                assert parts[0] in sys.stdlib_module_names - restricted, path
            elif parts[1:] != ["__version__"]:
                assert DEPTH[[*parts, "__init__"][1]] <= DEPTH[home], path


def test_the_files_at_the_top_are_the_chapters_in_the_reading_order():
    others = {"__init__", "__main__", "bundle"}
    assert {path.stem for path in PACKAGE.glob("*.py")} == {*CHAPTERS, *APPENDICES, *others}
    layout = (ROOT / "docs" / "layout.md").read_text("utf-8")
    assert re.findall(r"\(\.\./minineuron/(\w+)\.py\)", layout) == CHAPTERS + APPENDICES


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_a_chapter_imports_only_earlier_chapters(chapter):
    earlier = CHAPTERS[: CHAPTERS.index(chapter)]
    if chapter != "vectors":
        earlier += APPENDICES
    if chapter == "gates":
        earlier.append("support")
    used = {parts[1] for parts in imports(PACKAGE / f"{chapter}.py") if parts[0] == "minineuron"}
    assert used <= set(earlier)


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_a_chapter_has_no_walrus_and_no_nested_comprehension(chapter):
    loops = ast.ListComp, ast.GeneratorExp, ast.SetComp, ast.DictComp
    for node in ast.walk(ast.parse((PACKAGE / f"{chapter}.py").read_text("utf-8"))):
        assert not isinstance(node, ast.NamedExpr)
        if isinstance(node, loops):
            assert sum(isinstance(inner, ast.comprehension) for inner in ast.walk(node)) == 1


def test_the_names_that_type_checkers_see_are_the_names_that_run():
    typed = {
        parts[-1]: parts for parts in imports(PACKAGE / "__init__.py") if parts[0] == "minineuron"
    }
    assert sorted(typed) == sorted(mn.__all__)
    for name, parts in typed.items():
        assert getattr(mn, name) is getattr(sys.modules[".".join(parts[:-1])], name) is not None
    assert not hasattr(mn, "absent")


@pytest.mark.parametrize("read_only", [False, True])
def test_a_copied_folder_is_enough(tmp_path, read_only):
    copied = shutil.copytree(PACKAGE, tmp_path / "minineuron", ignore=lambda *_: ["__pycache__"])
    everything = [tmp_path, copied, *copied.rglob("*")]
    for path in everything * read_only:
        path.chmod(0o555)
    done = python("-I", "-S", "-B", "-c", TRAIN, tmp_path, cwd=tmp_path)
    for path in everything:
        path.chmod(0o755)
    assert (done.stdout, done.stderr) == ("True True\n", "")
    assert len(list(tmp_path.rglob("*"))) == len(everything) - 1  # it wrote nothing


def test_the_single_file_runs_the_command_line_and_can_be_imported_from(tmp_path):
    python("-m", "minineuron.bundle", cwd=tmp_path)
    bare, pyz = ["-I", "-S"], tmp_path / "minineuron.pyz"
    assert "Decision regions" in python(*bare, pyz, "train", "iris").stdout
    assert python(*bare, pyz, "train", "absent.csv").returncode == 2
    assert python(*bare, "-c", TRAIN, pyz).stdout == "True True\n"
