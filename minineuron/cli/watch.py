"""Playing the animation of `train --watch` in a terminal."""

import io
import os
import shutil
import sys
import time

from minineuron import plot

FRAME_SECONDS, SHORTEST_SECONDS = 0.12, 2.5  # a few frames are shown for longer each
HIDE_CURSOR, SHOW_CURSOR = "\x1b[?25l", "\x1b[?25h"
CLEAR_LINE, CLEAR_BELOW = "\x1b[K", "\x1b[J"  # from the cursor on


def play(animation: "plot.Figure") -> None:
    """Draw each frame over the one before. A pipe or a file gets only the last."""
    print()
    if not _has_cursor():
        print(animation)
        return
    pause = min(0.5, max(FRAME_SECONDS, SHORTEST_SECONDS / len(animation.frames)))
    back = HIDE_CURSOR  # what to print before a frame: later, the way back to its first line
    try:
        for number, frame in enumerate(animation.frames, start=1):
            due, lines = time.monotonic() + pause, frame.text().split("\n")
            if more := number < len(animation.frames):
                # The cursor cannot go back to a line that has scrolled off the screen.
                lines = lines[: shutil.get_terminal_size().lines - 1]
            text = "".join(f"{line}{CLEAR_LINE}\n" for line in lines)
            print(back + text, end=CLEAR_BELOW, flush=True)
            back = f"\x1b[{len(lines)}A" if lines else ""
            if more:
                time.sleep(max(0.0, due - time.monotonic()))
    finally:
        print(SHOW_CURSOR, end="", flush=True)


def _has_cursor() -> bool:
    """IDLE says that it is a terminal, but has no descriptor and shows the codes as text."""
    if not isinstance(sys.stdout, io.TextIOWrapper) or not sys.stdout.isatty():
        return False
    if sys.platform == "win32":  # of its consoles, only these are sure to follow the codes
        return "WT_SESSION" in os.environ or "TERM_PROGRAM" in os.environ
    return os.environ.get("TERM") != "dumb"
