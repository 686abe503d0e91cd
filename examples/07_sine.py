"""Each hidden unit adds one S-shaped bend. Fit two sine waves with 1, 3 and 10 of them."""

import math

import _checkout  # noqa: F401

import minineuron as mn

X = [[step * math.tau / 40] for step in range(81)]
y = [math.sin(x) for [x] in X]

for units in 1, 3, 10:
    model = mn.MLPRegressor(hidden=(units,), activation="tanh").fit(X, y)
    title = f"Hidden units: {units}. R squared = {model.score(X, y):.3f}"
    print(mn.plot.fit(model, X, y, names=["x"], y_name="sin x", title=title).text(height=17))
    print()
