"""Arithmetic on values in time that have gaps."""

import numpy as np
from scipy.ndimage import uniform_filter1d

TINY = 1e-300


def mean_without_gaps(values: np.ndarray, axis: int, weights: np.ndarray | float = 1.0) -> np.ndarray:
    """Zero where there are only gaps."""
    is_gap = np.isnan(values)
    return (np.where(is_gap, 0, values) * weights).sum(axis) / (~is_gap * weights).sum(axis).clip(min=TINY)


def moving_mean(windows: np.ndarray, length: int) -> np.ndarray:
    """Centred. An even length has no middle, so the two nearest are averaged."""
    origins = (0,) if length % 2 else (0, -1)

    def summed(values: np.ndarray) -> np.ndarray:
        return np.sum([uniform_filter1d(values, length, mode="constant", origin=origin) for origin in origins], axis=0)

    return summed(np.nan_to_num(windows)) / summed(1.0 - np.isnan(windows)).clip(min=1 / length / 2)


def filled_forward(values: np.ndarray) -> np.ndarray:
    """Along the last axis, each gap takes the latest value before it."""
    places = np.where(np.isnan(values), 0, np.arange(values.shape[-1]))
    return np.take_along_axis(values, np.maximum.accumulate(places, axis=-1), axis=-1)
