"""Pictures of grids: any table of numbers, Hopfield patterns, and a self-organising map."""

import math
from collections import Counter

from minineuron.models.som import SOM
from minineuron.plot.axis import Axis
from minineuron.plot.curves import read_amounts
from minineuron.plot.figure import Figure
from minineuron.plot.shapes import Chart, Heatmap
from minineuron.plot.view import group
from minineuron.support.checks import Rows, Values, check_rows, check_whole, listed
from minineuron.support.labels import Label, labels_for


def heatmap(grid: Rows, title: str = "") -> Figure:
    """Draw rows of numbers as shades, darker for larger. NaN is left blank.

    >>> print(heatmap([[0, 1], [1, 0]]))
    ..##
    ##..
    . 0   # 1
    """
    values = [read_amounts(row, f"grid[{i}]") for i, row in enumerate(listed(grid, "grid"))]
    check_rows([[0.0] * len(row) for row in values], "grid")  # only its shape is in doubt
    return Figure(Heatmap(title, values))


def patterns(states: Rows, columns: int, title: str = "") -> Figure:
    """Draw flat patterns side by side, each folded into rows of `columns` units."""
    flat = check_rows(states, "states")
    if len(flat[0]) % check_whole("columns", columns):
        raise ValueError(
            f"{len(flat[0])} units do not fold into rows of {columns}. Give the patterns' width."
        )
    rows = [
        [value for state in flat for value in (*state[start : start + columns], math.nan)][:-1]
        for start in range(0, len(flat[0]), columns)
    ]
    return Figure(Heatmap(title, rows))


def u_matrix(som: SOM, title: str = "U-matrix") -> Figure:
    """Draw how far each unit's prototype is from its neighbours'."""
    note = "Each cell is a unit's mean distance to its neighbours. Ridges part the clusters."
    return Figure(Heatmap(title, som.u_matrix(), [note]))


def map_labels(som: SOM, X: Rows, y: Values, title: str = "Labels on the map") -> Figure:
    """Draw each unit as the commonest label among the rows that it wins."""
    winners = som.predict(X)
    labels = labels_for(winners, y)
    votes: dict[tuple[int, int], Counter[Label]] = {}
    for unit, label in zip(winners, labels):
        votes.setdefault(unit, Counter())[label] += 1
    points = [(float(column), float(row)) for row, column in votes]
    commonest = [counts.most_common(1)[0][0] for counts in votes.values()]
    rows, columns = som.shape_
    axes = Axis("column", -0.4, columns - 0.6, "whole"), Axis("row", rows - 0.6, -0.4, "whole")
    note = "Each unit shows its commonest label. A unit that wins no row is blank."
    return Figure(Chart(title, *axes, group(points, commonest, sorted(set(labels))), notes=[note]))
