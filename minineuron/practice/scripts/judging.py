"""Deciding what a network's updates show. It is wrong only if a named mistake gives them."""

import math
import re
from collections.abc import Iterator
from functools import partial
from itertools import chain, islice, pairwise, takewhile
from operator import ne

from minineuron.practice.diagnosis import Verdict
from minineuron.practice.mistakes import NAMED
from minineuron.practice.scripts import explaining, perceptrons
from minineuron.practice.scripts.feedback import beside
from minineuron.practice.scripts.fitting import Account, fit_all, parts_of
from minineuron.practice.scripts.gradients import (
    NO_SLOPE,
    POOLED,
    output_errors,
    outputs,
    softmax_across_rows,
)
from minineuron.practice.scripts.instrument import Place, Site
from minineuron.practice.scripts.networks import ALIKE, MOST_STEPS, Network, Step, made_inputs
from minineuron.practice.scripts.questions import MAY_TRAIN, Questions
from minineuron.practice.scripts.recorder import flat, size
from minineuron.practice.scripts.running import Program
from minineuron.practice.scripts.slips import ask
from minineuron.quick_forms import entries

# Only the program's words can say which loss it means. 1 - a**2 is no loss, but the slope of tanh.
SQUARES = r"(?i)mse\b|squared?[ _]?err|square\(|(\)|\be|(err|diff|miss)\S*) ?\*\* ?2\b"
TANH_SLOPE = r"1\.?0? ?- ?\S+ ?\*\* ?2"
ENTROPY = r"(?i)(\b|x)log(\d\w*|addexp)?\(|entropy|logistic|likelihood|log.?loss|bce"
OPTIMIZER = r"sqrt|\*\* ?0?\.5|sign|clip|norm|m(in|ax)(imum)?\("  # what sizes a step in its own way
ADALINE_ALONE = r"(?is)(?!.*perceptron).*adaline.*"
CURVE = r"\bexp(it)?\(|tanh"
RELU = r"max(imum)?\(0"
FLAT = 4.5  # past this net input, a sigmoid, a tanh and a step all look alike
HUGE = 1e5  # a net input that shows training to have blown up
TOO_FLAT = (
    "I cannot judge it. Most of its net inputs are so large that the activation is flat there.\n"
    "Scale the inputs to about 1, start from small weights, lower the rate, and check it again."
)
TOO_SMALL = (
    "I cannot judge it. In its first updates, too many of its numbers are almost 0.\n"
    "If its first rows are all 0, shuffle the rows. If its ReLUs all give 0, lower the rate."
)
MOST_NETS = 50_000  # a large batch is followed for fewer steps


def belief(verdict: Verdict) -> tuple[int, bool]:
    """One right reading outweighs any other, and a named mistake outweighs a doubt."""
    return ["right", "wrong", "cannot judge"].index(verdict.verdict), not verdict.mistake


def unreached(program: Program) -> list[Site]:
    """Return the arithmetic that has not run yet, and may be an update."""
    sites = set(program.recorder.sites) - program.recorder.reached
    return [s for s in sites if s.op in ("add", "sub", "mul") and re.search(MAY_TRAIN, s.text)]


def judge(network: Network, program: Program) -> Verdict | None:
    """Return None if the network's outputs are never set against anything."""
    nets = sum(len(sums.nets) * len(sums.weights) for sums in network.steps[0].layers)
    most = min(max(MOST_NETS // nets, 4), MOST_STEPS)
    steps = list(takewhile(_is_finite, network.steps[: most + 1]))
    # One large layer whose weights are never added to is a part of the backward pass.
    if not steps or (steps[1:] and nets > 500 and not (network.updates or network.links)):
        return None
    if any(min(network.totals) < time <= max(network.totals) for time in program.recorder.gaps):
        return None  # there may be a layer in the gap
    found = list(_verdicts(network, steps, program))
    if steps[5:] and not any(verdict.correct or verdict.mistake for verdict in found):
        # A first step can be special: its outputs may all be equal, or on the corner of a ReLU.
        found += _verdicts(network, steps[1:], program)
    # A layer that is fed next to nothing, as by dead ReLUs or flat slopes, fits too many mistakes.
    fed = ([row[:-1] for s in steps for row in s.inputs(n)] for n in range(len(steps[0].layers)))
    if not all(live := [max(map(abs, entries(rows))) > ALIKE for rows in fed]):
        doubt = Verdict("cannot judge", TOO_SMALL)
        kept: list[str | None] = ["bias_not_updated"] if network.updates and live[-1] else []
        if live[0] and len(set(entries(steps[0].inputs(0)))) > 2:
            kept += [None, "equal_start"]
        found = [verdict if verdict.mistake in kept else doubt for verdict in found]
    # Read the other way round, the data are units that stand still, and share one bias.
    start, end = (steps[n].layers[0].without_bias for n in (0, -1))
    if not network.links and start == end and start[1:]:
        found = [verdict for verdict in found if verdict.correct or verdict.mistake]
    # Or they are weights that change, though not by adding.
    if not (network.updates or any(sums.weights[1:] for sums in steps[0].layers[:-1])):
        named = ("old_value_dropped", "whole_number_weights") if steps[1:] else NAMED
        found = [verdict for verdict in found if verdict.correct or verdict.mistake in named]
    rows = [tuple(row) for step in network.steps for row in step.inputs(0)]
    if network.runs > 3 and len(set(rows)) == len(rows) and any(found):
        fact = "weights that keep starting afresh before any row is seen twice. They are used"
        return ask("restarts", fact, program, steps[0].layers[0].product.stack[0])
    return min(found, key=belief, default=None)


def _is_finite(step: Step) -> bool:
    return all(sum(map(abs, row)) < 1e8 for s in step.layers for row in s.weights + s.nets)


def _verdicts(network: Network, steps: list[Step], program: Program) -> Iterator[Verdict]:
    """Yield a verdict for each way of telling what the targets are, until one is right."""
    reading = _Reading(steps, network.links, program)
    yield from reading.squares()
    for step in steps[:2] if network.updates else ():
        for event in softmax_across_rows(step):
            fact = f"In `{event.site.text}`, one example's outputs do not add up to 1."
            yield reading.wrong(["softmax_axis"], event.stack[0], fact)
    found = []
    for output, errors in islice(output_errors(steps[:-1] or steps), 4):
        reading = _Reading(steps, [*network.links, (output, 0)], program)
        if (verdict := next(reading.at_a_glance(), None)) is None:
            float32 = program.recorder.float32
            verdict = reading.of(explaining.explain(steps, reading.links, errors, float32))
        if reading.is_right:  # read with its outputs and targets swapped, it would look wrong
            yield verdict
            return
        found.append(verdict)
    yield from found
    sums = steps[-1].layers[0]
    fed = sums.fed_by  # if that is a product, it is a delta and no data
    is_data = not fed or fed.op != "mul" or fed.site is sums.product.site
    is_one_unit = not network.links and len(sums.weights) == 1
    if is_one_unit and is_data and (visits := perceptrons.visits(steps)):
        verdict = next(_Reading(steps, [("step", 0)], program).of_perceptron(visits))
        is_dead_relu = not network.updates and re.search(RELU, program.text)  # or it may be
        if verdict.correct or not is_dead_relu:
            yield verdict
    elif not network.links and min(network.updates, len(steps) - 1) > 2:
        parts = parts_of(steps, 0, program.recorder.float32)
        if account := perceptrons.by_its_own_labels(steps, parts):
            yield _Reading(steps, [("step", 0)], program).of([account])


class _Reading(Questions):
    is_right = False  # whether a right rule gives the updates, though a question may remain

    def is_flat(self) -> bool:
        nets = [z for step in self.steps for z in entries(step.nets(-1))]
        is_curved = self.links[-1][0] != "identity" and re.search(CURVE, self.program.text)
        return bool(is_curved) and 2 * sum(abs(z) > FLAT for z in nets) > len(nets)

    def unsure(self, why: str, place: Place, mistake: str | None = None) -> Verdict:
        if self.is_flat() and mistake not in ("bias_not_updated", "wrong_targets"):
            return Verdict("cannot judge", TOO_FLAT)
        return super().unsure(why, place, mistake)

    def squares(self) -> Iterator[Verdict]:
        """Find where NumPy stretches a column and a row of outputs into a square."""
        nets, is_one_unit = self.layers[-1].nets, len(self.layers[-1].weights) == 1
        for event in self.steps[0].events[:300] if is_one_unit and nets[1:] else ():
            sides = list(map(flat, event.operands)) if size(event.result) == len(nets) ** 2 else []
            if event.op == "sub" and [*map(len, sides)] == [len(nets)] * 2 and sides[0] != sides[1]:
                given = (entries(outputs(nets, curve)) for curve in ("sigmoid", "tanh", "identity"))
                if any(math.dist(values, side) < ALIKE for values in given for side in sides):
                    operands = zip(event.site.operands, event.operands)
                    a, b = (f"`{name}` has the shape {value.shape}" for name, value in operands)
                    fact = f"{a}, and {b}. So `{event.site.text}` has {len(nets) ** 2} numbers."
                    yield self.wrong(["broadcast_to_square"], event.stack[0], fact)

    def at_a_glance(self) -> Iterator[Verdict]:
        """Some mistakes need no gradient to be seen."""
        start, first, last = self.steps[0], self.layers, self.steps[-1].layers
        weights = set(entries([row for step in self.steps for row in step.layers[0].weights]))
        is_whole = not any(weight % 1 for weight in first[0].weights[0][:-1])
        for event in start.events[:2000] if is_whole else ():
            is_stored = event.site.accumulates and event.site.target.endswith("]") and event.whole
            for old, new in zip(event.columns()[0], flat(event.result)) if is_stored else ():
                if new % 1 > 0 and old in weights:
                    fact = f"`{event.site.target}` {beside(int(new), new)}"
                    yield self.wrong(["whole_number_weights"], event.stack[0], fact)
        repeats = len(start.passes) > 2 and start.repeats > 2
        for layer, (_, offset) in enumerate(self.links[:-1] if repeats or self.steps[3:] else ()):
            units = len(first[layer].weights)
            leaving = [row[offset:][:units] for row in last[layer + 1].weights]
            before, after = ([*zip(*sums[layer].weights)][:-1] for sums in (first, last))
            # Units that lead to different weights soon differ, unless they are all one list.
            alike = [*before, *after, *(leaving if before == after else [])]
            made = first[layer].product.sources[first[layer].side]
            is_delta = made and made.op == "mul" and any(made.sources)
            are_alike = all(math.isclose(min(row), max(row), abs_tol=1e-14) for row in alike)
            if units > 1 and not is_delta and are_alike:
                fact = f"The {units} units of this layer start alike, and stay alike."
                own = [p for p in first[layer].product.stack if p not in first[-1].product.stack]
                yield self.wrong(["equal_start"], [*own, self.used_at(layer)][0], fact)
        rows, forward, name = start.inputs(0), self.used_at(0), self.name(0)
        if len(self.steps) == 1 and repeats and (first[1:] or len(rows[0]) > 2):
            fact = f"After {len(rows):,} rows, `{name}` has not changed."
            # A test multiplies no error by anything else. Whatever is added to may rightly rest.
            may_rest = self.links[-1][0] == "step" or any(e.site.accumulates for e in start.events)
            for event in () if may_rest or unreached(self.program) else start.events:
                has_error = any(source and source.op == "sub" for source in event.sources)
                if has_error and event.op in ("mul", "matmul") and len(set(event.sources)) > 1:
                    yield self.wrong(["not_updated"], forward, fact)
            yield self.unsure(fact, forward, "not_updated")
        if len(self.steps) == 1:
            yield self.unsure("I need to see several updates. Is it trained in a loop?", forward)

    def of_perceptron(self, visits: list[list[perceptrons.Visit]]) -> Iterator[Verdict]:
        seen, forward = list(chain(*visits)), self.used_at(0)
        labels = perceptrons.labels_of(seen)
        middle = sum(labels) / 2
        for event in self.steps[0].events[:20] if not any(visit.score for visit in seen) else ():
            signed = (s for s in event.sources if s and s.site is not self.layers[0].product.site)
            if event.op in ("lt", "gt") and any(source.op == "mul" for source in signed):
                fact = f"Every score is exactly 0, so `{event.site.text}` is never true."
                yield self.wrong(["tie_ignored"], event.stack[0], fact)
        rows = zip(seen, self.steps[0].inputs(0))
        is_due = any(v.score * (v.label - middle) < 0 and any(x[:-1]) for v, x in rows)
        if len(visits) == 1 and not is_due:
            yield from (v for v in self.at_a_glance() if v.mistake == "whole_number_weights")
            yield self.unsure("No row clearly needs an update, and I saw none.", forward)
        yield from self.at_a_glance()
        parts = parts_of(self.steps, 0, self.program.recorder.float32)
        accounts = perceptrons.explain(self.steps, visits, parts)
        names = dict.fromkeys(account.mistakes[0] for account in accounts if account.mistakes)
        answers = pairwise(sorted((visit.score, visit.guess) for visit in seen))
        if any(a[1] > b[1] for a, b in answers) or {"sign_flipped"} < set(accounts[0].mistakes):
            yield self.unsure("It seems to give the lower label to a high score.", forward)
        if "updates_every_row" in names and "hebb" in self.program.text.lower():
            yield self.unsure("It updates on every row, as Hebb's rule does.", forward)
        # A flipped sign is a fact, whatever its reason. So are outputs that are no labels.
        facts = ["sign_flipped", "last_row_only"]
        if {visit.guess for visit in seen} - labels:
            facts.append("labels_mixed")
        if len(names) > 1 and next(iter(names)) not in facts:
            causes = ", or from ".join(NAMED[name].words for name in names)
            fact = f"Its updates are not the perceptron rule's. They may come from {causes}."
            yield self.unsure(fact, self.update(accounts[0].moving, 0)[0])
        yield self.of(accounts[:1])

    def of(self, accounts: list[Account]) -> Verdict:
        """Give the verdict on the accounts of the layers, which come from the last to the first."""
        words, output = re.sub(TANH_SLOPE, "", self.program.text), self.links[-1][0]
        fits = [fit for account in accounts for fit in account.fits or []]
        is_own = not all(fit.rate for fit in fits)
        self.is_fitted = bool(fits and (not is_own or re.search(OPTIMIZER, words)))
        means_squares = re.search(SQUARES, words) and not re.search(ENTROPY, words)
        meant = set() if output == "tanh" and means_squares else {NO_SLOPE.mistakes}
        if all(len({row[-1] for row in sums.weights}) == 1 for sums in self.layers):
            meant.add(POOLED.mistakes)  # a layer may have one bias for all its units
        found = [(n, m) for n, a in enumerate(accounts) for m in a.mistakes if m not in meant]
        is_clear = found and not is_own and self.has_its_rate(accounts[found[0][0]])
        if is_clear and self.shows_enough(accounts):
            account, above = accounts[found[0][0]], accounts[max(found[0][0] - 1, 0)]
            deltas = self.wrong_deltas(account, above) if output != "step" else ()
            evidence = next(chain(deltas, self.wrong_weights(account)))
            # Unless some line makes a weight without adding, its return to 0 was a fresh start.
            place = evidence[0]
            kept = place == self.used_at(0) or re.search(r"\+|-=", self.program.quote(place))
            differs = evidence[1] or output == "step"  # or no number shows the mistake
            if output != "step" and not found[0][0] and self.may_be_its_loss(account, found[0][1]):
                return self.unsure(f"{evidence[1]} {account.detail}".strip(), place, found[0][1])
            if differs and (account.faults or not (kept and found[0][1] == "old_value_dropped")):
                return self.wrong([mistake for _, mistake in found], *evidence, account.detail)
        last = accounts[-1]
        if found or last.fits is None or not self.is_fitted:
            return min(self.doubts(accounts), key=belief)
        rule = "the gradient of the squared error"
        if output == "step":
            rule = last.detail or "the perceptron rule"
        if NO_SLOPE.mistakes in accounts[0].faults:
            rule = "the gradient of the cross-entropy"
            if output != "softmax" and (output != "sigmoid" or (accounts[1:] and means_squares)):
                fact = "The output's slope is left out, which is right only for cross-entropy."
                place = self.update(accounts[0].moving, accounts[0].layer)[0]
                return self.unsure(fact, place, NO_SLOPE.mistakes)
        if output == "step" and re.fullmatch(ADALINE_ALONE, words):
            fact = "It is called Adaline, but it follows the perceptron rule."
            return self.unsure(fact, self.update(last.moving, 0)[0], "output_thresholded")
        self.is_right = True
        questions = chain(self.unused(is_own), *map(self.questions, accounts))
        return next(questions, self.right(accounts, rule))

    def doubts(self, accounts: list[Account]) -> Iterator[Verdict]:
        """Yield what can be said of updates that prove nothing, with the best question first."""
        *later, last = accounts
        odd = [part for part in last.moving if not fit_all([part], last.right, spare=0)]
        place, name = self.update(odd or last.moving, last.layer)
        if self.repeats_its_rows():
            fact = "It works out the output again after moving only some of the weights."
            yield self.unsure(fact, place, "error_recomputed")
        fact = f"The updates of the layer that has `{name}` follow no rule that I know."
        if len(self.steps) < (perceptrons.ENOUGH + 2 if self.links[-1][0] == "step" else 4):
            fact = "I saw too few updates to be sure of its rule."
        elif last.fits and self.is_fitted:
            fact = "Its first updates show too little for me to be sure of its rule."
        elif self.links[-1][0] != "step" and self.shows_enough(accounts):
            yield from self.odd_deltas(last)
            if later and all(a.fits and a.fits[0].rate and not a.mistakes for a in later):
                fact += " The layers after it are right."
        for account in accounts if self.layers[1:] else ():
            # A numerical gradient nudges one weight at a time, and may not have reached the bias.
            if any(sum(map(bool, change)) > 2 for change in account.parts[0].changes):
                questions = self.standing_still(account)
                yield from (asked for asked in questions if asked.mistake == "bias_not_updated")
        yield self.unsure(fact, place)

    def repeats_its_rows(self) -> bool:
        """Is a row tried again and again, with only one weight moved in between?"""
        pairs = list(pairwise(step.passes[-1][0] for step in self.steps))
        again = [(a, b) for a, b in pairs if a.inputs == b.inputs]
        full = [(a, b) for a, b in again if sum(map(bool, a.inputs[0][:-1])) > 1]  # a 0 moves none
        few = [sum(map(ne, *(entries(s.without_bias) for s in pair))) <= 1 for pair in full]
        [unit, *others] = (unit for sums in self.layers for unit in sums.weights)
        # If the row never changes, it is really the weights, and what moves is the data.
        return not others and len(unit) > 2 and 2 < sum(few) <= len(again) < len(pairs)

    def shows_enough(self, accounts: list[Account]) -> bool:
        """Adam's first step looks like a mistake. So may one weight, which may even be the data."""
        is_thread = self.layers[2:] and not any(sums.weights[1:] for sums in self.layers)
        largest = max(map(abs, entries([z for step in self.steps for z in step.nets(-1)])))
        # Single or tiny numbers fit by chance, as one update fits a curve. Huge ones hide the rest.
        fewest = 8 if largest > HUGE else 3 if re.search(CURVE, self.program.text) else 0
        if self.is_flat() or is_thread or 0 < largest < ALIKE or len(self.steps) < fewest:
            return False
        if any(self.may_be_no_data()):
            return False
        if self.links[-1][0] == "step":  # beside a curve, it may really be a ReLU's `z > 0`
            has_inputs = len(self.layers[0].weights[0]) > 2  # the last is the bias
            return has_inputs and not re.search(f"{CURVE}|{RELU}", self.program.text)
        sizes = {round(abs(change), 12) for change in entries(accounts[0].parts[0].changes)}
        if len(sizes) == 1 and re.search(OPTIMIZER, self.program.text):
            return False  # its steps may rightly take only the gradient's sign
        moving = sum(len(account.parts[0].moving) for account in accounts)
        is_early = len(self.steps) < 4 and re.search(OPTIMIZER, self.program.text)
        varies = len({tuple(row) for step in self.steps for row in step.inputs(0)}) > 1
        return not is_early and (moving > 1 or (moving == 1 and varies and not list(self.unused())))

    def has_its_rate(self, account: Account) -> bool:
        """Of so many mistakes, one may fit by chance. But its numbers will not be the program's."""
        is_own = partial(self.own_rate, tolerance=10 * account.parts[0].tolerance[0])
        fits = account.fits or []
        wanted = [[fit.rate] for fit in fits[:1]]
        for fit in (fit for fit in fits if "weight decay" in fit.extras):
            wanted.append([fit.decay / by for by in (1, fit.rate, self.rate(abs(fit.rate)))])
        return all(any(is_own(abs(value)) for value in values) for values in wanted)

    def may_be_no_data(self) -> Iterator[bool]:
        """An input may really be a delta if it is a product, or a weight if it was added to."""
        inputs = {x for step in self.steps for row in step.inputs(0) for x in row[:-1]}
        for made in (event for event in made_inputs(self.steps) if not any(event.site.literal)):
            is_added_to = any(inputs.intersection(flat(operand)) for operand in made.operands)
            is_product = made.op in ("mul", "matmul")
            yield made.site.accumulates or (any(made.sources) and (is_added_to or is_product))
