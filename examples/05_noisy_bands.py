"""Some labels are simply wrong. A good model gets those rows wrong too."""

import _checkout  # noqa: F401

import minineuron as mn

data = mn.datasets.noisy_bands()
X_train, X_test, y_train, y_test = mn.train_test_split(data.X, data.y)

model = mn.MLPClassifier().fit(X_train, y_train)
print(model.training_)

right = round(model.score(X_test, y_test) * len(y_test))
print(f"Test: {right}/{len(y_test)} = {right / len(y_test):.3f}")
print("50 of the 1,050 rows are strays, so about 0.952 is the most that is honest.\n")
print(mn.confusion_matrix(y_test, model.predict(X_test)), end="\n\n")
print(mn.plot.regions(model, X_test, y_test))
