"""Two ways to curve a boundary: learn new features with hidden layers, or borrow a kernel's."""

import _checkout  # noqa: F401

import minineuron as mn

data = mn.datasets.spirals()
models: dict[str, mn.MLPClassifier | mn.DualPerceptron] = {
    "Two hidden layers": mn.MLPClassifier(hidden=(16, 16)),
    "An RBF kernel": mn.DualPerceptron(kernel="rbf"),
}

for name, model in models.items():
    model.fit(data.X, data.y)
    right = round(model.score(data.X, data.y) * len(data.y))
    title = f"{name}: {right}/{len(data.y)} = {right / len(data.y):.3f}"
    print(mn.plot.regions(model, data.X, data.y, title=title).text(height=32))
    print(model.training_, end="\n\n")
