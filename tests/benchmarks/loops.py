"""The inner loops against other ways to write them.

python tests/benchmarks/loops.py [PLANES.csv ...]

An extra file needs three features, labels of -1 and +1, and a plane that splits them.
"""

import csv
import math
import random
import sys
from pathlib import Path

import numpy as np
from micrograd.nn import MLP
from minisom import MiniSom
from timing import SCRATCH, best, compare, heading, python

import minineuron as mn
from minineuron.models.shared.minibatch import train
from minineuron.models.shared.mlp_defaults import Plan

EPOCHS = 20


def against_micrograd():
    data = mn.datasets.moons(rows=100)
    peer = MLP(2, [16, 16, 2])

    def theirs():
        errors = [
            (output - float(unit == label)) ** 2
            for row, label in zip(data.X, data.y)
            for unit, output in enumerate(peer(row))
        ]
        loss = sum(errors) * (1 / len(data.X))
        peer.zero_grad()
        loss.backward()
        for weight in peer.parameters():
            weight.data -= 0.01 * weight.grad

    layers = [
        mn.Layer([[w.data for w in unit.w] for unit in layer.neurons], [0.0] * size, activation)
        for layer, size, activation in zip(peer.layers, [16, 16, 2], ["relu", "relu", "identity"])
    ]
    network, Y = mn.Network(layers), [[float(label == 0), float(label == 1)] for label in data.y]
    # The loop that `fit` runs, set to take the same step: plain descent on one whole batch.
    model = mn.MLPRegressor(optimizer="sgd", learning_rate=0.01, batch_size=len(Y), weight_decay=0)
    plan = Plan(model.set_params(epochs=EPOCHS), network, data.X, Y, Y)
    ours, slow = best(lambda: list(train(network, (data.X, Y), plan, None, None)), theirs)
    compare("one epoch, 2-16-16-2 on 100 rows: micrograd", ours / EPOCHS, slow)


def against_per_sample_loops():
    chance = random.Random(0)
    X = [[chance.gauss(0, 1) for _ in range(64)] for _ in range(640)]
    y = [index % 10 for index in range(len(X))]
    first = [[chance.gauss(0, 0.1) for _ in range(65)] for _ in range(32)]
    second = [[chance.gauss(0, 0.1) for _ in range(33)] for _ in range(10)]

    def theirs():
        for start in range(0, len(X), 32):
            sums = [[[0.0] * len(row) for row in layer] for layer in (first, second)]
            for row, label in zip(X[start : start + 32], y[start : start + 32]):
                x = [*row, 1.0]
                h = [*(max(0.0, sum(w * v for w, v in zip(unit, x))) for unit in first), 1.0]
                powers = [math.exp(sum(w * v for w, v in zip(unit, h))) for unit in second]
                total = sum(powers)
                out = [power / total - (k == label) for k, power in enumerate(powers)]
                back = [sum(d * u[j] for d, u in zip(out, second)) * (h[j] > 0) for j in range(32)]
                for layer, deltas, signals in (sums[0], back, x), (sums[1], out, h):
                    for unit, delta in zip(layer, deltas):
                        for i, signal in enumerate(signals):
                            unit[i] += delta * signal
            for layer, gradient in zip((first, second), sums):
                for unit, slopes in zip(layer, gradient):
                    for i, slope in enumerate(slopes):
                        unit[i] -= 0.01 * slope / 32

    model = mn.MLPClassifier(32, optimizer="sgd", batch_size=32, max_epochs=EPOCHS, tolerance=0)
    ours, slow = best(lambda: model.fit(X, y), theirs, repeats=3)
    compare("one epoch, 64-32-10: per-sample loops", ours / model.training_.epochs, slow)


def against_numpy_rows(name, rows, signs):
    X, y = np.array(rows), np.array(signs, dtype=float)

    def theirs():
        weights, bias, index = np.ones(3), 1.0, 0
        while index < len(X):
            if y[index] * (np.dot(weights, X[index]) + bias) <= 0:
                weights = weights + 0.1 * y[index] * X[index]
                bias += 0.1 * y[index]
                index = 0
            else:
                index += 1

    settings = {"learning_rate": 0.1, "weights": [1, 1, 1], "bias": 1, "max_epochs": 10_000}
    model = mn.Perceptron(order="restart", **settings)
    times = best(lambda: model.fit(rows, signs), theirs)
    run = model.training_
    compare(
        f"{name}, restart order: NumPy rows", *times, f"{run.updates} updates, {run.checks} checks"
    )


def against_minisom():
    X = mn.datasets.iris().X
    Z = np.array(mn.Standardizer.fit(X).transform(X))
    som, peers = mn.SOM(), []

    def theirs():
        peers.append(MiniSom(10, 10, 4, sigma=3, random_seed=0))
        peers[-1].train(Z, 3000, random_order=True)

    times = best(lambda: som.fit(X), theirs)
    errors = [
        f"{model.quantization_error(rows):.3f}/{model.topographic_error(rows):.3f}"
        for model, rows in ((som, X), (peers[-1], Z))
    ]
    compare("10 x 10 map of iris: MiniSom", *times, "errors " + " against ".join(errors))


def against_csv_reader():
    chance, path = random.Random(0), Path(SCRATCH.name, "numbers.csv")
    rows = (",".join(f"{chance.gauss(0, 50):.4f}" for _ in range(20)) for _ in range(100_000))
    path.write_text("\n".join(rows))

    def theirs():
        with path.open(newline="") as file:
            return [[float(cell) for cell in row] for row in csv.reader(file)]

    compare("load 100,000 x 20: bare csv.reader", *best(lambda: mn.load_csv(path), theirs))


def importing():
    for name, code in (
        ("import minineuron", "import minineuron"),
        ("and every name", "from minineuron import *"),
    ):
        timed = f"import time; t = time.perf_counter(); {code}; print(time.perf_counter() - t)"
        print(f"{name:52}{min(float(python('-c', timed)) for _ in range(7)) * 1e3:9.1f} ms")


if __name__ == "__main__":
    heading()
    against_micrograd()
    against_per_sample_loops()
    planes = mn.datasets.planes()
    against_numpy_rows("planes", planes.X, planes.y)
    against_numpy_rows("sorted planes", planes.X[::2] + planes.X[1::2], sorted(planes.y)[::-1])
    for path in sys.argv[1:]:
        data = mn.load_csv(path)
        against_numpy_rows(Path(path).stem, data.X, data.y)
    against_minisom()
    against_csv_reader()
    importing()
