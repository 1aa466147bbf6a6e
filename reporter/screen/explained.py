"""The share of the target's variation that a line or a column's levels explain."""

import numpy as np
import pandas as pd


def explained_by_a_line(X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, float]:
    """The weights, and the share that they explain."""
    X, y = X - X.mean(axis=0), y - y.mean()
    weights = np.linalg.lstsq(X, y)[0]
    return weights, _share_explained(y - X @ weights, y)


def explained_by_levels(levels: np.ndarray, y: np.ndarray) -> float:
    """Each row is estimated by the other rows of its level, or by the overall mean if there are none."""
    y = y - y.mean()
    level_of_row, _ = pd.factorize(levels, use_na_sentinel=False)
    others = np.bincount(level_of_row)[level_of_row] - 1
    estimates = (np.bincount(level_of_row, y)[level_of_row] - y) / others.clip(min=1)
    return _share_explained(y - estimates, y)


def _share_explained(errors: np.ndarray, centred_y: np.ndarray) -> float:
    return float(1 - errors @ errors / (centred_y @ centred_y)) if centred_y.any() else 0.0
