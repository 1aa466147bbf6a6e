"""How far a mean over new rows strays by luck, where rows of one entity or one date stray together.

One new month cannot show how months differ, so that is learned from the build's rows. Each row has a size s, and a
deviation in proportion to it. Then, with a covariance c for each kind of tie:

    variance of the total = v Σ s² + Σ c × (Σ sᵢ sⱼ over the pairs of rows that are tied)
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.special import gammaincinv

from reporter.margins import TAILS
from reporter.split.dating import moments
from reporter.split.hashes import hash_column, hash_entities, scrambled
from reporter.split.series import Series
from reporter.study.schema import SplitSettings

LEAST_VARIANCE = 1e-9

Ties = Mapping[str, np.ndarray]
"""For each kind of tie, a value that the tied rows share."""


@dataclass(frozen=True)
class Luck:
    variance: float
    covariances: dict[str, float]
    rows: float
    """How many independent rows it was measured on."""
    groups: int
    """The fewest groups of any kind of tie, or else the rows. With few, the covariances are themselves unsure."""

    def variance_of_mean(self, sizes: np.ndarray, ties: Ties, own_variance: float = 0) -> float:
        """The new rows' `own_variance` counts if it is the larger, since a sample can lack the rare wild rows."""
        alone = max(self.variance, own_variance) * (sizes @ sizes)
        together = sum(self.covariances.get(kind, 0) * _over_pairs(sizes, groups) for kind, groups in ties.items())
        return float((alone + together) / sizes.sum() ** 2)

    def independent_rows(self, sizes: np.ndarray, ties: Ties) -> float:
        """What these rows are worth."""
        return self.variance / self.variance_of_mean(sizes, ties) if self.variance else len(sizes)


def measure_luck(values: np.ndarray, sizes: np.ndarray, ties: Ties) -> Luck:
    deviations, variance = _deviations(values, sizes), row_variance(values, sizes)
    covariances = _covariances(deviations, sizes, ties)
    fewest_groups = min((len(pd.unique(groups)) for groups in ties.values()), default=len(values))
    luck = Luck(variance, covariances, rows=len(values), groups=fewest_groups)
    return replace(luck, rows=luck.independent_rows(sizes, ties))


def interval_of_a_mean(relative_variance: float) -> np.ndarray:
    """Of sizes that are never negative, as multiples of the true mean: the ends of a gamma distribution's 95%."""
    shape = 1 / max(relative_variance, LEAST_VARIANCE)
    return gammaincinv(shape, TAILS) / shape


def row_variance(values: np.ndarray, sizes: np.ndarray) -> float:
    deviations = _deviations(values, sizes)
    return float(deviations @ deviations / (sizes @ sizes))


def ties_in_a_series(frame: pd.DataFrame, series: Series, periods: np.ndarray, cut_offs: np.ndarray) -> Ties:
    ties = {"period": periods, "cut_off": cut_offs}
    if series.keys:
        entities, _ = hash_entities(frame, series.keys)
        ties["run"] = entities ^ scrambled(cut_offs)  # one entity's forecasts from one cut-off
    return ties


def ties_among(frame: pd.DataFrame, split: SplitSettings) -> Ties:
    """Outside a series. A row that lacks its date or its entity is tied to no other."""
    ties = {}
    if split.method == "time" and split.time in frame:
        dates = moments(frame, str(split.time))
        ties["date"] = _alone_unless(dates.notna().to_numpy(), hash_column(dates))
    entity_columns = [split.group] if split.group else split.entity_columns
    if entity_columns and all(name in frame for name in entity_columns):
        entities, is_named = hash_entities(frame, entity_columns)
        ties["entity"] = _alone_unless(is_named, entities)
    return ties


def taken(ties: Ties, rows: np.ndarray) -> Ties:
    return {kind: groups[rows] for kind, groups in ties.items()}


def _alone_unless(is_known: np.ndarray, hashes: np.ndarray) -> np.ndarray:
    return np.where(is_known, hashes, np.arange(len(hashes), dtype=np.uint64))


def _deviations(values: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    return values - sizes * values.sum() / sizes.sum()


def _covariances(deviations: np.ndarray, sizes: np.ndarray, ties: Ties) -> dict[str, float]:
    """By least squares on the products of pairs of rows, since a pair can be tied in two ways. None is negative."""
    numbered = {kind: pd.factorize(groups)[0] for kind, groups in ties.items()}
    kinds = [kind for kind, groups in numbered.items() if groups.max() > 0 and _over_pairs(sizes, groups) > 0]
    while kinds:
        overlaps = [[_over_pairs(sizes, _both(numbered[one], numbered[other])) for other in kinds] for one in kinds]
        products = [_over_pairs(deviations, numbered[kind]) for kind in kinds]
        solved = dict(zip(kinds, np.linalg.lstsq(overlaps, products)[0].tolist(), strict=True))
        if min(solved.values()) >= 0:
            # Deviations from the mean of G groups understate it by (G − 1)/G.
            return {kind: value * (1 + 1 / int(numbered[kind].max())) for kind, value in solved.items()}
        kinds.remove(min(kinds, key=solved.__getitem__))
    return {}


def _both(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """A number for each combination of two groups' numbers."""
    return first * (second.max() + 1) + second


def _over_pairs(values: np.ndarray, groups: np.ndarray) -> float:
    """The sum of the products of two different rows of one group."""
    group_of_row, distinct = pd.factorize(groups)
    if len(distinct) == len(groups):
        return 0.0
    sums = np.bincount(group_of_row, values)
    return float(sums @ sums - values @ values)
