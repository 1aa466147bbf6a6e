"""Least squares with robust margins.

With centred terms Z, each coefficient is a weighted sum of the targets: β = Wᵀy, where W = Z (ZᵀZ)⁺.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from reporter.analysis.sections.effects.tangles import SMALLEST_WEIGHT
from reporter.margins import t_quantile
from reporter.models.paths.ridge import principal_axes

# A row that a term fits exactly has a leverage of 1, and a residual of 0.
HIGHEST_LEVERAGE = 0.99
# A term is hard to tell apart if the others inflate its variance this many times.
LARGE_INFLATION = 10
# Those others are the ones with this partial correlation.
CLOSE_CORRELATION = 0.5
# A coefficient hangs on so few rows, of at least so many, if they cause this share of its variance.
FEW_ROWS, ENOUGH_ROWS, MOST_OF_THE_VARIANCE = 3, 200, 0.6


class Solution(NamedTuple):
    """Each has one line for each output."""

    targets: np.ndarray
    coefficients: np.ndarray
    residuals: np.ndarray


class LeastSquares:
    def __init__(self, Z: np.ndarray) -> None:
        self.Z = Z
        self.gram = Z.T @ Z
        strengths, directions = principal_axes(self.gram, len(Z))
        self.inverse = (directions / strengths) @ directions.T
        self.rank = len(strengths)
        self.is_determined = (directions**2).sum(axis=1) > 1 - SMALLEST_WEIGHT
        self.weights = (self.inverse @ Z.T).T  # so that each column is one piece of memory
        self.leverage = (np.einsum("ij,ij->i", self.weights, Z) + 1 / len(Z)).clip(max=HIGHEST_LEVERAGE)

    def solve(self, targets: np.ndarray) -> Solution:
        centred = targets - targets.mean(axis=1, keepdims=True)
        coefficients = centred @ self.weights
        return Solution(centred, coefficients, residuals=centred - coefficients @ self.Z.T)

    def weights_of(self, term: int, without: Sequence[int] = ()) -> np.ndarray:
        """The term's column of W. Without the terms K that is Wⱼ − W_K (P_KK)⁻¹ P_Kj, with P = (ZᵀZ)⁺."""
        if not without:
            return self.weights[:, term]
        shares = np.linalg.solve(self.inverse[np.ix_(without, without)], self.inverse[list(without), term])
        return self.weights[:, term] - self.weights[:, list(without)] @ shares

    def margin(self, weights: np.ndarray, residuals: np.ndarray, clusters: np.ndarray) -> float:
        """The larger of two: by rows (HC3), and by clusters. The second alone is zero for a term that is a cluster."""
        by_row = self._pulls(weights, residuals)
        margin = _margin(by_row @ by_row, weights**2)
        count = clusters.max() + 1
        if count in (1, len(clusters)):
            return margin
        by_cluster = np.bincount(clusters, weights * residuals)
        correction = count / (count - 1) * (len(clusters) - 1) / max(len(clusters) - self.rank - 1, 1)
        return max(margin, _margin(correction * by_cluster @ by_cluster, np.bincount(clusters, weights**2)))

    def rows_it_hangs_on(self, weights: np.ndarray, residuals: np.ndarray) -> list[int]:
        """None, for most coefficients."""
        squares = self._pulls(weights, residuals) ** 2
        if len(squares) < ENOUGH_ROWS:
            return []
        heaviest = np.argpartition(squares, -FEW_ROWS)[-FEW_ROWS:]
        return heaviest.tolist() if squares[heaviest].sum() > MOST_OF_THE_VARIANCE * squares.sum() else []

    def without_rows(self, rows: list[int], vector: np.ndarray) -> np.ndarray:
        """What weights or residuals v would be without the rows S: v − M_S (M_SS)⁺ v_S, with M = I − the hat matrix."""
        M = -(self.weights @ self.Z[rows].T + 1 / len(self.Z))
        M[rows, np.arange(len(rows))] += 1
        shares, *_ = np.linalg.lstsq(M[rows], vector[rows])
        return vector - M @ shares

    def _pulls(self, weights: np.ndarray, residuals: np.ndarray) -> np.ndarray:
        """By how much the coefficient would move without each row."""
        return weights * residuals / (1 - self.leverage)

    def inflation(self, term: int, without: Sequence[int] = ()) -> float:
        """How many times its variance is what it would be if the other terms told nothing of it."""
        weights = self.weights_of(term, without)
        return float(weights @ weights * self.gram[term, term])

    def overlapping(self, term: int) -> list[int]:
        """The terms that nearly tell this one, the closest first."""
        if self.inflation(term) < LARGE_INFLATION:
            return []
        spreads = np.sqrt(self.inverse[term, term] * self.inverse.diagonal())
        closeness = pd.Series(np.abs(self.inverse[term]) / np.where(spreads > 0, spreads, np.inf)).drop(term)
        closest_first = closeness.sort_values(ascending=False, kind="stable")
        return closest_first.index[closest_first >= min(CLOSE_CORRELATION, closeness.max())].tolist()


def _margin(variance: float, shares: np.ndarray) -> float:
    """Student's, for the (Σs)² / Σs² rows or clusters that the coefficient rests on, where s is each one's share."""
    effective_count = shares.sum() ** 2 / (shares @ shares)
    return float(t_quantile(max(effective_count - 1, 1)) * np.sqrt(variance))
