"""Finding the simplest rule that gives a network's updates, from the last layer to the first."""

import math
from dataclasses import dataclass, replace
from itertools import combinations, pairwise
from statistics import correlation

from minineuron.practice.scripts import rules
from minineuron.practice.scripts.fitting import TERMS, Fit, Part, parts_of
from minineuron.practice.scripts.networks import Link, Rows, Step
from minineuron.practice.scripts.rules import FAULTS, NO_SLOPE, Fault, Scene, Working
from minineuron.practice.scripts.targets import Visit
from minineuron.quick_forms import entries, sumprod

SMALL, LARGE = 300, 10_000  # the more deltas a layer has in a step, the fewer mistakes are tried
SPARE = 3  # fewer numbers than this fit anything


@dataclass(frozen=True)
class Account:
    """What one layer does in each step. `fits` is for the parts that move, and None if unknown."""

    layer: int
    parts: list[Part]
    right: list[Working]
    theirs: list[Working]
    fits: list[Fit] | None = None
    faults: tuple[Fault, ...] = ()
    rivals: tuple[str, ...] = ()  # mistakes that the updates cannot tell apart

    @property
    def moving(self) -> list[Part]:
        return [part for part in self.parts if part.moving]

    @property
    def mistakes(self) -> list[str]:
        names = [name for fault in self.faults for name in fault.mistakes.split()]
        return list(dict.fromkeys([*names, *(f.mistake for f in self.fits or [] if f.mistake)]))


class Search:
    def __init__(self, steps: list[Step], float32: bool) -> None:
        self.steps, self.float32 = steps, float32
        self.sizes = [len(step.nets(0)) for step in steps[:-1]]
        self.scales: list[float] = []  # how the rate varies from step to step

    def fits(self, parts: list[Part], work: list[Working], spare: int = SPARE) -> list[Fit] | None:
        """Fit each part to the sum of its rows' gradients, or else to their mean."""
        means = tuple(self.sizes[0] / size for size in self.sizes)
        terms, fits = TERMS if len(self.sizes) > 3 else TERMS[:1], []
        for part in (part for part in parts if any(map(any, part.changes[: len(work)]))):
            gradients = [working.gradient(part.moving, part.is_bias) for working in work]
            for shares in dict.fromkeys([(1.0,) * len(means), means]):
                shared = [[share * g for g in G] for share, G in zip(shares, gradients)]
                if fit := part.fit(shared, terms, self.scales):
                    fits.append(fit)
                    break
            else:
                return None
        # A lone bias can be fitted by a momentum of its own, so it must share the weights'.
        momenta = {round(fit.momentum, 3) for fit in fits if fit.momentum and not fit.mistake}
        if fits and (momenta - {round(fits[0].momentum, 3)} or sum(f.spare for f in fits) < spare):
            return None if len(work) == len(self.sizes) else fits
        return fits

    def agree(self, fits: list[Fit]) -> bool:
        """A mistake must give every part at one rate, though one may take a mean for a sum."""
        ratios = (abs(fit.rate / fits[0].rate) for fit in fits)
        allowed = 1, self.sizes[0], 1 / self.sizes[0]
        return all(any(math.isclose(r, a, rel_tol=1e-3) for a in allowed) for r in ratios)

    def backprop(self, links: list[Link], targets: list[Rows]) -> list[Account]:
        """Return each layer's account, from the last, until one cannot be explained."""
        accounts: list[Account] = []
        for layer, link in reversed(list(enumerate(links))):
            scenes = [
                Scene(*pair, layer, *link, targets[n], [above.theirs[n] for above in accounts[-1:]])
                for n, pair in enumerate(pairwise(self.steps))
            ]
            accounts.append(self.layer(scenes))
            if accounts[-1].fits is None:
                break
        return accounts

    def layer(self, scenes: list[Scene]) -> Account:
        first, right = scenes[0], [scene.work(()) for scene in scenes]
        parts = parts_of(self.steps, first.layer, self.float32)
        account = Account(first.layer, parts, right, right)
        # Cross-entropy cancels the output's slope, and so does leaving it out.
        losses = [()] if first.above or first.activation == "identity" else [(), (NO_SLOPE,)]
        deltas = len(first.outputs) * len(first.outputs[0])
        likely = FAULTS if deltas < LARGE else FAULTS[:2]
        for faults in [*losses, *((*loss, fault) for loss in losses for fault in likely)]:
            if found := self.attempt(account, scenes, faults):
                return found
        for loss in losses:
            work = [scene.work(loss) for scene in scenes]
            plain = replace(account, right=work, theirs=work, faults=loss)
            if found := self.other_optimizer(plain) or self.slip(plain):
                return found
        pairs = combinations(FAULTS, 2) if deltas < SMALL else ()
        return next(filter(None, (self.attempt(account, scenes, pair) for pair in pairs)), account)

    def attempt(self, known: Account, scenes: list[Scene], faults: rules.Faults) -> Account | None:
        # A program may pass over rows that are nearly right. That gives steps of uneven sizes.
        uneven = min(self.sizes) == 1 or len(set(self.sizes)) > 2
        one_row = any(fault.mistakes == "last_row_only" for fault in faults)
        if len({fault.stage for fault in faults}) < len(faults) or (one_row and uneven):
            return None
        theirs: list[Working] = []
        for count in 1, 2, 4, len(scenes):  # nearly every guess fails at once
            try:
                theirs += [scene.work(faults) for scene in scenes[len(theirs) : count]]
                if (fits := self.fits(known.moving, theirs)) is None:
                    return None
            except (LookupError, OverflowError):
                return None
        if fits and set(faults) - {NO_SLOPE, rules.POOLED} and not self.agree(fits):
            return None
        right = known.right
        if NO_SLOPE in faults and scenes[0].activation != "tanh":  # the loss is cross-entropy
            right = [scene.work((NO_SLOPE,)) for scene in scenes]
        return replace(known, right=right, theirs=theirs, fits=fits, faults=faults)

    def other_optimizer(self, account: Account) -> Account | None:
        """Try a rate that varies, which the last layer sets for the rest, and then Adam."""
        parts, work = account.moving, account.theirs
        gradients = [[working.gradient(p.moving, p.is_bias) for working in work] for p in parts]
        is_last = account.layer == len(self.steps[0].layers) - 1
        if is_last and parts and (rates := parts[0].rates(gradients[0])):
            self.scales = [rate / rates[0] for rate in rates]
            fits, words = self.fits(parts, work, SPARE + len(rates)), _variation(rates, work)
            if fits and words and not any(fit.momentum or fit.mistake for fit in fits):
                return replace(account, fits=[replace(f, extras=(words, *f.extras)) for f in fits])
            self.scales = []
        fits = [fit for fit in map(Part.adaptive, parts, gradients) if fit]
        return replace(account, fits=fits) if len(fits) == len(parts) else None

    def slip(self, account: Account) -> Account | None:
        """Does one wrong variable here and there, such as w5 for w6, give every change?"""
        work, fits, slips = account.theirs, [], {}
        units, columns = len(work[0].deltas[0]), len(work[0].inputs[0])
        if units * columns > 40 or sum(self.sizes) > 200:
            return None
        for part in account.moving:
            for n, (unit, column) in enumerate(part.moving):
                alone = replace(part, moving=[(0, 0)], values=[[row[n]] for row in part.values])
                for words, swap in rules.slips(unit, column, units, columns):
                    gradients = [swap(each).gradient([(unit, column)], False) for each in work]
                    if (fit := alone.fit(gradients, TERMS[:1])) and fit.spare > 1 and fit.rate > 0:
                        fits.append(fit)
                        slips[unit, column] = words, swap
                        break
                else:
                    return None
        wrong = [(unit, words, swap) for (unit, _), (words, swap) in slips.items() if words]
        if not wrong or not all(math.isclose(f.rate, fits[0].rate, rel_tol=1e-4) for f in fits):
            return None
        unit, words, swap = wrong[0]
        if all(slip[0] for place, slip in slips.items() if place[0] == unit):  # the delta is wrong
            work = list(map(swap, work))
        fault = Fault("wrong_variable", detail=f"For unit {unit + 1}, it uses {words}.")
        return replace(account, theirs=work, fits=fits, faults=(*account.faults, fault))

    def perceptron(self, visits: list[list[Visit]], within_step: bool) -> Account:
        """`within_step` is whether the update's line ran after a row that changed nothing."""
        inputs = [step.inputs(0) for step in self.steps]

        def work(signals: Rows) -> list[Working]:
            deltas = [[[-signal] for signal in step] for step in signals]
            return [Working(d, d, x, d) for d, x in zip(deltas, inputs[:-1])]

        named = rules.perceptron_rules(*sorted({v.label for step in visits for v in step}))
        ways = [(name, [list(map(rule, step)) for step in visits]) for name, rule in named]
        rights = [signals for name, signals in ways if not name]
        tries = [(name, work(s)) for name, s in ways if not _is_stuck(s[-1], inputs[-1])]
        for signals in (s for s in rights if not _is_stuck(s[-1], inputs[-1])):
            ones = [replace(w, inputs=[[1.0] * len(x) for x in w.inputs]) for w in work(signals)]
            tries.append(("input_missing", ones))
        # A mistake that is never put right is evidence too.
        stuck = all(_is_stuck(signals[-1], inputs[-1]) for signals in rights[:4])
        # Any update comes after some row. It is the last row only if all the others came first.
        rows = {tuple(x) for step in inputs for x in step}
        by_epochs = not within_step and min(self.sizes) >= len(rows) > 1
        for signals in rights if by_epochs else ():
            last = work([[0.0] * (len(step) - 1) + step[-1:] for step in signals])
            tries.insert(sum(not name for name, _ in tries), ("last_row_only", last))
        right = work(rights[0])
        account = Account(0, parts_of(self.steps, 0, self.float32), right, right)
        # A few updates will do, if they leave every row right.
        done = len(inputs[-1]) >= len(rows) and any(not any(s[-1]) for s in rights)
        wrong = []
        for name, theirs in tries:
            spare = 0 if done and not name else 1 if stuck or not name else SPARE
            fits = self.fits(account.moving, theirs, spare)
            if fits and not any("momentum" in fit.extras and not fit.mistake for fit in fits):
                found = replace(account, right=theirs, theirs=theirs, fits=fits)
                if not name and not found.mistakes and (done or len(self.sizes) > 1):
                    return found
                if name and self.agree(fits):
                    in_a_batch = any(sum(map(bool, entries(w.deltas))) > 1 for w in theirs)
                    due = right if in_a_batch else work(list(map(_first_mistake, rights[0])))
                    wrong.append(Account(0, account.parts, due, due, fits, (Fault(name),)))
                elif found.mistakes and self.agree(fits):
                    wrong.append(found)
        plain = [replace(account, theirs=work(signals)) for signals in rights]
        wrong += filter(None, map(self.slip, [] if stuck else plain))
        # The fewest mistakes are the likeliest. A flipped sign is a fact, whatever its reason.
        wrong.sort(key=lambda each: len(each.mistakes))
        fewest = (each for each in wrong if len(each.mistakes) == len(wrong[0].mistakes))
        rivals = tuple(dict.fromkeys(each.mistakes[0] for each in fewest))
        # Small whole numbers fit by chance, and a wrong perceptron seldom stops updating.
        is_sure = wrong and (stuck or len(self.sizes) > 7)
        if is_sure and rivals[1:] and rivals[0] not in ("sign_flipped", "last_row_only"):
            wrong.insert(0, replace(account, rivals=rivals))
        if by_epochs and not (stuck or is_sure) and (done or len(self.sizes) > 7):
            for theirs in (work(_one_mistake(s, inputs, account.moving)) for s in rights):
                fits = self.fits(account.moving, theirs)
                if fits and not any(fit.extras or fit.mistake for fit in fits):
                    return replace(account, right=theirs, theirs=theirs, fits=fits)
        return next(
            filter(None, map(self.other_optimizer, plain)), wrong[0] if is_sure else account
        )


def _variation(rates: list[float], work: list[Working]) -> str:
    """Say how a rate varies. With one delta a step, any wrong delta looks like another rate."""
    if all(after <= before * (1 + 1e-6) for before, after in pairwise(rates)):
        return "a falling rate"
    if all(sum(map(bool, entries(working.deltas))) > 1 for working in work):
        return "a rate that varies"
    sizes = [sumprod(working.inputs[-1], working.inputs[-1]) for working in work]
    is_normalised = len(set(sizes)) > 2 and correlation(sizes, [1 / r for r in rates]) > 1 - 1e-9
    return "a rate that is divided by the input's size" if is_normalised else ""


def _first_mistake(signals: list[float]) -> list[float]:
    return [0.0 if any(signals[:n]) else signal for n, signal in enumerate(signals)]


def _one_mistake(signals: Rows, inputs: list[Rows], parts: list[Part]) -> Rows:
    """A perceptron may pick any one of its mistakes. Keep the one most like each step's change."""
    kept = []
    for step, rows, *changes in zip(signals, inputs, *(part.changes for part in parts)):
        seen = ([x[column] for part in parts for _, column in part.moving] for x in rows)
        change = entries(changes)
        along = [s * sumprod(x, change) / (math.hypot(*x) or 1) for s, x in zip(step, seen)]
        best = along.index(max(along))
        kept.append([signal if n == best else 0.0 for n, signal in enumerate(step)])
    return kept


def _is_stuck(signals: list[float], inputs: Rows) -> bool:
    """Does the same mistake come round again and again, with no update?"""
    wrong = [tuple(s * v for v in x[:-1]) for s, x in zip(signals, inputs) if s and any(x[:-1])]
    return len(wrong) > 2 * len(set(wrong)) and any(map(sum, zip(*set(wrong))))
