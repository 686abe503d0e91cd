"""A self-organising map lays the irises out flat, without ever seeing their species."""

import _checkout  # noqa: F401

import minineuron as mn

iris = mn.datasets.iris()
som = mn.SOM(rows=10, columns=10).fit(iris.X)

print(som.training_)
print(f"Topographic error: {som.topographic_error(iris.X):.3f}\n")
print(mn.plot.u_matrix(som), end="\n\n")

# Only now do the labels come in. The ridge above runs between setosa and the other two.
print(mn.plot.map_labels(som, iris.X, iris.y).text(width=50, height=17))
