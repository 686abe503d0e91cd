"""Putting a finding into words, with the program's own lines, names and numbers."""

import math
import re
from collections.abc import Iterator
from itertools import chain, pairwise

from minineuron.practice.diagnosis import Verdict
from minineuron.practice.mistakes import NAMED
from minineuron.practice.scripts.explaining import Account
from minineuron.practice.scripts.fitting import Fit, Part, parts_of
from minineuron.practice.scripts.instrument import Place
from minineuron.practice.scripts.networks import Link, Log, Step
from minineuron.practice.scripts.recorder import TRACED, Event, flat
from minineuron.practice.scripts.rules import Working
from minineuron.practice.scripts.running import Program
from minineuron.quick_forms import entries
from minineuron.support.text import count, number

Found = tuple[Place, Event | None]
RATE_NAMES = r"(?i)rate|\b(lr|eta|alpha|step)"


def beside(have: float, due: float) -> str:
    digits = next((n for n in range(6, 17) if number(have, n) != number(due, n)), 6)
    return f"comes to {number(have, digits)}, and it should be {number(due, digits)}."


def _slips(part: Part, fit: Fit, right: list[Working]) -> Iterator[tuple[int, int, float, float]]:
    """Yield a step, a weight, its value and the right one. Momentum and decay are left alone."""
    for n, working in enumerate(right):
        for k, gradient in enumerate(working.gradient(part.moving, part.is_bias)):
            before, old, have = (part.values[step][k] for step in (max(n - 1, 0), n, n + 1))
            due = old - abs(fit.rate) * gradient
            if not fit.mistake:
                due += fit.momentum * (old - before) - fit.decay * old
            if abs(have - due) > 1e-3 * abs(have - old) + 1e-9:
                yield n, k, have, round(due, 14)


class Feedback:
    """`links` ends with the output's activation, which is "step" for a perceptron."""

    def __init__(self, steps: list[Step], links: list[Link], log: Log, program: Program) -> None:
        self.steps, self.links, self.log, self.program = steps, links, log, program
        self.layers = steps[0].layers
        # A program's gradient may be a mean over the rows or the outputs, and may be doubled.
        rows, outputs = len(steps[0].nets(0)), len(self.layers[-1].weights)
        self.factors = [n / two for two in (1, 2) for n in (1, rows, rows * outputs, outputs)]

    def right(self, accounts: list[Account], rule: str) -> Verdict:
        fits = [account.fits for account in reversed(accounts) if account.fits]
        rates = list(dict.fromkeys(number(self.rate(first.rate), 3) for first, *_ in fits))
        words = [f"Your {self.title()} follows {rule}"]
        words.append(f"at {'rates' if rates[1:] else 'a rate'} of {' and '.join(rates)}")
        extras = list(dict.fromkeys(extra for some in fits for fit in some for extra in fit.extras))
        if not any(part.is_bias for account in accounts for part in account.parts):
            extras.append("no bias")
        if extras:
            words.append(f"with {' and '.join(extras)}")
        checked = f"I checked {count(len(self.steps) - 1, 'update')}."
        return Verdict("right", f"Right. {', '.join(words)}. {checked}")

    def wrong(self, mistakes: list[str], place: Place, *facts: str) -> Verdict:
        first, *others = (NAMED[name] for name in dict.fromkeys(mistakes))
        lines = [f"Wrong. Your {self.title()} has a mistake at {self.program.quote(place)}"]
        lines += [*filter(None, facts), first.blame()]
        lines += [f"I also found {other.words}: {other.advice}." for other in others]
        return Verdict("wrong", "\n".join(lines), first.name, place[1])

    def unsure(self, why: str, place: Place, mistake: str | None = None) -> Verdict:
        lines = [f"I cannot judge your {self.title()}. {why}"]
        lines.append(f"Look at {self.program.quote(place)}")
        if mistake:
            lines.append(f"Did you mean that? If not, {NAMED[mistake].advice}.")
        return Verdict("cannot judge", "\n".join(lines), mistake, place[1])

    def title(self) -> str:
        names = dict.fromkeys(name.replace("identity", "linear") for name, _ in self.links)
        kind, layers = " and ".join(names).replace("_", " "), self.layers
        if len(layers) == len(layers[0].weights) == 1:
            return "perceptron" if kind == "step" else f"{kind} unit".strip()
        folded = 0 if layers[0].bias else len(parts_of(self.steps, 0, False)) - 1
        sizes = [len(layers[0].weights[0]) - 1 - folded, *(len(sums.weights) for sums in layers)]
        return f"{'-'.join(map(str, sizes))} {kind} network".replace("  ", " ")

    def wrong_delta(self, account: Account, above: Account) -> tuple[Place, str] | None:
        """Return the line and the words for the first error or delta that is wrong."""
        for n, (right, theirs, sent) in enumerate(zip(account.right, account.theirs, above.theirs)):
            pairs = zip(*(entries(each.errors + each.deltas) for each in (theirs, right)))
            handed_down = set(entries(sent.deltas)) if above is not account else set()
            wrong = (p for p in pairs if p[0] and not math.isclose(*p) and p[0] not in handed_down)
            have, due = next(wrong, (0, 0))
            if have and (found := self.made(have, n)):
                (event, value), place = found, self.own_line(found[0])
                text = event.site.target if event.site.accumulates else event.site.text
                what = f"`{text}`" if place == event.stack[0] else "this line"
                fact = f"In update {n + 1}, {what} {beside(value, value * due / have)}"
                made = (self.made(rows[0][0], n) for rows in (sent.deltas, sent.errors))
                delta, error = (each[0].site.target if each else "" for each in made)
                if "raw_error_sent_back" in account.mistakes and "" != delta != error != "":
                    fact += f"\nSend back `{delta}`, and not `{error}`."
                return place, fact
        return None

    def wrong_weight(self, account: Account) -> tuple[Place, str]:
        """The same for a weight."""
        sums = self.layers[account.layer]
        after = [[*map(abs, entries(s.layers[account.layer].weights))] for s in self.steps[1:]]
        for part, fit in zip(account.moving, account.fits or []):
            slips = list(_slips(part, fit, account.right)) if account.faults or fit.mistake else []
            # A number that two weights share could lead to the line of the other one.
            lone = (slip for slip in slips[:200] if after[slip[0]].count(abs(slip[2])) == 1)
            for n, k, have, due in chain(lone, slips):
                place, event = self.update([part], account.layer, k, n)
                name = (event and event.site.target) or self.name(account.layer)
                is_threshold = part.is_bias and self.log.events[sums.time].op == "net"
                values = beside(-have, -due) if is_threshold else beside(have, due)
                return place, f"After update {n + 1}, `{name}` {values}"
        return self.update(account.moving, account.layer)[0], ""

    def made(self, value: float, n: int) -> tuple[Event, float] | None:
        """Find where step n made a number, or its negative."""
        later = self.log.events[self.steps[n].layers[-1].time + 1 : self.steps[n].end][:5000]
        events = [e for e in later if e.op == "mul" or (e.op in TRACED and not any(e.site.literal))]
        for share in dict.fromkeys(abs(value / factor) for factor in self.factors):
            for event, result in ((e, result) for e in events for result in flat(e.result)):
                if math.isclose(abs(result), share, rel_tol=1e-6):
                    return event, result
        return None

    def rate(self, fitted: float) -> float:
        """Return the program's own number for a rate that was fitted to a sum of gradients."""
        events = self.log.events[self.layers[0].time : self.steps[0].end][-3000:]
        pairs = (zip(e.operands, e.site.operands) for e in events if e.op in ("mul", "truediv"))
        numbers = [(abs(v), name) for pair in pairs for v, name in pair if not hasattr(v, "shape")]
        close = [
            (not re.fullmatch(r"-?[\w.]+", name), not re.search(RATE_NAMES, name), n, value)
            for n, factor in enumerate(self.factors)
            for value, name in [*numbers, (1.0, "1")]
            if math.isclose(value, fitted * factor, rel_tol=1e-3)
        ]
        return float(min(close)[-1]) if close else fitted

    def update(self, parts: list[Part], layer: int, k: int = 0, n: int = 0) -> Found:
        """Return where weight k next changes, from step n on, or else where its layer is used."""
        for part in parts:
            for step, (old, new) in zip(self.steps[n:], pairwise(v[k] for v in part.values[n:])):
                later = self.log.events[step.passes[-1][-1].time + 1 : step.end]
                makers = (e for e in later if e.op in TRACED and new in flat(e.result))
                if old != new and (event := self.log.update(old, new, step) or next(makers, None)):
                    return self.own_line(event), event
        return self.used_at(layer), None

    def used_at(self, layer: int) -> Place:
        """Return the line of the forward pass that multiplies by a layer's weights."""
        return self.layers[layer].product.stack[0]

    def own_line(self, event: Event) -> Place:
        """Look past a helper, such as a matrix product, that the forward pass calls too."""
        shared = {place for sums in self.layers for place in sums.product.stack}
        return next((place for place in event.stack if place not in shared), event.stack[0])

    def name(self, layer: int) -> str:
        return self.layers[layer].product.site.operands[self.layers[layer].side]
