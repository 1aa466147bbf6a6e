"""Inputs for the linear and kernel models: filled, scaled and one-hot, learned from one fold's training rows.

The two steps equal scikit-learn's imputer, scaler and one-hot encoder, but treat all their columns at once.
Otherwise preprocessing is most of a fold's cost.
"""

import threading
from collections.abc import Sequence
from typing import Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.compose import ColumnTransformer
from sklearn.frozen import FrozenEstimator

from reporter.study.features import Feature

# One-hot columns per input, and for all inputs together. Rarer levels share one column.
MOST_LEVELS, MOST_ONE_HOT = 200, 800
OTHER = "all rarer levels"
CLIP_DEVIATIONS = 3.0
# An amount this skewed is taken by its log before it is clipped.
SKEW_FOR_LOG = 1.0
# Medians and scales of a larger table are learned from an even sample of at most this many rows.
STATISTICS_ROWS = 100_000
# A ColumnTransformer empties and refills the process-wide warning filters, so two at once can lose them.
_ONE_AT_A_TIME = threading.Lock()


class FillAndScale(TransformerMixin, BaseEstimator):
    """Numbers get their median and a mark for being missing, grades their commonest level; then standard scaling."""

    def __init__(self, features: Sequence[Feature] = (), tame: bool = False) -> None:
        self.features, self.tame = features, tame

    def fit(self, X: np.ndarray, y: object = None) -> Self:
        is_number = np.array([feature.kind == "number" for feature in self.features])
        self.marked_ = np.flatnonzero(np.isnan(X).any(axis=0) & is_number)
        X = X[:: len(X) // STATISTICS_ROWS + 1]
        missing = np.isnan(X)
        self.fill_ = np.zeros(X.shape[1])
        for place, column in enumerate(X.T):
            values = column[~missing[:, place]]
            if len(values) and is_number[place]:
                self.fill_[place] = np.median(values)
            elif len(values):
                grades, counts = np.unique(values, return_counts=True)
                self.fill_[place] = grades[counts.argmax()]
        self.logged_, self.shift_ = np.array([], dtype=int), np.array([])
        if self.tame:
            filled = np.where(missing, self.fill_, X)
            centred = filled - filled.mean(axis=0)
            skewed = np.mean(centred**2 * centred, axis=0) > SKEW_FOR_LOG * centred.std(axis=0) ** 3
            self.logged_ = np.flatnonzero(skewed & (filled.min(axis=0) >= 0) & (filled.max(axis=0) > 0))
            self.shift_ = np.array([np.median(column[column > 0]) for column in filled[:, self.logged_].T]) / 4
        filled = self._filled(X)
        self.mean_, spread = filled.mean(axis=0), filled.std(axis=0)
        self.scale_ = np.where(np.ptp(filled, axis=0) > 0, spread, 1.0)
        return self

    def _filled(self, X: np.ndarray) -> np.ndarray:
        missing = np.isnan(X)
        filled = np.where(missing, self.fill_, X)
        filled[:, self.logged_] = np.log(filled[:, self.logged_].clip(min=0) + self.shift_)
        return np.hstack([filled, missing[:, self.marked_]])

    def transform(self, X: np.ndarray) -> np.ndarray:
        scaled = (self._filled(X) - self.mean_) / self.scale_
        return scaled.clip(-CLIP_DEVIATIONS, CLIP_DEVIATIONS) if self.tame else scaled

    def outputs(self) -> list[Feature]:
        marked = (self.features[place] for place in self.marked_.tolist())
        return [
            *self.features,
            *(Feature(f"{feature.name} is missing", feature.column, "number") for feature in marked),
        ]


class OneHot(TransformerMixin, BaseEstimator):
    """One 0/1 column per level seen in training. An unseen level is all zeros."""

    def __init__(self, features: Sequence[Feature] = ()) -> None:
        self.features = features

    def fit(self, X: np.ndarray, y: object = None) -> Self:
        # Codes start at -1, for a level that the table's training rows never had.
        counts = [
            np.bincount(column.astype(int) + 1, minlength=len(feature.levels) + 1)[1:]
            for column, feature in zip(X.T, self.features, strict=True)
        ]
        seen = np.array([np.count_nonzero(count) for count in counts])
        cap = next((cap for cap in range(MOST_LEVELS, 8, -1) if np.minimum(seen, cap).sum() <= MOST_ONE_HOT), 8)
        self.kept_: list[np.ndarray] = []
        places, self.width_ = [], 0
        for count, levels in zip(counts, seen, strict=True):
            kept = np.sort(np.argsort(-count, kind="stable")[: levels if levels <= cap else cap - 1])
            place = np.where(count > 0, self.width_ + len(kept), -1)
            place[kept] = self.width_ + np.arange(len(kept))
            places.append(np.append(-1, place))
            self.kept_.append(kept)
            self.width_ += int(min(levels, cap))
        self.pooled_ = seen > cap
        self.starts_ = np.cumsum([1, *map(len, places[:-1])])
        self.places_ = np.concatenate(places)
        return self

    def transform(self, X: np.ndarray) -> np.ndarray:
        matrix = np.zeros((len(X), self.width_ + 1))
        np.put_along_axis(matrix, self.places_[X.astype(int) + self.starts_], 1.0, axis=1)
        return matrix[:, :-1]

    def outputs(self) -> list[Feature]:
        return [
            Feature(f"{feature.name}: {level}", feature.column, "level", (level,))
            for feature, kept, pooled in zip(self.features, self.kept_, self.pooled_, strict=True)
            for level in [*(feature.levels[code] for code in kept), *[OTHER] * int(pooled)]
        ]


class LinearInputs:
    """A `ColumnTransformer` over the encoded features. Tamed inputs have logs for skewed amounts, and no extremes."""

    def __init__(self, features: Sequence[Feature], tame: bool = False) -> None:
        # Ridge leaves out the features of free text, unless there is nothing else.
        with_extras = tame or all(feature.extra for feature in features)
        used = [(at, feature) for at, feature in enumerate(features) if with_extras or not feature.extra]
        amounts = {at: feature for at, feature in used if feature.kind != "level"}
        labels = {at: feature for at, feature in used if feature.kind == "level"}
        steps: list[tuple[str, FillAndScale | OneHot, list[int]]] = [
            ("amounts", FillAndScale(tuple(amounts.values()), tame), list(amounts)),
            ("labels", OneHot(tuple(labels.values())), list(labels)),
        ]
        self.steps = [step for step in steps if step[2]]

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        # `ColumnTransformer.fit` also transforms, which would build the dense matrix of all rows.
        # So each step learns from all rows on its own, and the whole is assembled on a few.
        steps = [(name, step.fit(X[:, places]), places) for name, step, places in self.steps]
        frozen = [(name, FrozenEstimator(step), places) for name, step, places in steps]
        with _ONE_AT_A_TIME:
            self.transformer_ = ColumnTransformer(frozen, sparse_threshold=0).fit(X[:1])
        self.outputs_: list[Feature] = [feature for _, step, _ in steps for feature in step.outputs()]
        self.width_ = len(self.outputs_)
        return self

    def transform(self, X: np.ndarray) -> np.ndarray:
        with _ONE_AT_A_TIME:
            matrix: np.ndarray = self.transformer_.transform(X)
        return matrix

    def training_matrix(self, X: np.ndarray, y: np.ndarray) -> np.ndarray:
        return self.transform(X)
