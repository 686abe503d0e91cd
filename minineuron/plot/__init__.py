"""Pictures, each from one call. A Figure is data: `print` it, or ask for its `.svg()`.

scatter, regions        rows by class, and what a model would say at every point
boundaries, plane       one unit's line as it moves; its plane, seen edge-on
network, hidden_units   units and weights; what each hidden unit responds to
loss_surface            the loss over two weights, with the path of descent
animation               training, frame by frame
curve, fit              a learning curve, or several; a regression
heatmap, patterns       a grid of numbers; Hopfield patterns, side by side
u_matrix, map_labels    a self-organising map
"""

import sys
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

MOST_MARKS = 26  # classes or curves that a picture can tell apart: one for each letter

# As in the package itself, a name is imported when it is first used.
if TYPE_CHECKING:
    from minineuron.plot.animation import animation as animation
    from minineuron.plot.boundaries import boundaries as boundaries
    from minineuron.plot.classes import regions as regions
    from minineuron.plot.classes import scatter as scatter
    from minineuron.plot.curves import curve as curve
    from minineuron.plot.curves import fit as fit
    from minineuron.plot.figure import Figure as Figure
    from minineuron.plot.grids import heatmap as heatmap
    from minineuron.plot.grids import map_labels as map_labels
    from minineuron.plot.grids import patterns as patterns
    from minineuron.plot.grids import u_matrix as u_matrix
    from minineuron.plot.networks import hidden_units as hidden_units
    from minineuron.plot.networks import network as network
    from minineuron.plot.plane import plane as plane
    from minineuron.plot.surface import loss_surface as loss_surface
else:
    _HOMES = {
        "animation": "animation",
        "boundaries": "boundaries",
        "classes": "scatter regions",
        "curves": "curve fit",
        "figure": "Figure",
        "grids": "heatmap patterns u_matrix map_labels",
        "networks": "network hidden_units",
        "plane": "plane",
        "surface": "loss_surface",
    }
    __all__ = sorted(" ".join(_HOMES.values()).split())

    class _Pictures(ModuleType):
        def __getattr__(self, name: str) -> object:
            if name not in __all__:
                raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
            home = next(home for home, names in _HOMES.items() if name in names.split())
            return getattr(import_module(f"{__name__}.{home}"), name)

        def __setattr__(self, name: str, value: object) -> None:
            """Importing animation.py must not put that module in the place of its function."""
            if name not in __all__ or not isinstance(value, ModuleType):
                super().__setattr__(name, value)

        def __dir__(self) -> list[str]:
            return __all__

    sys.modules[__name__].__class__ = _Pictures
