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
from minineuron.models.training import OnEpoch

FRAME_SECONDS, SHORTEST_SECONDS = 0.12, 2.5  # a few frames are shown for longer each
HIDE_CURSOR, SHOW_CURSOR = "\x1b[?25l", "\x1b[?25h"
CLEAR_LINE, CLEAR_BELOW = "\x1b[K", "\x1b[J"  # from the cursor on


def fit(result: Result, on_epoch: OnEpoch | None, curve: bool, filming: bool) -> Result:
    """Fit the result's model, and keep what its learning `curve` and its animation will need."""
    model, train, test = result.model, result.train, result.test
    recorder = None
    if filming:
        from minineuron.plot.replay import Recorder

        on_epoch = recorder = Recorder(model, then=on_epoch)
    if isinstance(model, (MLPClassifier, MLPRegressor)) and test and (curve or filming):
        # A class that training never sees has no output, and so no loss.
        known = set(train.y if isinstance(model, MLPClassifier) else test.y)
        rows = [row for row, label in enumerate(test.y) if label in known]
        held_back = [test.X[row] for row in rows], [test.y[row] for row in rows]
        model.fit(train.X, train.y, on_epoch, held_back if rows else None)
    else:
        model.fit(train.X, train.y, on_epoch=on_epoch)
    if not recorder:
        return result

    from minineuron.plot.film import film

    data = result.problem.data
    y = train.y if model.role or has_few_classes(result.problem) else None
    animation = film(recorder, train.X, y, data.feature_names, y_name=str(data.target_name))
    return replace(result, animation=animation)


def play(animation: "plot.Figure") -> None:
    """Draw each frame over the one before. A pipe or a file gets only the last."""
    print()
    if _has_cursor():
        frames = animation.frames[:-1]
        pause = min(0.5, max(FRAME_SECONDS, SHORTEST_SECONDS / max(1, len(frames))))
        print(HIDE_CURSOR, end="")
        try:
            for frame in frames:
                due = time.monotonic() + pause
                # The cursor cannot go back to a line that has scrolled off the screen.
                lines = frame.text().split("\n")[: max(1, shutil.get_terminal_size().lines - 1)]
                drawn = "".join(f"{line}{CLEAR_LINE}\n" for line in lines)
                print(f"{drawn}{CLEAR_BELOW}\x1b[{len(lines)}A", end="", flush=True)
                time.sleep(max(0.0, due - time.monotonic()))
        finally:
            print(CLEAR_BELOW + SHOW_CURSOR, end="", flush=True)
    print(animation)


def _has_cursor() -> bool:
    """IDLE says that it is a terminal, but has no descriptor and shows the codes as text."""
    if not isinstance(sys.stdout, io.TextIOWrapper) or not sys.stdout.isatty():
        return False
    if sys.platform == "win32":  # of its consoles, only these are sure to follow the codes
        return "WT_SESSION" in os.environ or "TERM_PROGRAM" in os.environ
    return os.environ.get("TERM") != "dumb"
