"""The table of the dual perceptron, and its Gram matrix."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

from minineuron.explain import unit_steps as steps
from minineuron.explain.blocks import Block, Table
from minineuron.explain.perceptron_table import PerceptronTable
from minineuron.explain.quantities import Quantity, derive, given, products
from minineuron.explain.unit_steps import Unit
from minineuron.explain.unit_table import Presented
from minineuron.models.dual import DualPerceptron
from minineuron.support import text

MOST_GRAM_ROWS = 12


@dataclass
class DualTable(PerceptronTable):
    model: DualPerceptron

    title = "The dual perceptron"

    def __post_init__(self) -> None:
        self.kernel = self.model.kernel_for(self.points)
        self.gram = cache(self._gram)

    def rule(self, start: list[Unit]) -> str:
        [tally] = start
        zero = "Every alpha starts at 0, and there is no bias"
        if tally.learn_bias:
            zero = f"Every alpha, and {'the ' * tally.threshold}{tally.symbol}, starts at 0"
        update = self.add("y", tally, "the rate to that row's alpha")
        return f"{self.conventions()} {zero}. At each mistake, {update}{self.about_errors()}"

    def before(self, end: list[Unit]) -> list[Block]:
        few = len(self.points) <= MOST_GRAM_ROWS
        shown: Sequence[int] = range(len(self.points)) if few else _support(end[0])[:MOST_GRAM_ROWS]
        part = "" if few else f", for {len(shown)} of the rows that carry weight"
        rows = [[i + 1, *(self.show.term(self.entry(i, j)) for j in shown)] for i in shown]
        header = ["K", *(i + 1 for i in shown)]
        formula = self._formula("a.b", "|a - b|^2")
        caption = f"The Gram matrix of the {self.kernel.name} kernel, K(a, b) = {formula}{part}:"
        return [caption, Table([header, *rows], ">" * len(header))]

    def first_quantities(self) -> list[Quantity]:
        rows = range(len(self.points))
        return [self.entry(i, j) for i in rows for j in rows[i:]]

    def state(self, units: list[Unit], typed: bool = False) -> str:
        [tally], show = units, self.show.result
        support = _support(tally)
        alphas = text.some((f"row {i + 1}: {show(tally.weights[i].value)}" for i in support), 25)
        bias = f"{tally.symbol} = {show(tally.bias.value)}, and " * tally.learn_bias
        return f"{bias}an alpha above 0 on {len(support):,} of {len(self.points):,} rows ({alphas})"

    def present(self, tag: str, units: list[Unit], index: int) -> Presented:
        [tally] = units
        # On a sheet, an alpha that has been worked out stays in the sum, since it may be wrong.
        used = [i for i, alpha in enumerate(tally.weights) if alpha.value or alpha.inputs]
        score = steps.dual_score(
            tag,
            replace(tally, weights=[tally.weights[i] for i in used]),
            [given(self.sign(i)) for i in used],
            [self.entry(i, index) for i in used],
        )
        error, alphas = self.error(tag, score, index), list(tally.weights)
        name, y = f"{tag} new alpha{index + 1}", given(self.sign(index))
        alphas[index] = steps.new_alpha(name, alphas[index], error, y, self.rate)
        after = replace(tally, weights=alphas, bias=tally.new_bias(tag, error, self.rate))
        line = self.row(index) | self.scored(tally, score, "score = sum of alpha*y*K")
        line |= self.verdict(score, error, index) | self.new(after, "new alphas")
        quantities = [score, error, alphas[index], *[after.bias] * after.learn_bias]
        return Presented([after], quantities, [line])

    def entry(self, i: int, j: int) -> Quantity:
        return self.gram(min(i, j), max(i, j))

    def _gram(self, i: int, j: int) -> Quantity:
        return derive(
            f"K({i + 1} {j + 1})",
            "kernel",
            lambda a, b: self.kernel.values(a, [b])[0],
            lambda a, b: self._formula(
                products(a, b), f"({' + '.join(map('({} - {})^2'.format, a, b))})"
            ),
            a=self.x(i),
            b=self.x(j),
        )

    def _formula(self, dot: str, squared_distance: str) -> str:
        gamma = text.number(self.kernel.gamma)
        if self.kernel.name == "polynomial":
            scaled = dot if gamma == "1" else f"{gamma}*({dot})"
            return f"({scaled} + 1)^{self.kernel.degree}"
        return f"exp(-{gamma}*{squared_distance})" if self.kernel.name == "rbf" else dot


def _support(tally: Unit) -> list[int]:
    return [index for index, alpha in enumerate(tally.weights) if alpha.value]
