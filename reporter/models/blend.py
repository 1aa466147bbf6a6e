"""Non-negative weights that sum to one, chosen for any metric from predictions on rows that were not fitted."""

import numpy as np

from reporter.models.metrics import Metric

# Weights come in twentieths. Finer ones would fit the noise.
STEPS = 20


def blend_weights(predictions: np.ndarray, y: np.ndarray, folds: list[slice], metric: Metric) -> np.ndarray:
    """Adds, twenty times, the model that most improves the average (Caruana's ensemble selection)."""
    counts, total = np.zeros(len(predictions)), np.zeros(len(y))
    best_loss, best = np.inf, counts
    for step in range(1, STEPS + 1):
        trials = (total + predictions) / step
        losses = metric.loss(np.mean([metric(y[fold], trials[:, fold]) for fold in folds], axis=0))
        chosen = int(losses.argmin())
        counts[chosen] += 1
        total += predictions[chosen]
        if step == 1 or losses[chosen] < best_loss:
            best_loss, best = losses[chosen], counts / step
    return best
