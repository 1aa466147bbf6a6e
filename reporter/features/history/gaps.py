"""Arithmetic on values in time that have gaps."""

import numpy as np

TINY = 1e-300


def mean_without_gaps(values: np.ndarray, axis: int, weights: np.ndarray | float = 1.0) -> np.ndarray:
    """Zero where there are only gaps."""
    is_gap = np.isnan(values)
    return (np.where(is_gap, 0, values) * weights).sum(axis) / (~is_gap * weights).sum(axis).clip(min=TINY)


def filled_forward(values: np.ndarray) -> np.ndarray:
    """Along the last axis, each gap takes the latest value before it."""
    places = np.where(np.isnan(values), 0, np.arange(values.shape[-1]))
    return np.take_along_axis(values, np.maximum.accumulate(places, axis=-1), axis=-1)
