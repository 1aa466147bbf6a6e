"""Rows that are sure to be zero, such as those of a day on which the shop is closed."""

import numpy as np
import pandas as pd

from reporter.features.matrix import Rows

MOST_VALUES = 24
# A value must have come with zero in this many rows and never with anything else, which chance would do this seldom.
FEWEST_ROWS, BY_CHANCE = 3, 1e-4


class Closures:
    """Each row is judged by the rows up to its cut-off."""

    def __init__(self, rows: Rows, periods: np.ndarray) -> None:
        self.sure_at: dict[tuple[int, float], np.ndarray] = {}
        is_zero = rows.y == 0
        if is_zero.sum() < FEWEST_ROWS:
            return

        def running_count(mask: np.ndarray) -> np.ndarray:
            return np.bincount(periods[mask], minlength=periods.max() + 1).cumsum()

        share_of_zeros = running_count(is_zero) / running_count(np.ones_like(is_zero)).clip(min=1)
        for place, (feature, column) in enumerate(zip(rows.features, rows.X.T, strict=True)):
            if feature.aside or len(pd.unique(column)) > MOST_VALUES:
                continue
            for value in pd.unique(column[is_zero]):
                zeros, others = (running_count((column == value) & kind) for kind in (is_zero, ~is_zero))
                is_sure = (others == 0) & (zeros >= FEWEST_ROWS) & (share_of_zeros**zeros <= BY_CHANCE)
                if is_sure.any():
                    self.sure_at[place, value] = is_sure

    def are_zero(self, X: np.ndarray, cut_offs: np.ndarray) -> np.ndarray:
        are_zero = np.zeros(len(X), dtype=bool)
        for (place, value), is_sure in self.sure_at.items():
            are_zero |= (X[:, place] == value) & is_sure.take(cut_offs, mode="clip")
        return are_zero
