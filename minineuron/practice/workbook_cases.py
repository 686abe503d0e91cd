"""What each function of the workbook is tried on."""

from collections.abc import Callable
from typing import Any

from minineuron import explain, hopfield
from minineuron.explain import unit_steps
from minineuron.explain.quantities import Quantities, Quantity, derive, given, products
from minineuron.models.adaline import Adaline
from minineuron.models.hopfield import Hopfield
from minineuron.models.som import SOM
from minineuron.practice import own_code
from minineuron.practice.cases import Case, Function
from minineuron.practice.diagnosis import Verdict, judge
from minineuron.practice.variations import one
from minineuron.vectors import Matrix, Vector, dot

Check = Callable[[Function], Verdict]

GRID = [(0, 0), (0, 1), (1, 0), (1, 1)]
RECALLS = [  # patterns and a cue
    ([[1, -1]], [-1, -1]),  # updating both units at once never settles
    ([[1, 1, -1], [1, 1, 1]], [1, 1, -1]),  # the last unit's net input is 0, and it stays off...
    ([[1, 1, -1], [1, 1, 1]], [1, 1, 1]),  # ...or on
    ([[1, 1, 1, -1, -1, -1], [1, -1, 1, 1, -1, 1]], [-1, -1, 1, -1, -1, -1]),
    ([[1, 1, 1, 1, 1]], [1, 1, -1, -1, -1]),
]


def _dot(a: Vector, b: Vector) -> Case:
    x, y = list(map(given, a)), list(map(given, b))
    total = derive("", "sum", dot, lambda a, b: products(a, b), a=x, b=y)
    return Case({"a": a, "b": b}, [total], {"the sum": total})


def _neuron(weights: Vector, bias: float, x: Vector) -> Case:
    net = unit_steps.Unit.of(weights, bias, False, True).score("net input", list(map(given, x)))
    output = unit_steps.output("output", net, "step")
    return Case({"weights": weights, "bias": bias, "x": x}, [net, output], {"the output": output})


def _gate(*outputs: int) -> list[Case]:
    return [
        Case({"a": a, "b": b}, [], {"the output": given(n)}) for (a, b), n in zip(GRID, outputs)
    ]


def _adaline(weights: Vector, bias: float, x: Vector, target: float, rate: float) -> Case:
    chain = explain.adaline(Adaline(rate, 1, weights, bias), [x], [target]).quantities()
    arguments = {"weights": weights, "bias": bias, "x": x, "target": target, "learning_rate": rate}
    return Case(arguments, chain, {"weights": _all(chain, "weight"), "bias": chain[-1]})


def _sigmoid(z: float) -> Case:
    output = unit_steps.output("", given(z), "sigmoid")
    return Case({"z": z}, [], {"the output": output})


def _halves(weights: list[Matrix], biases: Matrix, x: Vector, target: Vector) -> tuple[Case, Case]:
    """Return the forward and the backward half of a step of backprop."""
    chain = own_code.network_step(weights, biases, x, target, 1.0).chain
    outputs = [list(map(given, x)), *own_code.by_layer(chain, "output", biases)]
    delta = {one(q, "output"): q for q in chain if q.role.endswith("delta")}
    activations = [[output.value for output in layer] for layer in outputs]
    return (
        Case({"weights": weights, "biases": biases, "x": x}, chain, {"activations": outputs}),
        Case(
            {"weights": weights, "activations": activations, "target": target},
            chain,
            {"deltas": [[delta[output] for output in layer] for layer in outputs[1:]]},
        ),
    )


def _recall(patterns: Matrix, cue: Vector) -> Case:
    units = range(len(cue))
    chain = explain.hopfield(Hopfield(order=units), cue, patterns=patterns).quantities()
    weights = [list(map(round, row)) for row in hopfield.hebb(patterns)]
    return Case(
        {"weights": weights, "cue": cue}, chain, {"state": _all(chain, "state")[-len(cue) :]}
    )


def _move(prototypes: Matrix, x: Vector, rate: float) -> Case:
    start: dict[str, Any] = {"prototypes": prototypes, "standardize": False, "decay": 1.0}
    model = SOM(1, len(prototypes), "online", 1, 0, rate, **start)
    chain = explain.som(model, [x]).quantities()
    moved = own_code.by_layer(chain, "prototype", prototypes)
    return Case({"prototypes": prototypes, "x": x, "rate": rate}, chain, {"prototypes": moved})


def _all(chain: Quantities, role: str) -> list[Quantity]:
    return [quantity for quantity in chain if quantity.role == role]


def _on(cases: Callable[[], list[Case]], conventions: str = "") -> Check:
    return lambda function: judge(function, cases(), conventions=conventions)


def _each(make: Callable[..., Case], *numbers: tuple[Any, ...], conventions: str = "") -> Check:
    return _on(lambda: [make(*given) for given in numbers], conventions)


# Each function of the workbook, in order: the lesson that teaches it, and its check.
TASKS: dict[str, tuple[str, Check]] = {
    "dot": ("01-neuron", _each(_dot, ([2], [3]), ([1, 2], [3, 4]), ([0.5, -2, 3], [3, 1, -1.5]))),
    "neuron": (
        "01-neuron",
        _each(
            _neuron,
            *(([2, -1], bias, [1, 3]) for bias in (2, -2, 1, 0.5)),
            ([1, 1, 4], -3, [0, 0, 1]),
        ),
    ),
    "nand_gate": ("02-gates", _on(lambda: _gate(1, 1, 1, 0))),
    "train_perceptron": ("03-perceptron", own_code.check_perceptron),
    "adaline_step": (
        "04-adaline",
        _each(
            _adaline,
            ([0.5, -0.2], 0.3, [2, 3], 1, 0.1),
            ([0.4, 0.1, -0.6], -0.2, [-1, 2, 0.5], -2.5, 0.2),
            conventions="half",
        ),
    ),
    "train_dual": ("08-dual", lambda train: own_code.check_training(train, dual=True)),
    "xor_gate": ("05-xor", _on(lambda: _gate(0, 1, 1, 0))),
    "sigmoid": ("06-backprop", _each(_sigmoid, (0,), (1,), (-2.5,), (8,))),
    "forward": ("06-backprop", _on(lambda: [_halves(*step[:4])[0] for step in own_code.STEPS])),
    "deltas": (
        "06-backprop",
        _on(lambda: [_halves(*step[:4])[1] for step in own_code.STEPS], "sign half"),
    ),
    "backprop_step": ("06-backprop", own_code.check_backprop),
    "recall": ("09-hopfield", _each(_recall, *RECALLS)),
    "move_winner": (
        "10-som",
        _each(
            _move,
            ([[1, 1], [6, 4]], [5, 2], 0.25),
            ([[0, 3, 0], [2, 2, 1], [9, 0, 1]], [0, 0, 0.5], 0.1),
            ([[3, 0], [2, 2], [-4, 1]], [0, 0], 0.5),
        ),
    ),
}
