"""Recognising networks in the log, by what they compute and not by what anything is called.

A sum of products may be a unit's net input. Sums over the same inputs make a layer, and a layer
whose inputs are a function of another's sums comes after it. The same lines, run again and again,
are one network. Its updates are the differences between the weights of one pass and the next.
"""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby, islice, pairwise
from typing import Any

from minineuron.activations import DERIVATIVES, FUNCTIONS
from minineuron.practice.scripts.instrument import Site
from minineuron.practice.scripts.recorder import Event, flat, size

Rows = list[list[float]]
Link = tuple[str, int]  # a hidden layer's activation, and where it starts in the next one's inputs
LOOK_BACK = 10  # other sums may come between one layer and the next
MOST_STEPS = 14
SUMS = ("add", "sum", "net")
ALIKE = 1e-4  # allows for float32, and for an e of 2.71828

CURVES: dict[str, Callable[[float], float]] = {n: f for n, f in FUNCTIONS.items() if n != "step"}
SLOPES: dict[str, Callable[[float], float]] = {n: f for n, f in DERIVATIVES.items() if n != "step"}
CURVES |= {"identity": CURVES.pop("identity"), "relu": CURVES.pop("relu")}  # the last resorts
for leak in (0.001, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3):
    CURVES[f"leaky relu ({leak})"] = partial(lambda leak, z: max(z, leak * z), leak)
    SLOPES[f"leaky relu ({leak})"] = partial(lambda leak, a: 1.0 if a > 0 else leak, leak)


@dataclass(eq=False)
class Sums:
    """A layer at work: nets[row][unit] = inputs[row] . weights[unit]. The bias is a last weight."""

    inputs: Rows
    weights: Rows
    nets: Rows
    product: Event  # the first multiplication
    side: int  # which of its operands is the weights
    time: int
    bias: str  # its name, if there is one

    @property
    def key(self) -> tuple[object, ...]:
        shape = len(self.weights), len(self.weights[0])
        return self.product.site, self.product.stack, shape, self.side


@dataclass(frozen=True, eq=False)
class Step:
    """The passes that were made with one set of weights, up to the time `end`."""

    passes: list[list[Sums]]
    end: int

    @property
    def layers(self) -> list[Sums]:
        return self.passes[0]

    def inputs(self, layer: int) -> Rows:
        return [row for chain in self.passes for row in chain[layer].inputs]

    def nets(self, layer: int) -> Rows:
        return [row for chain in self.passes for row in chain[layer].nets]


@dataclass(frozen=True, eq=False)
class Network:
    steps: list[Step]
    links: list[Link]
    updates: int  # how many of its changes were made by adding to the old weights
    learns: bool  # nearly all of them were
    times: list[int]  # of all its sums

    @property
    def product(self) -> Event:
        return self.steps[0].layers[0].product


class Log:
    def __init__(self, events: list[Event]) -> None:
        self.events = events
        self.first_sites: dict[str, Site] = {}  # each stands for the others that are written alike
        self.totals: dict[float | None, list[Event]] = defaultdict(list)  # arrays are under None
        for event in events:
            may_update = event.site.accumulates or any(event.sources)  # unlike `label - guess`
            if event.op == "add" or (event.op == "sub" and may_update):
                is_array = hasattr(event.result, "shape")
                self.totals[None if is_array else abs(event.result)].append(event)

    def update(self, old: float, new: float, step: Step, hops: int = 2) -> Event | None:
        """Return the addition that turned one weight into another, after a step's last pass."""
        for events in self.totals.get(abs(new), []), self.totals[None]:
            window = step.passes[-1][-1].time + 1, step.end
            first, last = (bisect_left(events, time, key=lambda e: e.time) for time in window)
            for event in events[first:last][:200]:
                found = abs(event.result) == abs(new)  # a threshold is a bias with the other sign
                if found.any() if hasattr(found, "any") else found:
                    a, b = (abs(part[flat(found).index(True)]) for part in event.columns())
                    may_hop = hops > 1 and a != abs(new)
                    if abs(old) in (a, b) or (may_hop and self.update(old, a, step, 1)):
                        return event
        return None


def find_networks(log: Log) -> list[Network]:
    """Return everything that may be a network: the deepest first, and then the busiest."""
    found = list(_weighted_sums(log.events))[::-1]
    sides = [[sums for group in found for sums in group if sums.side == side] for side in (0, 1)]
    layers = sorted((sums for side in sides for sums in _merged(side)), key=lambda sums: sums.time)
    families: dict[object, list[tuple[list[Sums], list[dict[Link, float]]]]] = defaultdict(list)
    for sums in (sums for side in sides for sums in side if len(sums.weights) == 1):
        # A lone unit is taken as it came, since two visits to one row would look like two units.
        if len(sums.weights[0]) > 2 or not log.events[sums.time].site.accumulates:
            families[sums.key,].append(([sums], []))
    for chain, fits in _chains(layers):
        if len(chain) > 1 or len(chain[0].weights) > 1:
            families[tuple(sums.key for sums in chain)].append((chain, fits))
    networks, uses = [], Counter(sums.key for sums in layers)
    for family in families.values():
        links = [link for column in zip(*(fits for _, fits in family)) for link in _best(column)]
        chain = family[0][0]
        by_chance = links and 2 * len(chain) * len(family) <= max(uses[sums.key] for sums in chain)
        if len(links) == len(chain) - 1 and not by_chance:
            networks.append(_network([chain for chain, _ in family], links, log))
    # The backward pass is a chain of sums too, but it has no bends and learns nothing.
    networks = [n for n in networks if n.updates > 1 or "identity" not in dict(n.links)]
    networks.sort(key=lambda n: (-len(n.links), not n.learns, -n.updates, n.steps[-1].end))
    return networks


def _weighted_sums(events: list[Event]) -> Iterator[list[Sums]]:
    """Yield each complete sum of products, from the last to the first, read either way round."""
    inside: set[Event] = set()
    for root in reversed(events):
        if root in inside or root.op not in (*SUMS, "matmul"):
            continue
        products, added, bias = [], 0.0, ""
        waiting: list[tuple[Event | None, Any, str]] = [(root, root.result, "")]
        while waiting:
            event, value, name = waiting.pop()
            if event and _is_product(event):
                products.append(event)
            # A partial sum is used once. A bias is a sum too, but it is used again and again.
            elif event and event.op in SUMS and (event is root or len(event.partners) < 2):
                inside.add(event)
                waiting += reversed(list(_addends(event)))
            elif size(value) <= size(root.result):
                added, bias = added + value, name or bias
        dots = [product for product in products if product.op == "matmul"]
        inside.update(dots)
        if root.time + 3 > len(events):
            continue  # its bias may be still to come
        if len(dots) == 1:
            for other in (product for product in products if product.op == "mul"):
                added, bias = added + other.result, other.site.text
            yield list(_of_matrices(dots[0], root, added, bias))
        # `w[i] += rate * change` has the same form as the net input of a unit with one input.
        elif len(products) > 1 or (products and not root.site.target.endswith("]")):
            yield list(_of_numbers(products, root, added, bias)) if not dots else []


def _is_product(event: Event) -> bool:
    is_plain = not event.site.nested and not any(event.site.literal)
    return event.op == "matmul" or (event.op == "mul" and is_plain)


def _addends(event: Event) -> Iterator[tuple[Event | None, Any, str]]:
    site = event.site
    for n, (source, value) in enumerate(zip(event.sources, event.operands)):
        starts_empty = n == 0 and (site.accumulates or event.op == "sum") and not any(flat(value))
        name = "" if starts_empty else site.operands[min(n, len(site.operands) - 1)]
        yield source, -value if n and event.op == "net" else value, name


def _of_matrices(dot: Event, root: Event, added: Any, bias: str) -> Iterator[Sums]:
    a, b = dot.operands
    if max(a.ndim, b.ndim) > 2 or not size(a) * size(b):
        return
    left, right = a.reshape(-1, a.shape[-1]), b.T.reshape(-1, b.shape[0])
    if left.shape[1] != right.shape[1] or len(left) * len(right) != size(root.result):
        return
    nets, extra = (flat(part, root.result) for part in (root.result, added))
    for side, x, w in (1, left, right), (0, right, left):
        rows = [
            slice(n * len(w), (n + 1) * len(w)) if side else slice(n, None, len(x))
            for n in range(len(x))
        ]
        if all(extra[row] == extra[rows[0]] for row in rows):
            weights = [[*unit, b] for unit, b in zip(w.tolist(), extra[rows[0]])]
            inputs = [[*row, 1.0] for row in x.tolist()]
            yield Sums(inputs, weights, [nets[row] for row in rows], dot, side, root.time, bias)


def _of_numbers(products: list[Event], root: Event, added: Any, bias: str) -> Iterator[Sums]:
    def stems(product: Event) -> list[str]:
        return [name.partition("[")[0].rstrip("0123456789") for name in product.site.operands]

    (first, second), pairs = stems(products[0]), []
    for product in products if size(root.result) < 2_000 else ():
        left, right = stems(product)  # `w[1]*x[1] + bias*w[2]` has both orders
        turned = (left == second or right == first) and left != first and right != second
        pairs.append([flat(part, root.result) for part in product.operands[:: -1 if turned else 1]])
    for n, (z, b) in enumerate(zip(flat(root.result), flat(added, root.result)) if pairs else ()):
        for side in 0, 1:
            x, w = ([pair[s][n] for pair in pairs] for s in (1 - side, side))
            yield Sums([[*x, 1.0]], [[*w, b]], [[z]], products[0], side, root.time, bias)


def _merged(found: list[Sums]) -> list[Sums]:
    """Join neighbours with the same inputs into a layer, and with the same weights into a batch."""
    for units in True, False, True:
        joined: list[Sums] = []
        for sums in found:
            last = joined[-1] if joined else None
            whole = sums.product.op == "matmul" and sums.weights[1:]
            if last and units and not whole and last.inputs == sums.inputs:
                last.nets = [a + b for a, b in zip(last.nets, sums.nets)]
                last.weights = last.weights + sums.weights
            elif last and not units and last.weights == sums.weights and last.key == sums.key:
                last.inputs += sums.inputs
                last.nets += sums.nets
            else:
                joined.append(replace(sums, inputs=list(sums.inputs), nets=list(sums.nets)))
            joined[-1].time = sums.time
        found = joined
    return found


def _chains(layers: list[Sums]) -> Iterator[tuple[list[Sums], list[dict[Link, float]]]]:
    """Yield every run of layers in which each one feeds the next."""
    ending: list[list[tuple[list[Sums], list[dict[Link, float]]]]] = []
    for n, sums in enumerate(layers):
        ending.append([([sums], [])])
        for back in reversed(range(max(n - LOOK_BACK, 0), n)):
            before = layers[back]
            if ending[n][1:] and before.time < ending[n][1][0][-2].time:
                break
            near = before.time < sums.time and (len(before.weights) > 1 or n - back <= 3)
            same_rows = len(before.inputs) == len(sums.inputs)
            if near and same_rows and (fits := dict(_links(before, sums))):
                ending[n] += [([*chain, sums], [*old, fits]) for chain, old in ending[back][:7]]
        yield from ending[n]


def _links(before: Sums, after: Sums) -> Iterator[tuple[Link, float]]:
    """A spare input is for a bias, and comes first or last. Yield each link with its error."""
    x = after.inputs[0]
    spare = len(x) - 1 - len(before.weights)
    for offset in range(spare + 1) if spare in (0, 1) else ():
        for name, curve in CURVES.items() if not spare or abs(x[2 * offset - 2]) == 1 else ():
            if not before.weights[1:] and name not in ("sigmoid", "tanh"):
                continue  # one number is too easily equal to another
            if abs(curve(before.nets[0][0]) - x[offset]) < ALIKE * (abs(x[offset]) + 1):
                rows = zip(before.nets[:20], after.inputs)
                pairs = (pair for nets, inputs in rows for pair in zip(nets, inputs[offset:]))
                if (error := max(abs(curve(z) - a) / (abs(a) + 1e-3) for z, a in pairs)) < ALIKE:
                    yield (name, offset), error


def _best(fits: tuple[dict[Link, float], ...]) -> list[Link]:
    always = [link for link in fits[0] if all(link in fit for fit in fits)]
    return sorted(always, key=lambda link: round(max(fit[link] for fit in fits), 12))[:1]


def _network(passes: list[list[Sums]], links: list[Link], log: Log) -> Network:
    """Group the passes into steps, and keep to one run: a fresh start is no update."""
    alike = groupby(passes, lambda chain: [sums.weights for sums in chain])
    groups = [list(group) for _, group in islice(alike, 3 * MOST_STEPS)]
    ends = [group[0][0].product.time for group in groups[1:]]
    ends.append(len(log.events) if groups[-1][-1] is passes[-1] else groups[-1][-1][-1].time + 1)
    steps, added = list(map(Step, groups, ends)), [False] * (len(groups) - 1)
    for n, (step, after) in enumerate(pairwise(steps)):
        added[n] = (n < 4 or any(added)) and _was_updated(step, after, log)
    if learns := 3 * sum(added) > 2 * len(added):
        runs = [list(run) for ok, run in groupby(range(len(added)), added.__getitem__) if ok]
        run = max(runs, key=lambda run: min(len(run), MOST_STEPS))
        steps = steps[run[0] : run[-1] + 2]
    times = [sums.time for chain in passes for sums in chain]
    return Network(steps, links, sum(added), learns, times)


def _was_updated(step: Step, after: Step, log: Log) -> bool:
    old, new = (s.layers[0].product.sources[s.layers[0].side] for s in (step, after))
    if old and old.op in ("add", "sub") and not new:  # they have been set afresh
        return False
    for before, now in zip(step.layers, after.layers):
        pairs = (pair for rows in zip(before.weights, now.weights) for pair in zip(*rows))
        changes = list(islice(((a, b) for a, b in pairs if a != b), 3))
        if changes and all(log.update(a, b, step) for a, b in changes):
            return True
    return False
