"""The backward passes that a layer may be making: the chapter's, or one with a mistake.

    errors -> deltas = errors * slopes -> gradient = deltas * inputs

A mistake from the catalogue swaps one of these for something else.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import accumulate, product
from operator import neg
from typing import NamedTuple

from minineuron import backprop
from minineuron.activations import sigmoid, sigmoid_derivative, softmax, softmax_derivative
from minineuron.practice.scripts.fitting import Working
from minineuron.practice.scripts.networks import ALIKE, CURVES, Rows, Step
from minineuron.practice.scripts.recorder import Event, size
from minineuron.quick_forms import apply, differences, dot_rows, entries, multiply
from minineuron.vectors import transpose

Pairs = list[tuple[float, float]]


def outputs(nets: Rows, name: str) -> Rows:
    return list(map(softmax, nets)) if name == "softmax" else apply(CURVES[name][0], nets)


def softmax_across_rows(step: Step) -> Iterator[Event]:
    """Find a division that gives the softmax of one unit's net inputs, or of all at once."""
    nets = step.layers[-1].nets
    for event in step.events[:20] if nets[1:] and nets[0][1:] else ():
        is_share = event.op == "truediv" and not event.site.literal[0]  # unlike a sigmoid
        if is_share and size(event.result) == len(entries(nets)):
            shifted = [[z - max(row) for z in row] for row in nets]  # to keep exp from overflowing
            groups = (z for rows in (nets, shifted) for z in (transpose(rows)[0], entries(rows)))
            for wrong in map(softmax, groups):
                clear = sorted({a for a in wrong if 1e-9 < a < 1 - 1e-9})  # 0 and 1 prove nothing
                if clear[2:] and all(event.find(a, 1e-9) for a in clear[-5:]):
                    yield event


def output_errors(steps: list[Step]) -> Iterator[tuple[str, list[Rows]]]:
    """Yield each activation whose outputs are set against targets, and each step's differences."""
    streams, last = list(map(_differences, steps)), steps[0].layers[-1]
    direct = {event.formula for event in steps[0].events if last.total in event.sources}
    nets = [z for step in steps for z in entries(step.nets(-1))]
    bends = min(nets) < 0 < max(nets)
    for name in ["softmax", *CURVES] if last.weights[1:] else CURVES:
        # Round numbers are everywhere, so those must come straight from the last layer's sum.
        samples = [outputs(step.nets(-1)[:1], name)[0][0] for step in steps[::3]]
        rounds = sum(abs(a - round(a, 4)) < 1e-9 or abs(a - round(a, 0)) < ALIKE for a in samples)
        goes_on = steps[1:] or (steps[0].layers[1:] and steps[0].repeats > 2)
        is_clear = 2 * rounds <= len(samples) or (name in ("softmax", "sigmoid") and goes_on)
        # A ReLU that never bends cannot be told from no curve, or else from a target of 0.
        is_kinked = "elu" in name.lower()
        for key, pairs in streams[0].items() if bends or not is_kinked else ():
            first = outputs(last.nets[:1], name)
            if not (is_clear or key[0] in direct) or not _targets(first, pairs, key[0] == "-= 1"):
                continue
            found = []
            for step, stream in zip(steps, streams):
                rows = outputs(step.nets(-1), name)
                if not (targets := _targets(rows, stream.get(key, []), one_hot=key[0] == "-= 1")):
                    break
                found.append(differences(rows, targets))
            else:
                yield name, found


def _differences(step: Step) -> dict[tuple[str, int], Pairs]:
    """Return each operand of each subtraction beside the other."""
    streams: dict[tuple[str, int], Pairs] = defaultdict(list)
    last = step.layers[-1]
    most = len(step.nets(-1)) * len(last.weights)
    for event in step.events:
        site = event.site
        if event.op in ("sub", "truediv") and size(event.result) <= most:
            (left, right), name = event.columns(), event.formula
            is_update = site.accumulates and event.sources[1]
            if site.accumulates and site.operands[1] == "1":  # outputs[label] -= 1
                streams["-= 1", 0] += zip(left, right)
            elif not (any(site.literal) or site.nested or is_update):  # unlike 1 - output
                streams[name, 0] += zip(left, right)
                streams[name, 1] += zip(right, left)
        elif site is last.total.site and event.stack != last.total.stack and event.op == "add":
            # Autodiff adds -target in the very method that adds the bias, called from elsewhere.
            for n, (side, sign) in enumerate(product([1, -1], repeat=2)):
                streams["+", n] += ((sign * a, -sign * b) for a, b in zip(*event.columns()[::side]))
    return streams


def layouts(numbers: list[float], units: int) -> tuple[Rows, Rows]:
    """Return a row for each example, if the numbers came by examples, and if they came by units."""
    rows = len(numbers) // units
    by_examples = [numbers[n * units : (n + 1) * units] for n in range(rows)]
    return by_examples, [numbers[n::rows] for n in range(rows)]


def _targets(rows: Rows, pairs: Pairs, one_hot: bool) -> Rows:
    """Find the outputs among the pairs, in order, by rows or by columns. Return their partners."""

    def partners(wanted: Rows, tolerance: float, every: int = 1) -> Rows:
        waiting, found = iter(pairs[::every]), []
        for row in wanted:
            near = (p for p in waiting for a in row if abs(p[0] - a) <= tolerance * (abs(a) + 1e-3))
            if not (pair := next(near, None)):
                return []
            chosen = min(row, key=lambda a: abs(a - pair[0]))
            found.append([pair[1] if n == row.index(chosen) else 0.0 for n in range(len(row))])
        return found

    if one_hot:
        return partners(rows, ALIKE) if math.isclose(sum(rows[0]), 1) and rows[0][1:] else []
    if not partners([rows[0][:1]], ALIKE):  # as is nearly always so, and a long search is spared
        return []
    repeats = max(1, len(pairs) // len(entries(rows)))  # it may be worked out for each weight
    for tolerance, every, order in product([1e-12, ALIKE], [repeats, 1], [rows, transpose(rows)]):
        if found := entries(partners([[a] for a in entries(order)], tolerance, every)):
            return layouts(found, len(rows[0]))[order is not rows]
    return []


class Fault(NamedTuple):
    """Names from the catalogue, and what they swap. That raises LookupError if it cannot happen."""

    mistakes: str
    stage: str
    swap: Callable[["Scene", Rows], Rows]
    detail: str = ""


@dataclass(frozen=True)
class Scene:
    """One layer in one step. `above` has the working of the layer after it, if there is one."""

    step: Step
    after: Step
    layer: int
    activation: str
    offset: int
    output_errors: Rows
    above: list[Working]

    @cached_property
    def outputs(self) -> Rows:
        if self.above:
            return self.own(self.step.inputs(self.layer + 1))
        return outputs(self.step.nets(-1), self.activation)

    @cached_property
    def errors(self) -> Rows:
        return self.sent_back(self.above[0].deltas) if self.above else self.output_errors

    def own(self, rows: Rows) -> Rows:
        """Leave out the next layer's inputs for a bias, or its weights on those."""
        return [row[self.offset :][: len(self.step.layers[self.layer].weights)] for row in rows]

    def leaving(self, step: Step) -> Rows:
        return self.own(step.layers[self.layer + 1].weights)

    def shifted(self) -> Rows:
        """Return the next layer's weights, as read by an index that forgets a bias in front."""
        return self.own([[unit[-1], *unit] for unit in self.step.layers[self.layer + 1].weights])

    def sent_back(self, deltas: Rows, weights: Rows | None = None) -> Rows:
        weights = weights or self.leaving(self.step)
        if (len(weights), len(weights[0])) != (len(deltas[0]), len(self.outputs[0])):
            raise LookupError
        return list(map(list, backprop.hidden_deltas(deltas, weights, self.outputs, "identity")))

    def curve(self, rows: Rows) -> Rows:
        return apply(CURVES[self.activation][0], rows)

    def slopes(self, rows: Rows) -> Rows:
        """Like NumPy, this stretches a single column to the width of the layer."""
        if len(rows[0]) not in (1, units := len(self.outputs[0])):
            raise LookupError
        _, slope = CURVES.get(self.activation, CURVES["sigmoid"])
        return apply(slope, [row * (units // len(row)) for row in rows])

    def work(self, faults: tuple[Fault, ...]) -> Working:
        swaps = {fault.stage: fault.swap for fault in faults}

        def stage(name: str, right: Rows) -> Rows:
            return swaps[name](self, right) if name in swaps else right

        errors = stage("errors", self.errors)
        if self.activation == "softmax" and "slopes" not in swaps:
            deltas = [dot_rows([e], softmax_derivative(a))[0] for e, a in zip(errors, self.outputs)]
        else:
            deltas = multiply(errors, stage("slopes", self.slopes(self.outputs)))
        inputs = stage("inputs", self.step.inputs(self.layer))
        own = multiply(deltas, self.outputs) if OWN_OUTPUT in faults else None
        return Working(errors, deltas, inputs, stage("biases", deltas), own)


def _ones(_: object, rows: Rows) -> Rows:
    return apply(lambda _: 1.0, rows)


# fmt: off
NO_SLOPE = Fault("output_slope_missing", "slopes", _ones)
POOLED = Fault("biases_pooled", "biases", lambda _, rows: [[sum(row)] * len(row) for row in rows])
OWN_OUTPUT = Fault("wrong_signal", "inputs", _ones)
OTHER_SLOPES: dict[str, Callable[[float], float]] = {
    "output*(1 - output)": sigmoid_derivative, "1 - output**2": CURVES["tanh"][1],
    "the output itself": lambda a: a, "1 - output": lambda a: 1 - a,
    "output*(1 + output)": lambda a: a * (1 + a), "the sigmoid of the output": sigmoid,
}
FAULTS = [
    Fault("raw_error_sent_back", "errors", lambda s, _: s.sent_back(s.above[0].errors)),
    Fault("updated_weights_reused", "errors",
        lambda s, _: s.sent_back(s.above[0].deltas, s.leaving(s.after))),
    Fault("raw_error_sent_back updated_weights_reused", "errors",
        lambda s, _: s.sent_back(s.above[0].errors, s.leaving(s.after))),
    Fault("weights_transposed", "errors",
        lambda s, _: s.sent_back(s.above[0].deltas, transpose(s.leaving(s.step)))),
    Fault("hidden_weight_missing", "errors",
        lambda s, _: s.sent_back(s.above[0].deltas, _ones(s, s.leaving(s.step)))),
    Fault("wrong_variable", "errors", lambda s, _: s.sent_back(s.above[0].deltas, s.shifted()),
        "The weight's index is 1 too low. Does the bias come first in that list?"),
    Fault("old_value_dropped", "errors",
        lambda s, _: s.sent_back([d[-1:] for d in s.above[0].deltas], s.leaving(s.step)[-1:]),
        "Only the last unit's delta is sent back. Is there an `=` for a `+=`?"),
    Fault("sum_not_reset", "errors", lambda _, rows: [list(accumulate(row)) for row in rows]),
    *(Fault("wrong_variable", stage, partial(lambda f, _, rows: apply(f, rows), size_of),
        f"It uses the error's {name}, which has no sign. Use the error itself.")
        for name, size_of in [("square", lambda e: -e * e), ("size", lambda e: -abs(e))]
        for stage in ("errors", "biases")),
    Fault("hidden_slope_missing", "slopes", lambda s, rows: _ones(s.above[0], rows)),
    Fault("activation_applied_twice", "slopes", lambda s, _: s.slopes(s.curve(s.outputs))),
    Fault("slope_from_net_input", "slopes", lambda s, _: s.slopes(s.step.nets(s.layer))),
    *(Fault("wrong_slope", "slopes", partial(lambda f, s, _: apply(f, s.outputs), slope),
        f"It multiplies by {words}.") for words, slope in OTHER_SLOPES.items()),
    Fault("wrong_slope", "slopes",
        lambda s, _: apply(sigmoid_derivative, apply(sigmoid, s.step.nets(s.layer))),
        "It uses a sigmoid's slope."),
    Fault("wrong_variable", "slopes", lambda s, _: s.slopes(s.curve(s.step.nets(s.layer + 1))),
        "The slope comes from the next layer's output, and not from this layer's."),
    *(Fault("wrong_variable", "slopes", partial(lambda f, s, _: s.slopes(apply(f, s.errors)), sign),
        "The slope comes from the error, and not from the output.") for sign in (float, neg)),
    Fault("input_missing", "inputs", _ones),
    OWN_OUTPUT,
    Fault("last_row_only", "inputs",
        lambda _, rows: [*([0.0] * (len(x) - 1) + [1.0] for x in rows[:-1]), rows[-1]],
        "The bias learns from every row, and the weights do not. Is there an `=` for a `+=`?"),
    Fault("wrong_variable", "inputs",
        lambda s, _: [[*z, 1.0] for z in s.step.nets(range(s.layer)[-1])],
        "It multiplies by the net inputs of the layer before, and not by that layer's outputs."),
    Fault("wrong_variable", "inputs",
        lambda s, _: [[*(float(x > 0) for x in row[:-1]), 1.0] for row in s.step.inputs(s.layer)],
        "It multiplies by a ReLU's slopes. Does the slope's function overwrite the outputs?"),
    Fault("wrong_variable", "biases", lambda s, _: s.errors,
        "The biases are moved by the error, and not by the error times the slope."),
    Fault("wrong_variable", "biases", lambda s, _: differences(s.errors, s.outputs),
        "The biases are moved by the target, and not by the error."),
    Fault("wrong_variable", "biases",
        lambda s, rows: [[sum(d)] * len(rows[0]) for d in s.above[0].deltas],
        "The biases are moved by the next layer's delta, and not by their own."),
    POOLED,
    Fault("last_row_only", "errors", lambda _, rows: [*apply(lambda _: 0.0, rows[:-1]), rows[-1]]),
]
# fmt: on
