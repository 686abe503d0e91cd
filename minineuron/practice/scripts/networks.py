"""Recognising networks in the log, by what they compute and not by what anything is called.

A sum of products may be a unit's net input. Sums over the same inputs make a layer, and a layer
whose inputs are a function of another's sums comes after it. The same lines, run again and again,
are one network. Its updates are the differences between the weights of one pass and the next.
"""

import math
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import groupby, islice, pairwise
from typing import Any

from minineuron.activations import DERIVATIVES, FUNCTIONS
from minineuron.practice.scripts.recorder import MOST_SPLIT, ORDERINGS, Event, flat, size
from minineuron.quick_forms import entries

Rows = list[list[float]]
Link = tuple[str, int]  # a layer's activation, and where its outputs start in the next one's inputs
Chain = tuple[list["Sums"], list[dict[Link, float]]]  # layers, and the links that may join them
LOOK_BACK = 10  # other sums may come between one layer and the next
MOST_STEPS = 14
MOST_OUTPUTS = 1_000  # more are not a layer, but one line that has been run many times
SETTLED = 20  # weights that meet every row this often, and do not change, have no more to show
ALIKE = 1e-4  # allows for float32, and for an e of 2.71828
SUMS = ("add", "sum", "matmul")

# Each activation, and its slope from its output. Of two that fit equally well, the first is taken.
CURVES: dict[str, tuple[Callable[[float], float], Callable[[float], float]]] = {
    name: (FUNCTIONS[name], DERIVATIVES[name])
    for name in ("sigmoid", "bipolar_sigmoid", "tanh", "identity", "relu")
}
CURVES["softplus"] = lambda z: max(z, 0) + math.log1p(math.exp(-abs(z))), lambda a: -math.expm1(-a)
CURVES["softsign"] = lambda z: z / (1 + abs(z)), lambda a: (1 - abs(a)) ** 2
CURVES["ELU"] = lambda z: z if z > 0 else math.expm1(z), lambda a: min(1, a + 1)
for leak in (0.001, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3):
    leaky = lambda leak, z: max(z, leak * z), lambda leak, a: 1.0 if a > 0 else leak
    CURVES[f"leaky relu ({leak})"] = partial(leaky[0], leak), partial(leaky[1], leak)


@dataclass(eq=False)
class Sums:
    """A layer at work: nets[row][unit] = inputs[row] . weights[unit]. The bias is a last weight."""

    inputs: Rows
    weights: Rows
    nets: Rows
    product: Event  # the first multiplication
    side: int  # which of its operands is the weights
    total: Event  # the last addition
    bias: str  # its name, if there is one

    @property
    def has_threshold(self) -> bool:
        return self.total.op not in SUMS

    @property
    def fed_by(self) -> Event | None:
        """What worked out its first input, if that was traced."""
        return self.product.sources[1 - self.side]

    @property
    def without_bias(self) -> Rows:
        return [unit[:-1] for unit in self.weights]

    @cached_property
    def key(self) -> tuple[object, ...]:
        shape = len(self.weights), len(self.weights[0])
        return self.product.site, self.product.stack, shape, self.side


@dataclass(eq=False)
class Step:
    """The passes that were made with one set of weights, up to the time `end`."""

    passes: list[list[Sums]]
    log: list[Event]
    end: int

    @property
    def layers(self) -> list[Sums]:
        return self.passes[0]

    @cached_property
    def events(self) -> list[Event]:
        """All that happened after the first output was worked out."""
        return self.log[self.layers[-1].product.time + 1 : self.end]

    @cached_property
    def additions(self) -> list[Event]:
        """What may have updated a weight, after the last pass. `label - guess` cannot have."""
        later = self.log[self.passes[-1][-1].total.time + 1 : self.end][:20_000]
        steps = {e for e in later if e.site.accumulates or any(e.sources) or "/" in e.site.text}
        return [e for e in later if e.op == "add" or (e.op == "sub" and e in steps)]

    def updates(self, old: float, new: float) -> Iterator[Event]:
        """Yield each addition that turned one weight into another, perhaps in several hops."""
        for n, event in enumerate(self.additions):
            columns = event.columns() if (places := event.find(new)) else []
            for a, b in dict.fromkeys(tuple(abs(c[at]) for c in columns) for at in places):
                for earlier in reversed(self.additions[max(n - 50, 0) : n]):
                    if abs(old) not in (a, b) and (found := earlier.find(a)):
                        a, b = (abs(column[found[0]]) for column in earlier.columns())
                if abs(old) in (a, b):
                    yield event

    @property
    def repeats(self) -> float:
        """How many times each row was seen."""
        return len(self.inputs(0)) / len(set(map(tuple, self.inputs(0))))

    @property
    def factors(self) -> list[float]:
        """A program's gradient may be a mean over the rows or the outputs, and may be doubled."""
        rows, units = len(self.nets(0)), len(self.layers[-1].weights)
        return list(dict.fromkeys(n / k for k in (1, 2) for n in (1, rows, rows * units, units)))

    def made(self, value: float, tolerance: float = 1e-6) -> tuple[Event, float] | None:
        """Find where the backward pass made a number, or its negative."""
        later = self.log[self.layers[-1].total.time + 1 : self.end][:5000]
        # A difference that nothing goes on to use may be there only to report the loss.
        for event in sorted(later, key=lambda event: event.op == "sub" and not event.partners):
            is_curve = event.op != "mul" and event.site.literal[0]  # such as 1 - output
            if not is_curve and (places := event.find(value, tolerance)):
                return event, flat(event.result)[places[0]]
        return None

    def made_scaled(self, value: float) -> tuple[Event, float] | None:
        """The same, for a number that may have been divided by any of the `factors`."""
        return next(filter(None, (self.made(value / k) for k in self.factors)), None)

    def multiplies_by(self, value: float, since: int) -> bool:
        """Is a number used in a product, between a time and the next step's first layer?"""
        products = filter(_is_product, self.log[since : self.end])
        return any(value in flat(operand) for event in products for operand in event.operands)

    def inputs(self, layer: int) -> Rows:
        return [row for chain in self.passes for row in chain[layer].inputs]

    def nets(self, layer: int) -> Rows:
        return [row for chain in self.passes for row in chain[layer].nets]


@dataclass(eq=False)
class Network:
    steps: list[Step]
    links: list[Link]
    updates: int  # how many changes of its weights were made by adding. 0 unless most of them were
    totals: set[int]  # the times of all its sums
    runs: int  # how many times it set out from fresh weights

    @property
    def has_settled(self) -> bool:
        first, last = self.steps[0], self.steps[-1]
        outlasts_a_batch = first is last or len(last.passes) > len(first.passes)
        return outlasts_a_batch and min(len(last.passes), last.repeats) > SETTLED


def find_networks(log: list[Event]) -> list[Network]:
    """Return everything that may be a network: the deepest first, and then the busiest."""
    found = list(_weighted_sums(log))[::-1]
    sides = [[sums for group in found for sums in group if sums.side == side] for side in (0, 1)]
    layers = sorted((s for side in sides for s in _merged(side)), key=lambda s: s.total.time)
    # A lone unit is taken as it came, since two visits to one row would look like two units.
    units = (s for side in sides for s in side if len(s.weights) == 1)
    chains = [(chain, fits) for chain, fits in _chains(layers) if fits or chain[0].weights[1:]]
    chains = [(chain, fits) for chain, fits in chains if len(chain[-1].weights) <= MOST_OUTPUTS]
    chains += [([s], []) for s in units if s.weights[0][2:] or not s.total.site.accumulates]
    families, networks, uses = defaultdict(list), [], Counter(sums.key for sums in layers)
    for chain, fits in chains:
        families[tuple(sums.key for sums in chain)].append((chain, fits))
    for keys, family in families.items():
        passes, all_fits = zip(*family)
        links = [link for fits in zip(*all_fits) for link in _best(fits)]
        # Layers that fit together on only some of their passes do so by chance.
        by_chance = links and any(2 * keys.count(k) * len(passes) <= uses[k] for k in keys)
        if len(links) == len(keys) - 1 and not by_chance:
            networks.append(_network(list(passes), links, log))
    # The backward pass is a chain of sums too, but it has no bends and learns nothing.
    networks = [n for n in networks if n.updates > 1 or "identity" not in dict(n.links)]
    networks = [network for network in networks if not _is_inside_out(network)]
    # Zeros fit anything, even from one backward pass round to the next forward pass.
    first = {sums.key: sums.total.time for sums in reversed(layers)}
    times = ([first.get(sums.key, 0) for sums in n.steps[0].layers] for n in networks)
    networks = [n for n, t in zip(networks, times) if n.updates or t == sorted(t)]
    return sorted(networks, key=lambda n: (-len(n.links), -n.updates))


def made_inputs(steps: list[Step]) -> list[Event]:
    """Return what worked out the first layer's inputs, if that was done while it trained."""
    passes = [chain[0] for step in steps for chain in step.passes]
    fed = (sums.fed_by for sums in passes)
    return [event for event in fed if event and event.time > passes[0].total.time]


def _is_inside_out(network: Network) -> bool:
    """Data are given and weights are updated. A product read the other way round has neither."""
    has_one_input = len(network.steps[0].layers[0].weights[0]) == 2  # as `mean + spread * noise`
    only_scales = has_one_input and "identity" in dict(network.links[:1])
    if not (only_scales or made_inputs(network.steps[:MOST_STEPS])):
        return False
    weights = [entries(step.layers[0].without_bias) for step in network.steps]
    added = [_all_added(step, *pair) for step, pair in zip(network.steps, pairwise(weights))]
    return added.count(True) <= added.count(False)


def _weighted_sums(log: list[Event]) -> Iterator[list[Sums]]:
    """Yield each complete sum of products, from the last to the first, read either way round."""
    inside: set[Event] = set()
    for total in reversed(log):
        if total in inside or not (total.op == "matmul" or _addends(total)):
            continue
        if _adds_a_target(total):
            continue
        products, added, bias = _terms(total, inside)
        dots = [product for product in products if product.op == "matmul"]
        inside.update(dots)
        if total.time + 3 > len(log):
            continue  # its bias may be still to come
        if len(dots) == 1:
            for other in (product for product in products if product.op == "mul"):
                added, bias = added + other.result, other.site.text
            yield list(_of_matrices(dots[0], total, added, bias))
        # `w[i] += rate * change` has the same form as the net input of a unit with one input.
        elif not dots and len(products) > total.site.target.endswith("]"):
            yield list(_of_numbers(products, total, added, bias))


def _terms(total: Event, inside: set[Event]) -> tuple[list[Event], Any, str]:
    """Return a sum's products, the rest of it, and that rest's name. Note its partial sums."""
    products, added, bias = [], 0.0, ""
    summed = set[Event | None]()  # in `sum(alpha * y * kernel ...)`, a product has three factors
    waiting: list[tuple[Event | None, Any, str]] = [(total, total.result, "")]
    while waiting:
        event, value, name = waiting.pop()
        if event and (_is_product(event) or (event.op == "mul" and event in summed)):
            products.append(event)
        # A partial sum is used once. A bias is a sum too, but it is used again and again.
        elif event and (event is total or len(event.partners) < 2) and _addends(event):
            inside.add(event)
            summed.update(event.sources if event.op == "sum" else [])
            waiting += reversed(_addends(event))
        elif size(value) <= size(total.result):
            added, bias = added + value, name or bias
    return products, added, bias


def _adds_a_target(total: Event) -> bool:
    """Autodiff adds -target in the very method that added the bias, called from another line."""
    net, other = [*total.sources, None][:2]
    if total.op != "add" or not net or net.site is not total.site or net.stack == total.stack:
        return False
    is_term = other and _is_product(other) and [-1.0] not in map(flat, other.operands)
    return not is_term and any(flat(_terms(net, set())[1]))


def _is_product(event: Event) -> bool:
    is_plain = not event.site.nested and not any(event.site.literal)
    return event.op == "matmul" or (event.op == "mul" and is_plain)


def _addends(event: Event) -> list[tuple[Event | None, Any, str]]:
    """Return each part of a sum: where it came from, its value, and its name if it is a bias."""
    site, parts = event.site, list(zip(event.sources, event.operands))
    if event.op in ("add", "sum"):
        names = [*site.operands, *site.operands[-1:] * len(parts)]
        if (site.accumulates or event.op == "sum") and (site.start or not any(flat(parts[0][1]))):
            names[0] = site.start  # a sum that starts from a plain 0 has no bias
        return [(*part, name) for part, name in zip(parts, names)]
    # `total - q` and `total > q` have a net input in them, if q is a threshold and not a target.
    for n in (1,) if event.op == "sub" else (1, 0) if event.op in ORDERINGS else ():
        if event.sources[1 - n] and not site.accumulates and site.thresholds[n]:
            return [(*parts[1 - n], ""), (None, -event.operands[n], site.operands[n])]
    return []


def _nets(total: Event) -> list[float]:
    return flat(total.result if total.op in SUMS else sum(value for _, value, _ in _addends(total)))


def _of_matrices(dot: Event, total: Event, added: Any, bias: str) -> Iterator[Sums]:
    a, b = dot.operands
    if max(a.ndim, b.ndim) > 2 or not size(a) * size(b):
        return
    left, right = a.reshape(-1, a.shape[-1]), b.T.reshape(-1, b.shape[0])
    if left.shape[1] != right.shape[1] or len(left) * len(right) != size(total.result):
        return
    nets, extra = _nets(total), flat(added, total.result)
    by_rows = [slice(n * len(right), (n + 1) * len(right)) for n in range(len(left))]
    by_columns = [slice(n, None, len(right)) for n in range(len(right))]
    for side, x, w, rows in (1, left, right, by_rows), (0, right, left, by_columns):
        if all(extra[row] == extra[rows[0]] for row in rows):
            weights = [[*unit, b] for unit, b in zip(w.tolist(), extra[rows[0]])]
            inputs = [[*row, 1.0] for row in x.tolist()]
            yield Sums(inputs, weights, [nets[row] for row in rows], dot, side, total, bias)


def _of_numbers(products: list[Event], total: Event, added: Any, bias: str) -> Iterator[Sums]:
    def stems(product: Event) -> list[str]:
        return [name.partition("[")[0].rstrip("0123456789") for name in product.site.operands]

    (first, second), pairs = stems(products[0]), []
    for product in products if size(total.result) < MOST_SPLIT else ():
        left, right = stems(product)  # `w[1]*x[1] + bias*w[2]` has both orders
        turned = (left == second or right == first) and left != first and right != second
        operands = product.operands[:: -1 if turned else 1]
        pairs.append([flat(operand, total.result) for operand in operands])
    for n, (z, b) in enumerate(zip(_nets(total), flat(added, total.result)) if pairs else ()):
        for side in 0, 1:
            x, w = ([pair[s][n] for pair in pairs] for s in (1 - side, side))
            yield Sums([[*x, 1.0]], [[*w, b]], [[z]], products[0], side, total, bias)


def _merged(found: list[Sums]) -> list[Sums]:
    """Join neighbours with the same inputs into a layer, and with the same weights into a batch."""
    for units in True, False, True:
        joined: list[Sums] = []
        for sums in found:
            last = joined[-1] if joined else None
            whole = sums.product.op == "matmul" and sums.weights[1:]
            made = sums.product.sources[sums.side]  # after an update, it is the same row again
            is_again = last and made and made.op in ("add", "sub") and made.time > last.total.time
            if last and units and not (whole or is_again) and last.inputs == sums.inputs:
                for row, more in zip(last.nets, sums.nets):
                    row += more
                last.weights += sums.weights
            elif last and not units and last.weights == sums.weights and last.key == sums.key:
                last.inputs += sums.inputs
                last.nets += map(list, sums.nets)
            else:
                nets, weights = list(map(list, sums.nets)), list(sums.weights)
                joined.append(replace(sums, inputs=list(sums.inputs), weights=weights, nets=nets))
            joined[-1].total = sums.total
        found = joined
    return found


def _chains(layers: list[Sums]) -> Iterator[Chain]:
    """Yield every run of layers in which each one feeds the next."""
    ending: list[list[Chain]] = []
    times = [sums.total.time for sums in layers]
    for n, sums in enumerate(layers):
        ending.append([([sums], [])])
        ends = n, bisect(times, sums.product.time)  # a batch, read the other way, is many sums
        nearby = {back for end in ends for back in range(max(end - LOOK_BACK, 0), min(end, n))}
        for back in sorted(nearby, reverse=True):
            before = layers[back]
            if ending[n][1:] and before.total.time < ending[n][1][0][-2].total.time:
                break
            near = before.total is not sums.total and (len(before.weights) > 1 or n - back <= 3)
            same_rows = len(before.inputs) == len(sums.inputs)
            if near and same_rows and (fits := dict(_links(before, sums))):
                ending[n] += [([*chain, sums], [*old, fits]) for chain, old in ending[back][:7]]
        yield from ending[n]


def _links(before: Sums, after: Sums) -> Iterator[tuple[Link, float]]:
    """A spare input is for a bias, and comes first or last. Yield each link with its error."""
    x = after.inputs[0]
    spare = len(x) - 1 - len(before.weights)
    for offset in range(spare + 1) if spare in (0, 1) else ():
        is_same = x[offset] == before.nets[0][0] != 0  # near 0, tanh is very like no curve at all
        for name, (curve, _) in CURVES.items() if not spare or abs(x[2 * offset - 2]) == 1 else ():
            if not before.weights[1:] and (name not in ("sigmoid", "tanh") or is_same):
                continue  # one number is too easily equal to another
            if abs(curve(before.nets[0][0]) - x[offset]) < ALIKE * (abs(x[offset]) + 1):
                rows = zip(before.nets[:20], after.inputs)
                pairs = (pair for nets, inputs in rows for pair in zip(nets, inputs[offset:]))
                if (error := max(abs(curve(z) - a) / (abs(a) + 1e-3) for z, a in pairs)) < ALIKE:
                    yield (name, offset), error


def _best(fits: tuple[dict[Link, float], ...]) -> list[Link]:
    always = [link for link in fits[0] if all(link in fit for fit in fits)]
    return sorted(always, key=lambda link: round(max(fit[link] for fit in fits), 12))[:1]


def _network(passes: list[list[Sums]], links: list[Link], log: list[Event]) -> Network:
    """Group the passes into steps, and keep to one run: a fresh start is no update."""
    alike = groupby(passes, lambda chain: [sums.weights for sums in chain])
    groups = [list(group) for _, group in islice(alike, 3 * MOST_STEPS)]
    ends = [group[0][0].product.time for group in groups[1:]]
    ends.append(len(log) if groups[-1][-1] is passes[-1] else groups[-1][-1][-1].total.time + 1)
    steps = [Step(group, log, end) for group, end in zip(groups, ends)]
    if (most := int(SETTLED * len(groups[-1]) / steps[-1].repeats) + SETTLED) < len(groups[-1]):
        steps[-1] = Step(groups[-1][:most], log, groups[-1][most][0].product.time)
    added = [_was_updated(step, after) for step, after in pairwise(steps)]
    updates = added.count(True) if added.count(True) > 2 * added.count(False) else 0
    runs = [list(run) for ok, run in groupby(range(len(added)), added.__getitem__) if ok]
    if updates:
        run = max(runs, key=lambda run: min(len(run), MOST_STEPS))
        steps = steps[run[0] : run[-1] + 2]
    return Network(steps, links, updates, {s.total.time for c in passes for s in c}, len(runs))


def _was_updated(step: Step, after: Step) -> bool | None:
    old, new = (s.layers[0].product.sources[s.layers[0].side] for s in (step, after))
    if old and old.op in ("add", "sub") and not new:  # they have been set afresh
        return None
    layers = zip(step.layers, after.layers)
    return any(_all_added(step, entries(a.weights), entries(b.weights)) for a, b in layers)


def _all_added(step: Step, old: list[float], new: list[float]) -> bool | None:
    """Were the first few changes made by adding? Return None if there is no change."""
    changes = list(islice(((a, b) for a, b in zip(old, new) if a != b), 3))
    return all(any(step.updates(a, b)) for a, b in changes) if changes else None
