"""Which pairs and triples of columns are worth testing for a formula, judged from their correlations alone."""

from collections.abc import Iterator

import numpy as np

from reporter.correlation import correlations

SETS_PER_SIZE = 6
PAIRS_PER_FIRST_COLUMN = 2
# Every triple is tried among this many columns. Among more, only triples with one of the most promising.
FULL_SEARCH_COLUMNS = 120
FEWEST_FIRST_COLUMNS = 10
# Below this determinant, two columns are one.
COLLINEAR = 1e-9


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
