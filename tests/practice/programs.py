"""Whole programs, in the shapes that people write. Each is right until a test plants a bug."""

BARE = """
import numpy as np
X = np.array([[0, 0, 1], [0, 1, 1], [1, 0, 1], [1, 1, 1]])
y = np.array([[0, 1, 1, 0]]).T
def squash(v, slope=False):
    if slope:
        return v * (1 - v)
    return 1 / (1 + np.exp(-v))
A = 2 * np.random.random((3, 4)) - 1
B = 2 * np.random.random((4, 1)) - 1
for turn in range(1_000_000):
    mid = squash(np.dot(X, A))
    out = squash(np.dot(mid, B))
    miss = y - out
    out_delta = miss * squash(out, True)
    mid_delta = out_delta.dot(B.T) * squash(mid, True)
    B += mid.T.dot(out_delta)
    A += X.T.dot(mid_delta)
"""

SCALARS = """
import math, random
def f(z):
    return 1 / (1 + math.exp(-z))
w1, w2, w3, w4, w5, w6, b1, b2, b3 = (random.uniform(-1, 1) for _ in range(9))
rate = 0.5
for epoch in range(5000):
    for x1, x2, t in [(0, 0, 0), (0, 1, 1), (1, 0, 1), (1, 1, 0)]:
        h1 = f(w1 * x1 + w2 * x2 + b1)
        h2 = f(w3 * x1 + w4 * x2 + b2)
        o = f(w5 * h1 + w6 * h2 + b3)
        error = t - o
        d = error * o * (1 - o)
        d1 = d * w5 * h1 * (1 - h1)
        d2 = d * w6 * h2 * (1 - h2)
        w1 += rate * d1 * x1
        w2 += rate * d1 * x2
        w3 += rate * d2 * x1
        w4 += rate * d2 * x2
        w5 += rate * d * h1
        w6 += rate * d * h2
        b1 += rate * d1
        b2 += rate * d2
        b3 += rate * d
"""

DICTS = """
from math import exp
from random import random
def build(sizes):
    return [[{"w": [random() for _ in range(a + 1)]} for _ in range(b)]
            for a, b in zip(sizes, sizes[1:])]
def net_input(w, values):
    total = w[-1]
    for i in range(len(w) - 1):
        total += w[i] * values[i]
    return total
def run(net, values):
    for layer in net:
        for cell in layer:
            cell["out"] = 1.0 / (1.0 + exp(-net_input(cell["w"], values)))
        values = [cell["out"] for cell in layer]
    return values
def blame(net, wanted):
    for n in reversed(range(len(net))):
        for j, cell in enumerate(net[n]):
            if n == len(net) - 1:
                error = cell["out"] - wanted[j]
            else:
                error = 0.0
                for later in net[n + 1]:
                    error += later["w"][j] * later["delta"]
            cell["delta"] = error * (cell["out"] * (1.0 - cell["out"]))
def learn(net, row, rate):
    for n, layer in enumerate(net):
        values = [cell["out"] for cell in net[n - 1]] if n else row[:-1]
        for cell in layer:
            for i in range(len(values)):
                cell["w"][i] -= rate * cell["delta"] * values[i]
            cell["w"][-1] -= rate * cell["delta"]
rows = [[2.7, 2.5, 0], [1.4, 2.3, 0], [3.3, 4.4, 0], [7.6, 2.7, 1], [5.3, 2.0, 1], [8.6, -0.2, 1]]
net = build([2, 3, 2])
for epoch in range(20):
    total = 0
    for row in rows:
        got = run(net, row)
        wanted = [0, 0]
        wanted[row[-1]] = 1
        total += sum([(wanted[i] - got[i]) ** 2 for i in range(2)])
        blame(net, wanted)
        learn(net, row, 0.5)
    print(epoch, total)
"""

MATRICES = """
import math, random
def times(A, B):
    return [[sum(a * b for a, b in zip(row, column)) for column in zip(*B)] for row in A]
def T(A):
    return [list(column) for column in zip(*A)]
def each(f, *matrices):
    return [[f(*entries) for entries in zip(*rows)] for rows in zip(*matrices)]
def layer(W, b, X):
    return [[math.tanh(z + c) for z in row] for row, c in zip(times(W, X), b)]
X, Y = [[0, 0, 1, 1], [0, 1, 0, 1]], [[-1, 1, 1, -1]]
W1 = [[random.gauss(0, 1) for _ in range(2)] for _ in range(3)]
W2 = [[random.gauss(0, 1) for _ in range(3)]]
b1, b2, lr = [0, 0, 0], [0], 0.1
for epoch in range(2000):
    H = layer(W1, b1, X)
    O = layer(W2, b2, H)
    D2 = each(lambda o, y: (o - y) * (1 - o * o), O, Y)
    D1 = each(lambda e, h: e * (1 - h * h), times(T(W2), D2), H)
    W2 = each(lambda w, g: w - lr * g, W2, times(D2, T(H)))
    W1 = each(lambda w, g: w - lr * g, W1, times(D1, T(X)))
    b2 = [b - lr * sum(row) for b, row in zip(b2, D2)]
    b1 = [b - lr * sum(row) for b, row in zip(b1, D1)]
"""

OLD_STYLE = """
import math, random
def table(rows, columns, fill=None):
    return [[random.uniform(-1, 1) if fill is None else fill for _ in range(columns)]
            for _ in range(rows)]
class Net:
    def __init__(self, ni, nh, no):
        self.ai, self.ah, self.ao = [1.0] * (ni + 1), [1.0] * nh, [1.0] * no
        self.wi, self.wo = table(ni + 1, nh), table(nh, no)
        self.ci, self.co = table(ni + 1, nh, 0.0), table(nh, no, 0.0)
    def see(self, x):
        self.ai[:-1] = x
        for j in range(len(self.ah)):
            sum = 0.0
            for i in range(len(self.ai)):
                sum = sum + self.ai[i] * self.wi[i][j]
            self.ah[j] = math.tanh(sum)
        for k in range(len(self.ao)):
            sum = 0.0
            for j in range(len(self.ah)):
                sum = sum + self.ah[j] * self.wo[j][k]
            self.ao[k] = math.tanh(sum)
    def back(self, t, N, M):
        od = [(1.0 - o**2) * (want - o) for want, o in zip(t, self.ao)]
        hd = []
        for j, h in enumerate(self.ah):
            error = 0.0
            for k in range(len(od)):
                error = error + od[k] * self.wo[j][k]
            hd.append((1.0 - h**2) * error)
        for w, c, a, d in (self.wo, self.co, self.ah, od), (self.wi, self.ci, self.ai, hd):
            for i in range(len(a)):
                for j in range(len(d)):
                    change = d[j] * a[i]
                    w[i][j] = w[i][j] + N * change + M * c[i][j]
                    c[i][j] = change
if __name__ == "__main__":
    net = Net(2, 2, 1)
    for _ in range(1000):
        for x, t in [[0, 0], [0]], [[0, 1], [1]], [[1, 0], [1]], [[1, 1], [0]]:
            net.see(x)
            net.back(t, 0.5, 0.1)
"""

ONE_ROW = """
from math import exp
class Cell:
    def __init__(self, weights, bias):
        self.weights, self.bias = weights, bias
    def fire(self, inputs):
        self.inputs, total = inputs, 0
        for x, w in zip(inputs, self.weights):
            total += x * w
        self.out = 1 / (1 + exp(-(total + self.bias)))
        return self.out
    def move(self, delta):
        for i, x in enumerate(self.inputs):
            self.weights[i] -= 0.5 * delta * x
        self.bias -= 0.5 * delta
hidden = [Cell([0.12, 0.23], 0.31), Cell([0.27, 0.34], 0.36)]
last = [Cell([0.41, 0.47], 0.62), Cell([0.52, 0.58], 0.66)]
def teach(x, wanted):
    h = [cell.fire(x) for cell in hidden]
    outs = [cell.fire(h) for cell in last]
    deltas = [-(t - o) * o * (1 - o) for t, o in zip(wanted, outs)]
    backs = [sum(d * cell.weights[j] for d, cell in zip(deltas, last)) * a * (1 - a)
             for j, a in enumerate(h)]
    for cell, delta in zip(last + hidden, deltas + backs):
        cell.move(delta)
for _ in range(10000):
    teach([0.05, 0.1], [0.01, 0.99])
"""

COLUMNS = """
import numpy as np
def forward(X, p):
    A1 = np.tanh(np.dot(p["W1"], X) + p["b1"])
    return A1, 1 / (1 + np.exp(-(np.dot(p["W2"], A1) + p["b2"])))
def backward(X, Y, A1, A2, p):
    m = X.shape[1]
    dZ2 = A2 - Y
    dZ1 = np.multiply(np.dot(p["W2"].T, dZ2), 1 - np.power(A1, 2))
    return {"W2": np.dot(dZ2, A1.T) / m, "b2": np.sum(dZ2, axis=1, keepdims=True) / m,
            "W1": np.dot(dZ1, X.T) / m, "b1": np.sum(dZ1, axis=1, keepdims=True) / m}
X = np.random.randn(2, 400)
Y = (X[:1] * X[1:] > 0).astype(int)
p = {"W1": np.random.randn(4, 2) * 0.01, "b1": np.zeros((4, 1)),
     "W2": np.random.randn(1, 4) * 0.01, "b2": np.zeros((1, 1))}
for i in range(10000):
    A1, A2 = forward(X, p)
    cost = -np.mean(Y * np.log(A2) + (1 - Y) * np.log(1 - A2))
    g = backward(X, Y, A1, A2, p)
    p = {name: p[name] - 1.2 * g[name] for name in p}
"""

MINI_BATCHES = """
import random
import numpy as np
def sig(z):
    return 1.0 / (1.0 + np.exp(-z))
def prime(z):
    return sig(z) * (1 - sig(z))
class Network:
    def __init__(self, sizes):
        self.bs = [np.random.randn(n, 1) for n in sizes[1:]]
        self.ws = [np.random.randn(n, m) for m, n in zip(sizes, sizes[1:])]
    def answer(self, a):
        for b, w in zip(self.bs, self.ws):
            a = sig(np.dot(w, a) + b)
        return a
    def gradients(self, x, y):
        acts, zs = [x], []
        for b, w in zip(self.bs, self.ws):
            zs.append(np.dot(w, acts[-1]) + b)
            acts.append(sig(zs[-1]))
        ds = [(acts[-1] - y) * prime(zs[-1])]
        for n in range(2, len(acts)):
            ds.insert(0, np.dot(self.ws[1 - n].transpose(), ds[0]) * prime(zs[-n]))
        return ds, [np.dot(d, a.transpose()) for d, a in zip(ds, acts)]
    def train(self, data, size, eta):
        for epoch in range(30):
            random.shuffle(data)
            for batch in [data[k:k + size] for k in range(0, len(data), size)]:
                gb, gw = [0 * b for b in self.bs], [0 * w for w in self.ws]
                for x, y in batch:
                    db, dw = self.gradients(x, y)
                    gb = [a + b for a, b in zip(gb, db)]
                    gw = [a + b for a, b in zip(gw, dw)]
                self.ws = [w - (eta / len(batch)) * g for w, g in zip(self.ws, gw)]
                self.bs = [b - (eta / len(batch)) * g for b, g in zip(self.bs, gb)]
            print(sum(int(np.argmax(self.answer(x)) == np.argmax(y)) for x, y in data))
xs = [np.random.rand(6, 1) for _ in range(45)]
Network([6, 5, 4, 3]).train([(x, np.eye(3)[:, [np.argmax(x[:3])]]) for x in xs], 10, 3.0)
"""

LAYERS = """
import numpy as np
rng = np.random.default_rng()
class Dense:
    def __init__(self, m, n):
        self.W, self.b = rng.normal(size=(m, n)) * 0.5, np.zeros(n)
    def forward(self, x):
        self.x = x
        return x @ self.W + self.b
    def backward(self, grad, lr):
        back = grad @ self.W.T
        self.W -= lr * (self.x.T @ grad)
        self.b -= lr * grad.sum(axis=0)
        return back
class Relu:
    def forward(self, x):
        self.x = x
        return np.maximum(0, x)
    def backward(self, grad, lr):
        return grad * (self.x > 0)
X = rng.normal(size=(60, 4))
labels = X[:, :3].argmax(axis=1)
net = [Dense(4, 8), Relu(), Dense(8, 6), Relu(), Dense(6, 3)]
for epoch in range(500):
    out = X
    for layer in net:
        out = layer.forward(out)
    powers = np.exp(out - out.max(axis=1, keepdims=True))
    grad = powers / np.sum(powers, axis=1, keepdims=True)
    grad[range(len(X)), labels] -= 1
    grad /= len(X)
    for layer in reversed(net):
        grad = layer.backward(grad, 0.1)
"""

PERCEPTRON = """
def predict(w, b, x):
    total = b
    for wi, xi in zip(w, x):
        total += wi * xi
    return 1 if total >= 0 else 0
def train(rows, rate=0.1):
    w, b = [0, 0], 0
    for epoch in range(20):
        for x, y in rows:
            error = y - predict(w, b, x)
            for i in range(len(w)):
                w[i] += rate * error * x[i]
            b += rate * error
        print(sum(predict(w, b, x) == y for x, y in rows))
    return w, b
for answers in [0, 0, 0, 1], [0, 1, 1, 1], [0, 1, 1, 0]:
    train(list(zip([(0, 0), (0, 1), (1, 0), (1, 1)], answers)))
"""

SIGNS = """
points = [((2, 3), 1), ((1, 1), -1), ((4, 2), 1), ((0, 2), -1), ((3, 3), 1), ((2, 0), -1)]
w, b = [0, 0], 0
for epoch in range(100):
    mistakes = 0
    for x, y in points:
        if y * (sum(wi * xi for wi, xi in zip(w, x)) + b) <= 0:
            w = [wi + y * xi for wi, xi in zip(w, x)]
            b += y
            mistakes += 1
    if not mistakes:
        break
"""

DUAL = """
X, y = [(3, 3), (4, 3), (1, 1), (0, 2), (2, 5)], [1, 1, -1, -1, 1]
gram = [[p[0] * q[0] + p[1] * q[1] for q in X] for p in X]
alpha, b = [0] * 5, 0
for epoch in range(100):
    for i in range(5):
        if y[i] * (sum(alpha[j] * y[j] * gram[i][j] for j in range(5)) + b) <= 0:
            alpha[i] += 1
            b += y[i]
"""

ESTIMATORS = """
import numpy as np
class Unit:
    def net_input(self, X):
        return np.dot(X, self.w_[1:]) + self.w_[0]
    def predict(self, X):
        return np.where(self.net_input(X) >= 0.0, 1, -1)
class Perceptron(Unit):
    def fit(self, X, y, eta=0.1):
        self.w_ = np.zeros(1 + X.shape[1])
        for _ in range(10):
            for xi, target in zip(X, y):
                update = eta * (target - self.predict(xi))
                self.w_[1:] += update * xi
                self.w_[0] += update
class Adaline(Unit):
    def fit(self, X, y, eta=0.0001):
        self.w_ = np.random.RandomState(1).normal(0, 0.01, 1 + X.shape[1])
        for _ in range(50):
            errors = y - self.net_input(X)
            self.w_[1:] += eta * X.T.dot(errors)
            self.w_[0] += eta * errors.sum()
X = np.round(np.vstack([np.random.normal(c, 0.3, (50, 2)) for c in ([5, 1.5], [6, 4.3])]), 1)
y = np.repeat([-1, 1], 50)
Perceptron().fit(X, y)
Adaline().fit(X, y)
"""

ADALINE = """
rows = [([1.0, 2.0], 1), ([2.0, 0.5], -1), ([-1.0, 1.5], 1), ([0.5, -2.0], -1)]
w, bias, rate = [0.0, 0.0], 0.0, 0.05
for epoch in range(200):
    for x, target in rows:
        output = w[0] * x[0] + w[1] * x[1] + bias
        error = target - output
        w = [wi + rate * error * xi for wi, xi in zip(w, x)]
        bias += rate * error
"""

LOGISTIC = """
import numpy as np
X = np.random.randn(30, 3)
y = (X.sum(axis=1) > 0).astype(float)
w, b, lr = np.zeros(3), 0, 0.1
for epoch in range(1000):
    p = 1 / (1 + np.exp(-(X @ w + b)))
    gw = X.T @ (p - y) / len(y)
    w -= lr * gw
    b -= lr * np.mean(p - y)
"""

GRAPH = """
import math, random
class Value:
    def __init__(self, data, parents=()):
        self.data, self.parents, self.grad = data, parents, 0.0
    def __add__(self, other):
        return Value(self.data + other.data, [(self, 1), (other, 1)])
    def __sub__(self, other):
        return Value(self.data - other.data, [(self, 1), (other, -1)])
    def __mul__(self, other):
        return Value(self.data * other.data, [(self, other.data), (other, self.data)])
    def tanh(self):
        t = math.tanh(self.data)
        return Value(t, [(self, 1 - t * t)])
    def backward(self, grad):
        self.grad += grad
        for parent, slope in self.parents:
            parent.backward(grad * slope)
def unit(w, x):
    return sum((wi * xi for wi, xi in zip(w, x)), w[-1]).tanh()
units = [[Value(random.uniform(-1, 1)) for _ in range(n)] for n in (3, 3, 3, 4)]
for epoch in range(100):
    for p in sum(units, []):
        p.grad = 0.0
    for x, y in ([2, 3], 1), ([3, -1], -1), ([0.5, 1], -1), ([1, 1], 1):
        error = unit(units[3], [unit(w, map(Value, x)) for w in units[:3]]) - Value(y)
        (error * error).backward(1.0)
    for p in sum(units, []):
        p.data -= 0.05 * p.grad
"""

TWO_OUTPUTS = """
import math
def f(z):
    return 1 / (1 + math.exp(-z))
x1, x2, t1, t2 = 0.3, 0.8, 0.1, 0.9
w1, w2, w3, w4, w5, w6, w7, w8 = 0.12, 0.23, 0.27, 0.34, 0.41, 0.47, 0.52, 0.58
for turn in range(1000):
    h1, h2 = f(w1 * x1 + w2 * x2 + 0.3), f(w3 * x1 + w4 * x2 + 0.3)
    o1, o2 = f(w5 * h1 + w6 * h2 + 0.7), f(w7 * h1 + w8 * h2 + 0.7)
    d1, d2 = (o1 - t1) * o1 * (1 - o1), (o2 - t2) * o2 * (1 - o2)
    e1, e2 = (d1 * w5 + d2 * w7) * h1 * (1 - h1), (d1 * w6 + d2 * w8) * h2 * (1 - h2)
    w5, w6, w7, w8 = w5 - d1 * h1, w6 - d1 * h2, w7 - d2 * h1, w8 - d2 * h2
    w1, w2, w3, w4 = w1 - e1 * x1, w2 - e1 * x2, w3 - e2 * x1, w4 - e2 * x2
"""

BRANCHES = """
w, b = [0, 0], 0
for epoch in range(20):
    for x, t in ([3, 1], 1), ([0, -1], 0), ([1, 2], 1), ([-1, 1], 0), ([1, 0], 0):
        out = int(w[0] * x[0] + w[1] * x[1] + b >= 0)
        if out == 0 and t == 1:
            w = [w[0] + x[0], w[1] + x[1]]
            b += 1
        elif out == 1 and t == 0:
            w[0] -= x[0]
            w[1] -= x[1]
            b -= 1
"""

ANY_MISTAKE = """
import random
points = [[1, random.uniform(-1, 1), random.uniform(-1, 1)] for _ in range(25)]
rows = [(x, 1 if x[1] > x[2] + 0.2 else -1) for x in points]
w = [0, 0, 0]
while wrong := [(x, y) for x, y in rows if y * sum(a * b for a, b in zip(w, x)) <= 0]:
    x, y = random.choice(wrong)
    w = [a + y * b for a, b in zip(w, x)]
"""

WRITTEN_OUT = """
w = [0.3, 0.8, 0.45]
def learn(a, b, wanted):
    error = wanted - (1 if a * w[0] + b * w[1] + w[2] > 0 else 0)
    w[0] += error * a
    w[1] += error * b
    w[2] += error
for turn in range(50):
    learn(1, 1, 0)
    learn(1, 0, 1)
    learn(0, 1, 1)
    learn(0, 0, 1)
"""

FRESH_STARTS = """
rate = 0.1
for data in [([2.7], 1), ([-1.6], -1)], [([-1.9], -1), ([1.6], 1)], [([2.7], 1), ([-1.6], -1)]:
    w = [0]
    for epoch in range(3):
        for x, y in data:
            if y * sum(a * c for a, c in zip(w, x)) <= 0:
                w = [a + rate * y * c for a, c in zip(w, x)]
"""

SATURATED = """
import numpy as np
np.random.seed(53)
X, Y = np.random.randint(-3, 9, (4, 4)), np.random.randint(0, 2, (4, 1))
W, b = np.random.randn(4, 1), np.zeros(1)
for epoch in range(60):
    a = np.tanh(X @ W + b)
    d = (a - Y) * (1 - a**2)
    W = W - 2 * X.T @ d
    b -= 2 * d.sum(0)
"""

TESTED_APART = """
def predict(x):
    return 1 if w[0] * x[0] + b > 0 else 0
for low, high in (0, 1), (1, 0), (1, 0):
    data = [([1], low)] * 4 + [([-1], high), ([1], low)]
    w, b = [0.0], 0.0
    for epoch in range(2):
        for x, y in data:
            error = y - predict(x)
            if error != 0:
                w = [w[0] + 0.25 * error * x[0]]
                b += 0.25 * error
    for x, y in data:
        print(y - predict(x))
"""

SEVERAL_CLASSES = """
rows = [((2, 0, 1), 0), ((0, 3, 1), 1), ((-2, -1, 1), 2), ((1, 1, 1), 0), ((1, 2, 1), 1)]
W = [[0, 0, 0] for _ in range(3)]
for epoch in range(20):
    for x, label in rows:
        scores = [sum(w * a for w, a in zip(unit, x)) for unit in W]
        guess = scores.index(max(scores))
        if guess != label:
            W[label] = [w + a for w, a in zip(W[label], x)]
            W[guess] = [w - a for w, a in zip(W[guess], x)]
"""

SIGNED_ROWS = """
import numpy as np
X = np.random.randn(20, 3)
Z = X * np.sign(X @ [1, -2, 0.5] + np.random.randn(20))[:, None]
w = np.zeros(3)
for turn in range(100):
    wrong = np.flatnonzero(Z @ w <= 0)
    w += Z[np.random.choice(wrong)]
"""

SOFTMAX = """
import numpy as np
X, Y = np.random.randn(12, 2), np.eye(3)[[0, 1, 2] * 4]
W = np.random.randn(2, 3)
for turn in range(100):
    powers = np.exp(X @ W)
    P = powers / powers.sum(axis=1, keepdims=True)
    W -= 0.1 * X.T @ (P - Y)
"""

NARROW = """
import numpy as np
np.random.seed(305)
X, Y, sizes = np.random.randint(0, 2, (1, 1)), np.random.randint(0, 2, (1, 1)), [1, 4, 1, 1]
W = [np.random.randn(m, n) * 3 for m, n in zip(sizes, sizes[1:])]
B, V = [np.zeros(n) for n in sizes[1:]], [0] * 3
for epoch in range(60):
    A = [X]
    for n in range(len(W)):
        z = A[-1] @ W[n] + B[n]
        A.append(z if n == len(W) - 1 else np.maximum(z, 0))
    d = (A[-1] - Y) * 1
    for n in reversed(range(len(W))):
        back = (d @ W[n].T) * (A[n] > 0)
        V[n] = 0.9 * V[n] - 0.5 * (A[n].T @ d + 0.01 * W[n])
        W[n] = W[n] + V[n]
        B[n] -= 0.5 * d.sum(0)
        d = back
"""
