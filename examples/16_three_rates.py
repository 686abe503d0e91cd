"""Adaline goes down the same bowl at three learning rates: too low, about right, and too high."""

import _checkout  # noqa: F401

import minineuron as mn

X, y = [[-1.0], [0.5], [1.0], [2.0]], [-1, -1, 1, 1]
models = {f"rate {rate}": mn.Adaline(rate, max_epochs=10) for rate in (0.01, 0.15, 1.1)}

for name, model in models.items():
    last = list(model.steps(X, y))[-1]
    print(f"After 10 epochs at {name}: w = {last.weights[0]:.3g}, b = {last.bias:.3g}")

print()
print(mn.plot.loss_surface(models, X, y).text(height=32))
