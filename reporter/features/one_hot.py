"""One 0/1 column per level, as scikit-learn's encoder makes them, but for all features at once."""

from collections.abc import Sequence

import numpy as np

from reporter.features.matrix import Feature, slots

# Columns per feature, and for all features together. Rarer levels share one column.
MOST_LEVELS, MOST_COLUMNS = 200, 800
# However many features there are, each keeps this many columns.
FEWEST_LEVELS = 8
POOLED = "all rarer levels"
# A level without a column is written to a spare last one, which is then cut off.
NO_COLUMN = -1


class OneHot:
    """A level that the training rows lack is all zeros."""

    def __init__(self, X: np.ndarray, features: Sequence[Feature]) -> None:
        counts = [_rows_per_level(column, feature) for column, feature in zip(X.T, features, strict=True)]
        most_columns = _columns_per_feature(np.array([np.count_nonzero(count) for count in counts]))
        self.outputs: list[Feature] = []
        # One lookup from slot to column for all features, each of which has its own stretch of it.
        lookup: list[int] = []
        starts = []
        for feature, count in zip(features, counts, strict=True):
            starts.append(len(lookup))
            lookup += [NO_COLUMN, *self._add_columns(feature, count, most_columns)]
        self.width = len(self.outputs)
        self.column_of_slot = np.array(lookup, dtype=int)
        self.starts = np.array(starts, dtype=int)

    def transform(self, X: np.ndarray) -> np.ndarray:
        matrix = np.zeros((len(X), self.width + 1))
        np.put_along_axis(matrix, self.column_of_slot[slots(X) + self.starts], 1.0, axis=1)
        return matrix[:, :NO_COLUMN]

    def outputs_by_feature(self) -> list[list[int]]:
        stretches = np.split(self.column_of_slot, self.starts)[1:]
        return [np.setdiff1d(stretch, NO_COLUMN).tolist() for stretch in stretches]

    def _add_columns(self, feature: Feature, count: np.ndarray, most_columns: int) -> list[int]:
        """Adds the feature's outputs, and returns the column of each of its levels."""
        seen = np.count_nonzero(count)
        is_pooled = seen > most_columns
        commonest = np.argsort(-count, kind="stable")[: most_columns - 1 if is_pooled else seen]
        kept = np.sort(commonest)

        first = len(self.outputs)
        columns = np.where(count > 0, first + len(kept), NO_COLUMN)  # the pool comes after the kept levels
        columns[kept] = first + np.arange(len(kept))

        levels = [feature.levels[code] for code in kept] + ([POOLED] if is_pooled else [])
        for level in levels:
            name = f"{feature.name}: {level}"
            self.outputs.append(Feature(name=name, column=feature.column, kind="level", levels=(level,)))
        return columns.tolist()


def _rows_per_level(codes: np.ndarray, feature: Feature) -> np.ndarray:
    return np.bincount(slots(codes), minlength=len(feature.levels) + 1)[1:]


def _columns_per_feature(levels_seen: np.ndarray) -> int:
    """The largest allowance under which all features fit together."""
    for allowance in range(MOST_LEVELS, FEWEST_LEVELS, -1):
        if np.minimum(levels_seen, allowance).sum() <= MOST_COLUMNS:
            return allowance
    return FEWEST_LEVELS
