"""How the values of each input that matters were spread, so that a later move shows."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from reporter.features.matrix import UNSEEN, Feature, slots
from reporter.predict.flags import FAR_OUTSIDE
from reporter.predict.record.luck import Luck, Ties, measure_luck

BAND_QUANTILES = (0.2, 0.4, 0.6, 0.8)
MOST_LEVELS = 8
# The first two parts of any input. For a level, a stranger is one never seen; for an amount, one far outside the range.
REST, STRANGERS = 0, 1
FIRST_OWN_PART = 2


@dataclass(frozen=True, kw_only=True)
class InputProfile:
    """The rows fall into parts: the rest (rarer levels, or an amount's gaps), strangers, and each level or band."""

    column: str
    place: int
    """Of its feature in the encoded matrix."""
    importance: float
    edges: tuple[float, ...] = ()
    """Of an amount: the lowest value that is no stranger, the top of each band, and the highest that is none."""
    codes: tuple[int, ...] = ()
    """Of a category: its commonest levels."""
    shares: tuple[float, ...] = ()
    mean: float | None = None
    luck: Luck

    def shares_of(self, values: np.ndarray) -> np.ndarray:
        parts = self._levels_of(values) if self.codes else self._bands_of(values)
        count = FIRST_OWN_PART + (len(self.codes) or len(self.edges) - 1)
        return np.bincount(parts, minlength=count) / len(values)

    def _levels_of(self, values: np.ndarray) -> np.ndarray:
        places = pd.Index(self.codes).get_indexer(values.astype(int))
        return np.select([values == UNSEEN, places < 0], [STRANGERS, REST], FIRST_OWN_PART + places)

    def _bands_of(self, values: np.ndarray) -> np.ndarray:
        lowest, *inner, highest = self.edges
        is_stranger = (values < lowest) | (values > highest)
        bands = FIRST_OWN_PART + np.searchsorted(inner, values)
        return np.select([np.isnan(values), is_stranger], [REST, STRANGERS], bands)


def profile_input(feature: Feature, place: int, values: np.ndarray, importance: float, ties: Ties) -> InputProfile:
    ranks = pd.Series(values).rank(pct=True, na_option="top").to_numpy()
    luck = measure_luck(ranks, np.ones(len(ranks)), ties)
    profile = InputProfile(column=feature.column, place=place, importance=importance, luck=luck)
    return _of_levels(profile, values) if feature.kind == "level" else _of_amounts(profile, values)


def _of_levels(profile: InputProfile, values: np.ndarray) -> InputProfile:
    counts = np.bincount(slots(values))[1:]
    commonest = np.argsort(-counts, kind="stable")[:MOST_LEVELS]
    profile = replace(profile, codes=tuple(commonest.tolist()))
    shares = profile.shares_of(values)
    # As many new rows have a new level as these had a level of their own (Good and Turing).
    shares[STRANGERS] = min((counts == 1).sum() / len(values), shares[REST])
    shares[REST] -= shares[STRANGERS]
    return replace(profile, shares=tuple(shares.tolist()))


def _of_amounts(profile: InputProfile, values: np.ndarray) -> InputProfile:
    filled = values[~np.isnan(values)]
    room = FAR_OUTSIDE * np.ptp(filled)
    # Each band ends at a value that occurs. The lowest ends one too, so that a rare 0 among 1s has its own.
    ends = np.quantile(filled, BAND_QUANTILES, method="lower")
    if ends[0] == filled.max():
        ends[0] = filled.min()
    edges = (filled.min() - room, *np.unique(ends).tolist(), filled.max() + room)
    profile = replace(profile, edges=edges, mean=float(filled.mean()))
    return replace(profile, shares=tuple(profile.shares_of(values).tolist()))
