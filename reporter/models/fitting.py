"""Fits settings on some rows, sharing what they have in common, and predicts with them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from reporter.errors import InputError, quoted
from reporter.features.matrix import Footing, Rows, blocks, footing_of
from reporter.grouping import grouped
from reporter.models.setting import FittedPath, Learner, Recipe, Setting
from reporter.models.training import Training
from reporter.models.trend import find_trend
from reporter.tasks.task import Task

LONGEST_FAILURE = 200

# On fewer rows, threads slow a single fit down, and many times over on a busy machine.
THREADED_ROWS = 5000


@dataclass(frozen=True)
class Attempt:
    """What came of asking settings for predictions. One that failed has its reason, and NaN where it failed."""

    predictions: dict[Setting, np.ndarray]
    failures: dict[Setting, str]


class Fit:
    """Settings that take the same inputs, fitted after one preprocessing.

    One model's failure must not cost the report, so errors are recorded and not raised.
    """

    def __init__(self, task: Task, rows: Rows, settings: Sequence[Setting], threads: int) -> None:
        self.settings = frozenset(settings)
        self.prediction_shape = task.prediction_shape
        self.limits = task.limits(rows.y)
        learner = settings[0].learner
        self.ignores_the_past = learner.ignores_the_past
        self.features = rows.features
        self.places = _places_for(learner, rows)
        cases = rows if learner.ignores_the_past else rows.to_learn_from()
        footing = self._footing(cases.X)
        rows = cases.only(self.places)
        scale_names = sorted({one.scale for one in settings})
        self.scales = {name: task.fit_scale(name, rows.y, footing) for name in scale_names}
        self.preprocessor = learner.inputs(_as_learned(rows, footing))
        # A textbook line goes on by itself.
        self.trend = None if learner.textbook else find_trend(rows)
        self.paths: dict[Setting, FittedPath] = {}
        self.failures: dict[Setting, str] = {}
        training = Training(rows, footing, self.preprocessor, self.scales, self.prediction_shape, threads)
        for sharing in _by_path(settings):
            try:
                path = sharing[0].learner.path(training, sharing)
            except Exception as error:
                self.failures |= dict.fromkeys(sharing, _describe_failure(error))
            else:
                self.paths |= dict.fromkeys(sharing, path)

    def predict(self, X: np.ndarray, settings: Sequence[Setting]) -> Attempt:
        """On the target's own scale."""
        predictions = {setting: np.full((*self.prediction_shape, len(X)), np.nan) for setting in settings}
        failures = {setting: self.failures[setting] for setting in settings if setting in self.failures}
        groups = _by_path(setting for setting in settings if setting in self.paths)
        for rows in blocks(len(X), self.preprocessor.width):
            inputs = X[rows, self.places]
            matrix = self.preprocessor.transform(self.trend.held_back(inputs) if self.trend else inputs)
            footing = self._footing(X[rows])
            for sharing in groups:
                try:
                    standardised = self.paths[sharing[0]].predict(matrix, sharing) + self._rise_since(inputs, sharing)
                    for setting, values in zip(sharing, standardised, strict=True):
                        predictions[setting][..., rows] = self._on_target_scale(values, setting, footing)
                except Exception as error:
                    failures |= dict.fromkeys(sharing, _describe_failure(error))
        for setting, values in predictions.items():
            if not np.isfinite(values).all():
                failures.setdefault(setting, "Some of its estimates are not finite numbers")
        return Attempt(predictions, failures)

    def _footing(self, X: np.ndarray) -> Footing | None:
        return None if self.ignores_the_past else footing_of(self.features, X)

    def _rise_since(self, inputs: np.ndarray, sharing: list[Setting]) -> np.ndarray | float:
        """What the trend adds after the last date, standardised."""
        if not self.trend or not (beyond := self.trend.time_beyond(inputs)).any():
            return 0.0
        path = self.paths[sharing[0]]
        slopes = self.trend.slopes(lambda moved: path.predict(self.preprocessor.transform(moved), sharing))
        return slopes[..., None] * beyond

    def _on_target_scale(self, standardised: np.ndarray, setting: Setting, footing: Footing | None) -> np.ndarray:
        is_ready = setting.learner.gives_estimates
        predictions = standardised if is_ready else self.scales[setting.scale].back(standardised, footing)
        return predictions if setting.learner.textbook else self.limits.clip(predictions)


@dataclass(frozen=True)
class Ensemble:
    """A fitted recipe."""

    recipe: Recipe
    fits: Sequence[Fit]

    def predict(self, X: np.ndarray) -> np.ndarray:
        attempt = predict_each(self.fits, X, self.recipe.settings)
        refuse_failures(attempt.failures)
        return self.recipe.mix(attempt.predictions, self.fits[0].limits)


def by_inputs(settings: Iterable[Setting]) -> list[list[Setting]]:
    """The settings in groups, each of which one `Fit` can serve."""
    return list(
        grouped(settings, key=lambda setting: (setting.learner.inputs, setting.learner.ignores_the_past)).values()
    )


def fit_settings(task: Task, rows: Rows, settings: Iterable[Setting], threads: int) -> list[Fit]:
    """For settings that were chosen, and so must not fail."""
    fits = [Fit(task, rows, group, threads) for group in by_inputs(settings)]
    for fit in fits:
        refuse_failures(fit.failures)
    return fits


def fit_recipe(task: Task, rows: Rows, recipe: Recipe, threads: int) -> Ensemble:
    useful_threads = threads if len(rows.y) > THREADED_ROWS else 1
    return Ensemble(recipe, fit_settings(task, rows, recipe.settings, useful_threads))


def predict_each(fits: Sequence[Fit], X: np.ndarray, settings: Sequence[Setting]) -> Attempt:
    """Each setting by the fit that holds it."""
    together = Attempt({}, {})
    for fit in fits:
        if own := [setting for setting in settings if setting in fit.settings]:
            attempt = fit.predict(X, own)
            together.predictions.update(attempt.predictions)
            together.failures.update(attempt.failures)
    return together


def refuse_failures(failures: dict[Setting, str]) -> None:
    for setting, failure in failures.items():
        raise InputError(
            f"The model {quoted([setting.model])} passed cross-validation, but failed on other rows. {failure}"
        )


def _places_for(learner: Learner, rows: Rows) -> slice | list[int]:
    if learner.ignores_the_past:
        return rows.places_without_the_past
    return slice(None) if learner.reads else rows.input_places


def _as_learned(rows: Rows, footing: Footing | None) -> Rows:
    """A level's mean target must speak of what is learned, which in a series is the change."""
    return replace(rows, y=(rows.y - footing.base) / footing.unit) if footing else rows


def _by_path(settings: Iterable[Setting]) -> list[list[Setting]]:
    """Models of one learner share a fit, as all the ridges do. An estimator fits, and fails, on its own."""

    def path_key(setting: Setting) -> tuple[type[FittedPath], str | None]:
        return setting.learner.path, None if setting.learner.estimator is None else setting.model

    return list(grouped(settings, key=path_key).values())


def _describe_failure(error: Exception) -> str:
    first_line = str(error).strip().partition("\n")[0]
    return f"{type(error).__name__}: {first_line[:LONGEST_FAILURE]}"
