"""XOR defeats a perceptron, and falls to one hidden layer."""

import warnings

import _checkout  # noqa: F401

import minineuron as mn

data = mn.datasets.xor()

with warnings.catch_warnings():
    warnings.simplefilter("ignore", mn.ConvergenceWarning)  # the failure is the point
    line = mn.Perceptron().fit(data.X, data.y)
print("A perceptron:", line.training_)
print(f"It says {line.predict(data.X)}, where XOR is {data.y}.\n")

network = mn.MLPClassifier().fit(data.X, data.y)
print("With a hidden layer:", network.training_)
print(f"It says {network.predict(data.X)}.\n")
print(mn.plot.regions(network, data.X, data.y).text(width=50, height=20))
