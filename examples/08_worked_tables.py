"""Three textbook exercises, with the arithmetic written out. Use .markdown() for an answer key."""

import _checkout  # noqa: F401

import minineuron as mn

# Examples 2.1 and 2.2 of Li Hang's Statistical Learning Methods.
X, y = [[3, 3], [4, 3], [1, 1]], [+1, +1, -1]
print(mn.explain.perceptron(mn.Perceptron(), X, y), end="\n\n")
print(mn.explain.perceptron(mn.DualPerceptron(), X, y), end="\n\n")

# Matt Mazur's A Step by Step Backpropagation Example. He holds the biases still.
network = mn.Network(
    [
        mn.Layer([[0.15, 0.20], [0.25, 0.30]], [0.35, 0.35], "sigmoid"),
        mn.Layer([[0.40, 0.45], [0.50, 0.55]], [0.60, 0.60], "sigmoid"),
    ]
)
print(
    mn.explain.backprop(
        network, [0.05, 0.10], [0.01, 0.99], learning_rate=0.5, learn_bias=False, digits=6
    )
)
