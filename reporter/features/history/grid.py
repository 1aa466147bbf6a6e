"""One column's values by entity and period, and what of them was known at a cut-off."""

from copy import copy
from typing import NamedTuple, Self

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from reporter.features.history.gaps import filled_forward


class Asked(NamedTuple):
    """For each row, whose value is asked for, when, and the last period that may be known."""

    entities: np.ndarray
    periods: np.ndarray
    cut_offs: np.ndarray

    @property
    def steps(self) -> np.ndarray:
        return self.periods - self.cut_offs


class Grid:
    def __init__(self, values: np.ndarray, entities: np.ndarray, periods: np.ndarray, shape: tuple[int, int]) -> None:
        """Rows that share a cell are averaged."""
        is_filled = ~np.isnan(values)
        cells = np.ravel_multi_index((entities[is_filled], periods[is_filled]), shape)
        counts = np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape)
        sums = np.bincount(cells, values[is_filled], minlength=counts.size).reshape(shape)
        self.values = sums / np.where(counts, counts, np.nan)

    def after(self, earlier: "Grid") -> Self:
        """With the values of a smaller grid in its first entities and periods."""
        joined = copy(self)
        joined.values = self.values.copy()
        entities, periods = earlier.values.shape
        joined.values[:entities, :periods] = earlier.values
        return joined

    @property
    def changes(self) -> bool:
        """Whether any entity has two values."""
        return bool((np.fmax.reduce(self.values, axis=1) > np.fmin.reduce(self.values, axis=1)).any())

    def latest(self, entities: np.ndarray, cut_offs: np.ndarray) -> np.ndarray:
        return filled_forward(self.values)[entities, cut_offs]

    def silence(self, entities: np.ndarray, cut_offs: np.ndarray) -> np.ndarray:
        """How many periods before the cut-off the latest value lies. NaN if there is none."""
        filled_periods = np.where(np.isnan(self.values), np.nan, np.arange(self.values.shape[1]))
        return cut_offs - filled_forward(filled_periods)[entities, cut_offs]

    def recent_mean(self, entities: np.ndarray, cut_offs: np.ndarray, length: int) -> np.ndarray:
        """Of so many periods up to the cut-off."""
        starts = (cut_offs + 1 - length).clip(min=0)

        def summed(values: np.ndarray) -> np.ndarray:
            running = np.pad(values.cumsum(axis=1), ((0, 0), (1, 0)))
            return np.where(cut_offs >= 0, running[entities, cut_offs.clip(min=0) + 1] - running[entities, starts], 0)

        counts = summed(~np.isnan(self.values))
        return summed(np.nan_to_num(self.values)) / np.where(counts, counts, np.nan)

    def at(self, entities: np.ndarray, periods: np.ndarray) -> np.ndarray:
        """The value in these periods, of which some may lie before the first."""
        return np.where(periods >= 0, self.values[entities, periods.clip(min=0)], np.nan)

    def windows(self, cut_offs: np.ndarray, length: int) -> np.ndarray:
        """(cut-offs, entities, periods), each ending at its cut-off."""
        padded = np.pad(self.values, ((0, 0), (length - 1, 0)), constant_values=np.nan)
        return sliding_window_view(padded, length, axis=1)[:, cut_offs].transpose(1, 0, 2).copy()
