"""The chosen model as it is tested."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from reporter.features.matrix import Rows
from reporter.models.blend import blend_weights
from reporter.models.fitting import Ensemble, fit_settings, predict_each, refuse_failures
from reporter.models.setting import Recipe, Setting
from reporter.split.partition import Split
from reporter.tasks.metric import Metric
from reporter.tasks.task import Task


@dataclass(frozen=True)
class FinalModel:
    ensemble: Ensemble
    unseen_y: np.ndarray
    unseen_predictions: np.ndarray
    """For training rows that were not fitted: out of fold, or the reserve. They show how large its errors are."""


def fit_full_size(
    task: Task, metric: Metric, rows: Rows, split: Split, curves: Sequence[Sequence[Setting]], threads: int
) -> FinalModel:
    """What suits a sample does not suit all rows, so the reserve picks a setting on each curve and weighs them anew."""
    fitted = rows.take(split.train[: -len(split.reserve)])
    reserve = rows.take(split.reserve)
    settings = [setting for curve in curves for setting in curve]
    fits = fit_settings(task, fitted, settings, threads)
    attempt = predict_each(fits, reserve.X, settings)
    refuse_failures(attempt.failures)

    def loss(setting: Setting) -> float:
        return float(metric.loss(metric(reserve.y, attempt.predictions[setting])))

    best = [min(curve, key=loss) for curve in curves]
    stacked = np.array([attempt.predictions[setting] for setting in best])
    weights = blend_weights(stacked, reserve.y, folds=[slice(None)], metric=metric)
    ensemble = Ensemble(Recipe.weighted(best, weights), fits)
    return FinalModel(ensemble, unseen_y=reserve.y, unseen_predictions=ensemble.predict(reserve.X))
