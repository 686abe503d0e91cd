"""Marking by following through: each number is judged against the learner's own earlier ones."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from minineuron.explain.quantities import Quantities, Quantity
from minineuron.practice import rounding
from minineuron.practice.conventions import CONVENTIONS
from minineuron.practice.mistakes import MISTAKES
from minineuron.practice.rounding import Span
from minineuron.practice.variations import Variation, varied, written_out
from minineuron.support import text

SUMS = {"score", "net input", "distance", "loss"}  # whose terms may each have been rounded
MOST_SLIPS_SHOWN = 10

Numbers = Mapping[Quantity, float]


@dataclass(frozen=True, repr=False)
class Marks:
    """A blank earns no mark, but is not a wrong number. Print this for the feedback."""

    right: int
    total: int
    blank: int
    first_wrong: str | None
    mistake: str | None
    convention: str | None
    feedback: str

    def __str__(self) -> str:
        return self.feedback

    __repr__ = __str__


@dataclass
class Trail:
    """Goes on from the numbers that are `written`, and works out the rest with its variations."""

    chain: Quantities
    variations: Sequence[Variation]
    written: dict[Quantity, Span]
    kept: int
    worked: dict[Quantity, Span] = field(default_factory=dict)
    done: int = 0

    def due(self, place: int) -> Span:
        """Return what the quantity at this place in the chain should come to."""
        for earlier in self.chain[self.done : place]:  # in order, to need no deep recursion
            self.span(earlier)
        self.done = place
        return self._reach(self.chain[place])

    def span(self, quantity: Quantity) -> Span:
        if not quantity.inputs:
            return Span.at(quantity.value)
        if quantity not in self.written and quantity not in self.worked:
            self.worked[quantity] = self._reach(quantity).rounded(self.kept)
        return self.written.get(quantity) or self.worked[quantity]

    def _reach(self, quantity: Quantity) -> Span:
        return rounding.reach(varied(quantity, self.chain, self.variations), self.span)


class Marker:
    """One pass down a sheet, under some conventions. `slips` has the wrong numbers' places."""

    def __init__(self, chain: Quantities, numbers: Numbers, conventions: list[Variation]) -> None:
        self.chain, self.numbers, self.conventions = chain, numbers, conventions
        self.habit = rounding.Habit(numbers)
        self.own = self._trail([], {})
        self.mended = self._trail([], {})  # for a slip in copying, which goes no further
        self.mistaken = {m: self._trail([m], self.own.written) for m in MISTAKES if m.suits(chain)}
        self.slips: list[int] = []
        for place, quantity in enumerate(chain):
            if quantity in numbers:
                self._mark(place, quantity, numbers[quantity])

    def cause(self, place: int) -> Variation | None:
        """Of the mistakes that give this number, choose the one that best fits those around it."""
        found = [mistake for mistake in self.mistaken if self._gives(mistake, place)]
        around = range(len(self.chain))[max(0, place - 40) : place + 40] if found[1:] else []
        return max(found, key=lambda m: sum(self._gives(m, n) for n in around), default=None)

    def _gives(self, mistake: Variation, place: int) -> bool:
        if (number := self.numbers.get(self.chain[place])) is None:
            return False
        slack = rounding.tight_slack(number, self.habit.kept(self.chain[place], number))
        return self.mistaken[mistake].due(place).allows(number, slack)

    def _trail(self, mistakes: list[Variation], written: dict[Quantity, Span]) -> Trail:
        return Trail(self.chain, self.conventions + mistakes, written, self.habit.decimals)

    def _mark(self, place: int, quantity: Quantity, number: float) -> None:
        kept, due = self.habit.kept(quantity, number), self.own.due(place)
        spans = [due, self.mended.due(place)] if self.slips else [due]
        spans += [Span.at(quantity.value)] * (not self.conventions)
        tight = rounding.tight_slack(number, kept)
        loose = rounding.loose_slack(number, kept, quantity.role in SUMS)
        fitting = [span for span in spans if span.allows(number, tight)]
        nearly = [span for span in spans if span.allows(number, loose)]
        if fitting or (nearly and not self.cause(place)):
            span = (fitting or nearly)[0].near(number, loose)
            self.own.written[quantity] = self.mended.written[quantity] = span
        else:
            self.slips.append(place)
            unseen = loose if rounding.decimals(quantity.value) > rounding.FEWEST_DECIMALS else 0
            self.own.written[quantity] = Span(number - unseen, number, number + unseen)
            self.mended.written[quantity] = due.rounded(kept)


def mark(chain: Quantities, numbers: Numbers) -> Marks:
    marker = _best_convention(Marker(chain, numbers, []))
    slips, convention = marker.slips, ", and ".join(other.words for other in marker.conventions)
    blanks = [quantity.name for quantity in chain if quantity not in numbers]
    right = len(numbers) - len(slips)
    causes = list(map(marker.cause, slips[:MOST_SLIPS_SHOWN]))

    lines = [f"{right} of {len(chain)} right."]
    if convention:
        verdict = "It is marked" if slips else "Your working is right"
        lines.append(f"{verdict} under another convention than the question's: {convention}.")
    for place, cause in zip(slips, causes):
        lines += _about(marker, place, cause)
    lines += [f"And {len(slips) - len(causes)} more."] * (len(slips) > len(causes))
    lines += ["A number that follows from your own earlier ones is marked right."] * bool(slips)
    lines += [f"Left blank: {text.some(blanks, 3)}."] * bool(blanks)
    return Marks(
        right,
        len(chain),
        len(blanks),
        chain[slips[0]].name if slips else None,
        causes[0].name if causes and causes[0] else None,
        convention or None,
        "\n".join(map(text.visible, lines)),
    )


def _best_convention(marker: Marker) -> Marker:
    """Add conventions for as long as one puts the first wrong number right, and leaves fewer."""
    if not marker.slips:
        return marker
    chain, taken = marker.chain, {convention.name for convention in marker.conventions}
    first, best = marker.slips[0], marker
    number = marker.numbers[chain[first]]
    for other in CONVENTIONS:
        if other.suits(chain) and other.name not in taken:
            conventions = [*marker.conventions, other]
            due = Trail(chain, conventions, marker.own.written, marker.habit.decimals).due(first)
            if due.allows(number, rounding.loose_slack(number, rounding.FEWEST_DECIMALS, True)):
                rival = Marker(chain, marker.numbers, conventions)
                if min(rival.slips, default=len(chain)) > first:
                    best = min(best, _best_convention(rival), key=lambda m: len(m.slips))
    return best


def _about(marker: Marker, place: int, cause: Variation | None) -> list[str]:
    quantity, due = marker.chain[place], marker.own.due(place).value
    number = marker.numbers[quantity]
    have = f"You have {text.number(number, 10)}"
    if place != marker.slips[0]:
        blame = f", from {cause.words.rstrip(',')}" if cause else ""
        return [f"Also, {quantity.name} should be {text.number(due)}. {have}{blame}."]
    reason = "No mistake that I know gives that, so check the arithmetic."
    if cause:
        reason = cause.blame()
    elif round(due, rounding.decimals(number)) == number:
        reason = "Either that is rounded too far, or it is worked out in another way."
    working = written_out(
        quantity,
        marker.chain,
        marker.conventions,
        lambda part: due if part is quantity else marker.own.span(part).value,
    )
    return [f"The first wrong number is {quantity.name}.", working, f"{have}. {reason}"]
