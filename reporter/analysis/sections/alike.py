"""Which columns measure the same thing. Shuffling one of them alone would leave the model the others."""

import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from reporter.agreement import agreement, any_pairs, equal_pairs
from reporter.correlation import correlations
from reporter.features.matrix import Rows

# The mean likeness within a set: a rank correlation for amounts, and agreement beyond chance for categories.
ALIKE = 0.8
MOST_ROWS = 2000
SHARED_ROWS = 0.25


def sets_of_alike(rows: Rows, first_places: dict[str, int]) -> list[list[str]]:
    """Every column is in one set, and most are alone. Each is judged by its first feature, which is itself."""
    names, places = list(first_places), list(first_places.values())
    if len(names) < 2:
        return [names]
    sample = np.random.default_rng(0).permutation(len(rows.y))[:MOST_ROWS]
    X = rows.X[sample][:, places]
    is_category = np.array([rows.features[place].kind == "level" for place in places])
    likeness = np.zeros((len(names), len(names)))
    likeness[np.ix_(~is_category, ~is_category)] = _likeness_of_amounts(X[:, ~is_category])
    likeness[np.ix_(is_category, is_category)] = _likeness_of_categories(X[:, is_category].astype(int))

    tree = linkage(squareform(1 - likeness, checks=False), method="average")
    set_of_column = fcluster(tree, t=1 - ALIKE, criterion="distance")
    return [[names[at] for at in np.flatnonzero(set_of_column == number)] for number in pd.unique(set_of_column)]


def _likeness_of_amounts(X: np.ndarray) -> np.ndarray:
    """Two columns are not alike by a few rows that they share."""
    ranks = pd.DataFrame(X).rank(pct=True).to_numpy()
    filled = np.isfinite(X).astype(float)
    shares_enough = filled.T @ filled >= SHARED_ROWS * len(X)
    return np.where(shares_enough, np.abs(correlations(ranks, ranks)), 0)


def _likeness_of_categories(codes: np.ndarray) -> np.ndarray:
    """How well each tells the other, where 0 is chance and 1 is always; the lesser of the two ways."""
    chance = agreement(codes, any_pairs(len(codes)))
    within = np.array([agreement(codes, equal_pairs(column)) for column in codes.T]).reshape(len(chance), len(chance))
    tells = np.nan_to_num((within - chance) / np.where(chance < 1, 1 - chance, np.nan)).clip(0, 1)
    return np.minimum(tells, tells.T)
