"""The rows and targets of a backprop exercise, and how a fitted MLP scales them."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from minineuron.data.scaling import Standardizer
from minineuron.explain.layout import Block, Cells, Rounding, table_of
from minineuron.explain.quantities import Quantities, Quantity, derive, earlier, given
from minineuron.models.mlp import MLPClassifier, MLPRegressor
from minineuron.models.network import Network
from minineuron.support.checks import check_lengths, check_rows, check_vector, column_names, listed
from minineuron.support.text import some
from minineuron.vectors import Vector


@dataclass(frozen=True)
class Example:
    x: Quantities
    targets: Quantities
    scaling: list[Quantity] = field(default_factory=list)  # those of the above that were scaled
    target_scaler: Standardizer | None = None

    def about_scaling(self, show: Rounding) -> list[Block]:
        heading = "(value - mean)/standard deviation"
        lines: list[Cells] = [{"number": q.name, heading: show.worked(q)} for q in self.scaling]
        words = "The model standardises each number, as it did the rows that it was fitted on."
        return [words, table_of(lines)] if lines else []

    def answer(self, outputs: Quantities, show: Rounding) -> list[Block]:
        if not self.target_scaler:
            return []
        [restored] = self.target_scaler.unscale([[output.value for output in outputs]])
        return [f"In your own units, the output is {show.vector(restored)}."]


def examples_for(model: object, x: object, target: object) -> tuple[Network, list[Example]]:
    """Take one row and its target, or several rows and a target for each."""
    if not isinstance(model, (Network, MLPClassifier, MLPRegressor)):
        raise ValueError(f"{model!r:.60} is not a Network or an MLP. Give one of those first.")
    items = listed(x, "x")
    several = bool(items) and isinstance(items[0], Iterable)
    rows = check_rows(items, "x") if several else [check_vector(items, "x")]
    network = model if isinstance(model, Network) else model.network_
    scaler = target_scaler = None
    if not isinstance(model, Network):
        model.inputs_.check(len(rows[0]), column_names(x))
        scaler = model.inputs_.scaler
    if isinstance(model, MLPRegressor) and scaler:
        target_scaler = model.target_

    wanted: list[Vector] = [[] for _ in rows]
    network.check_inputs(rows)
    if target is not None:
        each = listed(target, "target") if several and _is_list(target) else [target]
        check_lengths(rows, each, ("x", "target"))
        wanted = [_targets(model, item) for item in each]
        network.check_batch(rows, wanted)

    examples = []
    for number, (row, targets) in enumerate(zip(rows, wanted), start=1):
        tag = f"row {number} " * several
        inputs, goal = (
            _scaled(f"{tag}x", row, scaler),
            _scaled(f"{tag}target", targets, target_scaler),
        )
        scaling = [quantity for quantity in (*inputs, *goal) if quantity.inputs]
        examples.append(Example(inputs, goal, scaling, target_scaler))
    return network, examples


def _is_list(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str)


def _targets(model: Network | MLPClassifier | MLPRegressor, target: object) -> Vector:
    """A classifier takes a label, which is turned into the outputs that it calls for."""
    items = listed(target, "target") if _is_list(target) else [target]
    if not isinstance(model, MLPClassifier) or len(items) != 1:
        return check_vector(items, "target")
    matches = [label for label in model.classes_ if label == items[0]]
    if not matches:
        raise ValueError(
            f"The target is {items[0]!r}, but the model's classes are "
            f"{some(map(repr, model.classes_))}. Give one of those."
        )
    return model.targets(matches)[0]


def _scaled(stem: str, values: Vector, scaler: Standardizer | None) -> list[Quantity]:
    if not scaler:
        return list(map(given, values))
    return [
        derive(
            f"{stem}{n}",
            "scaling",
            lambda x, mean, deviation: Standardizer([mean], [deviation]).scale([[x]])[0][0],
            "({x} - {mean})/{deviation}".format,
            x=given(value),
            mean=earlier(mean),
            deviation=earlier(deviation),
        )
        for n, (value, mean, deviation) in enumerate(zip(values, scaler.means, scaler.spreads), 1)
    ]
