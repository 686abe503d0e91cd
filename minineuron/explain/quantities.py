"""A named number in a piece of working, which knows how it follows from earlier ones.

>>> w, x = given(3.0), given(-2.0)
>>> score = derive("score", "score", lambda w, x: w * x, "{w}*{x}", w=w, x=x)
>>> score.value, score.arithmetic(lambda q: f"{q.value:g}")
(-6.0, '3*(-2)')
>>> score.redo(lambda q: 4.0 if q is w else q.value)     # had w been 4
-8.0
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from minineuron.activations import Activation
from minineuron.losses import Loss
from minineuron.rounding import dot_on_paper

T = TypeVar("T")

MOST_TERMS = 8


@dataclass(frozen=True, eq=False, repr=False)
class Quantity:
    """`rule` and `formula` take the `inputs` by name: one as numbers, the other as text.

    `role` is the kind of step, such as "score" or "hidden delta". A "given" was typed in the
    exercise, and an "earlier" one was worked out before the part that is being shown.
    The `name` and the `formula` are there to be shown. Marking reads only the other fields.
    """

    name: str
    role: str
    value: float
    inputs: Mapping[str, "Quantity | Sequence[Quantity]"] = field(default_factory=dict)
    rule: Callable[..., float] = float
    formula: Callable[..., str] = str
    activation: Activation = "identity"  # for a unit's output, the function that gave it
    loss: Loss | None = None  # for a loss or an output's delta, which loss
    epoch: int = 0  # for a single unit's score, counted from 1
    layer: int = 0  # for a net input in a network, counted from 1
    hidden: bool = False  # for that too, whether another layer follows
    on_a_weight: bool = False  # for a gradient or a change, that it is not a bias's

    def parts(self) -> list["Quantity"]:
        """Return all the inputs, in one flat list."""
        groups = ([part] if isinstance(part, Quantity) else part for part in self.inputs.values())
        return [part for group in groups for part in group]

    def redo(self, number: Callable[["Quantity"], float]) -> float:
        """Work this step again, from other numbers for its inputs."""
        return self.rule(**_read(self.inputs, number))

    def arithmetic(self, write: Callable[["Quantity"], str]) -> str:
        return self.formula(**_read(self.inputs, lambda quantity: bracket(write(quantity))))


Quantities = Sequence[Quantity]


def given(value: float) -> Quantity:
    return Quantity("", "given", value)


def earlier(value: float) -> Quantity:
    return Quantity("", "earlier", value)


def derive(
    name: str,
    role: str,
    rule: Callable[..., float],
    formula: Callable[..., str] | str,
    /,
    **inputs: Quantity | Quantities,
) -> Quantity:
    write = formula.format if isinstance(formula, str) else formula
    return Quantity(name, role, rule(**_read(inputs, lambda q: q.value)), inputs, rule, write)


def total(name: str, terms: Quantities) -> Quantity:
    """Add up what the rows of a batch contribute."""
    ones = [1.0] * len(terms)
    return derive(name, "sum", lambda a: dot_on_paper(a, ones), lambda a: products(a), a=terms)


def _read(
    inputs: Mapping[str, Quantity | Quantities], read: Callable[[Quantity], T]
) -> dict[str, T | list[T]]:
    return {
        name: read(part) if isinstance(part, Quantity) else list(map(read, part))
        for name, part in inputs.items()
    }


def bracket(number: str) -> str:
    """A negative number needs brackets before it is multiplied or added."""
    return f"({number})" if number.startswith("-") else number


def products(*factors: Iterable[str]) -> str:
    """Write out a sum of products. A long one keeps its first and last terms.

    >>> products(["3", "(-2)"], ["1", "4"])
    '3*1 + (-2)*4'
    """
    return " + ".join(shortened(map("*".join, zip(*factors))))


def shortened(terms: Iterable[str]) -> list[str]:
    items = list(terms)
    if len(items) <= MOST_TERMS:
        return items
    return [*items[:3], f"...{len(items) - 4:,} more...", items[-1]]
