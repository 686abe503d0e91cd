"""Another way to do the working, right or wrong, as a change to the quantities of some roles.

>>> from minineuron.explain.quantities import derive
>>> w = derive("w", "weight", lambda old, rate: old + rate, str, old=given(3), rate=given(1))
>>> w.value, follow([w], [Variation("back", {"weight": minus("rate")}, "subtracting")])(w)
(4, 2)
"""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache

from minineuron.explain.quantities import Quantities, Quantity, given
from minineuron.support import text

# A change is given a quantity and the whole chain. It raises LookupError if it does not apply.
Change = Callable[[Quantity, Quantities], Quantity]
Number = Callable[[Quantity], float]


@dataclass(frozen=True, eq=False)
class Variation:
    """`changes` is keyed by roles, as in "weight, bias". "error/y" is an error with an input y."""

    name: str
    changes: Mapping[str, Change]
    words: str
    advice: str = ""
    where: Callable[[Quantity], object] = lambda quantity: True

    def apply(self, quantity: Quantity, chain: Quantities) -> Quantity:
        for roles, change in self.changes.items():
            if _has_role(quantity, roles) and self.where(quantity):
                with suppress(LookupError):
                    return change(quantity, chain)
        return quantity

    def suits(self, chain: Quantities) -> bool:
        """The first of the changes says which kinds of exercise the variation belongs to."""
        roles = next(iter(self.changes))
        return any(_has_role(quantity, roles) for quantity in chain)

    def blame(self) -> str:
        return f"That comes from {self.words}. {self.advice[0].upper()}{self.advice[1:]}."


def _has_role(quantity: Quantity, roles: str) -> bool:
    needed = _roles(roles).get(quantity.role)
    return needed == "" or needed in quantity.inputs


@cache
def _roles(roles: str) -> dict[str, str]:
    return dict(role.partition("/")[::2] for role in roles.split(", "))


def varied(quantity: Quantity, chain: Quantities, variations: Iterable[Variation]) -> Quantity:
    for variation in variations:
        quantity = variation.apply(quantity, chain)
    return quantity


def redo(quantity: Quantity, number: Number) -> float:
    """Wrong numbers can lead anywhere, such as to a division by zero. NaN matches nothing."""
    try:
        return quantity.redo(number) if quantity.inputs else quantity.value
    except (ArithmeticError, ValueError):
        return math.nan


def follow(chain: Quantities, variations: Sequence[Variation]) -> Number:
    """Return what each quantity comes to, when all the working is done with these variations."""
    number: Number = cache(lambda quantity: redo(varied(quantity, chain, variations), number))
    return number


def written_out(
    quantity: Quantity, chain: Quantities, conventions: Sequence[Variation], number: Number
) -> str:
    """Return "name = arithmetic = result", with no arithmetic if a convention has changed it."""
    parts = [quantity.name, quantity.arithmetic(lambda part: text.number(number(part)))]
    if varied(quantity, chain, conventions) is not quantity:
        parts.pop()
    parts.append(text.number(number(quantity)))
    return "    " + " = ".join(dict.fromkeys(filter(None, parts)))


# The parts that changes are made of.


def one(quantity: Quantity, *path: str) -> Quantity:
    """Go back through the working: one(gradient, "delta", "output") is its unit's output."""
    for name in path:
        [quantity] = many(quantity, name)
    return quantity


def many(quantity: Quantity, name: str) -> list[Quantity]:
    part = quantity.inputs[name]
    return [part] if isinstance(part, Quantity) else list(part)


def sources(quantity: Quantity) -> list[Quantity]:
    """Return the steps of its own unit that lead to a quantity, the nearest first."""
    for name in ("gradient", "change", "delta", "error", "score", "net_input", "output", "winner"):
        if name in quantity.inputs:
            return [one(quantity, name), *sources(one(quantity, name))]
    return []


def net_input_of(quantity: Quantity) -> Quantity:
    """Go back to the net input of a quantity's own unit, which knows its epoch or its layer."""
    return [quantity, *sources(quantity)][-1]


def having(quantity: Quantity, **inputs: Quantity | Quantities) -> Quantity:
    if not inputs.keys() <= quantity.inputs.keys():
        raise LookupError
    return replace(quantity, inputs={**quantity.inputs, **inputs})


def fixed(name: str, value: float) -> Change:
    return lambda q, _: having(q, **{name: given(value)})


def ruled(rule: Callable[..., float]) -> Change:
    """The new rule is given the quantity as it was, and then its inputs by name."""
    return lambda q, _: replace(q, rule=lambda **inputs: rule(q, **inputs))


def times(factor: float, name: str = "") -> Change:
    """Multiply the result or, given its name, one input."""
    if name:
        return ruled(lambda q, **inputs: q.rule(**inputs | {name: factor * inputs[name]}))
    return ruled(lambda q, **inputs: factor * q.rule(**inputs))


def minus(name: str = "") -> Change:
    return times(-1, name)


def gap(error: Quantity) -> float:
    """Return the size of a perceptron's error at a mistake: 1, or 2 for target - output."""
    return error.rule(score=-1.0, y=1.0)
