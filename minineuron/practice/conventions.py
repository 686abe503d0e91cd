"""The other ways in which books do the same working. These are right too."""

from minineuron.explain.quantities import Quantities, Quantity
from minineuron.models.shared.conventions import Tie, mistake_signal
from minineuron.practice.mistakes import no_slope, unchanged
from minineuron.practice.variations import Change, Variation, fixed, gap, many, minus, ruled, times

OTHER_SIGN = "deltas have the other sign (target - output in place of output - target, or back)"
SQUARED = "output delta/target, loss"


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
        "a threshold, which is subtracted, stands in place of a bias (or back)",
        where=lambda quantity: not quantity.on_a_weight),
    Variation("sign", {"output delta/target, gradient": minus()}, OTHER_SIGN),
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
# fmt: on
