"""How sure a figure is: paired differences over folds, and the bootstrap over rows."""

from collections.abc import Callable, Iterator

import numpy as np
from scipy.special import stdtrit

from reporter.analysis.results import Difference
from reporter.models.metrics import Metric

CONFIDENCE = 0.95
# Resamples: fewer for many rows, where the interval is narrow anyway.
MOST_RESAMPLES, FEWEST_RESAMPLES, RESAMPLED_ROWS = 1000, 100, 5_000_000


def paired_difference(first: np.ndarray, second: np.ndarray, metric: Metric) -> Difference:
    """Folds share training rows, so the variance is widened as Nadeau and Bengio (2003) propose."""
    gains = first - second if metric.higher_is_better else second - first
    folds = len(gains)
    error = gains.std(ddof=1) * np.sqrt(1 / folds + 1 / (folds - 1))
    margin = float(stdtrit(folds - 1, (1 + CONFIDENCE) / 2) * error)
    mean = float(gains.mean())
    clear = abs(mean) > max(margin, 1e-9 * float(np.abs(first).mean()))
    return Difference(mean=mean, low=mean - margin, high=mean + margin, folds_won=int((gains > 0).sum()), clear=clear)


def _resamples(clusters: np.ndarray, seed: int) -> Iterator[np.ndarray]:
    random, sizes = np.random.default_rng(seed), np.bincount(clusters)
    rows = np.argsort(clusters, kind="stable")
    for _ in range(int(np.clip(RESAMPLED_ROWS // len(clusters), FEWEST_RESAMPLES, MOST_RESAMPLES))):
        drawn = np.bincount(random.integers(len(sizes), size=len(sizes)), minlength=len(sizes))
        yield np.repeat(rows, np.repeat(drawn, sizes))


def bootstrap(statistics: Callable[[np.ndarray], list], clusters: np.ndarray, seed: int) -> list[tuple[float, float]]:
    """The percentile interval of each statistic of the rows, drawing whole clusters."""
    values = np.array([statistics(rows) for rows in _resamples(clusters, seed)], dtype=float)
    low, high = np.quantile(values, [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2], axis=0)
    return list(zip(low.tolist(), high.tolist(), strict=True))


def mean_margin(values: np.ndarray, clusters: np.ndarray) -> float | None:
    """Half the 95% interval of a mean whose rows come in clusters."""
    count = len(np.unique(clusters))
    if count < 2:
        return None
    sums = np.bincount(clusters, values - values.mean())
    return float(stdtrit(count - 1, (1 + CONFIDENCE) / 2) * np.sqrt(sums @ sums * count / (count - 1)) / len(values))
