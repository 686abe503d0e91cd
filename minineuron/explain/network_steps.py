"""One step of backpropagation on one row, as quantities: from its scaling to the new weights."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from minineuron import backprop, descent
from minineuron.activations import Activation, softmax
from minineuron.data.scaling import Standardizer
from minineuron.explain.quantities import Quantities, Quantity, derive, earlier, given, products
from minineuron.explain.unit_steps import SLOPES, Unit, output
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

    @property
    def by_gradient(self) -> bool:
        """Books write either a gradient, which is subtracted, or a change, which is added."""
        return self.sign > 0 and not self.momentum.value


class BackpropStep:
    """Runs forward, and then back if `learn` is called. Lists go by layer, and then by unit."""

    def __init__(
        self, recipe: Recipe, tag: str, layers: Layers, x: Quantities, targets: Quantities
    ):
        self.recipe, self.tag, self.targets = recipe, tag, targets
        self.before, self.after = layers, list(layers)
        self.scaled = [quantity for quantity in (*x, *targets) if quantity.inputs]
        self.quantities = list(self.scaled)  # in the order of working
        self.net_inputs: list[Quantities] = []
        self.outputs = [x]
        self.deltas: list[Quantities] = []
        self.updates: dict[str, tuple[Quantity, Quantity, Quantity]] = {}  # old, its step, new
        for n in range(len(layers)):
            self._forward(n)
        self.loss = self._loss() if targets else None

    def learn(self, last_changes: Mapping[str, Quantity]) -> None:
        """Work out all the deltas, and only then update, each time from the last layer back."""
        backwards = range(len(self.before))[::-1]
        for n in backwards:
            delta = self._hidden_delta if self.deltas else self._output_delta
            self.deltas.insert(0, [delta(n, unit) for unit in range(len(self.before[n]))])
            self.quantities += self.deltas[0]
        for n in backwards:
            self.after[n] = [self._update(n, u, last_changes) for u in range(len(self.before[n]))]

    def _name(self, layer: int, unit: int, noun: str) -> str:
        return f"{self.tag}{self.recipe.names[layer + 1][unit]} {noun}"

    def _forward(self, n: int) -> None:
        activation, hidden, nets = self.recipe.activations[n], n + 1 < len(self.before), []
        for index, unit in enumerate(self.before[n]):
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
        whole, term = "{}", "({0} - {1})^2/2" if kind == "squared_error" else "({0} - {1})^2"
        if kind == "cross_entropy":
            whole, term = "-({})", "{1}*ln({0})"
            if last == "sigmoid":
                term += " + (1 - {1})*ln(1 - {0})"
        loss = derive(
            f"{self.tag}loss",
            "loss",
            lambda nets, outputs, targets: backprop.mean_loss(
                [nets], [outputs], [targets], last, kind
            ),
            lambda nets, outputs, targets: whole.format(
                " + ".join(map(term.format, outputs, targets))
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
        delta = derive(name, "output delta", rule, formula.format, output=a, target=t)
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
            weights=[fed.weights[unit] for fed in self.before[n + 1]],
            deltas=self.deltas[0],
            output=self.outputs[n + 1][unit],
        )

    def _update(self, n: int, index: int, last_changes: Mapping[str, Quantity]) -> Unit:
        unit, name, learned = self.before[n][index], self.recipe.names[n + 1][index], []
        labels = [f"{source} to {name}" for source in self.recipe.names[n]]
        labels.append(f"{unit.noun} of {name}")
        for label, old, x in zip(labels, unit.learned(), [*self.outputs[n], given(unit.sign)]):
            step = self._step(label, self.deltas[n][index], x, last_changes.get(label, given(0.0)))
            step = replace(step, on_a_weight=old is not unit.bias)
            learned.append(self._new(f"{self.tag}new {label}", old, step))
            self.updates[label] = old, step, learned[-1]
            self.quantities += [step, learned[-1]]
        bias = learned.pop() if unit.learn_bias else unit.bias
        return replace(unit, weights=learned, bias=bias)

    def _step(self, label: str, delta: Quantity, x: Quantity, last: Quantity) -> Quantity:
        sign, rate, momentum = self.recipe.sign, self.recipe.rate, self.recipe.momentum

        def gradient(delta: float, x: float) -> float:
            return backprop.gradient([[sign * delta]], [[x]]).weights[0][0]

        def change(rate: float, delta: float, x: float, momentum: float, last: float) -> float:
            downhill = descent.descend([0.0], [gradient(delta, x)], rate)
            return descent.momentum([last], downhill, momentum)[0]

        if self.recipe.by_gradient:
            name = f"{self.tag}gradient for {label}"
            return derive(name, "gradient", gradient, "{delta}*{x}".format, delta=delta, x=x)
        formula = "-{rate}*{delta}*{x}" if sign > 0 else "{rate}*{delta}*{x}"
        if momentum.value:
            formula += " + {momentum}*{last}"
        inputs = {"rate": rate, "delta": delta, "x": x, "momentum": momentum, "last": last}
        return derive(f"{self.tag}change in {label}", "change", change, formula.format, **inputs)

    def _new(self, name: str, old: Quantity, step: Quantity) -> Quantity:
        def descend(old: float, rate: float, gradient: float) -> float:
            return descent.descend([old], [gradient], rate)[0]

        role = "weight" if step.on_a_weight else "bias"
        if self.recipe.by_gradient:
            formula, rate = "{old} - {rate}*{gradient}".format, self.recipe.rate
            return derive(name, role, descend, formula, old=old, rate=rate, gradient=step)
        formula = "{old} + {change}".format
        return derive(name, role, lambda old, change: old + change, formula, old=old, change=step)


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
    examples = []
    for n, (row, targets) in enumerate(zip(rows, wanted), start=1):
        tag = f"row {n} " if several else ""
        inputs = _scaled(f"{tag}x", row, scaler)
        line = regressor.trend([[q.value for q in inputs]])[0] if regressor else ()
        target_scaler = regressor.target_ if regressor else None
        examples.append((inputs, _scaled(f"{tag}target", targets, target_scaler, line)))
    return examples, regressor


def _as_list(target: object) -> list[object]:
    is_list = isinstance(target, Iterable) and not isinstance(target, str)
    return checks.listed(target, "target") if is_list else [target]


def _targets(model: Model, items: list[object]) -> Vector:
    """A classifier takes a label, which is turned into the outputs that it calls for."""
    if not isinstance(model, MLPClassifier) or len(items) != 1:
        return checks.check_vector(items, "target")
    if items[0] not in model.classes_:
        raise ValueError(f"The target is {items[0]!r}. Give one of {model.classes_!r:.200}.")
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
        found.append(derive(f"{stem}{n + 1}", "scaling", rule, formula.format, **inputs))
    return found
