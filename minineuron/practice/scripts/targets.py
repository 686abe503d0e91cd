"""Finding what a network was meant to answer: the numbers that its outputs were set against."""

import math
import re
from bisect import bisect_left
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from minineuron.activations import softmax
from minineuron.practice.scripts.instrument import Site
from minineuron.practice.scripts.networks import ALIKE, CURVES, Log, Rows, Step
from minineuron.practice.scripts.recorder import ORDERINGS, Event, flat, size

Pairs = list[tuple[float, float]]


def outputs(step: Step, activation: str) -> Rows:
    if activation == "softmax":
        return list(map(softmax, step.nets(-1)))
    return [list(map(CURVES[activation], row)) for row in step.nets(-1)]


def _streams(step: Step, log: Log, ops: tuple[str, ...]) -> dict[tuple[Site, int], Pairs]:
    """Return each operand's values at each site, beside those of the other operand."""
    streams: dict[tuple[Site, int], Pairs] = defaultdict(list)
    most = len(step.nets(-1)) * len(step.layers[-1].weights)
    for event in log.events[step.layers[-1].product.time : step.end]:
        if event.op in ops and size(event.result) <= most:
            left, right = event.columns()
            site = event.site
            if step.layers[-1].weights[1:] and size(event.result) == 1:  # o1 - t1, then o2 - t2
                site = log.first_sites.setdefault(re.sub(r"\B\d+|\[\d+]", "", site.text), site)
            streams[site, 0] += zip(left, right)
            streams[site, 1] += zip(right, left)
    return streams


def targets(steps: list[Step], log: Log) -> Iterator[tuple[str, list[Rows]]]:
    """Yield each output activation whose values meet other numbers, and those for each step."""
    streams, last = [_streams(step, log, ("sub", "truediv")) for step in steps], steps[0].layers[-1]
    total = log.events[last.time]
    direct = {e.site for e in log.events[last.time : steps[0].end] if total in e.sources}
    for activation in ["softmax", *CURVES] if last.weights[1:] else CURVES:
        # Round numbers are everywhere, and a linear output can be equal to its bias.
        samples = [outputs(step, activation)[-1][0] for step in steps[::3]]
        rounds = [abs(a - round(a, 4)) < 1e-9 or abs(a - round(a)) < ALIKE for a in samples]
        is_curved = activation in ("softmax", "sigmoid") and len(steps) > 1
        is_doubtful = not is_curved and 2 * sum(rounds) > len(rounds)
        for (site, side), pairs in list(streams[0].items()):
            # `outputs[label] -= 1` leaves out the targets of 0, and 1 - a is only a slope.
            one_hot = site.literal[1] and (site.op, side, activation) == ("sub", 0, "softmax")
            meets = any(abs(a - samples[0]) <= ALIKE * (abs(a) + 1e-3) for a, _ in pairs)
            if not one_hot and (site.literal[1 - side] or not meets):
                continue
            may_update = not is_curved and (site.accumulates or site.nested)
            if (is_doubtful or may_update) and site not in direct:
                continue
            found = []
            for step, stream in zip(steps, streams):
                rows = outputs(step, activation)
                partners = _partners(rows, stream[site, side], by_column=not last.side)
                if len(partners) != len(rows) * (1 if one_hot else len(rows[0])):
                    break
                units = range(len(rows[0]))
                found.append([[partners.get((n, u), 0.0) for u in units] for n in range(len(rows))])
            else:
                yield activation, found


def _partners(rows: Rows, pairs: Pairs, by_column: bool) -> dict[tuple[int, int], float]:
    """Give each output the number that it was paired with. Equal outputs go in order."""
    places = [(row, unit) for row in range(len(rows)) for unit in range(len(rows[0]))]
    waiting: dict[float, deque[tuple[int, int]]] = defaultdict(deque)
    for row, unit in sorted(places, key=lambda place: place[::-1]) if by_column else places:
        waiting[rows[row][unit]].append((row, unit))
    found, values, unused = {}, sorted(waiting), dict(enumerate(pairs))
    for tolerance in 1e-12, ALIKE:
        for number, (value, partner) in list(unused.items()):
            n = bisect_left(values, value)
            near = [(abs(v - value), v) for v in values[max(n - 3, 0) : n + 3] if waiting[v]]
            if near and min(near)[0] <= tolerance * (abs(value) + 1e-3):
                found[waiting[min(near)[1]].popleft()] = partner
                del unused[number]
    return found


def square(step: Step, log: Log) -> Event | None:
    """Return the place where NumPy stretched a column and a row of outputs into a square."""
    nets = [z for row in step.layers[-1].nets for z in row]
    for event in log.events[step.layers[-1].time : step.end][:300]:
        if event.op == "sub" and size(event.result) == len(nets) ** 2 > 1:
            a, b = map(flat, event.operands)
            for curve in CURVES.values() if len(a) == len(b) == len(nets) and a != b else ():
                if any(math.dist(list(map(curve, nets)), side) < ALIKE for side in (a, b)):
                    return event
    return None


@dataclass(frozen=True)
class Visit:
    """A perceptron sees one row. Its score is measured from the threshold, if it has one."""

    score: float
    label: float
    guess: float  # what the program set against the label
    margin: float  # what it compared label * score with


def visits(steps: list[Step], log: Log) -> list[list[Visit]]:
    """Return each step's visits. The labels are the first two-valued numbers to meet the scores."""
    streams = [_streams(step, log, ("sub", "mul", "eq", "ne", *ORDERINGS)) for step in steps]
    nets = [[z for [z] in step.nets(0)] for step in steps]
    # `out == 0 and t == 1` looks at t on some rows, and another branch looks at it on the rest.
    for step, stream in zip(steps, streams):
        joined: dict[tuple[Site, int], Pairs] = defaultdict(list)
        for start, end in pairwise([*(sums.time for [sums] in step.passes), step.end]):
            tests = (e for e in log.events[start:end] if e.op == "eq" and e.site.literal[1])
            for name, event in {e.site.operands[0]: e for e in tests}.items():
                site = log.first_sites.setdefault(name, event.site)
                joined[site, 0] += [(value, 1.0) for value in flat(event.operands[0])]
        stream.update(joined)
    columns = {}
    # What runs before a row's score is complete may belong to that row, or to the one before.
    first = steps[0].layers[0]
    early = {event.site for event in log.events[first.product.time : first.time]}
    before = {event.site for event in log.events[max(first.time - 30, 0) : first.time]}
    for key in sorted(streams[0], key=lambda key: any(key[0].literal)):
        if key[0] in early:
            continue
        parts = [stream[key][: len(part)] for stream, part in zip(streams, nets)]
        if list(map(len, parts[:-1])) == list(map(len, nets[:-1])):  # the last may be cut short
            columns[key] = [[pair[n] for part in parts for pair in part] for n in (0, 1)]

    def compared_with(numbers: list[float]) -> list[float]:
        tests = (column for (site, _), column in columns.items() if site.op in ORDERINGS)
        same = (b for a, b in tests if a and a == numbers[: len(a)])
        return next(same, [0.0] * len(numbers))

    totals = [z for part in nets for z in part]
    inputs = [tuple(x) for step in steps for x in step.inputs(0)]
    threshold, *others = set(compared_with(totals))
    scores = [z - threshold for z in totals]
    signs = [(score > 0) - (score < 0) for score in scores]
    for (site, side), (labels, guesses) in columns.items() if not others else ():
        is_score = site.op != "sub" and guesses == totals[: len(guesses)]
        meets = _decides(inputs, labels) if site.literal[1 - side] else _decides(signs, guesses)
        if labels == totals[: len(labels)] or (site.literal[1 - side] and site in before):
            continue
        if site.op == "mul":  # as in `label * guess <= 0`
            meets = meets and set(guesses) == set(labels) == {-1, 1}
        if len(set(labels)) == 2 and (is_score or (meets and not _decides(signs, labels))):
            margins = compared_with([label * score for label, score in zip(labels, scores)])
            seen = map(Visit, scores, labels, guesses, margins)
            return [[visit for _, visit in zip(part, seen)] for part in nets]
    return []


def _decides(causes: Sequence[object], effects: list[float]) -> bool:
    """Is the effect the same whenever the cause is?"""
    return len(set(zip(causes, effects))) == len(set(causes[: len(effects)]))
