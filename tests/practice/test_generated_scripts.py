"""Right programs, on data and settings that leave little to see: `python THIS_FILE 0 4000`."""

import random
import sys
from collections import Counter

import pytest

import minineuron as mn

CURVES = {  # each with its slope
    "tanh": ("np.tanh({})", "(1 - {0}**2)"),
    "sigmoid": ("1 / (1 + np.exp(-({})))", "{0} * (1 - {0})"),
    "relu": ("np.maximum(0, {})", "({0} > 0)"),
    "linear": ("{}", "1"),
}


def program(seed):
    """Plain backprop. The rows may be few or unscaled, and the weights and the rate too large."""
    rng = random.Random(seed)
    rows, inputs = rng.choice([1, 2, 4, 4, 6, 9]), rng.randint(1, 4)
    units, outputs = rng.choice([0, 0, 1, 2, 4]), rng.choice([1, 1, 2])
    high, scale = rng.choice([2, 2, 9, 60]), rng.choice([0.01, 1, 1, 5])
    rate = rng.choice([0.01, 0.3, 2, 10])
    last, last_slope = CURVES[rng.choice(["tanh", "sigmoid", "sigmoid", "linear"])]
    hidden, slope = CURVES[rng.choice(["tanh", "sigmoid", "relu"])]
    biased, online, x = rng.random() < 0.7, rng.random() < 0.4, "H" if units else "X"
    lines = [  # each with whether the program has it
        ("H = " + hidden.format("X @ V + c" if biased else "X @ V"), units),
        ("a = " + last.format(f"{x} @ W + b" if biased else f"{x} @ W"), True),
        ("d = (a - Y) * " + last_slope.format("a"), True),
        ("e = d @ W.T * " + slope.format("H"), units),
        (f"V -= {rate} * X.T @ e", units),
        (f"c -= {rate} * e.sum(0)", units and biased),
        (f"W = W - {rate} * {x}.T @ d", True),
        (f"b -= {rate} * d.sum(0)", biased),
    ]
    return f"""import numpy as np
np.random.seed({seed})
Xs = np.random.randint({rng.choice([0, -3])}, {high}, ({rows}, {inputs}))
Ys = np.random.randint(0, 2, ({rows}, {outputs}))
W, b = np.random.randn({units or inputs}, {outputs}) * {scale}, np.zeros({outputs})
V, c = np.random.randn({inputs}, {units}) * {scale}, np.zeros({units})
for epoch in range(60):
    for X, Y in {"zip(Xs[:, None], Ys[:, None])" if online else "[(Xs, Ys)]"}:
""" + "".join(f"        {line}\n" for line, is_there in lines if is_there)


LOSS_SLOPES = [
    "e", "np.sign(e)", "np.clip(e, -0.3, 0.3)", "np.tanh(e)", "e * (1 + Y)", "e / (1 + Y)", "e**3",
    "np.where(e > 0, 0.2, -0.8)", "e * (abs(e) > 0.2)", "e / (1 + e**2)",
]  # fmt: skip
STEPS = [
    "g", "g", "g", "g + 0.1 * np.sign(p)", "g + 0.05 * p", "np.sign(g)", "np.clip(g, -0.1, 0.1)",
    "M[n]", "M[n] + 0.05 * p", "g / np.sqrt(S[n] + 1e-8)", "g / (1 + epoch)", "M[n] / (1 + epoch)",
    "g * (1 + n)", "M[n] * (1 + n)",
]  # fmt: skip


def other_descent(seed):
    """A small network that rightly follows some other loss, or takes some other kind of step."""
    rng = random.Random(seed)
    rows, inputs = rng.choice([1, 3, 5, 30]), rng.choice([1, 1, 2, 3])
    sizes = [inputs, *rng.choice([[], [], [1], [3]]), 1]
    last, last_slope = CURVES[rng.choice(["linear", "linear", "sigmoid", "tanh"])]
    hidden, slope = CURVES[rng.choice(["tanh", "sigmoid", "relu"])]
    bias = rng.choice([" + B[n]", " + B[n]", ""])
    batches = rng.choice(["zip(Xs[:, None], Ys[:, None])", "[(Xs, Ys)]", "[(Xs, Ys)]"])
    return f"""import numpy as np
np.random.seed({seed})
sizes, Xs = {sizes}, np.random.rand({rows}, {inputs}) * {rng.choice([1, 5])}
Ys = {rng.choice(["2 * Xs[:, :1] + 1", "1.0 * (Xs[:, :1] > 0.5)"])}
W = [np.random.randn(*shape) * {rng.choice([1, 0.1] if sizes[2:] else [1, 0])}
     for shape in zip(sizes, sizes[1:])]
B = [np.zeros(units) for units in sizes[1:]]
M, S = [0] * 4, [0] * 4
for epoch in range(40):
    for X, Y in {batches}:
        A = [X]
        for n in range(len(W)):
            z = A[-1] @ W[n]{bias}
            A.append({last.format("z")} if n == len(W) - 1 else {hidden.format("z")})
        e = A[-1] - Y
        D = [({rng.choice(LOSS_SLOPES)}) * {last_slope.format("A[-1]")} / len(X)]
        if W[1:]:
            D.insert(0, D[0] @ W[1].T * {slope.format("A[1]")})
        G = [a.T @ d for a, d in zip(A, D)] + {"[d.sum(0) for d in D]" if bias else "[]"}
        for n, (p, g) in enumerate(zip(W + B, G)):
            M[n] = 0.9 * M[n] + g
            S[n] = S[n] + g * g
            p -= {rng.choice([0.001, 0.02, 0.3])} * ({rng.choice(STEPS)})
"""


# In each, something looks like a mistake: flat outputs, data like weights, an update like an error.
HARD = [4, 22, 31, 85, 183, 247, 311, 391, 953, 1619, 7842, 11681, 42465, 51923, 60643, 76112]


@pytest.mark.parametrize("seed", HARD)
def test_a_right_program_is_not_called_wrong(seed):
    pytest.importorskip("numpy")
    assert mn.practice.check_script(program(seed)).verdict != "wrong"


@pytest.mark.parametrize("seed", [14, 51, 61, 105, 191, 345, 367, 616, 2743, 3520, 3537, 5461])
def test_another_loss_or_another_kind_of_step_is_not_called_wrong(seed):
    pytest.importorskip("numpy")
    assert mn.practice.check_script(other_descent(seed)).verdict != "wrong"


@pytest.mark.parametrize("seed", [50, 203, 76112, 60156, 60171, 60238, 60353])
def test_data_are_not_taken_for_weights_that_never_change(seed):
    pytest.importorskip("numpy")
    assert mn.practice.check_script(program(seed)).mistake is None


def test_the_output_of_a_lone_relu_is_not_taken_for_a_weight():
    source = """import math
v, w = [6.2], [-5.4]
for epoch in range(60):
    for x, t in ([0], 0), ([0], 1), ([0], 1), ([1], 0):
        h = [max(0, sum(p * q for p, q in zip(v, x)))]
        o = 1 / (1 + math.exp(-sum(p * q for p, q in zip(w, h))))
        d = (t - o) * o * (1 - o)
        v[0] += 10 * d * w[0] * (h[0] > 0) * x[0]
        w[0] += 10 * d * h[0]
"""
    assert mn.practice.check_script(source).verdict != "wrong"


FIRST_LAYER = """import math
v, w, b, loss, seen = [0.6, 0.3], 0.8, 0.1, 0.0, 0
for epoch in range(60):
    for x, t in ([0.2, 0.9], 2), ([0.7, 0.4], 3), ([0.5, 0.8], 2.5):
        z = v[0] * x[0] + v[1] * x[1]
        h = {}
        e = t - (w * h + b)
        for i in 0, 1:
            v[i] {}= 0.01 * e * w * {} * x[i]
        w += 0.01 * e * h
        b += 0.01 * e
        loss += e * e
        seen += 1
"""


@pytest.mark.parametrize("sign", "+-")
@pytest.mark.parametrize("curve, slope", [("max(0, z)", "(z > 0)"), ("math.sin(z)", "math.cos(z)")])
def test_a_right_last_layer_does_not_vouch_for_an_unknown_layer_before_it(curve, slope, sign):
    verdict = mn.practice.check_script(FIRST_LAYER.format(curve, sign, slope))
    assert (verdict.verdict, verdict.line) == ("cannot judge", 9)
    assert "`v[i]` is trained too" in verdict.message


def test_fixed_features_a_total_and_a_count_are_no_unknown_layer():
    source = FIRST_LAYER.format("math.sin(z)", "+", 0)
    assert mn.practice.check_script(source).message.startswith("Right. Your linear unit")


def test_weights_that_settle_on_0_and_1_are_not_taken_for_the_data():
    source = """W = [[0.44, 4.14], [-0.44, 4.14]]
for epoch in range(40):
    for x, y in ([1, 1], [0, 1]), ([0, 1], [0, 0]), ([0, 1], [1, 1]), ([0, 1], [1, 0]):
        outputs = [sum(w * a for w, a in zip(unit, x)) for unit in W]
        d = [t - a for t, a in zip(y, outputs)]
        for j in range(2):
            for i in range(2):
                W[j][i] += 1 * d[j] * x[i]
"""
    assert mn.practice.check_script(source).verdict != "wrong"


NOISY_ROWS = """import math, random
w, b, spread = [0.1, -0.2], 0.0, 0.5
for row in range(2000):
    t = random.choice([0, 1])
    x = [mean + spread * random.gauss(0, 1) for mean in [[-1.0, -0.5], [1.0, 0.7]][t]]
    o = 1 / (1 + math.exp(-(sum(p * q for p, q in zip(w, x)) + b)))
    d = (t - o) * o * (1 - o)
    for i in range(2):
        w[i] += 0.3 * d * x[i]
    b += 0.3 * d
"""


def test_making_a_noisy_row_is_not_taken_for_a_layer():
    assert mn.practice.check_script(NOISY_ROWS).message.startswith("Right. Your sigmoid unit")
    flipped = mn.practice.check_script(NOISY_ROWS.replace("w[i] +=", "w[i] -="))
    assert flipped.message.startswith("Wrong. Your sigmoid unit has a mistake at line 9")


def test_a_linear_layer_with_one_input_is_a_layer_if_it_learns():
    source = """v, w = [0.3, -0.4], [0.5, 0.2]
for epoch in range(60):
    for x, t in ([0.5], 1.1), ([-1.2], -2.3), ([0.8], 1.5):
        h = [x[0] * weight + 0.1 for weight in v]
        e = t - sum(p * q for p, q in zip(w, h))
        v = [old + 0.05 * e * p * x[0] for old, p in zip(v, w)]
        w = [old + 0.05 * e * q for old, q in zip(w, h)]
"""
    assert mn.practice.check_script(source).message.startswith("Right. Your 1-2-1 linear network")


def test_a_bias_of_0_that_starts_a_sum_does_not_hide_an_input():
    source = """import math
W, c, v = [[0.3, -0.8], [0.6, 0.4]], [0.0, 0.0], [0.5, -0.7]
for epoch in range(60):
    for x, t in ([0, 0], 0), ([0, 1], 1), ([1, 0], 1), ([1, 1], 0):
        h = []
        for j in 0, 1:
            total = c[j]
            for i in 0, 1:
                total += W[j][i] * x[i]
            h.append(1 / (1 + math.exp(-total)))
        e = t - sum(p * q for p, q in zip(v, h))
        for j in 0, 1:
            d = e * v[j] * h[j] * (1 - h[j])
            v[j] += 0.5 * e * h[j]
            c[j] += 0.5 * d
            W[j] = [w + 0.5 * d * a for w, a in zip(W[j], x)]
"""
    assert mn.practice.check_script(source).message.startswith("Right. Your 2-2-1 ")


def test_an_output_worked_out_once_for_each_weight_does_not_divide_the_rate():
    source = """def out(w, x):
    return int(sum(p * q for p, q in zip(w, x)) > 0)
w = [0.0, 0.0, 0.0]
for epoch in range(60):
    for x, t in ([0, 0, 1], 0), ([0, 1, 1], 0), ([1, 0, 1], 0), ([1, 1, 1], 1):
        w = [old + 0.5 * (t - out(w, x)) * a for old, a in zip(w, x)]
"""
    assert "at a rate of 0.5." in mn.practice.check_script(source).message


def test_rows_that_dead_relus_make_alike_are_not_a_layer_that_never_changes():
    source = """import random
random.seed(956)
def times(A, B):
    return [[sum(a * b for a, b in zip(row, column)) for column in zip(*B)] for row in A]
def layer(A, W, biases, f):
    return [[f(z + b) for z, b in zip(row, biases)] for row in times(A, W)]
def draw(rows, columns):
    return [[random.uniform(-1, 1) for _ in range(columns)] for _ in range(rows)]
def step(W, biases, A, D):
    G = times(list(zip(*A)), D)
    W = [[w - 0.5 * g for w, g in zip(*rows)] for rows in zip(W, G)]
    return W, [b - 0.5 * sum(column) for b, column in zip(biases, zip(*D))]
X, Y = ([[random.randint(0, 1) for _ in range(n)] for _ in range(20)] for n in (4, 3))
U, V, [c], [d] = draw(4, 2), draw(2, 3), draw(1, 2), draw(1, 3)
for epoch in range(40):
    H = layer(X, U, c, lambda z: max(0, z))
    A = layer(H, V, d, lambda z: z)
    D = [[a - y for a, y in zip(*rows)] for rows in zip(A, Y)]
    back = times(D, list(zip(*V)))
    E = [[e * (a > 0) for e, a in zip(*rows)] for rows in zip(back, H)]
    V, d = step(V, d, H, D)
    U, c = step(U, c, X, E)
"""
    assert mn.practice.check_script(source).verdict != "wrong"


if __name__ == "__main__":
    seeds = range(*map(int, sys.argv[1:]))
    for write in program, other_descent:
        print(Counter(mn.practice.check_script(write(seed)).verdict for seed in seeds))
