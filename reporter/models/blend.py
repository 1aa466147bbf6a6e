"""Non-negative weights that sum to one, chosen for any metric from predictions on rows that were not fitted."""

import numpy as np

from reporter.models.metrics import Metric

# Selection is repeated on resampled rows and averaged, so that a few wild rows cannot settle the weights.
RESAMPLES, STEPS = 20, 8
# A model with less weight than this is not worth running.
SMALLEST_WEIGHT = 0.05


def _losses(folds: list[tuple[np.ndarray, np.ndarray]], weights: np.ndarray, metric: Metric) -> np.ndarray:
    """For each row of weights."""
    return metric.loss(np.mean([metric(y, weights @ models) for y, models in folds], axis=0))


def _greedy(folds: list[tuple[np.ndarray, np.ndarray]], metric: Metric) -> np.ndarray:
    """Adds, again and again, the model that most improves the average (Caruana's ensemble selection)."""
    counts = np.zeros(len(folds[0][1]))
    best_loss, best = np.inf, counts
    for step in range(1, STEPS + 1):
        losses = _losses(folds, (counts + np.eye(len(counts))) / step, metric)
        chosen = int(losses.argmin())
        counts[chosen] += 1
        if step == 1 or losses[chosen] < best_loss:
            best_loss, best = losses[chosen], counts / step
    return best


def blend_weights(predictions: np.ndarray, y: np.ndarray, folds: list[slice], metric: Metric) -> np.ndarray:
    """`predictions` has one row per model."""
    random, weights = np.random.default_rng(0), np.zeros(len(predictions))
    for _ in range(RESAMPLES):
        drawn = (random.choice(rows, len(rows)) for rows in (np.arange(len(y))[fold] for fold in folds))
        weights += _greedy([(y[rows], predictions[:, rows]) for rows in drawn], metric) / RESAMPLES
    weights[weights < min(SMALLEST_WEIGHT, weights.max())] = 0
    weights /= weights.sum()
    # Where one model is plainly best, resampling only dilutes it.
    whole = [(y[fold], predictions[:, fold]) for fold in folds]
    losses = _losses(whole, np.vstack([weights, np.eye(len(weights))]), metric)
    return weights if losses.argmin() == 0 else _greedy(whole, metric)
