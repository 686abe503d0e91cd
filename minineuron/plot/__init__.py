"""Pictures, each from one call. A Figure is data: `print` it, or ask for its `.svg()`.

scatter, regions        rows by class, and what a model would say at every point
boundaries, plane       one unit's line as it moves; its plane, seen edge-on
network, weights        units and weights; the first layer's weights, as images
hidden_units            what each hidden unit responds to
loss_surface            the loss over two weights, with the path of descent
animation               training, frame by frame
curve, fit              a learning curve, or several; a regression
images, mistakes        rows of pixels; those that a model gets wrong
heatmap, patterns       a grid of numbers; Hopfield patterns, side by side
u_matrix, map_labels    a self-organising map
"""

from minineuron.plot.animation import animation
from minineuron.plot.boundaries import boundaries, plane
from minineuron.plot.classes import regions, scatter
from minineuron.plot.curves import curve, fit
from minineuron.plot.figure import Figure
from minineuron.plot.grids import heatmap, images, map_labels, mistakes, patterns, u_matrix, weights
from minineuron.plot.networks import hidden_units, network
from minineuron.plot.shapes import MOST_MARKS as MOST_MARKS
from minineuron.plot.surface import loss_surface

__all__ = [
    "Figure",
    "animation",
    "boundaries",
    "curve",
    "fit",
    "heatmap",
    "hidden_units",
    "images",
    "loss_surface",
    "map_labels",
    "mistakes",
    "network",
    "patterns",
    "plane",
    "regions",
    "scatter",
    "u_matrix",
    "weights",
]
