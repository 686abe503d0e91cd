"""Marking by following through: each number is judged against the learner's own earlier ones."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache

from minineuron.explain.quantities import Quantities, Quantity
from minineuron.practice import rounding
from minineuron.practice.conventions import CONVENTIONS
from minineuron.practice.mistakes import MISTAKES
from minineuron.practice.rounding import Span
from minineuron.practice.variations import Variation, varied
from minineuron.support import text

SUMS = {"score", "net input", "distance", "loss"}  # whose terms may each have been rounded
MOST_SLIPS_SHOWN = 10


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


@dataclass(frozen=True)
class Slip:
    quantity: Quantity
    number: float
    should_be: float
    arithmetic: str
    causes: list[Variation]


@dataclass
class Trail:
    """Goes on from the numbers that are `written`, and works out the rest with its variations."""

    chain: Quantities
    variations: Sequence[Variation]
    written: dict[Quantity, Span]
    kept: int
    worked: dict[Quantity, Span] = field(default_factory=dict)

    def reach(self, quantity: Quantity) -> Span:
        return rounding.reach(varied(quantity, self.chain, self.variations), self.span)

    def span(self, quantity: Quantity) -> Span:
        if not quantity.inputs:
            return Span(quantity.value, quantity.value, quantity.value)
        if quantity not in self.written and quantity not in self.worked:
            self.worked[quantity] = self.reach(quantity).rounded(self.kept)
        return self.written.get(quantity) or self.worked[quantity]

    def after(self, blanks: Quantities, quantity: Quantity) -> Span:
        for blank in blanks:  # in order, so that a long run of them needs no deep recursion
            self.span(blank)
        return self.reach(quantity)


def mark(chain: Quantities, numbers: Mapping[Quantity, float]) -> Marks:
    conventions: list[Variation] = []
    slips = _slips(chain, numbers, conventions)
    while slips and (better := _other_convention(chain, numbers, conventions, slips)):
        conventions, slips = better
    blanks = [quantity.name for quantity in chain if quantity not in numbers]
    right = len(numbers) - len(slips)
    convention = ", and ".join(other.words for other in conventions)

    lines = [f"{right} of {len(chain)} right."]
    if convention:
        verdict = "It is marked" if slips else "Your working is right"
        lines.append(f"{verdict} under another convention than the question's: {convention}.")
    causes = [_likeliest(slip, slips) for slip in slips[:MOST_SLIPS_SHOWN]]
    if slips:
        lines += _first_slip(slips[0], causes[0])
        lines.append("Later numbers are marked right if they follow from your own.")
    for slip, cause in zip(slips[1:], causes[1:]):
        blame = f", from {cause.words.rstrip(',')}" if cause else ""
        wrong = f"{slip.quantity.name} should be {text.number(slip.should_be)}"
        lines.append(f"Also, {wrong}. You have {text.number(slip.number, 10)}{blame}.")
    if len(slips) > MOST_SLIPS_SHOWN:
        lines.append(f"And {len(slips) - MOST_SLIPS_SHOWN} more.")
    if blanks:
        lines.append(f"Left blank: {text.some(blanks, 3)}.")
    return Marks(
        right,
        len(chain),
        len(blanks),
        slips[0].quantity.name if slips else None,
        causes[0].name if causes and causes[0] else None,
        convention or None,
        "\n".join(map(text.visible, lines)),
    )


def _slips(
    chain: Quantities, numbers: Mapping[Quantity, float], conventions: list[Variation]
) -> list[Slip]:
    kept = cache(lambda role: rounding.decimals_kept(numbers, role.replace("bias", "weight")))
    own = Trail(chain, conventions, {}, kept(""))
    mended = Trail(chain, conventions, {}, kept(""))  # for a slip in copying, which goes no further
    mistaken = {m: Trail(chain, [*conventions, m], own.written, kept("")) for m in MISTAKES}
    slips: list[Slip] = []
    blanks: list[Quantity] = []
    for quantity in chain:
        if quantity not in numbers:
            blanks.append(quantity)
            continue
        number, due = numbers[quantity], own.after(blanks, quantity)
        spans = [due, mended.after(blanks, quantity)] if slips else [due]
        if not conventions:
            spans.append(Span(quantity.value, quantity.value, quantity.value))
        slack = tight = rounding.tight_slack(number, kept(quantity.role))
        causes = []
        if not any(span.allows(number, tight) for span in spans):
            causes = [
                m for m, t in mistaken.items() if t.after(blanks, quantity).allows(number, tight)
            ]
            if not causes:
                slack = rounding.loose_slack(number, kept(quantity.role), quantity.role in SUMS)
        if fitting := [span for span in spans if span.allows(number, slack)]:
            own.written[quantity] = mended.written[quantity] = fitting[0].near(number, slack)
            continue
        arithmetic = quantity.arithmetic(lambda part: text.number(own.span(part).value))
        if varied(quantity, chain, conventions) is not quantity:
            arithmetic = ""  # the question's own sum would not give this number
        slips.append(Slip(quantity, number, due.value, arithmetic, causes))
        hidden = tight if rounding.decimals(quantity.value) > rounding.FEWEST_DECIMALS else 0.0
        own.written[quantity] = Span(number - hidden, number, number + hidden)
        mended.written[quantity] = due.rounded(kept(quantity.role))
    return slips


def _other_convention(
    chain: Quantities, numbers: Mapping[Quantity, float], used: list[Variation], slips: list[Slip]
) -> tuple[list[Variation], list[Slip]] | None:
    """Find one more convention that makes the first wrong number right, and leaves fewer wrong."""
    first, best = chain.index(slips[0].quantity), None
    so_far = {quantity: numbers[quantity] for quantity in chain[: first + 1] if quantity in numbers}
    for other in CONVENTIONS:
        if other.suits(chain) and other.name not in [taken.name for taken in used]:
            left = _slips(chain, numbers, [*used, other])
            if len(left) < len(slips) and not any(slip.quantity in so_far for slip in left):
                best, slips = ([*used, other], left), left
    return best


def _likeliest(slip: Slip, slips: list[Slip]) -> Variation | None:
    """Of the mistakes that give this number, choose the one that explains the most others."""
    return max(slip.causes, key=lambda m: sum(m in other.causes for other in slips), default=None)


def _first_slip(slip: Slip, cause: Variation | None) -> list[str]:
    reason = "No mistake that I know gives that, so check the arithmetic."
    if cause:
        reason = cause.blame()
    elif round(slip.should_be, rounding.decimals(slip.number)) == slip.number:
        reason = "That has too few digits to show that it is right."
    sums = [slip.quantity.name, slip.arithmetic, text.number(slip.should_be)]
    return [
        f"The first wrong number is {slip.quantity.name}.",
        "    " + " = ".join(dict.fromkeys(filter(None, sums))),
        f"You have {text.number(slip.number, 10)}. {reason}",
    ]
