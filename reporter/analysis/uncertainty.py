"""How sure a figure is: paired differences over folds, and the bootstrap over rows."""

import math
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from reporter.analysis.results.models import Difference
from reporter.margins import TAILS, fold_margin, mean_margin
from reporter.tasks.metric import Metric

# Resamples: fewer for many rows, where the interval is narrow anyway.
MOST_RESAMPLES, FEWEST_RESAMPLES, RESAMPLED_ROWS = 1000, 100, 5_000_000
# A difference below this share of the scores is an artefact of floating point.
ROUNDING = 1e-9
# With fewer clusters, some resamples have next to no spread, and dividing by it gives absurd ends.
FEWEST_CLUSTERS_TO_RESAMPLE = 8
# No resample knows of the large losses that the sample missed, so the upper end makes room for this many more
# rows as bad as the worst. With heavy tails, the interval of an RMSE then holds 90% of the time, and not 84%.
UNSEEN_WORST_ROWS = 2
# The resamples that lack one wild row have a tiny spread, and would put the upper end far beyond this many errors.
FURTHEST_ERRORS = 6


def paired_difference(first: np.ndarray, second: np.ndarray, metric: Metric) -> Difference:
    """Between two models' scores on the same folds."""
    gains = first - second if metric.higher_is_better else second - first
    margin = fold_margin(gains)
    mean = float(gains.mean())
    rounding = ROUNDING * float(np.abs(first).mean())
    return Difference(
        mean=mean,
        low=mean - margin,
        high=mean + margin,
        folds_won=int((gains > 0).sum()),
        clear=abs(mean) > max(margin, rounding),
    )


def resampled(statistics: Callable[[np.ndarray], Sequence[float]], clusters: np.ndarray, seed: int) -> np.ndarray:
    """The statistics of the rows, once for each draw of whole clusters."""
    sizes = np.bincount(clusters)
    rows_by_cluster = np.argsort(clusters, kind="stable")
    samples = (np.repeat(rows_by_cluster, np.repeat(drawn, sizes)) for drawn in _draws(clusters, seed))
    return np.array([statistics(rows) for rows in samples], dtype=float)


def bootstrap(
    statistics: Callable[[np.ndarray], Sequence[float]], clusters: np.ndarray, seed: int
) -> list[tuple[float, float]]:
    """The percentile interval of each statistic."""
    lows, highs = np.quantile(resampled(statistics, clusters, seed), TAILS, axis=0)
    return list(zip(lows.tolist(), highs.tolist(), strict=True))


def bootstrap_mean(values: np.ndarray, clusters: np.ndarray, seed: int) -> tuple[float, float]:
    (interval,) = bootstrap(lambda rows: [values[rows].mean()], clusters, seed)
    return interval


def score_interval(
    metric: Metric, y: np.ndarray, predictions: np.ndarray, clusters: np.ndarray, seed: int
) -> tuple[float, float]:
    if metric.row_losses is None:
        (interval,) = bootstrap(lambda rows: [float(metric(y[rows], predictions[..., rows]))], clusters, seed)
        return interval
    losses = metric.row_losses(y, predictions)
    are_enough = clusters.max() + 1 >= FEWEST_CLUSTERS_TO_RESAMPLE
    low, high = _studentised_interval(losses, clusters, seed) if are_enough else _plain_interval(losses, clusters)
    high = min(high + UNSEEN_WORST_ROWS * float(losses.max()) / len(losses), float(losses.max()))
    return (low**0.5, high**0.5) if metric.is_root else (low, high)


def _plain_interval(losses: np.ndarray, clusters: np.ndarray) -> tuple[float, float]:
    """Student's, on the log scale. One cluster alone tells nothing of the others."""
    mean, margin = float(losses.mean()), mean_margin(losses, clusters)
    if margin is None or not mean:
        return float(losses.min()), float(losses.max())
    return mean * math.exp(-margin / mean), mean * math.exp(margin / mean)


def _studentised_interval(losses: np.ndarray, clusters: np.ndarray, seed: int) -> tuple[float, float]:
    """The bootstrap-t interval of a mean loss, on the log scale.

    A sample that missed the rare large losses has a low mean and a low spread at once, which fools the percentile
    interval. This one learns from the resamples how far t = (log mean* − log mean) / standard error* can stray.
    """
    sums, sizes = np.bincount(clusters, losses), np.bincount(clusters)

    def log_mean_and_error(drawn: np.ndarray) -> tuple[float, float]:
        total = drawn @ sums
        mean = total / (drawn @ sizes)
        return np.log(mean), np.sqrt(drawn @ (sums - mean * sizes) ** 2) / total

    with np.errstate(divide="ignore", invalid="ignore"):
        centre, error = log_mean_and_error(np.ones(len(sizes)))
        centres, errors = np.array([log_mean_and_error(drawn) for drawn in _draws(clusters, seed)]).T
        t = (centres - centre) / errors
    if not np.isfinite(t).any():  # every loss is the same
        return float(losses.mean()), float(losses.mean())
    high, low = np.exp(centre - error * np.quantile(t[np.isfinite(t)], TAILS))
    return float(low), float(min(high, losses.mean() * (1 + FURTHEST_ERRORS * error)))


def _draws(clusters: np.ndarray, seed: int) -> Iterator[np.ndarray]:
    """How often each cluster is drawn."""
    random = np.random.default_rng(seed)
    count = clusters.max() + 1
    for _ in range(int(np.clip(RESAMPLED_ROWS // len(clusters), FEWEST_RESAMPLES, MOST_RESAMPLES))):
        yield np.bincount(random.integers(count, size=count), minlength=count)
