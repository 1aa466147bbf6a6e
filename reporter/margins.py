"""How far a mean may be off by chance: half of its 95% interval."""

import numpy as np
from scipy.special import ndtri, stdtr, stdtrit

CONFIDENCE = 0.95
TAILS = ((1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2)
# A normal value lies within this many standard deviations that often.
Z = float(ndtri(TAILS[1]))


def fold_margin(by_fold: np.ndarray) -> float:
    """Of a mean over k folds.

    Folds share training rows, so the standard error is widened as Nadeau and Bengio (2003) propose:
    sd × √(1/k + 1/(k − 1)).
    """
    folds = len(by_fold)
    standard_error = by_fold.std(ddof=1) * np.sqrt(1 / folds + 1 / (folds - 1))
    return float(t_quantile(folds - 1) * standard_error)


def mean_margin(values: np.ndarray, clusters: np.ndarray) -> float | None:
    """Of a mean whose n rows come in G clusters.

    With s each cluster's sum of deviations from the mean, the standard error is √(Σs² × G/(G − 1)) / n.
    """
    count = len(np.unique(clusters))
    if count < 2:
        return None
    sums = np.bincount(clusters, weights=values - values.mean())
    spread = np.sqrt(sums @ sums * count / (count - 1))
    return float(t_quantile(count - 1) * spread / len(values))


def is_clearly_positive(values: np.ndarray, clusters: np.ndarray, margins: float = 1) -> bool:
    """Whether the mean lies so many of its margins above zero."""
    margin = mean_margin(values, clusters)
    return margin is not None and bool(values.mean() > margins * margin)


def chance_of_zero(value: float, resampled_deviation: float, clusters: int) -> float:
    """That the truth is zero or less, by Student's t. Resampling G clusters understates the variance by (G − 1)/G."""
    if clusters < 2:
        return 1.0
    standard_error = resampled_deviation * np.sqrt(clusters / (clusters - 1))
    return float(stdtr(clusters - 1, -value / standard_error)) if standard_error else float(value <= 0)


def t_quantile(degrees_of_freedom: float) -> float:
    return stdtrit(degrees_of_freedom, (1 + CONFIDENCE) / 2)
