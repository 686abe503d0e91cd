"""The other ways in which books do the same working. These are right too."""

import math

from minineuron.explain.quantities import Quantities, Quantity
from minineuron.models.conventions import Tie, error_signal
from minineuron.practice.variations import (
    Change,
    Variation,
    gap,
    many,
    minus,
    on_a_weight,
    ruled,
    times,
)


def _tie(tie: Tie) -> Change:
    return ruled(
        lambda q, score, y: q.rule(score=score, y=y) if score else error_signal(0, y, tie) * gap(q)
    )


def _gap(size: float) -> Change:
    return ruled(lambda q, **inputs: q.rule(**inputs) / gap(q) * size)


def _half(wanted: bool) -> Change:
    """Put the half into a loss, and take the 2 out of a delta; or the other way round."""

    def change(quantity: Quantity, chain: Quantities) -> Quantity:
        written = quantity.arithmetic(lambda _: "")
        has_half = written.endswith("/2") if quantity.role == "loss" else written[:2] != "2*"
        return times(2 ** (has_half - wanted))(quantity, chain)

    return change


def _threshold(quantity: Quantity, chain: Quantities) -> Quantity:
    return quantity if on_a_weight(quantity) else minus("x")(quantity, chain)


def _per_unit(weight: Quantity, chain: Quantities) -> Quantity:
    return times(1 / len(many(chain[-1], "state")))(weight, chain)


def _per_output(quantity: Quantity, chain: Quantities) -> Quantity:
    loss = next(other for other in chain if other.role == "loss")
    return times(1 / len(many(loss, "targets")))(quantity, chain)


_OTHER_SIGN = "deltas have the other sign (target - output in place of output - target, or back)"
_SQUARED = "output delta/target, loss"

# Those with the same name are choices for one thing, and are never combined.
CONVENTIONS = [
    Variation("tie", "a score of 0 fires", {"error/y": _tie("positive")}),
    Variation("tie", "a score of 0 does not fire", {"error/y": _tie("negative")}),
    Variation("tie", "a score of 0 is a mistake", {"error/y": _tie("mistake")}),
    Variation("rule", "the error is target - output, which is 2 or -2", {"error/y": _gap(2)}),
    Variation("rule", "the error is y, which is 1 or -1", {"error/y": _gap(1)}),
    Variation(
        "rule",
        "the error is target - sign(score), and the sign of 0 is 0",
        {"error/y": ruled(lambda q, score, y: y - (score > 0) + (score < 0))},
    ),
    Variation(
        "threshold",
        "a threshold, which is subtracted, stands in place of a bias (or back)",
        {
            "score, net input/bias": minus("bias"),
            "bias/error": minus("rate"),
            "gradient, change": _threshold,
        },
    ),
    Variation(
        "sign",
        _OTHER_SIGN,
        {"output delta/target": minus(), "weight/rate, bias/rate, change": minus("rate")},
    ),
    Variation("sign", _OTHER_SIGN, {"output delta/target, gradient": minus()}),
    Variation(
        "sign",
        "the error is output - target, and the change is subtracted",
        {"error/target": minus(), "weight, bias": minus("rate")},
    ),
    Variation("half", "the loss has no half, so every delta is doubled", {_SQUARED: _half(False)}),
    Variation("half", "the loss is half the squared error", {_SQUARED: _half(True)}),
    Variation(
        "half",
        "the loss has no half, so every change is doubled",
        {"error/target": times(1), "weight, bias": times(2, "rate")},
    ),
    Variation("mean", "the loss is a mean over the outputs", {_SQUARED: _per_output}),
    Variation("scale", "the weights are divided by the number of units", {"connection": _per_unit}),
    Variation(
        "tie",
        "a net input of 0 turns a unit on",
        {"state": ruled(lambda q, net_input, old: q.rule(net_input=net_input, old=1))},
    ),
    Variation(
        "root",
        "distances are not squared",
        {"distance": ruled(lambda q, **inputs: math.sqrt(q.rule(**inputs)))},
    ),
]
