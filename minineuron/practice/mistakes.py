"""The mistakes that learners make. Sheets and code are both judged against this one list."""

from collections.abc import Callable
from dataclasses import replace
from itertools import takewhile

from minineuron.activations import DERIVATIVES, FUNCTIONS
from minineuron.explain.quantities import Quantities, Quantity
from minineuron.practice.variations import (
    Change,
    Variation,
    fixed,
    gap,
    having,
    many,
    minus,
    on_a_weight,
    one,
    ruled,
    times,
)

UPDATES = "weight/rate, bias/rate, alpha, change, prototype"
DELTAS = "output delta, hidden delta"


def _slope(wrong: Callable[[Quantity, float, float], float]) -> Change:
    """Swap a delta's slope for one that comes from the unit, its net input and its output."""

    def change(delta: Quantity, _: Quantities) -> Quantity:
        unit = one(delta, "output")

        def rule(net: float, **inputs: float) -> float:
            slope = DERIVATIVES[unit.activation](inputs["output"])
            return delta.rule(**inputs) / slope * wrong(unit, net, inputs["output"])

        if "net" in delta.inputs:  # another mistake has swapped it already
            raise LookupError
        return replace(delta, rule=rule, inputs={**delta.inputs, "net": one(unit, "net_input")})

    return change


def _net_input(quantity: Quantity) -> Quantity:
    """Go back from an update to the net input of its unit."""
    while "weights" not in quantity.inputs or "output" in quantity.inputs:
        steps = ("score", "net_input", "output", "delta", "gradient", "error")
        quantity = one(quantity, [name for name in steps if name in quantity.inputs][0])  # noqa: RUF015
    return quantity


def _updated_weights(delta: Quantity, chain: Quantities) -> Quantity:
    new = {one(quantity, "old"): quantity for quantity in chain if quantity.role == "weight"}
    return having(delta, weights=[new[weight] for weight in many(delta, "weights")])


def _square_layer(net: Quantity, chain: Quantities) -> tuple[list[Quantity], dict[Quantity, int]]:
    """Return the net inputs of a whole layer, and the place of each of its inputs."""
    x = many(net, "x")
    layer = [other for other in chain if other.role == net.role and many(other, "x") == x]
    if len(layer) != len(x):
        raise LookupError
    return layer, {value: index for index, value in enumerate(x)}


def _transposed(quantity: Quantity, chain: Quantities) -> Quantity:
    """Swap a layer's rows for its columns, which gives numbers only if it is square."""
    back = quantity.role == "hidden delta"
    net = _net_input(many(quantity, "deltas")[0] if back else quantity)
    x, (layer, place) = many(net, "x"), _square_layer(net, chain)
    if back:
        return having(quantity, weights=many(layer[place[one(quantity, "output")]], "weights"))
    unit = [other.name for other in layer].index(net.name)
    if quantity.role == "net input":
        return having(quantity, weights=[many(other, "weights")[unit] for other in layer])
    deltas = {_net_input(delta): delta for delta in chain if delta.role.endswith("delta")}
    return having(quantity, delta=deltas[layer[place[one(quantity, "x")]]], x=x[unit])


def _own_output(gradient: Quantity, _: Quantities) -> Quantity:
    return having(gradient, x=one(gradient, "delta", "output"))


def _layers_output(gradient: Quantity, chain: Quantities) -> Quantity:
    """Index the layer's outputs where its inputs were meant."""
    layer, place = _square_layer(_net_input(gradient), chain)
    outputs = {one(q, "net_input"): q for q in chain if q.role == "output"}
    return having(gradient, x=outputs[layer[place[one(gradient, "x")]]])


def _same_epoch(quantity: Quantity, chain: Quantities) -> list[Quantity]:
    """Return the earlier quantities of this role in this epoch."""
    epoch = quantity.name.partition("row")[0]
    earlier = takewhile(lambda other: other.name != quantity.name, chain)
    return [q for q in earlier if q.role == quantity.role and q.name.startswith(epoch)]


def _in_a_batch(score: Quantity, chain: Quantities) -> Quantity:
    first = _same_epoch(score, chain)[0]
    return having(score, weights=many(first, "weights"), bias=one(first, "bias"))


def _after_a_break(error: Quantity, chain: Quantities) -> Quantity:
    return replace(
        error,
        inputs={**error.inputs, "before": _same_epoch(error, chain)},
        rule=lambda before, **inputs: 0.0 if any(before) else error.rule(**inputs),
    )


def _overwritten(update: Quantity, old: float, **inputs: float) -> float:
    return update.rule(old=0.0, **inputs) if inputs.get("error", 1) else old


def _cue(state: Quantity) -> Quantity:
    return _cue(one(state, "old")) if state.inputs else state


_unchanged = ruled(lambda q, old, **_: old)
_no_slope = _slope(lambda unit, net, output: 1.0)

# These two change no step of the working: only the moment at which the result is taken.
STOPS_EARLY = Variation(
    "stops_early",
    "stopping too soon",
    {},
    "go through every row, until a whole epoch makes no mistake or max_epochs are done",
)
RUNS_ON = Variation("runs_on", "going on for too long", {}, "stop after max_epochs")

# Where two give the same numbers, the earlier is named.
MISTAKES = [
    Variation(
        "tie_ignored",
        "passing over a score of exactly 0",
        {"error/y": ruled(lambda q, score, y: q.rule(score=score, y=y) if score else 0.0)},
        "that is a mistake too, so test y*score <= 0, not < 0",
    ),
    Variation(
        "updates_every_row",
        "updating on a row that is already right",
        {"error/y": ruled(lambda q, score, y: gap(q) * y)},
        "the perceptron changes only at a mistake",
    ),
    Variation(
        "sign_flipped",
        "a step in the opposite direction",
        {UPDATES: minus("rate")},
        "check whether the change is added or subtracted, and the sign of the error",
    ),
    Variation(
        "sign_flipped",
        "the opposite sign",
        {"error, output delta/target, energy": minus()},
        "check what is subtracted from what",
    ),
    Variation(
        "bias_not_updated",
        "leaving the bias as it was",
        {"bias": _unchanged},
        "it learns too, as a weight whose input is always 1",
    ),
    Variation(
        "not_updated",
        "keeping the old value",
        {"weight, bias, alpha, prototype": _unchanged},
        "apply the change, and keep the result",
    ),
    Variation(
        "bias_left_out",
        "the weighted sum without the bias",
        {"score, net input": fixed("bias", 0.0)},
        "the bias is part of every net input",
    ),
    Variation(
        "rate_missing",
        "a change without the learning rate",
        {UPDATES: fixed("rate", 1.0)},
        "multiply every change by the rate",
    ),
    Variation(
        "input_missing",
        "a change without the input",
        {"weight, gradient, change": fixed("x", 1.0)},
        "a weight's change is multiplied by the input that comes in on it",
    ),
    Variation(
        "old_value_dropped",
        "the change alone",
        {"weight, bias, alpha": ruled(_overwritten)},
        "add it to the old value",
    ),
    Variation(
        "bias_updated_repeatedly",
        "updating the bias once for each input",
        {"bias/rate": lambda q, chain: times(len(many(_net_input(q), "x")), "rate")(q, chain)},
        "update it once, outside the loop over the weights",
    ),
    Variation(
        "target_missing",
        "a change without y",
        {"error/y": ruled(lambda q, **inputs: abs(q.rule(**inputs)))},
        "multiply by y, so that a row of class -1 is subtracted",
    ),
    Variation(
        "target_missing",
        "testing the score without y",
        {"error/y": ruled(lambda q, score, y: q.rule(score=score * y, y=y))},
        "a row is a mistake if y*score <= 0",
    ),
    Variation(
        "updates_in_batch",
        "scoring every row with the weights from the start of the epoch",
        {"score": _in_a_batch},
        "update after each row, and score the next with the new weights",
    ),
    Variation(
        "stops_early",
        "ending each epoch at its first mistake",
        {"error/y": _after_a_break},
        "go on through the rest of the rows",
    ),
    Variation(
        "hidden_slope_missing",
        "a hidden delta without the slope",
        {"hidden delta": _no_slope},
        "multiply by the activation's derivative, which for a sigmoid is output*(1 - output)",
    ),
    Variation(
        "output_slope_missing",
        "an output delta without the slope",
        {"output delta": _no_slope},
        "with squared error, multiply by the derivative: for a sigmoid, output*(1 - output)",
    ),
    Variation(
        "activation_applied_twice",
        "putting the output through the activation again, for the slope,",
        {DELTAS: _slope(lambda u, net, a: DERIVATIVES[u.activation](FUNCTIONS[u.activation](a)))},
        "the output is already sigmoid(net input), so the slope is just output*(1 - output)",
    ),
    Variation(
        "activation_applied_twice",
        "applying the activation twice",
        {"output": ruled(lambda q, net_input: q.rule(net_input=q.rule(net_input=net_input)))},
        "apply it once, to the net input",
    ),
    Variation(
        "slope_from_net_input",
        "a slope worked out from the net input",
        {DELTAS: _slope(lambda unit, net, output: DERIVATIVES[unit.activation](net))},
        "in output*(1 - output), use the unit's output",
    ),
    Variation(
        "activation_missing",
        "the net input without the activation",
        {"output": ruled(lambda q, net_input: net_input)},
        "every unit applies it",
    ),
    Variation(
        "updated_weights_reused",
        "the already updated weight",
        {"hidden delta": _updated_weights},
        "use the weight from before the step",
    ),
    *(
        Variation(
            "weights_transposed",
            f"swapping the rows and columns of the weights{place}",
            {roles: _transposed},
            "weights[unit][input] has a row for each unit, and deltas go back down a column",
        )
        for roles, place in [
            ("hidden delta", " on the way back"),
            ("net input/bias", " on the way forward"),
            ("gradient", " in the update"),
            ("hidden delta, net input/bias, gradient", ""),
        ]
    ),
    *(
        Variation(
            "wrong_signal",
            f"a {whose} own output, in place of its input,",
            {"gradient, change": change},
            "multiply the delta by what comes in on that weight",
            on_a_weight,
        )
        for whose, change in [("unit's", _own_output), ("layer's", _layers_output)]
    ),
    Variation(
        "old_states_used",
        "the cue's states",
        {"net input": lambda q, _: having(q, x=list(map(_cue, many(q, "x"))))},
        "a unit sees the new states of those that were visited before it",
        lambda quantity: "bias" not in quantity.inputs,
    ),
    Variation(
        "half_missing",
        "leaving out the half",
        {"energy, loss": times(2)},
        "halve the sum",
    ),
    Variation(
        "farthest_wins",
        "the greatest distance",
        {"winner": ruled(lambda q, squares: squares.index(max(squares)) + 1)},
        "the nearest prototype wins",
    ),
    Variation(
        "difference_missing",
        "moving by rate*x",
        {"prototype": ruled(lambda q, old, x, **rest: q.rule(old=old, x=x + old, **rest))},
        "move by rate*(x - p)",
    ),
]
