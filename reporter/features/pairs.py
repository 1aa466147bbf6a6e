"""Sums, differences, ratios and products of two amounts, such as debt over income, which trees can only approximate."""

from collections.abc import Callable
from itertools import combinations
from typing import NamedTuple

import numpy as np

from reporter.sampling import every_nth

# Pairs are sought among so many amounts, the most telling ones, in so many rows. So many are kept.
SEARCHED_AMOUNTS, SEARCHED_ROWS, MOST_PAIRS = 10, 8000, 6
# An amount with no more values than this is as good as a category.
FEW_VALUES = 8
BANDS = 16

# Each takes two columns, and the ratio of their standard deviations. The angle is a ratio that zero cannot break.
_WAYS: dict[str, Callable[[np.ndarray, np.ndarray, float], np.ndarray]] = {
    "sum": lambda first, second, _: first + second,
    "difference": lambda first, second, _: first - second,
    "scaled_sum": lambda first, second, ratio: first + ratio * second,
    "scaled_difference": lambda first, second, ratio: first - ratio * second,
    "angle": lambda first, second, _: np.arctan2(first, second),
    "product": lambda first, second, _: first * second,
}
_LARGEST = float(np.finfo(np.float32).max)


class Pair(NamedTuple):
    first: int
    second: int
    way: str
    ratio: float

    def of(self, X: np.ndarray) -> np.ndarray:
        """In float32, as trees take it."""
        values = _WAYS[self.way](X[:, self.first], X[:, self.second], self.ratio)
        return values.clip(-_LARGEST, _LARGEST).astype(np.float32)


def find_pairs(X: np.ndarray, y: np.ndarray, places: list[int]) -> list[Pair]:
    """Those that tell most more of the class than the better of their two amounts does alone."""
    sample = every_nth(len(y), SEARCHED_ROWS)
    X, classes = X[sample], y[sample].astype(int)
    varied = [place for place in places if len(np.unique(X[:, place])) > FEW_VALUES]
    alone = {place: _telling(X[:, place], classes) for place in varied}
    searched = sorted(alone, key=lambda place: -alone[place])[:SEARCHED_AMOUNTS]
    deviations = {place: float(np.nanstd(X[:, place])) for place in searched}
    gains = {}
    for first, second in combinations(searched, 2):
        ways = [Pair(first, second, way, ratio=deviations[first] / deviations[second]) for way in _WAYS]
        together = {pair: _telling(pair.of(X), classes) for pair in ways}
        best = max(ways, key=together.__getitem__)
        gains[best] = together[best] - max(alone[first], alone[second])
    return [pair for pair in sorted(gains, key=lambda pair: -gains[pair])[:MOST_PAIRS] if gains[pair] > 0]


def _telling(values: np.ndarray, classes: np.ndarray) -> float:
    """How pure equal bands of the values are: Σ (rows of a class in a band)² / (rows in the band)."""
    count = classes.max() + 1
    band_of_rank = np.arange(len(values)) * BANDS // len(values)
    cells = band_of_rank * count + classes[np.argsort(values, kind="stable")]
    table = np.bincount(cells, minlength=BANDS * count).reshape(BANDS, count)
    return float(((table**2).sum(axis=1) / table.sum(axis=1).clip(min=1)).sum())
