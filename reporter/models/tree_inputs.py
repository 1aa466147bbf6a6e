"""Inputs for tree models: gaps stay gaps, levels become their mean target, and coordinates bring their neighbours."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from scipy.spatial import KDTree
from scipy.stats import rankdata

from reporter.models.preprocessing import OneHot
from reporter.study.features import Feature

# A level's mean is drawn to the overall mean with the weight of this many rows.
PRIOR_ROWS = 5.0
# With this many rows per level, one row's own target no longer shows in its level's mean.
SAFE_ROWS_PER_LEVEL = 30
CROSS_FITS = 10
NEIGHBOURS = (3, 10, 40)
MOST_LANDMARKS = 100_000
# Trees cut along the axes. Turned copies of the coordinates let them follow a coast or a road.
ANGLES = np.radians([30, 60, 120, 150])


class OneHotInputs:
    """The features as they are, with levels one-hot, where a study asks for that."""

    def __init__(self, features: Sequence[Feature]) -> None:
        self.labels = [at for at, feature in enumerate(features) if feature.kind == "level"]
        self.amounts = [at for at, feature in enumerate(features) if feature.kind != "level"]
        self.features = features

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        self.origin_ = _origin(X[:, self.amounts])
        self.one_hot_ = (
            OneHot([self.features[at] for at in self.labels]).fit(X[:, self.labels]) if self.labels else None
        )
        self.width_ = len(self.amounts) + (self.one_hot_.width_ if self.one_hot_ else 0)
        return self

    def transform(self, X: np.ndarray) -> np.ndarray:
        parts = [
            X[:, self.amounts] - self.origin_,
            *([self.one_hot_.transform(X[:, self.labels])] if self.one_hot_ else []),
        ]
        return np.hstack(parts, dtype=np.float32)

    def training_matrix(self, X: np.ndarray, y: np.ndarray) -> np.ndarray:
        return self.transform(X)


def _origin(X: np.ndarray) -> np.ndarray:
    """What to subtract so that float32, in which trees work, can tell the values of a far-off column apart."""
    low, high = np.fmin.reduce(X, axis=0), np.fmax.reduce(X, axis=0)
    return np.where(np.abs(low) > 1e4 * (high - low), low, 0.0)


def _level_means(codes: np.ndarray, signal: np.ndarray, size: int) -> np.ndarray:
    return np.bincount(codes, signal, size) / (np.bincount(codes, minlength=size) + PRIOR_ROWS)


class TreeInputs:
    """`simple` leaves the means of the levels as they are and adds nothing: a single tree as in a textbook."""

    def __init__(self, features: Sequence[Feature], simple: bool = False) -> None:
        self.simple = simple
        self.sizes = {at: len(feature.levels) + 1 for at, feature in enumerate(features) if feature.kind == "level"}
        axes = [
            [at for at, feature in enumerate(features) if feature.axis == axis] for axis in ("latitude", "longitude")
        ]
        self.place = [found[0] for found in axes] if all(axes) and not simple else []

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        # Ranks serve both scales of the target, and no wild value can sway them.
        self.signal_ = rankdata(y) / (len(y) + 1) - 0.5
        self.origin_ = _origin(X)
        self.means_, self.counts_ = {}, {}
        for at, size in self.sizes.items():
            codes = X[:, at].astype(int) + 1
            self.means_[at] = _level_means(codes, self.signal_, size)
            counts = np.bincount(codes, minlength=size)
            if np.count_nonzero(counts) * SAFE_ROWS_PER_LEVEL > len(y) and not self.simple:
                self.counts_[at] = counts
        located = np.flatnonzero(np.isfinite(X[:, self.place]).all(axis=1))
        self.landmarks_ = located[:: len(located) // MOST_LANDMARKS + 1]
        self.map_: KDTree | None = None
        if self.place and len(located) > 2 * NEIGHBOURS[-1]:
            self.centre_ = np.median(X[self.landmarks_][:, self.place], axis=0)
            self.map_ = KDTree(self._points(X[self.landmarks_]))
        self.width_ = X.shape[1] + len(self.counts_) + (len(ANGLES) + len(NEIGHBOURS) + 1) * (self.map_ is not None)
        return self

    def _points(self, X: np.ndarray) -> np.ndarray:
        return (X[:, self.place] - self.centre_) * [1, np.cos(np.radians(self.centre_[0]))]

    def _add_surroundings(self, X: np.ndarray, out: np.ndarray, own_rows: bool) -> None:
        assert self.map_ is not None
        points = self._points(X)
        out[:, : len(ANGLES)] = points @ np.array([np.cos(ANGLES), np.sin(ANGLES)])
        out[:, len(ANGLES) :] = np.nan
        located = np.flatnonzero(np.isfinite(points).all(axis=1))
        for rows in np.split(located, range(MOST_LANDMARKS, len(located), MOST_LANDMARKS)):
            distances, nearest = self.map_.query(points[rows], k=NEIGHBOURS[-1] + own_rows)
            nearest = self.landmarks_[nearest]
            if own_rows:  # a training row is not its own neighbour
                others = np.argsort(nearest == rows[:, None], axis=1, kind="stable")[:, :-1]
                distances, nearest = np.take_along_axis(distances, others, 1), np.take_along_axis(nearest, others, 1)
            means = [self.signal_[nearest[:, :count]].mean(axis=1) for count in NEIGHBOURS]
            out[rows, len(ANGLES) :] = np.column_stack([*means, distances.mean(axis=1)])

    def _encode(self, X: np.ndarray, own_rows: bool) -> np.ndarray:
        out = np.empty((len(X), self.width_), dtype=np.float32)
        np.subtract(X, self.origin_, out=out[:, : X.shape[1]], casting="same_kind")
        for at, means in self.means_.items():
            out[:, at] = means[X[:, at].astype(int) + 1]
        part = np.arange(len(X)) % CROSS_FITS
        for place, (at, counts) in enumerate(self.counts_.items(), X.shape[1]):
            codes = X[:, at].astype(int) + 1
            out[:, place] = counts[codes] - own_rows
            # A rare level's mean would hand a row its own target, so each row gets the mean of other rows.
            for held in (part == number for number in range(CROSS_FITS * own_rows)):
                out[held, at] = _level_means(codes[~held], self.signal_[~held], len(counts))[codes[held]]
        if self.map_ is not None:
            self._add_surroundings(X, out[:, X.shape[1] + len(self.counts_) :], own_rows)
        return out

    def transform(self, X: np.ndarray) -> np.ndarray:
        return self._encode(X, own_rows=False)

    def training_matrix(self, X: np.ndarray, y: np.ndarray) -> np.ndarray:
        return self._encode(X, own_rows=True)
