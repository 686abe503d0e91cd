"""Perceptrons and backprop, as different learners write them. A test edits one to plant a bug."""

LOOPS = """
def train(X, y, learning_rate, max_epochs):
    w = [0] * len(X[0])
    b = 0
    for epoch in range(max_epochs):
        mistakes = 0
        for x, t in zip(X, y):
            s = sum(wi * xi for wi, xi in zip(w, x)) + b
            if t * s <= 0:
                for j in range(len(w)):
                    w[j] += learning_rate * t * x[j]
                b += learning_rate * t
                mistakes += 1
        if mistakes == 0:
            break
    return w, b
"""

# The bias is a first weight, and the caller's rows are changed.
FOLDED = """
def train(X, y, eta, epochs):
    for row in X:
        row.insert(0, 1)
    w = [0.0 for _ in X[0]]
    n = 0
    while n < epochs:
        for i in range(len(X)):
            total = sum(a * b for a, b in zip(w, X[i]))
            guess = 1 if total >= 0 else -1
            w = [a + eta * (y[i] - guess) * b for a, b in zip(w, X[i])]
        n += 1
    return tuple(w[1:]), w[0]
"""

ARRAYS = """
import numpy as np

def train(X, y, lr, epochs):
    w, b = np.zeros((X.shape[1], 1)), np.zeros(1)
    for _ in range(epochs):
        for x, t in zip(X, y):
            if np.sign(x @ w + b) != t:
                w += lr * t * x.reshape(-1, 1)
                b += lr * t
    return w, b
"""

LAYERS = """
import math

def sigmoid(z):
    return 1 / (1 + math.exp(-z))

def step(W, B, x, target, rate):
    A = [x]
    for l in range(len(W)):
        n = len(A[l])
        Z = [sum(W[l][j][i] * A[l][i] for i in range(n)) + B[l][j] for j in range(len(B[l]))]
        A.append([sigmoid(z) for z in Z])
    delta = [(o - t) * o * (1 - o) for o, t in zip(A[-1], target)]
    for l in reversed(range(len(W))):
        old = [row[:] for row in W[l]]
        for j in range(len(W[l])):
            for i in range(len(A[l])):
                W[l][j][i] -= rate * delta[j] * A[l][i]
            B[l][j] -= rate * delta[j]
        if l > 0:
            back = [sum(old[j][i] * delta[j] for j in range(len(delta))) for i in range(len(A[l]))]
            delta = [e * a * (1 - a) for e, a in zip(back, A[l])]
    return W, B
"""

MATRICES = """
import numpy as np

def f(z):
    return 1 / (1 + np.exp(-z))

def step(weights, biases, x, target, lr):
    Ws, bs = [np.array(w, float) for w in weights], [np.array(b, float) for b in biases]
    acts, zs = [np.array(x, float)], []
    for W, b in zip(Ws, bs):
        zs.append(W @ acts[-1] + b)
        acts.append(f(zs[-1]))
    ds = [(np.array(target) - acts[-1]) * f(zs[-1]) * (1 - f(zs[-1]))]
    for l in range(len(Ws) - 1, 0, -1):
        ds.insert(0, (Ws[l].T @ ds[0]) * f(zs[l - 1]) * (1 - f(zs[l - 1])))
    new = [W + lr * np.outer(d, a) for W, d, a in zip(Ws, ds, acts)]
    return new, [b + lr * d for b, d in zip(bs, ds)]
"""

TWO_LAYERS = """
from math import exp

def step(weights, biases, x, target, lr):
    (W1, W2), (b1, b2) = weights, biases
    h = [1 / (1 + exp(-sum(w * v for w, v in zip(r, x)) - b)) for r, b in zip(W1, b1)]
    o = [1 / (1 + exp(-sum(w * v for w, v in zip(r, h)) - b)) for r, b in zip(W2, b2)]
    d2 = [(a - t) * a * (1 - a) for a, t in zip(o, target)]
    d1 = [a * (1 - a) * sum(r[j] * d for r, d in zip(W2, d2)) for j, a in enumerate(h)]
    W2 = [[w - lr * d * v for w, v in zip(r, h)] for r, d in zip(W2, d2)]
    W1 = [[w - lr * d * v for w, v in zip(r, x)] for r, d in zip(W1, d1)]
    b2 = [b - lr * d for b, d in zip(b2, d2)]
    b1 = [b - lr * d for b, d in zip(b1, d1)]
    return (W1, W2), (b1, b2)
"""
