"""An axis: where a value falls along it, and which round numbers to mark.

>>> Axis("x", -0.0045, 0.0045).ticks(most=5)
{-0.004: '-0.004', -0.002: '-0.002', 0.0: '0', 0.002: '0.002', 0.004: '0.004'}
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from minineuron.support.text import clip, number, visible

Scale = Literal["linear", "whole", "log"]  # "whole" has ticks on whole numbers only


@dataclass(frozen=True)
class Axis:
    """Runs from `start` to `end`. On a log axis, those are powers of ten."""

    name: str
    start: float
    end: float
    scale: Scale = "linear"
    names: Sequence[str] = ()  # in place of numbers: of what stands at 1, 2, 3 and so on

    def __str__(self) -> str:
        return f"{self.name} ({number(self.start, 3)} to {number(self.end, 3)})"

    def place(self, value: float) -> float:
        """Return 0 at the start and 1 at the end, or NaN for a value that cannot be shown."""
        if self.scale == "log":
            value = math.log10(value) if value > 0 else math.nan
        return (value - self.start) / (self.end - self.start) if math.isfinite(value) else math.nan

    def value(self, place: float) -> float:
        return self.start + place * (self.end - self.start)

    def widened(self, times: float) -> "Axis":
        return replace(self, start=self.value((1 - times) / 2), end=self.value((1 + times) / 2))

    def ticks(self, most: int) -> dict[float, str]:
        """Return round values with their labels: no more than `most`, unless that leaves one."""
        if self.names:
            named = list(enumerate(self.names, 1))[:: math.ceil(len(self.names) / most)]
            return {value: clip(visible(name), 12) for value, name in named}
        low, high = sorted((self.start, self.end))
        if self.scale == "log" and high - low < 1:
            return Axis(self.name, 10**low, 10**high).ticks(most)
        if self.scale == "log" and (high - low < 2 or 3 * (high - low) <= most):
            powers = range(math.floor(low), math.ceil(high))
            rounds = [float(f"{digit}e{power}") for power in powers for digit in (1, 2, 5)]
            return {value: _label(value) for value in rounds if 0 <= self.place(value) <= 1}
        power = math.floor(math.log10(high - low))
        steps = [(digit, p) for p in range(power + 1, power - 3, -1) for digit in (5, 2, 1)]
        values: list[float] = []
        for digit, p in steps:
            if p < 0 and self.scale != "linear":
                break
            step = digit * 10.0**p
            multiples = range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
            if len(multiples) > most and len(values) > 1:
                break
            values = [float(f"{multiple * digit}e{p}") for multiple in multiples]
        if self.scale == "log":
            values = [10.0**value for value in values]
        return {value: _label(value) for value in values}


def _label(value: float) -> str:
    """Write a tick in full, or as 2e+09 where that is much shorter."""
    return f"{value:g}" if abs(value) >= 1e7 and float(f"{value:g}") == value else number(value, 14)


def axis_over(
    name: str, values: Iterable[float], scale: Scale = "linear", pad: float = 0.04
) -> Axis:
    """Return an axis that holds all the values it can show, with a little room at each end."""
    shown = [value for value in values if math.isfinite(value)]
    if scale == "log":
        shown = [math.log10(value) for value in shown if value > 0]
    low, high = min(shown, default=0.0), max(shown, default=0.0)
    if max(-low, high) > (280 if scale == "log" else 1e300):
        raise ValueError(f"The values of {name} are too extreme to draw. Use other units.")
    room = pad * (high - low)
    if high - low <= 1e-12 * max(-low, high, 1e-280):  # flat, so centre it
        room = abs(low) / 10 if abs(low) > (1e-280 if scale == "linear" else 1e9) else 1.0
    return Axis(name, low - room, high + room, scale)
