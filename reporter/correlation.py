"""Pearson's correlation between columns that may have gaps."""

import numpy as np

# Stands in for the spread of a column that has none, which then correlates with nothing.
NO_SPREAD = 1e-300


def correlations(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Each column of `first` with each column of `second`, on the rows where both are finite.

    With every sum taken over those n rows:

        r = (Σxy − ΣxΣy/n) / √(Σx² − (Σx)²/n) / √(Σy² − (Σy)²/n)

    A gap is set to zero, so that each sum is one product of matrices.
    """
    x, has_x = _centred(first)
    y, has_y = _centred(second)
    n = np.maximum(has_x.T @ has_y, 1)
    sum_x = x.T @ has_y
    sum_y = has_x.T @ y
    covariation = x.T @ y - sum_x * sum_y / n
    variation_x = np.maximum((x**2).T @ has_y - sum_x**2 / n, NO_SPREAD)
    variation_y = np.maximum(has_x.T @ y**2 - sum_y**2 / n, NO_SPREAD)
    varies = (variation_x > NO_SPREAD) & (variation_y > NO_SPREAD)
    r = covariation / (np.sqrt(variation_x) * np.sqrt(variation_y))
    return np.where(varies, r.clip(-1, 1), 0.0)


def correlations_with(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Each column of `X` with the vector `y`."""
    return correlations(X, y[:, None])[:, 0]


def correlation(x: np.ndarray, y: np.ndarray) -> float:
    return float(correlations_with(x[:, None], y)[0])


def _centred(X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The columns less their means, with zeros in the gaps; and 1 where a cell is filled. Centring keeps the digits."""
    filled = np.isfinite(X)
    means = np.where(filled, X, 0).sum(axis=0) / np.maximum(filled.sum(axis=0), 1)
    return np.where(filled, X - means, 0), filled.astype(float)
