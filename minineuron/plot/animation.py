"""Training as an animation: what the model does at each stage, beside its learning curve."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from minineuron.models.mlp import MLPRegressor
from minineuron.models.shared.base import Model
from minineuron.models.shared.mlp_base import MLPBase
from minineuron.models.shared.outputs import check_numbers
from minineuron.models.shared.single_unit import SingleUnit
from minineuron.models.shared.training import Training
from minineuron.models.som import SOM
from minineuron.plot.classes import best_view, regions_chart
from minineuron.plot.curves import fit_chart, learning_curve
from minineuron.plot.figure import Figure
from minineuron.plot.replay import M, Replay, evenly, first_updates
from minineuron.plot.shapes import FEW_DOTS, Board, Chart, Polyline
from minineuron.plot.view import View, view_of
from minineuron.support import text
from minineuron.support.checks import Rows, Values, check_rows, column_names, listed, with_names

MOST_FRAMES, MOST_ROWS = 36, 400
SCENE, CURVE = (400, 320), (240, 320)  # sizes, which together fit a README
GAP = math.nan, math.nan  # in a line

Stage = tuple[str, int, Any]  # its name, the epochs that are complete, and the model as it was


def animation(
    model: Model,
    X: Rows,
    y: Values | None = None,
    names: Sequence[str] | None = None,
    title: str = "",
    validation: tuple[Rows, Values] | None = None,
) -> Figure:
    """Train a copy of the model, and draw each stage. The SVG plays; text is the last frame."""
    if not isinstance(model, Model):
        raise ValueError(
            f"{model!r:.60} does not learn epoch by epoch. Give a model such as MLPClassifier() "
            "first, then X and y."
        )
    if y is None and model.role:
        raise ValueError("This model learns from targets. Give y, after X.")
    rows = with_names(check_rows(X), column_names(X))
    targets: list[Any] = [] if y is None else listed(y, "y")
    trial = model.copy_for(targets)
    if trial.role == "classifier":
        view_of(rows, targets, names).dots()  # fail before training, not after
    if validation is None:
        events = trial.events(rows, targets)
    elif isinstance(trial, MLPBase):
        events = trial.events(rows, targets, validation=validation)
    else:
        raise ValueError("Only an MLP records a validation loss. Leave out validation.")
    return frames_of(Replay(trial).read(events), rows, targets or None, names, title)


def frames_of(
    run: Replay[M],
    X: Rows,
    y: Values | None,
    names: Sequence[str] | None,
    title: str = "",
    y_name: str = "y",
    other: str = "validation",
) -> Figure:
    """Make the animation of a run that has ended."""
    model, regression = run.model, run.model.role == "regressor"
    whole = view_of(X, None if regression else y, names, model)
    stages, training = _stages(run, whole), run.training
    stages = [stages[index] for index in evenly(len(stages), MOST_FRAMES)]
    models, view = [then for _, _, then in stages], whole.sample(MOST_ROWS)
    if regression:
        Y = check_numbers(whole.rows, () if y is None else y)
        targets = [Y[index] for index in evenly(len(Y), MOST_ROWS)]  # with no labels, as in `view`
        scenes = [fit_chart(then, view.rows, targets, view.names, y_name) for then in models]
    elif model.role:
        view = best_view(models[len(models) // 2 :], view)  # the early guesses may need any plane
        scenes = [regions_chart(then, view, "") for then in models]
    else:
        scenes = [_net(then, view) for then in models]

    scaled = isinstance(model, MLPRegressor) and model.standardize
    curve = learning_curve(training, scaled, other).panel
    assert isinstance(curve, Chart)
    notes = [run.failure]
    if len(whole.rows) > MOST_ROWS:
        notes.append(f"Showing {MOST_ROWS} of {len(whole.rows):,} rows.")
    frames = []
    for (when, epochs, then), scene in zip(stages, scenes):
        so_far = [
            line._replace(points=[point for point in line.points if point[0] <= epochs])
            for line in curve.lines
        ]
        left = replace(scene, x=scenes[-1].x, y=scenes[-1].y, notes=(), size=SCENE)
        right = replace(curve, title="", lines=so_far, notes=(), size=CURVE)
        heading = _heading(f"{title}. {when}" if title else when, epochs, then, training, whole)
        frames.append(Board(heading, [[left, right]], [*scene.notes, *notes]))
    return Figure(frames[-1], earlier=frames[:-1])


def _stages(run: Replay[M], view: View) -> list[Stage]:
    copies = run.epochs()
    model, training, last = run.model, run.training, max(copies)
    stages = [(f"Epoch {epoch:,} of {last:,}", epoch, then) for epoch, then in copies.items()]
    keeps_best = "best" in map(model.get_params().get, ["keep", "model__keep"])
    if training.best_epoch not in (None, last) or (keeps_best and training.stop != "converged"):
        stages[-1] = f"Epoch {last:,} of {last:,}, then back to the best", last, model
    short = training.updates < MOST_FRAMES or len(view.rows) <= FEW_DOTS
    if isinstance(model, MLPBase):
        stages.insert(0, ("Before training", 0, run.copies[0]))
    elif short and model.role == "classifier" and isinstance(model, SingleUnit):
        # Epochs would hide what happens: on XOR, each one ends where it began.
        most = min(training.updates, MOST_FRAMES - 1)
        stages[:-1] = [
            (f"Update {n} of {training.updates:,}", visit.epoch - 1, model.at(visit.after))
            for n, visit in enumerate(first_updates(model, view.rows, view.labels, most), 1)
        ]
    return stages


def _heading(when: str, epochs: int, model: Any, training: Training, labelled: View) -> str:
    facts = []
    if epochs and training.measure != "mistakes":
        kept = training.best_epoch if epochs == training.epochs else None
        value = training.history[(kept or epochs) - 1]
        facts.append(f"{training.measure} {text.number(value, 3)}")
    if model.role == "classifier":
        answers = model.predict(labelled.rows)
        wrong = sum(answer != label for answer, label in zip(answers, labelled.labels))
        facts.append(f"{text.count(wrong, 'row')} wrong")
    return f"{when}: {', '.join(facts)}" if facts else when


def _net(som: SOM, view: View) -> Chart:
    """Draw a self-organising map as a net that is laid over the rows."""
    grid = [list(map(view.plane.flatten, row)) for row in som.prototypes_]
    if len(view.names) == 1:
        grid = [[(x, 0.75) for x, _ in row] for row in grid]
    threads = [thread for thread in (*grid, *zip(*grid)) if len(thread) > 1]
    net = Polyline("the map", [point for thread in threads for point in (*thread, GAP)], "faint")
    return Chart("", *view.axes(), view.dots(), [net], view.plane.notes)
