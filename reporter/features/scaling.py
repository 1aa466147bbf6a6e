"""Fills and scales amounts as scikit-learn's imputer and scaler do, but all columns at once, which is far quicker."""

from collections.abc import Sequence

import numpy as np

from reporter.features.matrix import Feature
from reporter.sampling import every_nth

# Medians and scales of a larger table are learned from an even sample of at most this many rows.
STATISTICS_ROWS = 100_000
# Taming takes the log of an amount this skewed, shifted by this share of its typical positive value,
SKEW_FOR_LOG, SHIFT_SHARE = 1.0, 1 / 4
# and then clips every amount at this many standard deviations.
CLIP_DEVIATIONS = 3.0


class FillAndScale:
    """Numbers get their median and a mark for being missing, grades their commonest level; then standard scaling."""

    def __init__(self, X: np.ndarray, features: Sequence[Feature], tame: bool) -> None:
        self.tame = tame
        is_number = np.array([feature.kind == "number" for feature in features], dtype=bool)
        self.marked = np.flatnonzero(np.isnan(X).any(axis=0) & is_number)
        self.outputs = [*features, *(_mark_of(features[place]) for place in self.marked.tolist())]

        sample = X[every_nth(len(X), STATISTICS_ROWS)]
        self.fill = np.array([_usual_value(column, number) for column, number in zip(sample.T, is_number, strict=True)])
        filled = np.where(np.isnan(sample), self.fill, sample)
        self.logged = _skewed_amounts(filled) if tame else np.array([], dtype=int)
        typical = [np.median(column[column > 0]) for column in filled[:, self.logged].T]
        self.shift = SHIFT_SHARE * np.array(typical)

        unscaled = self._unscaled(sample)
        self.mean = unscaled.mean(axis=0)
        self.scale = np.where(np.ptp(unscaled, axis=0) > 0, unscaled.std(axis=0), 1.0)

    def transform(self, X: np.ndarray) -> np.ndarray:
        scaled = (self._unscaled(X) - self.mean) / self.scale
        return scaled.clip(-CLIP_DEVIATIONS, CLIP_DEVIATIONS) if self.tame else scaled

    def _unscaled(self, X: np.ndarray) -> np.ndarray:
        missing = np.isnan(X)
        filled = np.where(missing, self.fill, X)
        filled[:, self.logged] = np.log(filled[:, self.logged].clip(min=0) + self.shift)
        return np.hstack([filled, missing[:, self.marked]])


def _mark_of(feature: Feature) -> Feature:
    return Feature(name=f"{feature.name} is missing", column=feature.column, kind="number")


def _usual_value(column: np.ndarray, is_number: bool) -> float:
    values = column[~np.isnan(column)]
    if not len(values):
        return 0.0
    if is_number:
        return float(np.median(values))
    grades, counts = np.unique(values, return_counts=True)
    return float(grades[counts.argmax()])


def _skewed_amounts(X: np.ndarray) -> np.ndarray:
    """The places of the columns that have a log, and whose skewness, mean((x − x̄)³) / sd³, calls for it."""
    centred = X - X.mean(axis=0)
    is_skewed = np.mean(centred**2 * centred, axis=0) > SKEW_FOR_LOG * centred.std(axis=0) ** 3
    has_log = (X.min(axis=0) >= 0) & (X.max(axis=0) > 0)
    return np.flatnonzero(is_skewed & has_log)
