"""What a run shows that is a mistake in most programs, and is meant in a few. So it is asked."""

import math
import re
from collections.abc import Iterator

from minineuron.practice.diagnosis import Verdict
from minineuron.practice.scripts.explaining import own_deltas
from minineuron.practice.scripts.feedback import BIAS, Feedback
from minineuron.practice.scripts.fitting import Account
from minineuron.practice.scripts.gradients import POOLED, outputs
from minineuron.practice.scripts.networks import ALIKE, Rows
from minineuron.practice.scripts.recorder import flat, size
from minineuron.quick_forms import differences, entries
from minineuron.support.text import number

DEAD_ZONE = r"abs\(.*\) *[<>]"
SHUFFLES = r"shuffle|permut"
MAY_TRAIN = rf"[*@]|dot|\b[wW]\d*\b|weight|{BIAS}"
UNSEEN_LAYER = "`{}` is trained too, in a layer that I do not recognise."


class Questions(Feedback):
    def questions(self, account: Account) -> Iterator[Verdict]:
        """Ask about a layer whose updates follow a right rule."""
        sums, fits = self.layers[account.layer], account.fits or []
        place, _ = self.update(account.moving, account.layer)
        last_place, _ = self.update(account.moving[-1:], account.layer)
        for fact, mistake in self.odd_targets(account) if sums is self.layers[-1] else ():
            yield self.unsure(fact, place, mistake)
        if POOLED.mistakes in account.faults and all(size(p) > 1 for p in sums.total.operands):
            fact = f"All of `{sums.bias}` moves as one number."
            yield self.unsure(fact, last_place, POOLED.mistakes)
        yield from self.standing_still(account)
        rows = min(len(step.nets(0)) for step in self.steps)  # a bias may take a sum for a mean
        for fit in fits[1:] if all(fit.rate for fit in fits) else ():
            rate, inputs = fits[0].rate, len(account.moving[0].moving) / len(sums.weights)
            ratios = {"rate_missing": 1 / self.rate(rate), "bias_updated_repeatedly": inputs}
            for mistake, times in ratios.items():
                if math.isclose(fit.rate / rate, times) and round(times, 3) not in (1, rows):
                    fact = f"The bias learns {times:.3g} times as fast as the weights."
                    yield self.unsure(fact, last_place, mistake)

    def standing_still(self, account: Account) -> Iterator[Verdict]:
        """Ask about a weight or a bias that has a gradient, and never changes."""
        sums, (place, name) = self.layers[account.layer], self.update(account.moving, account.layer)
        is_fixed = sums.has_threshold or re.match(r"-?[\d.]", sums.bias)  # or a typed number
        for part in account.parts:
            gradients = [w.gradient(part.still, part.is_bias) for w in account.theirs if part.still]
            if max(map(abs, entries(gradients)), default=0) > 10 * part.tolerance[0]:
                if not part.is_bias:
                    fact = f"A weight of the layer that has `{name}` never changes."
                    yield self.unsure(fact, place, "not_updated")
                elif not is_fixed:
                    fact = f"The bias in `{sums.bias or name}` never changes."
                    yield self.unsure(fact, place, "bias_not_updated")

    def odd_deltas(self, account: Account) -> Iterator[Verdict]:
        """Ask about deltas that follow no known rule, if the true ones are never worked out."""
        for event, deltas in own_deltas(account, self.steps):
            numbers = [
                (n, error, due, have)
                for n, right, theirs in zip(range(6), account.right, deltas)
                for error, due, have in zip(*map(entries, (right.errors, right.deltas, theirs)))
                if due and have
            ]
            ratios = {f"{have / due:.3g}" for _, _, due, have in numbers}  # one would be a rate
            for n, error, due, have in numbers[:10] if len(ratios) > 1 else ():
                if not self.steps[n].made_scaled(due):
                    seen = self.steps[n].made_scaled(error)
                    due = math.copysign(due * seen[1] / error if seen else due, have)
                    fact = f"In update {n + 1}, the delta `{event.site.text}` comes to "
                    fact += f"{number(have, 6)}. The error times the slope is {number(due, 6)}."
                    if account.layer == len(self.layers) - 1:
                        fact += "\nThat is for the squared error. I know few other losses."
                    mistake = "wrong_slope" if seen else "wrong_variable"
                    yield self.unsure(fact, self.own_line(event), mistake)
                    return

    def may_be_its_loss(self, last: Account, mistake: str) -> bool:
        """A loss may pass over small errors. With one target, any loss looks like another slope."""
        if mistake == "last_row_only":
            return bool(re.search(DEAD_ZONE, self.program.text))
        return mistake in ("wrong_slope", "wrong_variable") and self.has_one_target(last)

    def targets(self, last: Account) -> Rows:
        nets = [row for step in self.steps[:-1] for row in step.nets(-1)]
        errors = [row for working in last.right for row in working.errors]
        return differences(outputs(nets, self.links[-1][0]), errors)

    def has_one_target(self, last: Account) -> bool:
        first, *others = entries(self.targets(last))
        return all(abs(target - first) < ALIKE for target in others)

    def odd_targets(self, account: Account) -> Iterator[tuple[str, str]]:
        """Yield what is strange about the targets, and the mistake that would give it."""
        output, steps = self.links[-1][0], self.steps[:-1]
        if output == "step":
            return
        targets = self.targets(account)
        gap = max((sum(row) - 1 for row in targets), key=abs)
        if output == "softmax" and abs(gap) > 0.5:
            than = "more" if gap > 0 else "less"
            fact = f"One row's targets add up to {than} than 1, which a softmax's outputs never do."
            yield fact, "wrong_targets"
        farthest = max(entries(targets), key=lambda target: abs(target - 0.5))
        if output == "sigmoid" and abs(farthest - 0.5) > 1:
            yield f"A target is {farthest:.3g}, but a sigmoid gives only 0 to 1.", "wrong_targets"
        rows = [tuple(row) for step in steps for row in step.inputs(0)]
        kinds = len(set(rows))
        if 3 < kinds < len(rows) / 2 and self.has_one_target(account):
            yield (
                f"I saw {kinds} different rows, and they all had the same target.",
                "wrong_targets",
            )
        # Rows of whole numbers may well be repeated in the data, with different targets.
        last = dict(zip(rows, targets))
        moved = {x for x, t in zip(rows, targets) if math.dist(t, last[x]) > ALIKE}
        if sum(any(v % 1 for v in x) for x in moved) > 2 and re.search(SHUFFLES, self.program.text):
            yield "The same rows come back with different targets.", "labels_not_shuffled"

    def unused(self, has_optimizer: bool = False) -> Iterator[Verdict]:
        """What is added to from step to step should be a weight, unless it is a count or a total.

        Those only rise or only fall, and no layer multiplies by them.
        """
        rows = (row for step in self.steps for sums in step.layers for row in sums.weights)
        weights, moves, carried = {abs(w) for row in rows for w in row}, set(), set[object]()
        keeps_averages = self.links[-1][0] == "step" or has_optimizer
        may_train = BIAS if keeps_averages else MAY_TRAIN
        for step in self.steps[:-1]:
            before, carried = carried, set()
            for event in (e for e in step.additions[:2000] if " " not in e.site.operands[0]):
                site, name = event.site, event.site.target or event.site.operands[0]
                for old, new in zip(event.columns()[0], flat(event.result)[:50]):
                    if old != new and abs(new) not in weights:
                        carried.add((site, new))
                        if old and (site, old) in before and (site, new > old) not in moves:
                            moves.add((site, new > old))
                            if new % 1 and step.multiplies_by(new, event.time):
                                yield self.unsure(UNSEEN_LAYER.format(name), event.stack[0])
                if {(site, True), (site, False)} <= moves and re.search(may_train, site.text):
                    fact = f"`{name}` keeps changing, but I do not see all of it being used."
                    is_bias = re.match(BIAS, name) and not self.layers[0].bias
                    yield self.unsure(fact, event.stack[0], "bias_left_out" if is_bias else None)
