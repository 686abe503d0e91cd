"""One row presented to one unit, as quantities. The tables and the answer sheets both use these."""

from dataclasses import dataclass, replace

from minineuron import perceptron
from minineuron.activations import FUNCTIONS, Activation
from minineuron.explain.quantities import Quantities, Quantity, derive, earlier, given, products
from minineuron.rounding import net_input
from minineuron.vectors import Vector

SLOPES = {
    "sigmoid": "{output}*(1 - {output})",
    "bipolar_sigmoid": "(1 - {output}*{output})/2",
    "tanh": "(1 - {output}*{output})",
    "relu": "(1 if {output} > 0 else 0)",
    "identity": "1",
}


@dataclass(frozen=True)
class Unit:
    """A unit's numbers as a book writes them. With `threshold`, its `bias` is subtracted."""

    weights: Quantities
    bias: Quantity
    threshold: bool = False
    learn_bias: bool = True

    @classmethod
    def of(
        cls, weights: Vector, bias: float, threshold: bool, learn_bias: bool, typed: bool = False
    ) -> "Unit":
        number = given if typed else earlier
        shown = number(0.0 - bias if threshold else bias)
        return cls(list(map(number, weights)), shown, threshold, learn_bias)

    @property
    def sign(self) -> float:
        """The constant input on which the bias, or the threshold, is a weight."""
        return -1.0 if self.threshold else 1.0

    @property
    def symbol(self) -> str:
        return "threshold" if self.threshold else "b"

    @property
    def noun(self) -> str:
        return "threshold" if self.threshold else "bias"

    @property
    def unbiased(self) -> bool:
        return not self.learn_bias and self.bias.value == 0

    def plus(self, bias: str) -> str:
        return "" if self.unbiased else f" {'-' if self.threshold else '+'} {bias}"

    def learned(self) -> list[Quantity]:
        return [*self.weights, self.bias] if self.learn_bias else list(self.weights)

    def detached(self) -> "Unit":
        """Return the same numbers, without the working that led to them."""
        bias = earlier(self.bias.value) if self.learn_bias else self.bias
        return replace(self, weights=[earlier(weight.value) for weight in self.weights], bias=bias)

    def score(self, name: str, x: Quantities, epoch: int = 0) -> Quantity:
        score = derive(
            name,
            "score",
            lambda weights, bias, x: net_input(weights, self.sign * bias, x),
            lambda weights, bias, x: products(weights, x) + self.plus(bias),
            weights=self.weights,
            bias=self.bias,
            x=x,
        )
        return replace(score, epoch=epoch)

    def updated(self, tag: str, x: Quantities, error: Quantity, rate: Quantity) -> "Unit":
        weights = [
            _stepped(f"{tag} new w{n}", "weight", old=old, rate=rate, error=error, x=value)
            for n, (old, value) in enumerate(zip(self.weights, x), start=1)
        ]
        return replace(self, weights=weights, bias=self.new_bias(tag, error, rate))

    def summed(self, tag: str, sums: Quantities, rate: Quantity) -> "Unit":
        """A batch's update. `sums` has that of error*x for each weight, then that of the errors."""
        weights = [
            _stepped(f"{tag} new w{n}", "weight", old=old, rate=rate, error=total)
            for n, (old, total) in enumerate(zip(self.weights, sums), start=1)
        ]
        return replace(self, weights=weights, bias=self.new_bias(tag, sums[-1], rate))

    def new_bias(self, tag: str, error: Quantity, rate: Quantity) -> Quantity:
        if not self.learn_bias:
            return self.bias
        name = f"{tag} new {self.symbol}"
        return _stepped(name, "bias", self.sign, old=self.bias, rate=rate, error=error)


def _stepped(name: str, role: str, sign: float = 1.0, /, **inputs: Quantity) -> Quantity:
    """Move `old` by rate*error*x. A bias has no `x`, and a batch's sums include it already."""

    def rule(old: float, rate: float, error: float, x: float = 1.0) -> float:
        return perceptron.update([old], 0.0, [x], sign * error, rate)[0][0]

    formula = "{old} + {rate}*{error}" if sign > 0 else "{old} - {rate}*{error}"
    return derive(name, role, rule, formula + "*{x}" if "x" in inputs else formula, **inputs)


def term(name: str, error: Quantity, x: Quantity) -> Quantity:
    return derive(name, "term", lambda error, x: error * x, "{error}*{x}", error=error, x=x)


def output(name: str, net: Quantity, activation: Activation) -> Quantity:
    def formula(net_input: str) -> str:
        return f"{activation}({net_input.strip('()')})"

    function = FUNCTIONS[activation]
    result = derive(name, "output", lambda net_input: function(net_input), formula, net_input=net)
    return replace(result, activation=activation)
