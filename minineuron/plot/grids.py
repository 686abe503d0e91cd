"""Pictures of grids: any table of numbers, images, Hopfield patterns, and a self-organising map."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence, Sized

from minineuron.models.shared.evaluation import ConfusionMatrix
from minineuron.models.shared.outputs import Predictor
from minineuron.models.som import SOM
from minineuron.plot.classes import Labeller, asking
from minineuron.plot.curves import read_numbers
from minineuron.plot.figure import Figure
from minineuron.plot.networks import network_of, unit_names
from minineuron.plot.shapes import SMALL_IMAGE, Axis, Board, Chart, Heatmap, in_rows
from minineuron.plot.view import view_of
from minineuron.support import checks
from minineuron.support.checks import Rows, Values, check_rows, check_whole, listed
from minineuron.support.labels import Label, check_alike, labels_for
from minineuron.support.text import count
from minineuron.vectors import Matrix, Vector

MOST_CELLS = 4_000_000
MOST_ALONG = 140  # cells that are drawn along a side; more are averaged
MOST_NAMES = 30  # along a side; a longer one has no room for names or values


def heatmap(
    grid: Rows | ConfusionMatrix,
    title: str = "",
    values: bool = True,
    row_names: Values = (),
    column_names: Values = (),
) -> Figure:
    """Draw rows of numbers as shades, with their `values` where there is room. NaN is left blank.

    The scale diverges about 0 if there are both signs.

    >>> print(heatmap([[0, 1], [-3, 3]]))
    ..++    0  1
    @@##   -3  3
    -3 @=-.+*# 3   . 0
    """
    if isinstance(grid, ConfusionMatrix):
        true = [f"true {label}" for label in grid.labels]
        predicted = [f"predicted {label}" for label in grid.labels]
        return heatmap(grid.counts, title, values, true, predicted)
    size = getattr(grid, "size", 0)  # an array says how large it is before it is read
    rows = listed(grid, "grid") if size <= MOST_CELLS else []
    size = size or sum(len(row) for row in rows if isinstance(row, Sized))
    checks.check_limit(size, MOST_CELLS, "cells in the grid", "Draw a part of it.")
    cells = [read_numbers(row, f"grid[{index}]") for index, row in enumerate(rows)]
    if len(set(map(len, cells))) != 1 or not cells[0]:
        check_rows([[0.0] * len(row) for row in cells], "grid")  # only its shape is at fault
    down, across = _names(row_names, "row", cells), _names(column_names, "column", cells[0])
    sides = len(cells), len(cells[0])
    if max(sides) <= MOST_NAMES:
        return Figure(Heatmap(title, cells, (), values, down, across))
    return Figure(Heatmap(title, cells).averaged(*(math.ceil(side / MOST_ALONG) for side in sides)))


def _names(given: Values, each: str, side: Sized) -> list[str]:
    if names := [str(name) for name in listed(given, f"{each}_names")]:
        checks.check_count(f"{each}_names", names, len(side), each, noun="name")
    return names


def images(
    X: Rows, y: Values | None = None, width: int | None = None, title: str = "", most: int = 40
) -> Figure:
    """Draw the first rows as images, under their labels. Give the `width` if they are not square.

    >>> print(images([[0, 9, 9, 0], [9, 9, 0, 5]], ["a", "b"]))
    a     b
    ..##  ####
    ##..  ..++
    0 .:-=+*%# 9
    """
    rows = check_rows(X)
    labels = [""] * len(rows) if y is None else labels_for(rows, y)
    return _gallery(title, rows, labels, width, most)


def mistakes(
    model: Labeller, X: Rows, y: Values, width: int | None = None, title: str = "", most: int = 40
) -> Figure:
    """Draw the rows that a fitted classifier gets wrong, each with its label and the answer."""
    if getattr(model, "role", "classifier") != "classifier":
        raise ValueError(f"{model!r:.60} is not a classifier. For a regression, use plot.fit.")
    rows = check_rows(X)
    labels = labels_for(rows, y)
    if isinstance(model, Predictor):  # it needs no view, which is slow to choose for large images
        answers = labels_for(rows, model.predict(X))
    else:
        answers = list(asking(model, view_of(rows, labels, None))(rows).labels)
    check_alike(labels, answers, "y", "the model predicts")
    wrong = [row for row in range(len(rows)) if answers[row] != labels[row]]
    captions = [f"{labels[row]}, read as {answers[row]}" for row in wrong]
    title = title or f"{count(len(wrong), 'mistake')} in {count(len(rows), 'row')}"
    return _gallery(title, [rows[row] for row in wrong], captions, width, most)


def weights(model: object, width: int | None = None, title: str = "", most: int = 100) -> Figure:
    """Draw each first-layer unit's weights, in the places of the pixels that they multiply."""
    net = network_of(model)
    note = "A high pixel value on a positive weight raises the unit's net input."
    return _gallery(title, net.layers[0].weights, unit_names(net, model)[0], width, most, note)


def _gallery(
    title: str, rows: Matrix, labels: Sequence[Label], width: int | None, most: int, note: str = ""
) -> Figure:
    if len(rows) > check_whole("most", most):
        rows, note = rows[:most], f"These are the first {most:,} of {len(rows):,}. {note}"
    ends, pixels = [pick(row) for row in rows for pick in (min, max)], len(rows[0]) if rows else 0
    side = math.isqrt(pixels) if width is None else check_whole("width", width)
    if pixels % width if width else side * side != pixels:
        shape = f"lines of {width}" if width else "a square"
        raise ValueError(f"{pixels} pixels do not fold into {shape}. Give the images' width.")
    tiles = [Heatmap(str(name), in_rows(row, side), shared=ends) for row, name in zip(rows, labels)]
    return Figure(Board(title, in_rows(tiles, 4 if side <= SMALL_IMAGE else 2), [note]))


def patterns(states: Rows, columns: int, title: str = "") -> Figure:
    """Draw flat patterns side by side, each folded into rows of `columns` units."""
    rows, width = check_rows(states, "states"), check_whole("columns", columns)
    inked = [[max(0.0, value) for value in row] for row in rows]
    note = "A unit that is off, -1, is drawn as 0." if inked != rows else ""
    return _gallery(title, inked, [""] * len(rows), width, len(rows), note)


def u_matrix(som: SOM, title: str = "U-matrix") -> Figure:
    """Draw how far each unit's prototype is from its neighbours'."""
    note = "Each cell is a unit's mean distance to its neighbours. Ridges separate the clusters."
    return Figure(Heatmap(title, som.u_matrix(), [note]))


def map_labels(som: SOM, X: Rows, y: Values, title: str = "Labels on the map") -> Figure:
    """Draw each unit as the commonest label among the rows that it wins."""
    winners = som.predict(X)
    labels = labels_for(winners, y)
    votes: defaultdict[Vector, Counter[Label]] = defaultdict(Counter)
    for (row, column), label in zip(winners, labels):
        votes[column, row][label] += 1
    view = view_of(list(votes), [counts.most_common(1)[0][0] for counts in votes.values()], None)
    rows, columns = som.shape_
    axes = Axis("column", -0.4, columns - 0.6, "whole"), Axis("row", rows - 0.6, -0.4, "whole")
    note = "Each unit shows its commonest label. A unit that wins no row is blank."
    return Figure(Chart(title, *axes, view.including(labels).dots(), notes=[note]))
