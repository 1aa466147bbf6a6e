"""How sure a figure is: paired differences over folds, and the bootstrap over rows."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
from scipy.special import stdtrit

from reporter.analysis.results.models import Difference
from reporter.tasks.metric import Metric

CONFIDENCE = 0.95
# Resamples: fewer for many rows, where the interval is narrow anyway.
MOST_RESAMPLES, FEWEST_RESAMPLES, RESAMPLED_ROWS = 1000, 100, 5_000_000
# A difference below this share of the scores is an artefact of floating point.
ROUNDING = 1e-9


def paired_difference(first: np.ndarray, second: np.ndarray, metric: Metric) -> Difference:
    """Between two models' scores on the same k folds.

    Folds share training rows, so the standard error is widened as Nadeau and Bengio (2003) propose:
    sd × √(1/k + 1/(k − 1)).
    """
    gains = first - second if metric.higher_is_better else second - first
    folds = len(gains)
    standard_error = gains.std(ddof=1) * np.sqrt(1 / folds + 1 / (folds - 1))
    margin = float(_t_quantile(folds - 1) * standard_error)
    mean = float(gains.mean())
    rounding = ROUNDING * float(np.abs(first).mean())
    return Difference(
        mean=mean,
        low=mean - margin,
        high=mean + margin,
        folds_won=int((gains > 0).sum()),
        clear=abs(mean) > max(margin, rounding),
    )


def bootstrap(
    statistics: Callable[[np.ndarray], Sequence[float]], clusters: np.ndarray, seed: int
) -> list[tuple[float, float]]:
    """The percentile interval of each statistic of the rows, drawing whole clusters."""
    values = np.array([statistics(rows) for rows in _resamples(clusters, seed)], dtype=float)
    lows, highs = np.quantile(values, [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2], axis=0)
    return list(zip(lows.tolist(), highs.tolist(), strict=True))


def bootstrap_mean(values: np.ndarray, clusters: np.ndarray, seed: int) -> tuple[float, float]:
    (interval,) = bootstrap(lambda rows: [values[rows].mean()], clusters, seed)
    return interval


def mean_margin(values: np.ndarray, clusters: np.ndarray) -> float | None:
    """Half the 95% interval of a mean whose n rows come in G clusters.

    With s each cluster's sum of deviations from the mean, the standard error is √(Σs² × G/(G − 1)) / n.
    """
    count = len(np.unique(clusters))
    if count < 2:
        return None
    sums = np.bincount(clusters, weights=values - values.mean())
    spread = np.sqrt(sums @ sums * count / (count - 1))
    return float(_t_quantile(count - 1) * spread / len(values))


def _t_quantile(degrees_of_freedom: int) -> float:
    return stdtrit(degrees_of_freedom, (1 + CONFIDENCE) / 2)


def _resamples(clusters: np.ndarray, seed: int) -> Iterator[np.ndarray]:
    random = np.random.default_rng(seed)
    sizes = np.bincount(clusters)
    rows_by_cluster = np.argsort(clusters, kind="stable")
    resamples = int(np.clip(RESAMPLED_ROWS // len(clusters), FEWEST_RESAMPLES, MOST_RESAMPLES))
    for _ in range(resamples):
        drawn = random.integers(len(sizes), size=len(sizes))
        times_drawn = np.bincount(drawn, minlength=len(sizes))
        yield np.repeat(rows_by_cluster, np.repeat(times_drawn, sizes))
