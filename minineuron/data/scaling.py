"""Standardising: put every feature on the same footing.

    z = (x - mean) / standard deviation

>>> Standardizer.fit([[10.0], [30.0]]).transform([[10.0], [20.0], [40.0]])
[[-1.0], [0.0], [2.0]]
"""

import math
from dataclasses import dataclass, replace

from minineuron.rounding import on_paper, tidy
from minineuron.support.checks import Rows, check_columns, check_rows, column_names, rows_like
from minineuron.vectors import Matrix, distance, mean, transpose


@dataclass(frozen=True)
class Standardizer:
    """Each feature's mean and standard deviation (`spreads`). Fit it on the training rows only."""

    means: list[float]
    spreads: list[float]
    names: list[str] | None = None  # if it was fitted on a frame

    @classmethod
    def fit(cls, X: Rows) -> "Standardizer":
        return replace(cls.of(check_rows(X)), names=column_names(X))

    def transform(self, X: Rows) -> list[list[float]]:
        rows = check_rows(X)
        check_columns(len(rows[0]), column_names(X), len(self.means), self.names)
        scaled: list[list[float]] = rows_like(X, self.scale(rows))
        return scaled

    @classmethod
    def of(cls, rows: Matrix) -> "Standardizer":
        """`fit`, for rows that have been checked."""
        means, deviations = [], []
        for index, column in enumerate(transpose(rows)):
            low, high = min(column), max(column)
            centre = low if low == high else tidy(on_paper(mean(column), size=high - low))
            deviation = distance(column, [centre] * len(column)) / math.sqrt(len(column))
            if not math.isfinite(deviation):
                raise ValueError(f"The numbers in column {index} are too large. Use larger units.")
            # A column that is constant, or varies only by rounding, is centred and not scaled.
            constant = high - low <= 4 * math.ulp(centre) or deviation == 0
            means.append(centre)
            deviations.append(max(1.0, abs(centre)) if constant else deviation)
        return cls(means, deviations)

    def scale(self, rows: Matrix) -> list[list[float]]:
        """`transform`, for rows that have been checked."""
        means, spreads = self.means, self.spreads  # a table's many zeros all share one float
        return [[(x - m) / s or 0.0 for x, m, s in zip(row, means, spreads)] for row in rows]

    def unscale(self, rows: Matrix) -> list[list[float]]:
        return [[z * s + m for z, m, s in zip(row, self.means, self.spreads)] for row in rows]
