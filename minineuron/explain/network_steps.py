"""One step of backpropagation, as quantities: from the scaling of a row to the new weights."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial

from minineuron import backprop, descent
from minineuron.activations import Activation, softmax
from minineuron.data.scaling import Standardizer
from minineuron.explain.quantities import (
    Quantities,
    Quantity,
    derive,
    earlier,
    given,
    products,
    total,
)
from minineuron.explain.unit_steps import SLOPES, Unit, output, term
from minineuron.losses import Loss
from minineuron.models.mlp import MLPClassifier, MLPRegressor
from minineuron.models.network import Network
from minineuron.support import checks
from minineuron.vectors import Vector

Model = Network | MLPClassifier | MLPRegressor
Layers = list[list[Unit]]
Example = tuple[list[Quantity], list[Quantity]]  # a row and its targets


@dataclass(frozen=True)
class Recipe:
    """What stays the same from step to step. `names` has the inputs', then each layer's units'."""

    names: list[list[str]]
    activations: list[Activation]
    loss: Loss
    rate: Quantity
    momentum: Quantity
    sign: float  # of a delta: +1 for output - target, and -1 for target - output
    batch: bool

    @property
    def by_gradient(self) -> bool:
        """Books write either a gradient, which is subtracted, or a change, which is added."""
        return self.sign > 0 and not self.momentum.value

    def labelled(self, n: int, index: int, unit: Unit) -> Iterable[tuple[str, Quantity]]:
        """Pair each number that this unit of layer n learns with its name."""
        name = self.names[n + 1][index]
        labels = [*(f"{source} to {name}" for source in self.names[n]), f"{unit.noun} of {name}"]
        return zip(labels, unit.learned())


class Pass:
    """One row's way forward, and back if `backward` is called. Lists go by layer, then by unit."""

    def __init__(
        self, recipe: Recipe, tag: str, layers: Layers, x: Quantities, targets: Quantities
    ):
        self.recipe, self.tag, self.layers, self.targets = recipe, tag, layers, targets
        self.scaled = [quantity for quantity in (*x, *targets) if quantity.inputs]
        self.quantities = list(self.scaled)  # in the order of working
        self.net_inputs: list[Quantities] = []
        self.outputs = [x]
        self.deltas: list[Quantities] = []
        self.terms: dict[str, Quantity] = {}  # this row's gradient, or change, for each weight
        for n in range(len(layers)):
            self._forward(n)
        self.loss = self._loss() if targets else None

    def backward(self, last_changes: Mapping[str, Quantity]) -> None:
        for n in reversed(range(len(self.layers))):
            delta = self._hidden_delta if self.deltas else self._output_delta
            self.deltas.insert(0, [delta(n, unit) for unit in range(len(self.layers[n]))])
            self.quantities += self.deltas[0]
            for index, unit in enumerate(self.layers[n]):
                inputs = [*self.outputs[n], given(unit.sign)]
                for (label, old), x in zip(self.recipe.labelled(n, index, unit), inputs):
                    found = self._term(label, self.deltas[0][index], x, last_changes.get(label))
                    self.terms[label] = replace(found, on_a_weight=old is not unit.bias)

    def _name(self, layer: int, unit: int, noun: str) -> str:
        return f"{self.tag}{self.recipe.names[layer + 1][unit]} {noun}"

    def _forward(self, n: int) -> None:
        activation, hidden, nets = self.recipe.activations[n], n + 1 < len(self.layers), []
        for index, unit in enumerate(self.layers[n]):
            score = unit.score(self._name(n, index, "net input"), self.outputs[n])
            nets.append(replace(score, role="net input", layer=n + 1, hidden=hidden))
        names = [self._name(n, unit, "output") for unit in range(len(nets))]
        if activation == "softmax":
            outputs = [_softmax(name, nets, unit) for unit, name in enumerate(names)]
            self.quantities += nets + outputs
        else:
            outputs = [output(name, net, activation) for name, net in zip(names, nets)]
            self.quantities += [quantity for pair in zip(nets, outputs) for quantity in pair]
        self.net_inputs.append(nets)
        self.outputs.append(outputs)

    def _loss(self) -> Quantity:
        last, kind = self.recipe.activations[-1], self.recipe.loss
        whole, each = "{}", "({0} - {1})^2/2" if kind == "squared_error" else "({0} - {1})^2"
        if kind == "cross_entropy":
            whole, each = "-({})", "{1}*ln({0})"
            if last == "sigmoid":
                each += " + (1 - {1})*ln(1 - {0})"
        loss = derive(
            f"{self.tag}loss",
            "loss",
            lambda nets, outputs, targets: backprop.mean_loss(
                [nets], [outputs], [targets], last, kind
            ),
            lambda nets, outputs, targets: whole.format(
                " + ".join(map(each.format, outputs, targets))
            ),
            nets=self.net_inputs[-1],
            outputs=self.outputs[-1],
            targets=self.targets,
        )
        self.quantities.append(replace(loss, loss=kind))
        return self.quantities[-1]

    def _output_delta(self, n: int, unit: int) -> Quantity:
        last, kind, sign = self.recipe.activations[n], self.recipe.loss, self.recipe.sign
        formula = "({output} - {target})" if sign > 0 else "({target} - {output})"
        if kind == "sum_of_squares":
            formula = f"2*{formula}"
        if kind != "cross_entropy":
            formula += f" * {SLOPES[last]}"

        def rule(output: float, target: float) -> float:
            return sign * backprop.output_deltas([[output]], [[target]], last, kind)[0][0]

        name, a, t = self._name(n, unit, "delta"), self.outputs[-1][unit], self.targets[unit]
        delta = derive(name, "output delta", rule, formula, output=a, target=t)
        return replace(delta, loss=kind)

    def _hidden_delta(self, n: int, unit: int) -> Quantity:
        activation = self.recipe.activations[n]
        return derive(
            self._name(n, unit, "delta"),
            "hidden delta",
            lambda weights, deltas, output: backprop.hidden_deltas(
                [deltas], [[weight] for weight in weights], [[output]], activation
            )[0][0],
            lambda weights, deltas, output: (
                f"({products(weights, deltas)}) * {SLOPES[activation].format(output=output)}"
            ),
            weights=[fed.weights[unit] for fed in self.layers[n + 1]],
            deltas=self.deltas[0],
            output=self.outputs[n + 1][unit],
        )

    def _term(self, label: str, delta: Quantity, x: Quantity, last: Quantity | None) -> Quantity:
        sign, rate, momentum = self.recipe.sign, self.recipe.rate, self.recipe.momentum

        def gradient(delta: float, x: float) -> float:
            return backprop.gradient([[sign * delta]], [[x]]).weights[0][0]

        def change(rate: float, delta: float, x: float, momentum: float, last: float) -> float:
            downhill = descent.descend([0.0], [gradient(delta, x)], rate)
            return descent.momentum([last], downhill, momentum)[0]

        if self.recipe.by_gradient:
            name = f"{self.tag}gradient for {label}"
            return derive(name, "gradient", gradient, "{delta}*{x}", delta=delta, x=x)
        formula = "-{rate}*{delta}*{x}" if sign > 0 else "{rate}*{delta}*{x}"
        if momentum.value and not self.recipe.batch:
            formula += " + {momentum}*{last}"
        name, inputs = f"{self.tag}change in {label}", {"rate": rate, "delta": delta, "x": x}
        last = last or given(0.0)
        return derive(name, "change", change, formula, **inputs, momentum=momentum, last=last)


class BackpropStep:
    """A pass for each row, and then the update if `learn` is called. Only a batch has several."""

    def __init__(self, recipe: Recipe, tag: str, layers: Layers, examples: list[Example]):
        self.recipe, self.tag, self.before, self.after = recipe, tag, layers, list(layers)
        self.passes = [
            Pass(recipe, f"{tag}row {n} " if recipe.batch else tag, layers, *example)
            for n, example in enumerate(examples, start=1)
        ]
        self.updates: dict[str, tuple[Quantity, Quantity, Quantity]] = {}  # old, its step, new

    def quantities(self) -> Iterator[Quantity]:
        yield from (quantity for row in self.passes for quantity in row.quantities)
        for _, step, new in self.updates.values():
            yield from [*step.parts(), step, new] if self.recipe.batch else [step, new]

    def learn(self, last_changes: Mapping[str, Quantity]) -> None:
        """Work out all the deltas, and only then update, each time from the last layer back."""
        for row in self.passes:  # a batch adds its momentum once, to the sum
            row.backward({} if self.recipe.batch else last_changes)
        for n, units in reversed(list(enumerate(self.before))):
            self.after[n] = []
            for index, unit in enumerate(units):
                pairs = self.recipe.labelled(n, index, unit)
                new = [self._update(label, old, last_changes.get(label)) for label, old in pairs]
                bias = new.pop() if unit.learn_bias else unit.bias
                self.after[n].append(replace(unit, weights=new, bias=bias))

    def _update(self, label: str, old: Quantity, last: Quantity | None) -> Quantity:
        def descend(old: float, rate: float, gradient: float) -> float:
            return descent.descend([old], [gradient], rate)[0]

        recipe, terms = self.recipe, [row.terms[label] for row in self.passes]
        if recipe.batch and recipe.momentum.value and last:
            terms.append(term(f"{self.tag}momentum for {label}", recipe.momentum, last))
        step = total(f"{self.tag}sum for {label}", terms) if recipe.batch else terms[0]
        role, rate = "weight" if terms[0].on_a_weight else "bias", recipe.rate
        named = partial(derive, f"{self.tag}new {label}", role)
        if recipe.by_gradient:
            new = named(descend, "{old} - {rate}*{gradient}", old=old, rate=rate, gradient=step)
        else:
            new = named(lambda old, change: old + change, "{old} + {change}", old=old, change=step)
        self.updates[label] = old, step, new
        return new


def _softmax(name: str, net_inputs: Quantities, unit: int) -> Quantity:
    return derive(
        name,
        "softmax",
        lambda nets: softmax(nets)[unit],
        lambda nets: f"exp({nets[unit]})/({' + '.join(map('exp({})'.format, nets))})",
        nets=net_inputs,
    )


def examples_for(
    model: Model, network: Network, x: object, target: object
) -> tuple[list[Example], MLPRegressor | None]:
    """Take a row and its target, or several of each. Also return any regressor that scales them."""
    items = checks.listed(x, "x")
    several = bool(items) and isinstance(items[0], Iterable)
    rows = checks.check_rows(items, "x") if several else [checks.check_vector(items, "x")]
    scaler = None
    if not isinstance(model, Network):
        model.inputs_.check(len(rows[0]), checks.column_names(x))
        scaler = model.inputs_.scaler
    regressor = model if isinstance(model, MLPRegressor) and scaler else None
    wanted: list[Vector] = [[] for _ in network.check_inputs(rows)]
    if target is not None:
        each = _as_list(target) if several else [target]
        checks.check_lengths(rows, each, ("x", "target"))
        wanted = [_targets(model, _as_list(item)) for item in each]
        network.check_batch(rows, wanted)
    examples, units = [], regressor.target_ if regressor else None
    for n, (row, targets) in enumerate(zip(rows, wanted), start=1):
        tag = f"row {n} " if several else ""
        inputs = _scaled(f"{tag}x", row, scaler)
        line = regressor.trend([[q.value for q in inputs]])[0] if regressor else ()
        examples.append((inputs, _scaled(f"{tag}target", targets, units, line)))
    return examples, regressor


def _as_list(target: object) -> list[object]:
    is_list = isinstance(target, Iterable) and not isinstance(target, str)
    return checks.listed(target, "target") if is_list else [target]


def _targets(model: Model, items: list[object]) -> Vector:
    """A classifier takes a label, which is turned into the outputs that it calls for."""
    if not isinstance(model, MLPClassifier) or len(items) != 1:
        return checks.check_vector(items, "target")
    if items[0] not in model.labels:
        raise ValueError(f"The target is {items[0]!r}. Give one of {model.labels!r:.200}.")
    return model.targets(items)[0]


def _scaled(
    stem: str, values: Vector, scaler: Standardizer | None, line: Vector = ()
) -> list[Quantity]:
    """Standardise some values, and subtract what a regressor's `line` already gives for them."""
    if not scaler:
        return list(map(given, values))

    def rule(x: float, mean: float, spread: float, line: float) -> float:
        return Standardizer([mean], [spread]).scale([[x]])[0][0] - line

    formula, found = "({x} - {mean})/{spread}", []
    if any(line):
        formula += " - {line}"
    for n, value in enumerate(values):
        inputs = {"mean": earlier(scaler.means[n]), "spread": earlier(scaler.spreads[n])}
        inputs |= {"x": given(value), "line": earlier(line[n] if line else 0.0)}
        found.append(derive(f"{stem}{n + 1}", "scaling", rule, formula, **inputs))
    return found
