"""The dual perceptron as a model. It works out only as much of the Gram matrix as it needs."""

from collections.abc import Iterable, Iterator
from dataclasses import KW_ONLY, dataclass, field

from minineuron import dual
from minineuron.dual import Tally
from minineuron.gates import Neuron
from minineuron.models.base import NotFittedError
from minineuron.models.conventions import Tie, check_margin, error_signal, fires
from minineuron.models.epochs import Keep, Order, Watch, finite, until_converged
from minineuron.models.inputs import learn_inputs
from minineuron.models.kernel_neuron import KernelName, KernelNeuron, NamedKernel
from minineuron.models.perceptron import advice_for
from minineuron.models.single_unit import SingleUnit, two_classes, visits
from minineuron.models.training import Training
from minineuron.support import checks
from minineuron.support.checks import Rows, Values
from minineuron.support.labels import labels_for
from minineuron.vectors import Matrix, Vector, net_input

MOST_ROWS = 5000  # the Gram matrix can grow to rows * rows numbers


@dataclass(frozen=True, slots=True)
class DualStep:
    """One update: row `index` had this `score`, and these are the new alphas and bias."""

    epoch: int
    index: int
    score: float
    alphas: list[float]
    bias: float


@dataclass(eq=False)
class DualPerceptron(SingleUnit):
    """A perceptron with a kernel: "linear", "polynomial" or "rbf".

    `gamma` is 1 by default, or 1 / features for "rbf", which suits standardised features.
    The other settings are the Perceptron's.

    >>> X = [[0, 0], [0, 1], [1, 0], [1, 1]]
    >>> DualPerceptron(kernel="rbf").fit(X, [0, 1, 1, 0]).predict(X)
    [0, 1, 1, 0]
    """

    kernel: KernelName = "linear"
    degree: int = 2
    gamma: float | None = None
    _: KW_ONLY
    learning_rate: float = 1.0
    max_epochs: int = 1000
    order: Order = "sweep"
    tie: Tie = "mistake"
    keep: Keep = "best"
    standardize: bool = False
    seed: int = 0
    margin: float = 0.0
    learn_bias: bool = True

    alphas_: list[float] = field(init=False, repr=False)
    neuron_: KernelNeuron = field(init=False, repr=False)  # in the units trained on

    def fit_by_epoch(
        self, X: Rows, y: Values, watch: Watch[Tally] | None = None
    ) -> Iterator[Training]:
        inputs, points = learn_inputs(X, self.standardize)
        classes, signs = two_classes(labels_for(points, y), self, has_start=False)
        rate = checks.check_positive("learning_rate", self.learning_rate)
        tie, margin = self.tie, check_margin(self.margin, self.tie)
        learn_bias = checks.check_flag("learn_bias", self.learn_bias)
        gram = PartialGram(self.kernel_for(points), points, signs)

        def next_update(tally: Tally, indexes: Iterable[int]) -> tuple[int, Tally] | None:
            alphas, bias = tally
            weights = gram.coefficients(alphas)
            for index in indexes:
                score = finite(net_input(weights, bias, gram.rows[index]))
                if error_signal(score, signs[index], tie, margin):
                    if not alphas[index]:
                        gram.add_column(index)
                    new_alphas, new_bias = dual.update(alphas, bias, index, signs[index], rate)
                    return index, (new_alphas, new_bias if learn_bias else bias)
            return None

        def scores(tally: Tally) -> list[float]:
            weights = gram.coefficients(tally[0])
            return [finite(net_input(weights, tally[1], row)) for row in gram.rows]

        def count_wrong(tally: Tally) -> int:
            return sum(fires(score, tie) != (sign > 0) for score, sign in zip(scores(tally), signs))

        # The alphas only ever grow, so it is the scores that come round in a cycle.
        for (alphas, bias), training in until_converged(
            self, next_update, ([0.0] * len(points), 0.0), len(points), scores, count_wrong, watch
        ):
            self.inputs_, self.classes_, self.training_ = inputs, classes, training
            self.alphas_ = alphas
            weights = [weight for weight in dual.coefficients(alphas, signs) if weight]
            support = [points[index] for index in self.support_]
            self.neuron_ = KernelNeuron(gram.kernel, support, weights, bias)
            yield training

    def steps(self, X: Rows, y: Values) -> Iterator[DualStep]:
        """Yield each update that `fit` would make. The model itself is left as it is."""
        rows = checks.check_rows(X)
        points, labels = learn_inputs(rows, self.standardize)[1], labels_for(rows, y)
        gram = PartialGram(self.kernel_for(points), points, two_classes(labels, self, False)[1])
        for _, visit in visits(self, rows, labels):
            alphas, bias = visit.before
            score = net_input(gram.coefficients(alphas), bias, gram.rows[visit.index])
            if not alphas[visit.index]:
                gram.add_column(visit.index)
            yield DualStep(visit.epoch, visit.index, score, *visit.after)

    def gram_matrix(self, X: Rows) -> list[list[float]]:
        """Return the kernel's value for every pair of rows."""
        _, points = learn_inputs(X, self.standardize)
        kernel = self.kernel_for(points)
        return [kernel.values(point, points) for point in points]

    def kernel_for(self, points: Matrix) -> NamedKernel:
        """Return the kernel that these settings give on these points."""
        if len(points) > MOST_ROWS:
            raise ValueError(
                f"The dual perceptron takes at most {MOST_ROWS:,} rows, and X has "
                f"{len(points):,}. Use a sample of them, a Perceptron or an MLPClassifier."
            )
        checks.check_choice("kernel", self.kernel, KernelName)
        usual = 1 / len(points[0]) if self.kernel == "rbf" else 1.0
        gamma = usual if self.gamma is None else checks.check_positive("gamma", self.gamma)
        return NamedKernel(self.kernel, checks.check_whole("degree", self.degree), gamma)

    @property
    def support_(self) -> list[int]:
        """The indexes of the rows that carry weight: those that were ever a mistake."""
        return [index for index, alpha in enumerate(self.alphas_) if alpha]

    @property
    def bias_(self) -> float:
        return super().bias_ if self.neuron_.kernel.name == "linear" else self.neuron_.bias

    def line(self) -> Neuron:
        if self.neuron_.kernel.name != "linear":
            raise NotFittedError("Only the linear kernel has weights_. See alphas_ and support_.")
        return self.neuron_.primal()

    def advice(self) -> str:
        return advice_for(self, self.training_, self.standardize, linear=self.kernel == "linear")

    def _scores(self, points: Matrix) -> list[float]:
        return self.neuron_.net_inputs(points)


class PartialGram:
    """The columns of the Gram matrix for the rows that carry weight. The rest would be times 0."""

    def __init__(self, kernel: NamedKernel, points: Matrix, signs: Vector) -> None:
        self.kernel, self.points, self.signs = kernel, points, signs
        self.support: list[int] = []
        self.rows: list[list[float]] = [[] for _ in points]

    def add_column(self, index: int) -> None:
        self.support.append(index)
        for row, value in zip(self.rows, self.kernel.values(self.points[index], self.points)):
            row.append(value)

    def coefficients(self, alphas: Vector) -> list[float]:
        """Return alpha * y for each column."""
        support, signs = self.support, self.signs
        return dual.coefficients([alphas[i] for i in support], [signs[i] for i in support])
