"""Speed and accuracy beside scikit-learn's MLPs and its linear models. It takes a few minutes.

    python tests/benchmarks/against_sklearn.py [FILE[=TARGET] ...] [--unseen FILE[=TARGET] ...]

Each file joins the sets that the defaults were tuned on or, after --unseen, those that they were
not. Its target is the last column, unless one is named.
"""

import argparse
import csv
import random
import time
import warnings
from pathlib import Path
from statistics import geometric_mean, mean

import numpy as np
from sklearn import datasets
from sklearn.compose import TransformedTargetRegressor
from sklearn.linear_model import LogisticRegression, RidgeCV
from sklearn.model_selection import ShuffleSplit, StratifiedKFold, StratifiedShuffleSplit
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits
from timing import SCRATCH, best, compare, heading, python

import minineuron as mn

LARGE = 10_000  # rows: such a set is split once, and reported apart, in place of a generated one
FIVE_FOLDS = StratifiedKFold(5, shuffle=True, random_state=7)
TEN_SPLITS = ShuffleSplit(10, test_size=0.25, random_state=7)
FIVE_SPLITS = ShuffleSplit(5, test_size=0.25, random_state=7)
ONE_SPLIT = ShuffleSplit(1, test_size=0.2, random_state=7)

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


def classifiers():
    theirs = make_pipeline(StandardScaler(), MLPClassifier(random_state=0))
    return mn.MLPClassifier(), theirs, make_pipeline(StandardScaler(), LogisticRegression())


def regressors():
    theirs = make_pipeline(StandardScaler(), MLPRegressor(random_state=0))
    line = make_pipeline(StandardScaler(), RidgeCV(np.logspace(-3, 4, 22)))
    return mn.MLPRegressor(), TransformedTargetRegressor(theirs, transformer=StandardScaler()), line


def contest(title, sets, rivals, splitter, repeats=1):
    """Print the mean CPU time of one fit and the mean test score: ours, theirs and a line's."""
    print(f"\n{title}")
    ratios, gaps, line_gaps = [], [], []
    for name, (X, y) in sets.items():
        X, y, results = np.array(X), np.array(y), []
        for train, test in splitter.split(X, y):
            models = rivals()
            jobs = (lambda m=m, rows=X[train], labels=y[train]: m.fit(rows, labels) for m in models)
            times = best(*jobs, repeats=repeats, clock=time.process_time)
            results.append([*times, *(model.score(X[test], y[test]) for model in models)])
        ours, theirs, _, our_score, their_score, line_score = np.mean(results, axis=0)
        scores = f"{our_score:.3f} against {their_score:.3f}; a line {line_score:.3f}"
        worst = min(result[3] for result in results)
        compare(f"{name} {X.shape}", ours, theirs, f"{scores}; our worst split {worst:.3f}")
        ratios.append(theirs / ours)
        gaps.append(our_score - their_score)
        line_gaps.append(our_score - line_score)
    speed = f"speed {geometric_mean(ratios):.2f}x, worst {min(ratios):.2f}x"
    print(f"{speed}; score {mean(gaps):+.4f}, worst {min(gaps):+.3f}")
    print(f"against a line: score {mean(line_gaps):+.4f}, worst {min(line_gaps):+.3f}")


def noisy(rows, features, telling, classes, flipped, **more):
    settings = {"n_informative": telling, "n_classes": classes, "flip_y": flipped, **more}
    return datasets.make_classification(rows, features, random_state=rows, **settings)


def smooth(function, low, high, rows):
    """Return clean values of a function, at random points."""
    X = np.random.default_rng(rows).uniform(low, high, (rows, function.__code__.co_argcount))
    return X, function(*X.T)


def letters(count, pixels, copies, flipped):
    """Return noisy copies of a few patterns that have most of their pixels in common."""
    rng = np.random.default_rng(pixels)
    clean = (rng.random(pixels) < 0.35) ^ (rng.random((count, pixels)) < 0.2)
    y = np.tile(np.arange(count), copies)
    return 1.0 * (clean[y] ^ (rng.random((len(y), pixels)) < flipped)), y


def awkward():
    """Return tables on which a network easily does worse than a line."""
    rng = np.random.default_rng(0)
    size, kinds = rng.normal(size=400), np.minimum(7, rng.exponential(0.9, (400, 12)).astype(int))
    categories = np.column_stack([size, np.eye(8)[kinds].reshape(400, -1)])
    alike = rng.normal(size=(100, 1)) + rng.normal(0, 0.1, (100, 15))
    return {
        "noise": (rng.normal(size=(300, 8)), rng.normal(size=300)),
        "rare categories": (categories, np.exp(0.35 * size + rng.normal(0, 0.1, 400))),
        "collinear": (alike, alike[:, 0] + rng.normal(0, 0.5, 100)),
        "wide": datasets.make_regression(60, 100, noise=20, random_state=0),
        "tiny": datasets.make_regression(24, 3, noise=40, random_state=0),
        "three outputs": datasets.make_regression(80, 6, n_targets=3, noise=60, random_state=0),
    }


def one_hot():
    """Return tables of two numbers and some words, each word with an effect of its own."""
    rng, tables = np.random.default_rng(20), {}
    for rows, words, kinds in (300, 6, 10), (800, 4, 30), (1500, 20, 9), (1000, 7, 40):
        numbers = rng.normal(size=(rows, 2))
        shares = 1 / np.arange(1, kinds + 1)
        chosen = rng.choice(kinds, (rows, words), p=shares / shares.sum())
        X = np.column_stack([numbers, np.eye(kinds)[chosen].reshape(rows, -1)])
        y = X @ rng.normal(size=X.shape[1]) + numbers[:, 0] ** 2 + rng.normal(size=rows)
        tables[f"{words} words of {kinds} kinds"] = X, y
    return tables


def tuned_on():
    """Return the sets to classify, the tables to regress, and the smooth functions."""
    bundled = "iris", "wine", "breast_cancer", "digits"
    classes = {name: getattr(datasets, f"load_{name}")(return_X_y=True) for name in bundled}
    classes |= {
        "noisy circles": datasets.make_circles(400, noise=0.2, factor=0.5, random_state=5),
        "10% random": noisy(250, 8, 4, 2, 0.1),
        "15% random, 3 classes": noisy(800, 20, 6, 3, 0.15),
    }
    tables = {"diabetes": datasets.load_diabetes(return_X_y=True)}
    functions = {
        "sine, two periods": smooth(lambda x: np.sin(x), 0, 4 * np.pi, 250),
        "sine, four periods": smooth(lambda x: np.sin(x), 0, 8 * np.pi, 250),
        "sin x cos y": smooth(lambda x, y: np.sin(x) * np.cos(y), -3, 3, 500),
    }
    return classes, tables, functions


def unseen():
    classes = {
        "blobs": datasets.make_blobs(300, 6, centers=4, cluster_std=5, random_state=11),
        "shells": datasets.make_gaussian_quantiles(n_samples=450, n_features=4, random_state=11),
        "Hastie 10.2": datasets.make_hastie_10_2(700, random_state=11),
        "noisy moons": datasets.make_moons(350, noise=0.3, random_state=11),
        "5% random": noisy(180, 6, 3, 2, 0.05),
        "20% random": noisy(900, 25, 8, 2, 0.2),
        "10% random, 4 classes": noisy(650, 14, 6, 4, 0.1),
        "one row in ten": noisy(550, 10, 5, 2, 0.03, weights=[0.9]),
    }
    tables = {
        "linear": datasets.make_regression(45, 9, n_informative=5, noise=40, random_state=11),
        "sparse": datasets.make_sparse_uncorrelated(80, random_state=11),
        "Friedman 2": datasets.make_friedman2(120, noise=100, random_state=11),
        "Friedman 3": datasets.make_friedman3(180, noise=0.1, random_state=11),
    }
    functions = {
        "chirp": smooth(lambda x: np.sin(x * x), 0, 4, 250),
        "two waves": smooth(lambda x: np.sin(x) + np.sin(3 * x) / 2, 0, 2 * np.pi, 200),
        "x exp(-x^2 - y^2)": smooth(lambda x, y: x * np.exp(-x * x - y * y), -2, 2, 500),
        "ripple": smooth(lambda x, y: np.cos(np.hypot(x, y)), -4, 4, 500),
    }
    return classes, tables, functions


def group(title, sets, files, large):
    classes, tables, functions = sets
    for path, _, target in (file.partition("=") for file in files):
        data = mn.load_csv(path, target=target or -1)
        continuous = any(isinstance(label, float) and label % 1 for label in data.y)
        home = tables if continuous else large if len(data.y) >= LARGE else classes
        home[Path(path).stem] = data.X, data.y
    contest(f"{title}: five-fold accuracy", classes, classifiers, FIVE_FOLDS, repeats=2)
    contest(f"{title}: R squared on small tables, ten splits", tables, regressors, TEN_SPLITS)
    contest(f"{title}: R squared on clean functions", functions, regressors, ONE_SPLIT)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("tuned", nargs="*")
    parser.add_argument("--unseen", nargs="*", default=[])
    files = parser.parse_args()
    warnings.simplefilter("ignore")
    threadpool_limits(1)  # at these sizes a second thread gains nothing, and can lose a lot
    heading()
    print("Whole process: start, load, fit, score")
    X, y = datasets.load_iris(return_X_y=True)
    sepals = random.Random(0).sample([[*row[:2], label] for row, label in zip(X, y)], len(X))
    whole_process("iris sepals", sepals, units=30, epochs=10_000, cut=120, start=120)
    bands = mn.datasets.noisy_bands()
    rows = [[*row, label] for row, label in zip(bands.X, bands.y)]
    whole_process("noisy bands", rows, units=100, epochs=1000, cut=len(rows), start=0)

    large = {}
    group("Tuned on", tuned_on(), files.tuned, large)
    group("Not tuned on", unseen(), files.unseen, large)
    contest("Awkward tables", awkward(), regressors, TEN_SPLITS)
    contest("One-hot, to regress", one_hot(), regressors, FIVE_SPLITS)
    halves = {name: (X, y > np.median(y)) for name, (X, y) in one_hot().items()}
    contest("One-hot, to classify", halves, classifiers, FIVE_SPLITS)
    few = {"7 letters": letters(7, 63, 33, 0.15), "26 letters": letters(26, 35, 33, 0.08)}
    three_copies = StratifiedShuffleSplit(5, train_size=3 / 33, random_state=7)
    contest("Three noisy copies of each", few, classifiers, three_copies)
    contest("Wide", {"wide": noisy(1000, 200, 20, 2, 0.02)}, classifiers, FIVE_FOLDS)
    large = large or {"26 classes": noisy(20_000, 16, 12, 26, 0.0, class_sep=2.0)}
    contest("Large, one split", large, classifiers, ONE_SPLIT)
