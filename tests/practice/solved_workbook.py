"""A workbook, filled in as a learner might."""

import math


def dot(a, b):
    total = 0
    for i in range(len(a)):
        total += a[i] * b[i]
    return total


def neuron(weights, bias, x):
    return 1 if dot(weights, x) + bias >= 0 else 0


def nand_gate(a, b):
    return neuron([-2, -2], 3, [a, b])


def train_perceptron(X, y, learning_rate, max_epochs):
    weights, bias = [0] * len(X[0]), 0
    for _ in range(max_epochs):
        clean = True
        for x, target in zip(X, y):
            if target * (dot(weights, x) + bias) <= 0:
                weights = [w + learning_rate * target * value for w, value in zip(weights, x)]
                bias += learning_rate * target
                clean = False
        if clean:
            break
    return weights, bias


def adaline_step(weights, bias, x, target, learning_rate):
    error = target - (dot(weights, x) + bias)
    for i in range(len(x)):
        weights[i] += learning_rate * error * x[i]
    return weights, bias + learning_rate * error


def train_dual(X, y, learning_rate, max_epochs):
    alphas, bias = [0] * len(X), 0
    for _ in range(max_epochs):
        for row, x in enumerate(X):
            score = bias + sum(alphas[i] * y[i] * dot(X[i], x) for i in range(len(X)))
            if y[row] * score <= 0:
                alphas[row] += learning_rate
                bias += learning_rate * y[row]
    return alphas, bias


def xor_gate(a, b):
    return neuron([1, 1], -2, [nand_gate(a, b), neuron([1, 1], -1, [a, b])])


def sigmoid(z):
    return 1 / (1 + math.exp(-z))


def forward(weights, biases, x):
    activations = [x]
    for layer, own in zip(weights, biases):
        activations.append([sigmoid(dot(w, activations[-1]) + b) for w, b in zip(layer, own)])
    return activations


def deltas(weights, activations, target):
    found = [[(a - t) * a * (1 - a) for a, t in zip(activations[-1], target)]]
    for n in range(len(weights) - 1, 0, -1):
        layer = []
        for unit, a in enumerate(activations[n]):
            layer.append(dot([row[unit] for row in weights[n]], found[0]) * a * (1 - a))
        found.insert(0, layer)
    return found


def backprop_step(weights, biases, x, target, learning_rate):
    activations = forward(weights, biases, x)
    for n, layer in enumerate(deltas(weights, activations, target)):
        for unit, delta in enumerate(layer):
            biases[n][unit] -= learning_rate * delta
            for i, value in enumerate(activations[n]):
                weights[n][unit][i] -= learning_rate * delta * value
    return weights, biases


def recall(weights, cue):
    state, changed = list(cue), True
    while changed:
        changed = False
        for unit in range(len(state)):
            if dot(weights[unit], state) * state[unit] < 0:
                state[unit], changed = -state[unit], True
    return state


def move_winner(prototypes, x, rate):
    winner = min(prototypes, key=lambda prototype: math.dist(prototype, x))
    winner[:] = [p + rate * (value - p) for p, value in zip(winner, x)]
    return prototypes
