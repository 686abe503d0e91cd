"""A Figure: a panel of shapes, which can be drawn as text or as SVG."""

import os
import shutil
import sys
from collections.abc import Sequence
from dataclasses import dataclass

from minineuron.plot import as_text
from minineuron.plot.shapes import Panel
from minineuron.support.checks import check_whole
from minineuron.support.files import Path, write_text
from minineuron.support.terminal import has_colour

MOST_COLUMNS, MOST_LINES = 500, 200  # more than any screen holds


@dataclass(frozen=True, repr=False)
class Figure:
    """Print it, save it, or leave it as the last line of a notebook cell."""

    panel: Panel
    earlier: Sequence[Panel] = ()  # an animation's frames before the last

    @property
    def frames(self) -> list["Figure"]:
        """Each frame of an animation, as a still. Any other figure is its own only frame."""
        return [Figure(panel) for panel in (*self.earlier, self.panel)]

    def text(
        self, width: int | None = None, height: int | None = None, colour: bool = False
    ) -> str:
        """Draw in ASCII. By default it fits the terminal, up to 78 columns by 26 lines."""
        columns, lines = shutil.get_terminal_size()
        width = min(78, max(1, columns - 1)) if width is None else width
        height = min(26, max(1, lines - 1)) if height is None else height
        width = check_whole("width", width, most=MOST_COLUMNS)
        height = check_whole("height", height, most=MOST_LINES)
        return "\n".join(as_text.draw(self.panel, width, height, colour))

    def show(self) -> None:
        """Display the figure in a notebook, or else print it, in colour on a terminal."""
        ipython = sys.modules.get("IPython")  # a notebook has imported it already
        if ipython and hasattr(ipython.get_ipython(), "kernel"):
            ipython.display.display(self)
        else:
            print(self.text(colour=has_colour()))

    def svg(self) -> str:
        from minineuron.plot import as_svg  # a program that only prints has no need of it

        return as_svg.draw([*self.earlier, self.panel])

    def save(self, path: Path) -> None:
        """Write a .svg or a .txt file."""
        ending = os.path.splitext(path)[1].lower()
        if ending not in (".svg", ".txt"):
            raise ValueError(f"Cannot save a figure as {os.fspath(path)}. End it in .svg or .txt.")
        write_text(path, self.svg() if ending == ".svg" else self.text() + "\n")

    def __str__(self) -> str:
        return self.text()

    def __repr__(self) -> str:
        return f"<Figure {self.panel.title!r}: print it, or save it as .svg>"

    def _repr_svg_(self) -> str:
        return self.svg()
