"""From a perceptron to backpropagation with the chapters alone: functions, lists and no models."""

import _checkout  # noqa: F401

from minineuron import backprop, descent, perceptron
from minineuron.vectors import dot

X = [[0, 0], [0, 1], [1, 0], [1, 1]]

# The perceptron's targets are -1 and +1. It finds a line for AND, but there is none for XOR.
for name, y in ("AND", [-1, -1, -1, +1]), ("XOR", [-1, +1, +1, -1]):
    weights, bias = perceptron.train(X, y)
    outputs = [+1 if dot(weights, x) + bias >= 0 else -1 for x in X]
    print(f"A perceptron on {name}: w = {weights}, b = {bias}. It says {outputs}.")

# A sigmoid's targets are 0 and 1. Y has a row for each row of X, with a target for each output.
Y = [[0], [1], [1], [0]]
layers = descent.random_layers([2, 4, 1])  # 2 inputs, 4 hidden units, 1 output

print("\nA network on XOR:")
for epochs in range(200, 1001, 200):
    layers = descent.train(layers, X, Y, learning_rate=2, epochs=200)
    _, activations = backprop.forward(layers, X)
    print(f"after {epochs:4} epochs: ", *[f"{output:.2f}" for [output] in activations[-1]])

print(f"It says {[round(output) for [output] in activations[-1]]}.")
