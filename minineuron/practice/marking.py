"""Marking by following through: each number is judged against the learner's own earlier ones.

A number that follows from a wrong one earns a carried mark, as far as the sheet shows work.
No one number can show that: zeros follow from zeros, and half of a neighbour's sheet follows from
its other half. So the steps that use this question's own numbers are counted, right and wrong.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from minineuron.explain.quantities import Quantities, Quantity
from minineuron.practice import rounding
from minineuron.practice.mistakes import CONVENTIONS, FROM_ZERO, MISTAKES, THOUSANDS_MARK
from minineuron.practice.rounding import Span
from minineuron.practice.variations import Variation, many, varied, written_out
from minineuron.support import text

# Steps worked out for each break: a neighbour's sheet has about the first, which carries nothing.
# From there the carried marks rise evenly, and at the second they are all given.
LUCKY_WORK, FULL_WORK = 0.6, 1.5
GUESSABLE = {"rate", "y"}  # inputs that a neighbour's question often has too
ROW_LINES = 7  # about one row of working, which may honestly do no more than repeat numbers
SUMS = {"score", "net input", "distance", "loss"}  # whose terms may each have been rounded
EARLY_SLIPS = 3  # a convention shows itself early, though perhaps after a real slip or two
MOST_SLIPS_SHOWN = 10

Numbers = Mapping[Quantity, float]


@dataclass(frozen=True, repr=False)
class Marks:
    """`right` includes carried marks, and `match_key` does not. Print this for the feedback."""

    right: int
    total: int
    blank: int
    first_wrong: str | None
    mistake: str | None
    convention: str | None
    feedback: str
    match_key: int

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
    """One pass down a sheet, under some conventions.

    `breaks` has the places of the numbers that do not follow from earlier ones. Those that do not
    match the key either are `slips`. `work` has the places of the numbers that were worked out.
    """

    def __init__(self, chain: Quantities, numbers: Numbers, conventions: list[Variation]) -> None:
        self.chain, self.numbers, self.conventions = chain, numbers, conventions
        self.habit = rounding.Habit(numbers)
        self.tight = {q: rounding.tight_slack(n, self.habit.kept(q, n)) for q, n in numbers.items()}
        self.own = self.trail([], {})  # has every number on the sheet
        self.mended = self.trail([], {})  # all but the breaks: a slip in copying goes no further
        self.key = self.trail([], {})  # only those that owe nothing to a slip
        self.mistaken = {m: self.trail([m], self.own.written) for m in MISTAKES if m.suits(chain)}
        self.breaks: list[int] = []
        for place, quantity in enumerate(chain):
            if quantity in numbers:
                self._mark(place, quantity, numbers[quantity])
        winners = [n for n, q in enumerate(chain) if q.role == "winner" and q in numbers]
        if winners and not all(self._gives(FROM_ZERO, place) for place in winners):
            del self.mistaken[FROM_ZERO]  # one winner that is too low is only a wrong winner
        self.slips = [place for place in self.breaks if chain[place] not in self.key.written]
        self.work = list(self._worked_out())
        # An ending is only `filled_in` if it is long, has no work, and breaks twice in one row.
        late = [place for place in self.breaks if place > max(self.work, default=-1)]
        starts = [a for a, b in pairwise(late) if b - a <= ROW_LINES < len(chain) - a]
        self.filled_in = range(min(starts, default=len(chain)), len(chain))

    def trail(self, variations: list[Variation], written: dict[Quantity, Span]) -> Trail:
        return Trail(self.chain, self.conventions + variations, written, self.habit.decimals)

    def share_carried(self) -> float:
        """Return how much of the carried marks the sheet's work earns, from 0 to 1.

        The first break is free, and a known mistake counts twice however often it is repeated.
        """
        if len(self.breaks) <= 1:
            return 1.0
        work = sum(_uses_the_question(self.chain[place]) for place in self.work)
        breaks = [place for place in self.breaks if _uses_the_question(self.chain[place])]
        habits = Counter(cause for place in breaks for cause in self.causes(place))
        repeats = max([2, *habits.values()]) - 2
        ratio = work / max(1, len(breaks) - repeats - 1)
        return min(1.0, max(0.0, (ratio - LUCKY_WORK) / (FULL_WORK - LUCKY_WORK)))

    def gains_from(self, convention: Variation) -> bool:
        trail = self.trail([convention], self.own.written)
        early = {place: self.numbers[self.chain[place]] for place in self.slips[:EARLY_SLIPS]}
        return any(
            trail.due(place).allows(n, rounding.loose_slack(n, rounding.FEWEST_DECIMALS, True))
            for place, n in early.items()
        )

    def causes(self, place: int) -> list[Variation]:
        """A number that is out by less than its last digit is no sign of any mistake."""
        quantity = self.chain[place]
        if self.own.due(place).allows(self.numbers[quantity], 2 * self.tight[quantity]):
            return []
        return [mistake for mistake in self.mistaken if self._gives(mistake, place)]

    def cause(self, place: int) -> Variation | None:
        """Of the mistakes that give this number, choose the one that best fits those around it."""
        found = self.causes(place)
        around = range(len(self.chain))[max(0, place - 40) : place + 40] if found[1:] else []
        return max(found, key=lambda m: sum(self._gives(m, n) for n in around), default=None)

    def blame(self, place: int) -> Variation | None:
        """Where there is no work, one number fits a mistake by luck. So it must give every slip."""
        number, cause = self.numbers[self.chain[place]], self.cause(place)
        for factor in 1000, 10_000:  # three decimals or four, read as a whole number
            fits = self.mended.due(place).allows(number / factor, 1 / factor)
            if fits and abs(number) > 20:  # a small one fits by luck
                return replace(THOUSANDS_MARK, words=THOUSANDS_MARK.words.format(factor))
        if cause and (place in self.filled_in or not self.share_carried()):
            return cause if all(self._gives(cause, slip) for slip in self.slips) else None
        return cause

    def mistakes(self, places: Iterable[int]) -> set[str]:
        return {cause.name for cause in map(self.cause, places) if cause}

    def _worked_out(self) -> Iterator[int]:
        """A 0, a copied answer or step, or minus the key can follow with no work at all."""
        steps = set()
        for place, quantity in enumerate(self.chain):
            if (number := self.numbers.get(quantity)) is None:
                continue
            earlier = [abs(self.own.span(part).value) for part in quantity.parts() if part.inputs]
            step = quantity.role, number, *(self.own.span(part).value for part in quantity.parts())
            copied = abs(number) in [0, *earlier] or step in steps
            negated = Span.at(-quantity.value).allows(number, self.tight[quantity])
            steps.add(step)
            if quantity in self.mended.written and not copied and not negated:
                yield place

    def _gives(self, mistake: Variation, place: int) -> bool:
        q, trail = self.chain[place], self.mistaken[mistake]
        return q in self.numbers and trail.due(place).allows(self.numbers[q], self.tight[q])

    def _mark(self, place: int, quantity: Quantity, number: float) -> None:
        kept, tight = self.habit.kept(quantity, number), self.tight[quantity]
        loose = rounding.loose_slack(number, kept, quantity.role in SUMS)
        own, mended, key = (trail.due(place) for trail in (self.own, self.mended, self.key))
        slack = loose
        if not any(due.allows(number, tight) for due in (own, mended, key)) and self.causes(place):
            slack = tight  # a number that a mistake gives exactly is not put down to rounding
        unseen = loose if rounding.decimals(quantity.value) > rounding.FEWEST_DECIMALS else 0
        self.own.written[quantity] = Span(number - unseen, number, number + unseen)
        if key.allows(number, slack):
            self.own.written[quantity] = self.key.written[quantity] = key.near(number, loose)
        if followed := [due for due in (own, mended) if due.allows(number, slack)]:
            span = followed[0].near(number, loose)
            self.own.written[quantity] = self.mended.written[quantity] = span
        else:
            self.breaks.append(place)


def _uses_the_question(quantity: Quantity) -> bool:
    names = quantity.inputs.keys() - GUESSABLE
    return any(not part.inputs for name in names for part in many(quantity, name))


def mark(chain: Quantities, numbers: Numbers) -> Marks:
    plain = Marker(chain, numbers, [])
    marker = _best_convention(plain)
    slips = marker.slips
    convention = ", and ".join(other.words for other in marker.conventions) or None
    blanks = [quantity.name for quantity in chain if quantity not in numbers]
    match_key, share = len(plain.key.written), marker.share_carried()
    following = len(numbers) - len(slips) - match_key
    filler = {chain[n] for n in marker.filled_in if n not in slips} - plain.key.written.keys()
    carried = round(share * max(0, following - len(filler & numbers.keys())))
    right = match_key + carried
    shown = slips[: MOST_SLIPS_SHOWN if share else 1]
    causes = list(map(marker.blame, shown))

    lines = [f"{right} of {len(chain)} right. Numbers that match the answer key: {match_key}."]
    if convention:
        verdict = "It is marked" if slips else "Your working is right"
        lines.append(f"{verdict} under a different convention from the question's: {convention}.")
    for place, cause in zip(shown, causes):
        lines += _about(marker, place, cause)
    if len(slips) > len(shown):
        lines.append(f"There are {len(slips):,} wrong steps in all.")
    if carried < following:
        lines.append(
            "So many steps are wrong that the numbers which follow from your earlier ones earn "
            f"only {carried} of their {text.count(following, 'mark')}."
        )
    elif slips:
        lines.append("A number that follows from your own earlier ones is marked right.")
    if blanks:
        lines.append(f"Left blank: {text.some(blanks, 3)}.")
    first = chain[slips[0]].name if slips else None
    mistake = causes[0].name if causes and causes[0] else None
    if mistake and len(numbers) > ROW_LINES and len(set(numbers.values())) == 1:
        mistake = None  # it may give nothing but zeros, but so does filling the sheet in
        lines.append("Every number is the same. That is the cause only if you worked them out.")
    report = "\n".join(map(text.visible, lines))
    return Marks(right, len(chain), len(blanks), first, mistake, convention, report, match_key)


def _best_convention(marker: Marker) -> Marker:
    """Add conventions for as long as one puts an early wrong number right, and leaves fewer."""
    chain, best = marker.chain, marker
    taken = {convention.name for convention in marker.conventions}
    for other in CONVENTIONS:
        if other.suits(chain) and other.name not in taken and marker.gains_from(other):
            rival = _best_convention(Marker(chain, marker.numbers, [*marker.conventions, other]))
            if len(rival.slips) < len(best.slips) and rival.share_carried():
                forgiven = [place for place in marker.slips if place not in rival.slips]
                # What is called a mistake in one place is not forgiven in another.
                fair = marker.mistakes(forgiven).isdisjoint(rival.mistakes(rival.slips))
                if fair and forgiven[0] not in rival.filled_in:
                    best = rival
    return best


def _about(marker: Marker, place: int, cause: Variation | None) -> list[str]:
    misread = cause and cause.name == THOUSANDS_MARK.name  # so may the earlier numbers have been
    quantity, due = marker.chain[place], (marker.mended if misread else marker.own).due(place).value
    number = marker.numbers[quantity]
    have = f"You have {text.number(number, 10)}"
    if place != marker.slips[0]:
        blame = f", from {cause.words}" if cause else ""
        return [f"Also, {quantity.name} should be {text.number(due)}. {have}{blame}."]
    reason = "No mistake that I know gives that, so check the arithmetic."
    if cause:
        reason = cause.blame()
    elif round(due, rounding.decimals(number)) == number:
        reason = "Either you kept too few decimals, or you worked it out in another way."
    working = written_out(
        quantity,
        marker.chain,
        marker.conventions,
        lambda part: due if part is quantity else marker.own.span(part).value,
    )
    return [f"The first wrong number is {quantity.name}.", working, f"{have}. {reason}"]
