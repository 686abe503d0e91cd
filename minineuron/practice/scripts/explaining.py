"""Finding the simplest rule that gives a network's updates, from the last layer to the first."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, pairwise

from minineuron.practice.scripts.fitting import TERMS, Account, Fit, agree, fit_all, parts_of
from minineuron.practice.scripts.gradients import FAULTS, NO_SLOPE, POOLED, Fault, Scene, layouts
from minineuron.practice.scripts.networks import ALIKE, Link, Rows, Step
from minineuron.practice.scripts.recorder import Event, flat, size
from minineuron.quick_forms import entries

SMALL, LARGE = 300, 10_000  # the more deltas a layer has in a step, the fewer mistakes are tried


def explain(steps: list[Step], links: list[Link], errors: list[Rows], f32: bool) -> list[Account]:
    """Return each layer's account, from the last, until one cannot be explained."""
    accounts: list[Account] = []
    scales: list[float] = []  # how the rate varies from step to step. The last layer sets them
    for layer, link in reversed(list(enumerate(links))):
        scenes = [
            Scene(*pair, layer, *link, errors[n], [above.theirs[n] for above in accounts[-1:]])
            for n, pair in enumerate(pairwise(steps))
        ]
        right = [scene.work(()) for scene in scenes]
        unknown = Account(layer, parts_of(steps, layer, f32), right, right)
        accounts.append(next(filter(None, _attempts(unknown, scenes, scales)), unknown))
        if accounts[-1].fits is None:
            break
    return accounts


def _attempts(known: Account, scenes: list[Scene], scales: list[float]) -> Iterator[Account | None]:
    """Try the right rules, then each mistake, then other optimizers, and then pairs of mistakes."""
    first = scenes[0]
    # Cross-entropy cancels the output's slope, and so does leaving it out.
    losses = [()] if first.above or first.activation == "identity" else [(), (NO_SLOPE,)]
    deltas = len(first.outputs) * len(first.outputs[0])
    likely = FAULTS if deltas < LARGE else FAULTS[:2]
    singles = [*losses, *((*loss, fault) for loss in losses for fault in likely)]
    fitted = filter(None, (_attempt(known, scenes, faults, scales) for faults in singles))
    if len(known.parts[0].moving) == 1:  # with a decay or a momentum, any rule fits a lone weight
        yield from sorted(fitted, key=lambda found: any(fit.extras for fit in found.fits or []))
    yield from fitted
    for loss in losses:
        work = [scene.work(loss) for scene in scenes]
        plain = replace(known, right=work, theirs=work, faults=tuple(f.mistakes for f in loss))
        if not first.above:
            yield varying_rate(plain, scales, is_linear=first.activation == "identity")
        yield wrong_variable(plain) or _own_optimizer(plain, [scene.step for scene in scenes])
    for pair in combinations(FAULTS, 2) if deltas < SMALL else ():
        yield _attempt(known, scenes, pair, scales)
    # A mistake in the weights is a fact, whatever else is the matter with the biases.
    for fault in likely if known.parts[1:] and len(scenes) > 7 else ():
        found = _attempt(replace(known, parts=known.parts[:1]), scenes, (fault,), scales)
        if found and found.fits and not _attempt(replace(found, right=known.right), scenes, (), []):
            yield found


def _attempt(
    known: Account, scenes: list[Scene], faults: tuple[Fault, ...], scales: list[float]
) -> Account | None:
    names = " ".join(fault.mistakes for fault in faults).split()
    # A program may pass over rows that are nearly right. That gives steps of uneven sizes.
    sizes = {len(working.inputs) for working in known.right}
    uneven = "last_row_only" in names and (min(sizes) == 1 or len(sizes) > 2)
    if uneven or len({fault.stage for fault in faults}) < len(faults):
        return None
    theirs, fits = known.theirs[:0], None
    for count in 1, 2, 4, len(scenes):  # nearly every guess fails at once
        try:
            theirs += [scene.work(faults) for scene in scenes[len(theirs) : count]]
            if (fits := fit_all(known.parts, theirs, scales)) is None:
                return None
        except (LookupError, OverflowError):
            return None
    if fits and set(faults) - {NO_SLOPE, POOLED} and not agree(fits, len(theirs[0].inputs)):
        return None
    right = known.right
    if NO_SLOPE in faults and scenes[0].activation != "tanh":  # the loss is cross-entropy
        right = [scene.work((NO_SLOPE,)) for scene in scenes]
    detail = " ".join(fault.detail for fault in faults if fault.detail)
    return Account(known.layer, known.parts, right, theirs, fits, tuple(names), detail)


def varying_rate(account: Account, scales: list[float], is_linear: bool = False) -> Account | None:
    """Fit each step by itself. With one delta a step, a wrong slope looks like another rate."""
    part, work, rates = account.moving[0], account.theirs, []
    for pair, gradient in zip(pairwise(part.values), part.gradients(work)):
        fit = replace(part, values=list(pair)).fit([gradient], TERMS[:2])
        if not fit or fit.mistake:
            return None
        rates.append(fit.rate)
    falls = all(after <= before * (1 + 1e-6) for before, after in pairwise(rates))
    several = all(sum(map(bool, entries(working.deltas))) > 1 for working in work)
    shares = [rate / rates[0] for rate in rates]
    fits = fit_all(account.parts, work, shares, spare=3 + len(rates))
    if rates[4:] and (falls or several or is_linear) and fits and not any(f.momentum for f in fits):
        scales += shares
        words = "a falling rate" if falls else "a rate that varies"
        return replace(account, fits=[replace(fit, extras=(words, *fit.extras)) for fit in fits])
    return None


def _own_optimizer(account: Account, steps: list[Step]) -> Account | None:
    """Adam, clipping and the like work out the true gradient, and then choose their own steps."""
    for part in account.moving:
        gradients = part.gradients(account.theirs[:4])
        downhill = [change * g < 0 for change, g in zip(part.changes[0], gradients[0]) if g]
        if len(steps) < 4 or sum(downhill) <= 0.8 * len(downhill):
            return None
        for step, gradient in zip(steps, gradients):
            largest = sorted(filter(None, gradient), key=abs)[-4:]
            if not any(all(step.made(g / k, ALIKE) for g in largest) for k in step.factors):
                return None
    return replace(account, fits=[Fit(0, 0) for _ in account.moving])


def own_deltas(account: Account, steps: list[Step]) -> Iterator[tuple[Event, list[Rows]]]:
    """Yield each formula whose results give a layer's updates, if they are taken as its deltas."""
    streams = [defaultdict[object, list[float]](list) for _ in account.right]
    formulas: dict[object, Event] = {}
    units, counts = len(account.right[0].deltas[0]), [len(entries(w.deltas)) for w in account.right]
    for step, stream, count in zip(steps, streams, counts):
        for event in step.events[:5000]:
            if event.op in ("mul", "sub") and size(event.result) <= count:
                key: object = event.formula, event.stack[1:]
                formulas.setdefault(key, event)
                stream[key] += flat(event.result)
    for key, event in formulas.items():
        found = [stream[key] for stream in streams]
        if list(map(len, found)) != counts:
            continue
        for ways in zip(*(layouts(numbers, units) for numbers in found)):
            work = [replace(w, deltas=d, biases=d) for w, d in zip(account.right, ways)]
            if fit_all(account.parts[:1], work):
                yield event, list(ways)


def wrong_variable(account: Account) -> Account | None:
    """Does one wrong variable here and there, such as w5 for w6, give every change?"""
    work, fits, slips = account.theirs, [], {}
    units, columns = len(work[0].deltas[0]), len(work[0].inputs[0])
    if units * columns > 40 or sum(len(working.inputs) for working in work) > 200:
        return None

    def deltas(error: int, slope: int) -> Rows:
        rows = (zip(working.errors, working.deltas) for working in work)
        return [[e[error] * d[slope] / (e[slope] or 1) for e, d in step] for step in rows]

    for part in account.moving:
        for n, (unit, column) in enumerate(part.moving):
            alone = replace(part, moving=[(0, 0)], values=[[row[n]] for row in part.values])
            for words, error, slope, x in _slips(unit, column, units, columns):
                signals = zip(deltas(error, slope), (working.inputs for working in work))
                gradients = [[sum(d * row[x] for d, row in zip(*step))] for step in signals]
                fit = alone.fit(gradients, TERMS[:1])
                if fit and fit.spare > 1 and (fit.rate > 0 or (part.is_bias and not words)):
                    fits.append(fit)
                    slips[unit, column] = words, error, slope
                    break
            else:
                return None
    wrong = [(unit, *slip) for (unit, _), slip in slips.items() if slip[0]]
    rates = [abs(fit.rate) for fit in fits]
    if not wrong or not all(math.isclose(rate, rates[0], rel_tol=1e-4) for rate in rates):
        return None
    unit, words, error, slope = wrong[0]
    if all(slip[0] for place, slip in slips.items() if place[0] == unit):  # the delta is wrong
        work = [
            replace(w, deltas=[[*row[:unit], d, *row[unit + 1 :]] for row, d in zip(w.deltas, new)])
            for w, new in zip(work, deltas(error, slope))
        ]
    faults, detail = (*account.faults, "wrong_variable"), f"For unit {unit + 1}, it uses {words}."
    return replace(account, theirs=work, fits=fits, faults=faults, detail=detail)


def _slips(unit: int, column: int, units: int, columns: int) -> Iterator[tuple[str, int, int, int]]:
    """Yield whose error, whose slope and which input: the right ones, and then one wrong."""
    yield "", unit, unit, column
    for x in range(columns - 1):
        yield f"input {x + 1} in place of input {column + 1}", unit, unit, x
    for n in range(units):
        yield f"the weight or error of unit {n + 1}", n, unit, column
        yield f"the slope of unit {n + 1}", unit, n, column
        yield f"the delta of unit {n + 1}", n, n, column
