"""A Hopfield network's recall: its weights, each unit's net input, and the energy."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import combinations

from minineuron import hopfield as chapter
from minineuron.explain import layout
from minineuron.explain.layout import Block, Cells, Ends, Heading, Rounding, Working
from minineuron.explain.quantities import Quantity, derive, earlier, given, products
from minineuron.models.hopfield import Hopfield
from minineuron.models.shared.training import Visit, visits
from minineuron.rounding import dot_on_paper
from minineuron.support import text
from minineuron.support.checks import Numbers, Rows, check_rows, check_vector
from minineuron.vectors import Vector, transpose

MOST_UNITS_SHOWN = 16
STORAGE = {
    "hebb": "The weight w(1 2) between units 1 and 2 is the sum, over the patterns, of their "
    "product as -1/+1, and so for each pair. No unit has a weight to itself.",
    "projection": "The weights come from the projection rule.",
}


def hopfield(
    model: Hopfield,
    cue: Numbers,
    limit: int | None = 30,
    *,
    patterns: Rows | None = None,
    every_row: bool = True,
    digits: int | None = None,
) -> Working:
    """Work through `model.recall(cue)`. Without `every_row`, show only the units that flip.

    Give the `patterns`, and a copy of the model stores them first.
    """
    layout.check_model(model, Hopfield)
    stored = [] if patterns is None else check_rows(patterns, "patterns")
    fitted = replace(model).fit(stored) if stored else model
    values, show, off = check_vector(cue, "The cue"), Rounding(digits), fitted.off_state()
    start, written_off = fitted.read(values)
    weights, units = fitted.weights_, range(len(start))
    signs = [[given(1.0 if value > 0 else -1.0) for value in unit] for unit in zip(*stored)]

    @cache
    def weight(i: int, j: int) -> Quantity:
        if i > j:
            return weight(j, i)
        if not stored or fitted.rule != "hebb":
            return earlier(weights[i][j])
        name, a, b = f"w({i + 1} {j + 1})", signs[i], signs[j]
        return derive(name, "connection", _hebb, lambda a, b: products(a, b), a=a, b=b)

    def visit(tag: str, unit: int, state: list[Quantity]) -> tuple[Quantity, Quantity]:
        others = [other for other in units if other != unit]
        net = derive(
            f"{tag} net input",
            "net input",
            lambda weights, x: dot_on_paper(weights, x),
            lambda weights, x: products(weights, x) or "0",
            weights=[weight(unit, other) for other in others],
            x=[state[other] for other in others],
        )
        return net, derive(
            f"{tag} new state",
            "state",
            lambda net_input, old: chapter.next_state(net_input, old, off),
            f"1 if {{net_input}} > 0 else {off} if {{net_input}} < 0 else {{old}}",
            net_input=net,
            old=state[unit],
        )

    @cache
    def energy(*state: float) -> str:
        return show.result(chapter.energy(weights, state))

    def lines(_: int, event: Visit[Vector]) -> list[Cells]:
        sweep, unit, before, after = event.epoch, event.index, event.before, event.after
        net, new = visit("", unit, list(map(given, before)))
        line: Cells = {"sweep": sweep, "unit": unit + 1, "net input = sum of w*s": show.worked(net)}
        line["unit is"] = f"{'still' if new.value == before[unit] else 'now'} {new.value:g}"
        return [line | {"state": text.vector(after), "energy": energy(*after)}]

    def quantities() -> Iterator[Quantity]:
        layout.within_reason(len(units) ** 2 // 2)
        state, pairs = list(map(given, start)), [weight(*pair) for pair in combinations(units, 2)]
        yield from [*(pair for pair in pairs if pair.inputs), _energy("first energy", pairs, state)]
        for event in visits(fitted.recall_events(values)):
            unit = event.index
            net, state[unit] = visit(f"sweep {event.epoch} unit {unit + 1}", unit, state)
            yield from (net, state[unit])
        yield _energy("last energy", pairs, state)

    def question() -> list[Block]:
        return [
            f"Store these patterns in a Hopfield network of {len(units)} units. {storage}",
            layout.numbered("pattern", {"states": stored}),
            f"Recall from the cue s = {text.vector(values)}, until a whole sweep changes nothing. "
            f"{recall} A sheet lists the visits in order. Give the first energy and the last.",
        ]

    ends = Ends(visits(fitted.recall_events(values, every_row)), limit)
    state = ends.last.after if ends.total else start

    shown, storage = units[:MOST_UNITS_SHOWN], STORAGE[fitted.rule]
    stores = f" They store {text.some(map(text.vector, stored), 6)}." if stored else ""
    part = f" These are the weights of the first {len(shown)}:" if shown != units else ""
    order = "a new random order each sweep"
    if fitted.order is not None:
        order = f"the order {text.some((int(unit) + 1 for unit in fitted.order), 20)}"
    recall = (
        f"Units are visited one at a time, in {order}. A unit becomes 1 if its net input is above "
        f"0, becomes {off} if it is below, and stays as it is at 0. The energy is -1/2 * sum of "
        "w*s*s over the whole matrix of weights."
    )
    if written_off != off and min(values) < 1:
        recall += f" The cue's {written_off} counts as {off}."
    blocks: list[Block] = [
        Heading("The Hopfield network"),
        f"{text.count(len(units), 'unit')}, numbered from 1.{stores} {storage}{part}",
        layout.matrix("w", shown, lambda i, j: show.term(earlier(weights[i][j]))),
        f"{recall} Start from s = {text.vector(start)}, whose energy is {energy(*start)}.",
        *(ends.table(lines, "visits") if ends.total else []),
        "A whole sweep changed nothing, so it ends at "
        f"{text.vector([1 if value > 0 else written_off for value in state])}.",
    ]
    return Working(blocks, quantities, question)


def _hebb(a: Vector, b: Vector) -> float:
    return chapter.hebb(transpose([a, b]))[0][1]


def _energy(name: str, weights: list[Quantity], state: list[Quantity]) -> Quantity:
    """`weights` has each pair of units once, which is what the half in the energy is for."""
    pairs = list(combinations(range(len(state)), 2))

    def rule(weights: Vector, state: Vector) -> float:
        each = zip(weights, pairs)
        return sum(chapter.energy([[0, w], [w, 0]], [state[i], state[j]]) for w, (i, j) in each)

    def formula(weights: list[str], state: list[str]) -> str:
        return f"-({products(weights, (state[i] for i, _ in pairs), (state[j] for _, j in pairs))})"

    return derive(name, "energy", rule, formula, weights=weights, state=list(state))
