"""Each hidden unit adds one S-shaped bend. Fit a sine wave with 1, 3 and 10 of them."""

import math

import _checkout  # noqa: F401

import minineuron as mn

X = [[step * math.tau / 40] for step in range(41)]
y = [math.sin(x) for [x] in X]

for units in 1, 3, 10:
    # Small networks stall for a while before they find the next bend, so be patient.
    model = mn.MLPRegressor(hidden=(units,), activation="tanh", patience=200).fit(X, y)
    title = f"Hidden units: {units}. R squared = {model.score(X, y):.3f}"
    print(mn.plot.fit(model, X, y, names=["x"], y_name="sin x", title=title).text(height=17))
    print()
