"""Run minineuron in each place that it promises to run. These checks download what they need.

    .venv/bin/python tests/environments/check.py [CHECK...]

The checks are `installed`, `notebooks`, `pyodide`, `micropython` and `pythons`.
`pythons` and `micropython` need micromamba; `pyodide` needs Node 20 or later.
"""

import json
import subprocess
import sys
import tempfile
import warnings
import zipfile
from pathlib import Path

import minineuron as mn
from minineuron.bundle import bundle

ROOT = Path(__file__).resolve().parents[2]
PEERS = ["numpy", "pandas", "scikit-learn", "matplotlib", "ipython"]
PYTHONS = {"3.10": PEERS, "3.13": PEERS, "3.15": []}

TRAIN = """
import minineuron as mn
iris = mn.datasets.iris()
model = mn.MLPClassifier().fit(iris.X, iris.y)
figure = mn.plot.regions(model, iris.X, iris.y)
figure.save("iris.svg")
mn.save(model, "iris.json")
print(mn.load("iris.json").predict(iris.X[:1]), model.score(iris.X, iris.y) > 0.9)
print(figure)
"""
CHECK = """
import minineuron as mn
program = '''
w, b = [0.5, 0.5], 0.0
while True:
    for x, t in ([1, 2], 3), ([2, 0.5], -1), ([0, 1], 1):
        error = t - (w[0] * x[0] + w[1] * x[1] + b)
        w = [wi + 0.01 * error * xi for wi, xi in zip(w, x)]
        b += 0.01 * error
'''
print([mn.practice.check_script(text).verdict for text in (program, program.replace("+=", "-="))])
"""
PYODIDE = """
import { readFileSync } from "node:fs";
import { loadPyodide } from "pyodide";
const pyodide = await loadPyodide();
pyodide.FS.writeFile("/minineuron.pyz", readFileSync("minineuron.pyz"));
pyodide.runPython("import sys; sys.path.insert(0, '/minineuron.pyz')");
pyodide.runPython(process.argv[2]);
"""
TYPED = """
import minineuron as mn
reveal_type(mn.Perceptron().fit([[0], [1]], [0, 1]).weights_)
mn.load("model.json", mn.MLPClassifier).predict([(1, 2.5)])
# Under --strict, an ignore that is not needed is an error: so each of these must be refused.
mn.Perceptron().fit("abc", [0, 1])  # type: ignore[arg-type]
mn.Perceptron().fit([[0], [1]], {"a": 1})  # type: ignore[arg-type]
mn.Perceptron().wieghts_  # type: ignore[attr-defined]
"""


def run(*command, cwd):
    done = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, f"{command} failed:\n{done.stdout}{done.stderr}"
    return done.stdout


def conda(folder, *packages):
    run("micromamba", "create", "-qy", "-p", folder, "-c", "conda-forge", *packages, cwd=ROOT)
    return folder / "bin"


def trained_and_drew(output):
    assert "['setosa'] True" in output and "Decision regions" in output, output


def pythons(folder):
    """The tests pass on the oldest and the newest CPython, and beside old and new peers."""
    for version, extras in PYTHONS.items():
        python = conda(folder / version, f"python={version}", "pip") / "python"
        run(python, "-m", "pip", "install", "pytest", "hypothesis", *extras, cwd=folder)
        report = run(python, "-m", "pytest", "-q", "-rs", cwd=ROOT)
        assert not extras or "could not import" not in report, f"Add it to PEERS:\n{report}"
        print(f"CPython {version}:", report.splitlines()[-1])


def installed(folder):
    """The wheel works on sys.path. Installed from it or from git, the command and types work."""
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", ROOT, cwd=folder)
    [wheel] = folder.glob("minineuron-*.whl")
    from_wheel = f"import sys; sys.path.insert(0, {str(wheel)!r})\n{TRAIN}"
    trained_and_drew(run(sys.executable, "-I", "-S", "-c", from_wheel, cwd=folder))
    (folder / "script.py").write_text(TYPED)
    for name, source in ("from-wheel", wheel), ("from-git", f"git+{ROOT.as_uri()}"):
        tools = folder / name / "bin"
        run(sys.executable, "-m", "venv", name, cwd=folder)
        run(tools / "pip", "install", source, cwd=folder)
        assert "Decision regions" in run(tools / "minineuron", "train", "iris", cwd=folder)
        mypy = [sys.executable, "-m", "mypy", "--strict", "--python-executable", tools / "python"]
        assert "list[float]" in run(*mypy, "script.py", cwd=folder).replace("builtins.", "")


def notebooks(folder):
    """A clone, a wheel and the single file write the same notebooks, and all of them run."""
    tools, runner = folder / "env" / "bin", ROOT / "tests/environments/notebooks.py"
    run(sys.executable, "-m", "venv", "env", cwd=folder)
    run(tools / "pip", "install", "nbclient", "ipykernel", "scikit-learn", ROOT, cwd=folder)
    run(sys.executable, "-m", "minineuron", "course", folder / "clone", cwd=ROOT)
    run(tools / "minineuron", "course", "wheel", cwd=folder)
    run(tools / "pip", "uninstall", "-y", "minineuron", cwd=folder)
    run(tools / "python", "wheel/minineuron.pyz", "course", "pyz", cwd=folder)
    assert written(folder / "clone") == written(folder / "wheel") == written(folder / "pyz")
    print(run(tools / "python", runner, "pyz", cwd=folder), end="")


def written(course):
    with zipfile.ZipFile(course / "minineuron.pyz") as archive:
        library = {name: archive.read(name) for name in archive.namelist()}
    return library, {path.name: path.read_bytes() for path in course.glob("*.ipynb")}


def pyodide(folder):
    """It trains, saves, plots and checks a program in WebAssembly."""
    bundle(folder / "minineuron.pyz")
    (folder / "train.mjs").write_text(PYODIDE)
    run("npm", "install", "--prefix", folder, "pyodide", cwd=folder)
    trained_and_drew(run("node", "train.mjs", TRAIN, cwd=folder))
    assert "['right', 'wrong']" in run("node", "train.mjs", CHECK, cwd=folder)


def micropython(folder):
    """Each kind of exported model makes the same predictions."""
    interpreter = conda(folder / "env", "micropython") / "micropython"
    iris = mn.datasets.iris()
    labels = ["山鸢尾" if label == "setosa" else label for label in iris.y]
    warnings.simplefilter("ignore", mn.ConvergenceWarning)
    for model in (
        mn.Perceptron().fit(iris.X, [label == "setosa" for label in iris.y]),
        mn.OneVsRest(mn.DualPerceptron("rbf", standardize=True)).fit(iris.X, labels),
        mn.OneVsRest(mn.Adaline(standardize=True, max_epochs=20)).fit(iris.X, labels),
        mn.MulticlassPerceptron(max_epochs=20).fit(iris.X, labels),
        mn.MLPClassifier().fit(iris.X, [[row[0] > 6, row[1] > 3] for row in iris.X]),
        mn.MLPClassifier().fit(iris.X, labels),
        mn.MLPClassifier((5, 4), "sigmoid").fit(iris.X, labels),
        mn.MLPRegressor(activation="tanh").fit(iris.X, [sum(row) for row in iris.X]),
    ):
        (folder / "model.py").write_text(mn.to_python(model))
        script = f"import json, model; print(json.dumps([model.predict(r) for r in {iris.X}]))"
        for found, wanted in zip(
            json.loads(run(interpreter, "-c", script, cwd=folder)),
            model.predict(iris.X),
            strict=True,
        ):
            assert found == wanted or abs(found - wanted) < 1e-9, (model, found, wanted)


if __name__ == "__main__":
    everything = installed, notebooks, pyodide, micropython, pythons
    checks = {check.__name__: check for check in everything}
    for name in sys.argv[1:] or checks:
        with tempfile.TemporaryDirectory() as scratch:
            checks[name](Path(scratch))
        print(f"{name}: ok", flush=True)
