"""The mistakes that learners make. Sheets and code are both judged against this one list.

Each has a name, the change that it makes, and the two ends of "That is what ... gives; ...".
"""

from minineuron.activations import DERIVATIVES, FUNCTIONS
from minineuron.practice import mixups
from minineuron.practice.variations import Variation, fixed, gap, minus, on_a_weight, ruled, times

UPDATES = "weight/rate, bias/rate, alpha, change, prototype"
DELTAS = "output delta, hidden delta"
ROWS = "weights[unit][input] has a row for each unit, and deltas go back down a column"
MIXED = "the two must be written alike"
SIGNAL = "multiply the delta by what comes in on that weight"

unchanged = ruled(lambda q, old, **_: old)
overwritten = ruled(lambda q, old, **n: q.rule(old=0.0, **n) if n.get("error", 1) else old)
thresholded = ruled(lambda q, target, output: target - (1 if output >= 0 else -1))
no_slope = mixups.slope(lambda unit, net, a: 1.0)
net_slope = mixups.slope(lambda unit, net, a: DERIVATIVES[unit.activation](net))
twice = mixups.slope(lambda u, net, a: DERIVATIVES[u.activation](FUNCTIONS[u.activation](a)))

# fmt: off
# These two change no step of the working: only the moment at which the result is taken.
RUNS_ON = Variation("runs_on", {}, "going on for too long", "stop after max_epochs")
STOPS_EARLY = Variation("stops_early", {}, "stopping too soon, or starting afresh in each epoch,",
    "start from zero once, and go on until a whole epoch makes no mistake or max_epochs are done")

MISTAKES = [  # where two give the same numbers, the earlier is named
    Variation("tie_ignored", {"error/y": ruled(lambda q, **n: q.rule(**n) * (n["score"] != 0))},
        "passing over a score of exactly 0", "that is a mistake too: test y*score <= 0, not < 0"),
    Variation("updates_every_row", {"error/y": ruled(lambda q, score, y: gap(q) * y)},
        "updating on a row that is already right", "the perceptron changes only at a mistake"),
    Variation("updates_every_row", {"bias/error": mixups.always_wrong},
        "updating the bias on a row that is already right", "it too changes only at a mistake"),
    Variation("sign_flipped", {UPDATES: minus("rate")}, "a step in the opposite direction",
        "check whether the change is added or subtracted, and the sign of the error"),
    Variation("sign_flipped", {"error, output delta/target, energy": minus()},
        "the opposite sign", "check what is subtracted from what"),
    Variation("bias_left_out", {"score, net input": fixed("bias", 0.0)},
        "the weighted sum without the bias", "the bias is part of every net input"),
    Variation("bias_not_updated", {"bias": unchanged},
        "leaving the bias as it was", "it learns too, as a weight whose input is always 1"),
    Variation("not_updated", {"weight, bias, alpha, prototype": unchanged},
        "keeping the old value", "apply the change, and keep the result"),
    Variation("rate_missing", {UPDATES: fixed("rate", 1.0)},
        "a change without the learning rate", "multiply every change by the rate"),
    Variation("input_missing", {"weight, gradient, change": fixed("x", 1.0)},
        "a change without the input", "multiply by the input that comes in on that weight"),
    Variation("old_value_dropped", {"weight, bias, alpha": overwritten},
        "the change alone", "add it to the old value"),
    Variation("target_missing", {"error/y": ruled(lambda q, **n: abs(q.rule(**n)))},
        "an error without y's sign", "it is -1 for a row of class -1, which is subtracted"),
    Variation("target_missing", {"error/y": ruled(lambda q, score, y: y * (score <= 0))},
        "testing the score without y", "a row is a mistake if y*score <= 0"),
    Variation("labels_mixed", {"error/y": ruled(lambda q, score, y: y - (score >= 0))},
        "subtracting an output of 0 or 1 from a target of -1 or +1", MIXED),
    Variation("labels_mixed", {"error/y": ruled(lambda q, score, y: y * (y != (score >= 0)))},
        "comparing an output of 0 or 1 with a target of -1 or +1", MIXED),
    Variation("output_thresholded", {"error/target": thresholded},
        "an output of -1 or +1", "Adaline's error comes from its output before any threshold"),
    Variation("updates_in_batch", {"score": mixups.in_a_batch},
        "scoring with the weights from the start of the epoch", "update after each row"),

    Variation("hidden_slope_missing", {"hidden delta": no_slope},
        "a hidden delta without the slope", "multiply by it: for a sigmoid, output*(1 - output)"),
    Variation("hidden_weight_missing", {"hidden delta": mixups.unweighted},
        "sending the deltas back without the weights", "multiply each by the weight it goes down"),
    Variation("output_slope_missing", {"output delta": no_slope},
        "an output delta without the slope", "squared error needs it, unlike cross-entropy"),
    Variation("activation_applied_twice", {DELTAS: twice},
        "putting the output through the activation again, for the slope,",
        "the output is already sigmoid(net input), so the slope is just output*(1 - output)"),
    Variation("activation_applied_twice",
        {"output": ruled(lambda q, **n: q.rule(net_input=q.rule(**n)))},
        "applying the activation twice", "apply it once, to the net input"),
    Variation("slope_from_net_input", {DELTAS: net_slope},
        "a slope worked out from the net input", "in output*(1 - output), use the unit's output"),
    Variation("activation_missing", {"output": ruled(lambda q, net_input: net_input)},
        "the net input without the activation", "every unit applies it"),
    Variation("updated_weights_reused", {"hidden delta": mixups.updated_weights},
        "the already updated weight", "use the weight from before the step"),
    Variation("weights_transposed", {"hidden delta": mixups.transposed},
        "swapping the weights' rows and columns on the way back", ROWS),
    Variation("weights_transposed", {"net input/bias": mixups.transposed},
        "swapping the weights' rows and columns on the way forward", ROWS),
    Variation("weights_transposed", {"gradient": mixups.transposed},
        "swapping the gradient's rows and columns", ROWS),
    Variation("weights_transposed", {"hidden delta, net input/bias, gradient": mixups.transposed},
        "swapping the weights' rows and columns throughout", ROWS),
    Variation("wrong_signal", {"gradient, change": mixups.own_output},
        "a unit's own output, in place of its input,", SIGNAL, on_a_weight),
    Variation("wrong_signal", {"gradient, change": mixups.layers_output},
        "a layer's own outputs, in place of its inputs,", SIGNAL, on_a_weight),
    Variation("half_missing", {"loss": times(2)}, "leaving out the half", "halve the sum"),

    Variation("half_missing", {"energy": times(2)},
        "the whole matrix without the half", "the half is there so that each pair counts once"),
    Variation("old_states_used", {"net input": mixups.old_states},
        "going on from the cue", "a unit sees the new states of those visited before it"),
    Variation("farthest_wins",
        {"winner": ruled(lambda q, squares: squares.index(max(squares)) + 1)},
        "the greatest distance", "the nearest prototype wins"),
    Variation("difference_missing",
        {"prototype": ruled(lambda q, old, x, **n: q.rule(old=old, x=x + old, **n))},
        "moving by rate*x", "move by rate*(x - p)"),
]
LOOP_MISTAKES = [  # nobody makes these on paper
    Variation("bias_updated_repeatedly", {"bias/rate": mixups.once_for_each_input},
        "updating the bias once for each input", "do it outside the loop over the weights"),
    Variation("stops_early", {"error/y": mixups.after_a_break},
        "ending each epoch at its first mistake", "go on through the rest of the rows"),
]
# fmt: on
