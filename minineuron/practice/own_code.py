"""Checks of a learner's perceptron and backprop, on cases where each mistake gives its own numbers.

>>> from minineuron import perceptron
>>> check_perceptron(perceptron.train)
Right on all 8 cases.
"""

from dataclasses import replace
from itertools import product
from typing import Any

from minineuron.backprop import Layer
from minineuron.explain import backprop
from minineuron.explain.quantities import Quantities, Quantity
from minineuron.explain.units import DualTable, PerceptronTable
from minineuron.models.dual import DualPerceptron
from minineuron.models.network import Network
from minineuron.models.perceptron import Perceptron
from minineuron.models.shared.training import Visit
from minineuron.practice.cases import Case, Function, attempt
from minineuron.practice.diagnosis import Verdict, judge
from minineuron.practice.variations import many, one
from minineuron.vectors import Matrix, Vector

# Floats hold these numbers exactly, so a score that is 0 on paper is 0 in anyone's code.
RUNS: list[tuple[Matrix, Vector, float, int]] = [  # X, y, learning_rate, max_epochs
    ([[2, 3], [-3, -4]], [1, -1], 0.25, 1),  # one update, so that its own numbers come back
    ([[2, 1], [-4, -3]], [-1, 1], 0.25, 1),
    ([[1, 2], [3, 1], [2, -1]], [1, 1, -1], 0.25, 1),
    ([[1, 1], [2, 3]], [1, -1], 0.25, 2),
    ([[3, 3], [4, 3], [1, 1]], [1, 1, -1], 0.75, 8),  # some epochs have just one mistake
    ([[0, 0], [0, 1], [1, 0], [1, 1]], [-1, -1, -1, 1], 0.25, 12),
    ([[1, 0, 2], [-1, 2, 0], [2, 1, -1], [0, 1, 1], [1, 1, 1]], [-1, -1, 1, 1, -1], 0.75, 2),
    ([[0.5, -1.5], [2.5, 1], [-3, 0.5], [1, 3.5], [-0.5, -2]], [1, -1, -1, 1, -1], 0.125, 5),
]

# Weights, biases, x, target and learning_rate. No gradient is small, so no mistake hides in one.
# A transposed matrix gives numbers only if it is square, so those networks come first.
STEPS: list[tuple[list[Matrix], Matrix, Vector, Vector, float]] = [
    ([[[0.5]], [[2.0]]], [[-0.3], [-0.6]], [2.0], [0.0], 0.8),
    ([[[0.4, -0.7], [0.9, 0.2]], [[1.5, -0.8], [-1.9, 0.6]]], [[0.3, -0.5], [0.2, -0.4]],
     [1.5, -0.5], [0.0, 1.0], 0.7),
    ([[[0.2, -0.6, 0.5], [-0.3, 0.1, 0.8]], [[-1.7, 1.2]]], [[0.4, -0.2], [0.1]],
     [2.0, 1.0, -1.0], [1.0], 1.5),
    ([[[0.7, -0.4], [0.3, 0.8], [-0.9, 0.5]], [[1.1, -1.6, 0.7], [-0.5, 1.3, -1.8]]],
     [[-0.2, -0.6, 0.1], [0.5, 0.7]], [-0.5, 2.0], [0.9, 0.1], 0.3),
    ([[[0.6, -0.2], [0.5, 0.9]], [[1.8, -1.1], [0.4, 1.6]], [[2.2, -0.9], [-1.3, 1.7]]],
     [[0.1, -0.4], [-0.3, 0.2], [0.5, -0.6]], [2.0, -1.0], [0.0, 1.0], 1.2),
]  # fmt: skip


def check_perceptron(train: Function) -> Verdict:
    """Check train(X, y, learning_rate, max_epochs) -> (weights, bias).

    y is -1 or +1. It starts from zero, and takes the rows in order.
    """
    cases = [training_run(*run) for run in RUNS]
    contract = "a start from zero, the rows in their order, and any number of inputs"
    return judge(train, cases, "labels tie rule threshold unbiased", contract)


def training_run(X: Matrix, y: Vector, rate: float, max_epochs: int, dual: bool = False) -> Case:
    """Unlike a worked table, this goes on after a clean epoch, since a mistaken run might."""
    model = DualPerceptron(learning_rate=rate) if dual else Perceptron(rate)
    table = (DualTable if dual else PerceptronTable)(model, X, y, limit=None)
    units, chain = list(table.start), list[Quantity]()
    for epoch, row in product(range(1, max_epochs + 4), range(len(X))):
        visit = Visit(epoch, row, before=None, after=None)
        after, working, _ = table.present(f"epoch {epoch} row {row + 1}", units[-1:], visit)
        units += after
        chain += working
    end, moments = max_epochs * len(X), tuple(unit.learned() for unit in units)
    arguments = {"X": X, "y": y, "learning_rate": rate, "max_epochs": max_epochs}
    result: dict[str, Any] = {"alphas" if dual else "weights": units[end].weights}
    return Case(arguments, chain, result | {"bias": units[end].bias}, moments[:end], moments[end:])


def check_backprop(step: Function) -> Verdict:
    """Check step(weights, biases, x, target, learning_rate) -> (weights, biases).

    The weights are weights[layer][unit][input], every unit is a sigmoid, and the loss is half the
    squared error. `x` and `target` are lists.
    """
    contract = "sigmoid units, the weights that are given, and layers of any size"
    return judge_step(step, "half mean threshold entropy unbiased", contract)


def judge_step(
    step: Function, conventions: str = "half mean threshold", contract: str = ""
) -> Verdict:
    *shallow, deep = cases = [network_step(*numbers) for numbers in STEPS]
    got = attempt(step, deep.arguments.values(), deep.result) if callable(step) else None
    no_third_layer = got and (got.trouble or got.value[0][-1] == deep.arguments["weights"][-1])
    if no_third_layer and (two_layers := judge(step, shallow, conventions)):
        only = "These have one hidden layer. Your function cannot yet take more than one."
        return replace(two_layers, message=f"{two_layers} {only}")
    return judge(step, cases, conventions, contract)


def network_step(
    weights: list[Matrix], biases: Matrix, x: Vector, target: Vector, learning_rate: float
) -> Case:
    network = Network(list(map(Layer, weights, biases)))
    chain = backprop(network, x, target, learning_rate).quantities()
    new = {one(q, "old"): q for q in chain if "old" in q.inputs}
    nets = by_layer(chain, "net input", biases)
    result: dict[str, Any] = {
        "weights": [[[new[w] for w in many(net, "weights")] for net in layer] for layer in nets],
        "biases": [[new[one(net, "bias")] for net in layer] for layer in nets],
    }
    arguments = {"weights": weights, "biases": biases, "x": x, "target": target}
    return Case(arguments | {"learning_rate": learning_rate}, chain, result)


def by_layer(chain: Quantities, role: str, biases: Matrix) -> list[list[Quantity]]:
    found = (quantity for quantity in chain if quantity.role == role)
    return [[next(found) for _ in layer] for layer in biases]
