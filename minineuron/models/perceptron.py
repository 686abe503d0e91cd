"""The perceptron as a model: any two labels, any book's conventions, and a reason for stopping."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import count

from minineuron.gates import Neuron
from minineuron.models.shared.conventions import (
    AnyPerceptron,
    Keep,
    Order,
    Rule,
    Tie,
    check_margin,
    finite,
    gap_for,
    is_wrong,
    mistake_signal,
    next_doubtful,
    until_converged,
)
from minineuron.models.shared.inputs import learn_inputs
from minineuron.models.shared.single_unit import (
    SingleUnit,
    Step,
    starting_line,
    steps_of,
    two_classes,
)
from minineuron.models.shared.training import Detail, Event
from minineuron.perceptron import Line, update
from minineuron.quick_forms import dot_rows, sumprod
from minineuron.rounding import net_input, tidy
from minineuron.support.checks import Rows, Values, check_flag, check_positive
from minineuron.support.labels import Label, labels_for
from minineuron.vectors import Matrix, Vector, mean

TIDY_EVERY = 50  # updates, so that rounding error cannot pile up in the weights of a long run


@dataclass(eq=False)
class Perceptron(SingleUnit):
    """A line between two classes, starting from `weights` (zeros, by default) and `bias`.

    order        "sweep", "restart" or "shuffle": see conventions.py
    keep         after a run that does not converge, the "best" epoch's weights or the "last"
    standardize  train on features scaled to mean 0 and standard deviation 1
    classes      the negative class and then the positive, where the rows do not show both
    tie, margin, rule, learn_bias     see conventions.py

    >>> model = Perceptron().fit([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 0, 0, 1])
    >>> model.weights_, model.bias_, model.predict([[1, 1]])
    ([3.0, 2.0], -4.0, [1])
    """

    learning_rate: float = 1.0
    max_epochs: int = 1000
    weights: Vector | None = None
    bias: float = 0.0
    order: Order = "sweep"
    tie: Tie = "mistake"
    keep: Keep = "best"
    standardize: bool = False
    seed: int = 0
    rule: Rule = "sign"
    margin: float = 0.0
    learn_bias: bool = True
    classes: Sequence[Label] | None = None

    neuron_: Neuron = field(init=False, repr=False)  # in the units trained on

    def events(self, X: Rows, y: Values, detail: Detail = "epochs") -> Iterator[Event]:
        self.inputs_, points = learn_inputs(X, self.standardize)
        self.classes_, signs = self.targets(labels_for(points, y))
        start = starting_line(self.weights, self.bias, self.inputs_.features)
        rate = check_positive("learning_rate", self.learning_rate)
        tie, margin = self.tie, check_margin(self.margin, self.tie)
        gap = gap_for(self.rule, self.classes_)
        learn_bias = check_flag("learn_bias", self.learn_bias)
        calls, rows = count(1), range(len(points))

        def next_update(line: Line, waiting: Iterator[int]) -> tuple[int, Line] | None:
            weights, bias = _tidied(line) if next(calls) % TIDY_EVERY == 0 else line
            while True:
                i = next_doubtful(waiting, sumprod, weights, bias, points, signs, margin)
                if i is None:
                    return None
                score = finite(net_input(weights, bias, points[i]))
                if error := mistake_signal(score, signs[i], tie, margin, gap):
                    new_weights, new_bias = update(weights, bias, points[i], error, rate)
                    return i, (new_weights, new_bias if learn_bias else bias)

        def wrong(line: Line) -> Iterator[bool]:
            find = partial(next_doubtful, iter(rows), sumprod, *line, points, signs)
            for i in iter(find, None):
                yield is_wrong(finite(net_input(*line, points[i])), signs[i], tie)

        yield from until_converged(
            self, next_update, start, len(rows), lambda s: [*s[0], s[1]], wrong, detail
        )

    def adopt(self, state: Line) -> None:
        self.neuron_ = Neuron(*_tidied(state))

    def steps(self, X: Rows, y: Values) -> Iterator[Step]:
        """Yield each update that `fit` would make. The model itself is left as it is."""
        return steps_of(self, X, y)

    def targets(self, labels: Sequence[Label]) -> tuple[list[Label], list[float]]:
        """Return the two classes, and each row's sign."""
        return two_classes(labels, self, self.weights is not None, self.classes)

    def mean_loss(self, line: Line, points: Matrix, signs: Vector) -> float:
        """Return the perceptron criterion: how far the wrong rows are on the wrong side."""
        [sums], bias = dot_rows([line[0]], points), line[1]
        return mean([max(0.0, -sign * (total + bias)) for total, sign in zip(sums, signs)])

    def line(self) -> Neuron:
        return self.neuron_

    def advice(self, keeps: str = "It keeps its") -> str:
        return advice_for(self, keeps, self.standardize)


def _tidied(line: Line) -> Line:
    return list(map(tidy, line[0])), tidy(line[1])


def advice_for(model: AnyPerceptron, keeps: str, standardized: bool, linear: bool = True) -> str:
    """Say what any of the perceptrons should try after a run that did not converge."""
    if model.training_.stop == "converged":
        return ""
    kept = f"{keeps} {model.keep} weights."
    if model.training_.stop == "cycled":
        other = "a nonlinear kernel" if linear else "another gamma or kernel"
        return f"{kept} More epochs cannot help: try {other}, or an MLPClassifier."
    tips = [] if model.order == "shuffle" else ['order="shuffle"']
    tips += [] if standardized else ["standardize=True"]
    check = "; separability(X, y) tells whether a line can split these rows" if linear else ""
    return f"{kept} Try {' and '.join(tips) or 'a higher max_epochs'}{check}."
