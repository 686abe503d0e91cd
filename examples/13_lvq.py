"""LVQ boils 150 irises down to nine typical flowers, which a person can read."""

import _checkout  # noqa: F401

import minineuron as mn

iris = mn.datasets.iris()
petals, names = [row[2:] for row in iris.X], iris.feature_names[2:]
model = mn.LVQ().fit(petals, iris.y)

for label, (length, width) in zip(model.prototype_labels_, model.prototypes_):
    print(f"{label:10}  petals {length:.1f} by {width:.1f} cm")

scores = mn.cross_validate(model, petals, iris.y)
print(f"\nFive-fold accuracy: {sum(scores) / len(scores):.3f}\n")
print(mn.plot.regions(model, petals, iris.y, names))
