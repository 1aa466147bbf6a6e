"""Whether a few columns reproduce the target to within rounding."""

from collections.abc import Iterator
from itertools import product

import numpy as np
from scipy.stats import rankdata

# A leak may be absent from some rows, or mistyped in a few.
FEWEST_ROWS, COMPLETE_SHARE, MATCH_SHARE = 10, 0.2, 0.97
# Coarse rounding excuses large errors, so the fit must also be this close in R².
CLOSENESS = 0.99
# Rounding errors add up to their bound only by rare chance, whereas a count that moved by one meets it exactly.
BOUND_SHARE = 0.999
FLOAT32_PRECISION = 2e-7
CANDIDATES_PER_SIZE = 6
# Every triple is tried among this many columns. Among more, only triples with one of the most promising.
FULL_SEARCH_COLUMNS = 120


def step(values: np.ndarray) -> float:
    """The coarsest power of ten that all values are multiples of: the unit they may have been rounded to."""
    values = values[np.isfinite(values) & (values != 0)]
    if not len(values):
        return 0.0
    top = int(np.floor(np.log10(np.abs(values).max())))
    for exponent in range(top, top - 12, -1):
        scaled = values / 10.0**exponent
        if np.mean(np.abs(scaled - np.rint(scaled)) < 1e-3) >= MATCH_SHARE and np.median(np.abs(scaled)) >= 1:
            return 10.0**exponent
    return 0.0


def complete_rows(X: np.ndarray, y: np.ndarray) -> np.ndarray | None:
    complete = np.isfinite(X).all(axis=1) & np.isfinite(y)
    return complete if complete.sum() >= max(FEWEST_ROWS, COMPLETE_SHARE * len(y)) else None


def correlations(X: np.ndarray) -> np.ndarray:
    """Between all columns, each pair on the rows where both are filled."""
    filled = np.isfinite(X)
    centred = np.where(filled, X - np.where(filled, X, 0).sum(axis=0) / np.maximum(filled.sum(axis=0), 1), 0)
    weights = filled.astype(float)
    counts, sums = np.maximum(weights.T @ weights, 1), centred.T @ weights
    squares = np.maximum((centred**2).T @ weights - sums**2 / counts, 1e-300)
    return np.clip((centred.T @ centred - sums * sums.T / counts) / (np.sqrt(squares) * np.sqrt(squares.T)), -1, 1)


def _pair_residuals(covariance: np.ndarray) -> np.ndarray:
    """The last column's unexplained variance after each pair of the others."""
    variance, with_y, between = np.diag(covariance)[:-1], covariance[-1, :-1], covariance[:-1, :-1]
    determinant = np.outer(variance, variance) - between**2
    explained = np.outer(with_y**2, variance) + np.outer(variance, with_y**2) - 2 * between * np.outer(with_y, with_y)
    usable = np.triu(determinant > 1e-9, 1)
    return np.where(usable, np.abs(covariance[-1, -1] - explained / np.where(usable, determinant, 1)), np.inf)


def _best_pairs(residuals: np.ndarray, count: int) -> list[tuple[float, tuple[int, ...]]]:
    flat = residuals.ravel()
    best = np.argpartition(flat, min(count, len(flat) - 1))[:count]
    return sorted((flat[at], divmod(int(at), len(residuals))) for at in best if np.isfinite(flat[at]))


def promising_sets(X: np.ndarray, y: np.ndarray) -> Iterator[tuple[int, ...]]:
    """The pairs, and then the triples, of columns that fit `y` best by least squares."""
    matrix = correlations(np.column_stack([X, y]))
    residuals = _pair_residuals(matrix)
    yield from (pair for _, pair in _best_pairs(residuals, CANDIDATES_PER_SIZE))
    firsts = np.argsort(np.minimum(residuals.min(axis=0), residuals.min(axis=1)))
    triples: dict[tuple[int, ...], float] = {}
    for first in firsts[: max(10, FULL_SEARCH_COLUMNS**3 // len(firsts) ** 2)]:
        for residual, pair in _best_pairs(_pair_residuals(matrix - np.outer(matrix[first], matrix[first])), 2):
            triples[tuple(sorted((int(first), *pair)))] = residual
    yield from sorted(triples, key=triples.__getitem__)[:CANDIDATES_PER_SIZE]


def _matches(y: np.ndarray, errors: np.ndarray, bound: np.ndarray | float) -> bool:
    within = np.abs(errors) <= bound + FLOAT32_PRECISION * np.abs(y - np.median(y)) + 1e-9 * y.std()
    # A target that is mostly one value is matched by a constant, so the other rows must match too.
    unusual = y != np.median(y)
    if not unusual.any() or min(within.mean(), within[unusual].mean()) < MATCH_SHARE:
        return False
    return bool(np.mean(errors[within] ** 2) <= (1 - CLOSENESS) * y[within].var())


def is_sum(X: np.ndarray, y: np.ndarray) -> bool:
    """Whether `y` is a weighted sum of the columns, each of which is needed."""
    spread = X.std(axis=0)
    if not spread.all():
        return False
    design = np.column_stack([(X - X.mean(axis=0)) / spread, np.ones(len(y))])
    rows = np.ones(len(y), dtype=bool)
    for _ in range(3):  # each round forgets the worst rows, which may be mistyped
        solution = np.linalg.lstsq(design[rows], y[rows] - y.mean())[0]
        errors = y - y.mean() - design @ solution
        rows = np.abs(errors) <= np.quantile(np.abs(errors), MATCH_SHARE, method="higher")
    weights = np.abs(solution[:-1] / spread)
    # Parts in one unit may each have been rounded. With other weights, whole numbers are exact counts.
    are_parts = np.ptp(weights) <= 0.02 * weights.max()
    steps = np.array([step(column) for column in X.T])
    bound = (step(y) + weights @ np.where(are_parts | (steps < 1), steps, 0)) / 2
    needed = (np.abs(solution[:-1]) > max(step(y) / 4, 1e-6 * y.std())).all()
    # The fitted weights are themselves a little off, which the bound must allow for.
    return bool(needed) and _matches(y, errors, bound * (BOUND_SHARE if X.shape[1] == 1 else 1 + 4 / np.sqrt(len(y))))


def product_powers(X: np.ndarray, y: np.ndarray) -> tuple[int, ...] | None:
    """The power, 1 or -1, of each column if `y` is a constant times their product."""
    steps = np.array([step(column) for column in X.T])
    relative = steps / 2 / np.abs(X)
    # Small whole numbers are counts of units, and exact.
    relative[:, (steps >= 1) & (np.median(relative, axis=0) > 0.02)] = 0
    for powers in product((1, -1), repeat=X.shape[1]):
        formula = np.prod(X ** np.array(powers, dtype=float), axis=1)
        fitted = formula * np.median(y / formula)
        bound = step(y) / 2 + np.abs(fitted) * (relative.sum(axis=1) + FLOAT32_PRECISION * X.shape[1])
        if _matches(y, y - fitted, bound * (1.02 + 4 / np.sqrt(len(y)))):
            return powers
    return None


def is_monotone(x: np.ndarray, y: np.ndarray) -> bool:
    """Whether sorting by `x` sorts `y`, and `x` is fine enough to give `y` back. Rounding never swaps an order."""
    ranks = rankdata(y)
    if not np.ptp(x) or not np.ptp(y):
        return False
    x = x * np.sign(np.corrcoef(rankdata(x), ranks)[0, 1])
    order = np.lexsort((y, x))
    between = np.diff(x[order]) > 0
    moves = np.sign(np.diff(y[order])[between])
    groups = np.concatenate([[0], np.cumsum(between)])
    within = ranks[order] - (np.bincount(groups, ranks[order]) / np.bincount(groups))[groups]
    # A handful of values can line up by chance.
    enough = np.abs(moves).sum() >= 2 * FEWEST_ROWS or (len(y) >= 3 * FEWEST_ROWS and not within.any())
    swapped = (moves < 0).sum() / max(np.abs(moves).sum(), 1)
    return bool(enough and swapped <= 1 - MATCH_SHARE and within.var() <= (1 - CLOSENESS) * ranks.var())
