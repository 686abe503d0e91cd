"""The MNIST example beside NumPy and scikit-learn, each as a whole process that reaches 95%.

    python tests/benchmarks/mnist.py FOLDER     the folder has the four files, unpacked

The NumPy side is the method of Michael Nielsen's first chapter, with his settings: 784-30-10
sigmoid units, standard normal weights, squared error, a rate of 3, batches of 10, one row at a
time, and a test after each epoch. Its result depends on the seed, so three are run.
"""

import os
import resource
import sys
from pathlib import Path
from statistics import median

from timing import ROOT, compare, heading, python


def read(folder, part):
    import numpy as np

    X = np.fromfile(Path(folder, f"{part}-images-idx3-ubyte"), "u1", offset=16)
    y = np.fromfile(Path(folder, f"{part}-labels-idx1-ubyte"), "u1", offset=8)
    return X.reshape(-1, 784).astype("f4") / 255, y


def nielsen(folder, seed):
    import numpy as np

    (X, y), (X_test, y_test) = read(folder, "train"), read(folder, "t10k")
    rng, targets = np.random.default_rng(int(seed)), np.eye(10)[:, :, None]
    values = [rng.standard_normal(shape) for shape in [(30, 784), (30, 1), (10, 30), (10, 1)]]

    def forward(x):
        hidden = 1 / (1 + np.exp(-np.dot(values[0], x) - values[1]))
        return hidden, 1 / (1 + np.exp(-np.dot(values[2], hidden) - values[3]))

    for epoch in range(1, 31):
        for batch in rng.permutation(len(X)).reshape(-1, 10):
            totals = [np.zeros(value.shape) for value in values]
            for row in batch:
                x = X[row, :, None]
                hidden, output = forward(x)
                last = (output - targets[y[row]]) * output * (1 - output)
                first = np.dot(values[2].T, last) * hidden * (1 - hidden)
                gradient = np.dot(first, x.T), first, np.dot(last, hidden.T), last
                totals = [total + part for total, part in zip(totals, gradient)]
            values = [value - 3 / 10 * total for value, total in zip(values, totals)]
        score = np.mean([forward(x[:, None])[1].argmax() == t for x, t in zip(X_test, y_test)])
        if score >= 0.95 or epoch == 30:
            return f"{score:.4f} after {epoch} epochs"


def sklearn(folder):
    from sklearn.neural_network import MLPClassifier

    model = MLPClassifier((32,), learning_rate_init=0.005, max_iter=2, random_state=0)
    return f"{model.fit(*read(folder, 'train')).score(*read(folder, 't10k')):.4f} after 2 epochs"


def timed(*arguments):
    """Return a fresh process's CPU time, and the last line that it prints."""
    start = os.times()
    output = python(*arguments)
    return sum(os.times()[2:4]) - sum(start[2:4]), output.splitlines()[-1]


if __name__ == "__main__":
    folder, *peer = sys.argv[1:]
    if peer:
        print({"nielsen": nielsen, "sklearn": sklearn}[peer[0]](folder, *peer[1:]))
        sys.exit()
    os.environ["OMP_NUM_THREADS"] = "1"  # a second thread would only add to NumPy's CPU time
    python("-c", "import sklearn.neural_network")  # so that no timed run has to compile it
    heading()
    ours, result = timed(ROOT / "examples" / "19_mnist.py", folder)
    print(result, f"({resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss >> 10} MB at most)")
    runs = [timed(__file__, folder, "nielsen", seed) for seed in range(3)]
    for seconds, result in runs:
        compare("Nielsen's method, in NumPy", ours, seconds, result)
    compare("the median of those", ours, median(seconds for seconds, _ in runs))
    compare("scikit-learn", ours, *timed(__file__, folder, "sklearn"))
