"""Finding the rule that gives a perceptron's updates. Its numbers are often small and whole, and
those fit by chance, so the rows that bring no update count as evidence too."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from operator import neg

from minineuron import perceptron
from minineuron.practice.scripts.explaining import varying_rate, wrong_variable
from minineuron.practice.scripts.fitting import SPARE, Account, Part, Working, agree, fit_all
from minineuron.practice.scripts.networks import Rows, Step
from minineuron.practice.scripts.recorder import ORDERINGS, Event, size
from minineuron.quick_forms import apply, differences, dot_rows, entries, sumprod
from minineuron.rounding import argmax
from minineuron.vectors import norm

MEETINGS = ("sub", "mul", "eq", "ne", *ORDERINGS)  # how a label may meet a score or a guess
DUAL = "the perceptron rule in its dual form"
ENOUGH = 4  # updates. A wrong perceptron seldom stops so soon


@dataclass(frozen=True)
class Visit:
    """A perceptron sees one row. Its score is measured from the threshold, if it has one."""

    score: float
    label: float
    guess: float  # what the program set against the label
    margin: float  # what it compared label * score with


def visits(steps: list[Step]) -> list[list[Visit]]:
    """Return each step's visits. The labels are the first two-valued numbers to meet the scores."""
    passes, log = [sums for step in steps for [sums] in step.passes], steps[0].log
    streams: dict[str, list[tuple[float, float]]] = {}
    levels, margins, seen = set(), {0.0}, 0
    for sums, end in zip(passes, [*(s.product.time for s in passes[1:]), steps[-1].end]):
        for event in log[sums.total.time + 1 : end][:100]:
            for side, source in enumerate(event.sources if event.op in MEETINGS else ()):
                mine, other = event.columns()[:: -1 if side else 1]
                if event.op in ORDERINGS and source and source is sums.total:
                    levels.add(other[0])
                elif event.op in ORDERINGS and source and sums.total in source.sources:
                    if source.op == "sub" and source.sources[0]:  # as in `total - limit >= 0`
                        levels.add(source.columns()[1][0] + other[0])
                    else:
                        margins.add(other[0])
                elif len(mine) == len(sums.nets) and not (source and source.time > sums.total.time):
                    stream = streams.setdefault(event.site.operands[side], [])
                    is_smooth = event.op == "sub" and event.sources[1 - side] is sums.total
                    is_other = is_smooth or event.site.literal[side] or _is_update(event, side)
                    if len(stream) == seen and not is_other:
                        stream += zip(mine, [1.0] * len(mine) if any(event.site.literal) else other)
        seen += len(sums.nets)
    totals = [z for sums in passes for [z] in sums.nets]
    low, high = min(levels, default=0), max(levels, default=0)  # two of them make a dead zone
    scores, margin = [z - (low + high) / 2 for z in totals], max(*margins, (high - low) / 2)
    signs = [(score > margin) - (score < -margin) for score in scores]
    rows = [tuple(x) for sums in passes for x in sums.inputs]
    for stream in streams.values():
        labels, guesses = [a for a, _ in stream], [b for _, b in stream]
        is_whole = len(stream) >= seen - len(passes[-1].nets)  # the last pass may be cut short
        meets = _decides(signs, guesses) and not _decides(signs, labels)
        if len(set(guesses)) == 1:  # as in `label == 1`
            meets = meets and _decides(rows, labels)
        meets = meets or guesses == totals[: len(guesses)]
        # Rows in class order may never get past their first label, if no guess can equal it.
        is_stuck = set(labels) == {-1} and 0 in guesses and steps[ENOUGH:]
        if is_whole and (is_stuck or (len(set(labels)) == 2 and meets)):
            found = (Visit(*numbers, margin) for numbers in zip(scores, labels, guesses))
            return [[visit for _, visit in zip(step.nets(0), found)] for step in steps]
    return []


def _is_update(event: Event, side: int) -> bool:
    """In `rate * error * x`, the input x may have two values, but it is no label."""
    factor = event.sources[1 - side]
    return event.op == "mul" and factor is not None and factor.op == "mul" and event.site.nested


def labels_of(visits: list[Visit]) -> set[float]:
    labels = {visit.label for visit in visits}
    return labels if len(labels) == 2 else {-1, 1}


def _decides(causes: Sequence[object], effects: list[float]) -> bool:
    """Is the effect the same whenever the cause is?"""
    return len(set(zip(causes, effects))) == len(set(causes[: len(effects)]))


def _rules(low: float, high: float) -> Iterator[tuple[str, Callable[[Visit], float]]]:
    """Yield the error signals of the right rules, which differ over ties, then of wrong ones."""

    def signal(ties: tuple[float, float], visit: Visit) -> float:
        y = 1.0 if visit.label == high else -1.0
        if visit.score == y * visit.margin:
            return y * ties[visit.label == high]
        return y if perceptron.is_mistake(visit.score - y * visit.margin, y) else 0.0

    # How much of an update a score of exactly 0 brings, for the low label and for the high one.
    rights = [partial(signal, ties) for ties in [(1, 1), (1, 0), (0, 1), (0.5, 0.5), (0, 0)]]
    yield from (("", right) for right in rights)
    yield "updates_every_row", lambda v: 1.0 if v.label == high else -1.0
    yield "labels_mixed", lambda v: v.label - v.guess
    yield "labels_mixed", lambda v: v.label if v.label != v.guess else 0.0
    for right in rights[:3]:
        yield "labels_mixed", partial(lambda right, v: v.label * abs(right(v)), right)
        yield "target_missing", partial(lambda right, v: abs(right(v)), right)
        yield "test_reversed", partial(lambda right, v: right(replace(v, score=-v.score)), right)
    yield "target_missing" if low else "labels_mixed", lambda v: v.label if v.score <= 0 else 0.0


def explain(steps: list[Step], seen: list[list[Visit]], parts: list[Part]) -> list[Account]:
    """Return the account of a right rule, or those of the simplest mistakes, or one with no fit."""
    inputs = [step.inputs(0) for step in steps]

    def work(signals: Rows) -> list[Working]:
        deltas = [[[-signal] for signal in step] for step in signals]
        return [Working(d, d, x, d) for d, x in zip(deltas, inputs[:-1])]

    def due(theirs: list[Working]) -> list[Working]:
        """Return the right rule that is most like theirs. Unless in batches, it updates at once."""
        alike = [sum(a.deltas == b.deltas for a, b in zip(work(s), theirs)) for s in rights]
        best = rights[alike.index(max(alike))]
        if all(sum(map(bool, entries(working.deltas))) < 2 for working in theirs):
            best = [[0.0 if any(s[:n]) else signal for n, signal in enumerate(s)] for s in best]
        return work(best)

    named = _rules(*sorted(labels_of([visit for step in seen for visit in step])))
    ways = [(name, [list(map(rule, step)) for step in seen]) for name, rule in named]
    rights = [signals for name, signals in ways if not name]
    stuck = all(_is_stuck(signals[-1], inputs[-1]) for signals in rights[:4])
    tries = [(name, work(s)) for name, s in ways if not _is_stuck(s[-1], inputs[-1])]
    labels = work([[visit.label for visit in step] for step in seen])
    for theirs in [theirs for name, theirs in tries if not name]:
        ones = [replace(w, inputs=[[1.0] * len(x) for x in w.inputs]) for w in theirs]
        bias_by_label = [replace(w, biases=label.deltas) for w, label in zip(theirs, labels)]
        tries += [("input_missing", ones), ("wrong_variable", bias_by_label)]
    duals = [_as_dual(steps, theirs) for name, theirs in tries if not name]
    for theirs in filter(None, duals):
        if (fits := fit_all(parts, theirs)) and not any(f.extras or f.mistake for f in fits):
            return [Account(0, parts, theirs, theirs, fits, detail=DUAL)]
    # Any update comes after some row. It is the last row only if all the others came first.
    rows = len({tuple(x) for step in inputs for x in step})
    by_epochs = all(len(step) % rows == 0 for step in inputs[:-1]) and rows > 1
    for signals in rights if by_epochs else ():
        tries.append(("last_row_only", work([[0.0] * (len(s) - 1) + s[-1:] for s in signals])))
    for signals in rights if by_epochs and not stuck else ():
        tries.append(("", work(_one_mistake(signals, inputs, parts))))
    # A few updates will do, if they leave every row right.
    done = len(inputs[-1]) >= rows and any(not any(signals[-1]) for signals in rights)
    wrong: list[Account] = []
    for name, theirs in tries:
        spare = 0 if done and not name else 1 if stuck or not name else SPARE
        fits = fit_all(parts, theirs, spare=spare)
        if fits and not any("momentum" in fit.extras and not fit.mistake for fit in fits):
            found = Account(0, parts, due(theirs), theirs, fits, tuple(name.split()))
            if not found.mistakes and steps[2:] and (done or not wrong):
                return [found]
            if found.mistakes and agree(fits, len(inputs[0])):
                wrong.append(found)
    plain = [Account(0, parts, theirs, theirs) for theirs in map(work, rights)]
    if varied := next(filter(None, (varying_rate(account, []) for account in plain)), None):
        return [varied]
    wrong += filter(None, map(wrong_variable, [] if stuck else plain))
    fewest = min((len(account.mistakes) for account in wrong), default=0)
    is_sure = stuck or len(steps) > ENOUGH + 1
    return [a for a in wrong if is_sure and len(a.mistakes) == fewest] or plain[:1]


def _as_dual(steps: list[Step], work: list[Working]) -> list[Working]:
    """A dual perceptron's inputs are a row of a symmetric matrix. Only that row's weight moves."""
    rows, duals = set(), []
    for step, after, working in zip(steps, steps[1:], work):
        [old], [new] = step.layers[0].without_bias, after.layers[0].without_bias
        moves = [float(a != b) for a, b in zip(old, new)]
        rows.add((argmax(moves), tuple(working.inputs[-1])))
        duals.append(replace(working, inputs=[[*moves, 1.0]] * len(working.inputs)))
        if sum(moves) != 1:
            return []
    is_symmetric = all(math.isclose(a[j], b[i]) for i, a in rows for j, b in rows)
    return duals if is_symmetric and 1 < len(rows) == len(dict(rows)) else []


def by_its_own_labels(steps: list[Step], parts: list[Part]) -> Account | None:
    """Where the labels cannot be seen, take each row's from what it does to the weights.

    That passes a perceptron only if it moves just at mistakes, and no row's label ever changes.
    """
    work, seen = [], []
    for step, after in pairwise(steps):
        sums, rows, nets = step.layers[0], step.inputs(0), step.nets(0)
        along = dot_rows(rows, differences(after.layers[0].weights, sums.weights))
        picked, others = len(rows) - 1, [n for n, x in enumerate(rows) if x != rows[-1]]
        if size(sums.total.result) > len(sums.weights):  # of a batch, it may pick any one row
            lengths = [norm(x if sums.bias else x[:-1]) or 1 for x in rows]
            picked, others = argmax([norm(a) / n for a, n in zip(along, lengths)]), []
        moves = [[0.0] * len(sums.weights) for _ in rows]
        moves[picked] = [math.copysign(1, a) if a else 0.0 for a in along[picked]]
        seen += [(tuple(rows[n]), nets[n], moves[n]) for n in (*others, picked)]
        work.append(Working(deltas := apply(neg, moves), deltas, rows, deltas))
    for labels_for in _each_unit_fires, _highest_wins:
        labels: dict[object, set[object]] = {}
        for x, scores, its_moves in seen:
            for unit, could_be in enumerate(labels_for(scores, its_moves)):
                labels[x, unit] = labels.get((x, unit), could_be) & could_be
        if all(labels.values()) and (fits := fit_all(parts, work)):
            is_plain = not any(fit.extras or fit.mistake for fit in fits)
            return Account(0, parts, work, work, fits) if is_plain else None
    return None


def _each_unit_fires(scores: list[float], moves: list[float]) -> Iterator[set[object]]:
    """Yield the labels that each unit may have had for a row."""
    for score, move in zip(scores, moves):
        if move:
            yield {move} if perceptron.is_mistake(score, move) else set()
        else:
            yield {label for label in (-1, 1) if label * score >= 0}


def _highest_wins(scores: list[float], moves: list[float]) -> Iterator[set[object]]:
    """Yield the classes that a row may have had."""
    winners: set[object] = {n for n, score in enumerate(scores) if score == max(scores)}
    if any(moves):
        is_rule = sorted(filter(None, moves)) == [-1, 1] and moves.index(-1) in winners
        winners = {moves.index(1)} if is_rule else set()
    yield winners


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
