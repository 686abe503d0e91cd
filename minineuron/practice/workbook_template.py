"""The workbook, as it is first written. COMMAND stands for the way to start minineuron."""

BLANK = '''"""My neural networks, from nothing.

In each function, replace the `raise` line with your own code. Use plain lists and loops, and call
your earlier functions from the later ones. To see how far you have come:

    COMMAND workbook THIS_FILE           checks them in order
    COMMAND workbook THIS_FILE sigmoid   checks just that one
"""

import math


def dot(a, b):
    """Return a[0]*b[0] + a[1]*b[1] + ...

    dot([1, 2], [3, 4]) is 11.
    """
    raise NotImplementedError


def neuron(weights, bias, x):
    """Return 1 if the net input, dot(weights, x) + bias, is 0 or more. If not, return 0."""
    raise NotImplementedError


def nand_gate(a, b):
    """Return 0 if a and b are both 1, and otherwise 1. Use one neuron: choose its numbers."""
    raise NotImplementedError


def train_perceptron(X, y, learning_rate, max_epochs):
    """Return weights, bias. X is a list of rows, and y has a target for each: -1 or +1.

    Start from zero, and take the rows in order. A row is a mistake if target * net input <= 0.
    At a mistake, add learning_rate * target * x to the weights, and learning_rate * target to the
    bias. Stop after an epoch with no mistake, or after max_epochs.
    """
    raise NotImplementedError


def adaline_step(weights, bias, x, target, learning_rate):
    """Return the new weights, bias after one row.

    The error is target - net input. Update as the perceptron does, with the error in place of the
    target.
    """
    raise NotImplementedError


def xor_gate(a, b):
    """Return 1 if just one of a and b is 1, and otherwise 0. It takes two layers of neurons."""
    raise NotImplementedError


def sigmoid(z):
    """Return 1 / (1 + exp(-z)). In Python, exp is math.exp."""
    raise NotImplementedError


def forward(weights, biases, x):
    """Return the activations: a list that has x, and then a list of outputs for each layer.

    weights[layer][unit] is a unit's list of weights, and biases[layer][unit] is its bias. Its
    output is the sigmoid of its net input. Each layer's outputs are the next layer's inputs.
    """
    raise NotImplementedError


def deltas(weights, activations, target):
    """Return a list of deltas for each layer, the first layer first.

    `activations` is what forward returns, and `target` has a number for each output. For a unit
    whose output is a, the slope is a * (1 - a).

    At an output:      delta = (a - its target) * slope
    At a hidden unit:  delta = (the sum of weight * delta, over the units that it feeds) * slope
    """
    raise NotImplementedError


def backprop_step(weights, biases, x, target, learning_rate):
    """Return the new weights, biases after one step of gradient descent on one row.

    Work out all the deltas first. Then subtract learning_rate * delta * input from each weight,
    and learning_rate * delta from each bias.
    """
    raise NotImplementedError


# Once backprop_step passes, it learns to read this. Draw any digit, at any size.
MY_DIGIT = """
####.
....#
.###.
....#
####.
"""


def train_dual(X, y, learning_rate, max_epochs):
    """Return alphas, bias: the perceptron again, with an alpha for each row and no weights.

    The score of x is the bias plus the sum of alphas[i] * y[i] * dot(X[i], x). At a mistake, add
    learning_rate to that row's alpha, and learning_rate * target to the bias.
    """
    raise NotImplementedError


def recall(weights, cue):
    """Return the state that a Hopfield network settles into, from the cue: a list of -1 and +1.

    Visit the units in order, again and again, until a whole sweep changes nothing. A unit becomes
    +1 if dot(weights[unit], state) is above 0, and -1 if it is below. At 0 it stays as it is.
    """
    raise NotImplementedError


def move_winner(prototypes, x, rate):
    """Return all the prototypes, after the one nearest to x has moved by rate * (x - prototype).

    This is a SOM's step, with no neighbours. It is LVQ's too, where a negative rate pushes away a
    winner of the wrong class.
    """
    raise NotImplementedError
'''
