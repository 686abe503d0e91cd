"""Every feature, through Python and the command line, at a usual size and at ten times that.

    python tests/benchmarks/features.py

Needs no peers. Growth far above 10 means that something does more work than its job needs.
"""

import csv
import itertools
import random
import tempfile
import warnings
from pathlib import Path

from timing import SCRATCH, best, heading, python

import minineuron as mn

FEATURES = 8


def jobs(rows):
    """Return the jobs on two overlapping clouds, with 8 features and this many rows."""
    rng, folder = random.Random(rows), Path(SCRATCH.name)
    y = [index % 2 for index in range(rows)]
    X = [[round(rng.gauss(0.8 * label, 1), 3) for _ in range(FEATURES)] for label in y]
    targets = [row[0] * row[1] + row[2] + rng.gauss(0, 0.3) for row in X]
    clean, untidy, saved = folder / "clean.csv", folder / "untidy.csv", folder / "model.json"
    with clean.open("w", newline="") as file:
        csv.writer(file).writerows([*row, label] for row, label in zip(X, y))
    lines = (
        f"{row[0]};{'?' if n % 50 == 0 else row[1]};k{n % 5};{n % 2}" for n, row in enumerate(X)
    )
    untidy.write_text("Title\na;b;kind;y\n" + "\n".join(lines).replace(".", ","))

    few = {"max_epochs": 20}
    mlp, line = mn.MLPClassifier().fit(X, y), mn.Perceptron(**few).fit(X, y)
    dual, lvq = mn.DualPerceptron("rbf", **few).fit(X, y), mn.LVQ().fit(X, y)
    som = mn.SOM().fit(X)
    patterns = [[rng.choice([-1, 1]) for _ in range(rows // 3)] for _ in range(5)]
    memory = mn.Hopfield().fit(patterns)
    mn.save(mlp, saved, mn.load_csv(clean).coding)

    adaline, many = mn.Adaline(standardize=True, **few), mn.MulticlassPerceptron(**few)
    three, flat = [index % 3 for index in range(rows)], [row[:2] for row in X]
    online = mn.SOM(1, 3, "online", max_epochs=2)
    quizzes, pile = itertools.count(), Path(tempfile.mkdtemp(dir=folder))
    python("-m", "minineuron", "quiz", "backprop", "--count", rows * 2 // 25, "--output", pile)

    def quiz():
        where = pile / str(next(quizzes))
        python("-m", "minineuron", "quiz", "backprop", "--count", rows * 2 // 25, "--output", where)

    def command(*arguments):
        return lambda: python("-m", "minineuron", *arguments)

    return {
        "load_csv": lambda: mn.load_csv(clean),
        "load_csv, untidy": lambda: mn.load_csv(untidy),
        "train_test_split": lambda: mn.train_test_split(X, y),
        "MLPClassifier fit": lambda: mlp.fit(X, y),
        "MLPClassifier predict": lambda: mlp.predict(X),
        "MLPRegressor fit": lambda: mn.MLPRegressor().fit(X, targets),
        "Perceptron fit, 20 epochs": lambda: line.fit(X, y),
        "Perceptron predict": lambda: line.predict(X),
        "Adaline fit, 20 epochs": lambda: adaline.fit(X, y),
        "MulticlassPerceptron fit, 20 epochs": lambda: many.fit(X, three),
        "DualPerceptron rbf fit, 20 epochs": lambda: dual.fit(X, y),
        "DualPerceptron rbf predict": lambda: dual.predict(X),
        "LVQ fit": lambda: lvq.fit(X, y),
        "LVQ predict": lambda: lvq.predict(X),
        "SOM fit": lambda: som.fit(X),
        "SOM predict": lambda: som.predict(X),
        "Hopfield fit, rows / 3 units": lambda: memory.fit(patterns),
        "Hopfield fit, projection": lambda: mn.Hopfield(rule="projection").fit(patterns),
        "Hopfield recall": lambda: memory.recall([1] * 20 + patterns[0][20:]),
        "separability": lambda: mn.separability(X, y),
        "explain.perceptron": lambda: str(mn.explain.perceptron(line, X, y)),
        "explain.backprop": lambda: str(
            mn.explain.backprop(mlp, X[: rows // 100], y[: rows // 100])
        ),
        "explain.adaline, LaTeX": lambda: mn.explain.adaline(adaline, X, y).latex(),
        "explain.som": lambda: str(mn.explain.som(online, X)),
        "explain.hopfield": lambda: str(mn.explain.hopfield(memory, [1] * 20 + patterns[0][20:])),
        "plot.regions, text": lambda: mn.plot.regions(mlp, X, y).text(),
        "plot.regions, SVG": lambda: mn.plot.regions(mlp, X, y).svg(),
        "plot.boundaries, text": lambda: mn.plot.boundaries(line, X, y).text(),
        "plot.plane, text": lambda: mn.plot.plane(line, X, y).text(),
        "plot.network, SVG": lambda: mn.plot.network(mlp, X[0]).svg(),
        "plot.hidden_units, SVG": lambda: mn.plot.hidden_units(mlp, X, y).svg(),
        "plot.loss_surface, SVG": lambda: mn.plot.loss_surface(adaline, X, y).svg(),
        "plot.animation, SVG": lambda: mn.plot.animation(mn.MLPClassifier(), flat, y).svg(),
        "plot.curve, text": lambda: mn.plot.curve(targets).text(),
        "plot.heatmap, SVG": lambda: mn.plot.heatmap(X).svg(),
        "save and load, dual": lambda: (mn.save(dual, folder / "d"), mn.load(folder / "d")),
        "to_python, dual": lambda: mn.to_python(dual),
        **{
            f"minineuron train --model {name}": command("train", clean, "--model", name)
            for name in ("mlp", "perceptron", "dual", "multiclass", "adaline", "lvq", "som")
        },
        "minineuron train --watch, piped": command("train", clean, "--watch"),
        "minineuron predict": command("predict", saved, clean),
        "minineuron explain": command("explain", clean),
        "minineuron export": command("export", saved),
        "minineuron quiz, 24 and 240": quiz,
        "minineuron mark, 24 and 240": command("mark", *sorted(pile.glob("*.csv"))),
        "minineuron workbook": command("workbook", folder / "mine.py"),
    }


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    heading()
    usual, large = (
        {n: best(j, repeats=2)[0] for n, j in jobs(rows).items()} for rows in (300, 3000)
    )
    print(f"{'':40}{'300 rows':>12}{'3,000 rows':>13}  growth")
    for name, small in usual.items():
        print(
            f"{name:40}{small * 1e3:9.1f} ms{large[name] * 1e3:10.1f} ms{large[name] / small:8.1f}"
        )
