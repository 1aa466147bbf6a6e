"""Prediction ranges: conformal, from errors on rows that were not fitted, and wider where those errors are larger."""

import math
from dataclasses import dataclass

import numpy as np

LEVEL = 0.9
# The size of the errors is followed over at most this many bands of the prediction, each with enough rows to trust.
MOST_BANDS, ROWS_PER_BAND = 10, 60


@dataclass(frozen=True)
class Ranges:
    centres: tuple[float, ...]
    widths: tuple[float, ...]
    low: float
    high: float
    floor: float

    def __call__(self, predictions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        width = _width_at(predictions, self.centres, self.widths)
        lower = np.minimum(np.maximum(predictions + self.low * width, self.floor), predictions)
        return lower, predictions + self.high * width


def _width_at(predictions: np.ndarray, centres: tuple[float, ...], widths: tuple[float, ...]) -> np.ndarray:
    # Past the last band the errors keep growing as they did, but never shrink.
    slope = max(widths[-1] - widths[0], 0) / (centres[-1] - centres[0]) if centres[-1] > centres[0] else 0
    width: np.ndarray = np.interp(predictions, centres, widths) + slope * (predictions - centres[-1]).clip(min=0)
    return width


def fit_ranges(y: np.ndarray, predictions: np.ndarray) -> Ranges:
    errors = y - predictions
    bands = np.array_split(np.argsort(predictions, kind="stable"), np.clip(len(y) // ROWS_PER_BAND, 1, MOST_BANDS))
    smallest = float(np.abs(errors).mean()) / 100 or 1.0
    centres = tuple(float(np.median(predictions[band])) for band in bands)
    widths = tuple(max(float(np.quantile(np.abs(errors[band]), 0.8)), smallest) for band in bands)
    scores = np.sort(errors / _width_at(predictions, centres, widths))
    # Each tail gets half of the misses, by the finite-sample rule of split conformal prediction.
    outside = max(math.floor((len(y) + 1) * (1 - LEVEL) / 2 + 1e-9), 1)
    floor = 0.0 if y.min() >= 0 else -math.inf
    return Ranges(centres, widths, min(float(scores[outside - 1]), 0), max(float(scores[-outside]), 0), floor)
