"""Inputs for tree models: gaps stay gaps, levels become their mean target, and coordinates bring their neighbours."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.stats import rankdata

from reporter.features.matrix import Feature, Rows, places_of_amounts, places_of_levels, slots
from reporter.features.one_hot import OneHot
from reporter.features.pairs import find_pairs
from reporter.features.surroundings import FEWEST_LOCATED_ROWS, Surroundings, located_rows

# A level's mean is drawn to the overall mean with the weight of this many rows.
PRIOR_ROWS = 5.0
# With this many rows per level, one row's own target no longer shows in its level's mean.
SAFE_ROWS_PER_LEVEL = 30
CROSS_FITS = 10
# A column that lies this many times its range from zero loses its differences in float32, in which trees work.
FAR_FROM_ZERO = 1e4


class TreeInputs:
    """Every feature, then a count for each that has rare levels, then the surroundings."""

    enriched = True

    def __init__(self, rows: Rows) -> None:
        # Ranks serve every scale of the target, and no wild value can sway them. They are centred on zero.
        self.signal = rankdata(rows.y) / (len(rows.y) + 1) - 0.5
        self.origin = _origin(rows.X)
        self.means: dict[int, np.ndarray] = {}
        self.rare_counts: dict[int, np.ndarray] = {}
        for place in places_of_levels(rows.features):
            self._learn_levels(place, slots(rows.X[:, place]), size=len(rows.features[place].levels) + 1)

        self.coordinates = _places_of_coordinates(rows.features) if self.enriched else []
        self.surroundings = None
        if self.coordinates and len(located_rows(rows.X[:, self.coordinates])) > FEWEST_LOCATED_ROWS:
            self.surroundings = Surroundings(rows.X[:, self.coordinates], self.signal)
        self.width = len(rows.features) + len(self.rare_counts) + (Surroundings.width if self.surroundings else 0)

    def transform(self, X: np.ndarray) -> np.ndarray:
        return self._matrix(X, are_training_rows=False)

    def transform_training(self, X: np.ndarray) -> np.ndarray:
        return self._matrix(X, are_training_rows=True)

    def _learn_levels(self, place: int, slot_of_row: np.ndarray, size: int) -> None:
        self.means[place] = _level_means(slot_of_row, self.signal, size)
        counts = np.bincount(slot_of_row, minlength=size)
        has_rare_levels = np.count_nonzero(counts) * SAFE_ROWS_PER_LEVEL > len(slot_of_row)
        if has_rare_levels and self.enriched:
            self.rare_counts[place] = counts

    def _matrix(self, X: np.ndarray, are_training_rows: bool) -> np.ndarray:
        features = X.shape[1]
        matrix = np.empty((len(X), self.width), dtype=np.float32)
        np.subtract(X, self.origin, out=matrix[:, :features], casting="same_kind")
        for place, means in self.means.items():
            matrix[:, place] = means[slots(X[:, place])]
        for count_place, (place, counts) in enumerate(self.rare_counts.items(), start=features):
            slot_of_row = slots(X[:, place])
            matrix[:, count_place] = counts[slot_of_row]
            if are_training_rows:
                matrix[:, count_place] -= 1
                matrix[:, place] = self._means_of_other_rows(slot_of_row, size=len(counts))
        if self.surroundings:
            self.surroundings.write(X[:, self.coordinates], matrix[:, -Surroundings.width :], are_training_rows)
        return matrix

    def _means_of_other_rows(self, slot_of_row: np.ndarray, size: int) -> np.ndarray:
        """A rare level's mean would hand a row its own target, so each part of the rows gets the others' means."""
        means = np.empty(len(slot_of_row))
        part_of_row = np.arange(len(slot_of_row)) % CROSS_FITS
        for part in range(CROSS_FITS):
            held = part_of_row == part
            means[held] = _level_means(slot_of_row[~held], self.signal[~held], size)[slot_of_row[held]]
        return means


class PlainTreeInputs(TreeInputs):
    """Leaves the means of the levels as they are and adds nothing: for a single tree, as in a textbook."""

    enriched = False


class ClassTreeInputs:
    """The numbers of classes have no mean, so levels and coordinates come once for each class. Two need only one.

    Last come the pairs of amounts that tell more together than alone.
    """

    for_one_class: type[TreeInputs] = TreeInputs

    def __init__(self, rows: Rows) -> None:
        classes = np.unique(rows.y)
        classes = classes if len(classes) > 2 else classes[-1:]
        self.places = sorted({*places_of_levels(rows.features), *_places_of_coordinates(rows.features)})
        self.first = self.for_one_class(replace(rows, y=rows.y == classes[0]))
        others = classes[1:] if self.places else classes[:0]
        self.others = [self.for_one_class(replace(rows.only(self.places), y=rows.y == one)) for one in others]
        numbers = [place for place, feature in enumerate(rows.features) if feature.kind == "number"]
        self.pairs = find_pairs(rows.X, rows.y, numbers) if self.for_one_class.enriched else []
        self.width = self.first.width + sum(other.width for other in self.others) + len(self.pairs)

    def transform(self, X: np.ndarray) -> np.ndarray:
        others = (other.transform(X[:, self.places]) for other in self.others)
        return np.column_stack([self.first.transform(X), *others, *(pair.of(X) for pair in self.pairs)])

    def transform_training(self, X: np.ndarray) -> np.ndarray:
        others = (other.transform_training(X[:, self.places]) for other in self.others)
        return np.column_stack([self.first.transform_training(X), *others, *(pair.of(X) for pair in self.pairs)])


class PlainClassTreeInputs(ClassTreeInputs):
    for_one_class = PlainTreeInputs


class OneHotInputs:
    """The features as they are, with levels one-hot, where a study asks for that."""

    def __init__(self, rows: Rows) -> None:
        self.amounts = places_of_amounts(rows.features)
        self.levels = places_of_levels(rows.features)
        self.origin = _origin(rows.X[:, self.amounts])
        self.one_hot = OneHot(rows.X[:, self.levels], [rows.features[place] for place in self.levels])
        self.width = len(self.amounts) + self.one_hot.width

    def transform(self, X: np.ndarray) -> np.ndarray:
        amounts = X[:, self.amounts] - self.origin
        return np.hstack([amounts, self.one_hot.transform(X[:, self.levels])], dtype=np.float32)

    def transform_training(self, X: np.ndarray) -> np.ndarray:
        return self.transform(X)


def _origin(X: np.ndarray) -> np.ndarray:
    """What to subtract from each column so that float32 can tell its values apart."""
    low, high = np.fmin.reduce(X, axis=0), np.fmax.reduce(X, axis=0)
    return np.where(np.abs(low) > FAR_FROM_ZERO * (high - low), low, 0.0)


def _level_means(slot_of_row: np.ndarray, signal: np.ndarray, size: int) -> np.ndarray:
    """Σ signal / (rows + PRIOR_ROWS) for each level, which draws it to the overall mean of zero."""
    sums = np.bincount(slot_of_row, weights=signal, minlength=size)
    counts = np.bincount(slot_of_row, minlength=size)
    return sums / (counts + PRIOR_ROWS)


def _places_of_coordinates(features: Sequence[Feature]) -> list[int]:
    """Of the first latitude and the first longitude, if there are both."""
    axes = [feature.axis for feature in features]
    if "latitude" in axes and "longitude" in axes:
        return [axes.index("latitude"), axes.index("longitude")]
    return []
