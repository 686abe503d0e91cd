"""Will a perceptron ever converge? Ask, and then check the evidence yourself."""

import _checkout  # noqa: F401

import minineuron as mn
from minineuron.vectors import matmul

iris = mn.datasets.iris()

print("Setosa against the rest")
y = [label == "setosa" for label in iris.y]
answer = mn.separability(iris.X, y)
print(answer)
if answer.weights is not None and answer.bias is not None:
    neuron = mn.Neuron(answer.weights, answer.bias)
    right = sum(neuron(row) == label for row, label in zip(iris.X, y))
    rounded = [round(weight, 3) for weight in answer.weights]
    print(f"Its neuron, w = {rounded}, gets {right}/{len(y)} right.")
print("And indeed:", mn.Perceptron().fit(iris.X, y).training_)

print("\nVirginica against the rest")
y = [label == "virginica" for label in iris.y]
answer = mn.separability(iris.X, y)
print(answer)
for side, name in (True, "virginica"), (False, "the rest"):
    weights = [weight if label == side else 0 for weight, label in zip(answer.witness or [], y)]
    [mean] = matmul([weights], iris.X)
    print(f"  weighted mean of {name:9}  {[round(value, 3) for value in mean]}")
print("No line can have that one point on both of its sides.")
