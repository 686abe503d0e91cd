"""Watching `train` at work: the held-back rows' loss, and the animation for --watch."""

import io
import os
import shutil
import sys
import time
from dataclasses import replace

from minineuron import plot
from minineuron.cli.report import Result, has_few_classes
from minineuron.models.mlp import MLPClassifier, MLPRegressor
from minineuron.models.shared.training import Detail, OnEpoch

FRAME_SECONDS, SHORTEST_SECONDS = 0.12, 2.5  # a few frames are shown for longer each
HIDE_CURSOR, SHOW_CURSOR = "\x1b[?25l", "\x1b[?25h"
CLEAR_LINE, CLEAR_BELOW = "\x1b[K", "\x1b[J"  # from the cursor on


def fit(result: Result, on_epoch: OnEpoch | None, curve: bool, animated: bool) -> Result:
    """Fit the result's model, and keep what its learning `curve` and its animation will need."""
    model, train, test = result.model, result.train, result.test
    detail: Detail = "epochs" if on_epoch or animated else "result"
    events = model.events(train.X, train.y, detail)
    if isinstance(model, (MLPClassifier, MLPRegressor)) and test and (curve or animated):
        # A class that training never sees has no output, and so no loss.
        known = set(train.y if isinstance(model, MLPClassifier) else test.y)
        if rows := [row for row, label in enumerate(test.y) if label in known]:
            held_back = [test.X[row] for row in rows], [test.y[row] for row in rows]
            events = model.events(train.X, train.y, detail, held_back)
    if not animated:
        model.follow(events, on_epoch)
        return result

    from minineuron.plot.animation import frames_of
    from minineuron.plot.replay import Replay

    run, data = Replay(model), result.problem.data
    model.follow(run.noting(events), on_epoch)
    y = train.y if model.role or has_few_classes(result.problem) else None
    animation = frames_of(run, train.X, y, data.feature_names, y_name=str(data.target_name))
    return replace(result, animation=animation)


def play(animation: "plot.Figure") -> None:
    """Draw each frame over the one before. A pipe or a file gets only the last."""
    print()
    if not _has_cursor():
        print(animation)
        return
    *earlier, last = animation.frames
    pause = min(0.5, max(FRAME_SECONDS, SHORTEST_SECONDS / len(animation.frames)))
    drawn = 0
    print(HIDE_CURSOR, end="")
    try:
        for frame in earlier:
            due = time.monotonic() + pause
            # The cursor cannot go back to a line that has scrolled off the screen.
            drawn = _over(drawn, frame.text().split("\n")[: shutil.get_terminal_size().lines - 1])
            time.sleep(max(0.0, due - time.monotonic()))
        _over(drawn, last.text().split("\n"))
    finally:
        print(SHOW_CURSOR, end="", flush=True)


def _over(drawn: int, lines: list[str]) -> int:
    """Print lines in place of those last drawn, and return how many there now are."""
    back = f"\x1b[{drawn}A" if drawn else ""
    print(back, *(f"{line}{CLEAR_LINE}\n" for line in lines), sep="", end=CLEAR_BELOW, flush=True)
    return len(lines)


def _has_cursor() -> bool:
    """IDLE says that it is a terminal, but has no descriptor and shows the codes as text."""
    if not isinstance(sys.stdout, io.TextIOWrapper) or not sys.stdout.isatty():
        return False
    if sys.platform == "win32":  # of its consoles, only these are sure to follow the codes
        return "WT_SESSION" in os.environ or "TERM_PROGRAM" in os.environ
    return os.environ.get("TERM") != "dumb"
