"""Prediction ranges: conformal, from errors on rows that were not fitted, and wider where those errors are larger.

A range runs from p + low × width to p + high × width, around the prediction p. The width depends on p and the inputs.
"""

import math
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from reporter.features.matrix import Feature, Rows
from reporter.predict.noise import Noise, find_noise
from reporter.predict.widening import Widening, fit_widening

LEVEL = 0.9
# The size of the errors is followed over at most this many bands of the prediction, each with enough rows to trust.
MOST_BANDS, ROWS_PER_BAND = 10, 60
# A band's width is this quantile of its absolute errors, and at least this share of the overall mean.
WIDTH_QUANTILE, SMALLEST_WIDTH = 0.8, 0.01
# A series' ranges are widened by this share, over the root of the number of independent cut-offs behind them.
ROOM_FOR_ONE_CUT_OFF = 0.45
# Keeps a count that should be whole from being rounded down.
ROUNDING = 1e-9


@dataclass(frozen=True)
class ErrorSize:
    """How large the errors are at each band's median prediction."""

    centres: tuple[float, ...]
    widths: tuple[float, ...]

    def at(self, predictions: np.ndarray) -> np.ndarray:
        # Past the last band the errors keep growing as they did, but never shrink.
        span = self.centres[-1] - self.centres[0]
        growth = max(self.widths[-1] - self.widths[0], 0) / span if span > 0 else 0
        beyond = (predictions - self.centres[-1]).clip(min=0)
        return np.interp(predictions, self.centres, self.widths) + growth * beyond


@dataclass(frozen=True)
class Ranges:
    size: ErrorSize
    noise: tuple[Noise, ...]
    low: float
    high: float
    widening: Widening | None = None

    def __call__(
        self, features: tuple[Feature, ...], X: np.ndarray, predictions: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """The lower and the upper ends."""
        width = self.size.at(predictions) * _factors(self.noise, features, X)
        if self.widening:
            width = width * self.widening.at(features, X)
        return predictions + self.low * width, predictions + self.high * width


def fit_ranges_of_a_series(
    rows: Rows, predictions: np.ndarray, periods: np.ndarray, horizon: int, cut_offs: int
) -> Ranges:
    """From the errors as multiples of what is usual for their series and their distance from the cut-off."""
    widening = fit_widening(rows, np.abs(rows.y - predictions), horizon)
    errors = (rows.y - predictions) / widening.at(rows.features, rows.X)
    ranges = _ranges(rows.only(rows.input_places), predictions, errors, rows_per_unit=horizon)
    # Whether the folds ran high or low is their luck, and so is how calm their few cut-offs were.
    room = ROOM_FOR_ONE_CUT_OFF * np.sqrt(_shared_by_entities(errors, periods) / cut_offs)
    reach = float((ranges.high - ranges.low) / 2 * (1 + room))
    return replace(ranges, low=-reach, high=reach, widening=widening)


def _shared_by_entities(errors: np.ndarray, periods: np.ndarray) -> float:
    """Of the errors' signs: 1 where a period's entities all miss to one side, and near 0 where each goes its way."""
    leanings = pd.Series(np.sign(errors)).groupby(periods).mean()
    return float(np.mean(leanings**2))


def fit_ranges(rows: Rows, predictions: np.ndarray, rows_per_unit: float) -> Ranges:
    return _ranges(rows, predictions, rows.y - predictions, rows_per_unit)


def _ranges(rows: Rows, predictions: np.ndarray, errors: np.ndarray, rows_per_unit: float) -> Ranges:
    misses = np.abs(errors)
    noise = find_noise(rows, misses / _error_size(misses, predictions).at(predictions), rows_per_unit)
    factors = _factors(noise, rows.features, rows.X)
    size = _error_size(misses / factors, predictions)
    in_widths = np.sort(errors / factors / size.at(predictions))
    # Each tail gets half of the misses, by the finite-sample rule of split conformal prediction.
    rank = max(math.floor((len(errors) + 1) * (1 - LEVEL) / 2 + ROUNDING), 1)
    low = min(float(in_widths[rank - 1]), 0)
    high = max(float(in_widths[-rank]), 0)
    return Ranges(size=size, noise=noise, low=low, high=high)


def _factors(noise: tuple[Noise, ...], features: tuple[Feature, ...], X: np.ndarray) -> np.ndarray:
    return np.prod([np.ones(len(X)), *(one.at(features, X) for one in noise)], axis=0)


def _error_size(misses: np.ndarray, predictions: np.ndarray) -> ErrorSize:
    count = np.clip(len(misses) // ROWS_PER_BAND, 1, MOST_BANDS)
    bands = np.array_split(np.argsort(predictions, kind="stable"), count)
    smallest = SMALLEST_WIDTH * float(misses.mean()) or 1.0
    return ErrorSize(
        centres=tuple(float(np.median(predictions[band])) for band in bands),
        widths=tuple(max(float(np.quantile(misses[band], WIDTH_QUANTILE)), smallest) for band in bands),
    )
