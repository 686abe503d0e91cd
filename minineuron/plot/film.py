"""Training as an animation: what the model does at each stage, beside its learning curve."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from minineuron.gates import Neuron
from minineuron.models.base import Model
from minineuron.models.mlp_base import MLPBase
from minineuron.models.protocols import Predictor
from minineuron.models.single_unit import SingleUnit
from minineuron.models.som import SOM
from minineuron.models.training import Training
from minineuron.plot.classes import best_view, regions_chart
from minineuron.plot.curves import learning_curve
from minineuron.plot.figure import Figure
from minineuron.plot.regression import fit_chart, target_rows
from minineuron.plot.replay import M, Recorder, evenly, is_linear, record, trace
from minineuron.plot.shapes import Board, Chart, Line
from minineuron.plot.view import View, view_of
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
    view_of(X, None if role == "regressor" else y, names).dots()  # fail before training, not after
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
    whole = view_of(X, None if model.role == "regressor" else y, names, model)
    stages = _stages(recorder, training, whole)
    models, view = [stage.model for stage in stages], whole.sample(MOST_ROWS)
    if model.role == "regressor":
        scenes = _fits(models, whole, target_rows(y, "y"), y_name)
    else:
        scenes = _maps(models, view) if isinstance(model, SOM) else _regions(models, view)

    curve = learning_curve(training).panel
    assert isinstance(curve, Chart)
    sampled = [f"Showing {len(view.rows)} of {len(whole.rows):,} rows."] * (view != whole)
    frames = []
    for (when, epoch, _), scene in zip(stages, scenes):
        so_far = [ln._replace(points=[p for p in ln.points if p[0] <= epoch]) for ln in curve.lines]
        charts = [
            replace(scene, x=scenes[-1].x, y=scenes[-1].y, notes=(), size=SCENE),
            replace(curve, title="", lines=so_far, notes=(), size=CURVE),
        ]
        facts = []
        if epoch and training.measure != "mistakes":
            facts.append(f"{training.measure} {text.number(training.history[epoch - 1], 3)}")
        if model.role == "classifier":
            facts.append(f"{text.count(sum(len(dots.wrong) for dots in scene.dots), 'row')} wrong")
        heading = f"{title}{'. ' * bool(title)}{when}: {', '.join(facts)}"
        frames.append(Board(heading, [charts], [*scene.notes, *sampled]))
    return Figure(frames[-1], earlier=frames[:-1])


class Stage(NamedTuple):
    when: str
    epochs: int  # that are complete
    model: object


def _stages(recorder: Recorder[M], training: Training, view: View) -> list[Stage]:
    model, last = recorder.model, training.epochs
    stages = [
        Stage(f"Epoch {epoch:,} of {last:,}", epoch, then)
        for epoch, then in (recorder.snapshots | {last: model}).items()
    ]
    if isinstance(model, SingleUnit) and is_linear(model) and training.updates < MOST_FRAMES:
        # A short run has too few epochs to be worth watching, so show each update.
        run = trace(model, view.rows, view.labels, MOST_FRAMES)
        stages[:-1] = [
            Stage(f"Update {n} of {training.updates}", epoch - 1, Neuron(*run.boundary(line)))
            for n, (epoch, _, line) in enumerate(run.updates, 1)
        ]
    return [stages[index] for index in evenly(len(stages), MOST_FRAMES)]


def _regions(models: Sequence[object], view: View) -> list[Chart]:
    classifiers = [model for model in models if isinstance(model, (Predictor, Neuron))]
    view = best_view(classifiers[len(classifiers) // 2 :], view)  # early guesses may need any plane
    return [regions_chart(model, view, "") for model in classifiers]


def _fits(models: Sequence[object], view: View, targets: Matrix, y_name: str) -> list[Chart]:
    kept = evenly(len(targets), MOST_ROWS)
    X, y = [view.rows[index] for index in kept], [targets[index] for index in kept]
    return [fit_chart(m, X, y, view.names, y_name) for m in models if isinstance(m, Predictor)]


def _maps(models: Sequence[object], view: View) -> list[Chart]:
    """Draw a self-organising map as a net that is laid over the rows."""

    def net(som: SOM) -> list[Line]:
        grid = [list(map(view.plane.flatten, row)) for row in som.prototypes_]
        if len(view.names) == 1:
            grid = [[(x, 0.75) for x, _ in row] for row in grid]
        threads = [thread for thread in (*grid, *zip(*grid)) if len(thread) > 1]
        return [Line("the map", [p for thread in threads for p in (*thread, GAP)], "net")]

    chart = Chart("", *view.axes(), view.dots(), notes=view.notes())
    return [replace(chart, lines=net(model)) for model in models if isinstance(model, SOM)]
