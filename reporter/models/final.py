"""The chosen model as it is tested."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from threadpoolctl import threadpool_limits

from reporter.features.matrix import Rows
from reporter.models.bias import log_bias_factor
from reporter.models.blend import blend_weights, hedged
from reporter.models.fitting import Ensemble, fit_settings, predict_each, refuse_failures
from reporter.models.setting import Ingredient, Recipe, Setting
from reporter.split.partition import Split
from reporter.tasks.metric import Metric
from reporter.tasks.task import Task


@dataclass(frozen=True)
class FinalModel:
    ensemble: Ensemble
    unseen: np.ndarray
    """The positions of training rows that show how large its errors are: those out of fold, or the reserve."""
    unseen_predictions: np.ndarray
    is_refitted: bool = False
    """Whether it was fitted on more rows than the sample on which it was compared."""


def fit_full_size(
    task: Task, metric: Metric, rows: Rows, split: Split, curves: Sequence[Sequence[Setting]], threads: int
) -> FinalModel:
    """What suits a sample does not suit all rows, so the reserve picks a setting on each curve and weighs them anew."""
    fitted = rows.take(split.train[: -len(split.reserve)])
    reserve = rows.take(split.reserve)
    settings = [setting for curve in curves for setting in curve]
    with threadpool_limits(threads, user_api="openmp"):  # no folds run beside this fit
        fits = fit_settings(task, fitted, settings, threads)
    attempt = predict_each(fits, reserve.X, settings)
    refuse_failures(attempt.failures)

    def corrected(setting: Setting) -> Ingredient:
        factor = log_bias_factor(setting, metric, reserve.y, attempt.predictions[setting], rows.are_a_series)
        return Ingredient(setting, factor=factor)

    def predictions(ingredient: Ingredient) -> np.ndarray:
        return ingredient.factor * attempt.predictions[ingredient.setting]

    def loss(ingredient: Ingredient) -> float:
        return float(metric.loss(metric(reserve.y, predictions(ingredient))))

    best = [min(map(corrected, curve), key=loss) for curve in curves]
    stacked = np.array([predictions(ingredient) for ingredient in best])
    weights = blend_weights(stacked, reserve.y, folds=[slice(None)], metric=metric)
    weights = hedged(
        weights, [one.setting for one in best], stacked, reserve.y, metric, split.units_among(split.reserve)
    )
    recipe = Recipe.weighted(best, weights)
    mixed = recipe.mix(attempt.predictions, fits[0].limits)
    ensemble = Ensemble(recipe.recalibrated(task, reserve.y, mixed), fits)
    return FinalModel(ensemble, split.reserve, unseen_predictions=ensemble.predict(reserve.X), is_refitted=True)
