"""Pictures, each from one call. A Figure is data: `print` it, or ask for its `.svg()`.

scatter, regions    rows by class, and what a model would say at every point
boundaries, plane   a perceptron's line as it moves; its plane, seen edge-on
curve, fit          a learning curve, or several; a regression
heatmap, patterns   a grid of numbers; Hopfield patterns, side by side
u_matrix, map_labels    a self-organising map
"""

from minineuron.plot.classes import regions, scatter
from minineuron.plot.curves import curve, fit
from minineuron.plot.figure import Figure
from minineuron.plot.grids import heatmap, map_labels, patterns, u_matrix
from minineuron.plot.linear import boundaries, plane

__all__ = [
    "Figure",
    "boundaries",
    "curve",
    "fit",
    "heatmap",
    "map_labels",
    "patterns",
    "plane",
    "regions",
    "scatter",
    "u_matrix",
]
