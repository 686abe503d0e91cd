"""Putting a finding into words, with the program's own lines, names and numbers."""

import math
import re
from collections.abc import Iterator
from itertools import chain, pairwise, takewhile

from minineuron.practice.diagnosis import Verdict
from minineuron.practice.mistakes import NAMED
from minineuron.practice.scripts.fitting import Account, Part, parts_of
from minineuron.practice.scripts.instrument import Place
from minineuron.practice.scripts.networks import Link, Step
from minineuron.practice.scripts.perceptrons import DUAL
from minineuron.practice.scripts.recorder import Event
from minineuron.practice.scripts.running import Program
from minineuron.quick_forms import entries
from minineuron.support.text import count, number

Evidence = tuple[Place, str]
BIAS = r"^(\w+\.)?(b_?[\dho]?\b|bias|theta|thresh)"
ALIKE_NEAR_ZERO = [["linear"], ["tanh"], ["bipolar_sigmoid"]]  # as the activation of the output
RATE_NAMES = r"(?i)rate|\b(lr|eta|alpha|step)"


def beside(have: float, due: float, it: str = "it") -> str:
    digits = next((n for n in range(6, 17) if number(have, n) != number(due, n)), 6)
    return f"comes to {number(have, digits)}, and {it} should be {number(due, digits)}."


def _called(event: Event, step: Step) -> str:
    """Return the name of a result, or its formula if the same statement goes on to use it."""
    users = (later for later in step.events if event in later.sources)
    is_a_part = any(later.site.target == event.site.target for later in users)
    return event.site.text if is_a_part else event.site.target


class Feedback:
    """`links` ends with the output's activation, which is "step" for a perceptron."""

    def __init__(self, steps: list[Step], links: list[Link], program: Program) -> None:
        self.steps, self.links, self.program, self.layers = steps, links, program, steps[0].layers
        self.is_fitted = False  # whether some rule has been found to give its updates

    def right(self, accounts: list[Account], rule: str) -> Verdict:
        fits = [account.fits for account in reversed(accounts) if account.fits]
        extras = list(dict.fromkeys(extra for fit in chain(*fits) for extra in fit.extras))
        rates = list(dict.fromkeys(number(self.rate(first.rate), 3) for first, *_ in fits))
        words = f"follows {rule}, at {'rates' if rates[1:] else 'a rate'} of {' and '.join(rates)}"
        has_bias = any(part.is_bias for account in accounts for part in account.parts)
        if not (has_bias or self.may_hide_a_bias() or rule == DUAL):  # a kernel may have one
            extras.append("no bias")
        if extras:
            words += f", with {' and '.join(extras)}"
        words += f". I checked {count(len(self.steps) - 1, 'update')}."
        if not all(fit.rate for fit in chain(*fits)):
            words = f"works out {rule}, and starts downhill. I did not check its optimizer's steps."
        first, *others = (step.inputs(0) for step in self.steps[:-1])
        is_one_batch = all(rows == first for rows in others)  # or one row may just be harder
        errors = [max(map(abs, entries(working.errors))) for working in accounts[0].right]
        if errors == sorted(errors) and errors[-1] > 100 * errors[0] > 0 and is_one_batch:
            words += "\nBut its error grows with every update. Lower the rate, or scale the inputs."
        return Verdict("right", f"Right. Your {self.title()} {words}")

    def wrong(self, mistakes: list[str], place: Place, *facts: str) -> Verdict:
        first, *others = (NAMED[name] for name in dict.fromkeys(mistakes))
        lines = [f"Wrong. Your {self.title()} has a mistake at {self.program.quote(place)}"]
        lines += [*filter(None, facts), first.blame()]
        lines += [f"I also found {other.words}: {other.advice}." for other in others]
        return Verdict("wrong", "\n".join(lines), first.name, place[1])

    def unsure(self, why: str, place: Place, mistake: str | None = None) -> Verdict:
        words = f"I cannot judge your {self.title()}. {why}\nLook at {self.program.quote(place)}"
        if mistake:
            words += f"\nDid you mean that? If not, {NAMED[mistake].advice}."
        return Verdict("cannot judge", words, mistake, place[1])

    def title(self) -> str:
        curves = [name.replace("identity", "linear") for name, _ in self.links]
        if not self.is_fitted and curves[len(self.layers) - 1 :] in ALIKE_NEAR_ZERO:
            curves.pop()
        is_zero = self.layers[1:] and not any(any(entries(step.nets(0))) for step in self.steps)
        names = dict.fromkeys([] if is_zero else curves)  # at 0, most activations are alike
        kind, layers = " and ".join(names).replace("_", " "), self.layers
        if len(layers) == len(layers[0].weights) == 1:
            return "perceptron" if kind == "step" else f"{kind} unit".strip()
        if kind == "step":  # units that never differ are one unit, which saw a row twice
            differ = any(len(set(map(tuple, step.layers[0].weights))) > 1 for step in self.steps)
            return f"perceptron of {len(layers[0].weights)} units" if differ else "perceptron"
        is_added = any(step.layers[0].bias for step in self.steps)
        if not is_added and self.may_hide_a_bias():
            return f"{kind} network".strip()
        folded = 0 if is_added else len(parts_of(self.steps, 0)) - 1
        sizes = [len(layers[0].weights[0]) - 1 - folded, *(len(sums.weights) for sums in layers)]
        return f"{'-'.join(map(str, sizes))} {kind} network".replace("  ", " ")

    def may_hide_a_bias(self) -> bool:
        """While the row stays the same, an input of 1 cannot be told from the 1 of a bias."""
        first, *others = (row[:-1] for step in self.steps for row in step.inputs(0))
        return all(row == first for row in others) and 1 in (abs(first[0]), abs(first[-1]))

    def wrong_deltas(self, account: Account, above: Account) -> Iterator[Evidence]:
        """Yield the line and the words for each error or delta that is wrong, and is in the log."""
        for n, (right, theirs, sent) in enumerate(zip(account.right, account.theirs, above.theirs)):
            step, handed_down = self.steps[n], entries(sent.deltas) if above is not account else []
            pairs = zip(*(entries(each.errors + each.deltas) for each in (theirs, right)))
            wrong = (p for p in pairs if p[0] and not math.isclose(*p) and p[0] not in handed_down)
            have, due = next(wrong, (0, 0))
            if have and (seen := step.made_scaled(have)):
                event, value = seen
                place = self.own_line(event)
                text = event.site.target if event.site.accumulates else event.site.text
                what = f"`{text}`" if place == event.stack[0] else "this line"
                it = "the delta made from it" if have in entries(right.errors) else "it"
                fact = f"In update {n + 1}, {what} {beside(value, value * due / have, it)}"
                made = (step.made(rows[0][0] * value / have) for rows in (sent.deltas, sent.errors))
                delta, error = (_called(each[0], step) if each else "" for each in made)
                if "raw_error_sent_back" in account.mistakes and "" != delta != error != "":
                    fact += f"\nSend back `{delta}`, and not `{error}`."
                yield place, fact

    def wrong_weights(self, account: Account) -> Iterator[Evidence]:
        """The same for each weight. Momentum and decay are left as the program has them."""
        for part, fit in zip(account.moving, account.fits or []):
            sign = -1 if part.is_bias and self.layers[account.layer].has_threshold else 1
            for n, row in enumerate(part.gradients(account.right)):
                for k, gradient in enumerate(row if account.faults or fit.mistake else []):
                    before, old, have = (part.values[m][k] for m in (max(n - 1, 0), n, n + 1))
                    due = old - abs(fit.rate) * gradient
                    if fit.mistake in (None, "sign_flipped"):
                        due += fit.momentum * (old - before) - abs(fit.decay) * old
                    if abs(have - due) > 1e-3 * abs(have - old) + 1e-9:
                        place, name = self.update([part], account.layer, k, n)
                        values = beside(sign * have, sign * round(due, 14))
                        yield place, f"After update {n + 1}, `{name}` {values}"
        yield self.update(account.moving, account.layer)[0], ""

    def rate(self, fitted: float) -> float:
        return self.own_rate(fitted, 1e-3) or fitted

    def own_rate(self, fitted: float, tolerance: float) -> float | None:
        """Return the program's own number for a rate that was fitted to a sum of gradients."""
        events = (e for e in self.steps[0].events[-3000:] if e.op in ("mul", "truediv"))
        pairs = (pair for e in events for pair in zip(e.operands, e.site.operands))
        numbers = [(abs(value), name) for value, name in pairs if not hasattr(value, "shape")]
        rows = self.steps[0].inputs(0)
        visits = len(list(takewhile(rows[-1].__eq__, reversed(rows))))  # as once for each weight
        batch = math.gcd(*(len(step.nets(0)) for step in self.steps[:-1]))  # some bring no update
        close = [
            (not re.fullmatch(r"-?[\w.]+", name), not re.search(RATE_NAMES, name), n, value)
            for n, factor in enumerate([visits, *self.steps[0].factors, batch])
            for value, name in [*numbers, (1.0, "1")]
            if math.isclose(value, fitted * factor, rel_tol=tolerance)
        ]
        return float(min(close)[-1]) if close else None

    def update(self, parts: list[Part], layer: int, k: int = 0, n: int = 0) -> tuple[Place, str]:
        """Return where weight k next changes, from step n on, and its name there."""
        for part in parts:
            for step, rows in zip(self.steps[n:], pairwise(part.values[n:])):
                *earlier, (old, new) = list(zip(*rows))[: k + 1]
                # With `=` in place of `+=`, a weight is made by a product.
                events = (e for e in step.events[::-1] if new or e.stack[0] != self.used_at(layer))
                products = (e for e in events if e.op in ("mul", "matmul"))
                made = [*step.updates(old, new)] or [e for e in products if e.find(new)]
                # Several may change alike. Their names and their order tell them apart.
                alike = [e for e in made if bool(re.search(BIAS, e.site.target)) == part.is_bias]
                likeliest = alike[earlier.count((old, new)) :]
                for event in likeliest + alike + made if old != new else ():
                    return self.own_line(event), event.site.target or self.name(layer)
        return self.used_at(layer), self.name(layer)

    def used_at(self, layer: int) -> Place:
        """Return the line of the forward pass that multiplies by a layer's weights."""
        return self.layers[layer].product.stack[0]

    def own_line(self, event: Event) -> Place:
        """Look past a helper, such as a matrix product, that the forward pass calls too."""
        shared = {place for sums in self.layers for place in sums.product.stack}
        return next((place for place in event.stack if place not in shared), event.stack[0])

    def name(self, layer: int) -> str:
        return self.layers[layer].product.site.operands[self.layers[layer].side]
