"""Which sets of columns are worth testing for a formula, judged from their correlations."""

from collections.abc import Iterator

import numpy as np

from reporter.correlation import correlations
from reporter.screen.formulas import fit_line

SETS_PER_SIZE = 6
PAIRS_PER_FIRST_COLUMN = 2
# Every triple is tried among this many columns. Among more, only triples with one of the most promising.
FULL_SEARCH_COLUMNS = 120
FEWEST_FIRST_COLUMNS = 10
# Below this determinant, two columns are one.
COLLINEAR = 1e-9
MOST_PARTS, FEWEST_ROWS_PER_PART = 60, 4
# A long sum is looked at again, without its worst rows, if it leaves less than this share of the variation.
LONG_SUM_GATE = 0.3
# A part must have this squared t statistic, which among hundreds of idle columns none reaches.
NEEDED_PART = 25
# What floating point leaves unexplained of an exact sum.
NOTHING_LEFT = 1e-13


def promising_sets(X: np.ndarray, y: np.ndarray) -> Iterator[list[int]]:
    """The pairs, and then the triples, of columns that fit `y` best by least squares."""
    together = np.column_stack([X, y])
    matrix = correlations(together, together)
    unexplained = _unexplained_by_pairs(matrix)
    for _, pair in _best_pairs(unexplained, SETS_PER_SIZE):
        yield list(pair)

    with_best_partner = np.minimum(unexplained.min(axis=0), unexplained.min(axis=1))
    affordable = max(FEWEST_FIRST_COLUMNS, FULL_SEARCH_COLUMNS**3 // X.shape[1] ** 2)
    triples: dict[tuple[int, ...], float] = {}
    for first in np.argsort(with_best_partner)[:affordable]:
        # The covariances that remain once the first column is regressed out of all others.
        partial = matrix - np.outer(matrix[first], matrix[first])
        for remainder, pair in _best_pairs(_unexplained_by_pairs(partial), PAIRS_PER_FIRST_COLUMN):
            triples[tuple(sorted((int(first), *pair)))] = remainder
    for triple in sorted(triples, key=lambda triple: triples[triple])[:SETS_PER_SIZE]:
        yield list(triple)


def promising_long_sum(X: np.ndarray, y: np.ndarray) -> list[int]:
    """The columns that a close linear fit of `y` needs, if there is one. `X` has no gaps."""
    places, unexplained = _added_one_by_one(X, y)
    if unexplained > LONG_SUM_GATE:
        return []
    trusted = fit_line(X[:, places], y).trusted
    places, _ = _added_one_by_one(X[trusted], y[trusted])
    return sorted(_without_idle_columns(X[trusted], y[trusted], places))


def _added_one_by_one(X: np.ndarray, y: np.ndarray) -> tuple[list[int], float]:
    """Each time the column that explains most of what is left; and the share that is left in the end."""
    together = np.column_stack([X, y])
    left = correlations(together, together)
    places = []
    for _ in range(min(MOST_PARTS, len(y) // FEWEST_ROWS_PER_PART)):
        variance = np.diag(left)[:-1]
        explained = left[-1, :-1] ** 2 / np.where(variance > COLLINEAR, variance, np.inf)
        best = int(explained.argmax())
        if explained[best] <= NOTHING_LEFT:
            break
        places.append(best)
        left = left - np.outer(left[best], left[best]) / left[best, best]
    return places, float(left[-1, -1]) if places else 1.0


def _without_idle_columns(X: np.ndarray, y: np.ndarray, places: list[int]) -> list[int]:
    """With C the inverse of the columns' correlations and β their weights, t² = β² / (diag(C) × variance of β)."""
    together = np.column_stack([X[:, places], y])
    matrix = correlations(together, together)
    kept = list(range(len(places)))
    while kept:
        inverse = np.linalg.pinv(matrix[np.ix_(kept, kept)], hermitian=True)
        weights = inverse @ matrix[kept, -1]
        unexplained = max(1 - weights @ matrix[kept, -1], NOTHING_LEFT)
        t_squared = weights**2 / np.diag(inverse) / unexplained * (len(y) - len(kept) - 1)
        if t_squared.min() >= NEEDED_PART:
            break
        del kept[t_squared.argmin()]
    return [places[place] for place in kept]


def _unexplained_by_pairs(covariance: np.ndarray) -> np.ndarray:
    """The variance of the last column, y, that remains after each pair a < b of the others. Elsewhere infinite.

    var(y) − (cov(a,y)² var(b) + cov(b,y)² var(a) − 2 cov(a,b) cov(a,y) cov(b,y)) / (var(a) var(b) − cov(a,b)²)
    """
    variance = np.diag(covariance)[:-1]
    with_y = covariance[-1, :-1]
    between = covariance[:-1, :-1]
    numerator = np.outer(with_y**2, variance) + np.outer(variance, with_y**2) - 2 * between * np.outer(with_y, with_y)
    determinant = np.outer(variance, variance) - between**2
    usable = np.triu(determinant > COLLINEAR, k=1)
    explained = numerator / np.where(usable, determinant, 1)
    return np.where(usable, np.abs(covariance[-1, -1] - explained), np.inf)


def _best_pairs(unexplained: np.ndarray, count: int) -> list[tuple[float, tuple[int, int]]]:
    """The least unexplained variances, each with its pair."""
    flat = unexplained.ravel()
    smallest = np.argpartition(flat, min(count, len(flat) - 1))[:count]
    usable = [place for place in smallest if np.isfinite(flat[place])]
    return sorted((flat[place], divmod(int(place), len(unexplained))) for place in usable)
