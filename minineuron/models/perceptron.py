"""The perceptron as a model: any two labels, any book's conventions, and a reason for stopping."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count

from minineuron.models.shared import conventions
from minineuron.models.shared.base import finite
from minineuron.models.shared.conventions import AnyPerceptron, Keep, Order, Rule, Tie
from minineuron.models.shared.single_unit import SingleUnit, starting_line
from minineuron.models.shared.training import Detail, Event
from minineuron.perceptron import Line
from minineuron.quick_forms import dot_rows, sumprod
from minineuron.rounding import net_input, tidy
from minineuron.support.checks import Rows, Values, check_number, check_positive
from minineuron.support.labels import Label, labels_for
from minineuron.vectors import Matrix, Vector, mean

TIDY_EVERY = 50  # updates, so that rounding error cannot pile up in the weights of a long run


@dataclass(eq=False)
class Perceptron(SingleUnit, AnyPerceptron):
    """A line between two classes, starting from `weights` (zeros, by default) and `bias`.

    keep         after a run that does not converge, the "best" epoch's weights or the "last"
    standardize  train on features scaled to mean 0 and standard deviation 1
    classes      the negative class and then the positive, where the rows do not show both
    order, tie, margin, rule, learn_bias     see conventions.py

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

    def events(self, X: Rows, y: Values, detail: Detail = "epochs") -> Iterator[Event]:
        points = self.begin(X, self.standardize)
        self.classes_, signs = self.targets(labels_for(points, y))
        start = starting_line(self.weights, self.bias, self.inputs_.features)
        rate = check_positive("learning_rate", self.learning_rate)
        tie, margin = self.tie, check_number("margin", self.margin, least=0)
        gap = conventions.gap_for(self.rule, self.classes_)
        calls, rows = count(1), range(len(points))

        def next_update(line: Line, waiting: Iterator[int]) -> tuple[int, Line] | None:
            weights, bias = line = _tidied(line) if next(calls) % TIDY_EVERY == 0 else line
            for i in conventions.doubtful(waiting, sumprod, weights, bias, points, signs, margin):
                score = finite(net_input(weights, bias, points[i]))
                if error := conventions.mistake_signal(score, signs[i], tie, margin, gap):
                    return i, conventions.updated(line, points[i], error, rate, self.learn_bias)
            return None

        def wrong(line: Line) -> int:
            doubtful = conventions.doubtful(rows, sumprod, *line, points, signs)
            scores = {i: finite(net_input(*line, points[i])) for i in doubtful}
            return sum(conventions.fires(scores[i], tie) != (signs[i] > 0) for i in scores)

        def numbers(line: Line) -> Vector:
            return [*line[0], line[1]]

        yield from self.until_converged(next_update, start, len(rows), numbers, wrong, detail)

    def adopt(self, state: Line) -> None:
        super().adopt(_tidied(state))

    def mean_loss(self, line: Line, points: Matrix, signs: Vector) -> float:
        """Return the perceptron criterion: how far the wrong rows are on the wrong side."""
        [sums], bias = dot_rows([line[0]], points), line[1]
        return mean([max(0.0, -sign * (total + bias)) for total, sign in zip(sums, signs)])


def _tidied(line: Line) -> Line:
    return list(map(tidy, line[0])), tidy(line[1])
