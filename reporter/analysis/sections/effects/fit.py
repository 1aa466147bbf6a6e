"""The terms as one matrix: centred, scaled and untangled."""

import numpy as np

from reporter.analysis.sections.effects.cases import Cases, season_terms
from reporter.analysis.sections.effects.least_squares import LeastSquares
from reporter.analysis.sections.effects.tangles import untangle
from reporter.analysis.sections.effects.terms import Term
from reporter.features.matrix import Rows
from reporter.split.partition import Split


class TermsFit:
    def __init__(self, terms: list[Term], cases: Cases, rows: Rows, split: Split) -> None:
        self.terms = terms
        self.cases = cases
        self.has_new_entities = split.plan.settings.method == "group"
        self.X = rows.X[cases.positions]
        Z = np.column_stack([cases.values(lambda at: _matrix(terms, rows.X[at])), *season_terms(cases, split)])
        Z -= Z.mean(axis=0)
        self.spreads = np.where(np.ptp(Z, axis=0) > 0, Z.std(axis=0), np.inf)
        Z /= self.spreads
        self.stands_for = untangle(Z[:, : len(terms)], terms)
        self.squares = LeastSquares(Z)


def _matrix(terms: list[Term], X: np.ndarray) -> np.ndarray:
    return np.array([term.values_in(X) for term in terms]).T
