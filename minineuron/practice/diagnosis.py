"""Judging a function: find the fewest conventions and mistakes that give all of its numbers."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from minineuron.explain.quantities import Quantity
from minineuron.practice.cases import Case, Function, Outcome, attempt
from minineuron.practice.conventions import CONVENTIONS
from minineuron.practice.mistakes import LOOP_MISTAKES, MISTAKES, RUNS_ON, STOPS_EARLY
from minineuron.practice.variations import Variation, follow, many, one, sources, written_out
from minineuron.support import text

CLOSE = 6e-5  # allows for float32, and for results that are rounded to four decimals
PARTS: dict[str, Callable[[Quantity], object]] = {  # a mistake may be in one part of the code only
    "the weights": lambda q: q.role == "weight",
    "the bias": lambda q: q.role == "bias",
    "the output layer": lambda q: re.search(r"\bo\d", q.name),
    "the hidden layers": lambda q: re.search(r"\bh[\d.]+( [a-z ]+)?$", q.name),
    "the first layer": lambda q: re.search(r"\bh(1\.)?\d( [a-z ]+)?$", q.name),
}

Trials = list[tuple[Case, Outcome]]
Variations = Sequence[Variation]


@dataclass(frozen=True, repr=False)
class Verdict:
    """`mistake` is None unless a known one gives the same numbers. Print this for the feedback."""

    correct: bool
    mistake: str | None
    convention: str | None
    feedback: str

    def __str__(self) -> str:
        return self.feedback

    __repr__ = __str__

    def __bool__(self) -> bool:
        return self.correct


def judge(function: Function, *codings: list[Case], conventions: str = "") -> Verdict:
    """Try cases, from the smallest up. A second list has the same ones with labels of 0 and 1.

    `conventions` names those that the function may follow.
    """
    if not callable(function):
        raise ValueError(f"{function!r:.60} is not a function. Give its name, with no brackets.")
    allowed = [c for c in CONVENTIONS if c.name in conventions and _matters(c, codings[0])]
    ways = [
        way
        for size in range(4)
        for way in combinations(allowed, size)
        if len({convention.name for convention in way}) == size
    ]
    runs = [_trials(function, cases) for cases in codings]
    if _passed(runs[0], []) >= 2:
        del runs[1:]  # it learns from a row of either class, so it takes the labels as they are
    readings = [(trials, way) for trials in runs for way in ways]

    def words(trials: Trials, way: Variations) -> str:
        labels = ["the labels are 0 and 1 (it does not work on -1 and +1)"] * (
            trials is not runs[0]
        )
        return ", and ".join([*labels, *(convention.words for convention in way)])

    trials, way = max(readings, key=lambda reading: _passed(*reading))
    if _passed(trials, way) == len(codings[0]):
        other = words(trials, way)
        under = f", under another convention: {other}" * bool(other)
        return Verdict(True, None, other or None, f"Right on all {len(trials)} cases{under}.")

    mistakes: Variations = []
    if _passed(trials, way) < len(trials) - bool(trials[-1][1].trouble):  # some number is wrong
        suspects = ((t, w, ms) for ms in _suspects(codings[0]) for t, w in readings)
        # Code for -1 and +1, given a label of 0, can look as if it had stopped early.
        credible = (
            (t, w, ms) for t, w, ms in suspects if t is runs[0] or STOPS_EARLY not in ms[1:]
        )
        explained = (suspect for suspect in credible if _explains(*suspect))
        trials, way, mistakes = next(explained, (trials, way, []))
    if not mistakes and _passed(trials, way) <= max(_passed(runs[0], []), 2):
        trials, way = runs[0], ()  # the smallest cases are too little to show a convention
    other = words(trials, way)
    lines = [f"I take it that {other}."] * bool(other) + _failure(function, trials, way, mistakes)
    feedback = "\n".join(map(text.visible, "\n".join(lines).split("\n")))
    return Verdict(False, mistakes[0].name if mistakes else None, other or None, feedback)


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
    moments = [*case.earlier * (STOPS_EARLY in variations), *case.later * (RUNS_ON in variations)]
    return any(all(map(_close, map(number, moment), numbers)) for moment in [case.places, *moments])


def _passed(trials: Trials, way: Variations) -> int:
    right = (not got.trouble and _matches(case, got.numbers, way) for case, got in trials)
    return next((count for count, is_right in enumerate(right) if not is_right), len(trials))


def _matters(variation: Variation, cases: list[Case]) -> bool:
    return variation.suits(cases[0].chain) and not all(
        _matches(case, [q.value for q in case.places], [variation]) for case in cases
    )


def _suspects(cases: list[Case]) -> Iterator[Variations]:
    """Yield each mistake; then each in one part of the code; and then each pair."""
    possible = [mistake for mistake in MISTAKES + LOOP_MISTAKES if _matters(mistake, cases)]
    timing = [STOPS_EARLY, RUNS_ON] * bool(cases[0].earlier)
    yield from ([mistake] for mistake in possible + timing)
    partial = (_only_in(part, mistake) for mistake in possible for part in PARTS)
    yield from ([mistake] for mistake in partial if _matters(mistake, cases[:3]))
    pairs = combinations(possible + timing, 2)
    yield from (pair for pair in pairs if pair[0].name != pair[1].name)


def _only_in(part: str, mistake: Variation) -> Variation:
    words = f"{mistake.words.rstrip(',')}, in {part} only,"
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


def _failure(code: Function, trials: Trials, way: Variations, mistakes: Variations) -> list[str]:
    case, got = trials[_passed(trials, way)]
    lines = [f"The smallest case that fails is\n    {case}"]
    if got.trouble:
        lines.append(f"Your function {got.trouble}")
    else:
        lines += _difference(case, got.numbers, way)
        if len(mistakes) > 1:
            lines.append("Two mistakes together give all of your numbers:")
            lines += [f"    {m.words.rstrip(',')}; {m.advice}." for m in mistakes]
        elif mistakes:
            lines.append(mistakes[0].blame())
        else:
            again = attempt(code, case.arguments.values(), case.result)
            lines.append(
                "No mistake that I know gives all of your numbers."
                if repr(again.numbers) == repr(got.numbers)
                else "A second call gave other numbers. Use nothing random, and nothing left over."
            )
        if (trials[-1][1].trouble and not mistakes) or "never ends" in trials[-1][1].trouble:
            lines.append(f"Also, given\n    {trials[-1][0]}\nit {trials[-1][1].trouble}")
    return lines + got.watch.printout()


def _difference(case: Case, numbers: list[float], way: Variations) -> list[str]:
    """Name the first number, in the order of working, that differs, and show how it comes about."""
    number, theirs = follow(case.chain, way), dict(zip(case.places, numbers))
    wrong = [quantity for quantity in theirs if not _close(number(quantity), theirs[quantity])]
    first = next((quantity for quantity in case.chain if quantity in wrong), wrong[0])
    have, due = text.number(theirs[first]), text.number(number(first))
    lines = [f"You have {case.places[first]} = {have}, and it should be {due}."]
    while "error" in first.inputs and number(one(first, "error")) == 0:
        first = one(first, "old")  # go back to its last real update
    steps = [step for step in [first, *sources(first)][2::-1] if step.inputs]
    return lines + [written_out(step, case.chain, way, number) for step in steps]
