"""Learn MNIST's 60,000 handwritten digits in one epoch, and read 95% of 10,000 new ones."""

import gc
import random
import sys
import time
from pathlib import Path

import _checkout  # noqa: F401

import minineuron as mn
from minineuron import backprop, descent
from minineuron.quick_forms import affine  # it skips zeros, and four pixels in five are 0

if len(sys.argv) != 2:
    print("Give the folder that has MNIST's four files:  python 19_mnist.py FOLDER")
    print("They are published at https://github.com/cvdfoundation/mnist")
    sys.exit()


def find(name: str) -> Path:
    """Return the file whose name starts like this, whether it is gzipped or not."""
    found = filter(Path.is_file, sorted(Path(sys.argv[1]).rglob(f"{name}*ubyte*")))
    return next(found, None) or sys.exit(f"{sys.argv[1]} has no {name} file. Check the folder.")


gc.disable()  # Python's search for unused memory would go through every pixel again and again
train = mn.load_idx(find("train-images"), find("train-labels"))
test = mn.load_idx(find("t10k-images"), find("t10k-labels"))
rows = random.Random(0).sample(list(zip(train.X, train.y)), len(train.y))  # shuffled
one_hot = [[float(unit == digit) for unit in range(10)] for digit in range(10)]
layers = descent.random_layers([len(train.X[0]), 32, 10], "relu", "softmax", seed=0)

began = time.monotonic()
for start in range(0, len(rows), 50):
    X, y = zip(*rows[start : start + 50])
    _, activations = backprop.forward(layers, X, affine)
    done = (start + len(y)) / len(rows)
    # A digit that it already reads well has little to teach, so only the others go backward.
    if hard := [n for n, digit in enumerate(y) if activations[-1][n][digit] < 0.8]:
        activations = [[outputs[n] for n in hard] for outputs in activations]
        targets = [one_hot[y[n]] for n in hard]
        gradients = backprop.backward(layers, activations, targets, "cross_entropy")
        rate = 0.5 * min(20 * done, 1, 3 * (1 - done))  # it rises, holds, and falls to nothing
        layers = descent.step(layers, gradients, rate * len(hard) / len(y))
    if 10 * (start + len(y)) // len(rows) > 10 * start // len(rows):  # another tenth is done
        left = (time.monotonic() - began) * (1 - done) / done
        print(f"{done:4.0%} of the rows learned, {left:.0f} s left", flush=True)

_, activations = backprop.forward(layers, test.X, affine)
right = sum(row.index(max(row)) == digit for row, digit in zip(activations[-1], test.y))
print(f"Accuracy on the {len(test.y):,} test digits: {right / len(test.y):.4f}")
