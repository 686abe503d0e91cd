"""A linear model's line as it learns: after each epoch or, on a short run, each update."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations

from minineuron import perceptron
from minineuron.gates import Neuron
from minineuron.models.multiclass import MulticlassPerceptron
from minineuron.models.one_vs_rest import OneVsRest
from minineuron.models.shared.single_unit import SingleUnit
from minineuron.plot.classes import best_view
from minineuron.plot.figure import Figure
from minineuron.plot.geometry import segment, why_unseen
from minineuron.plot.numbered_lines import each_update, window
from minineuron.plot.replay import evenly, is_linear, trace
from minineuron.plot.shapes import Board, Chart, Line
from minineuron.plot.view import View, view_of
from minineuron.support import text
from minineuron.support.checks import Rows, Values
from minineuron.support.labels import Label, check_signs
from minineuron.vectors import subtract

MOST_UPDATES, MOST_EPOCHS = 20, 30  # that each get a line
MOST_CLASSES = 4
SMALL = 330, 240  # the size of one of several charts


def boundaries(
    model: SingleUnit | OneVsRest | MulticlassPerceptron,
    X: Rows,
    y: Values,
    names: Sequence[str] | None = None,
    title: str | None = None,
) -> Figure:
    """Train a copy of the model, and draw where its line went. The last one is bold."""
    unit = model.model if isinstance(model, OneVsRest) else model
    if not is_linear(unit) and not isinstance(unit, MulticlassPerceptron):
        raise ValueError(
            "Only a linear model, with no nonlinear kernel, has lines. Use plot.animation."
        )
    view = view_of(X, y, names)
    if isinstance(model, SingleUnit):
        chart = _one_unit(model, view)
        return Figure(chart if title is None else replace(chart, title=title))
    if len(view.classes) > MOST_CLASSES:
        raise ValueError(
            f"{len(view.classes)} classes have too many lines to follow. Use plot.animation."
        )
    charts = list(
        _each_pair(unit, view)
        if isinstance(unit, MulticlassPerceptron)
        else _each_class(unit, view)
    )
    rows = [
        [replace(chart, size=SMALL) for chart in charts[i : i + 2]]
        for i in range(0, len(charts), 2)
    ]
    return Figure(Board("The lines after each epoch" if title is None else title, rows))


def _one_unit(model: SingleUnit, view: View, most_updates: int = MOST_UPDATES) -> Chart:
    if len(view.classes) > 2:
        check_signs(view.labels, f"Use OneVsRest({type(model).__name__}()).")
    run = trace(replace(model), view.rows, view.labels, most_updates)
    if not run.epochs:
        replace(model).fit(view.rows, view.labels)  # it diverged at once, and this says so
    history = list(map(run.boundary, run.epochs))
    view = best_view([Neuron(*history[-1])], view)
    if 0 < len(run.updates) <= most_updates and not run.diverged:
        return each_update(run, view)
    chart = _each_epoch(history, view)
    failure = "Training diverged: the weights grow without limit. Lower the learning_rate."
    return replace(chart, notes=[*chart.notes, failure]) if run.diverged else chart


def _each_class(unit: SingleUnit, view: View) -> Iterator[Chart]:
    for chosen in view.classes:
        sides: list[Label] = [label == chosen for label in view.labels]
        chart = _one_unit(unit, replace(view, labels=sides, classes=[False, True]), most_updates=0)
        dots = [
            some._replace(label=name) for some, name in zip(chart.dots, ["the rest", str(chosen)])
        ]
        yield replace(chart, title=f"{chosen} against the rest", dots=dots)


def _each_pair(model: MulticlassPerceptron, view: View) -> Iterator[Chart]:
    """Two classes meet where their scores are equal."""
    trial = replace(model, keep="last")
    epochs = [(trial.weights_, trial.bias_) for _ in trial.fit_by_epoch(view.rows, view.labels)]
    for (a, first), (b, second) in combinations(enumerate(trial.classes_), 2):
        kept = [row for row, label in enumerate(view.labels) if label in (first, second)]
        if kept:
            pair = replace(
                view, rows=[view.rows[i] for i in kept], labels=[view.labels[i] for i in kept]
            )
            history = [(subtract(W[b], W[a]), biases[b] - biases[a]) for W, biases in epochs]
            chart = _each_epoch(history, best_view([Neuron(*history[-1])], pair))
            yield replace(chart, title=f"{first} against {second}")


def _each_epoch(history: Sequence[perceptron.Line], view: View) -> Chart:
    x, y = view.axes()
    if not segment(history[-1], view.plane, x, y):
        x, y = window(history[-1:], view)
    count = len(history)
    picked = [history[epoch] for epoch in evenly(count, MOST_EPOCHS)]
    *earlier, final = (segment(line, view.plane, x, y) for line in picked)
    lines, notes = [Line("earlier epochs", ends, "faint") for ends in earlier if ends], view.notes()
    if len(picked) < count:
        notes.append(f"Showing {len(picked)} of {count:,} epochs, evenly spaced.")
    if unseen := len(earlier) - len(lines):
        notes.append(f"Not in the window: {text.count(unseen, 'earlier line')}.")
    if final:
        lines.append(Line(f"epoch {count}", final, "bold"))
    else:
        notes.append(f"Epoch {count}: {why_unseen(picked[-1])}")
        notes += ["Try standardize=True."] * any(picked[-1][0])
    return Chart("The line after each epoch", x, y, view.dots(), lines, notes)
