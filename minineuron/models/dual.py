"""The dual perceptron: the same rule, kept as a tally of mistakes instead of as weights.

From zero, every update adds some rate * y * x to w. So w = sum of alpha_i * y_i * x_i, where
alpha_i grows by the rate at each mistake on row i, and a score needs only dot products:

    score(x) = sum of alpha_i * y_i * K(x_i, x) + b          with K(a, b) = a . b

Swap in another kernel K, and the boundary can curve.

>>> DualPerceptron().fit([[3, 3], [4, 3], [1, 1]], [+1, +1, -1]).alphas_
[2.0, 0.0, 5.0]
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from minineuron.gates import Neuron
from minineuron.models.inputs import NotFittedError, inputs_of, learn_inputs
from minineuron.models.kernels import Gram, Kernel, KernelName
from minineuron.models.perceptron_base import PerceptronBase, Run, Task, Tie, excused
from minineuron.models.training import OnEpoch
from minineuron.models.walk import Walk
from minineuron.support.checks import Rows, Values, check_choice, check_positive, check_whole
from minineuron.vectors import Matrix, Vector, add_scaled, matmul, sumprod


def learn(gram: Gram, task: Task, tie: Tie, walk: Walk[DualStep]) -> Iterator[DualStep]:
    """The dual rule. `sums` holds each row's score without the bias, and is kept up to date."""
    signs, rate = task.signs, task.rate
    alphas, sums, bias = [0.0] * len(signs), [0.0] * len(signs), 0.0
    for stretch in walk.stretches(start=DualStep(0, 0, 0.0, alphas, bias, sums)):
        for index in stretch:
            score = sums[index] + bias
            if signs[index] * score > 0.0 or excused(score, signs[index], tie):
                continue
            alphas = alphas.copy()  # the earlier steps keep theirs
            alphas[index] += rate
            bias += rate * signs[index]
            sums = add_scaled(sums, rate * signs[index], gram.row(index))
            yield walk.record(DualStep(walk.epoch, index, score, alphas, bias, sums))
            if walk.restarts:
                break


@dataclass(frozen=True, slots=True)
class DualStep:
    """One update: row `index` had this `score`, and these are the new alphas and bias."""

    epoch: int
    index: int
    score: float
    alphas: list[float]
    bias: float
    sums: list[float] = field(repr=False)

    @property
    def state(self) -> tuple[float, ...]:
        return (*self.sums, self.bias)  # the alphas only ever grow, but the scores can come round


@dataclass(frozen=True)
class KernelNeuron:
    """A neuron that compares a point with the support rows, each weighted by its alpha * y."""

    kernel: Kernel
    support: list[list[float]]
    weights: list[float]
    bias: float

    def net_inputs(self, points: Matrix) -> list[float]:
        if self.kernel.name == "linear":
            return self.primal().net_inputs(points)
        return [
            sumprod(self.weights, [self.kernel(row, point) for row in self.support]) + self.bias
            for point in points
        ]

    def primal(self) -> Neuron:
        """Return the plain neuron that equals this one under the linear kernel."""
        return Neuron(matmul([self.weights], self.support)[0], self.bias)


def support_of(alphas: Vector) -> list[int]:
    """Return the indexes of the rows that carry weight."""
    return [index for index, alpha in enumerate(alphas) if alpha]


def neuron_after(step: DualStep, task: Task, kernel: Kernel) -> KernelNeuron:
    support = support_of(step.alphas)
    weights = [step.alphas[index] * task.signs[index] for index in support]
    return KernelNeuron(kernel, [task.points[index] for index in support], weights, step.bias)


MOST_ROWS = 5000  # the Gram matrix can grow to rows * rows numbers: 200 MB at this size


@dataclass(eq=False)
class DualPerceptron(PerceptronBase):
    """A perceptron with a kernel: "linear", "polynomial" or "rbf".

    `gamma` is 1 by default, or 1 / features for "rbf", which suits standardised features.
    The other settings are described in PerceptronBase.

    >>> X = [[0, 0], [0, 1], [1, 0], [1, 1]]
    >>> DualPerceptron(kernel="rbf").fit(X, [0, 1, 1, 0]).predict(X)
    [0, 1, 1, 0]
    """

    kernel: KernelName = "linear"
    degree: int = 2
    gamma: float | None = None

    alphas_: list[float] = field(init=False, repr=False)
    neuron_: KernelNeuron = field(init=False, repr=False)  # in the units trained on

    def fit(self, X: Rows, y: Values, on_epoch: OnEpoch | None = None) -> DualPerceptron:
        run = self.start(X, y, on_epoch)
        kept = self._finish(run, lambda step: [total + step.bias for total in step.sums])
        self.alphas_ = kept.alphas
        self.neuron_ = neuron_after(kept, run.task, self.kernel_for(run.task.points))
        self._warn()
        return self

    def steps(self, X: Rows, y: Values) -> Iterator[DualStep]:
        """Yield each update that `fit` would make. The model itself is left as it is."""
        return self.start(X, y).steps

    def start(self, X: Rows, y: Values, on_epoch: OnEpoch | None = None) -> Run[DualStep]:
        """Set up the run that `fit`, `steps`, the worked tables and the pictures all follow."""
        task = self._task(X, y)
        walk: Walk[DualStep] = self._walk(task, on_epoch)
        return Run(task, walk, learn(self._gram(task.points), task, self.tie, walk))

    def gram_matrix(self, X: Rows) -> list[list[float]]:
        """Return the kernel's value for every pair of rows. Training needs only some of them."""
        gram = self._gram(learn_inputs(X, self.standardize)[1])
        return [list(gram.row(index)) for index in range(len(gram.points))]

    def kernel_for(self, points: Matrix) -> Kernel:
        """Return the kernel that these settings give on these points."""
        check_choice("kernel", self.kernel, KernelName)
        usual = 1 / len(points[0]) if self.kernel == "rbf" else 1.0
        gamma = usual if self.gamma is None else check_positive("gamma", self.gamma)
        return Kernel(self.kernel, check_whole("degree", self.degree), gamma)

    @property
    def support_(self) -> list[int]:
        """The indexes of the rows that carry weight: those that were ever a mistake."""
        inputs_of(self)
        return support_of(self.alphas_)

    @property
    def weights_(self) -> list[float]:
        """The fitted weights, in the units of X. Only the linear kernel has any."""
        inputs_of(self)
        if self.neuron_.kernel.name != "linear":
            raise NotFittedError("Only the linear kernel has weights_. See alphas_ and support_.")
        return self._line()[0]

    @property
    def bias_(self) -> float:
        inputs_of(self)
        return self._line()[1] if self.neuron_.kernel.name == "linear" else self.neuron_.bias

    def _line(self) -> tuple[list[float], float]:
        neuron = self.neuron_.primal()
        return self.inputs_.restore_line(neuron.weights, neuron.bias)

    def _scores(self, points: Matrix) -> list[float]:
        return self.neuron_.net_inputs(points)

    def _gram(self, points: Matrix) -> Gram:
        if len(points) > MOST_ROWS:
            raise ValueError(
                f"The dual perceptron takes at most {MOST_ROWS:,} rows, and X has "
                f"{len(points):,}. Use a sample of them, a Perceptron or an MLPClassifier."
            )
        return Gram(self.kernel_for(points), points)
