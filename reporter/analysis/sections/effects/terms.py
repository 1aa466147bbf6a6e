"""The terms of the fit: an amount as it is, and a 0/1 for each level but its column's reference."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from reporter.features.columns import is_a_gap, level_name
from reporter.features.matrix import Feature
from reporter.study.classes import truth_of
from reporter.table.numbers import number_text

# Rarer levels share one term.
FEWEST_ROWS_PER_LEVEL = 5
# A gap in a column of grades or of two numbers is a level like any other, under this code.
GAP = -np.inf


@dataclass(frozen=True, kw_only=True)
class Term:
    feature: Feature
    place: int
    codes: tuple[float, ...] = ()
    """The values at which it is 1. An amount has none."""
    filling: float = 0
    """For an amount's gaps."""
    level: str | None = None
    reference: str | None = None

    @property
    def column(self) -> str:
        return self.feature.column

    @property
    def only_adjusts(self) -> bool:
        """Whether it stands for gaps or for the rare levels together."""
        return bool(self.codes) and self.level is None

    def values_in(self, X: np.ndarray) -> np.ndarray:
        values = X[:, self.place]
        if self.codes:
            return np.isin(np.nan_to_num(values, nan=GAP), self.codes).astype(float)
        return np.nan_to_num(values, nan=self.filling)


def terms_of(feature: Feature, place: int, values: np.ndarray, most: int) -> list[Term]:
    filled = values[~np.isnan(values)]
    distinct = len(pd.unique(filled))
    has_two_numbers = distinct == 2 and feature.axis != "time"
    if feature.kind != "number" or has_two_numbers:
        return _terms_of_levels(feature, place, np.nan_to_num(values, nan=GAP), most)
    amount = [Term(feature=feature, place=place, filling=float(np.median(filled)))] if distinct > 1 else []
    mark = [Term(feature=feature, place=place, codes=(GAP,))] if 0 < len(filled) < len(values) else []
    return amount + mark


def _terms_of_levels(feature: Feature, place: int, values: np.ndarray, most: int) -> list[Term]:
    counts = pd.Series(values).value_counts().sort_index().sort_values(ascending=False, kind="stable")
    common = counts.index[counts >= FEWEST_ROWS_PER_LEVEL][:most].tolist()
    if not common:
        return []
    reference = reference_among(feature, common)
    terms = [
        Term(
            feature=feature, place=place, codes=(code,), level=_name(feature, code), reference=_name(feature, reference)
        )
        for code in sorted(common)
        if code != reference
    ]
    rare = tuple(counts.index.difference(common))
    return [*terms, Term(feature=feature, place=place, codes=rare)] if rare else terms


def reference_among(feature: Feature, commonest_first: list[float]) -> float:
    """Of two levels the no or the lower number, and otherwise the commonest that is no gap."""
    real = [code for code in commonest_first if code != GAP and not is_a_gap(feature, code)] or commonest_first
    if feature.kind == "number":
        return min(real)
    noes = [code for code in real if truth_of(_name(feature, code) or "") is False]
    return noes[0] if noes and len(real) == 2 else real[0]


def _name(feature: Feature, code: float) -> str | None:
    if code == GAP:
        return None
    return number_text(code) if feature.kind == "number" else level_name(feature, code)
