"""The mistakes that take a number from the wrong place in the working."""

from collections.abc import Callable
from dataclasses import replace
from itertools import takewhile

from minineuron.activations import DERIVATIVES
from minineuron.explain.quantities import Quantities, Quantity, given
from minineuron.practice.variations import Change, having, many, one, sources, times


def slope(wrong: Callable[[Quantity, float, float], float]) -> Change:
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


def _net_input(quantity: Quantity) -> Quantity:
    """Go back from an update to the net input of its unit."""
    return [quantity, *sources(quantity)][-1]


def updated_weights(delta: Quantity, chain: Quantities) -> Quantity:
    new = {one(quantity, "old"): quantity for quantity in chain if quantity.role == "weight"}
    return having(delta, weights=[new[weight] for weight in many(delta, "weights")])


def unweighted(delta: Quantity, _: Quantities) -> Quantity:
    return having(delta, weights=[given(1.0) for _ in many(delta, "deltas")])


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
    net = _net_input(many(quantity, "deltas")[0] if back else quantity)
    x, (layer, place) = many(net, "x"), _square_layer(net, chain)
    if back:
        return having(quantity, weights=many(layer[place[one(quantity, "output")]], "weights"))
    unit = [other.name for other in layer].index(net.name)
    if quantity.role == "net input":
        return having(quantity, weights=[many(other, "weights")[unit] for other in layer])
    deltas = {_net_input(delta): delta for delta in chain if delta.role.endswith("delta")}
    return having(quantity, delta=deltas[layer[place[one(quantity, "x")]]], x=x[unit])


def own_output(gradient: Quantity, _: Quantities) -> Quantity:
    return having(gradient, x=one(gradient, "delta", "output"))


def layers_output(gradient: Quantity, chain: Quantities) -> Quantity:
    """Index the layer's outputs where its inputs were meant."""
    layer, place = _square_layer(_net_input(gradient), chain)
    outputs = {one(q, "net_input"): q for q in chain if q.role == "output"}
    return having(gradient, x=outputs[layer[place[one(gradient, "x")]]])


def _same_epoch(quantity: Quantity, chain: Quantities) -> list[Quantity]:
    """Return the earlier quantities of this role in this epoch."""
    epoch = quantity.name.partition("row")[0]
    earlier = takewhile(lambda other: other.name != quantity.name, chain)
    return [q for q in earlier if q.role == quantity.role and q.name.startswith(epoch)]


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
    return times(len(many(_net_input(bias), "x")), "rate")(bias, chain)


def old_states(net: Quantity, _: Quantities) -> Quantity:
    def at_first(state: Quantity) -> Quantity:
        return at_first(one(state, "old")) if state.role == "state" else state

    return having(net, x=list(map(at_first, many(net, "x"))))
