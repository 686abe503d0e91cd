"""Name an iris from its sepals alone. Two species overlap, so about 0.8 is as good as it gets."""

import _checkout  # noqa: F401

import minineuron as mn

iris = mn.datasets.iris()
sepals = [row[:2] for row in iris.X]
X_train, X_test, y_train, y_test = mn.train_test_split(sepals, iris.y, test_size=0.2)

model = mn.MLPClassifier(hidden=(30,), activation="sigmoid").fit(X_train, y_train)
print(model.training_)

right = round(model.score(X_test, y_test) * len(y_test))
print(f"Test: {right}/{len(y_test)} = {right / len(y_test):.3f}")

# Thirty rows make a noisy score. Five folds use every row for testing once.
scores = mn.cross_validate(model, sepals, iris.y)
print("Five folds:", ", ".join(f"{score:.3f}" for score in scores))
print(f"Their mean: {sum(scores) / len(scores):.2f}\n")
print(mn.plot.regions(model, sepals, iris.y, names=iris.feature_names[:2]))
