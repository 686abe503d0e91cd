"""Training as an animation: what the model does at each stage, beside its learning curve."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from minineuron.gates import Neuron
from minineuron.models.adaline import Adaline
from minineuron.models.mlp import MLPRegressor
from minineuron.models.shared.base import Model
from minineuron.models.shared.mlp_base import MLPBase
from minineuron.models.shared.single_unit import SingleUnit
from minineuron.models.shared.training import Training
from minineuron.models.som import SOM
from minineuron.plot.answers import Classifier, asking
from minineuron.plot.classes import best_view, regions_chart
from minineuron.plot.curves import learning_curve
from minineuron.plot.figure import Figure
from minineuron.plot.regression import Regressor, fit_chart, target_rows
from minineuron.plot.replay import M, Recorder, evenly, is_linear, record, trace, untrained
from minineuron.plot.shapes import FEW_ROWS, Board, Chart, Line
from minineuron.plot.view import View, view_of
from minineuron.plot.wiring import network_of
from minineuron.support import text
from minineuron.support.checks import Rows, Values
from minineuron.vectors import Matrix

MOST_FRAMES, MOST_ROWS = 36, 400
SCENE, CURVE = (400, 320), (240, 320)  # sizes, which together fit a README
GAP = math.nan, math.nan  # in a line


def animation(
    model: Model,
    X: Rows,
    y: Values | None = None,
    names: Sequence[str] | None = None,
    title: str = "",
    validation: tuple[Rows, Values] | None = None,
) -> Figure:
    """Train a copy of the model, and film it. The SVG plays; the text is the last frame."""
    if validation is not None and not isinstance(model, MLPBase):
        raise ValueError("Only an MLP records a validation loss. Leave out validation.")
    X, y = list(X) if isinstance(X, Iterator) else X, list(y) if isinstance(y, Iterator) else y
    role = getattr(model, "role", None)
    if y is None and role:
        raise ValueError("This model learns from targets. Give y, after X.")
    if role == "classifier" and not isinstance(model, Adaline):
        view_of(X, y, names).dots()  # fail before training, not after
    options = {} if validation is None else {"validation": validation}
    return film(record(model, X, y, **options), X, y, names, title)


def film(
    recorder: Recorder[M],
    X: Rows,
    y: Values | None,
    names: Sequence[str] | None,
    title: str = "",
    y_name: str = "y",
) -> Figure:
    """Make the frames of a run that has been recorded."""
    model = recorder.model
    assert hasattr(model, "training_")
    training: Training = model.training_
    # An Adaline that was given numbers, not two classes, has fitted a line to them.
    regression = model.role == "regressor" or getattr(model, "classes_", None) == []
    whole = view_of(X, None if regression else y, names, model)
    stages = _stages(recorder, training, whole, by_update=not regression)
    if isinstance(model, MLPBase) and y is not None:
        stages.insert(0, Stage("Before training", 0, untrained(model, X, y)))
    stages = [stages[index] for index in evenly(len(stages), MOST_FRAMES)]
    models, view = [stage.model for stage in stages], whole.sample(MOST_ROWS)
    if regression:
        scenes = _fits(models, whole, target_rows(y, "y"), y_name)
    else:
        scenes = _maps(models, view) if isinstance(model, SOM) else _regions(models, view)

    curve = learning_curve(training, isinstance(model, MLPRegressor) and model.standardize).panel
    assert isinstance(curve, Chart)
    notes = [f"Showing {len(view.rows)} of {len(whole.rows):,} rows."] * (view != whole)
    notes += ["This run diverges. Lower the learning_rate."] * recorder.diverged
    frames = []
    for stage, scene in zip(stages, scenes):
        so_far = [
            line._replace(points=[point for point in line.points if point[0] <= stage.epochs])
            for line in curve.lines
        ]
        charts = [
            replace(scene, x=scenes[-1].x, y=scenes[-1].y, notes=(), size=SCENE),
            replace(curve, title="", lines=so_far, notes=(), size=CURVE),
        ]
        heading = _heading(stage, training, None if regression or not model.role else whole)
        frames.append(
            Board(f"{title}. {heading}" if title else heading, [charts], [*scene.notes, *notes])
        )
    return Figure(frames[-1], earlier=frames[:-1])


class Stage(NamedTuple):
    when: str
    epochs: int  # that are complete
    model: Any


def _stages(recorder: Recorder[M], training: Training, view: View, by_update: bool) -> list[Stage]:
    model, last = recorder.model, training.epochs
    stages = [
        Stage(f"Epoch {epoch:,} of {last:,}", epoch, then)
        for epoch, then in (recorder.snapshots | {last: model}).items()
    ]
    unit = getattr(model, "model", model)
    if training.stop != "converged" and getattr(unit, "keep", None) == "best":
        stages[-1] = Stage(f"{stages[-1].when}, then back to the best", last, model)
    short = training.updates < MOST_FRAMES or len(view.rows) <= FEW_ROWS
    if by_update and short and isinstance(model, SingleUnit) and is_linear(model):
        # Epochs would hide what happens: on XOR, each one ends where it began.
        run = trace(replace(model), view.rows, view.labels, MOST_FRAMES)
        stages[:-1] = [
            Stage(f"Update {n} of {training.updates:,}", epoch - 1, Neuron(*run.boundary(line)))
            for n, (epoch, _, line) in enumerate(run.updates[: MOST_FRAMES - 1], 1)
        ]
    return stages


def _heading(stage: Stage, training: Training, labelled: View | None) -> str:
    facts = []
    if stage.epochs and training.measure != "mistakes":
        facts.append(f"{training.measure} {text.number(training.history[stage.epochs - 1], 3)}")
    if labelled:
        answers = asking(stage.model, labelled)(labelled.rows).labels
        wrong = sum(answer != label for answer, label in zip(answers, labelled.labels))
        facts.append(f"{text.count(wrong, 'row')} wrong")
    return f"{stage.when}: {', '.join(facts)}" if facts else stage.when


def _regions(models: Sequence[Classifier], view: View) -> list[Chart]:
    view = best_view(models[len(models) // 2 :], view)  # the early guesses may need any plane
    return [regions_chart(model, view, "") for model in models]


def _fits(models: Sequence[Regressor], view: View, targets: Matrix, y_name: str) -> list[Chart]:
    kept = evenly(len(targets), MOST_ROWS)
    X, y = [view.rows[index] for index in kept], [targets[index] for index in kept]
    predictors = [network_of(m).outputs if isinstance(m, Adaline) else m.predict for m in models]
    return [fit_chart(predict, X, y, view.names, y_name) for predict in predictors]


def _maps(models: Sequence[SOM], view: View) -> list[Chart]:
    """Draw a self-organising map as a net that is laid over the rows."""

    def net(som: SOM) -> list[Line]:
        grid = [list(map(view.plane.flatten, row)) for row in som.prototypes_]
        if len(view.names) == 1:
            grid = [[(x, 0.75) for x, _ in row] for row in grid]
        threads = [thread for thread in (*grid, *zip(*grid)) if len(thread) > 1]
        return [Line("the map", [p for thread in threads for p in (*thread, GAP)], "net")]

    chart = Chart("", *view.axes(), view.dots(), notes=view.notes())
    return [replace(chart, lines=net(model)) for model in models]
