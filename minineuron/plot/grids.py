"""Pictures of grids: any table of numbers, Hopfield patterns, and a self-organising map."""

import math
from collections import Counter, defaultdict
from collections.abc import Sized
from dataclasses import replace

from minineuron.models.shared.evaluation import ConfusionMatrix
from minineuron.models.som import SOM
from minineuron.plot.curves import read_numbers
from minineuron.plot.figure import Figure
from minineuron.plot.shapes import Axis, Chart, Heatmap
from minineuron.plot.view import view_of
from minineuron.support import checks
from minineuron.support.checks import Rows, Values, check_rows, listed
from minineuron.support.labels import Label, labels_for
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
    panel = _reduced(title, cells)
    low, high = panel.ends()
    panel = replace(panel, diverging=low < 0 < high)
    down = _names(row_names, "row_names", len(cells), "row")
    across = _names(column_names, "column_names", len(cells[0]), "column")
    if max(len(cells), len(cells[0])) > MOST_NAMES:
        return Figure(panel)
    return Figure(replace(panel, numbers=values, row_names=down, column_names=across))


def _names(given: Values, setting: str, wanted: int, each: str) -> list[str]:
    names = [str(name) for name in listed(given, setting)]
    if names:
        checks.check_count(setting, names, wanted, each, noun="name")
    return names


def _reduced(title: str, cells: Matrix) -> Heatmap:
    down, across = (math.ceil(side / MOST_ALONG) for side in (len(cells), len(cells[0])))
    return Heatmap(title, cells).averaged(down, across)


def patterns(states: Rows, columns: int, title: str = "") -> Figure:
    """Draw flat patterns side by side, each folded into rows of `columns` units."""
    flat = check_rows(states, "states")
    if len(flat[0]) % checks.check_whole("columns", columns):
        raise ValueError(
            f"{len(flat[0])} units do not fold into rows of {columns}. Give the patterns' width."
        )
    rows = [
        [value for state in flat for value in (*state[start : start + columns], math.nan)][:-1]
        for start in range(0, len(flat[0]), columns)
    ]
    return Figure(_reduced(title, rows))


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
