"""Deciding what a network's updates show. It is wrong only if a named mistake gives them."""

import math
import re
from collections.abc import Iterator
from itertools import chain, pairwise, takewhile

from minineuron.practice.diagnosis import Verdict
from minineuron.practice.mistakes import NAMED
from minineuron.practice.scripts import targets
from minineuron.practice.scripts.explaining import Account, Search
from minineuron.practice.scripts.feedback import Feedback, beside
from minineuron.practice.scripts.fitting import parts_of
from minineuron.practice.scripts.networks import MOST_STEPS, Log, Network, Step
from minineuron.practice.scripts.recorder import flat, size
from minineuron.practice.scripts.rules import NO_SLOPE, POOLED
from minineuron.practice.scripts.running import Program
from minineuron.quick_forms import entries

# Only the program's words can say which loss it means. 1 - a**2 is no loss, but the slope of tanh.
SQUARES, TANH_SLOPE = r"(?i)mse\b|squared?[ _]?err|square\(|\*\*\s*2\b", r"1\.?0? ?- ?\S+ ?\*\* ?2"
ENTROPY = r"(?i)log\w*\(|entropy|logistic|likelihood|log.?loss|bce"
BIAS = r"(\w+\.)?(b_?[\dho]?\b|bias)"
MAY_TRAIN = rf"[*@]|dot|\b[wW]\d*\b|weight|^{BIAS}"
MOST_NETS = 50_000  # a large batch is followed for fewer steps
ONE_STEP = "I cannot judge it. I need to see several updates. Is it trained in a loop?\nLook at "
NEVER_ADDED_TO = ("old_value_dropped", "whole_number_weights")


def belief(verdict: Verdict) -> tuple[int, bool]:
    """One right reading outweighs any other, and a named mistake outweighs a doubt."""
    return ["right", "wrong", "cannot judge"].index(verdict.verdict), not verdict.mistake


def judge(network: Network, log: Log, program: Program) -> Verdict | None:
    """Return None if the network's outputs are never set against anything."""
    nets = sum(len(sums.nets) * len(sums.weights) for sums in network.steps[0].layers)
    most = min(max(MOST_NETS // nets, 4), MOST_STEPS)
    steps = list(takewhile(_is_finite, network.steps[: most + 1]))
    if len(steps) == 1 and len(passes := steps[0].passes) > 100:
        steps = [Step(passes[:100], passes[100][0].product.time)]
    readings = list(_readings(network, steps, log, program)) if steps else []
    if len(steps) > 5 and readings and not any(v.correct or v.mistake for v in readings):
        # A first step can be special: its outputs may all be equal, or on the corner of a ReLU.
        readings += filter(None, _readings(network, steps[1:], log, program))
    found = min(readings, key=belief, default=None)
    if (found is None or len(steps) == 1) and (event := targets.square(network.steps[0], log)):
        operands = zip(event.site.operands, event.operands)
        a, b = (f"`{name}` has the shape {value.shape}" for name, value in operands)
        fact = f"{a}, and {b}. So `{event.site.text}` has {size(event.result)} numbers."
        feedback = Feedback(network.steps, network.links, log, program)
        return feedback.wrong(["broadcast_to_square"], event.stack[0], fact)
    # Read the other way round, a layer's inputs are weights that change, though not by adding.
    if found is not None and steps[1:] and not (network.links or network.learns or found.correct):
        return found if found.mistake in NEVER_ADDED_TO else None
    # And the data are weights that never change, while the inputs are added to.
    sums = network.steps[-1].layers[0]
    inputs, weights = (sums.product.sources[side] for side in (1 - sums.side, sums.side))
    is_turned = inputs and inputs.site.accumulates and not (weights or network.links)
    return None if found is not None and found.mistake == "not_updated" and is_turned else found


def _is_finite(step: Step) -> bool:
    return all(sum(map(abs, row)) < 1e8 for s in step.layers for row in s.weights + s.nets)


def _readings(network: Network, steps: list[Step], log: Log, program: Program) -> Iterator[Verdict]:
    """Yield a verdict for each way of telling what the targets are, until one is right."""
    seen: list[object] = []
    for output, wanted in targets.targets(steps[:-1] or steps, log):
        given = targets.outputs(steps[0], output)
        if (given, wanted) not in seen and len(seen) < 4 and (steps[1:] or given != wanted[0]):
            seen.append((given, wanted))
            reading = _Reading(steps, [*network.links, (output, 0)], log, program)
            search = Search(steps, program.recorder.float32)
            verdict = next(reading.at_a_glance(), None)
            if verdict is None:
                verdict = reading.of(search.backprop(reading.links, wanted))
            yield verdict
            if verdict.correct:
                return
    is_one_unit = not network.links and len(steps[0].layers[0].weights) == 1
    if is_one_unit and (visits := targets.visits(steps, log)):
        yield next(_Reading(steps, [("step", 0)], log, program).of_perceptron(visits))


class _Reading(Feedback):
    def at_a_glance(self) -> Iterator[Verdict]:
        """Some mistakes need no gradient to be seen."""
        first, last, forward = self.layers, self.steps[-1].layers, self.used_at(0)
        weights = set(entries([row for step in self.steps for row in step.layers[0].weights]))
        is_whole = not any(weight % 1 for weight in first[0].weights[0][:-1])
        for event in self.program.recorder.cut_off[:500] if is_whole else ():
            for old, new in zip(event.columns()[0], flat(event.result)):
                if new % 1 > 0 and old in weights:
                    fact = f"`{event.site.target}` {beside(int(new), new)}"
                    yield self.wrong(["whole_number_weights"], event.stack[0], fact)
        rows = self.steps[0].inputs(0)
        repeats = len(self.steps[0].passes) > 2 and len(rows) > 2 * len(set(map(tuple, rows)))
        for layer, (_, offset) in enumerate(self.links[:-1] if repeats or self.steps[3:] else ()):
            units = len(first[layer].weights)
            leaving = [row[offset:][:units] for row in last[layer + 1].weights]
            alike = [*zip(*first[layer].weights), *zip(*last[layer].weights), *leaving]
            if units > 1 and all(len(set(row)) == 1 for row in alike):
                fact = f"The {units} units of `{self.name(layer)}` start alike, and stay alike."
                yield self.wrong(["equal_start"], self.used_at(layer), fact)
        if len(self.steps) == 1 and repeats and (first[1:] or len(rows[0]) > 2):
            name = self.name(0)
            fact = f"After {len(rows):,} rows, some of them wrong, `{name}` has not changed."
            # A test multiplies no error by anything else. Steps and ReLUs can rightly stand still.
            may_stand = {"step", "relu"} & set(dict(self.links))
            for event in self.log.events[: self.steps[0].end] if not may_stand else ():
                has_error = any(source and source.op == "sub" for source in event.sources)
                if has_error and event.op in ("mul", "matmul") and len(set(event.sources)) > 1:
                    yield self.wrong(["not_updated"], forward, fact)
            yield self.unsure(fact, forward, "not_updated")
        if len(self.steps) == 1:
            yield self.program.doubt(ONE_STEP, forward)

    def of_perceptron(self, visits: list[list[targets.Visit]]) -> Iterator[Verdict]:
        seen, forward = [visit for step in visits for visit in step], self.used_at(0)
        middle, start = sum({visit.label for visit in seen}) / 2, self.layers[0].time
        if len(visits) == 1:
            all_zero = not any(visit.score for visit in seen)
            for event in self.log.events[start : start + 9] if all_zero else ():
                if event.op in ("lt", "gt") and any(s and s.op == "mul" for s in event.sources):
                    fact = f"Every score is exactly 0, so `{event.site.text}` is never true."
                    yield self.wrong(["tie_ignored"], event.stack[0], fact)
            rows = zip(seen, self.steps[0].inputs(0))
            if not any(v.score * (v.label - middle) < 0 and any(x[:-1]) for v, x in rows):
                yield self.unsure("No row clearly needs an update, and I saw none.", forward)
        yield from self.at_a_glance()
        update = self.update([part for part in parts_of(self.steps, 0, False) if part.moving], 0)[1]
        epoch = self.steps[0].passes[: len(set(map(tuple, self.steps[0].inputs(0))))]
        earlier = self.log.events[start : epoch[-1][0].product.time]
        within_step = any(update and event.stack == update.stack for event in earlier)
        account = Search(self.steps, self.program.recorder.float32).perceptron(visits, within_step)
        answers = pairwise(sorted((visit.score, visit.guess) for visit in seen))
        if any(a[1] > b[1] for a, b in answers) or {"sign_flipped"} < set(account.mistakes):
            yield self.unsure("It seems to give the lower label to a high score.", forward)
        if account.mistakes == ["updates_every_row"] and "hebb" in self.program.text.lower():
            yield self.unsure("It updates on every row, as Hebb's rule does.", forward)
        yield self.of([account])

    def of(self, accounts: list[Account]) -> Verdict:
        """Give the verdict on the accounts of the layers, which come from the last to the first."""
        words, output = re.sub(TANH_SLOPE, "", self.program.text), self.links[-1][0]
        means_squares = re.search(SQUARES, words) and not re.search(ENTROPY, words)
        meant = set() if output == "tanh" and means_squares else {NO_SLOPE.mistakes}
        if all(len({row[-1] for row in sums.weights}) == 1 for sums in self.layers):
            meant.add(POOLED.mistakes)  # a layer may have one bias for all its units
        found = [(n, m) for n, a in enumerate(accounts) for m in a.mistakes if m not in meant]
        if found:
            account, above = accounts[found[0][0]], accounts[max(found[0][0] - 1, 0)]
            evidence = self.wrong_delta(account, above) or self.wrong_weight(account)
            details = (fault.detail for fault in account.faults)
            return self.wrong([mistake for _, mistake in found], *evidence, *details)
        last = accounts[-1]
        if last.fits is None or not any(account.fits for account in accounts):
            fact = f"The changes of `{self.name(last.layer)}` follow no rule that I know."
            if last.rivals:
                causes = ", or from ".join(NAMED[name].words for name in last.rivals)
                fact = f"Its updates are not the perceptron rule's. They may come from {causes}."
            elif len(self.steps) < 4:
                fact = "I saw too few updates to be sure of its rule."
            elif len(accounts) > 1:
                fact += " The layers after it are right."
            return self.unsure(fact, self.update(last.moving, last.layer)[0])
        rule = "the perceptron rule" if output == "step" else "the gradient of the squared error"
        if NO_SLOPE in accounts[0].faults:
            rule = "the gradient of the cross-entropy"
            if output != "softmax" and (output != "sigmoid" or (accounts[1:] and means_squares)):
                fact = "The output's slope is left out, which is right only for cross-entropy."
                place = self.update(accounts[0].moving, accounts[0].layer)[0]
                return self.unsure(fact, place, NO_SLOPE.mistakes)
        questions = [question for account in accounts for question in self.questions(account)]
        return next(chain(self.unused(), questions), self.right(accounts, rule))

    def questions(self, account: Account) -> Iterator[Verdict]:
        """Some things are mistakes in most programs, and are meant in a few."""
        sums, place = self.layers[account.layer], self.update(account.moving, account.layer)[0]
        total, fits = self.log.events[sums.time], account.fits or []
        if POOLED in account.faults and all(size(part) > 1 for part in total.operands):
            line = self.update(account.moving[-1:], account.layer)[0]
            yield self.unsure(f"All of `{sums.bias}` moves as one number.", line, POOLED.mistakes)
        is_fixed = total.op == "net" or re.match(r"-?[\d.]", sums.bias)  # a threshold, or a number
        for part in account.parts:
            gradients = [w.gradient(part.still, part.is_bias) for w in account.theirs if part.still]
            if max(map(abs, entries(gradients)), default=0) > 10 * part.tolerance[0]:
                name = (part.is_bias and sums.bias) or self.name(account.layer)
                if not part.is_bias:
                    yield self.unsure(f"A weight in `{name}` never changes.", place, "not_updated")
                elif not is_fixed:
                    fact = f"The bias in `{name}` never changes."
                    yield self.unsure(fact, place, "bias_not_updated")
        rows = min(len(step.nets(0)) for step in self.steps)  # a bias may take a sum for a mean
        for fit in fits[1:]:
            rate, place = fits[0].rate, self.update(account.moving[1:], account.layer)[0]
            inputs = len(account.moving[0].moving) / len(sums.weights)
            ratios = {"rate_missing": 1 / self.rate(rate), "bias_updated_repeatedly": inputs}
            for mistake, times in ratios.items():
                if math.isclose(fit.rate / rate, times) and times not in (1, rows):
                    fact = f"The bias learns {times:.3g} times as fast as the weights."
                    yield self.unsure(fact, place, mistake)

    def unused(self) -> Iterator[Verdict]:
        """What is added to from step to step, now up and now down, should be one of the weights."""
        rows = (row for step in self.steps for sums in step.layers for row in sums.weights)
        weights, carried, moves = {abs(w) for row in rows for w in row}, set(), set()
        for step in self.steps[:-1]:
            fresh = set()
            for event in self.log.events[step.passes[-1][-1].time + 1 : step.end][:2000]:
                if not (event.site.accumulates and re.search(MAY_TRAIN, event.site.text)):
                    continue
                for old, new in zip(event.columns()[0], flat(event.result)[:50]):
                    if old != new and abs(new) not in weights:
                        fresh.add((event.site, new))
                        if old and (event.site, old) in carried:
                            moves.add((event.site, new > old))
                if {(event.site, True), (event.site, False)} <= moves:
                    name = event.site.target
                    fact = f"`{name}` is trained, but I do not see all of it being used."
                    is_bias = re.match(BIAS, name) and not self.layers[0].bias
                    yield self.unsure(fact, event.stack[0], "bias_left_out" if is_bias else None)
            carried = fresh
