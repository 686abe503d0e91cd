"""Standardising: put every feature on the same footing.

    z = (x - mean) / spread          where spread is the standard deviation

>>> Standardizer.fit([[10.0], [30.0]]).transform([[10.0], [20.0], [40.0]])
[[-1.0], [0.0], [2.0]]
"""

import math
from dataclasses import dataclass

from minineuron.support.checks import Rows, check_rows
from minineuron.vectors import Matrix, distance, mean, transpose


@dataclass(frozen=True)
class Standardizer:
    """The mean and spread of each feature. Fit it on the training rows alone."""

    means: list[float]
    spreads: list[float]

    @classmethod
    def fit(cls, X: Rows) -> "Standardizer":
        return cls.of(check_rows(X))

    def transform(self, X: Rows) -> list[list[float]]:
        rows = check_rows(X)
        if len(rows[0]) != len(self.means):
            raise ValueError(
                f"X has {len(rows[0])} features, but the Standardizer was fitted on "
                f"{len(self.means)}. Give the same features, in the same order."
            )
        return self.scale(rows)

    @classmethod
    def of(cls, rows: Matrix) -> "Standardizer":
        """`fit`, for rows that have been checked."""
        means, spreads = [], []
        for index, column in enumerate(transpose(rows)):
            low, high = min(column), max(column)
            centre = low if low == high else mean(column)
            spread = distance(column, [centre] * len(column)) / math.sqrt(len(column))
            if not math.isfinite(spread):
                raise ValueError(f"The numbers in column {index} are too large. Use larger units.")
            # A column that is constant, or varies only by rounding, is centred and not stretched.
            constant = high - low <= 4 * math.ulp(centre) or spread == 0
            means.append(centre)
            spreads.append(max(1.0, abs(centre)) if constant else spread)
        return cls(means, spreads)

    def scale(self, rows: Matrix) -> list[list[float]]:
        """`transform`, for rows that have been checked."""
        means, spreads = self.means, self.spreads
        return [[(x - m) / s for x, m, s in zip(row, means, spreads)] for row in rows]

    def unscale(self, rows: Matrix) -> list[list[float]]:
        means, spreads = self.means, self.spreads
        return [[z * s + m for z, m, s in zip(row, means, spreads)] for row in rows]
