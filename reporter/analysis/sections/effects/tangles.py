"""Terms that cannot be told apart, as a total cannot from its parts, or a city from its state.

Least squares could share their effect among them in any way. So the weightiest column among them gets it: the others
are replaced by what is left of them once that column is known. This changes no other term's effect.
"""

from collections.abc import Sequence

import numpy as np
from scipy.sparse.csgraph import connected_components

from reporter.analysis.sections.effects.terms import Term
from reporter.grouping import grouped
from reporter.models.paths.ridge import principal_axes

# A smaller weight in a sum of terms that is always zero is rounding error.
SMALLEST_WEIGHT = 1e-6


def untangle(Z: np.ndarray, terms: Sequence[Term]) -> dict[int, list[str]]:
    """Changes the centred matrix `Z`, whose terms come with the weightiest column first.

    Gives, for each term that now stands for other columns too, those columns.
    """
    columns = np.array([term.column for term in terms], dtype=object)
    _, knot_of_term = connected_components(_links(Z), directed=False)
    knots = list(grouped(range(len(terms)), key=lambda place: knot_of_term[place]).values())
    is_free = np.bincount(knot_of_term)[knot_of_term] == 1
    shared_knots = (knot for knot in knots if len(set(columns[knot])) > 1)

    stands_for: dict[int, list[str]] = {}
    for leader, own_knots in grouped(shared_knots, key=lambda knot: columns[knot[0]]).items():
        for knot in own_knots:
            named = [columns[place] for place in knot if columns[place] != leader and not terms[place].only_adjusts]
            stands_for |= {place: list(dict.fromkeys(named)) for place in knot if columns[place] == leader}
        is_knotted = np.isin(np.arange(len(terms)), np.concatenate(own_knots))
        leading = np.flatnonzero(is_knotted & (columns == leader)).tolist()
        # The reference's own cities are in no knot, and must move along with their state all the same.
        is_of_a_follower = np.isin(columns, [name for place in leading for name in stands_for[place]])
        following = np.flatnonzero((is_knotted & (columns != leader)) | (is_free & is_of_a_follower))
        weights, *_ = np.linalg.lstsq(Z[:, leading], Z[:, following])
        Z[:, following] -= Z[:, leading] @ weights
    return stands_for


def _links(Z: np.ndarray) -> np.ndarray:
    """Which terms appear together in a sum that is always zero: I − VVᵀ projects onto those sums."""
    _, directions = principal_axes(Z.T @ Z, len(Z))
    return np.abs(np.eye(Z.shape[1]) - directions @ directions.T) > SMALLEST_WEIGHT
