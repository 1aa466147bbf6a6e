"""Which inputs make the errors larger or smaller, beyond what the size of the estimate explains."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import chdtrc
from scipy.stats import rankdata

from reporter.features.matrix import Feature, Rows, slots

MOST_INPUTS = 3
MOST_BANDS, ROWS_PER_BAND = 10, 50
FEWEST_ROWS_PER_LEVEL = 5
# The chance of taking any input for noisy where none is.
FALSE_ALARMS = 0.01
# A part's factor is drawn to 1 with the weight of this many rows.
PRIOR_ROWS = 3
# Larger misses count as this quantile, so that one wild row marks no segment.
CAPPED_AT = 0.995


@dataclass(frozen=True)
class Noise:
    """A factor on the errors' size for each part of one feature. Part 0 is for gaps and for unlisted levels."""

    feature: str
    levels: tuple[str, ...]
    """Of a category, by name, since their codes change when the model is refitted."""
    edges: tuple[float, ...]
    """Of an amount: the highest value of each band but the last."""
    factors: tuple[float, ...] = ()

    def parts(self, feature: Feature, values: np.ndarray) -> np.ndarray:
        if feature.kind != "level":
            return np.where(np.isnan(values), 0, np.searchsorted(self.edges, values) + 1)
        part_of_level = {level: part for part, level in enumerate(self.levels, start=1)}
        return np.array([0, *(part_of_level.get(level, 0) for level in feature.levels)])[slots(values)]

    def at(self, features: tuple[Feature, ...], X: np.ndarray) -> np.ndarray:
        for feature, values in zip(features, X.T, strict=True):
            if feature.name == self.feature:
                return np.array(self.factors)[self.parts(feature, values)]
        return np.ones(len(X))  # a word of free text, say, that a refit no longer counts


def find_noise(rows: Rows, misses: np.ndarray, rows_per_unit: float) -> tuple[Noise, ...]:
    """Of the features whose parts clearly differ in their misses, again and again the one that differs most."""
    cuts = [_cut(feature, values) for feature, values in zip(rows.features, rows.X.T, strict=True)]
    parts = {cut: cut.parts(rows.features[place], rows.X[:, place]) for place, cut in enumerate(cuts)}
    found: list[Noise] = []
    while len(found) < MOST_INPUTS:
        ranks = rankdata(misses)
        clear = [cut for cut in parts if _chance_if_alike(parts[cut], ranks, rows_per_unit) <= FALSE_ALARMS / len(cuts)]
        if not clear:
            break
        factors = {cut: _factors(parts[cut], misses, count=len(cut.levels) + len(cut.edges) + 2) for cut in clear}
        # The factors average 1, so the more they differ, the lower is the mean of their logs.
        best = clear[np.argmin([np.log(factors[cut][parts[cut]]).mean() for cut in clear])]
        found.append(replace(best, factors=tuple(factors[best].tolist())))
        misses = misses / factors[best][parts.pop(best)]
    return tuple(found)


def _cut(feature: Feature, values: np.ndarray) -> Noise:
    if feature.kind == "level":
        counts = np.bincount(slots(values))[1:]
        common = tuple(feature.levels[code] for code in np.flatnonzero(counts >= FEWEST_ROWS_PER_LEVEL))
        return Noise(feature.name, levels=common, edges=())
    filled = values[~np.isnan(values)]
    edges = np.unique(filled)
    if len(edges) > MOST_BANDS:
        bands = int(np.clip(len(filled) // ROWS_PER_BAND, 2, MOST_BANDS))
        edges = np.unique(np.quantile(filled, np.arange(1, bands + 1) / bands))
    return Noise(feature.name, levels=(), edges=tuple(edges[:-1].tolist()))


def _chance_if_alike(part_of_row: np.ndarray, ranks: np.ndarray, rows_per_unit: float) -> float:
    """Kruskal and Wallis's test: Σ rows × (mean rank − overall mean)² / variance is χ². A unit's rows count as one."""
    counts = np.bincount(part_of_row)
    sums = np.bincount(part_of_row, ranks - ranks.mean())[counts > 0]
    if len(sums) < 2 or not ranks.var():
        return 1.0
    statistic = (sums**2 / counts[counts > 0]).sum() / ranks.var() / rows_per_unit
    return float(chdtrc(len(sums) - 1, statistic))


def _factors(part_of_row: np.ndarray, misses: np.ndarray, count: int) -> np.ndarray:
    capped = misses.clip(max=np.quantile(misses, CAPPED_AT))
    sums = np.bincount(part_of_row, capped / (capped.mean() or 1), minlength=count)
    return (sums + PRIOR_ROWS) / (np.bincount(part_of_row, minlength=count) + PRIOR_ROWS)
