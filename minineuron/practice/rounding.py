"""What honest rounding can do to a number, and to those that are worked out from it.

A person may go on from the rounded number on the page, or from all the digits in the calculator.
So each number is a small span, and the next may be anything that such spans lead to.
"""

import math
from collections.abc import Callable, Mapping
from decimal import Decimal
from statistics import median_low
from typing import NamedTuple

from minineuron.explain.quantities import Quantity
from minineuron.practice.variations import redo

FEWEST_DECIMALS = 2  # with fewer, most mistakes round to the right answer
FEWEST_DIGITS = 3  # significant ones, for those who round that way
USUAL_DECIMALS = 4


class Span(NamedTuple):
    low: float
    value: float
    high: float

    @classmethod
    def at(cls, number: float) -> "Span":
        return cls(number, number, number)

    def allows(self, number: float, slack: float) -> bool:
        slack += 1e-12 + 1e-10 * abs(number)  # for the floats' own rounding
        return self.low - slack <= number <= self.high + slack

    def near(self, number: float, slack: float) -> "Span":
        """Return a span around a number: as much of this one as is within `slack` of it."""
        low, high = max(self.low, number - slack), min(self.high, number + slack)
        return Span(min(number, low), number, max(number, high))

    def rounded(self, places: int) -> "Span":
        """Widen the span of a number that was not written down, and may have been rounded."""
        low, high = round(self.low - 1e-12, places), round(self.high + 1e-12, places)
        wide = Span(min(self.low, low), self.value, max(self.high, high))
        # Without this bound, a long run of blanks would allow anything.
        return wide.near(self.value, 2 * 10**-places)


def reach(quantity: Quantity, span: Callable[[Quantity], Span]) -> Span:
    """Work a step out three times: as written, with each input pulling down, and with each up."""
    spans = {part: span(part) for part in quantity.parts()}

    def result(moved: Mapping[Quantity, float]) -> float:
        return redo(quantity, lambda part: moved.get(part, spans[part].value))

    down, up = {}, {}
    for part, (low, _, high) in spans.items():
        if low < high:
            rises = result({part: low}) <= result({part: high})
            down[part], up[part] = (low, high) if rises else (high, low)
    value = result({})
    ends = [value, result(down), result(up)] if down else [value]
    return Span(min(ends), value, max(ends))


def decimals(number: float) -> int:
    """Zeros at the end do not count, since a spreadsheet drops them.

    >>> decimals(0.250), decimals(0.1 + 0.2), decimals(300.0)
    (2, 1, 0)
    """
    return max(0, -int(Decimal(f"{number:.11g}").as_tuple().exponent))


def _magnitude(number: float) -> int:
    """Return how many digits come before the point: 2 for 12.5, and -1 for 0.05."""
    return math.floor(math.log10(abs(number) or 1)) + 1


class Habit:
    """How someone rounds, as the whole of their sheet shows it."""

    def __init__(self, numbers: Mapping[Quantity, float]) -> None:
        shown = {
            q: places for q, n in numbers.items() if (places := decimals(n)) >= FEWEST_DECIMALS
        }
        telling = [q for q in shown if decimals(q.value) > FEWEST_DECIMALS] or list(shown)
        self.decimals = median_low([shown[q] for q in telling] or [USUAL_DECIMALS])
        self.digits = max([FEWEST_DIGITS, *(decimals(n) + _magnitude(n) for n in numbers.values())])
        # Books often give, say, the weights to three decimals and the deltas to four.
        self.by_role: dict[str, list[int]] = {}
        for quantity in telling:
            self.by_role.setdefault(_group(quantity), []).append(shown[quantity])

    def kept(self, quantity: Quantity, number: float) -> int:
        """Return how many decimals this number stands for."""
        alike = self.by_role.get(_group(quantity), [])
        in_role = median_low(alike) if len(alike) > 1 else self.decimals
        return min(self.decimals, in_role, self.digits - _magnitude(number))


def _group(quantity: Quantity) -> str:
    return "weight" if quantity.role == "bias" else quantity.role


def tight_slack(number: float, kept: int) -> float:
    """Half of the last decimal. 0.5 among numbers with four decimals stands for 0.5000."""
    return 0.5 * 10.0 ** -max(kept, decimals(number))


def loose_slack(number: float, kept: int, is_sum: bool) -> float:
    """Allow for a number that is a little shorter than the rest, or whose terms were rounded.

    >>> [round(loose_slack(number, 4, False), 6) for number in (0.7764, 0.78, 0.8, 0.01, 0)]
    [9.9e-05, 0.005, 0.005, 0.0005, 5e-05]
    """
    tight = tight_slack(number, kept)
    three_digits = FEWEST_DIGITS - _magnitude(number)
    shorter = min(tight_slack(number, min(FEWEST_DECIMALS, three_digits)), 0.05 * abs(number))
    return max(shorter, 1.98 * tight if is_sum or abs(number) >= 10 * tight else tight)
