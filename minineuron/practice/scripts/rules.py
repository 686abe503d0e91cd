"""The rules that a layer may be following: the chapters', or those with a catalogued mistake.

    errors -> deltas = errors * slopes -> gradient = deltas * inputs

A mistake swaps one of these for something else.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import accumulate
from typing import NamedTuple

from minineuron import backprop, perceptron
from minineuron.activations import sigmoid, softmax_derivative
from minineuron.practice.scripts.networks import CURVES, SLOPES, Rows, Step
from minineuron.practice.scripts.targets import Visit, outputs
from minineuron.quick_forms import apply, dot_rows, multiply
from minineuron.vectors import transpose


@dataclass(frozen=True)
class Working:
    """Each has a row for each example. The inputs end in a 1, for the bias."""

    errors: Rows
    deltas: Rows
    inputs: Rows
    biases: Rows  # the deltas that move them

    def gradient(self, places: list[tuple[int, int]], of_bias: bool) -> list[float]:
        """Return the gradient for each unit and column, summed over the examples."""
        columns = sorted({column for _, column in places})
        inputs = [[row[column] for column in columns] for row in self.inputs]
        mean = backprop.gradient(self.biases if of_bias else self.deltas, inputs).weights
        return [len(inputs) * mean[unit][columns.index(column)] for unit, column in places]


class Fault(NamedTuple):
    """Names from the catalogue, and what they swap. That raises LookupError if it cannot happen."""

    mistakes: str
    stage: str = ""
    swap: Callable[["Scene", Rows], Rows] = lambda _, rows: rows
    detail: str = ""


Swap = Callable[[Working], Working]
Faults = tuple[Fault, ...]


@dataclass(frozen=True)
class Scene:
    """One layer in one step. The last layer has `targets`, and the rest a layer `above`."""

    step: Step
    after: Step
    layer: int
    activation: str
    offset: int
    targets: Rows
    above: list[Working]

    @cached_property
    def outputs(self) -> Rows:
        if self.above:
            return self.own(self.step.inputs(self.layer + 1))
        return outputs(self.step, self.activation)

    @cached_property
    def errors(self) -> Rows:
        if self.above:
            return self.sent_back(self.above[0].deltas, self.leaving(self.step))
        errors = backprop.output_deltas(self.outputs, self.targets, "identity", "squared_error")
        return list(map(list, errors))

    def own(self, rows: Rows) -> Rows:
        """Leave out the next layer's inputs for a bias, or its weights on those."""
        return [row[self.offset :][: len(self.step.layers[self.layer].weights)] for row in rows]

    def leaving(self, step: Step) -> Rows:
        return self.own(step.layers[self.layer + 1].weights)

    def sent_back(self, deltas: Rows, weights: Rows) -> Rows:
        if (len(weights), len(weights[0])) != (len(deltas[0]), len(self.outputs[0])):
            raise LookupError
        return list(map(list, backprop.hidden_deltas(deltas, weights, self.outputs, "identity")))

    def slopes(self, rows: Rows) -> Rows:
        """Like NumPy, this stretches a single column to the width of the layer."""
        if len(rows[0]) not in (1, units := len(self.outputs[0])):
            raise LookupError
        slope = SLOPES.get(self.activation, SLOPES["sigmoid"])
        return apply(slope, [row * (units // len(row)) for row in rows])

    def work(self, faults: Faults) -> Working:
        swaps = {fault.stage: fault.swap for fault in faults}

        def stage(name: str, right: Rows) -> Rows:
            return swaps[name](self, right) if name in swaps else right

        errors = stage("errors", self.errors)
        if self.activation == "softmax" and "slopes" not in swaps:
            deltas = [dot_rows([e], softmax_derivative(a))[0] for e, a in zip(errors, self.outputs)]
        else:
            deltas = multiply(errors, stage("slopes", self.slopes(self.outputs)))
        inputs = stage("inputs", self.step.inputs(self.layer))
        return Working(errors, deltas, inputs, stage("biases", deltas))


def _ones(_: object, rows: Rows) -> Rows:
    return apply(lambda _: 1.0, rows)


# fmt: off
NO_SLOPE = Fault("output_slope_missing", "slopes", _ones)
POOLED = Fault("biases_pooled", "biases", lambda _, rows: [[sum(row)] * len(row) for row in rows])
OTHER_SLOPES: dict[str, Callable[[float], float]] = {
    "output*(1 - output)": SLOPES["sigmoid"], "1 - output**2": SLOPES["tanh"],
    "the output itself": lambda a: a, "1 - output": lambda a: 1 - a,
    "output*(1 + output)": lambda a: a * (1 + a), "the sigmoid of the output": sigmoid,
}
FAULTS = [
    Fault("raw_error_sent_back", "errors",
        lambda s, _: s.sent_back(s.above[0].errors, s.leaving(s.step))),
    Fault("updated_weights_reused", "errors",
        lambda s, _: s.sent_back(s.above[0].deltas, s.leaving(s.after))),
    Fault("raw_error_sent_back updated_weights_reused", "errors",
        lambda s, _: s.sent_back(s.above[0].errors, s.leaving(s.after))),
    Fault("weights_transposed", "errors",
        lambda s, _: s.sent_back(s.above[0].deltas, transpose(s.leaving(s.step)))),
    Fault("hidden_weight_missing", "errors",
        lambda s, _: s.sent_back(s.above[0].deltas, _ones(s, s.leaving(s.step)))),
    Fault("old_value_dropped", "errors",
        lambda s, _: s.sent_back([d[-1:] for d in s.above[0].deltas], s.leaving(s.step)[-1:]),
        "Only the last unit's delta is sent back."),
    Fault("sum_not_reset", "errors", lambda _, rows: [list(accumulate(row)) for row in rows]),
    Fault("hidden_slope_missing", "slopes", lambda s, rows: _ones(s.above[0], rows)),
    Fault("activation_applied_twice", "slopes",
        lambda s, _: s.slopes(apply(CURVES[s.activation], s.outputs))),
    Fault("slope_from_net_input", "slopes", lambda s, _: s.slopes(s.step.nets(s.layer))),
    *(Fault("wrong_slope", "slopes", partial(lambda f, s, _: apply(f, s.outputs), slope),
        f"It multiplies by {words}.") for words, slope in OTHER_SLOPES.items()),
    Fault("wrong_slope", "slopes", lambda s, _: apply(
        lambda z: SLOPES["sigmoid"](sigmoid(z)), s.step.nets(s.layer)),
        "It uses a sigmoid's slope."),
    Fault("wrong_variable", "slopes",
        lambda s, _: s.slopes(apply(CURVES[s.activation], s.step.nets(s.layer + 1))),
        "The slope comes from the next layer's output, and not from this layer's."),
    Fault("input_missing", "inputs", _ones),
    Fault("last_row_only", "inputs",
        lambda _, rows: [*([0.0] * (len(x) - 1) + [1.0] for x in rows[:-1]), rows[-1]],
        "The bias learns from every row, and the weights do not. Is there an `=` for a `+=`?"),
    Fault("wrong_variable", "inputs",
        lambda s, _: [[*z, 1.0] for z in s.step.nets(range(s.layer)[-1])],
        "It multiplies by the net inputs of the layer before, and not by that layer's outputs."),
    Fault("wrong_variable", "biases", lambda s, _: s.errors,
        "The biases are moved by the error, and not by the error times the slope."),
    POOLED,
    Fault("last_row_only", "errors", lambda _, rows: [*apply(lambda _: 0.0, rows[:-1]), rows[-1]]),
]
# fmt: on


def slips(unit: int, column: int, units: int, columns: int) -> Iterator[tuple[str, Swap]]:
    """Yield the ways to work out one weight's gradient: the right one, then one wrong variable."""

    def swap(error: int, slope: int, x: int, right: Working) -> Working:
        deltas, inputs = apply(float, right.deltas), apply(float, right.inputs)
        for errors, row, signals in zip(right.errors, deltas, inputs):
            row[unit] = errors[error] * row[slope] / (errors[slope] or 1)
            signals[column] = signals[x]
        return replace(right, deltas=deltas, inputs=inputs)

    yield "", lambda right: right
    for x in range(columns - 1):
        yield f"input {x + 1} in place of input {column + 1}", partial(swap, unit, unit, x)
    for n in range(units):
        yield f"the weight or error of unit {n + 1}", partial(swap, n, unit, column)
        yield f"the slope of unit {n + 1}", partial(swap, unit, n, column)
        yield f"the delta of unit {n + 1}", partial(swap, n, n, column)


def perceptron_rules(low: float, high: float) -> Iterator[tuple[str, Callable[[Visit], float]]]:
    """Yield the error signals of the right rules, which differ over ties, then of wrong ones."""

    def signal(ties: tuple[float, float], visit: Visit) -> float:
        y = 1.0 if visit.label == high else -1.0
        if visit.score == 0 and visit.margin <= 0:
            return y * ties[visit.label == high]
        return y if perceptron.is_mistake(visit.score - y * visit.margin, y) else 0.0

    # How much of an update a score of exactly 0 brings, for the low label and for the high one.
    rights = [partial(signal, ties) for ties in [(1, 1), (1, 0), (0, 1), (0.5, 0.5), (0, 0)]]
    yield from (("", right) for right in rights)
    yield "updates_every_row", lambda v: 1.0 if v.label == high else -1.0
    yield "labels_mixed", lambda v: v.label - v.guess
    yield "labels_mixed", lambda v: v.label if v.label != v.guess else 0.0
    for right in rights[:3]:
        yield "labels_mixed", partial(lambda right, v: v.label * abs(right(v)), right)
        yield "target_missing", partial(lambda right, v: abs(right(v)), right)
        yield "test_reversed", partial(lambda right, v: right(replace(v, score=-v.score)), right)
    yield "target_missing" if low else "labels_mixed", lambda v: v.label if v.score <= 0 else 0.0
