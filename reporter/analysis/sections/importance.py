"""How much the average miss grows when the values of a column, and of those like it, are swapped for other rows'."""

from dataclasses import dataclass

import numpy as np

from reporter.analysis.results.selected import Importance
from reporter.analysis.sections.alike import sets_of_alike
from reporter.analysis.sections.held_out import HeldOut
from reporter.correlation import correlations
from reporter.features.matrix import slices_of
from reporter.margins import mean_margin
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
    """The most important first. A set of alike columns goes by the one that is most correlated with the estimate."""
    by_feature = np.abs(correlations(held.rows.X, np.atleast_2d(held.predictions).T)).max(axis=1)
    strongest = _largest_first({name: by_feature[own].max() for name, own in places.items()})[:MOST_COLUMNS]
    alike = {
        first: others for first, *others in sets_of_alike(held.all_rows, {name: places[name][0] for name in strongest})
    }
    shuffled = {
        first: [place for name in (first, *others) for place in places[name]] for first, others in alike.items()
    }

    rises = _rises(held, shuffled, RANKING_BUDGET, threads)
    if len(rises) > 2 * LEADERS:
        leaders = _largest_first(_means(rises))[:LEADERS]
        rises |= _rises(held, {name: shuffled[name] for name in leaders}, LEADERS_BUDGET, threads)
    increases = _means(rises)
    total = sum(max(increase, 0) for increase in increases.values()) or 1
    return [
        Importance(
            column=name,
            together_with=alike[name],
            increase=increases[name],
            margin=mean_margin(rises[name], held.clusters[: len(rises[name])]),
            share=max(increases[name], 0) / total,
        )
        for name in _largest_first(increases)
    ]


def _means(rises: dict[str, np.ndarray]) -> dict[str, float]:
    return {name: float(by_row.mean()) for name, by_row in rises.items()}


def _largest_first(values: dict[str, float]) -> list[str]:
    return sorted(values, key=lambda name: -values[name])


def _rises(held: HeldOut, places: Places, budget: int, threads: int) -> dict[str, np.ndarray]:
    """For each of the first rows, by how much its miss grows."""
    rows = min(len(held.rows.y), max(budget // len(places), FEWEST_ROWS))
    repeats = int(np.clip(budget // (rows * len(places)), 1, MOST_REPEATS))
    drawn = np.random.default_rng(held.seed).integers(len(held.all_rows.y), size=(repeats, rows))
    shuffle = _Shuffle(held, donors=held.all_rows.X[drawn])

    columns = list(places.values())
    columns_per_batch = max(BATCH_ROWS // (rows * repeats), 1)
    batches = [columns[batch] for batch in slices_of(len(columns), columns_per_batch)]
    workers = Workers(threads)
    shuffled_misses = np.concatenate(workers.map(_misses, workers.share(shuffle), batches))
    usual_misses = held.task.misses(held.rows.y[:rows], held.predictions[..., :rows])
    return dict(zip(places, (shuffled_misses - usual_misses) * held.weights(rows), strict=True))


def _misses(shuffle: _Shuffle, batch: list[list[int]]) -> np.ndarray:
    """For each column of the batch, with that one shuffled: each row's mean over the repeats."""
    held = shuffle.held
    repeats, rows, width = shuffle.donors.shape
    variants = np.tile(held.rows.X[:rows], (len(batch), repeats, 1, 1))
    for variant, places in zip(variants, batch, strict=True):
        variant[..., places] = shuffle.donors[..., places]
    predictions = held.predict(variants.reshape(-1, rows, width))
    misses = held.task.misses(held.rows.y[:rows], predictions)
    return misses.reshape(len(batch), repeats, rows).mean(axis=1)
