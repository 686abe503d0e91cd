"""A perceptron's run, update by update."""

from collections import deque
from collections.abc import Callable, Sequence
from itertools import chain, islice, pairwise

from minineuron.explain.working import Block, Heading, Table, Working, products, shortened
from minineuron.models.dual import DualPerceptron, DualStep, support_of
from minineuron.models.kernels import Kernel
from minineuron.models.perceptron import Perceptron, Step
from minineuron.models.perceptron_base import PerceptronBase, Run, Task
from minineuron.models.walk import StepT
from minineuron.support import text
from minineuron.support.checks import Rows, Values, check_whole
from minineuron.vectors import Vector

MOST_GRAM_ROWS = 12


def perceptron(
    model: Perceptron | DualPerceptron, X: Rows, y: Values, limit: int | None = 30
) -> Working:
    """Work through the updates that `model.fit(X, y)` makes. The model is left as it is.

    A run of more than `limit` updates shows its start and its end; None shows all of it.
    """
    if limit is not None:
        check_whole("limit", limit, least=2)
    if isinstance(model, Perceptron):
        return Working(_primal(model, model.start(X, y), limit))
    if isinstance(model, DualPerceptron):
        return Working(_dual(model, model.start(X, y), limit))
    raise ValueError(f"{model!r:.60} is not a Perceptron or a DualPerceptron. Give one of those.")


def _primal(model: Perceptron, run: Run[Step], limit: int | None) -> list[Block]:
    def cells(before: Step, step: Step) -> tuple[str, Vector]:
        terms = list(zip(before.weights, run.task.points[step.index]))
        return products(terms, plus=before.bias), step.weights

    table = _updates(run, limit, "w.x + b", "new w", cells)
    start, last = run.walk.start, run.walk.latest
    return [
        Heading("The perceptron"),
        f"{_setting(model, run.task)} Start from w = {_vector(start.weights)}, "
        f"b = {text.number(start.bias)}. At each mistake, add rate*y*x to w, and rate*y to b.",
        *table,
        *_ending(model, run, f"w = {_vector(last.weights)}, b = {text.number(last.bias)}"),
    ]


def _dual(model: DualPerceptron, run: Run[DualStep], limit: int | None) -> list[Block]:
    points, signs = run.task.points, run.task.signs
    kernel = model.kernel_for(points)

    def cells(before: DualStep, step: DualStep) -> tuple[str, Vector]:
        weighted = [(i, before.alphas[i]) for i in support_of(before.alphas)]
        terms = [(alpha, signs[i], kernel(points[i], points[step.index])) for i, alpha in weighted]
        return products(terms, plus=before.bias), step.alphas

    table = _updates(run, limit, "sum of alpha*y*K + b", "new alphas", cells)
    last = run.walk.latest
    support = support_of(last.alphas)
    alphas = text.some((f"row {i + 1}: {text.number(last.alphas[i])}" for i in support), 25)
    return [
        Heading("The dual perceptron"),
        f"{_setting(model, run.task)} Every alpha, and b, starts at 0. At each mistake, add the "
        "rate to that row's alpha, and rate*y to b.",
        *_gram(kernel, run.task, support),
        *table,
        *_ending(model, run, f"b = {text.number(last.bias)}"),
        f"Rows with an alpha above 0, {len(support):,} of {len(points):,}: {alphas}.",
    ]


def _gram(kernel: Kernel, task: Task, support: Sequence[int]) -> list[Block]:
    points = task.points
    shown = range(len(points)) if len(points) <= MOST_GRAM_ROWS else support[:MOST_GRAM_ROWS]
    part = "" if len(shown) == len(points) else f", for {len(shown)} of the rows that carry weight"
    rows = [[i + 1, *(text.number(kernel(points[i], points[j])) for j in shown)] for i in shown]
    header = ["K", *(i + 1 for i in shown)]
    caption = f"The Gram matrix of the {kernel.name} kernel{part}:"
    return [caption, Table([header, *rows], ">" * len(header))]


def _updates(
    run: Run[StepT],
    limit: int | None,
    score_name: str,
    state_name: str,
    cells: Callable[[StepT, StepT], tuple[str, Vector]],
) -> list[Block]:
    """Run the training, and return the table of its first and last updates."""
    first = list(islice(run.steps, 1))
    if not first:
        return ["No row is a mistake, so there are no updates."]
    pairs = enumerate(pairwise(chain([run.walk.start], first, run.steps)), start=1)
    head = list(islice(pairs, None if limit is None else limit - limit // 2))
    tail = deque(pairs, maxlen=(limit or 0) // 2)

    header = ["update", "epoch", "row", "x", "y", f"score = {score_name}", "mistake", state_name]
    rows: list[list[object]] = []
    for number, (before, step) in [*head, *tail]:
        sign = run.task.signs[step.index]
        working, state = cells(before, step)
        why = "on the line" if step.score == 0 else "should be > 0" if sign > 0 else "should be < 0"
        point, score = _vector(run.task.points[step.index]), text.number(step.score)
        where = [number, step.epoch, step.index + 1, point, f"{sign:+.0f}"]
        rows.append([*where, f"{working} = {score}", why, _vector(state), text.number(step.bias)])
    notes: list[Block] = []
    if hidden := run.walk.updates - len(rows):
        rows.insert(len(head), ["...", *[""] * len(header)])
        notes = [f"Left out: {hidden:,} of the {run.walk.updates:,} updates, in the middle."]
    return [Table([[*header, "new b"], *rows], ">>><>><<>"), *notes]


def _vector(values: Vector) -> str:
    return f"({', '.join(shortened([text.number(value) for value in values]))})"


def _setting(model: PerceptronBase, task: Task) -> str:
    tie = "is a mistake" if model.tie == "mistake" else "counts as +1"
    return (
        f"{text.count(len(task.points), 'row')}, numbered from 1"
        f"{' and standardised' * model.standardize}, in {model.order} order. "
        f"y is +1 for class {task.classes[1]!r} and -1 for class {task.classes[0]!r}. "
        f"The rate is {text.number(task.rate)}, and a score of 0 {tie}."
    )


def _ending(model: PerceptronBase, run: Run[StepT], result: str) -> list[Block]:
    pocket = run.walk.stop != "converged" and model.keep == "best"
    kept = " A fitted model keeps its best epoch instead." if pocket else ""
    return [str(run.walk.training()), f"It ends with {result}.{kept}"]
