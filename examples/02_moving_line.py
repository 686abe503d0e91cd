"""Watch a perceptron's line move, from a bad start to the gap between two clouds."""

import random

import _checkout  # noqa: F401

import minineuron as mn

rng = random.Random(3)
y = [0, 1] * 30
X = [[rng.gauss(0.3 + 0.4 * label, 0.09) for _ in range(2)] for label in y]

model = mn.Perceptron(learning_rate=0.01, weights=[1.0, -0.6], bias=-0.1)
for step in list(model.steps(X, y))[:5]:
    w1, w2 = step.weights
    print(f"row {step.index:2} scored {step.score:+.3f}, so w = ({w1:.3f}, {w2:.3f})")

model.fit(X, y)
print("...", model.training_, sep="\n", end="\n\n")
print(mn.plot.boundaries(model, X, y))
