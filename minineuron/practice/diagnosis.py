"""Judging a function: find the fewest conventions and mistakes that give all of its numbers."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from numbers import Real
from typing import Literal

from minineuron.explain.quantities import Quantity
from minineuron.practice.cases import Case, Function, Outcome, attempt
from minineuron.practice.mistakes import (
    CONVENTIONS,
    LOOP_MISTAKES,
    MISTAKES,
    OTHER_MODELS,
    RUNS_ON,
    STOPS_EARLY,
)
from minineuron.practice.variations import (
    Variation,
    follow,
    many,
    net_input_of,
    one,
    sources,
    written_out,
)
from minineuron.support import started, text

CLOSE = 6e-5  # allows for float32, and for results that are rounded to four decimals
OUTSIDE = (
    "I cannot judge this function. These cases need {}. If yours is meant to work in another way, "
    "check the whole program with `{} check FILE.py`. If not, here is where to look."
)
IN_A_LOOP = (
    "Your `return` is inside a loop, so the function ends before the loop can repeat. Let the loop "
    "finish, and put the `return` after it, further to the left. It is now"
)
ZERO_ONE = Variation("labels", {}, "the labels are 0 and 1 (it does not work on -1 and +1)")
PARTS: dict[str, Callable[[Quantity], object]] = {  # a mistake may be in one part of the code only
    "the weights": lambda q: q.role == "weight",
    "the bias": lambda q: q.role == "bias",
    "the output layer": lambda q: net_input_of(q).layer and not net_input_of(q).hidden,
    "the hidden layers": lambda q: net_input_of(q).hidden,
    "the first layer": lambda q: net_input_of(q).hidden and net_input_of(q).layer == 1,
}

Trials = list[tuple[Case, Outcome]]
Variations = Sequence[Variation]


@dataclass(frozen=True, repr=False)
class Verdict:
    """Print this for the feedback. `mistake` is None unless the evidence singles one out."""

    verdict: Literal["right", "wrong", "cannot judge"]
    message: str
    mistake: str | None = None
    line: int | None = None
    convention: str | None = None

    @property
    def correct(self) -> bool:
        return self.verdict == "right"

    def __str__(self) -> str:
        return "\n".join(map(text.visible, self.message.split("\n")))

    __repr__ = __str__

    def __bool__(self) -> bool:
        return self.correct


def judge(
    function: Function, cases: list[Case], conventions: str = "", contract: str = ""
) -> Verdict:
    """Try cases, from the smallest up.

    `conventions` names those that the function may follow. If it may have been written for some
    other job than the `contract`, it is wrong only where a known mistake gives its numbers.
    """
    if not callable(function):
        raise ValueError(f"{function!r:.60} is not a function. Give its name, with no brackets.")
    as_given, right = _trials(function, cases), f"Right on all {len(cases)} cases"
    if (plain := _passed(as_given, ())) == len(cases):
        return Verdict("right", f"{right}.")

    named = [c for c in CONVENTIONS + OTHER_MODELS if c.name in conventions.split()]
    allowed = [convention for convention in named if _matters(convention, cases)]
    ways = [
        way
        for size in range(4)
        for way in combinations(allowed, size)
        if len({convention.name for convention in way}) == size
    ]
    readings: list[tuple[Trials, Variations]] = [(as_given, way) for way in ways]
    # If it learns from a row of either class, it takes the labels as they are.
    if ZERO_ONE.name in conventions.split() and plain < 2:
        trials = _trials(function, [case.with_labels(lambda y: max(y, 0)) for case in cases])
        readings += [(trials, (ZERO_ONE, *way)) for way in ways]
    trials, way = max(readings, key=lambda reading: _passed(*reading))
    passed = _passed(trials, way)
    rivals: list[Variations] = []  # each gives all of the function's numbers
    if passed < len(trials) - bool(trials[-1][1].trouble):  # some number is wrong
        trials, way, rivals = next(_explanations(function, cases, readings), (trials, way, []))
    if not rivals and passed < len(cases) and passed <= max(plain, 2):
        trials, way = as_given, ()  # the smallest cases are too little to show a convention
    other = ", and ".join(convention.words for convention in way) or None
    if passed == len(cases):
        return Verdict("right", f"{right}, under another convention: {other}.", convention=other)

    names = {mistake.name for mistakes in rivals for mistake in mistakes}
    if names <= {"stops_early"} and trials[_passed(trials, way)][1].run.returned_in_a_loop():
        rivals = [[STOPS_EARLY]]
    lines = _failure(trials, way, rivals)
    if other:
        lines.insert(0, f"I assume that {other}.")
    if contract and not rivals:
        outside = OUTSIDE.format(contract, started.command())
        return Verdict("cannot judge", "\n".join([outside, *lines]))
    mistake = rivals[0][0].name if len(rivals) == 1 else None
    return Verdict("wrong", "\n".join(lines), mistake, convention=other)


def _explanations(
    function: Function, cases: list[Case], readings: list[tuple[Trials, Variations]]
) -> Iterator[tuple[Trials, Variations, list[Variations]]]:
    """Yield a reading of the function, and all the equally simple mistakes that explain it."""
    for suspects in _suspects(cases):
        for trials, way in readings:
            if suspects and len(suspects[0]) > 1 and set(way) & set(OTHER_MODELS):
                continue  # two mistakes, and in another model, would take too long to try
            rivals: dict[frozenset[str], Variations] = {}
            for mistakes in suspects:
                # Code for -1 and +1, given a label of 0, can look as if it had stopped early.
                credible = ZERO_ONE not in way or STOPS_EARLY not in mistakes[1:]
                if credible and _explains(trials, way, mistakes):
                    rivals.setdefault(frozenset(m.name for m in mistakes), mistakes)
            idle, tie = frozenset(["not_updated"]), frozenset(["tie_ignored"])
            if idle in rivals:  # whatever the reason, it is a fact that nothing changes
                rivals = {idle: rivals[tie if tie in rivals and _waits(function, trials) else idle]}
            if rivals:
                yield trials, way, list(rivals.values())


class _Label(float):
    """A label whose product with a score of 0 is just under 0."""

    def __mul__(self, other: float) -> float:
        return other * float(self) if not isinstance(other, Real) or other else -CLOSE

    __rmul__ = __mul__


def _waits(function: Function, trials: Trials) -> bool:
    """Does code that never moves from zero start to move, once its score is just off zero?"""
    [(_, got)] = _trials(function, [trials[0][0].with_labels(_Label)])
    return not all(_close(number, 0) for number in got.numbers)


def _trials(function: Function, cases: list[Case]) -> Trials:
    trials: Trials = []
    for case in cases:
        trials.append((case, attempt(function, case.arguments.values(), case.result)))
        if trials[-1][1].trouble:
            break
    return trials


def _close(a: float, b: float) -> bool:
    return math.isclose(a, b, rel_tol=1e-6, abs_tol=CLOSE)


def _matches(case: Case, numbers: list[float], variations: Variations) -> bool:
    number = follow(case.chain, variations)
    for moment in case.earlier[::5]:  # in stages, so that a long run needs no deep recursion
        number(moment[-1])
    moments: list[Iterable[Quantity]] = [case.places]
    if STOPS_EARLY in variations:
        moments += case.earlier
    if RUNS_ON in variations:
        moments += case.later
    return any(all(map(_close, map(number, moment), numbers)) for moment in moments)


def _passed(trials: Trials, way: Variations) -> int:
    right = (not got.trouble and _matches(case, got.numbers, way) for case, got in trials)
    return next((count for count, is_right in enumerate(right) if not is_right), len(trials))


def _matters(variation: Variation, cases: list[Case]) -> bool:
    return variation.suits(cases[0].chain) and not all(
        _matches(case, [q.value for q in case.places], [variation]) for case in cases
    )


def _suspects(cases: list[Case]) -> Iterator[list[Variations]]:
    """Yield the single mistakes; then each in one part of the code; and then the pairs."""
    possible = [mistake for mistake in MISTAKES + LOOP_MISTAKES if _matters(mistake, cases)]
    timing = [STOPS_EARLY, RUNS_ON] if cases[0].earlier else []
    yield [[mistake] for mistake in possible + timing]
    partial = (_only_in(part, mistake) for mistake in possible for part in PARTS)
    yield [[mistake] for mistake in partial if _matters(mistake, cases[:3])]
    yield [pair for pair in combinations(possible + timing, 2) if pair[0].name != pair[1].name]


def _only_in(part: str, mistake: Variation) -> Variation:
    words = f"{mistake.words}, in {part} only"
    return replace(mistake, words=words, where=lambda q: mistake.where(q) and PARTS[part](q))


def _explains(trials: Trials, way: Variations, mistakes: Variations) -> bool:
    shown = [(case, got) for case, got in trials if not got.trouble]
    if any(mistake.name in ("weights_transposed", "wrong_signal") for mistake in mistakes):
        shown = [(case, got) for case, got in shown if _square(case)]  # the rest could be anything
    matched = all(_matches(case, got.numbers, [*way, *mistakes]) for case, got in shown)
    return matched and _passed(shown, way) < len(shown)


def _square(case: Case) -> bool:
    nets = [many(quantity, "x") for quantity in case.chain if quantity.role == "net input"]
    return all(nets.count(x) == len(x) for x in nets)


def _failure(trials: Trials, way: Variations, rivals: list[Variations]) -> list[str]:
    case, got = trials[_passed(trials, way)]
    lines = [f"The smallest case that fails is\n    {case}"]
    lines += [f"Your function {got.trouble}"] if got.trouble else _difference(case, got, way)
    if rivals == [[STOPS_EARLY]] and got.run.returned_in_a_loop():
        lines.append(IN_A_LOOP + got.run.at())
    elif not got.trouble:
        if len(rivals) > 1:
            lines.append("I cannot tell which mistake it is. Each of these gives your numbers:")
            lines += ["    " + ", with ".join(m.words for m in ms) for ms in rivals]
        elif rivals and len(rivals[0]) > 1:
            lines.append("Two mistakes together give all of your numbers:")
            lines += [f"    {m.words}: {m.advice}." for m in rivals[0]]
        elif rivals:
            lines.append(rivals[0][0].blame())
        else:
            lines.append("No mistake that I know gives all of your numbers.")
        if (trials[-1][1].trouble and not rivals) or "never ends" in trials[-1][1].trouble:
            lines.append(f"Also, given\n    {trials[-1][0]}\nit {trials[-1][1].trouble}")
    return lines + got.run.printout()


def _difference(case: Case, got: Outcome, way: Variations) -> list[str]:
    """Name the first number, in the order of working, that differs, and show how it comes about."""
    number, theirs = follow(case.chain, way), dict(zip(case.places, got.numbers))
    wrong = [quantity for quantity in theirs if not _close(number(quantity), theirs[quantity])]
    first = next((quantity for quantity in case.chain if quantity in wrong), wrong[0])
    have, due = text.number(theirs[first]), text.number(number(first))
    lines = [f"You have {case.places[first]} = {have}, and it should be {due}."]
    while "error" in first.inputs and number(one(first, "error")) == 0:
        first = one(first, "old")  # go back to its last real update
    steps = [step for step in [first, *sources(first)][2::-1] if step.inputs]
    return lines + [written_out(step, case.chain, way, number) for step in steps]
