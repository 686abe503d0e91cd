"""The mistakes that learners make, and the other ways in which books do the working rightly.

Sheets and code are both judged against these lists. A mistake has a name, the change that it
makes, words to end "That comes from", and some advice.
"""

from collections.abc import Callable
from dataclasses import replace
from itertools import takewhile

from minineuron.activations import DERIVATIVES, FUNCTIONS, step
from minineuron.explain.quantities import Quantities, Quantity, given
from minineuron.models.shared.conventions import Tie, mistake_signal
from minineuron.practice.variations import (
    Change,
    Variation,
    fixed,
    gap,
    having,
    many,
    minus,
    net_input_of,
    one,
    ruled,
    times,
)

UPDATES = "weight/rate, bias/rate, alpha, change, prototype"
DELTAS = "output delta, hidden delta"
ROWS = "in weights[unit][input], each unit has a row, and deltas go back along a column"
MIXED = "write the output and the target in the same way"
SLOPE = "output*(1 - output) for a sigmoid, 1 - output**2 for tanh, and (output > 0) for a ReLU"
SIGNAL = "multiply the delta by what comes in on that weight"
OTHER_SIGN = "deltas have the other sign (target - output for output - target, or the reverse)"
SQUARED = "output delta/target, loss"


def with_slope(wrong: Callable[[Quantity, float, float], float]) -> Change:
    """Swap a delta's slope for one worked out from its unit, its net input and its output."""

    def change(delta: Quantity, _: Quantities) -> Quantity:
        unit = one(delta, "output")

        def rule(net: float, **inputs: float) -> float:
            right = DERIVATIVES[unit.activation](inputs["output"])
            return delta.rule(**inputs) / right * wrong(unit, net, inputs["output"])

        if "net" in delta.inputs:  # another mistake has swapped it already
            raise LookupError
        return replace(delta, rule=rule, inputs={**delta.inputs, "net": one(unit, "net_input")})

    return change


def updated_weights(delta: Quantity, chain: Quantities) -> Quantity:
    new = {one(quantity, "old"): quantity for quantity in chain if quantity.role == "weight"}
    return having(delta, weights=[new[weight] for weight in many(delta, "weights")])


def unweighted(delta: Quantity, _: Quantities) -> Quantity:
    return having(delta, weights=[given(1.0) for _ in many(delta, "deltas")])


def raw_errors(delta: Quantity, chain: Quantities) -> Quantity:
    later = many(delta, "deltas")
    if later[0].role != "output delta" or later[0].loss == "cross_entropy":
        raise LookupError
    return having(delta, deltas=[no_slope(sent, chain) for sent in later])


def always_wrong(update: Quantity, _: Quantities) -> Quantity:
    return having(update, error=one(update, "error", "y"))


def _square_layer(net: Quantity, chain: Quantities) -> tuple[list[Quantity], dict[Quantity, int]]:
    """Return the net inputs of a whole layer, and the place of each of its inputs."""
    x = many(net, "x")
    layer = [other for other in chain if other.role == net.role and many(other, "x") == x]
    if len(layer) != len(x):
        raise LookupError
    return layer, {value: index for index, value in enumerate(x)}


def transposed(quantity: Quantity, chain: Quantities) -> Quantity:
    """Swap a layer's rows for its columns, which gives numbers only if it is square."""
    back = quantity.role == "hidden delta"
    net = net_input_of(many(quantity, "deltas")[0] if back else quantity)
    x, (layer, place) = many(net, "x"), _square_layer(net, chain)
    if back:
        return having(quantity, weights=many(layer[place[one(quantity, "output")]], "weights"))
    unit = [other.name for other in layer].index(net.name)
    if quantity.role == "net input":
        return having(quantity, weights=[many(other, "weights")[unit] for other in layer])
    deltas = {net_input_of(delta): delta for delta in chain if delta.role.endswith("delta")}
    return having(quantity, delta=deltas[layer[place[one(quantity, "x")]]], x=x[unit])


def own_output(gradient: Quantity, _: Quantities) -> Quantity:
    return having(gradient, x=one(gradient, "delta", "output"))


def layers_output(gradient: Quantity, chain: Quantities) -> Quantity:
    """Index the layer's outputs where its inputs were meant."""
    layer, place = _square_layer(net_input_of(gradient), chain)
    outputs = {one(q, "net_input"): q for q in chain if q.role == "output"}
    return having(gradient, x=outputs[layer[place[one(gradient, "x")]]])


def _same_epoch(quantity: Quantity, chain: Quantities) -> list[Quantity]:
    """Return the earlier quantities of this role in this epoch."""
    epoch = net_input_of(quantity).epoch
    earlier = takewhile(lambda other: other.name != quantity.name, chain)
    return [q for q in earlier if q.role == quantity.role and net_input_of(q).epoch == epoch]


def in_a_batch(score: Quantity, chain: Quantities) -> Quantity:
    first = _same_epoch(score, chain)[0]
    return having(score, weights=many(first, "weights"), bias=one(first, "bias"))


def after_a_break(error: Quantity, chain: Quantities) -> Quantity:
    return replace(
        error,
        inputs={**error.inputs, "before": _same_epoch(error, chain)},
        rule=lambda before, **inputs: 0.0 if any(before) else error.rule(**inputs),
    )


def once_for_each_input(bias: Quantity, chain: Quantities) -> Quantity:
    return times(len(many(net_input_of(bias), "x")), "rate")(bias, chain)


def old_states(net: Quantity, _: Quantities) -> Quantity:
    def at_first(state: Quantity) -> Quantity:
        return at_first(one(state, "old")) if state.role == "state" else state

    return having(net, x=list(map(at_first, many(net, "x"))))


def _tie(tie: Tie) -> Change:
    return ruled(
        lambda q, **n: q.rule(**n) if n["score"] else mistake_signal(0, n["y"], tie) * gap(q)
    )


def _half(wanted: bool) -> Change:
    """Put the half into a loss, and take the 2 out of a delta; or the other way round."""

    def change(quantity: Quantity, chain: Quantities) -> Quantity:
        if quantity.loss == "cross_entropy":
            raise LookupError
        has_half = quantity.loss == "squared_error"
        return times(2 ** (has_half - wanted))(quantity, chain)

    return change


def _per(role: str, name: str) -> Change:
    """Divide by how many inputs of this name a quantity of this role has."""
    return lambda q, chain: times(1 / len(many({o.role: o for o in chain}[role], name)))(q, chain)


unchanged = ruled(lambda q, old, **_: old)
overwritten = ruled(lambda q, old, **n: q.rule(old=0.0, **n) if n.get("error", 1) else old)
thresholded = ruled(lambda q, target, output: target - (1 if output >= 0 else -1))
no_slope = with_slope(lambda unit, net, a: 1.0)
net_slope = with_slope(lambda unit, net, a: DERIVATIVES[unit.activation](net))
twice = with_slope(lambda u, net, a: DERIVATIVES[u.activation](FUNCTIONS[u.activation](a)))

# fmt: off
CONVENTIONS = [  # those with the same name are choices for one thing, and are never combined
    Variation("tie", {"error/y": _tie("positive")}, "a score of 0 fires"),
    Variation("tie", {"error/y": _tie("negative")}, "a score of 0 does not fire"),
    Variation("tie", {"error/y": _tie("mistake")}, "a score of 0 is a mistake"),
    Variation("tie", {"state": fixed("old", 1.0)}, "a net input of 0 turns a unit on"),
    Variation("rule", {"error/y": ruled(lambda q, **n: q.rule(**n) / gap(q) * 2)},
        "the error is target - output, which is 2 or -2"),
    Variation("rule", {"error/y": ruled(lambda q, **n: q.rule(**n) / gap(q))},
        "the error is y, which is 1 or -1"),
    Variation("rule", {"error/y": ruled(lambda q, score, y: y - (score > 0) + (score < 0))},
        "the error is target - sign(score), and the sign of 0 is 0"),
    Variation("threshold",
        {"score, net input/bias": minus("bias"), "bias/error": minus("rate"),
         "gradient, change": minus("x")},
        "a threshold, which is subtracted, is used in place of a bias (or the reverse)",
        where=lambda quantity: not quantity.on_a_weight),
    Variation("sign", {"gradient": minus(), "output delta/target": minus()}, OTHER_SIGN),
    Variation("sign",
        {"output delta/target": minus(), "weight/rate, bias/rate, change": minus("rate")},
        OTHER_SIGN),
    Variation("sign", {"error/target": minus(), "weight, bias": minus("rate")},
        "the error is output - target, and the change is subtracted"),
    Variation("half", {SQUARED: _half(False)}, "the loss has no half, so every delta is doubled"),
    Variation("half", {SQUARED: _half(True)}, "the loss is half the squared error"),
    Variation("half", {"error/target": times(1), "weight, bias": times(2, "rate")},
        "the loss has no half, so every change is doubled"),
    Variation("mean", {SQUARED: _per("loss", "targets")}, "the loss is a mean over the outputs"),
    Variation("scale", {"connection": _per("energy", "state")},
        "the weights are divided by the number of units"),
    Variation("root", {"distance": ruled(lambda q, **n: q.rule(**n) ** 0.5)},
        "distances are not squared"),
]
OTHER_MODELS = [  # right in code, though a sheet's question rules them out
    Variation("entropy", {"output delta": no_slope}, "the loss is cross-entropy"),
    Variation("unbiased", {"score, net input": fixed("bias", 0.0), "bias": unchanged},
        "there is no bias (if you meant to have one, it never changes)"),
]

# These two change no step of the working: only the moment at which the result is taken.
RUNS_ON = Variation("runs_on", {}, "training for too many epochs", "stop after max_epochs")
STOPS_EARLY = Variation("stops_early", {}, "stopping too soon, or starting again in each epoch",
    "start from zero once, and go on until a whole epoch makes no mistake or max_epochs are done")
THOUSANDS_MARK = Variation("thousands_mark", {},
    "a number {:,} times too large, as when a spreadsheet reads a point as a thousands mark",
    "check the decimal point. A spreadsheet may need 0,25 in place of 0.25")
FROM_ZERO = Variation("counted_from_zero", {"winner": ruled(lambda q, **n: q.rule(**n) - 1)},
    "counting the units from 0", "count them from 1, as the question does")

MISTAKES = [  # where two give the same numbers, the earlier is named
    Variation("tie_ignored", {"error/y": ruled(lambda q, **n: q.rule(**n) if n["score"] else 0)},
        "not updating when the score is exactly 0", "use y*score <= 0, not < 0"),
    Variation("updates_every_row", {"error/y": ruled(lambda q, score, y: gap(q) * y)},
        "updating on a row that is already right", "the perceptron changes only at a mistake"),
    Variation("updates_every_row", {"bias/error": always_wrong},
        "updating the bias on a row that is already right", "change it only at a mistake"),
    Variation("sign_flipped", {UPDATES: minus("rate")}, "a step in the opposite direction",
        "check whether the change is added or subtracted, and the sign of the error"),
    Variation("sign_flipped", {"error, output delta/target, energy": minus()},
        "the opposite sign", "check what is subtracted from what"),
    Variation("bias_left_out", {"score, net input": fixed("bias", 0.0)},
        "the weighted sum without the bias", "add the bias to every net input"),
    Variation("bias_not_updated", {"bias": unchanged},
        "leaving the bias as it was", "update it like a weight whose input is always 1"),
    Variation("not_updated", {"weight, bias, alpha, prototype": unchanged},
        "keeping the old value", "apply the change, and keep the result"),
    Variation("rate_missing", {UPDATES: fixed("rate", 1.0)},
        "a change without the learning rate", "multiply every change by the rate"),
    Variation("input_missing", {"weight, gradient, change": fixed("x", 1.0)},
        "a change without the input", "multiply by the input that comes in on that weight"),
    Variation("old_value_dropped", {"weight, bias, alpha": overwritten},
        "storing only the change", "add the change to the old value"),
    Variation("target_missing", {"error/y": ruled(lambda q, **n: abs(q.rule(**n)))},
        "an error without y's sign", "the error is -1 at a mistake on a row of class -1"),
    Variation("target_missing", {"error/y": ruled(lambda q, score, y: y if score <= 0 else 0)},
        "testing the score without y", "a row is a mistake if y*score <= 0"),
    Variation("labels_mixed", {"error/y": ruled(lambda q, score, y: y - step(score))},
        "subtracting an output of 0 or 1 from a target of -1 or +1", MIXED),
    Variation("labels_mixed",
        {"error/y": ruled(lambda q, score, y: 0 if y == step(score) else y)},
        "comparing an output of 0 or 1 with a target of -1 or +1", MIXED),
    Variation("output_thresholded", {"error/target": thresholded},
        "an output of -1 or +1", "take Adaline's error from its output before any threshold"),
    Variation("updates_in_batch", {"score": in_a_batch},
        "scoring with the weights from the start of the epoch", "update after each row"),

    Variation("hidden_slope_missing", {"hidden delta": no_slope},
        "a hidden delta without the slope", f"multiply by it: {SLOPE}"),
    Variation("hidden_weight_missing", {"hidden delta": unweighted},
        "sending the deltas back without the weights", "multiply each delta by its weight"),
    Variation("output_slope_missing", {"output delta": no_slope},
        "an output delta without the slope", "with squared error, multiply by the slope"),
    Variation("activation_applied_twice", {DELTAS: twice},
        "putting the output through the activation again to find the slope",
        f"the output has been through it already, so the slope is just {SLOPE}"),
    Variation("activation_applied_twice",
        {"output": ruled(lambda q, **n: q.rule(net_input=q.rule(**n)))},
        "applying the activation twice", "apply it once, to the net input"),
    Variation("slope_from_net_input", {DELTAS: net_slope},
        "a slope worked out from the net input", f"use the unit's output: {SLOPE}"),
    Variation("activation_missing", {"output": ruled(lambda q, net_input: net_input)},
        "the net input without the activation", "apply it at every unit"),
    Variation("exp_sign_flipped", {"output": minus("net_input")}, "exp(z) in place of exp(-z)",
        "the sigmoid is 1/(1 + exp(-z))", lambda q: q.activation == "sigmoid"),
    Variation("zero_does_not_fire",
        {"output": ruled(lambda q, net_input: q.rule(net_input=net_input or -1))},
        "not firing when the net input is exactly 0", "use >= 0, not > 0",
        lambda q: q.activation == "step"),
    Variation("updated_weights_reused", {"hidden delta": updated_weights},
        "using the already updated weight", "use the weight from before the step"),
    Variation("raw_error_sent_back", {"hidden delta": raw_errors},
        "sending an error back without its unit's slope",
        "send back the delta, which is the error times the slope"),
    Variation("weights_transposed", {"hidden delta": transposed},
        "swapping the weights' rows and columns on the way back", ROWS),
    Variation("weights_transposed", {"net input/bias": transposed},
        "swapping the weights' rows and columns on the way forward", ROWS),
    Variation("weights_transposed", {"gradient": transposed},
        "swapping the gradient's rows and columns", ROWS),
    Variation("weights_transposed", {"hidden delta, net input/bias, gradient": transposed},
        "swapping the weights' rows and columns throughout", ROWS),
    Variation("wrong_signal", {"gradient, change": own_output},
        "a unit's own output in place of its input", SIGNAL, lambda q: q.on_a_weight),
    Variation("wrong_signal", {"gradient, change": layers_output},
        "a layer's own outputs in place of its inputs", SIGNAL, lambda q: q.on_a_weight),
    Variation("half_missing", {"loss": times(2)}, "leaving out the half", "halve the sum"),

    Variation("half_missing", {"energy": times(2)},
        "the whole matrix without the half", "halve it, so that each pair counts once"),
    Variation("old_states_used", {"net input": old_states},
        "using the cue for every net input", "use the new states of the units already visited"),
    FROM_ZERO,
    Variation("farthest_wins",
        {"winner": ruled(lambda q, squares: squares.index(max(squares)) + 1)},
        "choosing the greatest distance", "the nearest prototype wins"),
    Variation("difference_missing",
        {"prototype": ruled(lambda q, old, x, **n: q.rule(old=old, x=x + old, **n))},
        "moving by rate*x", "move by rate*(x - p)"),
]
LOOP_MISTAKES = [  # nobody makes these on paper
    Variation("bias_updated_repeatedly", {"bias/rate": once_for_each_input},
        "updating the bias once for each input", "do it outside the loop over the weights"),
    Variation("stops_early", {"error/y": after_a_break},
        "ending each epoch at its first mistake", "go on through the rest of the rows"),
]
SCRIPT_MISTAKES = [  # `scripts` tests for these. The first two each stand for several above
    Variation("labels_mixed", {}, "mixing labels of 0 and 1 with labels or a rule for -1 and +1",
        "use one kind for the targets, the outputs and the update"),
    Variation("target_missing", {}, "leaving the label out of the test or out of the update",
        "with labels of -1 and +1, update when y*score <= 0, and multiply the change by y"),
    Variation("wrong_variable", {}, "a wrong variable or index", "check each name on this line"),
    Variation("wrong_slope", {}, "a slope that is not this activation's",
        f"use {SLOPE}. A linear unit has a slope of 1"),
    Variation("sum_not_reset", {}, "a sum that is never reset", "start it from 0 each time"),
    Variation("last_row_only", {}, "learning from the last row only",
        "put the update inside the loop over the rows, or add up every row's change"),
    Variation("test_reversed", {}, "updating on the rows that are right",
        "update on the rows that are wrong"),
    Variation("biases_pooled", {}, "giving every bias the sum of all the units' deltas",
        "sum over the rows only, with `axis=`"),
    Variation("broadcast_to_square", {}, "a column minus a row, which NumPy makes into a square",
        "give both the same shape, for example with .reshape(-1, 1)"),
    Variation("whole_number_weights", {}, "an array of whole numbers, which cuts off each fraction",
        "make the array with dtype=float"),
    Variation("softmax_axis", {}, "a softmax that is taken across the examples",
        "divide each example's numbers by their own sum: check `axis=`, and use `keepdims=True`"),
    Variation("error_recomputed", {}, "an error that is worked out again after each weight moves",
        "work it out once for each row, before the loop over the weights"),
    Variation("labels_not_shuffled", {}, "rows that are shuffled without their labels",
        "shuffle (row, label) pairs, or use one shuffled list of indexes for both"),
    Variation("wrong_targets", {}, "targets that do not belong to the rows",
        "print each row's target in the training loop. Use 0 and 1 for a sigmoid, and just one 1 "
        "in each row for a softmax"),
    Variation("stops_early", {}, "a way to stop training while some rows may still be wrong",
        "add up abs(error) over all the rows, and stop when that total is 0"),
    Variation("return_in_loop", {}, "a `return` that ends a loop after its first pass",
        "move it to the left, so that it lines up with the `for`"),
    Variation("sigmoid_formula", {}, "a formula that is nearly the sigmoid's",
        "write 1 / (1 + exp(-z)), with the brackets and the minus"),
    Variation("restarts", {}, "starting again in every epoch",
        "set the starting weights once, before the loop over the epochs"),
    Variation("equal_start", {}, "starting with all the weights equal",
        "give each unit small random weights, in a list of its own: [row] * n repeats one list"),
]
# fmt: on
NAMED = {way.name: way for way in [*reversed(MISTAKES + LOOP_MISTAKES), *SCRIPT_MISTAKES]}
