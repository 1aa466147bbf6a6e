"""How much the average miss grows when a column's values are swapped for other rows'."""

from dataclasses import dataclass

import numpy as np

from reporter.analysis.results.selected import Importance
from reporter.analysis.sections.held_out import HeldOut
from reporter.correlation import correlations_with
from reporter.features.matrix import slices_of
from reporter.workers import Workers

# Shuffled rows that are predicted, over all columns and repeats: to rank them all, and then for the leaders.
RANKING_BUDGET, LEADERS_BUDGET = 10_666, 5333
BATCH_ROWS = 1200
FEWEST_ROWS, MOST_REPEATS = 120, 5
# In a wider table, only the columns most correlated with the model's estimate are measured.
MOST_COLUMNS = 120
# The leading columns, whose order page one states, are measured again where that gives them twice the rows or more.
LEADERS = 10

Places = dict[str, list[int]]
"""Each column's features, as places in the matrix."""


@dataclass(frozen=True)
class _Shuffle:
    held: HeldOut
    donors: np.ndarray
    """(repeats, rows, features). The same for every column, so that their order owes nothing to luck."""


def measure_importance(held: HeldOut, places: Places, threads: int) -> list[Importance]:
    """The most important first."""
    measured = _most_correlated(held, places) if len(places) > MOST_COLUMNS else places
    increases = _increases(held, measured, RANKING_BUDGET, threads)
    if len(measured) > 2 * LEADERS:
        leaders = _largest_first(increases)[:LEADERS]
        increases |= _increases(held, {name: places[name] for name in leaders}, LEADERS_BUDGET, threads)
    total = sum(max(increase, 0) for increase in increases.values()) or 1
    return [
        Importance(column=name, increase=increases[name], share=max(increases[name], 0) / total)
        for name in _largest_first(increases)
    ]


def _largest_first(values: dict[str, float]) -> list[str]:
    return sorted(values, key=lambda name: -values[name])


def _most_correlated(held: HeldOut, places: Places) -> Places:
    by_feature = np.abs(correlations_with(held.rows.X, held.predictions))
    strength = {name: by_feature[own].max() for name, own in places.items()}
    return {name: places[name] for name in _largest_first(strength)[:MOST_COLUMNS]}


def _increases(held: HeldOut, places: Places, budget: int, threads: int) -> dict[str, float]:
    rows = min(len(held.rows.y), max(budget // len(places), FEWEST_ROWS))
    repeats = int(np.clip(budget // (rows * len(places)), 1, MOST_REPEATS))
    drawn = np.random.default_rng(held.seed).integers(len(held.all_rows.y), size=(repeats, rows))
    shuffle = _Shuffle(held, donors=held.all_rows.X[drawn])

    columns = list(places.values())
    columns_per_batch = max(BATCH_ROWS // (rows * repeats), 1)
    batches = [columns[batch] for batch in slices_of(len(columns), columns_per_batch)]
    workers = Workers(threads)
    shuffled_misses = np.concatenate(workers.map(_mean_misses, workers.share(shuffle), batches))
    usual_miss = held.task.misses(held.rows.y[:rows], held.predictions[:rows]).mean()
    return dict(zip(places, shuffled_misses - usual_miss, strict=True))


def _mean_misses(shuffle: _Shuffle, batch: list[list[int]]) -> np.ndarray:
    """For each column of the batch, with that one shuffled."""
    held = shuffle.held
    repeats, rows, width = shuffle.donors.shape
    variants = np.tile(held.rows.X[:rows], (len(batch), repeats, 1, 1))
    for variant, places in zip(variants, batch, strict=True):
        variant[..., places] = shuffle.donors[..., places]
    predictions = held.predict(variants.reshape(-1, rows, width))
    misses = held.task.misses(held.rows.y[:rows], predictions)
    return misses.reshape(len(batch), -1).mean(axis=1)
