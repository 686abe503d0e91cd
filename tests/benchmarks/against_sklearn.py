"""Speed and accuracy beside scikit-learn's MLP, both with their defaults.

    python tests/benchmarks/against_sklearn.py [MORE.csv ...]

Each extra file, with its class in the last column, joins the "usual" sets.
"""

import csv
import random
import sys
import warnings
from pathlib import Path
from statistics import geometric_mean, mean

import numpy as np
from sklearn import datasets
from sklearn.model_selection import StratifiedKFold
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from timing import SCRATCH, best, compare, heading, python

import minineuron as mn

OURS = """
import minineuron as mn
data = mn.load_csv({path!r})
model = mn.MLPClassifier({settings}).fit(data.X[:{cut}], data.y[:{cut}])
print(round(model.score(data.X[{start}:], data.y[{start}:]), 3))
"""
THEIRS = """
import numpy as np
from sklearn.neural_network import MLPClassifier
data = np.loadtxt({path!r}, delimiter=",")
X, y = data[:, :-1], data[:, -1]
model = MLPClassifier(({units},), activation="logistic", max_iter={epochs}, random_state=0)
print(round(model.fit(X[:{cut}], y[:{cut}]).score(X[{start}:], y[{start}:]), 3))
"""


def whole_process(name, rows, units, epochs, cut, start):
    path = str(Path(SCRATCH.name, "data.csv"))
    with open(path, "w", newline="") as file:
        csv.writer(file).writerows(rows)
    shared = {"path": path, "cut": cut, "start": start}
    scripts = [
        OURS.format(settings="", **shared),
        OURS.format(settings=f"{units}, 'sigmoid'", **shared),
        THEIRS.format(units=units, epochs=epochs, **shared),
    ]
    scores = [python("-c", script) for script in scripts]
    times = best(*(lambda script=script: python("-c", script) for script in scripts))
    for index, how in enumerate(["our defaults", f"{units} sigmoid units"]):
        compare(f"{name}, {how}", times[index], times[2], f"{scores[index]} against {scores[2]}")


def five_folds(title, sets):
    print(f"\n{title}: mean time of one fit, and five-fold accuracy")
    ratios, gaps = [], []
    for name, (X, y) in sets.items():
        X, y, results = np.array(X), np.array(y), []
        for train, test in StratifiedKFold(5, shuffle=True, random_state=7).split(X, y):
            models = (
                mn.MLPClassifier(),
                make_pipeline(StandardScaler(), MLPClassifier(random_state=0)),
            )
            jobs = (lambda m=m, rows=X[train], labels=y[train]: m.fit(rows, labels) for m in models)
            results.append([*best(*jobs, repeats=2), *(m.score(X[test], y[test]) for m in models)])
        ours, theirs, our_score, their_score = np.mean(results, axis=0)
        compare(f"{name} {X.shape}", ours, theirs, f"{our_score:.3f} against {their_score:.3f}")
        ratios.append(theirs / ours)
        gaps.append(our_score - their_score)
    print(
        f"speed {geometric_mean(ratios):.2f}x; accuracy {mean(gaps):+.4f}, worst {min(gaps):+.3f}"
    )


def noisy(rows, features, telling, classes, flipped):
    return datasets.make_classification(
        rows, features, n_informative=telling, n_classes=classes, flip_y=flipped, random_state=rows
    )


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    heading()
    print("Whole process: start, load, fit, score")
    X, y = datasets.load_iris(return_X_y=True)
    sepals = random.Random(0).sample([[*row[:2], label] for row, label in zip(X, y)], len(X))
    whole_process("iris sepals", sepals, units=30, epochs=10_000, cut=120, start=120)
    bands = mn.datasets.noisy_bands()
    rows = [[*row, label] for row, label in zip(bands.X, bands.y)]
    whole_process("noisy bands", rows, units=100, epochs=1000, cut=len(rows), start=0)

    usual = {n: getattr(datasets, f"load_{n}")(return_X_y=True) for n in ("iris", "wine", "digits")}
    for path in sys.argv[1:]:
        data = mn.load_csv(path)
        usual[Path(path).stem] = data.X, data.y
    five_folds("The usual sets", usual)
    unseen = {
        "breast cancer": datasets.load_breast_cancer(return_X_y=True),
        "noisy circles": datasets.make_circles(400, noise=0.2, factor=0.5, random_state=5),
        "10% flipped": noisy(250, 8, 4, 2, 0.1),
        "25% flipped": noisy(600, 15, 5, 2, 0.25),
        "15% flipped, 3 classes": noisy(800, 20, 6, 3, 0.15),
        "20% flipped, large": noisy(3000, 10, 6, 2, 0.2),
    }
    five_folds("Sets that the defaults were not tuned on", unseen)
    five_folds("Where scikit-learn wins", {"wide": noisy(1000, 200, 20, 2, 0.02)})
