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
    stands_for: dict[int, list[str]] = {}
    knots = _knots(Z)
    lone_terms = [knot[0] for knot in knots if len(knot) == 1]
    shared_knots = (knot for knot in knots if len({terms[place].column for place in knot}) > 1)
    for leader, own_knots in grouped(shared_knots, key=lambda knot: terms[knot[0]].column).items():
        leading: dict[int, list[str]] = {}
        following: list[int] = []
        for knot in own_knots:
            others = [place for place in knot if terms[place].column != leader]
            named = dict.fromkeys(terms[place].column for place in others if not terms[place].only_adjusts)
            leading |= {place: list(named) for place in knot if place not in others}
            following += others
        # The reference's own cities are in no knot, and must move along with their state all the same.
        followers = {name for names in leading.values() for name in names}
        following += [place for place in lone_terms if terms[place].column in followers]
        _take_out(Z, known=list(leading), of=following)
        stands_for |= leading
    return stands_for


def _knots(Z: np.ndarray) -> list[list[int]]:
    """The terms, grouped so that those which cannot be told apart are together."""
    _, knot_of_term = connected_components(_links(Z), directed=False)
    return list(grouped(range(Z.shape[1]), key=lambda place: knot_of_term[place]).values())


def _take_out(Z: np.ndarray, known: list[int], of: list[int]) -> None:
    weights, *_ = np.linalg.lstsq(Z[:, known], Z[:, of])
    Z[:, of] -= Z[:, known] @ weights


def _links(Z: np.ndarray) -> np.ndarray:
    """Which terms appear together in a sum that is always zero: I − VVᵀ projects onto those sums."""
    _, directions = principal_axes(Z.T @ Z, len(Z))
    return np.abs(np.eye(Z.shape[1]) - directions @ directions.T) > SMALLEST_WEIGHT
