"""Carries dated rows' trend on past the last date, where trees and kernels would stand still or fall back."""

from collections.abc import Callable

import numpy as np

from reporter.features.matrix import Rows
from reporter.sampling import spread_over

SAMPLE_ROWS = 100
# The slope is taken between these quantiles of the dates, since a model is least sure at the ends.
QUANTILES = np.linspace(0.1, 0.9, 5)


class Trend:
    """It is followed for as long again as the rows span, and no further."""

    def __init__(self, rows: Rows, place: int) -> None:
        self.place = place
        dates = rows.X[:, place]
        self.last = np.nanmax(dates)
        self.span = self.last - np.nanmin(dates)
        self.probed_dates = np.nanquantile(dates, QUANTILES)
        self.sample = rows.X[spread_over(len(dates), SAMPLE_ROWS)]

    def time_beyond(self, X: np.ndarray) -> np.ndarray:
        return np.nan_to_num(X[:, self.place] - self.last).clip(0, self.span)

    def held_back(self, X: np.ndarray) -> np.ndarray:
        """The rows, with none later than the last date."""
        held = X.copy()
        held[:, self.place] = held[:, self.place].clip(max=self.last)
        return held

    def slopes(self, predict: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
        """Of each model's mean estimate, when the same rows are moved through time."""
        moved = np.tile(self.sample, (len(QUANTILES), 1))
        moved[:, self.place] = self.probed_dates.repeat(len(self.sample))
        estimates = predict(moved)
        means = estimates.reshape(*estimates.shape[:-1], len(QUANTILES), -1).mean(axis=-1)
        dates = self.probed_dates - self.probed_dates.mean()
        return means @ dates / (dates @ dates or 1)


def find_trend(rows: Rows) -> Trend | None:
    places = [place for place, feature in enumerate(rows.features) if feature.dates_the_row]
    return Trend(rows, places[0]) if places and not np.isnan(rows.X[:, places[0]]).all() else None
